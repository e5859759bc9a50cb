"""A quick look at unparsed text, which is never wrong when it says that no name is there."""

import re
from collections.abc import Iterable
from urllib.parse import unquote_to_bytes

from notesync.sources.near_words import NearWords
from notesync.text import is_unspaced, loose, tidy, words
from notesync.vocabulary import usage

_END = b"\0"  # of one text among several
_AS_WORDS = bytes(n if n > 127 or not n or chr(n).isalnum() else 32 for n in range(256)).lower()
_INSIDE_A_WORD = b"*\\"
# An entity, an escape in YAML or TOML, a block reference, or a comment or an image inside a word.
_DISGUISE = re.compile(rb"&#?\w+;|\\[xuU\r\n]|\(\(|%%(?<=\w%%)|<!--(?<=\w<!--)|!\[(?<=\w!\[)")
_ASCII = bytes(range(128))
_OF_A_WORD = re.compile(r"[\w\u00ad\u0300-\u036f\u200b-\u2011\u202a-\u202e\u2060-\u2069\ufeff]")
_FEW = 12
_MOST_REMEMBERED = 100_000


class Clues:
    """Each distinct word of a vault is judged once, so a note costs one pass over its bytes."""

    def __init__(self, names: Iterable[str], near: NearWords) -> None:
        """However a name is linked, tagged or wrapped, its rarest word is there."""
        spelled = {name: words(loose(name)) for name in names}
        self._near, self._words = near, {"".join(each) for each in spelled.values()}
        self._words.update(min(each, key=_commonness) for each in spelled.values() if each)
        self._unspaced = [word for word in self._words if any(map(is_unspaced, word))]
        self._signs = [name for name, each in spelled.items() if not each]
        self._plain: set[bytes] = set()
        self._clues: set[bytes] = set()
        # A few names are ruled out faster by their letters, as when a subject is new.
        pieces = (piece for word in self._words for piece in near.pieces_of(word))
        self._pieces = [each.encode() for each in pieces] if len(self._words) < _FEW else []

    def are_in(self, data: bytes) -> bool:
        spaced = _as_words(data)
        is_ruled_out = self._pieces and not any(map(spaced.__contains__, self._pieces))
        if is_ruled_out and not _may_have_accents(spaced):
            return self._may_hide_one(data)
        return bool(self._clues_in(spaced)) or self._may_hide_one(data)

    def among(self, texts: list[str]) -> set[int]:
        """The numbers of the texts that may have one of the names."""
        data = "\0".join(texts).encode()
        if self._may_hide_one(data) or (spaced := _as_words(data)).count(_END) >= len(texts):
            return {n for n, text in enumerate(texts) if self.are_in(text.encode())}
        if not (clues := self._clues_in(spaced)):
            return set()
        parts = list(enumerate(spaced.split(_END)))
        if len(clues) > 20:
            return {n for n, part in parts if not clues.isdisjoint(part.split())}
        return {n for clue in clues for n, part in parts if clue in part}

    def _may_hide_one(self, data: bytes) -> bool:
        has_sign = len(data.translate(None, b"&\\(%<!")) < len(data)
        has_no_letter = self._signs and any(sign.encode() in data for sign in self._signs)
        return bool(has_no_letter or (has_sign and _DISGUISE.search(data)))

    def _clues_in(self, spaced: bytes) -> set[bytes]:
        if len(self._plain) > _MOST_REMEMBERED:
            self._plain.clear()
        found = set(spaced.replace(_END, b" ").split()) - self._plain
        for word in found - self._clues:
            (self._clues if self._is_clue(word.decode(errors="replace")) else self._plain).add(word)
        return found & self._clues

    def _is_clue(self, typed: str) -> bool:
        if typed.isascii():
            return typed in self._words or bool(self._near.meant_by(typed))
        folded = loose(tidy(typed))
        is_near = any(word in self._words or self._near.meant_by(word) for word in words(folded))
        return is_near or any(word in folded for word in self._unspaced)


def _may_have_accents(data: bytes) -> bool:
    """Or anything else beyond ASCII that is part of a word, as an emoji is not."""
    return bool(_OF_A_WORD.search(data.translate(None, _ASCII).decode(errors="ignore")))


def _commonness(word: str) -> tuple[int, int]:
    return usage(word), -len(word)


def _as_words(data: bytes) -> bytes:
    return (unquote_to_bytes(data) if b"%" in data else data).translate(_AS_WORDS, _INSIDE_A_WORD)
