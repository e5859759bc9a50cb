"""Whether the names, amounts and dates in a text occur in what it was written from.

A check that parks a good summary is a fault, so in doubt a term passes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import combinations, islice

from msgspec.structs import replace

from notesync.config.kinds import Kind
from notesync.model.replies import Reply
from notesync.model.sources import Flag, Match, Source
from notesync.model.subjects import Subject
from notesync.notes import inert
from notesync.summarize.checks import names, shorthand
from notesync.summarize.checks.facts import (
    OTHER_NUMBERS,
    Amount,
    Day,
    Facts,
    currencies_in,
    days_in_ranges,
    spaced,
)
from notesync.summarize.checks.known_names import KnownNames
from notesync.summarize.selection import FULL_TOKENS
from notesync.text import fold, words

SMALL_COUNT = 12  # up to here, a bare number may be the writer's own count

_FEW_DAYS = 30
_FEW_SOURCES = _FEW_SUMS = 4
_LEAST_SUM = 32  # a smaller number may be a day
# Aug '25, FY27 and 2023-25
_SHORT_YEAR = re.compile(r"(?:['’/]|[a-zA-Z] ?|(?<=\d\d)(?<!-\d\d)[-–](?!\d\d-))(\d\d)\b")
_GERMAN = ("german", "deutsch", "de")
_TIME = re.compile(r"(?i)(?<![\d.,])(\d\d?)(?:[:.h](\d\d))? ?(p\.?m\b)?")


class Grounds:
    """What a text may draw on: the sources, and whatever else its writer was shown."""

    def __init__(
        self,
        sources: Sequence[Source],
        *also: str,
        language: str = "",
        counted: Sequence[Source] = (),
    ) -> None:
        """A text may count the `counted` sources without citing each."""
        self._sources, self._also, self._language = sources, also, language
        self._counted = counted or sources

    @classmethod
    def of(
        cls,
        subject: Subject,
        kind: Kind,
        sources: Sequence[Source],
        *also: str,
        counted: Sequence[Source] = (),
    ) -> "Grounds":
        shown = (kind.request, subject.title, *subject.identity.names, *also)
        return cls(sources, *shown, language=kind.language, counted=counted)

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
            terms += [" ".join(run) for run in runs if not self._names.has(run, line)]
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
        is_few = max(amount.values) <= len(self._counted)
        return amount.is_tally and amount.could_be_counted and is_few

    def _has_amount(self, amount: Amount) -> bool:
        # "18 months" is no ground for "$18", but a bare 18 is.
        units = (amount.unit, "") if amount.unit else self._numbers
        if any(amount.values & self._numbers[unit] for unit in units):
            return True
        if amount.could_be_counted and not amount.values.isdisjoint(self._bare_numbers):
            return True
        if not amount.values.isdisjoint(self._worked_out):
            return True
        return amount.unit in ("", "money") and self._has_it_unscaled(amount)

    def _has_it_unscaled(self, amount: Amount) -> bool:
        """People say "offered 615" for 615k, and "1.5 mdp" for 1.5 million."""
        given = self._facts.amounts
        units = ("", "money") if any(each.is_scaled for each in given) else ("",)
        bare = {
            v for each in given if each.unit in units and not each.is_scaled for v in each.values
        }
        if any(value / 1000 in bare and value < 10**6 for value in amount.values):
            return True
        start = re.match(r"([\d.,]+) ?(\w)", amount.typed) if amount.is_scaled else None
        return bool(start and re.search(rf"{re.escape(start[1])} ?{start[2]}", self._text, re.I))

    @cached_property
    def _names(self) -> KnownNames:
        typed = "\n".join(source.text for source in self._sources)
        return KnownNames(self._text, typed, self._days)

    @cached_property
    def _texts(self) -> list[tuple[Source, str]]:
        return [(source, everything_in(source)) for source in self._sources]

    @cached_property
    def _text(self) -> str:
        return "\n".join([*self._also, *(text for _, text in self._texts)])

    @cached_property
    def _facts(self) -> Facts:
        return Facts.of(self._text)

    @cached_property
    def _places(self) -> set[str]:
        places = set(map(_place, self._facts.addresses))
        return places | {place.partition("/")[0].rpartition("@")[2] for place in places}

    @cached_property
    def _spelled_days(self) -> set[Day]:
        spelled = {day for _, readings in self._facts.dates for day in readings}
        return spelled | days_in_ranges(self._text)

    @cached_property
    def _days(self) -> set[Day]:
        # One source may move a day that another gives, but only in a claim that cites few.
        in_figures = (day for _, days in shorthand.days_in_figures(self._text) for day in days)
        given = self._spelled_days | {(None, *day) for day in in_figures}
        spelled = given if len(given) < _FEW_DAYS else ()
        meant = (shorthand.days_meant(spaced(s.text), s.date, spelled) for s in self._sources)
        return self._spelled_days.union(*meant)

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
    def _worked_out(self) -> set[Decimal]:
        """What is left of one sum after another, and their total. Among many, that is chance."""
        amounts = Facts.of(
            "\n".join(source.text for source in self._sources[:_FEW_SOURCES])
        ).amounts
        sums = {max(a.values) for a in amounts if a.unit in ("", "money")}
        sums = {each for each in sums if each >= _LEAST_SUM}
        if len(self._sources) > _FEW_SOURCES or len(sums) > _FEW_SUMS:
            return set()
        return {each for a, b in combinations(sums, 2) for each in (a + b, abs(a - b))}

    @cached_property
    def _bare_numbers(self) -> set[Decimal | int]:
        """What follows from the sources, but is no sum of money: counts, days and times."""
        still_open = sum(source.task.open for source in self._counted if source.task)
        overdue = sum(source.flag is Flag.OVERDUE for source in self._counted)
        numbers: set[Decimal | int] = {*range(SMALL_COUNT + 1), still_open, overdue}
        for year, month, day in self._spelled_days:
            numbers |= {year or 0, day, Decimal(f"{day}.{month}"), Decimal(f"{day}.{month:02}")}
        for hour, minute, pm in _TIME.findall(self._facts.rest):
            if minute or pm:
                hours, minutes = int(hour) + (12 if pm else 0), minute or "0"
                numbers |= {hours, int(minutes), Decimal(f"{hours}.{minutes}")}
        numbers |= {value % 100 for value in self._numbers[""] if 1900 < value < 2100}  # 2027/28
        numbers |= {2000 + int(year) for year in _SHORT_YEAR.findall(self._text)}
        in_addresses = re.findall(r"\d+", " ".join(self._facts.addresses))
        return numbers | set(map(Decimal, in_addresses))

    @cached_property
    def _expects_german(self) -> bool:
        if self._language:
            return not set(words(self._language)).isdisjoint(_GERMAN)
        return names.is_german(" ".join(source.text for source in self._sources[:50]))


def ungrounded(
    reply: Reply, subject: Subject, kind: Kind, sources: Sequence[Source], *also: str
) -> list[str]:
    """The terms of a reply that the sources of their own claims lack."""
    by_id, terms = {source.id: source for source in sources}, []
    for claim in reply.claims:
        cited = [by_id[source] for source in claim.sources if source in by_id]
        # No prompt holds more of a source than this, so the rest is seldom worth reading.
        sent = [replace(source, text=source.text[: FULL_TOKENS * 3]) for source in cited]
        for given in (sent, sources):
            missing = Grounds.of(subject, kind, given, *also, counted=sources).missing(claim.text)
            if not missing:
                break
        terms += missing
    return list(dict.fromkeys(terms))


def _place(address: str) -> str:
    """An address without the parts that people leave off."""
    return re.sub(r"^(?:https?://)?(?:www\.)?|/$", "", fold(inert.plain(address)))


def everything_in(source: Source) -> str:
    """All that a prompt shows of it."""
    dates = [source.date, source.task.due, source.task.done] if source.task else [source.date]
    through = source.via.detail if source.via.match is Match.TIE else ""
    parts = [source.text, source.title, through, *source.above, source.flag_in_words, *dates]
    return " | ".join(map(str, filter(None, parts)))
