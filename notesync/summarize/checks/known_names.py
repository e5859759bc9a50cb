"""Whether a name occurs in some sources, in any spelling or shorthand."""

import datetime as dt
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from notesync.notes.dates import MONTHS
from notesync.summarize.checks import names, shorthand
from notesync.summarize.checks.facts import Day, spaced
from notesync.text import fold, words
from notesync.words import FUNCTION_WORDS

# People leave these off: "Vegas", "Sheets".
_UNDERSTOOD = frozenset("google microsoft apple amazon adobe las los san".split())
_AS_A_VERB = "d", "ed", "ing"  # "slacked her"


class KnownNames:
    def __init__(self, text: str, typed: str, days: Collection[Day]) -> None:
        """`typed` is the part of the text that the user wrote, and `days` all that it may mean."""
        self._text, self._typed, self._days = text, typed, days

    def has(self, run: tuple[str, ...], line: str) -> bool:
        first = run[0]
        if any(map(self._has_word, run)):
            return True
        if fold(first) in MONTHS or shorthand.weekdays_in(first):
            return False
        if len(run) == 1 and names.is_ordinary(first):
            return True  # "the Board". It may be a name all the same, which is a sign of doubt.
        name, is_numbered = names.around(first, line)
        return (
            is_numbered  # "Chapter 2" is a label, and its number is checked
            or (fold(first) in _UNDERSTOOD and self._has_word(name.split()[-1]))
            or any(shorthand.abbreviates(s, each) for s in self._short for each in (name, first))
        )

    def _has_word(self, typed: str) -> bool:
        word = names.bare(typed)
        if word in names.NOT_NAMES or word in self._words:
            return True
        if month := MONTHS.get(fold(typed)):
            return month in self._months
        if weekdays := shorthand.weekdays_in(typed):
            return weekdays <= self._weekdays
        if typed.removesuffix("s").isupper() and fold(typed.removesuffix("s")) in self._initials:
            return True
        if any(word + ending in self._words for ending in _AS_A_VERB):
            return True
        alike = (known for known in self._words if known[:3] == word[:3])
        return any(names.inflects(word, known) or names.shortens(known, word) for known in alike)

    @cached_property
    def _short(self) -> set[str]:
        return shorthand.abbreviations_in(self._typed)

    @cached_property
    def _words(self) -> set[str]:
        return names.bare_words(f"{spaced(self._text)} {shorthand.spelled_out(self._typed)}")

    @cached_property
    def _initials(self) -> str:
        """With the small words and without: "SOW" keeps its "of", and "USA" does not."""
        every = words(self._text)
        telling = [word for word in every if word not in FUNCTION_WORDS]
        return "".join(word[0] for word in (*every, " ", *telling))

    @cached_property
    def _months(self) -> set[int]:
        named = {MONTHS[word] for word in words(self._text) if word in MONTHS}
        return named | {month for _, month, _ in self._days} | shorthand.months_meant(self._typed)

    @cached_property
    def _weekdays(self) -> set[int]:
        weekdays = shorthand.weekdays_in(self._text)
        latest = max((year for year, _, _ in self._days if year), default=0)
        for year, month, day in self._days:
            with suppress(ValueError):  # no year, or no such day
                weekdays.add(dt.date(year or latest, month, day).weekday())
        return weekdays
