"""Words that are nearly a rare word of a name: with an ending or a prefix, or one slip away."""

from collections.abc import Iterable
from functools import lru_cache

from notesync.vocabulary import Usage, usage

_VOWELS = "aeiouyаяйь"  # an ending takes their place: Kowalska, Kowalskiej
_SHORTEST_STEM = 5
_LONGEST_ENDING = 4
_MISSPELLABLE = range(6, 31)  # letters; a shorter word is one slip away from too many others
_TAKES_PREFIXES = range(0x590, 0x700)  # Hebrew and Arabic


class NearWords:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = {word for word in words if word.isalpha() and usage(word) <= Usage.RARE}
        self._by_stem: dict[str, set[str]] = {}
        self._by_slip: dict[str, set[str]] = {}
        for word in self._words:
            stem = word[:-1] if word[-1] in _VOWELS and len(word) > _SHORTEST_STEM else word
            if len(stem) >= _SHORTEST_STEM:
                self._by_stem.setdefault(stem, set()).add(word)
            for slip in _slips(word):
                self._by_slip.setdefault(slip, set()).add(word)
        self._initials = {word[0] for word in self._words}
        self.meant_by = lru_cache(maxsize=1 << 14)(self._meant_by)

    def pieces_of(self, word: str) -> list[str]:
        """Of which every spelling of it has one."""
        if word not in self._words or len(word) < _SHORTEST_STEM:
            return [word]
        middle = len(word) // 2
        return [word[:middle], word[middle + 1 :]]

    def _meant_by(self, typed: str) -> frozenset[str]:
        if ord(typed[0]) in _TAKES_PREFIXES and (found := self._words & {typed[1:], typed[2:]}):
            return frozenset(found)
        if typed[0] not in self._initials or typed in self._words or not typed.isalpha():
            return frozenset()
        stems = (typed[: len(typed) - n] for n in range(_LONGEST_ENDING + 1))
        found = {word for stem in stems for word in self._by_stem.get(stem, ())}
        slipped = (word for slip in _slips(typed) for word in self._by_slip.get(slip, ()))
        found.update(word for word in slipped if _is_one_slip(typed, word))
        return frozenset(found if found and usage(typed) <= Usage.RARE else ())


def _is_one_slip(typed: str, word: str) -> bool:
    """Of two that share a slip: one letter more or less, one other letter, or two swapped."""
    wrong = [at for at, letter in enumerate(typed) if word[at : at + 1] != letter]
    return typed[0] == word[0] and (len(typed) != len(word) or wrong[-1] - wrong[0] < 2)


def _slips(word: str) -> list[str]:
    """Two spellings that are one slip apart are the same with at most a letter left out of each."""
    if len(word) not in _MISSPELLABLE:
        return []
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]
