"""Whether a figure or a name stands beside other words in a claim than in its sources."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import combinations

from notesync.summarize.checks.clauses import Clause, Figure

_REACH = 5  # terms to either side
_FADE = 0.7  # with each term between
_ACROSS_A_BREAK = 0.35
_OTHER_SIDE = 0.7  # "24k budget" for "budget 24k" counts a little less
_CLEARLY = 1.6  # times as good a fit
_LEAST_GAIN = 0.4

_Term = str | Figure
_Near = dict[tuple[Hashable, bool], float]  # by a neighbour, and whether it follows


def mixes_up(said: Clause, cited: Sequence[Clause], named: Collection[str]) -> bool:
    """Another term of the sources fits its place much better, or two have changed places."""
    own = [term for term in said.terms if term]
    given: dict[_Term, _Near] = defaultdict(dict)
    for source in cited:
        for term, near in _neighbours([each and _as_in(own, each) for each in source.terms]):
            known = given[term]
            known |= {key: max(value, known.get(key, 0)) for key, value in near.items()}

    def kind(term: _Term) -> str:
        if isinstance(term, Figure):
            return "day" if term.is_a_day else "amount"
        return "name" if term in named else ""

    def fit(place: _Near, term: _Term, *without: _Term) -> float:
        near = given.get(term, {})
        return sum(
            weight * max(near.get((w, side), 0), _OTHER_SIDE * near.get((w, not side), 0))
            for (w, side), weight in place.items()
            if w not in without and not (isinstance(w, Figure) and isinstance(term, Figure))
        )

    def is_better(then: float, now: float) -> bool:
        return then > _CLEARLY * now + _LEAST_GAIN

    places = [(term, near) for term, near in _neighbours(said.terms) if kind(term)]
    unused = [term for term in given if kind(term) and term not in own]
    return any(
        is_better(fit(here, b, a, b) + fit(there, a, a, b), fit(here, a, b) + fit(there, b, a))
        for (a, here), (b, there) in combinations(places, 2)
        if kind(a) == kind(b) and a != b
        if fit(here, b, a, b) > fit(here, a, b) and fit(there, a, a, b) > fit(there, b, a)
    ) or any(
        is_better(fit(place, other, term) / _CLEARLY, fit(place, term))
        for term, place in places
        if term in given or kind(term) == "day"  # which may be that of the note itself
        for other in unused
        if kind(other) == kind(term)
    )


def _as_in(own: Iterable[_Term], term: _Term) -> _Term:
    """The claim's spelling of a term, such as "invoice" for "inv"."""
    if isinstance(term, Figure):
        return next((o for o in own if isinstance(o, Figure) and o.readings & term.readings), term)
    return next((o for o in own if isinstance(o, str) and term in (o, o[:3], o[:4])), term)


def _neighbours(terms: Sequence[_Term]) -> Iterator[tuple[_Term, _Near]]:
    for at, term in enumerate(terms):
        near: _Near = {}
        before, after = terms[max(at - _REACH, 0) : at][::-1], terms[at + 1 : at + 1 + _REACH]
        for side in (before, after):
            weight = 1.0
            for other in side:
                if other:
                    near.setdefault((other, side is after), weight)
                weight *= _FADE if other else _ACROSS_A_BREAK
        if term:
            yield term, near
