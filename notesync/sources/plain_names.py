"""Names in plain text, with the guards that keep ordinary words and other people out."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from ahocorasick_rs import AhoCorasick, Implementation

from notesync.model.sources import Match, Via
from notesync.text import fold
from notesync.words import FUNCTION_WORDS, NEUTRAL_NEIGHBOURS, ORDINARY_WORDS

_WORD_AFTER = re.compile(r"[ -]([^\W\d_][\w'’]*)")
_WORD_BEFORE = re.compile(r"([^\W\d_]+)[ -]\Z")
_SENTENCE_START = re.compile(
    r"(?:^|[.!?:;|\]\"“(–—-]|\b[A-Z]{3,}|\d[:.h]\d\d(?: ?[ap]m)?|\d ?[ap]m)\W*\Z"
)
_OPENER_ENDINGS = ("ed", "ing", "ently", "ately", "fully", "nally", "ually")
# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words, nor Hangul before a particle.
_UNSPACED = ((0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF), (0xAC00, 0xD7AF))


class PlainNames:
    def __init__(self, names: Sequence[str], subjects: Mapping[str, str]) -> None:
        """`subjects` has the names that may match. The others still hide a shorter name in them."""
        self._names = names
        self._keys = [fold(name) for name in names]
        self._subjects = {key: path for key, path in subjects.items() if not _is_ordinary(key)}
        self._find = AhoCorasick(
            self._keys, implementation=Implementation.DFA
        ).find_matches_as_indexes

    def whole(self, key: str) -> str | None:
        """The subject whose name is all of a value, in any case."""
        return self._subjects.get(key)

    def may_find(self, text: str) -> bool:
        return bool(self._find(fold(text)))

    def find(self, text: str) -> dict[str, Via]:
        folded = fold(text)
        hits = self._find(folded, overlapping=True)
        if not hits:
            return {}
        if len(folded) != len(text):  # ß folds to ss, which would shift the offsets
            text = "".join(char.ljust(len(fold(char)), "x") for char in text)
        found, taken = {}, 0
        for index, start, end in sorted(hits, key=lambda hit: (hit[1], -hit[2])):
            if start < taken or _joins(text, start - 1, start) or _joins(text, end, end - 1):
                continue
            taken, name = end, self._names[index]
            subject = self._subjects.get(self._keys[index])
            if subject and not _is_something_else(name, text, start, end):
                found[subject] = Via(Match.NAME, f'"{name}"')
        return found


def _is_unspaced(char: str) -> bool:
    return any(first <= ord(char) <= last for first, last in _UNSPACED)


def _is_ordinary(key: str) -> bool:
    if _is_unspaced(key[0]):
        return len(key) < 2
    return len(key) < 3 or key in ORDINARY_WORDS or not any(map(str.isalpha, key))


def _joins(text: str, outside: int, inside: int) -> bool:
    """Whether the word goes on past the edge of the name."""
    if not 0 <= outside < len(text) or text[outside] == " ":
        return False
    char = text[outside]
    if not (char.isalnum() or char == "_" or unicodedata.category(char)[0] == "M"):
        return False
    return not (_is_unspaced(char) or _is_unspaced(text[inside]))


def _is_something_else(name: str, text: str, start: int, end: int) -> bool:
    typed = text[start:end]
    if typed.islower() and not name.islower():
        # "harbour lights" may be a phrase, but "orlen bakery" can only be the client.
        return " " not in name or all(word in ORDINARY_WORDS for word in typed.split())
    if " " in name:
        return False
    after = _WORD_AFTER.match(text, end)
    if after and _may_be_a_name(after[1]):
        return True
    before = _WORD_BEFORE.search(text, max(0, start - 30), start)
    if not before or not _may_be_a_name(before[1]) or (word := fold(before[1])) in FUNCTION_WORDS:
        return False
    opens_sentence = _SENTENCE_START.search(text[max(0, before.start() - 12) : before.start()])
    is_verb = word in ORDINARY_WORDS or (len(word) > 4 and word.endswith(_OPENER_ENDINGS))
    return not (opens_sentence and is_verb)


def _may_be_a_name(word: str) -> bool:
    is_acronym = word.isupper() and 1 < len(word) < 5
    return word[0].isupper() and not is_acronym and fold(word) not in NEUTRAL_NEIGHBOURS
