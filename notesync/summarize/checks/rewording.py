"""Whether a reply says anything that the one before it did not."""

from notesync.model.replies import Claim, Reply
from notesync.notes.tokens import as_tokens
from notesync.sources.story import reply_of
from notesync.text import fold, words

_SAY_NOTHING = frozenset("the an their its that . , ; :".split())


def is_rewording(old: Reply, new: Reply) -> bool:
    return set(map(_meaning, old.claims)) == set(map(_meaning, new.claims))


def in_old_order(new: Reply, old: Reply) -> Reply:
    """For unchanged sources: "B owes A" cannot be news where they bore out "A owes B"."""
    before = {_bag(claim): claim for claim in old.claims}
    return reply_of([before.get(_bag(claim), claim) for claim in new.claims])


def _bag(claim: Claim) -> frozenset[str]:
    return frozenset(words(claim.text))


def _meaning(claim: Claim) -> tuple[object, ...]:
    """All but its articles and punctuation. Order counts, and "route B" is not "route A"."""
    said = (each for each in as_tokens(claim.text) if len(each) > 1 or not each.islower())
    return frozenset(claim.sources), *(each for each in map(fold, said) if each not in _SAY_NOTHING)
