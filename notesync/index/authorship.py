"""Whose words a block holds. A line that we wrote stays ours however it is edited.

A difference is no correction if it is markup, if it is in the source too, or if it is a line of
another summary.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from notesync.model.sources import Source
from notesync.model.subjects import Block, Subject
from notesync.notes import block_lines
from notesync.notes.block import has_hash, lines_of
from notesync.notes.block_lines import BlockLine, cited_as
from notesync.notes.edited_lines import (
    Edit,
    Hashes,
    edits_in,
    forerunners,
    hashes_of,
    is_replaced_inside,
    times_in,
    typed_edits,
    typed_words,
)
from notesync.sources.corrected import is_corrected
from notesync.sources.stamp import as_stale
from notesync.sources.vouching import is_borne_out, words_of
from notesync.store.state import Store
from notesync.text import words

_MOST_MERGED = 10  # lines, of which every choice is tried
_GLUE = frozenset("a an the is are it they their what that of to for and with".split())
_OWN_WORDING = re.compile(r"\d{4}-\d\d-\d\d| · .*")  # dates, and what ends an open item

_Said = tuple[str, str]  # a note, as it is cited, and a text of it


class Amended(Struct, frozen=True):
    """A line of ours that the user changed."""

    line: BlockLine
    before: BlockLine
    typed: str


class Reading(Struct):
    """How a block differs from the one that was written."""

    kept: list[BlockLine] = []  # our lines, as they should now stand
    gone: list[BlockLine] = []  # deleted or amended
    amended: list[Amended] = []
    typed: list[BlockLine] = []  # the user's from end to end
    is_altered: bool = False  # by a replacement in the whole vault, or a merge

    @property
    def is_correction(self) -> bool:
        return bool(self.gone or self.amended or self.typed)


class Authorship:
    def __init__(
        self, store: Store, subject: Subject, namesakes: Callable[[str], Sequence[str]]
    ) -> None:
        self._store, self._subject, self._path = store, subject, subject.path
        self._namesakes = namesakes

    def judged(self, shown: Block) -> Block:
        """It counts as edited only if it holds a correction, and as stale if it was altered."""
        written = self._store.history.with_text(self._path, shown.text)
        if written and written.block.body == shown.body:
            return replace(shown, edited=False)
        if written:
            reading = self.read(shown, written.block)
            if reading.is_correction or not reading.is_altered:
                return replace(shown, edited=reading.is_correction)
        elif not (shown.edited and self._is_merged_with_ours(shown)):
            return shown
        return as_stale(shown, shown.body)

    def read(self, shown: Block, written: Block) -> Reading:
        ours = {line.key: line for line in block_lines.split(written.body)}
        lines = block_lines.split(shown.body, {*ours, *self._on_record})
        missing = [line for key, line in ours.items() if all(key != x.key for x in lines)]
        reading, now = Reading(), dict[str, BlockLine]()
        others: list[tuple[BlockLine, list[BlockLine]]] = []
        for line in filter(_says_something, lines):
            # A line of the user's own may well be like one of ours that is still there.
            made_from = [ours[line.key]] if line.key in ours else _forerunners(line, missing)
            made_from = made_from or _forerunners(line, ours.values() if line.is_like_ours else ())
            edits = list(edits_in(line, _as_written(made_from[0], line))) if made_from else []
            if made_from and not self._is_typed(line, made_from[0], edits):
                now[made_from[0].key] = line if edits else made_from[0]
                reading.is_altered |= bool(edits)
            else:
                others.append((line, made_from))
        is_merged = any(self._tells_of_a_merge(*each, missing) for each in others)
        for line, made_from in others:
            is_added = _is_added(line, made_from, missing)
            if is_merged and (line.key in self._on_record or self._is_of_a_summary(line)):
                reading.is_altered = True
            elif is_added and self._may_be_merged(line, made_from):
                # It may be another machine's in other words, so it stays, and stays in the block.
                reading.amended.append(Amended(line, line, ""))
            elif made_from:
                reading.amended.append(self._amended(line, made_from))
            else:
                reading.typed.append(line)
        amended = {each.before.key for each in reading.amended}
        for key, line in ours.items():
            # An open item follows its task, which is where it is ticked or deleted.
            if key in now or line.is_open_item or (is_merged and key not in amended):
                reading.kept.append(now.get(key, line))
                reading.is_altered |= key not in now
            else:
                reading.gone.append(line)
        return reading

    def _amended(self, line: BlockLine, made_from: list[BlockLine]) -> Amended:
        edits = typed_edits(line, [_as_written(each, line) for each in made_from])
        own = (edit for edit in edits if not self._is_in_source(edit, line, made_from[0]))
        typed = " ".join([typed_words(line, own), *self._typed_citations(line, made_from[0])])
        return Amended(line, made_from[0], typed.strip())

    def _is_typed(self, line: BlockLine, before: BlockLine, edits: list[Edit]) -> bool:
        is_replaced = all(self._is_in_source(edit, line, before) for edit in edits)
        return any(self._typed_citations(line, before)) or not is_replaced

    def _typed_citations(self, line: BlockLine, before: BlockLine) -> Iterator[str]:
        """An editor changes a citation when its note is renamed."""
        was = {each.name for each in before.citations}
        renamed = {name for name in was if not self._is_a_note(name)}
        renamed -= {each.name for each in line.citations}
        for each in line.citations:
            is_known = each.name in was or (renamed and self._is_a_note(each.name))
            if not is_known or each.label not in (each.name, *was):
                yield each.typed

    def _is_a_note(self, name: str) -> bool:
        files = self._store.files.stamps
        cited = (cited_as(source.path) for source in self._sources if source.path in files)
        return bool(self._namesakes(name)) or name in cited

    def _is_in_source(self, edit: Edit, line: BlockLine, ours: BlockLine) -> bool:
        # A word that only comes or goes may do so in any note by chance.
        is_swap = edit.removed and edit.inserted
        names = set() if is_swap else {each.name for each in (*line.citations, *ours.citations)}
        left, come = (
            {text for name, text in texts if name in names or not names} for texts in self._changes
        )
        before, after = [*map(hashes_of, left)], [*map(hashes_of, come)]
        was, is_left = (times_in(edit.removed, texts) for texts in (before, after))
        if not edit.inserted:
            return was > is_left
        has_come = times_in(edit.inserted, after) > times_in(edit.inserted, before)
        is_whole = has_come and bool(was if edit.removed else before)
        return is_whole or is_replaced_inside(edit, ours.text, line.text, left, come)

    def _tells_of_a_merge(
        self, line: BlockLine, made_from: list[BlockLine], missing: list[BlockLine]
    ) -> bool:
        """A line that stands in the place of one of ours looks just like a correction."""
        if made_from and made_from[0].key == line.key:
            return False  # only its citations differ
        if line.key in self._on_record:
            return True
        if not _is_added(line, made_from, missing):
            return False
        return self._is_of_a_summary(line) and _says_no_more(line, self._cited_by(line))

    def _may_be_merged(self, line: BlockLine, made_from: list[BlockLine]) -> bool:
        """It has the form of our lines, and is like one of them or like its sources."""
        is_alike = made_from or is_borne_out(line.text, words_of(self._cited_by(line)))
        return bool(is_alike) and self._is_of_a_summary(line)

    def _is_of_a_summary(self, line: BlockLine) -> bool:
        """It is a headline, or a point that cites nothing but sources."""
        cited = {cited_as(source.path) for source in self._cited_by(line)}
        is_cited = line.is_point and cited and cited == {each.name for each in line.citations}
        return line.is_headline or bool(is_cited)

    def _cited_by(self, line: BlockLine) -> list[Source]:
        names, is_any = {each.name for each in line.citations}, line.is_headline
        return [source for source in self._sources if cited_as(source.path) in names or is_any]

    def _is_merged_with_ours(self, shown: Block) -> bool:
        """Whether it is another machine's block, whole, with lines of ours among its own."""
        lines = block_lines.split(shown.body, self._on_record)
        ours = [line for line in lines if line.key in self._on_record][:_MOST_MERGED]
        for number in range(1, len(ours) + 1):
            for merged in combinations(ours, number):
                theirs = [line.typed for line in lines if line not in merged]
                if has_hash(block_lines.body_of(theirs, shown.digest), shown.text):
                    return True
        return False

    @cached_property
    def _on_record(self) -> set[str]:
        return {line.key for line in recorded_lines(self._store, self._path)}

    @cached_property
    def _sources(self) -> list[Source]:
        return self._store.sources.of(self._path)

    @cached_property
    def _changes(self) -> tuple[set[_Said], set[_Said]]:
        """The texts that have left the sources since the last summary, and those that came."""
        store = self._store
        basis = [source for source in store.history.basis(self._path) if not is_corrected(source)]
        was, now = set(_texts(basis)), set(_texts(self._sources))
        if self._subject.is_overview:  # its sources are copies, and may stand still
            was = {(cited_as(source.path), source.text) for source in basis}
            paths = {source.path for source in basis}
            now = {(cited_as(path), text) for path in paths for text in self._said_in(path)}
        return was - now, now - was

    def _said_in(self, path: str) -> Iterator[str]:
        for sources in self._store.sources.from_file(path).values():
            yield from (source.text for source in sources)
        if (child := self._store.subjects.get(path)) and child.block:
            yield "\n".join(lines_of(child.block.body))


def recorded_lines(store: Store, path: str) -> list[BlockLine]:
    past = (summary.block for _, summary in store.history.of(path) if not summary.block.edited)
    return [line for block in past for line in block_lines.split(block.body)]


def _forerunners(line: BlockLine, ours: Iterable[BlockLine]) -> list[BlockLine]:
    by_hashes = {hashes_of(each.text): each for each in ours}
    return [by_hashes[each] for each in forerunners(line, by_hashes)]


def _is_added(line: BlockLine, made_from: list[BlockLine], missing: list[BlockLine]) -> bool:
    """Whether a line stands beside ours, and not in the place of one."""
    return not made_from or not (made_from[0] in missing or made_from[0].key == line.key)


def _as_written(ours: BlockLine, line: BlockLine) -> Hashes:
    """A tool that takes links out leaves their names in the line."""
    cited = ", ".join(each.typed for each in ours.citations)
    is_unlinked = cited and not line.citations and line.text.endswith(")")
    return hashes_of(f"{ours.text} ({cited})" if is_unlinked else ours.text)


def _texts(sources: list[Source]) -> Iterator[_Said]:
    return ((cited_as(s.path), text) for s in sources for text in (s.text, s.title, *s.above))


def _says_no_more(line: BlockLine, sources: list[Source]) -> bool:
    """Than they do. Only such a line is overwritten unasked."""
    known = {word for s in sources for word in words(" ".join((s.text, s.title, *s.above)))}
    more = set(words(_OWN_WORDING.sub("", line.text))) - known - _GLUE
    return "?" not in line.text and not more


def _says_something(line: BlockLine) -> bool:
    """Not a row that only has a block's id, say."""
    return bool(line.citations or hashes_of(line.text)) or line.typed.strip(" \t\r>")[:3] == "```"
