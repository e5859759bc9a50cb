"""Signs that a claim made of true terms is false. They prove nothing, so a reviewer decides."""

import datetime as dt
from collections.abc import Collection, Sequence
from enum import StrEnum
from functools import cached_property

from notesync.model.replies import Claim
from notesync.model.sources import Source
from notesync.summarize.checks import compare, names, neighbours
from notesync.summarize.checks.clauses import Clause, stems
from notesync.summarize.checks.grounding import everything_in
from notesync.summarize.checks.shorthand import abbreviates, abbreviations_in, spelled_out
from notesync.summarize.checks.signals import Signal

_FEWEST_STEMS = 3  # with fewer, a claim says too little to be compared
_LEAST_SHARE = 0.25
_QUOTED_SHARE = 0.75
_FINISHED = Signal.DONE | Signal.SETTLED


class Doubt(StrEnum):
    """Worded for the reviewer and for the ledger."""

    FEW_WORDS = "it has few words in common with its sources"
    NEGATION = "it may lose or add a negation"
    HEDGE = "it may state as certain what is not"
    OUTCOME = "its sources may not say that this was paid, agreed or done"
    TASK = "it may misstate a task's state"
    MIXED_UP = "it may give a figure or deed to the wrong one"
    STRANGER = "it may name someone whom its sources do not"
    BORROWED = "a figure or name in it comes from another source"
    OVERTAKEN = "a later source may overturn it"
    NEWS = "it is the headline, and a later source may overturn it or matter more"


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
        actors = stems(" ".join(names.opening_name(line.text) for line in lines))
        return set(actors).union(*(text.names for text in (*lines, *self._texts.values())))

    def about(self, claim: Claim, is_translated: bool) -> Doubt | None:
        said = Clause(claim.text, self._known)
        cited = [clause for source in claim.sources for clause in self._texts[source].clauses]
        if not is_translated and self.is_far_from_its_sources(claim, _LEAST_SHARE, _FEWEST_STEMS):
            return Doubt.FEW_WORDS
        if self.misstates_a_task(claim):
            return Doubt.TASK
        if compare.loses_a_negation(said, cited) or self._adds_a_negation(said, cited, claim):
            return Doubt.NEGATION
        if not is_translated and self._has_a_stranger(said):
            return Doubt.STRANGER
        if compare.loses_a_hedge(said, cited) or compare.settles(said, cited):
            return Doubt.HEDGE
        sources = [self._sources[source] for source in claim.sources]
        given = "\n".join(map(everything_in, sources))
        # A tick tells an outcome without a word, and so does what a note lists as standing facts.
        is_news = any(s.date for s in sources) and all(s.task.open for s in sources if s.task)
        if is_news and not is_translated and compare.invents_an_outcome(said, cited, given):
            return Doubt.OUTCOME
        actor = Clause(names.opening_name(said.text), self._known)
        texts = [self._texts[source] for source in claim.sources]
        is_mixed_up = (
            actor.stems - actor.shared_with(Clause(given))
            or compare.turns_round(said, cited)
            or any(self._misdates(clause, sources) for clause in said.clauses)
            or neighbours.mixes_up(said, texts, self._names)
        )
        return Doubt.MIXED_UP if is_mixed_up else None

    def _misdates(self, said: Clause, cited: list[Source]) -> bool:
        """It has the words of one note, and the day of another."""
        about = [source for source in cited if said.in_common(self._texts[source.id])]

        def days(sources: list[Source]) -> set[object]:
            return {(source.date.month, source.date.day) for source in sources if source.date}

        spelled = set().union(*(self._texts[source.id].figures for source in about))
        return bool(days(about) and said.figures & days(cited) - days(about) - spelled)

    def is_far_from_its_sources(self, claim: Claim, least_share: float, fewest: int) -> bool:
        said = Clause(claim.text, self._known)
        sources = [self._sources[source] for source in claim.sources]
        given = Clause("\n".join(map(everything_in, sources)))
        shared = len(said.in_common(given))
        return len(said.stems) >= fewest and shared < least_share * len(said.stems)

    @cached_property
    def _every_stem(self) -> set[str]:
        text = "\n".join(map(everything_in, self._sources.values()))
        return set(stems(f"{text} {spelled_out(text)}"))

    @cached_property
    def _short(self) -> set[str]:
        return abbreviations_in("\n".join(source.text for source in self._sources.values()))

    def _has_a_stranger(self, said: Clause) -> bool:
        """Words that may be names, and that may as well be none, so the check lets them pass."""
        is_german = names.is_german(said.text)  # where one known word lets a whole name pass
        unsure = [word for word in said.name_words if is_german or names.is_ordinary(word)]
        unsure.append(names.opening_name(said.text))
        unsure = [word for word in unsure if word and not names.around(word, said.text)[1]]
        unsure = [w for w in unsure if not any(abbreviates(short, w) for short in self._short)]
        strange = set(stems(" ".join(unsure))) - self._every_stem - set(self._known)
        strange = {stem for stem in strange if not {stem[:3], stem[:4]} & self._every_stem}
        return (is_german or names.is_english(said.text)) and bool(strange)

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
            is_called_done = not is_called_open and any(c.signals & _FINISHED for c in about)
            if is_called_done if task.open else is_called_open:
                return True
        return False

    def _adds_a_negation(self, said: Clause, cited: list[Clause], claim: Claim) -> bool:
        unsettled = compare.UNSETTLED | Signal.TURN | Signal.GRAVE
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
        earliest = min(self._sources[source].date or latest for source in claim.sources)

        def speaks_against(source: Source) -> bool:
            text = self._texts[source.id]
            if source.id in claim.sources:
                is_later = among is None and _day(source) > earliest
                return is_later and compare.ignores_a_change(text, said)
            return (_day(source) > latest if among is None else source.id in among) and (
                any(compare.overturns(clause, said) for clause in text.clauses)
                or compare.replaces_a_figure(text, said)
            )

        return [s for s in self._sources.values() if not s.task and speaks_against(s)]

    def adds_nothing(self, claim: Claim, to: Claim) -> bool:
        said, known = Clause(claim.text, self._known), Clause(to.text, self._known)
        return (
            set(claim.sources) == set(to.sources)
            and (said.stems, said.figures) == (known.stems, known.figures)
            and said.signals | Signal.DONE == known.signals | Signal.DONE
        )

    def says_nothing(self, news: str) -> bool:
        """Such as "Rang Tern"."""
        text = Clause(news, self._known)
        return len(text.stems) <= 1 and not text.signals and not text.facts.dates

    def is_grave(self, source: Source) -> bool:
        clauses = self._texts[source.id].clauses
        unsure = Signal.HEDGE | Signal.PAST
        return any(c.signals & Signal.GRAVE and not c.signals & unsure for c in clauses)


def _day(source: Source) -> dt.date:
    return source.date or dt.date.min
