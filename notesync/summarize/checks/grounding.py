"""Whether the names, amounts and dates in a text occur in what it was written from.

A check that parks a good summary is a fault, so in doubt a term passes.
"""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import islice

from notesync.config.kinds import Kind
from notesync.model.replies import Claim, Reply
from notesync.model.sources import Flag, Source
from notesync.model.subjects import Subject
from notesync.notes import inert
from notesync.notes.dates import MONTHS
from notesync.summarize.checks import names
from notesync.summarize.checks.facts import (
    OTHER_NUMBERS,
    Amount,
    Day,
    Facts,
    currencies_in,
    days_in_ranges,
    spaced,
)
from notesync.summarize.contract import RejectedError
from notesync.text import fold, words
from notesync.words import FUNCTION_WORDS

SMALL_COUNT = 12  # up to here, a bare number may be the writer's own count

_WEEKDAY_NAMES = (
    "monday mon montag",
    "tuesday tue dienstag",
    "wednesday wed mittwoch",
    "thursday thu donnerstag",
    "friday fri freitag",
    "saturday sat samstag",
    "sunday sun sonntag",
)
_WEEKDAYS = {name: day for day, names in enumerate(_WEEKDAY_NAMES) for name in names.split()}
_GERMAN = ("german", "deutsch", "de")
_TIME = re.compile(r"(?i)(?<![\d.,])(\d\d?)(?:[:.h](\d\d))? ?(p\.?m\b)?")


class Grounds:
    """What a text may draw on: the sources, and whatever else its writer was shown."""

    def __init__(self, sources: Sequence[Source], *also: str, language: str = "") -> None:
        self._sources, self._also, self._language = sources, also, language

    @classmethod
    def of(cls, subject: Subject, kind: Kind, sources: Sequence[Source], *also: str) -> "Grounds":
        shown = (kind.request, subject.title, *subject.identity.names, *also)
        return cls(sources, *shown, language=kind.language)

    def missing(self, text: str) -> list[str]:
        """The terms of a text that are not in the grounds."""
        found = Facts.of(text)
        terms = [typed for typed in found.addresses if _place(typed) not in self._places]
        terms += [
            typed
            for typed, days in found.dates
            if not any(part._has_day(day) for part in self._nearest_first(typed) for day in days)
        ]
        terms += [
            amount.typed
            for amount in found.amounts
            if not self._is_tally(amount)
            and not any(part._has_amount(amount) for part in self._nearest_first(amount.typed))
        ]
        if any(amount.unit == "money" or amount.is_scaled for amount in found.amounts):
            terms += self._other_currencies(currencies_in(found.rest))
        is_german = names.is_german(text)
        for line in found.rest.split("\n"):
            # A short line shows no language, and is taken to be in the one expected.
            german = is_german or (not names.is_english(line) and self._expects_german)
            runs = names.names_in(line, german)
            terms += [" ".join(run) for run in runs if not any(map(self._has_word, run))]
        return list(dict.fromkeys(terms))

    def _nearest_first(self, typed: str) -> Iterator["Grounds"]:
        """A source that spells a figure the same way most often spares us reading them all."""
        alike = (source for source, text in self._texts if typed in text)
        yield Grounds(list(islice(alike, 3)))
        yield self

    def _other_currencies(self, named: set[str]) -> list[str]:
        given = currencies_in(spaced(self._text)) if named else named
        # Where the sources give no currency, naming one contradicts nothing.
        return sorted(named - given) if given else []

    def _has_day(self, day: Day) -> bool:
        year, month, number = day
        years = {known[0] for known in self._days if known[1:] == (month, number)}
        return bool(years) and (year is None or year in years or None in years)

    def _is_tally(self, amount: Amount) -> bool:
        is_few = max(amount.values) <= len(self._sources)
        return amount.is_tally and amount.could_be_counted and is_few

    def _has_amount(self, amount: Amount) -> bool:
        # "18 months" is no ground for "$18", but a bare 18 is.
        units = (amount.unit, "") if amount.unit else self._numbers
        if any(amount.values & self._numbers[unit] for unit in units):
            return True
        return amount.could_be_counted and not amount.values.isdisjoint(self._bare_numbers)

    def _has_word(self, typed: str) -> bool:
        word = names.bare(typed)
        if word in names.NOT_NAMES or word in self._words:
            return True
        if month := MONTHS.get(fold(typed)):
            return month in self._months
        if fold(typed) in _WEEKDAYS:
            return _WEEKDAYS[fold(typed)] in self._weekdays
        if typed.removesuffix("s").isupper() and fold(typed.removesuffix("s")) in self._initials:
            return True
        return any(names.inflects(word, known) for known in self._words if known[:3] == word[:3])

    @cached_property
    def _texts(self) -> list[tuple[Source, str]]:
        return [(source, _everything_in(source)) for source in self._sources]

    @cached_property
    def _text(self) -> str:
        return "\n".join([*self._also, *(text for _, text in self._texts)])

    @cached_property
    def _facts(self) -> Facts:
        return Facts.of(self._text)

    @cached_property
    def _words(self) -> set[str]:
        return names.bare_words(spaced(self._text))

    @cached_property
    def _initials(self) -> str:
        """With the small words and without: "SOW" keeps its "of", and "USA" does not."""
        every = words(self._text)
        telling = [word for word in every if word not in FUNCTION_WORDS]
        return "".join(word[0] for word in (*every, " ", *telling))

    @cached_property
    def _places(self) -> set[str]:
        places = set(map(_place, self._facts.addresses))
        return places | {place.partition("/")[0].rpartition("@")[2] for place in places}

    @cached_property
    def _days(self) -> set[Day]:
        spelled = {day for _, readings in self._facts.dates for day in readings}
        return spelled | days_in_ranges(self._text)

    @cached_property
    def _months(self) -> set[int]:
        named = {MONTHS[word] for word in words(self._text) if word in MONTHS}
        return named | {month for _, month, _ in self._days}

    @cached_property
    def _weekdays(self) -> set[int]:
        weekdays = {_WEEKDAYS[word] for word in words(self._text) if word in _WEEKDAYS}
        for year, month, day in self._days:
            with suppress(ValueError):  # no year, or no such day
                weekdays.add(dt.date(year or 0, month, day).weekday())
        return weekdays

    @cached_property
    def _numbers(self) -> dict[str, set[Decimal | int]]:
        """By unit."""
        numbers: dict[str, set[Decimal | int]] = defaultdict(set)
        numbers[""] = {OTHER_NUMBERS[word] for word in words(self._text) if word in OTHER_NUMBERS}
        for amount in self._facts.amounts:
            numbers[amount.unit].update(amount.values)
            if " " in amount.typed:  # "2 500" may as well be two numbers
                numbers[""].update(map(int, re.findall(r"\d{1,3}", amount.typed)))
        return numbers

    @cached_property
    def _bare_numbers(self) -> set[Decimal | int]:
        """What follows from the sources, but is no sum of money: counts, days and times."""
        still_open = sum(source.task.open for source in self._sources if source.task)
        overdue = sum(source.flag is Flag.OVERDUE for source in self._sources)
        numbers: set[Decimal | int] = {*range(SMALL_COUNT + 1), still_open, overdue}
        for year, month, day in self._days:
            numbers |= {year or 0, day, Decimal(f"{day}.{month}"), Decimal(f"{day}.{month:02}")}
        for hour, minute, pm in _TIME.findall(self._facts.rest):
            if minute or pm:
                hours, minutes = int(hour) + (12 if pm else 0), minute or "0"
                numbers |= {hours, int(minutes), Decimal(f"{hours}.{minutes}")}
        numbers |= {value % 100 for value in self._numbers[""] if 1900 < value < 2100}  # 2027/28
        in_addresses = re.findall(r"\d+", " ".join(self._facts.addresses))
        return numbers | set(map(Decimal, in_addresses))

    @cached_property
    def _expects_german(self) -> bool:
        if self._language:
            return not set(words(self._language)).isdisjoint(_GERMAN)
        return names.is_german(" ".join(source.text for source in self._sources[:50]))


def _place(address: str) -> str:
    """An address without the parts that people leave off."""
    return re.sub(r"^(?:https?://)?(?:www\.)?|/$", "", fold(inert.plain(address)))


def _everything_in(source: Source) -> str:
    """All that a prompt shows of it."""
    dates = [source.date, source.task.due, source.task.done] if source.task else [source.date]
    parts = [source.text, source.title, *source.above, source.flag_in_words, *filter(None, dates)]
    return " | ".join(map(str, parts))


def check_grounding(reply: Reply, grounds: Grounds) -> None:
    if terms := grounds.missing(reply.text):
        listed = ", ".join(f'"{term[:60]}"' for term in terms[:8])
        fix = f"Leave out {listed}, or write what the sources say. Work out no sums or dates."
        raise RejectedError(f"No source has {listed}.", fix)


def check_gone(reply: Reply, gone: Sequence[Claim], sources: Sequence[Source]) -> None:
    """A claim whose sources were removed may stay only if what it now cites bears it out."""
    dropped = [words(claim.text) for claim in gone]
    for claim in reply.claims:
        if words(claim.text) not in dropped:
            continue
        said = set(words(claim.text)) - FUNCTION_WORDS
        cited = " ".join(_everything_in(s) for s in sources if s.id in claim.sources)
        if len(said.intersection(words(cited))) < len(said) / 2:
            problem = "The reply keeps a claim whose source is gone."
            raise RejectedError(problem, "Say only what the sources given now say.")
