"""Judges each claim of a draft against the sources that it cites."""

import re

from msgspec import Struct
from msgspec.structs import replace

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.sources.story import NO_STORY, reply_of
from notesync.sources.vouching import is_borne_out, words_of
from notesync.summarize.assignment import Assignment
from notesync.summarize.checks.facts import Facts
from notesync.summarize.checks.grounding import Grounds
from notesync.summarize.checks.shorthand import in_words
from notesync.summarize.contract import RejectedError
from notesync.summarize.selection import Selection
from notesync.text import clip, fold, likeness, words

_UNSENT_CHARS = 3000  # of a source that only an old claim stands for
_ONE_WORD = re.compile(r"[a-zA-Z]+\W?")
_MOST_BORROWED = 3


class Dropped(Struct, frozen=True):
    claim: Claim
    why: str

    def __str__(self) -> str:
        return f'Dropped "{clip(self.claim.text, 80)}": {self.why}.'


class Judge:
    def __init__(self, assignment: Assignment, chosen: Selection) -> None:
        self._assignment, self._previous, self._sent = assignment, chosen.previous, chosen.sources
        unsent = self._previous.cited - chosen.numbers.keys()
        behind = [s for s in assignment.sources if s.id in unsent]
        behind = [replace(s, text=clip(s.text, _UNSENT_CHARS)) for s in behind]
        self.sources = {source.id: source for source in (*behind, *chosen.sources)}

    def grounds(self, sources: list[Source], *also: str) -> Grounds:
        assignment = self._assignment
        also = (assignment.me, str(assignment.today), *also)
        return Grounds.of(assignment.subject, assignment.kind, sources, *also, counted=self._sent)

    def judge(self, draft: Reply) -> tuple[Reply, list[Dropped]]:
        """Raises for a fault in the headline, since there is no summary without one."""
        if self._assignment.may_say_nothing and not any(claim.text for claim in draft.claims):
            return NO_STORY, []
        self._assignment.contract.check_least(draft)
        claims, dropped = list[Claim](), list[Dropped]()
        for number, written in enumerate(draft.claims):
            if written.sources and all(map(self._is_open_item, written.sources)):
                continue
            claim, fault = self._checked(written)
            if fault and number == 0:
                fix = f"In this draft, mend the headline: {fault}.\n{clip(draft.text, 1000)}"
                raise RejectedError(f"The headline cannot stand: {fault}.", fix)
            if number == 0 and draft.points and self._is_a_label(claim):
                fault = "a word or a name is no headline"
            if any(words(claim.text) == words(other.text) for other in claims):
                continue  # small models say things twice
            if fault := fault or self._assignment.contract.lack_of_room(claims, claim):
                dropped.append(Dropped(claim, fault))
            else:
                claims.append(claim)
        return reply_of(claims), dropped

    def _is_a_label(self, claim: Claim) -> bool:
        is_the_title = words(claim.text) == words(self._assignment.subject.title)
        return is_the_title or bool(_ONE_WORD.fullmatch(claim.text))

    def _is_open_item(self, source: str) -> bool:
        return self._assignment.is_open_item(self.sources[source])

    def _checked(self, claim: Claim) -> tuple[Claim, str]:
        """The claim with any source that it forgot, and its fault."""
        # An overview's counts can change while all that a claim cites stays the same.
        if claim in self._previous.standing and not self._assignment.subject.is_overview:
            return claim, ""
        if fault := self._assignment.contract.fault_of(claim):
            return claim, fault
        if self._rests_on_what_is_gone(claim):
            return claim, "its source no longer says so"
        terms = self._missing(claim)
        for _ in range(_MOST_BORROWED):
            if not terms or not (lender := self._lender(claim, terms[0])):
                break
            claim = Claim(claim.text, (*claim.sources, lender.id))
            terms = self._missing(claim)
        listed = ", ".join(f'"{term[:60]}"' for term in terms[:8])
        return self._dated(claim), listed and f"its sources do not have {listed}"

    def _rests_on_what_is_gone(self, claim: Claim) -> bool:
        """It is a line that was removed, word for word."""
        if all(words(claim.text) != words(old.text) for old in self._previous.gone):
            return False
        cited = [self.sources[source] for source in claim.sources]
        has_ended = any(source.task and not source.task.open for source in cited)
        return has_ended or not is_borne_out(claim.text, words_of(cited))

    def _dated(self, claim: Claim) -> Claim:
        """A model may copy "this Saturday", which is true for a week at most."""
        cited = (self.sources[source] for source in claim.sources)
        days = {
            relative.date
            for source in cited
            if source.date and not source.task
            for said, relative in in_words(claim.text, source.date)
            if relative.date and relative.length == 1 and fold(said) in fold(source.text)
        }
        if len(days) != 1 or Facts.of(claim.text).dates:
            return claim
        dated = Claim(f"{claim.text} ({days.pop()})", claim.sources)
        return claim if self._assignment.contract.fault_of(dated) else dated

    def _missing(self, claim: Claim) -> list[str]:
        return self.grounds([self.sources[cited] for cited in claim.sources]).missing(claim.text)

    def _lender(self, claim: Claim, term: str) -> Source | None:
        """The source that a claim took a term from without citing it."""
        others = [s for s in self.sources.values() if s.id not in claim.sources]
        if term in self.grounds(others).missing(claim.text):
            return None
        likely = sorted(others, key=lambda source: -likeness(claim.text, source.text))
        return next((s for s in likely if term not in self.grounds([s]).missing(claim.text)), None)
