"""When a source becomes private or ignored, everything stored that may quote it goes."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from notesync.index.parsed_file import Extract
from notesync.index.upgrade import READER
from notesync.model.sources import Source, absent_from
from notesync.notes.owned import without_blocks
from notesync.plan import record as transitions
from notesync.privacy.places.git_boundary import (
    may_feed,
    set_withheld,
    share_a_repository,
    withheld,
)
from notesync.privacy.withdrawal import late_marks
from notesync.privacy.withdrawal.late_marks import Hidden, pairs_in
from notesync.privacy.withdrawal.stored_secrets import Exposure, exposures, typed_over
from notesync.privacy.withdrawal.withdraw import Withdrawal
from notesync.sources.rollover import is_key
from notesync.sources.scope import PIPELINE
from notesync.store.state import Store
from notesync.text import short_hash, words

T = TypeVar("T")
Changed = tuple[list[Source], list[Source]]


class Purge:
    """What one scan finds to have gone into hiding."""

    def __init__(self, store: Store, is_first: bool) -> None:
        self._store, self._is_first = store, is_first
        self.files: set[str] = set()  # hidden whole
        self._losers: dict[str, set[str]] = {}  # the subjects that lost a part of each file
        self._edited: list[tuple[str, str, list[Source], list[Source]]] = []
        self._texts: list[str] = []  # what the changed files hide
        # For a file that lost a Logseq block: the files that refer to it, and their subjects.
        self._lost_anchors: dict[str, dict[str, set[str]]] = {}
        self._ignored_by_git: set[str] = set()
        self._hide_the_same: set[str] = set()  # files whose hidden text is as it was
        self._newly_marked: dict[str, str] = {}  # what each file with a new mark hides
        if store.meta.reader.get() != READER:
            self._lose_secrets(exposures(store))

    def __bool__(self) -> bool:
        return bool(self.files or self._losers)

    def _lose(self, path: str, subjects: Iterable[str]) -> None:
        self._losers.setdefault(path, set()).update(subjects)

    def _lose_secrets(self, found: Iterable[Exposure]) -> None:
        for subject, path, text in found:
            self._lose(path, [subject])
            self._texts.append(text)

    def compare(self, file: Extract, changes: Mapping[str, Changed]) -> None:
        """`changes` has the file's sources before and after, by subject."""
        compared = {subject: (old, new) for subject, (old, new) in changes.items() if old}
        # Old hidden text may share a few words by chance, so only `_follow_lines` looks at it.
        is_new = compared and file.path not in self._hide_the_same
        hidden = set(words(file.hidden_text)) if is_new else set()
        for subject, (old, new) in compared.items():
            self._lose_secrets(Exposure(subject, s.path, s.text) for s in typed_over(old, new))
            if file.path in self.files or _went_into_hiding(old, new, hidden):
                self._lose(file.path, [subject])
            else:
                self._edited.append((file.path, subject, old, new))

    def collect_lost_anchors(self, path: str, referring: Iterable[str]) -> None:
        """Before any sources are replaced. `collect` then tells whether the blocks were hidden."""
        sources = self._store.sources
        self._lost_anchors[path] = {file: set(sources.fed_by(file)) for file in referring}

    def collect(self, file: Extract) -> None:
        before = withheld(self._store, file.path)
        is_unknown = file.is_hidden and file.path not in self._store.notices
        if file.hidden_text and (
            len(file.withheld) > len(before.parts) or file.path in self.files or is_unknown
        ):
            self._newly_marked[file.path] = without_blocks(file.hidden_text)
        if file.withheld or before.parts:
            parts = tuple(sorted(file.withheld))
            hashed = short_hash(file.hidden_text) if parts else ""
            set_withheld(self._store, file.path, replace(before, parts=parts, hidden_hash=hashed))
            if hashed == before.hidden_hash:
                self._hide_the_same.add(file.path)
        if before.ignored_by:
            self._collect_ignored_by_git(file)
        if file.hidden_text:
            self._texts.append(file.hidden_text)
        lost = self._lost_anchors.get(file.path)
        may_be_hidden = file.hidden_text or file.is_unreadable or before.ignored_by
        if lost and (may_be_hidden or file.path in self.files):
            for path, subjects in lost.items():
                self._lose(path, subjects)

    def _collect_ignored_by_git(self, file: Extract) -> None:
        self._ignored_by_git.add(file.path)
        if self._is_first:  # no history says who quotes it, so its lines count as newly marked
            barred = (s for s in file.sources if not may_feed(self._store, file.path, s))
            if text := "\n".join({each.text for s in barred for each in file.sources[s]}):
                self._newly_marked[file.path] = f"{self._newly_marked.get(file.path, '')}\n{text}"
                self._texts.append(text)

    def follow_moves(self) -> None:
        """When every file has been collected."""
        self._follow_lines()
        self._follow_git()

    def follow_late_marks(self) -> None:
        """In a first scan, it must be known which blocks are current."""
        store, marked = self._store, self._newly_marked
        if self._is_first:
            found = late_marks.in_found_blocks(store, marked)
        else:
            found = late_marks.in_the_past(store, "\n".join(marked.values()))
        for path, subject in found if marked else ():
            self._lose(path, [subject])

    def _follow_git(self) -> None:
        """It may be the file that moved, or the subject, or a pattern."""
        store, ignored = self._store, self._ignored_by_git
        quoting = store.history.subjects_quoting(ignored) if ignored else set()
        if exposed := [s for s in quoting if not withheld(store, s).stays_out_of_git]:
            for path in ignored:
                self._lose(path, [s for s in exposed if not share_a_repository(store, path, s)])

    def _follow_lines(self) -> None:
        """A line may have left one file, and be hidden in another."""
        if not (self._edited and self._texts):
            return
        text = "\n".join(self._texts)
        hidden, every_word = Hidden(text), set(words(text))
        for path, subject, old, new in self._edited:
            # Much hidden text has any common word, so the words must be in their order too.
            moved = [s for s in old if _mostly_in(pairs_in(s.text), hidden.pairs)]
            parts = {part for s in absent_from(new, old) for part in hidden.parts_of(s.text)}
            lost_a_part = parts and not all(map(Hidden.of(new).has_part, parts))
            if lost_a_part or _went_into_hiding(moved, new, every_word):
                self._lose(path, [subject])

    def compare_for_former_subjects(self, file: Extract) -> None:
        if file.hidden_text:
            quoted = self._quoted_by_former_subjects.get(file.path, {})
            self.compare(file, {subject: (old, []) for subject, old in quoted.items()})

    @cached_property
    def _quoted_by_former_subjects(self) -> dict[str, dict[str, list[Source]]]:
        store = self._store
        quoted: dict[str, dict[str, list[Source]]] = {}
        for subject in store.former_subjects:
            for source in store.history.basis(subject):
                quoted.setdefault(source.path, {}).setdefault(subject, []).append(source)
        return quoted

    def purge(self, root: Path, now: float) -> set[str]:
        """Returns the subjects that it purged."""
        store, files = self._store, self.files
        subjects = {subject for losers in self._losers.values() for subject in losers}
        subjects = {subject for subject in subjects if not is_key(subject)}
        if PIPELINE in subjects:
            store.history.forget_stages()
        subjects |= {path for path in files if path in store.records}
        subjects |= store.history.subjects_quoting(files) if files else set()
        # Named kinds quote files and other subjects' summaries, and may be built on each other.
        named = {path for path, subject in store.subjects.items() if subject.is_overview}
        named |= store.former_subjects  # any of them may have been one
        quoted = {*files, *self._losers, *subjects}
        while quoted and named:
            feeding = {p for p in named if any(s.path in quoted for s in store.sources.of(p))}
            quoted = (store.history.subjects_quoting(quoted) & named) | feeding
            subjects |= quoted
            named -= quoted
        withdrawal = Withdrawal(root, store, {*files, *self._losers}, "\n".join(self._texts), now)
        withdrawal.of(subjects, files)
        for subject in subjects:
            _forget(store, subject)
            if subject in store.subjects and store.subjects[subject].is_overview:
                store.sources.drop(subject)  # they are copies, and are gathered again
        return subjects


def _went_into_hiding(before: list[Source], after: list[Source], hidden: set[str]) -> bool:
    """Whether the words that left a file's sources are among the hidden ones."""
    if not hidden:
        return False
    kept = {word for source in after for word in words(source.text)}
    return any(_mostly_in(set(words(s.text)) - kept, hidden) for s in absent_from(after, before))


def _mostly_in(part: set[T], whole: set[T]) -> bool:
    return bool(part) and len(part & whole) * 2 >= len(part)


def _forget(store: Store, subject: str) -> None:
    store.history.purge(subject)
    store.ledger.purge(subject)
    store.update(subject, transitions.after_purge)
