"""Comparing and hashing text."""

import re
import unicodedata
from collections.abc import Sequence

import xxhash

_WORD = re.compile(r"[^\W_]+")
_ALIKE = str.maketrans("-‐‑._\nøłđıё", "      oldiе")
_SENTENCE_ENDS = (".", "!", "?", "。", "…", '."', ".”", ".)")
_ABBREVIATED = re.compile(r"\b(?:inc|ltd|co|corp|\w\.\w)\.$", re.I)
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words, nor Hangul before a particle.
_UNSPACED = ((0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF), (0xAC00, 0xD7AF))


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def tidy(text: str) -> str:
    """One line, in one Unicode form, with single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", visible(text))
    elif text.isprintable() and "  " not in text:
        return text.strip()  # splitting it would find nothing more
    return " ".join(text.split())


def fold(text: str) -> str:
    """Without case, and in one Unicode form."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text).casefold().replace("’", "'")


class _Plain(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        base = unicodedata.normalize("NFD", char)[0]
        # In other scripts a mark makes another letter.
        self[code] = plain = fold(base if base < "Ѐ" else char).translate(_ALIKE)
        return plain


_PLAIN = _Plain()
_PLAIN_ASCII = "".join(_PLAIN[code] for code in range(128)).encode().ljust(256)


def loose(text: str) -> str:
    """Without case and accents, and with a space for each separator. No character is dropped."""
    if text.isascii():
        return text.encode().translate(_PLAIN_ASCII).decode()  # several times faster
    return text.translate(_PLAIN)


def name_key(name: str) -> str:
    """What all the spellings of a name have in common."""
    return " ".join(loose(tidy(name)).split()) or name


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def is_unspaced(char: str) -> bool:
    return char > "\u0dff" and any(first <= ord(char) <= last for first, last in _UNSPACED)


def is_sentence(line: str) -> bool:
    return line.endswith(_SENTENCE_ENDS) and not _ABBREVIATED.search(line[-6:])


def likeness(one: str, other: str) -> float:
    """The share of their words that two texts have in common."""
    first, second = set(words(one)), set(words(other))
    return len(first & second) / (len(first | second) or 1)


def short_hash(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode())[:10]


def word_hash(word: str) -> int:
    return xxhash.xxh32_intdigest(word.encode(errors="replace"))


def content_hash(data: bytes) -> bytes:
    return xxhash.xxh3_128_digest(data)


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, cut between words and marked where cut."""
    if len(text) <= limit:
        return text
    kept = text[:limit]
    return (kept.rpartition(" ")[0] or kept[:-1]).rstrip(" ,;:") + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def has_any(text: str, signs: Sequence[str]) -> bool:
    """One character is found far sooner than several, and is most often not there."""
    for sign in signs:  # noqa: SIM110
        if sign[0] in text and sign[-1] in text and sign in text:
            return True
    return False
