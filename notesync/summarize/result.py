"""How an attempt at a summary ended."""

from msgspec import Struct

from notesync.model.calls import Call
from notesync.model.replies import Finding, Reply, Review
from notesync.summarize.contract import RejectedError
from notesync.summarize.providers import CallError, ProviderError, TooLongError


class Result(Struct):
    calls: list[Call] = []  # the draft's, then the review's
    reply: Reply | None = None  # accepted
    error: RejectedError | CallError | ProviderError | TooLongError | None = None
    review: Review | None = None
    findings: list[Finding] = []  # this round's, for the log
