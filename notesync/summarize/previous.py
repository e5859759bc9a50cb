"""What the edits since the previous summary leave of it, and which of them are news."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.notes import links
from notesync.sources.changes import Edit
from notesync.sources.story import is_bare_task
from notesync.summarize.checks.signals import Signal, signals_in
from notesync.text import words
from notesync.words import FUNCTION_WORDS

_SHORTEST_TYPO = 5  # in a shorter word, one letter is too often another word
_MOST_TYPOS = 3
_TURNING = Signal.NEGATION | Signal.LACK | Signal.HEDGE | Signal.GRAVE


class Previous(Struct, frozen=True):
    standing: tuple[Claim, ...] = ()  # under the ids that their sources have now
    has_headline: bool = False  # the first of those is the headline
    gone: tuple[Claim, ...] = ()  # they rested on words that are no more
    resend: frozenset[str] = frozenset()  # the sources that are left of those
    news: frozenset[str] = frozenset()  # the sources that were added, or say something else now
    touched: frozenset[str] = frozenset()  # those that only had their spelling changed

    @classmethod
    def of(
        cls, reply: Reply | None, sources: Sequence[Source], edits: Sequence[Edit], story_only: bool
    ) -> "Previous":
        """With `story_only`, claims that cite only tasks are code's to state, and are left out."""
        changes = {old.id: _Change.of(old, new) for old, new in edits if old and new}
        touched = frozenset(change.new.id for change in changes.values() if change.is_small)
        news = frozenset(new.id for _, new in edits if new) - touched
        alive = {source.id for source in sources}
        tasks = {s.id for s in (*sources, *(old for old, _ in edits)) if s and is_bare_task(s)}
        standing, gone, resend, has_headline = [], [], set[str](), False
        for number, claim in enumerate(reply.claims if reply else ()):
            if not claim.sources or (story_only and tasks.issuperset(claim.sources)):
                continue
            now = tuple(changes[old].new.id if old in changes else old for old in claim.sources)
            edited = (changes[old] for old in claim.sources if old in changes)
            if alive.issuperset(now) and not any(change.undoes(claim) for change in edited):
                standing.append(Claim(claim.text, now))
                has_headline |= number == 0
            else:
                gone.append(claim)
                resend |= alive.intersection(now)
        return cls(tuple(standing), has_headline, tuple(gone), frozenset(resend), news, touched)

    @property
    def cited(self) -> set[str]:
        return {source for claim in self.standing for source in claim.sources}


class _Change(Struct, frozen=True):
    new: Source
    lost: set[str]
    turns: bool  # a state, a negation or the like came or went
    is_small: bool

    @classmethod
    def of(cls, old: Source, new: Source) -> "_Change":
        before, after = _words_of(old), _words_of(new)
        lost = set(before).difference(after)
        typed, retyped = Counter(old.text.split()), Counter(new.text.split())
        differing = (typed - retyped) + (retyped - typed)
        has_same_state = (old.task, old.flag) == (new.task, new.flag)
        turns = not has_same_state or (
            before != after and bool(signals_in(" ".join(differing)) & _TURNING)
        )
        is_small = not turns and old.date == new.date and _is_respelled(before, after)
        return cls(new, lost, turns, is_small)

    def undoes(self, claim: Claim) -> bool:
        taken = self.lost.intersection(words(claim.text)) - FUNCTION_WORDS
        # "4/14" and "18.5k" may stand in the claim in quite another spelling.
        lost_a_figure = _has_digit("".join(self.lost)) and _has_digit(claim.text)
        return self.turns or bool(taken) or lost_a_figure


def _words_of(source: Source) -> list[str]:
    return words(links.unlinked(" ".join((*source.above, source.text))))


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _is_respelled(before: list[str], after: list[str]) -> bool:
    if len(before) != len(after):
        return False
    pairs = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    return len(pairs) <= _MOST_TYPOS and all(_is_typo(*pair) for pair in pairs)


def _is_typo(old: str, new: str) -> bool:
    """A changed beginning is none: "unpaid" is no misspelling of "paid"."""
    is_a_word = (old + new).isalpha() and _SHORTEST_TYPO <= len(old) < 30 and old[0] == new[0]
    return is_a_word and SequenceMatcher(None, old, new[:40]).ratio() > 0.85
