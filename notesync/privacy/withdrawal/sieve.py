"""What was withdrawn stays withdrawn: every block that is met passes through its hashes."""

from collections.abc import Iterable, Set
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from notesync.index.authorship import recorded_lines
from notesync.model.sources import Source
from notesync.model.subjects import Block
from notesync.model.withheld import Withdrawn
from notesync.notes import block_lines
from notesync.notes.block_lines import BlockLine, cited_as, key_of
from notesync.notes.edited_lines import (
    Hashes,
    closeness,
    forerunners,
    hashes_of,
    typed_edits,
    typed_words,
)
from notesync.privacy.places.git_boundary import may_feed
from notesync.sources.stamp import as_stale, keeper_of, stale_stamp
from notesync.sources.vouching import is_borne_out, telling_words, words_of
from notesync.store.state import Store
from notesync.text import word_hash

Cuts = dict[BlockLine, str]  # each line that must go, with what the user typed into it

_MOSTLY_THE_SAME = 0.5


class Sieve:
    def __init__(
        self,
        store: Store,
        path: str,
        withdrawn: Iterable[Withdrawn],
        is_published: bool = False,
        owner: str = "",
    ) -> None:
        """For one note. If that is published, no line of ours gets through."""
        self._store, self._path, self._is_published = store, path, is_published
        self._owner = owner or path  # whose history has its block
        # A note that is private itself may go on showing its own lines.
        is_private = path in store.notices and path not in store.subjects
        own = word_hash(cited_as(path))
        self._withdrawn = [each for each in withdrawn if not (is_private and own in each.whole)]

    def sifted(self, block: Block) -> Block:
        """The very same one, if nothing must go."""
        if not (cuts := self.cuts(block)):
            return block
        if block.edited:
            stamp = stale_stamp(keeper_of(block))
            return replace(block, inputs=stamp, body=without_rows(block.body, cuts))
        kept = [line for line in block_lines.split(block.body) if line not in cuts]
        return as_stale(block, block_lines.joined(kept, block.digest))

    def has_withdrawn(self, text: str) -> bool:
        """Whether it is such a line, but for a word or two."""
        said = hashes_of(text)
        lines = (ours for each in self._withdrawn for ours in each.lines)
        is_near = any(closeness(ours, said) > _MOSTLY_THE_SAME for ours in lines)
        return is_near and key_of(text) not in self._on_record

    def cuts(self, block: Block) -> Cuts:
        if not block.body or not (self._withdrawn or self._is_published):
            return {}
        lines = block_lines.split(block.body, self._on_record if block.edited else ())
        if self._is_published and not block.edited:
            return dict.fromkeys(lines, "")
        unknown = [line for line in lines if self._is_published or line.key not in self._on_record]
        still = hashed(open_words(self._store, self._path, lines) if unknown else ())
        is_known = self._store.history.has_text(self._owner, block.text)
        judged = ((line, self._left_of(line, block, is_known, still)) for line in unknown)
        cuts = {line: left for line, left in judged if left is not None}
        if cuts and not (is_known or block.edited) and lines[0] in unknown:
            cuts[lines[0]] = ""  # nothing tells what its headline rests on
        return cuts

    def _left_of(
        self, line: BlockLine, block: Block, is_known: bool, still: Set[int]
    ) -> str | None:
        """None if the line stays whole."""
        said = hashes_of(line.text)
        # Where all its words are in the open again, only the subjects that lost a line mind it.
        minded = [w for w in self._withdrawn if self._owner in w.subjects or w.words - still]
        gone = {ours: each.words for each in minded for ours in each.lines}
        if self._is_published:
            gone |= dict.fromkeys(self._on_record.values(), frozenset())
        if said in gone:
            return ""
        if block.edited and (made_from := forerunners(line, {*gone, *self._on_record.values()})):
            is_ours = line.is_like_ours or closeness(made_from[0], said) > _MOSTLY_THE_SAME
            if made_from[0] in gone and is_ours:
                return _typed_into(line, made_from, gone[made_from[0]])
            return None
        if not line.is_like_ours:
            return None
        if self._is_published and is_known:
            return None
        if self._is_published:  # a subject's block is filed first, so nothing is lost
            return (
                ""
                if self._path in self._store.subjects
                else _unless_typed(line, block, False, still)
            )
        for each in minded:
            if rests_on(line, each, still):
                return _unless_typed(line, block, is_known, each.words | still)
        return None

    @cached_property
    def _on_record(self) -> dict[str, Hashes]:
        """The history has been through each withdrawal, so these are not private."""
        lines = recorded_lines(self._store, self._owner)
        return {line.key: hashes_of(line.text) for line in lines}


def open_sources(store: Store, path: str, cited: Set[str]) -> list[Source]:
    """What a note's block may still quote. Of an overview, that is in the files that it cites."""
    if path in store.subjects and not store.subjects[path].is_overview:
        return store.sources.of(path)
    files = (file for file in store.files.stamps if cited_as(file) in cited) if cited else ()
    found = (store.sources.from_file(file) for file in files if may_feed(store, file, path))
    return [source for each in found for source in chain(*each.values())]


def open_words(store: Store, path: str, lines: list[BlockLine]) -> set[str]:
    """With the names of their files."""
    sources = open_sources(store, path, {each.name for line in lines for each in line.citations})
    return words_of(sources) | {cited_as(source.path) for source in sources}


def rests_on(line: BlockLine, withdrawn: Withdrawn, still: Set[int]) -> bool:
    """For a line of which only the words and citations are known."""
    said, cited = hashed(telling_words(line.text)), hashed(each.name for each in line.citations)
    lost = len((said & withdrawn.words) - still)
    if (cited & withdrawn.whole) - still:
        return True
    return bool(lost and cited & withdrawn.names) or (lost > 1 and lost * 2 >= len(said - still))


def hashed(words: Iterable[str]) -> frozenset[int]:
    return frozenset(map(word_hash, words))


def without_rows(text: str, cuts: Cuts) -> str:
    """For text that the user has typed in: all else is left as it is."""
    text = f"\n{text}"
    for line, typed in cuts.items():
        lead = line.typed[: len(line.typed) - len(line.typed.lstrip(" \t>-*"))].rstrip("*")
        text = text.replace(f"\n{line.typed}", typed and f"\n{lead}… {typed}", 1)
    return text[1:]


def _typed_into(line: BlockLine, ours: list[Hashes], private: Set[int]) -> str:
    """A replacement in the whole vault puts in what the private text has too."""

    def is_private(words: str) -> bool:
        return bool(said := hashed(telling_words(words))) and said <= private

    edits = typed_edits(line, ours)
    return typed_words(line, (e for e in edits if not is_private(line.text[e.start : e.end])))


def _unless_typed(line: BlockLine, block: Block, is_known: bool, known: Set[int]) -> str | None:
    """In an edited block, such a line may be another machine's, or the user's."""
    if not block.edited:
        return ""
    if is_known:
        is_ours = is_borne_out(
            line.text, {w for w in telling_words(line.text) if word_hash(w) in known}
        )
        return "" if is_ours else None
    return " ".join(word for word in line.text.split() if hashed(telling_words(word)) - known)
