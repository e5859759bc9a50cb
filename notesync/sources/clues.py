"""A quick look at unparsed text, which is never wrong when it says that no name is there."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from ahocorasick_rs import BytesAhoCorasick, Implementation

from notesync.sources.endings import stem
from notesync.text import has_any, loose, tidy, words

_LOWER = bytes(range(256)).lower()
_MARKUP = b"*_\\-/."
_SEPARATOR = re.compile("[-‐‑_.]")  # a tag may have one where the name has none
_IN_A_DISGUISE = ("&", "((", "%%", "<!--", "![", "\\")
# An entity, an escape in YAML or TOML, a block reference, or a comment or an image inside a word.
_DISGUISE = re.compile(r"&#?\w+;|\\[xuU\r\n]|\(\(|%%(?<=\w%%)|<!--(?<=\w<!--)|!\[(?<=\w!\[)")


class Clues:
    def __init__(self, names: Iterable[str], shortest: bool = False) -> None:
        """However a name is linked, tagged or wrapped, its stems stay whole. One is looked for."""
        spelled = (sorted(words(loose(name)) or name.split() or [""], key=len) for name in names)
        clues = sorted({_bare([stem(each[0 if shortest else -1])]) for each in spelled})
        self._is_blind = b"" in clues
        finder = BytesAhoCorasick(list(filter(None, clues)), implementation=Implementation.DFA)
        self._find = finder.find_matches_as_indexes

    def among(self, texts: list[str]) -> set[int]:
        """The numbers of the texts that may have one of the names."""
        whole = "\0".join(texts)
        bare = _bare(map(unquote, texts) if "%" in whole else texts)
        if self._is_blind or bare.count(0) != len(texts) - 1:
            return set(range(len(texts)))
        found, number, at = set(), 0, 0
        if has_any(whole, _IN_A_DISGUISE):
            found = {number for number, text in enumerate(texts) if _DISGUISE.search(text)}
        for _, start, _ in self._find(bare):
            number, at = number + bare.count(0, at, start), start
            found.add(number)
        return found


def _bare(texts: Iterable[str]) -> bytes:
    """Folding is slow, and most texts of a note need only their ASCII letters lowered."""
    encoded = [(text if text.isascii() else _folded(text)).encode() for text in texts]
    return b"\0".join(encoded).translate(_LOWER, _MARKUP)


def _folded(text: str) -> str:
    return loose(_SEPARATOR.sub("", tidy(text)))
