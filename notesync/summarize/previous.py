"""What the edits since the previous summary leave of it, and which of them are news."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from difflib import SequenceMatcher

from msgspec import Struct

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.notes import links
from notesync.sources.changes import Edit
from notesync.sources.story import is_bare_task
from notesync.summarize.checks.facts import Facts
from notesync.summarize.checks.shorthand import days_meant
from notesync.summarize.checks.signals import Signal, signals_in
from notesync.text import words
from notesync.words import FUNCTION_WORDS

_SHORTEST_TYPO = 5  # in a shorter word, one letter is too often another word
_MOST_TYPOS = 3
_COMPARED_CHARS = 20_000  # more of a source than any prompt holds
_TURNING = Signal.NEGATION | Signal.LACK | Signal.HEDGE | Signal.GRAVE


class Previous(Struct, frozen=True):
    standing: tuple[Claim, ...] = ()  # under the ids that their sources have now
    gone: tuple[Claim, ...] = ()  # they rested on words that are no more
    resend: frozenset[str] = frozenset()  # the sources that are left of those
    news: frozenset[str] = frozenset()  # the sources that were added, or say something else now
    touched: frozenset[str] = frozenset()  # those that were only respelled or shortened
    added: dict[str, str] = {}  # to each of the other sources that were edited
    lines: tuple[Claim, ...] = ()  # the standing and the gone, in their order
    corrected: frozenset[str] = frozenset()  # news that only mends a note older than the headline's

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
        lines, standing, gone, resend = [], [], [], set[str]()
        for claim in reply.claims if reply else ():
            if not claim.sources or (story_only and tasks.issuperset(claim.sources)):
                continue
            now = tuple(changes[old].new.id if old in changes else old for old in claim.sources)
            edited = (changes[old] for old in claim.sources if old in changes)
            lines.append(Claim(claim.text, now))
            if alive.issuperset(now) and not any(change.undoes(claim) for change in edited):
                standing.append(lines[-1])
            else:
                gone.append(claim)
                resend |= alive.intersection(now)
        added = {each.new.id: each.added for each in changes.values() if not each.is_small}
        days = {source.id: source.date for source in sources if source.date}
        leads = lines[0].sources if standing and standing[0] == lines[0] else ()
        latest = max((days[source] for source in leads if source in days), default=dt.date.min)
        mended = (each.new.id for each in changes.values() if each.lost and not each.is_small)
        return cls(
            tuple(standing),
            tuple(gone),
            frozenset(resend),
            news,
            touched,
            added,
            tuple(lines),
            frozenset(source for source in mended if days.get(source, latest) < latest),
        )

    def arranged(self, claims: Sequence[Claim]) -> list[Claim]:
        """The model's order holds, but what it only tells anew goes back to where it was."""
        if not any(claim in self.standing for claim in claims):
            return list(claims)
        places = {claim: place for claim in claims[1:] if (place := self._place_of(claim))}
        ordered = [claim for claim in claims if claim not in places]
        for claim in sorted(places, key=places.__getitem__):
            ordered.insert(places[claim], claim)
        return ordered

    def _place_of(self, claim: Claim) -> int:
        """That of the removed point which it replaces, or else 0."""
        if claim in self.standing or (self.news - self.added.keys()).intersection(claim.sources):
            return 0
        gone = ((n, old) for n, old in enumerate(self.lines) if old not in self.standing)
        return next((n for n, old in gone if set(old.sources) & set(claim.sources)), 0)

    def only_corrects(self, claim: Claim) -> bool:
        news = self.news.intersection(claim.sources)
        return bool(news) and news <= self.corrected

    @property
    def cited(self) -> set[str]:
        return {source for claim in self.standing for source in claim.sources}


class _Change(Struct, frozen=True):
    new: Source
    lost: set[str]  # words
    lost_numbers: set[Decimal | int]
    added: str  # as typed
    turns: bool  # a state, a negation or the like came or went
    is_small: bool

    @classmethod
    def of(cls, old: Source, new: Source) -> "_Change":
        before, after = _words_of(old), _words_of(new)
        typed, retyped = (Counter(links.unlinked(each.text).split()) for each in (old, new))
        removed, added = " ".join(typed - retyped), " ".join(retyped - typed)
        turns = (old.task, old.flag, old.is_sure) != (new.task, new.flag, new.is_sure) or (
            before != after and bool(signals_in(f"{removed} {added}") & _TURNING)
        )
        adds_nothing = set(after) < set(before) or _is_respelled(before, after)
        is_small = not turns and old.date == new.date and adds_nothing
        numbers = _numbers_in(removed[:_COMPARED_CHARS]) if before != after else set()
        return cls(new, set(before).difference(after), numbers, added, turns, is_small)

    def undoes(self, claim: Claim) -> bool:
        taken = self.lost.intersection(words(claim.text)) - FUNCTION_WORDS
        return self.turns or bool(taken or self.lost_numbers & _numbers_in(claim.text))


def _words_of(source: Source) -> list[str]:
    return words(links.unlinked(" ".join((*source.above, source.text))))


def _numbers_in(text: str) -> set[Decimal | int]:
    """A claim may spell "4/14" and "18.5k" quite otherwise."""
    found = Facts.of(text)
    days = {day for _, readings in found.dates for _, _, day in readings}
    days |= {day for _, _, day in days_meant(text, None, ())}
    return {*days, *(value for amount in found.amounts for value in amount.values)}


def _is_respelled(before: list[str], after: list[str]) -> bool:
    if len(before) != len(after):
        return False
    pairs = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    return len(pairs) <= _MOST_TYPOS and all(_is_typo(*pair) for pair in pairs)


def _is_typo(old: str, new: str) -> bool:
    """A changed beginning is none: "unpaid" is no misspelling of "paid"."""
    is_a_word = (old + new).isalpha() and _SHORTEST_TYPO <= len(old) < 30 and old[0] == new[0]
    return is_a_word and SequenceMatcher(None, old, new[:40]).ratio() > 0.85
