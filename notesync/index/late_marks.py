"""Finds who quotes a line that is marked private only after it was moved, unlinked or forgotten.

The index then no longer ties the line to any subject, so it is known by its words.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from notesync.notes.block import lines_of
from notesync.plan.verdict import is_current
from notesync.store.state import Store
from notesync.text import words
from notesync.words import FUNCTION_WORDS

_Pairs = set[tuple[str, str]]
_FEWEST_PAIRS = 3  # a shorter line is too easily in any text
_MOST_CLUES = 2000


def in_the_past(store: Store, hidden: str) -> Iterator[tuple[str, str]]:
    """The file that the text stood in then, and the subject whose history has it."""
    pairs = pairs_in(hidden)
    rows = [row.split() for row in hidden.split("\n")]
    clues = {" ".join(row[at : at + 3]) for row in rows for at in range(len(row) - 2)}
    for subject in store.history.subjects_saying(sorted(clues, key=len)[-_MOST_CLUES:]):
        past = [(source.path, source.text) for source in store.history.basis(subject)]
        for _, summary in store.history.of(subject):
            past += ((c.path, text) for c in summary.changes for text in (c.before, c.after))
        is_read_anew = subject in store.subjects and not store.subjects[subject].is_overview
        standing = pairs_in("\n".join(s.text for s in store.sources.of(subject) if is_read_anew))
        for path, text in past:
            said = pairs_in(text)
            if _is_mostly_in(said, pairs) and not _is_mostly_in(said, standing):
                yield path, subject


def in_found_blocks(store: Store, hidden: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """With no state, a block's own words are all there is to go by. `hidden` is by file."""
    subjects = {path: s for path, s in store.subjects.items() if s.block and s.block.body}
    suspects = [
        s for path, s in subjects.items() if s.is_overview or not is_current(s, store.record(path))
    ]
    file_with = {pair: path for path, text in hidden.items() if suspects for pair in pairs_in(text)}
    for subject in suspects:
        assert subject.block
        standing = {w for source in store.sources.of(subject.path) for w in words(source.text)}
        for said in map(pairs_in, lines_of(subject.block.body)):
            found = [pair for pair in said if pair in file_with and not standing.issuperset(pair)]
            telling = [pair for pair in found if not FUNCTION_WORDS.issuperset(pair)]
            # A stale block is about to be replaced, so little is lost by a doubt.
            if telling and (not subject.is_overview or _is_mostly_in(said, set(found))):
                yield file_with[telling[0]], subject.path


def pairs_in(text: str) -> _Pairs:
    return set(pairwise(words(text)))


def _is_mostly_in(part: _Pairs, whole: _Pairs) -> bool:
    return len(part) >= _FEWEST_PAIRS and len(part & whole) * 2 >= len(part)
