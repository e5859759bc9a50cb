"""Finds what has gone into hiding in one scan, and withdraws all that rests on it.

A piece of a source is withdrawn when it is no source any more, and its file is hidden or its words
are now in hidden text. One that was merely deleted or edited stays in the history.
"""

from collections.abc import Iterable, Iterator, Mapping, Set
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from notesync.index.parsed_file import Extract
from notesync.model.sources import Source
from notesync.model.withheld import Withdrawn
from notesync.notes.block_lines import BlockLine, cited_as
from notesync.notes.owned import without_blocks
from notesync.plan import record as transitions
from notesync.privacy.places.git_boundary import may_feed, set_withheld, withheld
from notesync.privacy.text import secrets
from notesync.privacy.withdrawal.hidden_files import HiddenFiles
from notesync.privacy.withdrawal.hidden_text import Hidden, Open, Piece, pieces_of, texts_of
from notesync.privacy.withdrawal.past import Past
from notesync.privacy.withdrawal.sieve import hashed, open_words
from notesync.sources.changes import diff
from notesync.sources.found import PIPELINE
from notesync.sources.rollover import is_key
from notesync.sources.vouching import telling_words
from notesync.store.state import Store
from notesync.text import short_hash

Changed = tuple[list[Source], list[Source]]
Blocks = Mapping[str, list[BlockLine]]  # by note


class _Departure(Struct):
    """A piece that has just left a file's sources."""

    text: str  # that had it
    still: Set[str]  # the words that are still open there
    subjects: list[str]


class Discovery:
    def __init__(self, store: Store, files: HiddenFiles, is_upgrade: bool) -> None:
        self._store, self._files, self._is_upgrade = store, files, is_upgrade
        self.whole = files.moved_there()  # the files that have just been hidden
        self._new: dict[str, str] = {}  # the hidden text that has changed, by file
        self._ignored_by_git: set[str] = set()
        self._departed: dict[str, list[Source]] = {}  # by subject
        self._departures: dict[tuple[Piece, str], _Departure] = {}  # by the piece and its file
        self._typed_over: set[str] = set()  # texts that gave way to a masked one
        self._hidden = Hidden()
        self._our_lines: set[frozenset[str]] = set()  # withdrawn, and so lost to a roll-up too

    def collect(self, file: Extract) -> None:
        before = withheld(self._store, file.path)
        now = short_hash(file.hidden_text) if file.hidden_text else ""
        parts = tuple(sorted(file.withheld))
        set_withheld(self._store, file.path, replace(before, parts=parts, hidden_hash=now))
        if now not in ("", before.hidden_hash):
            self._new[file.path] = without_blocks(file.hidden_text)
        if before.ignored_by:
            self._ignored_by_git.add(file.path)

    def hide(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._hidden.add(text)

    def compare(self, changes: Mapping[str, Changed]) -> None:
        """One file's sources before and after, by subject."""
        for subject, (old, new) in changes.items():
            staying = texts_of(new) if old else set()
            if is_key(subject) or not (gone := [s for s in old if texts_of([s]) - staying]):
                continue
            self._departed.setdefault(subject, []).extend(gone)
            if _masks(staying) > _masks(texts_of(old)):  # it may have been half typed
                self._typed_over |= texts_of(_without_plain_edits(gone, old, new)) - staying
            still = Open(staying)
            for path, text in {(s.path, text) for s in gone for text in texts_of([s])}:
                for piece in (each for each in pieces_of(text) if each.words not in still.pieces):
                    left = _Departure(text, still.words, [])
                    self._departures.setdefault((piece, path), left).subjects.append(subject)

    def withdraw(self, unknown: Blocks) -> Withdrawn | None:
        """`unknown` are the blocks that have no history."""
        store = self._store
        if not (store.records or unknown):
            return None
        suspects = self._gather_hidden_text()
        found = self._from_departures(suspects)
        for each in self._from_unknown(unknown):
            found |= each
        if PIPELINE in suspects:
            store.history.forget_stages()
        subjects = {path for path, subject in store.subjects.items() if not subject.is_overview}
        found = self._from_pasts(suspects & store.records.keys(), found, Withdrawn())
        # Overviews quote files and other summaries, and may be built on each other.
        before = Withdrawn()
        while found != before:
            before = found
            found = self._from_pasts(store.records.keys() - subjects - found.subjects, found, found)
        for subject in self.whole & store.records.keys():
            self._forget(subject)
        if found == Withdrawn():
            return None
        store.withdrawals.add(found)
        store.meta.has_purged.set(True)
        for overview in (found.subjects & store.subjects.keys()) - subjects:
            store.sources.drop(overview)  # they are copies, and are gathered again
        return found

    def _gather_hidden_text(self) -> set[str]:
        """Returns the subjects whose past may have some of it."""
        history, hidden = self._store.history, self._hidden
        self.hide(self._new.values())
        for _, text, only_from in self._files.changed(self._ignored_by_git):
            hidden.add(text, only_from)
        suspects = history.subjects_saying(hidden.clues()) if hidden else set()
        if files := self.whole | self._ignored_by_git:
            suspects |= history.subjects_quoting(files)
        # A line may have been pasted somewhere private before it was cut.
        left = (piece.words - each.still for (piece, _), each in self._departures.items())
        if clues := {max(sorted(words), key=len) for words in left if len(words) > 1}:
            for _, text, only_from in self._files.saying(clues, besides=self._new):
                hidden.add(text, only_from)
        return suspects | (self._store.records.keys() if self._is_upgrade else set())

    def _private_words(
        self, subject: str, piece: Piece, text: str, path: str, still: Set[str]
    ) -> Set[str]:
        has_secret = self._is_upgrade and _secrets_in(text)
        is_ours = piece.words in self._our_lines and path in self._store.records
        if has_secret or is_ours or text in self._typed_over or self._is_barred(path, subject):
            return piece.words
        return self._hidden.match(piece, still, partial(self._counts, subject))

    def _counts(self, subject: str, only_from: str) -> bool:
        return not only_from or self._is_barred(only_from, subject)

    def _is_barred(self, path: str, subject: str) -> bool:
        return path in self.whole or not may_feed(self._store, path, subject)

    def _from_departures(self, suspects: set[str]) -> Withdrawn:
        """Also for the blocks that no history speaks of, such as those of old briefs."""
        words, files, whole = set[str](), set[str](), set[str]()
        for (piece, path), left in self._departures.items():
            for subject in left.subjects:
                if private := self._private_words(subject, piece, left.text, path, left.still):
                    suspects.add(subject)
                    words |= piece.words | private
                    (whole if self._is_barred(path, subject) else files).add(cited_as(path))
        return Withdrawn(hashed(words), hashed(files | whole), hashed(whole))

    def _from_unknown(self, unknown: Blocks) -> Iterator[Withdrawn]:
        """With no state, a block's own words are all there is to go by."""
        for path, lines in unknown.items():
            still = open_words(self._store, path, lines)
            for line in (line for line in lines if line.is_like_ours):
                piece = Piece(line.text, frozenset(telling_words(line.text) - still))
                words = self._hidden.match(piece, still, partial(self._counts, path))
                if words := {*words, *_secrets_in(line.text)}:
                    yield Withdrawn(hashed(words), hashed(each.name for each in line.citations))

    def _from_pasts(self, subjects: Set[str], found: Withdrawn, elsewhere: Withdrawn) -> Withdrawn:
        store = self._store
        for subject in sorted(subjects):
            judge = partial(self._private_words, subject)
            past = Past(store, subject, self._departed.get(subject, []), judge)
            files = {p for p in store.history.former_files(subject) if self._is_barred(p, subject)}
            if withdrawn := past.withdraw(files | self.whole, elsewhere):
                found |= withdrawn
                lines = past.doomed.values()
                self._our_lines.update(p.words for line in lines for p in pieces_of(line.text))
        return found

    def _forget(self, subject: str) -> None:
        """It is private itself, and so is all that was said of it."""
        self._store.history.purge(subject)
        self._store.ledger.purge(subject)
        self._store.meta.has_purged.set(True)
        self._store.update(subject, transitions.after_withdrawal, True)
        self._store.update(subject, transitions.with_struck, ())


def _secrets_in(text: str) -> set[str]:
    """An earlier release masked less."""
    found = [] if "masked" in text else secrets.find(text)
    return telling_words(" ".join(text[start:end] for start, end, _ in found))


def _without_plain_edits(gone: list[Source], old: list[Source], new: list[Source]) -> list[Source]:
    """Of those that have gone, all but the ones whose new wording has no mask."""
    edited = {was.id for was, now in diff(old, new) if was and now and not _masks(texts_of([now]))}
    return [source for source in gone if source.id not in edited]


def _masks(texts: Iterable[str]) -> int:
    return sum(text.count(secrets.MASK) for text in texts)
