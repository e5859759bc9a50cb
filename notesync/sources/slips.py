"""Two swapped letters, which a reader sees through. A wrong one may turn "hired" into "fired"."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from notesync.model.sources import Source
from notesync.sources.fingerprint import wording
from notesync.text import words

_FEWEST_LETTERS = 5  # in a shorter word, a swap often makes another: "own" and "won"
_FILLERS = frozenset({"the", "and", "with", "that", "this", "they"})


class Slip(NamedTuple):
    old: Source
    new: Source
    misspelled: str  # as it was, unless it is a filler


def slips(gone: Iterable[Source], come: Iterable[Source]) -> Iterator[Slip]:
    """The passages that differ in one such slip alone."""
    arrived = {(s.path, s.line): s for s in come if not (s.task or s.cells)}
    for old in gone:
        new = arrived.get((old.path, old.line))
        if not new or old.task or old.date != new.date:
            continue
        before, after = wording(old).split(" "), wording(new).split(" ")
        changed = [pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]]
        if len(before) == len(after) and len(changed) == 1 and _is_swap(*changed[0]):
            was, now = (" ".join(words(word)) for word in changed[0])
            if was in _FILLERS or now in _FILLERS:
                yield Slip(old, new, "")
            elif was.isalpha() and len(was) >= _FEWEST_LETTERS:
                yield Slip(old, new, was)


def _is_swap(was: str, now: str) -> bool:
    at = next((n for n, pair in enumerate(zip(was, now, strict=False)) if len(set(pair)) > 1), 0)
    pair = was[at : at + 2]
    return pair.isalpha() and now == was[:at] + pair[::-1] + was[at + 2 :]
