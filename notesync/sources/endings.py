"""Case endings, which many languages put on a name: `Baumgarts`, `z Bogdanem Wilczakiem`."""

from notesync.text import words
from notesync.vocabulary import Usage, usage

_VOWELS = tuple("aeiouyаяйь")
# Without accents. These go on the last word alone: Germanic, Finnish, Hungarian.
_ON_THE_LAST = frozenset("s n in lle ille lta ilta lla illa ssa sta nak nek val vel".split())
# These go on every word, in place of a final vowel: the Slavic languages.
_ON_EACH = frozenset(
    """
    a e i u y o em iem om ie ej iej owi ovi ou ym im ego iego emu iemu eho
    а я у ю е и ы ом ем ой ей ым им ого ому ову ові
    """.split()
)
_NEARBY_CHARS = 80


def stem(word: str) -> str:
    return word[:-1] if len(word) > 3 and word.endswith(_VOWELS) else word


def is_inflection(typed: list[str], name: list[str]) -> bool:
    """Whether the words are the name's. One changed first name is someone else: Daniela Berg."""
    if typed[:-1] == name[:-1] and _ending(typed[-1], name[-1]) in _ON_THE_LAST:
        return True
    endings = [_ending(word, stem(own)) for word, own in zip(typed, name, strict=True)]
    return typed[-1] != name[-1] and typed[0] != name[0] and _ON_EACH.issuperset(endings)


def _ending(word: str, start: str) -> str:
    return word[len(start) :] if word.startswith(start) else ""


def is_among_foreign_words(text: str, start: int, end: int) -> bool:
    """English has no such endings, so there `John Adams` is not John Adam."""
    nearby = words(
        f"{text[max(0, start - _NEARBY_CHARS) : start]} {text[end : end + _NEARBY_CHARS]}"
    )
    known = [usage(word) > Usage.RARE for word in nearby if word.isalpha() and len(word) > 2]
    return bool(known) and sum(known) <= len(known) / 2
