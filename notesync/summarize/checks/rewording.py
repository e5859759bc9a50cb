"""Whether a reply says anything that the one before it did not."""

import re

from notesync.model.replies import Claim, Reply
from notesync.sources.story import reply_of
from notesync.summarize.checks.clauses import Clause, stems
from notesync.summarize.checks.signals import Signal
from notesync.text import words

# Too short to be stems, but "route B" is not "route A", nor "on" "off".
_SHORT_AND_TELLING = re.compile(r"(?<=\w )[A-Z]{1,2}\b|\b(?:up|before|after|over|out|until)\b")


def is_rewording(old: Reply, new: Reply) -> bool:
    return set(map(_meaning, old.claims)) == set(map(_meaning, new.claims))


def in_old_order(new: Reply, old: Reply) -> Reply:
    """For unchanged sources: "B owes A" cannot be news where they bore out "A owes B"."""
    before = {_bag(claim): claim for claim in old.claims}
    return reply_of([before.get(_bag(claim), claim) for claim in new.claims])


def _bag(claim: Claim) -> frozenset[str]:
    return frozenset(words(claim.text))


def _meaning(claim: Claim) -> tuple[object, ...]:
    """All but its spelling and its small words. Order counts: "A owes B" is not "B owes A"."""
    whole = Clause(claim.text)
    facts = whole.facts
    return (
        frozenset(claim.sources),
        tuple(stems(facts.without_figures)),
        tuple(readings[0][1:] for _, readings in facts.dates),
        tuple(max(amount.values) for amount in facts.amounts),
        (*facts.addresses, *_SHORT_AND_TELLING.findall(claim.text)),
        whole.signals & ~Signal.TURN,
        frozenset(whole.negated),
    )
