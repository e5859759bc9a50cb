"""Finds names in plain text. The longest name at a place hides the shorter ones in it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from ahocorasick_rs import AhoCorasick
from msgspec import Struct

from notesync.model.sources import Match, Via
from notesync.sources import endings
from notesync.sources.lookalikes import Spot, is_unspaced, means_it
from notesync.sources.names import Form
from notesync.text import loose
from notesync.words import LEGAL_FORMS

_REST_OF_WORD = re.compile(r"[^\W\d_]{0,6}(?!\w)")
_NO_LETTER = re.compile(r"\W")
_LONGEST_START = 60  # of what stands before a name's last word


class Entry(Struct, frozen=True, gc=False):
    key: str
    form: Form
    kind: str
    subject: str | None  # none if it needs a link; it still hides a shorter name


class PlainNames:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        # "St. Ives" keeps its two separators here, so that "Tern. Logistics" is no name.
        self._exact = {loose(e.form.text).strip(): e for e in entries.values()} | dict(entries)
        # Thousands of names may end in one word, so they are told apart by the one before it.
        self._by_last_stem: dict[str, dict[str, list[Entry]]] = {}
        for key, entry in entries.items():
            *leading, last = key.split(" ")
            if leading and len(last) > 2 and last not in LEGAL_FORMS:
                by_start = self._by_last_stem.setdefault(endings.stem(last), {})
                by_start.setdefault(leading[-1][:3], []).append(entry)
        patterns = list(filter(None, self._exact.keys() | self._by_last_stem.keys()))
        self._find = AhoCorasick(patterns).find_matches_as_indexes

    def may_find(self, text: str) -> bool:
        return bool(self._find(loose(text)))

    def find(self, text: str) -> dict[str, Via]:
        return {
            entry.subject: Via(Match.NAME, f'"{entry.form.text}"')
            for spot, entry in self.spots(text)
            if entry.subject and means_it(spot, entry.key, entry.form, entry.kind)
        }

    def spots(self, text: str) -> Iterator[tuple[Spot, Entry]]:
        """Each place that spells a name, whatever it means there."""
        folded = loose(text)
        hits = self._find(folded, overlapping=True)
        if hits and len(folded) != len(text):  # ß folds to ss, which would shift the offsets
            text = "".join(char.ljust(len(loose(char)), "x") for char in text)
        found = [each for _, start, end in hits for each in self._at(text, folded, start, end)]
        taken = 0
        for start, end, entry in sorted(found, key=lambda each: (each[0], -each[1])):
            if start >= taken:
                taken = end
                yield Spot(text, start, end), entry

    def _at(self, text: str, folded: str, start: int, end: int) -> Iterator[tuple[int, int, Entry]]:
        if _joins(text, start - 1, start):
            return
        pattern = folded[start:end]
        if pattern in self._exact and not _joins(text, end, end - 1):
            yield start, end, self._exact[pattern]
        if pattern in self._by_last_stem and text[start].isupper():
            yield from self._inflected(text, folded, start, end)

    def _inflected(
        self, text: str, folded: str, start: int, end: int
    ) -> Iterator[tuple[int, int, Entry]]:
        if not (rest := _REST_OF_WORD.match(folded, end)):
            return
        leading = folded[max(0, start - _LONGEST_START) : rest.end()].split(" ")
        if len(leading) < 2:
            return
        by_start = self._by_last_stem[folded[start:end]]
        for entry in by_start.get(_last_word(leading[-2])[:3], ()):
            name = entry.key.split()
            typed = leading[-len(name) :]
            if len(typed) < len(name) or typed == name:
                continue
            typed[0] = _last_word(typed[0])
            spelled = " ".join(typed)
            span = rest.end() - len(spelled), rest.end()
            if spelled in self._exact or not endings.is_inflection(typed, name):
                continue
            if text[span[0]].isupper() and endings.is_among_foreign_words(text, *span):
                yield *span, entry


def _last_word(text: str) -> str:
    """Without a bracket or a quote that opens it."""
    return _NO_LETTER.split(text)[-1]


def _joins(text: str, outside: int, inside: int) -> bool:
    """Whether the word goes on past the edge of the name."""
    if not 0 <= outside < len(text) or text[outside] == " ":
        return False
    char = text[outside]
    if not (char.isalnum() or char == "_" or unicodedata.category(char)[0] == "M"):
        return False
    return not (is_unspaced(char) or is_unspaced(text[inside]))
