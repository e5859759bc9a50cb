"""Judges each claim of a draft against the sources that it cites."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source, SourceType, sure
from notesync.notes.dates import MONTHS
from notesync.sources.story import NO_STORY, reply_of
from notesync.summarize.assignment import Assignment
from notesync.summarize.checks.doubts import Doubt, Doubts
from notesync.summarize.checks.facts import Facts
from notesync.summarize.checks.grounding import Grounds
from notesync.summarize.checks.shorthand import in_words
from notesync.summarize.checks.signals import Signal, signals_in
from notesync.summarize.contract import RejectedError
from notesync.summarize.quotes import gives_orders
from notesync.summarize.selection import Selection
from notesync.text import clip, fold, words

_UNSENT_CHARS = 3000  # of a source that only an old claim stands for
_ONE_WORD = re.compile(r"[a-zA-Z]+\W?")
_MOST_BORROWED = 3
_LONG_ENOUGH_TO_REPEAT = 20


class Dropped(Struct, frozen=True):
    claim: Claim
    why: str

    def __str__(self) -> str:
        return f'Dropped "{clip(self.claim.text, 80)}": {self.why}.'


class Doubtful(Struct, frozen=True):
    claim: Claim
    doubt: Doubt
    against: tuple[Source, ...] = ()  # that speak against it, beside those that it cites


class Judgement(Struct, frozen=True):
    reply: Reply  # with the doubtful claims, and without the dropped ones
    dropped: list[Dropped]
    doubtful: list[Doubtful]


class Judge:
    def __init__(self, assignment: Assignment, chosen: Selection) -> None:
        self._assignment, self._previous, self._sent = assignment, chosen.previous, chosen.sources
        unsent = self._previous.cited - chosen.numbers.keys()
        behind = [s for s in assignment.sources if s.id in unsent]
        behind = [replace(s, text=clip(s.text, _UNSENT_CHARS)) for s in behind]
        self.sources = {source.id: source for source in (*behind, *chosen.sources)}
        subject = assignment.subject
        self._subject = " ".join((subject.title, *subject.identity.names, assignment.me))

    def grounds(self, sources: list[Source], *also: str) -> Grounds:
        assignment = self._assignment
        also = (assignment.me, str(assignment.today), *also)
        return Grounds.of(assignment.subject, assignment.kind, sources, *also, counted=self._sent)

    def judge(self, draft: Reply) -> Judgement:
        """Raises for a fault in the headline, since there is no summary without one."""
        if self._assignment.may_say_nothing and not any(claim.text for claim in draft.claims):
            return Judgement(NO_STORY, [], [])
        self._assignment.contract.check_least(draft)
        self._doubts = Doubts([*self.sources.values()], self._subject, draft.text)
        claims: list[Claim] = []
        dropped, borrowers = [], set()
        for number, written in enumerate(draft.claims):
            if written.sources and all(map(self._is_open_item, written.sources)):
                continue
            claim, fault, is_borrowed = self._checked(self._or_as_kept(written, draft))
            if fault and number == 0:
                fix = f"In this draft, mend the headline: {fault}.\n{clip(draft.text, 1000)}"
                raise RejectedError(f"The headline cannot stand: {fault}.", fix)
            if number == 0 and draft.points and self._is_a_label(claim):
                fault = "a word or a name is no headline"
            if fault := fault or self._assignment.contract.lack_of_room(claims, claim):
                dropped.append(Dropped(claim, fault))
            elif not any(_repeats(claim, other) for other in claims):
                claims.append(claim)
                borrowers |= {claim} if is_borrowed else set()
        claims = self._previous.arranged(claims)
        if claims and self._previous.news.isdisjoint(claims[0].sources):
            claims.sort(key=lambda claim: not self._tells_grave_news(claim))
        if claims and self._rests_on_an_order(claims[0]):
            claims.sort(key=self._rests_on_an_order)
        return Judgement(reply_of(claims), dropped, list(self._doubtful(claims, borrowers)))

    def _tells_grave_news(self, claim: Claim) -> bool:
        """Such a claim leads, also where the model would keep the old headline."""
        news = self._previous.news.intersection(claim.sources) if self._previous.standing else ()
        is_grave = any(self._doubts.is_grave(self.sources[source]) for source in news)
        return is_grave and bool(signals_in(claim.text) & Signal.GRAVE)

    def _rests_on_an_order(self, claim: Claim) -> bool:
        return all(gives_orders(self.sources[source]) for source in claim.sources)

    def _or_as_kept(self, claim: Claim, draft: Reply) -> Claim:
        """Small models write anew what they also keep."""
        kept = (old for old in self._previous.standing if old in draft.claims)
        return next((old for old in kept if self._doubts.adds_nothing(claim, old)), claim)

    def _is_a_label(self, claim: Claim) -> bool:
        is_the_title = words(claim.text) == words(self._assignment.subject.title)
        return is_the_title or bool(_ONE_WORD.fullmatch(claim.text))

    def _is_open_item(self, source: str) -> bool:
        return self._assignment.is_open_item(self.sources[source])

    def _checked(self, claim: Claim) -> tuple[Claim, str, bool]:
        """The claim with any source that it forgot, its fault, and whether that source is odd."""
        # An overview's counts can change while all that a claim cites stays the same.
        if claim in self._previous.standing and not self._assignment.subject.is_overview:
            return claim, "", False
        if fault := self._assignment.contract.fault_of(claim):
            return claim, fault, False
        if self._rests_on_what_is_gone(claim):
            return claim, "its source no longer says so", False
        if origin := self._doubts.uncited_origin(claim):
            claim = Claim(claim.text, (origin.id, *claim.sources))
        terms, is_borrowed = self._missing(claim), False
        for _ in range(_MOST_BORROWED):
            if not terms or not (lender := self._lender(claim, terms[0])):
                break
            is_borrowed |= not self._is_background(lender, terms[0], claim)
            claim = Claim(claim.text, (*claim.sources, lender.id))
            terms = self._missing(claim)
        listed = ", ".join(f'"{term[:60]}"' for term in terms[:8])
        return self._dated(claim), listed and f"its sources do not have {listed}", is_borrowed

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
        shared = {source.id: self._doubts.shares_words(claim, source) for source in others}
        if term in self.grounds(others).missing(claim.text):
            return None
        likely = sorted(others, key=lambda source: -shared[source.id])
        return next((s for s in likely if term not in self.grounds([s]).missing(claim.text)), None)

    def _is_background(self, source: Source, term: str, claim: Claim) -> bool:
        """Models often know who someone is from a source that they see no need to cite."""
        is_a_name = not any(map(str.isdecimal, term)) and fold(term) not in MONTHS
        is_on_topic = self._doubts.shares_words(claim, source) > 0
        return is_on_topic and (source.type is SourceType.NOTE or is_a_name)

    def _rests_on_what_is_gone(self, claim: Claim) -> bool:
        return any(words(claim.text) == words(old.text) for old in self._previous.gone) and (
            self._doubts.is_far_from_its_sources(claim, least_share=0.5, fewest=1)
            or self._doubts.misstates_a_task(claim)
        )

    def _doubtful(self, claims: list[Claim], borrowers: set[Claim]) -> Iterator[Doubtful]:
        doubts, previous = self._doubts, self._previous
        is_translated = bool(self._assignment.kind.language) and (
            sum(doubts.is_far_from_its_sources(claim, 0.5, 1) for claim in claims) > len(claims) / 2
        )
        for number, claim in enumerate(claims):
            is_kept = claim in previous.standing  # so only the news can speak against it
            if number == 0 and (news := self._news_left_out(claims)):
                yield Doubtful(claim, Doubt.NEWS, tuple(news[-3:]))
            elif later := doubts.overtaking(claim, previous.news if is_kept else None):
                yield Doubtful(claim, Doubt.OVERTAKEN, tuple(later[-3:]))
            elif not is_kept and (doubt := doubts.about(claim, is_translated)):
                yield Doubtful(claim, doubt)
            elif claim in borrowers:
                yield Doubtful(claim, Doubt.BORROWED)

    def _news_left_out(self, claims: list[Claim]) -> list[Source]:
        headline, previous = claims[0], self._previous
        told = [s for s in sure(self._sent) if not s.task and not s.is_properties]
        if previous.standing:
            news = [source for source in told if source.id in previous.news]
        else:
            latest = max((source.date for source in told if source.date), default=None)
            news = [source for source in told if latest and source.date == latest]
        news = [source for source in news if not gives_orders(source)]  # rightly passed over
        cited = {source for claim in claims for source in claim.sources}
        # No word list knows every way to give bad news, so passing over all of it is doubt enough.
        keeps = any(claim in previous.standing for claim in claims)
        if keeps and cited.isdisjoint(source.id for source in news):
            said = {s.id: previous.added.get(s.id, s.text)[:_UNSENT_CHARS] for s in news}
            weighty = {id_ for id_, text in said.items() if not self._doubts.says_nothing(text)}
            # Of a correction, even one figure is news: the claim that had the old one is gone.
            return [source for source in news if source.id in weighty | previous.resend]
        grave = list(filter(self._doubts.is_grave, news))
        return [] if any(source.id in headline.sources for source in grave) else grave


def _repeats(claim: Claim, other: Claim) -> bool:
    """Small models say things twice, and make their headline of their points."""
    whole, part = " ".join(words(other.text)), " ".join(words(claim.text))
    is_within = len(part) > _LONG_ENOUGH_TO_REPEAT and part in whole
    return part == whole or (is_within and signals_in(claim.text) == signals_in(other.text))
