"""Ways in which a claim's clauses can differ from those of a source."""

import re
from collections.abc import Callable

from notesync.summarize.checks.clauses import Clause
from notesync.summarize.checks.signals import Signal

_NEGATIVE = Signal.NEGATION | Signal.LACK
UNSETTLED = _NEGATIVE | Signal.HEDGE | Signal.INTENT | Signal.OPEN
_UNIT = re.compile(r"\d ?(mg|ml|kg|%|k\b)|([$€£])\d", re.I)


def loses_a_negation(said: Clause, cited: list[Clause]) -> bool:
    negated = set().union(*(clause.negated for clause in cited))
    affirmed = set().union(*(clause.stems - clause.negated for clause in cited))
    return any(
        clause.stems & (negated - affirmed)
        and not (clause.negated or clause.signals & (_NEGATIVE | Signal.OPEN))
        for clause in said.clauses
    )


def loses_a_hedge(said: Clause, cited: list[Clause]) -> bool:
    if said.signals & (Signal.HEDGE | Signal.INTENT | Signal.NEGATION | Signal.OPEN):
        return False
    sure = set().union(*(c.stems for c in cited if not c.signals & Signal.HEDGE))
    return any(c.signals & Signal.HEDGE and len(said.stems & c.stems - sure) > 1 for c in cited)


def settles(said: Clause, cited: list[Clause]) -> bool:
    """It says agreed, paid or done of what the nearest words in its sources leave open."""
    for clause in said.clauses:
        if clause.signals & Signal.SETTLED and not clause.signals & UNSETTLED:
            nearness = {other: len(clause.in_common(other)) for other in cited}
            most = max(nearness.values(), default=0)
            nearest = [other.signals for other in cited if most and nearness[other] == most]
            if nearest and all(s & UNSETTLED and not s & Signal.SETTLED for s in nearest):
                return True
    return False


def mixes_up(said: Clause, cited: list[Clause], named: set[str]) -> bool:
    """A figure or a name stands beside words that the sources have beside another."""

    def figures(clause: Clause) -> set[object]:
        return set(clause.figures)

    def people(clause: Clause) -> set[object]:
        return set(clause.stems & named)

    given = set().union(*map(figures, cited))
    pulls = [
        _pulls(term, clause, cited, terms_of)
        for clause in said.clauses
        for terms_of in (figures, people)
        for term in terms_of(clause)
        if terms_of is people or term in given
    ]
    is_far_out = any(elsewhere > max(1, 2 * at_home) for at_home, elsewhere in pulls)
    return is_far_out or pulls.count((0, 1)) > 1  # two that have changed places


def _pulls(
    term: object, said: Clause, cited: list[Clause], terms_of: Callable[[Clause], set[object]]
) -> tuple[int, int]:
    """How near the clause is to one that has the term, and to one that has another instead."""
    at_home = elsewhere = 0
    for clause in cited:
        nearness = len(said.in_common(clause) - {term})
        if term in terms_of(clause):
            at_home = max(at_home, nearness)
        elif any(type(other) is type(term) for other in terms_of(clause) - terms_of(said)):
            elsewhere = max(elsewhere, nearness)
    return at_home, elsewhere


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
