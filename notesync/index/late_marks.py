"""Finds who quotes a line that is marked private only after it was moved, unlinked or forgotten.

The index then no longer ties the line to any subject, so it is known by its words.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from notesync.model.sources import Source
from notesync.notes.block import lines_of
from notesync.notes.links import ANY_LINK
from notesync.plan.verdict import is_current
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
        self.words, self._pairs = telling_words(text), pairs_in(text)

    def has(self, line: str, share: float = 0.8) -> bool:
        """Whether it has that share of the line's words, many of them in order. Links aside."""
        said, pairs = telling_words(ANY_LINK.sub(" ", line)), pairs_in(line)
        is_in_order = len(pairs & self._pairs) >= len(pairs) * share / 2
        return (
            len(said) >= _FEWEST_WORDS
            and len(said & self.words) >= len(said) * share
            and is_in_order
        )

    def quotes(self, line: str) -> bool:
        """Whether it has the whole line, however short."""
        pairs = pairs_in(line)
        return pairs <= self._pairs if pairs else bool(telling_words(line) & self.words)

    def parts_of(self, text: str) -> Iterator[str]:
        """Those that it has. A bullet or a sentence can be hidden without the rest."""
        for part in {text, *_PART_END.split(text)}:
            if self.has(part) or (len(telling_words(part)) > 1 and self.quotes(part)):
                yield part


def in_the_past(store: Store, text: str) -> Iterator[tuple[str, str]]:
    """The file that the text stood in then, and the subject whose history has it."""
    hidden, rows = Hidden(text), [row.split() for row in text.split("\n")]
    clues = {" ".join(row[at : at + 3]) for row in rows for at in range(len(row) - 2)}
    for subject in store.history.subjects_saying(sorted(clues, key=len)[-_MOST_CLUES:]):
        past = {(s.path, s.text) for s in store.history.basis(subject) if not s.child}
        if subject not in store.subjects or not store.subjects[subject].is_overview:
            changes = (c for _, summary in store.history.of(subject) for c in summary.changes)
            past |= {(c.path, line) for c in changes for line in (c.before, c.after)}
        for path, line in past:
            if any(not _still_stands(store, subject, path, part) for part in hidden.parts_of(line)):
                yield path, subject


def _still_stands(store: Store, subject: str, path: str, line: str) -> bool:
    """The same words may be in the open too. An overview's sources are only copies."""
    sources = [source for found in store.sources.from_file(path).values() for source in found]
    if subject in store.subjects and not store.subjects[subject].is_overview:
        sources += store.sources.of(subject)
    return is_in(sources, line)


def is_in(sources: list[Source], line: str) -> bool:
    standing = Hidden("\n".join(source.text for source in sources))
    return standing.has(line) or standing.quotes(line)


def in_found_blocks(store: Store, texts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """With no state, a block's own words are all there is to go by. `texts` is by file."""
    blocks = {path: s.block for path, s in store.subjects.items() if s.block and s.block.body}
    everything = Hidden("\n".join(texts.values()) if blocks else "")
    for path, block in blocks.items():
        subject = store.subjects[path]
        if is_current(subject, store.record(path)) and not subject.is_overview:
            continue
        # A model puts a line in words of its own, so fewer of them need to be the same.
        for line in [line for line in lines_of(block.body) if everything.has(line, 0.5)]:
            standing = "\n".join(source.text for source in store.sources.of(path))
            if (telling_words(line) & everything.words) - telling_words(standing):
                yield from (
                    (file, path) for file, text in texts.items() if Hidden(text).has(line, 0.5)
                )


def telling_words(*texts: str) -> set[str]:
    return {word for text in texts for word in words(text)} - FUNCTION_WORDS


def pairs_in(text: str) -> _Pairs:
    return set(pairwise(words(text)))
