"""Signs that a claim made of true terms is false. They prove nothing, so a reviewer decides."""

import datetime as dt
import re
from collections.abc import Callable, Collection, Sequence
from enum import StrEnum
from functools import cached_property

from notesync.model.replies import Claim
from notesync.model.sources import Source
from notesync.summarize.checks import names
from notesync.summarize.checks.clauses import Clause, stems
from notesync.summarize.checks.grounding import everything_in
from notesync.summarize.checks.shorthand import spelled_out
from notesync.summarize.checks.signals import Signal

_FEWEST_STEMS = 4  # with fewer, a claim says too little to be compared
_LEAST_SHARE = 0.25
_QUOTED_SHARE = 0.75
_NEGATIVE = Signal.NEGATION | Signal.LACK
_UNIT = re.compile(r"\d ?(mg|ml|kg|%|k\b)|([$€£])\d", re.I)


class Doubt(StrEnum):
    """Worded for the reviewer and for the ledger."""

    FEW_WORDS = "it has few words in common with its sources"
    NEGATION = "it may lose or add a negation"
    HEDGE = "it may state as certain what is not"
    TASK = "it may misstate a task's state"
    MIXED_UP = "it may give a figure or deed to the wrong one"
    STRANGER = "it may name someone whom its sources do not"
    BORROWED = "a figure or name in it comes from another source"
    OVERTAKEN = "a later source may overturn it"
    NEWS = "as the headline, it leaves out later news"


class Doubts:
    def __init__(self, sources: Sequence[Source], subject: str, draft: str) -> None:
        """`subject` has the names that any claim may use."""
        self._draft = draft
        self._sources = {source.id: source for source in sources}
        self._known = stems(subject)

    @cached_property
    def _texts(self) -> dict[str, Clause]:
        return {id_: Clause(source.text, self._known) for id_, source in self._sources.items()}

    @cached_property
    def _names(self) -> set[str]:
        """Notes often have them in small letters, where the draft has not."""
        lines = [Clause(line, self._known) for line in self._draft.split("\n")]
        return set().union(*(text.names for text in (*lines, *self._texts.values())))

    def about(self, claim: Claim, is_translated: bool) -> Doubt | None:
        said = Clause(claim.text, self._known)
        cited = [clause for source in claim.sources for clause in self._texts[source].clauses]
        if not is_translated and self.is_far_from_its_sources(claim, _LEAST_SHARE, _FEWEST_STEMS):
            return Doubt.FEW_WORDS
        if self.misstates_a_task(claim):
            return Doubt.TASK
        if _loses_a_negation(said, cited) or self._adds_a_negation(said, cited, claim):
            return Doubt.NEGATION
        if not is_translated and self._has_a_stranger(said):
            return Doubt.STRANGER
        if _loses_a_hedge(said, cited):
            return Doubt.HEDGE
        return Doubt.MIXED_UP if _mixes_up(said, cited, self._names) else None

    def is_far_from_its_sources(self, claim: Claim, least_share: float, fewest: int) -> bool:
        said = Clause(claim.text, self._known)
        sources = [self._sources[source] for source in claim.sources]
        given = Clause("\n".join(map(everything_in, sources)))
        beginnings = {stem for stem in given.stems if len(stem) > 2}  # "inv" for "invoice"
        shared = sum(
            s in given.stems or s[:3] in beginnings or s[:4] in beginnings for s in said.stems
        )
        shared += len(said.figures & given.figures)
        return len(said.stems) >= fewest and shared < least_share * len(said.stems)

    @cached_property
    def _every_stem(self) -> set[str]:
        text = "\n".join(map(everything_in, self._sources.values()))
        return set(stems(f"{text} {spelled_out(text)}"))

    def _has_a_stranger(self, said: Clause) -> bool:
        """Words that may be names, and that may as well be none, so the check lets them pass."""
        unsure = [*filter(names.is_ordinary, said.name_words), names.opening_name(said.text)]
        unsure = [word for word in unsure if word and not names.around(word, said.text)[1]]
        strange = set(stems(" ".join(unsure))) - self._every_stem - set(self._known)
        strange = {stem for stem in strange if not {stem[:3], stem[:4]} & self._every_stem}
        return names.is_english(said.text) and bool(strange)

    def uncited_origin(self, claim: Claim) -> Source | None:
        """The source that a claim all but quotes, where a small model gave the wrong id."""
        said = Clause(claim.text, self._known).stems
        unfounded = said.difference(*(self._texts[source].stems for source in claim.sources))
        best = max(self._texts, key=lambda source: len(said & self._texts[source].stems))
        shared = said & self._texts[best].stems
        is_origin = len(shared & unfounded) > 1 and len(shared) >= _QUOTED_SHARE * len(said)
        return self._sources[best] if is_origin and not self._sources[best].task else None

    def shares_words(self, claim: Claim, source: Source) -> int:
        return len(Clause(claim.text, self._known).stems & self._texts[source.id].stems)

    def misstates_a_task(self, claim: Claim) -> bool:
        whole = Clause(claim.text, self._known)
        for cited in claim.sources:
            if not (task := self._sources[cited].task):
                continue
            line = Clause(self._sources[cited].text.partition("\n")[0], self._known)
            about = [c for c in whole.clauses if c.stems & line.stems]
            is_called_open = any(c.signals & (Signal.OPEN | Signal.NEGATION) for c in about)
            is_called_done = not is_called_open and any(c.signals & Signal.DONE for c in about)
            if is_called_done if task.open else is_called_open:
                return True
        return False

    def _adds_a_negation(self, said: Clause, cited: list[Clause], claim: Claim) -> bool:
        unsettled = _NEGATIVE | Signal.OPEN | Signal.HEDGE | Signal.TURN | Signal.GRAVE
        if any(self._sources[source].task for source in claim.sources):
            return False
        negated = set().union(*(clause.negated for clause in said.clauses))
        about = [clause for clause in cited if clause.stems & negated]
        return bool(about) and not any(c.signals & unsettled or c.negated for c in cited)

    def overtaking(self, claim: Claim, among: Collection[str] | None = None) -> list[Source]:
        """Sources that may overturn the claim: later ones, or else those `among` the news."""
        said = Clause(claim.text, self._known)
        latest = max(_day(self._sources[source]) for source in claim.sources)
        if said.signals & Signal.PAST or (latest.month, latest.day) in said.figures:
            return []  # it tells what was, and that stays true
        return [
            source
            for source in self._sources.values()
            if source.id not in claim.sources and not source.task
            if (_day(source) > latest if among is None else source.id in among)
            if any(_overturns(clause, said) for clause in self._texts[source.id].clauses)
        ]

    def is_grave(self, source: Source) -> bool:
        clauses = self._texts[source.id].clauses
        unsure = Signal.HEDGE | Signal.PAST
        return any(c.signals & Signal.GRAVE and not c.signals & unsure for c in clauses)


def _day(source: Source) -> dt.date:
    return source.date or dt.date.min


def _loses_a_negation(said: Clause, cited: list[Clause]) -> bool:
    negated = set().union(*(clause.negated for clause in cited))
    affirmed = set().union(*(clause.stems - clause.negated for clause in cited))
    return any(
        clause.stems & (negated - affirmed)
        and not (clause.negated or clause.signals & (_NEGATIVE | Signal.OPEN))
        for clause in said.clauses
    )


def _loses_a_hedge(said: Clause, cited: list[Clause]) -> bool:
    if said.signals & (Signal.HEDGE | Signal.INTENT | Signal.NEGATION | Signal.OPEN):
        return False
    sure = set().union(*(c.stems for c in cited if not c.signals & Signal.HEDGE))
    return any(c.signals & Signal.HEDGE and len(said.stems & c.stems - sure) > 1 for c in cited)


def _mixes_up(said: Clause, cited: list[Clause], named: set[str]) -> bool:
    """A figure or a name stands beside words that the sources have beside another."""

    def figures(clause: Clause) -> set[object]:
        return set(clause.figures)

    def people(clause: Clause) -> set[object]:
        return set(clause.stems & named)

    return any(
        _is_out_of_place(term, clause, cited, terms_of)
        for clause in said.clauses
        for terms_of in (figures, people)
        for term in terms_of(clause)
    )


def _is_out_of_place(
    term: object, said: Clause, cited: list[Clause], terms_of: Callable[[Clause], set[object]]
) -> bool:
    at_home = elsewhere = 0
    for clause in cited:
        nearness = len({*said.stems, *said.figures} & {*clause.stems, *clause.figures} - {term})
        if term in terms_of(clause):
            at_home = max(at_home, nearness)
        elif any(type(other) is type(term) for other in terms_of(clause) - terms_of(said)):
            elsewhere = max(elsewhere, nearness)
    return elsewhere > max(1, 2 * at_home)


def _overturns(later: Clause, said: Clause) -> bool:
    is_turn = later.signals & (Signal.TURN | Signal.GRAVE)
    if later.negated & said.stems and not said.signals & _NEGATIVE:
        return bool(is_turn) or later.negated <= said.stems
    if not is_turn:
        return False
    shared = later.stems & said.stems
    has_other_figure = later.figures - said.figures and said.figures - later.figures
    has_same_unit = not set(_UNIT.findall(later.text)).isdisjoint(_UNIT.findall(said.text))
    is_on_topic = bool(shared - said.names)
    return (is_on_topic and len(shared) > 1) or bool(
        has_other_figure and (is_on_topic or has_same_unit)
    )
