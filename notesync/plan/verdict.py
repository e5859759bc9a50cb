"""The one verdict on a subject. The heartbeat, `status` and `why` all ask here."""

from collections.abc import Iterator
from enum import Enum, StrEnum, auto

from msgspec import Struct

from notesync.config.account import DIGEST, Account
from notesync.config.settings import Settings
from notesync.model import DAY, MINUTE, Pause, Record, Spent, Subject, Trigger
from notesync.plan import budget, pacing
from notesync.sources.fingerprint import slot_tag
from notesync.text import short_hash

MAX_FAILURES = 5
BUDGET_TOO_SMALL = "the budget is too small for one call. Raise it in config.toml"
LONGEST_SETTLE = 15 * MINUTE  # so that sources which never rest are still summarized


class State(StrEnum):
    FRESH = "fresh"
    QUEUED = "queued"
    WAITING = "waiting"
    HELD = "held"
    PARKED = "parked"


class Action(Enum):
    NONE = auto()
    CALL = auto()
    RESTORE = auto()  # write the recorded text
    CLEAR = auto()  # there is nothing left to summarize


class Verdict(Struct, frozen=True):
    state: State
    reason: str
    action: Action = Action.NONE
    trigger: Trigger | None = None
    since: float = 0.0  # when the work fell due
    until: float | None = None  # when time alone will change this verdict

    @property
    def wants_call(self) -> bool:
        return self.state is State.QUEUED and self.action is Action.CALL


class Conditions(Struct, frozen=True):
    now: float
    settings: Settings
    account: Account
    spent: Spent
    pause: Pause | None = None
    paused_by_user: bool = False
    patient: bool = True  # whether to wait for quiet


def is_current(subject: Subject, record: Record) -> bool:
    block, recorded = subject.block, record.recorded
    if block is None or block.edited or not block.body:
        return False
    if recorded and recorded.text == block.text:
        return True
    if recorded and (record.unwritten or (block.digest and not recorded.digest)):
        return False
    if subject.slot and block.inputs.endswith(slot_tag(subject.slot)) and not record.tainted:
        return True
    return block.inputs.startswith(subject.fingerprint)


def ages_out_at(subject: Subject, record: Record, settings: Settings) -> float | None:
    days = settings.age_out(subject.status)
    pinned = record.recorded and record.recorded.pinned
    if days is None or pinned or not record.verified_at or subject.empty:
        return None
    return record.verified_at + days * DAY


def decide(subject: Subject, record: Record, given: Conditions, children_busy: bool) -> Verdict:
    """The first rung that applies wins."""
    if reason := _hold(subject, record, given.now):
        return Verdict(State.HELD, reason, until=record.retry_at if record.write_problem else None)

    work = _work(subject, record, given)
    if work.state is not State.QUEUED:
        return work

    if work.action is Action.CALL and record.failures >= MAX_FAILURES and not record.forced:
        next_try = record.failed_at + DAY if record.changed_at > record.failed_at else None
        if next_try is None or given.now < next_try:
            fix = f" Last fix instruction: {record.fix}" if record.fix else ""
            reason = f"{why_parked(record)}. {record.failure}{fix}"
            return Verdict(State.PARKED, f"{reason} Run `notesync retry`", until=next_try)

    waits = _waits(subject, record, given, work, children_busy)
    if wait := max((wait for wait in waits if wait[0] > given.now), default=None):
        until = None if wait[0] == float("inf") else wait[0]
        return Verdict(State.WAITING, wait[1], work.action, work.trigger, work.since, until)
    return work


def why_parked(record: Record) -> str:
    if record.review.is_deadlocked:
        return f"a finding is open after {record.review.rounds} rounds of review"
    return f"{record.failures} failures in a row"


def hand_edit(subject: Subject) -> str:
    """A hash of the block, if it was edited by hand."""
    return short_hash(subject.block.body) if subject.block and subject.block.edited else ""


def _hold(subject: Subject, record: Record, now: float) -> str:
    if subject.hold or subject.unreadable:
        return subject.hold or subject.unreadable
    if record.write_problem and now < record.retry_at:
        return record.write_problem
    if hand_edit(subject) not in ("", record.takes_over):
        return (
            "the block was edited by hand. Move your words out of it, or run `notesync refresh` "
            "on the note, which keeps them in its history"
        )
    return "" if record.forced else pacing.echo_hold(record.echo)


def _work(subject: Subject, record: Record, given: Conditions) -> Verdict:
    """What the subject needs, if nothing stands in its way."""
    since = record.stale_since or given.now

    def queued(action: Action, trigger: Trigger, reason: str, since: float = since) -> Verdict:
        if action is not Action.CALL and record.restored and not record.unwritten:
            return Verdict(State.HELD, _KEEPS_COMING_BACK)
        return Verdict(State.QUEUED, reason, action, trigger, since)

    current, recorded, block = is_current(subject, record), record.recorded, subject.block
    if subject.empty:
        if current if subject.is_overview else not (block and block.body):
            return Verdict(State.FRESH, "there is nothing to summarize yet")
        return queued(Action.CLEAR, Trigger.SOURCES, "it has no sources")
    if record.forced:
        return queued(Action.CALL, Trigger.FORCED, "a refresh was asked for")
    wants_model = given.account.provider != DIGEST
    if recorded and recorded.digest and wants_model and not recorded.pinned:
        return queued(Action.CALL, Trigger.FIRST, "it has a digest, and a model is now set")
    if not current and not recorded:
        if block is None and not record.verified_at:
            return queued(Action.CALL, Trigger.FIRST, "it has no summary yet")
        reason = "a source became private" if record.tainted else "its sources changed"
        return queued(Action.CALL, Trigger.SOURCES, reason)
    age_out = ages_out_at(subject, record, given.settings)
    if age_out and age_out <= given.now:
        return queued(
            Action.CALL, Trigger.AGE_OUT, f"its age-out passed ({subject.status})", age_out
        )
    if not current:
        reason = "is ready to be written" if record.unwritten else "is on record for these sources"
        return queued(Action.RESTORE, Trigger.RESTORED, f"its summary {reason}")
    if subject.lacks_property and not record.restored:
        return queued(Action.RESTORE, Trigger.RESTORED, "its headline property is missing")
    return Verdict(State.FRESH, "the summary matches its sources", until=age_out)


_KEEPS_COMING_BACK = (
    "its block was replaced again after we restored it: deleted, or overwritten by an editor's old "
    "copy or a machine with other sources or settings. It goes on when a source changes, or after "
    "`notesync refresh`"
)


def _waits(
    subject: Subject, record: Record, given: Conditions, work: Verdict, children_busy: bool
) -> Iterator[tuple[float, str]]:
    timing, kind = given.settings.timing, given.settings.kinds[subject.kind]
    if given.paused_by_user:
        yield float("inf"), "notesync is paused. Run `notesync resume`"
    if children_busy:
        yield work.since + LONGEST_SETTLE, "the summaries that it is built from go first"
    if record.unwritten or not record.forced:
        yield record.retry_at, f"backing off. {record.failure or 'The note is open elsewhere.'}"
    if not record.forced and not record.unwritten:
        reason = f"over its burst of {timing.burst} refreshes, so it gets one an hour"
        yield pacing.burst_opens_at(record, timing), reason
    if (
        given.patient
        and work.trigger is not Trigger.FORCED
        and not (record.unwritten and record.hurried)
    ):
        yield record.edited_at + timing.typing_seconds, "the note was just edited"
        if not record.unwritten:
            yield min(record.quiet_at, work.since + LONGEST_SETTLE), "its sources are settling"
    if work.action is not Action.CALL or given.account.provider == DIGEST:
        return
    if given.pause:
        yield given.pause.until, f"the provider is paused: {given.pause.reason}"
    allowed = budget.allowance(given.account, given.settings, kind)
    if not budget.fits(allowed, given.spent, record.needs_usd, 1 + kind.review):
        if budget.fits(allowed, Spent(), record.needs_usd, 1 + kind.review):
            yield given.spent.frees_at, "the budget for 24 hours is spent"
        else:
            yield float("inf"), BUDGET_TOO_SMALL
