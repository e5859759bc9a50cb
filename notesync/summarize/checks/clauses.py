"""A text as clauses, and each clause as the stems that carry its meaning."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from notesync.notes import links
from notesync.notes.dates import MONTHS
from notesync.notes.relative_dates import WEEKDAYS
from notesync.summarize.checks import names
from notesync.summarize.checks.facts import CJK, Amount, Facts, spaced
from notesync.summarize.checks.shorthand import days_in_figures
from notesync.summarize.checks.signals import Signal, negations_in, signals_in
from notesync.text import fold, words

_BREAK = re.compile(
    r"[;\n，。；、!]|[,:](?= |$)|(?<!\d\.\d)\.(?= |$)| [-–—] "  # but "11.5." is a date
    r"| (?:but|and|while|so|though|although|because|aber|und|weil|mais|et|pero|y|но|и) ",
    re.I,
)
_LETTERS = re.compile(r"[^\W\d_]+")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s|y|ied|ies)$")
_KANA = re.compile("[\u3041-\u30ff]+")  # Japanese endings, particles and loan words
_LOAN_WORD = re.compile("[\u30a1-\u30ff]{2,}")
_A_FIGURE = re.compile(r"\W{0,2}\d\S*\s*$")  # "3pm not 4" denies only the figure
_A_COUNT = re.compile(r"\b(?:\d|one) no$")  # of votes
_CALENDAR = {*MONTHS, *WEEKDAYS}
_STEM_CHARS = 5
_NEGATED_STEMS = 2
_NEAR = 60
_MOST_FIGURES = 200
_LIGHT_WORDS = frozenset(
    map(
        names.bare,
        """
        about after again all also and any are back because been before being both but can
        currently did does each for from get got had has have her here him his how into its just
        more most now one only onto other our out over per said says she should since some stand
        stands still such than that the their them then there these they thing things this those
        though thus too until very was well were what when where which while who whose will with
        would yet you your not nope nah never without
        aber als auch auf aus bei beim bis das dass dem den der des die ein eine einem einen einer
        für hat haben ist mit nach nicht noch sich sie sind und vom von vor weil werden wird wurde
        zum zur aux avec ces dans des elle est été les leur mais nous ont par pas pour que qui son
        sont sur une con del está las los más para pero por porque sus una het een van voor che
        для его как при что это
        """.split(),
    )
)


def stems(text: str) -> list[str]:
    """In a script that sets no words apart, each pair of signs stands for a word."""
    found: list[str] = []
    for word in _LETTERS.findall(spaced(text)):
        if CJK.match(word):
            found += _LOAN_WORD.findall(word)
            for run in _KANA.split(word):
                found += (run[at : at + 2] for at in range(len(run) - 1))
        elif len(word) > 2 and (plain := names.bare(word)) not in _LIGHT_WORDS:
            found.append(_ENDING.sub("", plain)[:_STEM_CHARS])
    return found


class Figure(NamedTuple):
    readings: frozenset[Decimal | tuple[int, int]]  # values, or each a month and a day
    is_a_day: bool

    @property
    def is_small(self) -> bool:
        """So it may only number things: "batch 2" does not replace "batch 1"."""
        return all(isinstance(value, Decimal) and value < 100 for value in self.readings)


def _at_any_scale(amount: Amount) -> frozenset[Decimal]:
    """People write 615 for 615k."""
    thousands = (value for value in amount.values if value >= 1000)
    return amount.values.union(*((value / 1000, value / 10**6) for value in thousands))


class Clause:
    """Also a whole text. The `known` stems, such as the subject's name, tell nothing."""

    def __init__(self, text: str, known: Iterable[str] = ()) -> None:
        self.text, self._known = links.unlinked(text), frozenset(known)

    @cached_property
    def clauses(self) -> list["Clause"]:
        return [Clause(part, self._known) for part in _BREAK.split(self.text) if part.strip()]

    @cached_property
    def stems(self) -> set[str]:
        return set(stems(self.text)) - self._known

    @cached_property
    def terms(self) -> list[str | Figure]:
        """Stems and figures in their order, with an empty stem where a clause ends."""
        spelled = self.spelled_figures
        longest_first = sorted(spelled, key=len, reverse=True)[:_MOST_FIGURES]
        any_figure = "|".join(map(re.escape, longest_first)) or "(?!)"
        terms: list[str | Figure] = []
        for n, part in enumerate(re.split(rf"(?<!\d)({any_figure})(?!\d)", spaced(self.text))):
            if n % 2:
                terms.append(spelled[part])
            else:
                for at, piece in enumerate(_BREAK.split(part + "0")):  # the text goes on
                    terms += [""] * bool(at) + [s for s in stems(piece) if s not in self._known]
        return terms

    @cached_property
    def spelled_figures(self) -> dict[str, Figure]:
        """Each as it was typed."""
        days = {typed: [day[1:] for day in readings] for typed, readings in self.facts.dates}
        days |= dict(days_in_figures(self.facts.rest))
        amounts = {each.typed: Figure(_at_any_scale(each), False) for each in self.facts.amounts}
        return amounts | {typed: Figure(frozenset(each), True) for typed, each in days.items()}

    def shared_with(self, other: "Clause") -> set[str]:
        """Its stems that the other has too, if only as "inv" for "invoice"."""
        return {s for s in self.stems if not other.stems.isdisjoint((s, s[:3], s[:4]))}

    def in_common(self, other: "Clause") -> set[object]:
        return {*self.shared_with(other), *self.figures & other.figures}

    @cached_property
    def signals(self) -> Signal:
        return signals_in(self.text)

    @cached_property
    def negated(self) -> set[str]:
        """The stems that closely follow a negation, or come before one that ends its clause."""
        found: set[str] = set()
        for end in negations_in(self.text):
            after = self.text[end : end + _NEAR].partition("(")[0]
            before = self.text[max(end - _NEAR, 0) : end]
            if not _A_FIGURE.match(after) and not _A_COUNT.search(before):
                found.update(stems(after)[:_NEGATED_STEMS] or stems(before)[-1:])
        return found - self._known

    @cached_property
    def name_words(self) -> list[str]:
        runs = names.names_in(self.text, names.is_german(self.text))
        found = (word for run in runs for word in run if names.bare(word) not in names.NOT_NAMES)
        return [w for w in found if w.istitle() and fold(w) not in _CALENDAR]

    @cached_property
    def names(self) -> set[str]:
        return set(stems(" ".join(self.name_words))) - self._known

    @cached_property
    def facts(self) -> Facts:
        return Facts.of(self.text)

    @cached_property
    def figures(self) -> set[Decimal | tuple[int, int]]:
        """Amounts, and days and months as a pair of numbers. Small counts tell nothing apart."""
        days = {readings[0][1:] for _, readings in self.facts.dates}
        days |= {day for _, readings in days_in_figures(self.facts.rest) for day in readings}
        days |= {(MONTHS[w], 0) for w in words(self.facts.rest) if w in MONTHS and w != "may"}
        amounts = (
            a for a in self.facts.amounts if a.unit in ("money", "share") or max(a.values) > 4
        )
        return {*days, *(max(amount.values) for amount in amounts)}
