"""One attempt at a summary: draft, check, review. It touches no state, so it can run in a pool."""

from collections.abc import Sequence

from msgspec.structs import replace

from notesync.model.calls import Call, Outcome
from notesync.model.replies import Claim, Finding, Reply
from notesync.sources.story import reply_of
from notesync.summarize import prompt, review
from notesync.summarize.assignment import Assignment
from notesync.summarize.checks.judge import Dropped, Judge
from notesync.summarize.contract import RejectedError, decode
from notesync.summarize.draft import read
from notesync.summarize.meter import Meter
from notesync.summarize.providers import CallError, ProviderError, RefusedError, TooLongError
from notesync.summarize.result import ObjectedError, Result
from notesync.summarize.selection import Selection
from notesync.text import count


class Attempt:
    def __init__(self, assignment: Assignment, chosen: Selection, meter: Meter) -> None:
        self._assignment, self._chosen, self._meter = assignment, chosen, meter
        self.prompt = prompt.build(assignment, chosen)
        self._judge = Judge(assignment, chosen)

    def worst_cases(self, call: Call) -> list[Call]:
        """A draft that must be reviewed, and cannot be, is money wasted."""
        draft, assignment = self._meter.worst_case(call, self.prompt), self._assignment
        if not assignment.reviewer:
            return [draft]
        longest = Claim("x" * 2 * assignment.kind.max_chars, tuple(self._judge.sources))
        asked = review.build(assignment, assignment.for_review(self._chosen, [longest]), [longest])
        return [draft, self._meter.worst_case(replace(call, model=assignment.reviewer), asked)]

    def run(self, call: Call) -> Result:
        result, chosen = Result(), self._chosen
        try:
            said = self._meter.ask(self.prompt, call, result.calls)
            draft = read(said, chosen.sources, chosen.previous)
            reply, dropped = self._judge.judge(draft)
            if refused := self._objections(reply, call, result):
                reply = reply_of([claim for claim in reply.claims if claim not in refused])
                dropped += (Dropped(claim, why) for claim, why in refused.items())
            result.calls[0] = replace(result.calls[0], detail=" ".join(map(str, dropped)))
            result.reply = reply
        except (RejectedError, CallError, ProviderError, TooLongError) as error:
            result.error = error
        return result

    def _objections(self, reply: Reply, call: Call, result: Result) -> dict[Claim, str]:
        """The first are raised, for one repair. After that, the lines that they are about go."""
        lines = self._to_review(reply)
        findings = self.ask_reviewer(lines, call, result) if lines else []
        if findings and not self._assignment.record.is_repair:
            raise ObjectedError(reply, findings)
        return {
            line: f"the reviewer objects ({finding.problem.rstrip('.')})"
            for finding in findings
            for line in review.objected_to(lines, finding)
        }

    def _to_review(self, reply: Reply) -> list[Claim]:
        """Every new line, and the kept ones too when there is news."""
        assignment, previous = self._assignment, self._chosen.previous
        news = (s for s in self._chosen.sources if s.id in previous.news)
        has_news = not all(map(assignment.is_open_item, news)) or assignment.record.is_repair
        has_news |= bool(assignment.late_news(self._chosen))
        lines = [c for c in reply.claims if c.text and (has_news or c not in previous.standing)]
        return lines if assignment.reviewer else []

    def ask_reviewer(self, lines: Sequence[Claim], call: Call, result: Result) -> list[Finding]:
        """The findings that stand."""
        assignment, contract = self._assignment, self._assignment.contract
        shown = assignment.for_review(self._chosen, lines)
        call = replace(call, model=assignment.reviewer)
        try:
            said = self._meter.ask(review.build(assignment, shown, lines), call, result.calls)
            response = decode(said, review.Response)
        except RefusedError:
            raise
        except (RejectedError, CallError) as error:
            raise CallError(f"The review failed, which is no approval. {error}") from None
        also = *(line.text for line in lines), *shown.previous.before.values(), contract.describe()
        gate = review.Gate(lines, self._judge.grounds(shown.sources, *also), contract)
        result.findings = gate.judged(response)
        standing = [finding for finding in result.findings if finding.state == "open"]
        verdict = count(len(standing), "objection") if standing else "approved"
        detail = "; ".join([verdict, *(f.state for f in result.findings if f not in standing)])
        result.calls[-1] = replace(result.calls[-1], outcome=Outcome.REVIEWED, detail=detail)
        return standing
