"""Finds who quotes a line that is marked private only after it was moved, unlinked or forgotten.

The index then no longer ties the line to any subject, so it is known by its words.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import chain, pairwise

from notesync.model.sources import Source
from notesync.notes.block import lines_of
from notesync.notes.links import ANY_LINK
from notesync.plan.verdict import is_current
from notesync.privacy.text import marks
from notesync.store.state import Store
from notesync.text import words
from notesync.words import FUNCTION_WORDS

_Pairs = set[tuple[str, str]]
_FEWEST_WORDS = 3  # a shorter line is too easily in any text
_MOST_CLUES = 2000
_PART_END = re.compile(r"\n|(?<=[.!?;]) ")


class Hidden:
    """Text that has become private."""

    def __init__(self, text: str) -> None:
        self.words, self.pairs, self._text = telling_words(text), pairs_in(text), text

    @classmethod
    def of(cls, sources: Iterable[Source]) -> "Hidden":
        """For asking the same of text that is in the open."""
        return cls("\n".join(source.text for source in sources))

    def has(self, line: str, share: float = 0.8) -> bool:
        """Whether it has that share of the line's words, many of them in order. Links aside."""
        said, pairs = telling_words(ANY_LINK.sub(" ", line)), pairs_in(line)
        is_in_order = len(pairs & self.pairs) >= len(pairs) * share / 2
        return (
            len(said) >= _FEWEST_WORDS
            and len(said & self.words) >= len(said) * share
            and is_in_order
        )

    def quotes(self, line: str) -> bool:
        """Whether it has the whole line, however short."""
        pairs = pairs_in(line)
        return pairs <= self.pairs if pairs else bool(telling_words(line) & self.words)

    def has_part(self, part: str) -> bool:
        """A short one must be all of a bullet or a sentence here."""
        return self.has(part) or _said_in(part) in self._short_parts

    def parts_of(self, text: str) -> Iterator[str]:
        """Those that it has. A bullet or a sentence can be hidden without the rest."""
        return filter(self.has_part, {text, *_PART_END.split(text)})

    @cached_property
    def _short_parts(self) -> set[frozenset[str]]:
        parts = map(_said_in, _PART_END.split(self._text))
        return {said for said in parts if 1 < len(said) < _FEWEST_WORDS}


def _said_in(part: str) -> frozenset[str]:
    return frozenset(telling_words(ANY_LINK.sub(" ", marks.without_tags(part))))


def in_the_past(store: Store, text: str) -> Iterator[tuple[str, str]]:
    """The file that the text stood in then, and the subject whose history has it."""
    hidden, rows = Hidden(text), [row.split() for row in text.split("\n")]
    clues = {" ".join(row[at : at + 3]) for row in rows for at in range(len(row) - 2)}
    in_file = cache(lambda path: Hidden.of(chain(*store.sources.from_file(path).values())))
    for subject in store.history.subjects_saying(sorted(clues, key=len)[-_MOST_CLUES:]):
        past = {(s.path, s.text) for s in store.history.basis(subject) if not s.child}
        is_overview = subject in store.subjects and store.subjects[subject].is_overview
        if not is_overview:
            changes = (c for _, summary in store.history.of(subject) for c in summary.changes)
            past |= {(c.path, line) for c in changes for line in (c.before, c.after)}
        if found := {(path, part) for path, line in past for part in hidden.parts_of(line)}:
            # The same words may be in the open too. An overview's sources are only copies.
            standing = Hidden.of(store.sources.of(subject) if not is_overview else ())
            for path, part in found:
                if not (standing.has_part(part) or in_file(path).has_part(part)):
                    yield path, subject


def in_found_blocks(store: Store, texts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """With no state, a block's own words are all there is to go by. `texts` is by file."""
    blocks = {path: s.block for path, s in store.subjects.items() if s.block and s.block.body}
    everything = Hidden("\n".join(texts.values()) if blocks else "")
    hidden_in = cache(lambda file: Hidden(texts[file]))
    for path, block in blocks.items():
        subject = store.subjects[path]
        if is_current(subject, store.record(path)) and not subject.is_overview:
            continue
        # A model puts a line in words of its own, so fewer of them need to be the same.
        for line in [line for line in lines_of(block.body) if everything.has(line, 0.5)]:
            standing = "\n".join(source.text for source in store.sources.of(path))
            if (telling_words(line) & everything.words) - telling_words(standing):
                yield from ((file, path) for file in texts if hidden_in(file).has(line, 0.5))


def telling_words(*texts: str) -> set[str]:
    return {word for text in texts for word in words(text)} - FUNCTION_WORDS


def pairs_in(text: str) -> _Pairs:
    return set(pairwise(words(text)))
