"""Ways in which a claim's clauses can differ from those of a source."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from notesync.summarize.checks.clauses import Clause, Figure, stems
from notesync.summarize.checks.outcomes import hints_in, outcomes_in
from notesync.summarize.checks.signals import Signal, negations_in, signals_in

_NEGATIVE = Signal.NEGATION | Signal.LACK
UNSETTLED = _NEGATIVE | Signal.HEDGE | Signal.INTENT | Signal.OPEN
_WILL = re.compile(r"\bwill\b")
_YOU, _I, _THEY = (re.compile(rf"\W*(?:{who})\b", re.I) for who in ("you", "i", "he|she|they"))
_UNIT = re.compile(r"\d ?(mg|ml|kg|%|k\b)|([$€£])\d", re.I)


def loses_a_negation(said: Clause, cited: list[Clause]) -> bool:
    negated = set().union(*(clause.negated for clause in cited))
    denied = negated.difference(*(clause.stems - clause.negated for clause in cited))
    for clause in said.clauses:
        # A word that the source denies is no excuse for itself: "unhappy", from "not unhappy".
        rest = Clause(" ".join(w for w in clause.text.split() if denied.isdisjoint(stems(w))))
        is_negative = negations_in(rest.text) or rest.signals & (_NEGATIVE | Signal.OPEN)
        is_as_typed = all(clause.negated & c.stems for c in cited if c.negated & clause.stems)
        if clause.stems & denied and not (is_negative or is_as_typed):
            return True
    return False


def loses_a_hedge(said: Clause, cited: list[Clause]) -> bool:
    """It is sure of what the nearest words in its sources only suppose, ask for or plan."""
    if signals_in(_WILL.sub("", said.text)) & UNSETTLED:
        return False
    sure = set().union(*(c.stems for c in cited if not c.signals & Signal.HEDGE))
    if any(c.signals & Signal.HEDGE and len(said.stems & c.stems - sure) > 1 for c in cited):
        return True
    unsure = Signal.HEDGE if _WILL.search(said.text) else Signal.HEDGE | Signal.INTENT
    homes = [_nearest(c, cited, least=1 if len(c.stems) < 4 else 2) for c in said.clauses]
    if not said.signals & (Signal.TURN | Signal.PAST):
        homes += [[c for c in cited if figure in c.figures] for figure in said.figures]
    return any(home and all(clause.signals & unsure for clause in home) for home in homes)


def turns_round(said: Clause, cited: list[Clause]) -> bool:
    """It says "you" of what he, she or they did, or the other way round."""
    for clause in said.clauses:
        nearest = _nearest(clause, cited)
        for ours, theirs in ((_YOU, _THEY), (_THEY, _I)):
            if ours.match(clause.text) and nearest and all(theirs.match(c.text) for c in nearest):
                return True
    return False


def _nearest(clause: Clause, cited: list[Clause], least: int = 1) -> list[Clause]:
    nearness = {other: len(clause.in_common(other)) for other in cited}
    most = max(least, *nearness.values(), 0)
    return [other for other in cited if nearness[other] == most]


def invents_an_outcome(said: Clause, cited: list[Clause], given: str) -> bool:
    """It says paid, agreed or done, and its sources have no word of that kind."""
    for clause in said.clauses:
        told = " ".join(w for w in clause.text.split() if clause.negated.isdisjoint(stems(w)))
        if clause.signals & UNSETTLED & ~Signal.NEGATION or not outcomes_in(told):
            continue
        near = " ".join(other.text for other in cited if clause.in_common(other)) or given
        if outcomes_in(told) - outcomes_in(given) - hints_in(near):
            return True
    return False


def settles(said: Clause, cited: list[Clause]) -> bool:
    """It says agreed, paid or done of what the nearest words in its sources leave open."""
    for clause in said.clauses:
        if clause.signals & Signal.SETTLED and not clause.signals & UNSETTLED:
            nearest = [other.signals for other in _nearest(clause, cited)]
            if nearest and all(s & UNSETTLED and not s & Signal.SETTLED for s in nearest):
                return True
            about = [other.signals for other in cited if len(clause.shared_with(other)) > 1]
            if any(s & Signal.OPEN for s in about) and not any(s & Signal.SETTLED for s in about):
                return True
    return False


def overturns(later: Clause, said: Clause) -> bool:
    is_turn = later.signals & (Signal.TURN | Signal.GRAVE)
    if later.negated & said.stems and not said.signals & _NEGATIVE:
        return bool(is_turn) or later.negated <= said.stems
    if not is_turn:
        return False
    shared = said.shared_with(later)
    has_other_figure = later.figures - said.figures and said.figures - later.figures
    has_same_unit = not set(_UNIT.findall(later.text)).isdisjoint(_UNIT.findall(said.text))
    is_on_topic = bool(shared - said.names)
    return (is_on_topic and len(shared) > 1) or bool(
        has_other_figure and (is_on_topic or has_same_unit)
    )


def replaces_a_figure(later: Clause, said: Clause) -> bool:
    """The later text has another figure after the same word, or moves one, and the claim is old."""
    told, now = said.spelled_figures.values(), later.spelled_figures.values()

    def lacks(figures: Iterable[Figure], figure: Figure) -> bool:
        return not any(figure.readings & other.readings for other in figures)

    old = {(label, f.is_a_day) for label, f in _labelled(said) if lacks(now, f)}
    return any((label, f.is_a_day) in old and lacks(told, f) for label, f in _labelled(later))


def _labelled(text: Clause) -> Iterator[tuple[str, Figure]]:
    for word, figure in pairwise(text.terms):
        if word and isinstance(word, str) and isinstance(figure, Figure) and not figure.is_small:
            yield word, figure


def ignores_a_change(later: Clause, said: Clause) -> bool:
    """It cites the source that moves a figure, and gives only the figure from before."""
    moved = {f for c in later.clauses if c.signals & Signal.TURN for f in c.figures}
    kinds = {type(figure) for figure in said.figures - later.figures}
    return said.figures.isdisjoint(later.figures) and any(type(f) in kinds for f in moved)
