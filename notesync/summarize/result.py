"""How an attempt at a summary ended."""

from msgspec import Struct

from notesync.model.calls import Call
from notesync.model.replies import Finding, Reply
from notesync.summarize.contract import RejectedError
from notesync.summarize.providers import CallError, ProviderError, TooLongError


class ObjectedError(RejectedError):
    """The reviewer's first objections to a draft, which gets one repair."""

    def __init__(self, draft: Reply, findings: list[Finding]) -> None:
        problem = f'The reviewer objects to "{findings[0].quote}": {findings[0].problem}'
        fixes = (f'Of "{each.quote}": {each.problem} {each.fix}' for each in findings)
        lead = "A reviewer objects to some lines. Mend or drop those lines, and keep the rest."
        super().__init__(problem, "\n".join([lead, *fixes, "It was:", draft.text]))


class Result(Struct):
    calls: list[Call] = []  # the draft's, then the review's
    reply: Reply | None = None  # accepted
    error: RejectedError | CallError | ProviderError | TooLongError | None = None
    findings: list[Finding] = []  # for the log
