"""One attempt at a summary: draft, check, review. It touches no state, so it can run in a pool."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from notesync.model.calls import Call, Outcome
from notesync.model.replies import MAX_ROUNDS, Claim, Finding, Reply, Review
from notesync.sources.story import NO_STORY, reply_of
from notesync.summarize import prompt, review, second_opinion
from notesync.summarize.assignment import Assignment
from notesync.summarize.checks.judge import Dropped, Judge, Judgement
from notesync.summarize.contract import RejectedError, decode
from notesync.summarize.draft import read
from notesync.summarize.meter import Meter
from notesync.summarize.providers import (
    CallError,
    Prompt,
    ProviderError,
    RefusedError,
    TooLongError,
)
from notesync.summarize.result import Result
from notesync.summarize.selection import Selection
from notesync.summarize.source_tags import sources_part
from notesync.text import clip, count, short_hash

Ask = Callable[[Prompt], str]
T = TypeVar("T")

_CITED_CHARS = 600  # of a source that only the reviewer is sent


class Attempt:
    def __init__(self, assignment: Assignment, chosen: Selection, meter: Meter) -> None:
        self._assignment, self._chosen, self._meter = assignment, chosen, meter
        self.prompt = prompt.build(assignment, chosen)
        self._judge = Judge(assignment, chosen)
        self._can_pay_a_reviewer = True

    def worst_cases(self, call: Call) -> list[Call]:
        """The least to reserve: a draft that must be reviewed, and cannot be, is money wasted."""
        return self._draft_and_review(call)[: 1 + self._assignment.kind.review]

    def reserve(self, call: Call, reserve: Callable[[list[Call]], T | None]) -> T | None:
        """With a review for doubtful claims if the budget has room, and otherwise without."""
        reserved = reserve(self._draft_and_review(call))
        if reserved is None and not self._assignment.kind.review:
            self._can_pay_a_reviewer = False
            return reserve(self.worst_cases(call))
        return reserved

    def _draft_and_review(self, call: Call) -> list[Call]:
        unsent = len(self._chosen.previous.cited - self._chosen.numbers.keys())
        more = 2 * self._assignment.kind.max_chars + unsent * _CITED_CHARS
        longest = Prompt(review.SYSTEM, self.prompt.user + "x" * more, {}, review.MAX_TOKENS)
        return [self._meter.worst_case(call, each) for each in (self.prompt, longest)]

    def run(self, call: Call) -> Result:
        result, chosen, contract = Result(), self._chosen, self._assignment.contract

        def ask(asked: Prompt) -> str:
            return self._meter.ask(asked, call, result.calls)

        try:
            draft = read(ask(self.prompt), chosen.sources, chosen.previous, contract)
            judgement = self._judge.judge(draft)
            reply, dropped = judgement.reply, judgement.dropped
            if self._assignment.kind.review and reply != NO_STORY:
                self._review(reply, ask, result)
            elif judgement.doubtful:
                refused = self._second_opinion(judgement, ask, result)
                dropped = dropped + refused
                reply = second_opinion.without(judgement, refused, chosen.sources, contract)
            result.calls[0] = replace(result.calls[0], detail=" ".join(map(str, dropped)))
            result.reply = reply
        except (RejectedError, CallError, ProviderError, TooLongError) as error:
            result.error = error
        return result

    def _second_opinion(self, judgement: Judgement, ask: Ask, result: Result) -> list[Dropped]:
        doubtful = judgement.doubtful
        if not self._can_pay_a_reviewer:
            return second_opinion.unapproved(doubtful, "the budget has no room for a review")
        draft = reply_of([each.claim for each in doubtful])
        needed = {source for claim in draft.claims for source in claim.sources}
        needed |= {source.id for each in doubtful for source in each.against}
        doubts = {each.claim: each.doubt for each in doubtful}
        try:
            standing = self._ask_reviewer(draft, self._shown(needed), (), doubts, ask, result)
        except (CallError, TooLongError) as error:
            result.calls[-1] = replace(result.calls[-1], detail=str(error))
            return second_opinion.unapproved(doubtful, "its review failed")
        # The findings are logged, and none is carried forward: its claim is gone.
        result.review = self._assignment.record.review
        return second_opinion.objected_to(doubtful, standing)

    def _review(self, draft: Reply, ask: Ask, result: Result) -> None:
        """Raises unless the whole draft is approved."""
        state = self._review_so_far(draft)
        if state.draft != short_hash(draft.text) and state.rounds < MAX_ROUNDS:
            cited = {source for claim in draft.claims for source in claim.sources}
            shown = self._shown(cited | self._chosen.numbers.keys())
            standing = self._ask_reviewer(draft, shown, state.findings, {}, ask, result)
            state = Review(standing, state.fingerprint, state.rounds + 1, short_hash(draft.text))
        result.review = state
        if state.open:
            first = state.open[0]
            problem = f'The reviewer objects to "{first.quote}": {first.problem}'
            raise RejectedError(problem, first.fix)

    def _review_so_far(self, draft: Reply) -> Review:
        """Findings always carry forward. Rounds are counted for one dispute on one fingerprint."""
        state, fingerprint = self._assignment.record.review, self._assignment.subject.fingerprint
        has_same_sources = state.fingerprint == fingerprint
        if state.open:
            return state if has_same_sources else Review(state.findings, fingerprint)
        # The same words stay approved for as long as they rest on the same sources.
        is_as_before = draft == self._assignment.previous and not self._chosen.previous.news
        stays_approved = has_same_sources or is_as_before
        return Review(state.findings, fingerprint, draft=state.draft if stays_approved else "")

    def _ask_reviewer(
        self,
        draft: Reply,
        shown: Selection,
        earlier: Sequence[Finding],
        doubts: Mapping[Claim, str],
        ask: Ask,
        result: Result,
    ) -> tuple[Finding, ...]:
        """The findings that stand."""
        assignment, contract = self._assignment, self._assignment.contract
        parts = prompt.request_part(assignment), sources_part(assignment, shown)
        lines = review.draft_part(draft, shown.numbers, doubts)
        asked = review.build(*parts, lines, earlier, doubts)
        try:
            response = decode(ask(asked), review.Response)
        except RefusedError:
            raise
        except (RejectedError, CallError) as error:
            raise CallError(f"The review failed, which is no approval. {error}") from None
        grounds = self._judge.grounds(shown.sources, draft.text, contract.describe())
        standing, result.findings = review.Gate(draft, grounds, contract).admit(response, earlier)
        detail = _summary_of(result.findings, Review(standing))
        result.calls[-1] = replace(result.calls[-1], outcome=Outcome.REVIEWED, detail=detail)
        return standing

    def _shown(self, ids: Collection[str]) -> Selection:
        """In an update, a kept claim may cite a source that was not sent again."""
        chosen, sent = self._chosen, self._chosen.numbers
        wanted = [source for source in self._judge.sources.values() if source.id in ids]
        long = {s.id for s in wanted if s.id not in sent and len(s.text) > _CITED_CHARS}
        return replace(
            chosen,
            sources=[
                replace(s, text=clip(s.text, _CITED_CHARS)) if s.id in long else s for s in wanted
            ],
            left_out=len(self._assignment.sources) - len(wanted),
            cut=frozenset(long | chosen.cut.intersection(ids)),
        )


def _summary_of(findings: list[Finding], state: Review) -> str:
    verdict = count(len(state.open), "open finding") if state.open else "approved"
    return "; ".join([verdict, *(f.state for f in findings if f.state != "open")])
