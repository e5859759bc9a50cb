"""One attempt at a summary: draft, check, review. It touches no state, so it can run in a pool."""

from collections.abc import Callable

from msgspec.structs import replace

from notesync.model.calls import Call, Outcome
from notesync.model.replies import MAX_ROUNDS, Claim, Finding, Reply, Review
from notesync.summarize import prompt, review
from notesync.summarize.assignment import Assignment
from notesync.summarize.checks.grounding import Grounds, check_gone, check_grounding
from notesync.summarize.contract import RejectedError, decode
from notesync.summarize.draft import read
from notesync.summarize.meter import Meter
from notesync.summarize.providers import CallError, Prompt, ProviderError, TooLongError
from notesync.summarize.result import Result
from notesync.summarize.selection import Selection
from notesync.text import clip, count, short_hash

Ask = Callable[[Prompt], str]

_CITED_CHARS = 600  # of a source that only the reviewer is sent


class Attempt:
    def __init__(self, assignment: Assignment, chosen: Selection, meter: Meter) -> None:
        self._assignment, self._chosen, self._meter = assignment, chosen, meter
        self.prompt = prompt.build(assignment, chosen)
        self._ids = chosen.numbers.keys() | chosen.previous.cited
        self._sources = [source for source in assignment.sources if source.id in self._ids]

    def worst_cases(self, call: Call) -> list[Call]:
        """What to reserve: a draft that cannot be reviewed would be money wasted."""
        prompts = [self.prompt]
        if self._assignment.kind.review:
            longest = self.prompt.user + "x" * 2 * self._assignment.kind.max_chars
            prompts.append(Prompt(review.SYSTEM, longest, {}, review.MAX_TOKENS))
        return [self._meter.worst_case(call, each) for each in prompts]

    def run(self, call: Call) -> Result:
        result = Result()

        def ask(asked: Prompt) -> str:
            return self._meter.ask(asked, call, result.calls)

        try:
            draft = self._checked(
                read(ask(self.prompt), self._chosen.sources, self._chosen.previous)
            )
            if self._assignment.kind.review:
                self._review(draft, ask, result)
            result.reply = draft
        except (RejectedError, CallError, ProviderError, TooLongError) as error:
            result.error = error
        return result

    def _grounds(self, *also: str) -> Grounds:
        return Grounds.of(self._assignment.subject, self._assignment.kind, self._sources, *also)

    def _checked(self, reply: Reply) -> Reply:
        reply = self._assignment.contract.check(reply, self._ids)
        check_grounding(reply, self._grounds(self.prompt.user))
        check_gone(reply, self._chosen.previous.gone, self._sources)
        return reply

    def _review(self, draft: Reply, ask: Ask, result: Result) -> None:
        """Raises unless the draft is approved."""
        state = self._review_so_far(draft)
        if state.draft != short_hash(draft.text) and state.rounds < MAX_ROUNDS:
            state = self._another_round(state, draft, ask, result)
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
        stays_approved = has_same_sources or draft == self._assignment.previous
        return Review(state.findings, fingerprint, draft=state.draft if stays_approved else "")

    def _another_round(self, state: Review, draft: Reply, ask: Ask, result: Result) -> Review:
        assignment, contract = self._assignment, self._assignment.contract
        shown = self._with_cited(draft)
        sources, numbers = prompt.sources_part(assignment, shown), shown.numbers
        claims = [Claim(c.text, tuple(str(numbers[s]) for s in c.sources)) for c in draft.claims]
        numbered = Reply(claims[0], tuple(claims[1:]))
        asked = review.build(prompt.request_part(assignment), sources, numbered, state.findings)
        try:
            response = decode(ask(asked), review.Response)
        except (RejectedError, CallError) as error:
            raise CallError(f"The review failed, which is no approval. {error}") from None
        gate = review.Gate(draft, self._grounds(draft.text, contract.describe()), contract)
        standing, result.findings = gate.admit(response, state.findings)
        state = Review(standing, state.fingerprint, state.rounds + 1, short_hash(draft.text))
        detail = _summary_of(result.findings, state)
        result.calls[-1] = replace(result.calls[-1], outcome=Outcome.REVIEWED, detail=detail)
        return state

    def _with_cited(self, draft: Reply) -> Selection:
        """In an update, a kept claim may cite a source that was not sent again."""
        chosen = self._chosen
        cited = {source for claim in draft.claims for source in claim.sources}
        unsent = cited - {source.id for source in chosen.sources}
        extra = [source for source in self._sources if source.id in unsent]
        return replace(
            chosen,
            sources=chosen.sources + [replace(s, text=clip(s.text, _CITED_CHARS)) for s in extra],
            left_out=chosen.left_out - len(extra),
            cut=chosen.cut | {source.id for source in extra if len(source.text) > _CITED_CHARS},
        )


def _summary_of(findings: list[Finding], state: Review) -> str:
    verdict = count(len(state.open), "open finding") if state.open else "approved"
    return "; ".join([verdict, *(f.state for f in findings if f.state != "open")])
