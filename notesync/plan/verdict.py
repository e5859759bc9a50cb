"""The one verdict on a subject. The heartbeat, `status` and `why` all ask here."""

from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from math import inf
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from notesync.causes import IN_WORDS, Cause, Hold
from notesync.config.account import DIGEST, Account
from notesync.config.settings import Settings
from notesync.model import DAY, MINUTE
from notesync.model.calls import Pause, Spent, Trigger
from notesync.model.records import Record
from notesync.model.subjects import Subject
from notesync.plan import budget, pacing
from notesync.plan.record import MAX_FAILURES
from notesync.sources.fingerprint import slot_tag
from notesync.sources.released import is_from_earlier_release
from notesync.text import short_hash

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
    cause: Cause
    action: Action = Action.NONE
    trigger: Trigger | None = None
    since: float = 0.0  # when the work fell due
    until: float | None = None  # when time alone will change this verdict
    detail: str = ""  # the cause with its particulars, which may quote a file, reply or error

    @property
    def reason(self) -> str:
        return self.detail or IN_WORDS[self.cause]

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
    if hold := _hold(subject, record, given.now):
        until = record.retry_at if record.write_problem else None
        return Verdict(State.HELD, hold.cause, until=until, detail=hold.detail)
    work = _work(subject, record, given)
    if work.state is not State.QUEUED:
        return work
    if work.action is Action.CALL and record.failures >= MAX_FAILURES and not record.forced:
        next_try = record.failed_at + DAY if record.changed_at > record.failed_at else None
        if next_try is None or given.now < next_try:
            return _parked(record, next_try)
    waits = _waits(subject, record, given, work, children_busy)
    if wait := max((wait for wait in waits if wait.until > given.now), default=None):
        until = None if wait.until == inf else wait.until
        return replace(work, state=State.WAITING, cause=wait.cause, until=until, detail=wait.detail)
    return work


def hand_edit(subject: Subject) -> str:
    """A hash of the block, if it was edited by hand."""
    return short_hash(subject.block.body) if subject.block and subject.block.edited else ""


def _hold(subject: Subject, record: Record, now: float) -> Hold | None:
    if subject.hold or subject.unreadable:
        return subject.hold or subject.unreadable
    if record.write_problem and now < record.retry_at:
        return Hold(Cause.UNWRITABLE, record.write_problem)
    if hand_edit(subject) not in ("", record.takes_over):
        return Hold(Cause.HAND_EDIT)
    echo = pacing.echo_hold(record.echo)
    return Hold(Cause.ECHO, echo) if echo and not record.forced else None


def _parked(record: Record, next_try: float | None) -> Verdict:
    cause, what = Cause.FAILURES, f"{record.failures} failures in a row"
    if record.review.is_deadlocked:
        cause, what = (
            Cause.DEADLOCK,
            f"a finding is open after {record.review.rounds} rounds of review",
        )
    fix = f" Last fix instruction: {record.fix}" if record.fix else ""
    detail = f"{what}. {record.failure}{fix} Run `notesync retry`"
    return Verdict(State.PARKED, cause, until=next_try, detail=detail)


def _work(subject: Subject, record: Record, given: Conditions) -> Verdict:
    """What the subject needs, if nothing stands in its way."""
    since = record.stale_since or given.now

    def queued(action: Action, trigger: Trigger, cause: Cause, since: float = since) -> Verdict:
        if action is not Action.CALL and record.restored and not record.unwritten:
            return Verdict(State.HELD, Cause.KEEPS_COMING_BACK)
        return Verdict(State.QUEUED, cause, action, trigger, since)

    current, recorded, block = is_current(subject, record), record.recorded, subject.block
    if subject.empty:
        if current if subject.is_overview else not (block and block.body):
            return Verdict(State.FRESH, Cause.NOTHING_YET)
        return queued(Action.CLEAR, Trigger.SOURCES, Cause.NO_SOURCES)
    if record.forced:
        return queued(Action.CALL, Trigger.FORCED, Cause.ASKED_FOR)
    wants_model = given.account.provider != DIGEST
    if recorded and recorded.digest and wants_model and not recorded.pinned:
        return queued(Action.CALL, Trigger.FIRST, Cause.HAS_DIGEST)
    if not current and not recorded:
        return queued(Action.CALL, *_why_stale(subject, record))
    age_out = ages_out_at(subject, record, given.settings)
    if age_out and age_out <= given.now:
        return queued(Action.CALL, Trigger.AGE_OUT, Cause.AGED_OUT, age_out)
    if not current:
        cause = Cause.READY if record.unwritten else Cause.ON_RECORD
        return queued(Action.RESTORE, Trigger.RESTORED, cause)
    if subject.lacks_property and not record.restored:
        return queued(Action.RESTORE, Trigger.RESTORED, Cause.LACKS_PROPERTY)
    return Verdict(State.FRESH, Cause.MATCHES, until=age_out)


def _why_stale(subject: Subject, record: Record) -> tuple[Trigger, Cause]:
    block, is_new = subject.block, not record.verified_at
    if is_new and not block:
        return Trigger.FIRST, Cause.NO_SUMMARY
    if record.upgraded or (is_new and block and is_from_earlier_release(block)):
        return Trigger.UPGRADE, Cause.UPGRADE
    return Trigger.SOURCES, Cause.BECAME_PRIVATE if record.tainted else Cause.SOURCES_CHANGED


class _Wait(NamedTuple):
    until: float
    cause: Cause
    detail: str = ""


def _waits(
    subject: Subject, record: Record, given: Conditions, work: Verdict, children_busy: bool
) -> Iterator[_Wait]:
    timing, kind = given.settings.timing, given.settings.kinds[subject.kind]
    if given.paused_by_user:
        yield _Wait(inf, Cause.USER_PAUSED)
    if children_busy:
        yield _Wait(work.since + LONGEST_SETTLE, Cause.CHILDREN_FIRST)
    if record.unwritten or not record.forced:
        failed = Cause.CALL_FAILED, f"backing off. {record.failure}"
        yield (
            _Wait(record.retry_at, *failed)
            if record.failure
            else _Wait(record.retry_at, Cause.NOTE_OPEN)
        )
    if not record.forced and not record.unwritten:
        yield _Wait(pacing.burst_opens_at(record, timing), Cause.OVER_BURST)
    is_asked_for = work.trigger is Trigger.FORCED or (record.unwritten and record.hurried)
    if given.patient and not is_asked_for:
        yield _Wait(record.edited_at + timing.typing_seconds, Cause.NOTE_EDITED)
        if not record.unwritten:
            yield _Wait(min(record.quiet_at, work.since + LONGEST_SETTLE), Cause.SETTLING)
    if work.action is not Action.CALL or given.account.provider == DIGEST:
        return
    if pause := given.pause:
        yield _Wait(pause.until, Cause.PROVIDER_PAUSED, f"the provider is paused: {pause.reason}")
    allowed = budget.allowance(given.account, given.settings, kind)
    if not budget.fits(allowed, given.spent, record.needs_usd, 1 + kind.review):
        if budget.fits(allowed, Spent(), record.needs_usd, 1 + kind.review):
            yield _Wait(given.spent.frees_at, Cause.BUDGET_SPENT)
        else:
            yield _Wait(inf, Cause.BUDGET_TOO_SMALL)
