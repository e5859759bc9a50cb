"""The one verdict on a subject. The heartbeat, `status` and `why` all ask here."""

import datetime as dt
from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from math import inf
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from notesync.causes import IN_WORDS, Cause
from notesync.config.account import DIGEST, Account
from notesync.config.commands import command_on
from notesync.config.settings import Settings
from notesync.model import DAY, HOUR, MINUTE
from notesync.model.calls import Pause, Spent, Trigger
from notesync.model.records import Record
from notesync.model.subjects import Subject
from notesync.notes.block import NOTHING_TO_REPORT
from notesync.plan import budget, pacing
from notesync.plan.record import MAX_FAILURES
from notesync.sources.fingerprint import slot_tag
from notesync.sources.released import is_from_earlier_release
from notesync.text import short_hash

LONGEST_SETTLE = 15 * MINUTE  # so that sources which never rest are still summarized
TAKE_OVER_AFTER = 2 * HOUR  # longer than the machine that keeps a block may be over its burst
_REBASE_LOOK = 5  # seconds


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
    RELIST = auto()  # rewrite the open items, and keep the story
    CORRECT = auto()  # move what the user typed into the block below it
    PROPERTIES = auto()  # bring the managed properties up to date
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
    patient: bool = True  # whether to wait for quiet, and for the machine that keeps a block
    machine: str = ""
    usual_keeper: str = ""  # of the vault's blocks, and so of a subject that has had none
    has_chosen_provider: bool = True
    is_rebasing: bool = False


def is_current(subject: Subject, record: Record) -> bool:
    block, recorded = subject.block, record.recorded
    if block is None or not block.body:
        return bool(recorded and not recorded.text)  # there was nothing to say
    if block.edited:
        return False
    has_stamp = block.inputs.startswith(subject.fingerprint)
    if recorded and recorded.text == block.text:
        return has_stamp or not record.needs_stamp
    if recorded and (record.unwritten or (block.digest and not recorded.digest)):
        return False
    if subject.slot and block.inputs.endswith(slot_tag(subject.slot)) and not record.tainted:
        return True
    return has_stamp


def ages_out_at(subject: Subject, record: Record, settings: Settings) -> float | None:
    days = settings.age_out(subject.status)
    pinned = record.recorded and record.recorded.pinned
    if days is None or pinned or not record.verified_at or subject.empty:
        return None
    return record.verified_at + days * DAY


def decide(subject: Subject, record: Record, given: Conditions, children_busy: bool) -> Verdict:
    """The first rung that applies wins."""
    if hold := _hold(subject, record, given.now):
        return hold
    work = _work(subject, record, given)
    if work.state is not State.QUEUED:
        return work
    verdict = _parked(subject, record, work, given.now) or _when(
        subject, record, given, work, children_busy
    )
    if work.action is Action.CALL and verdict.state is not State.QUEUED and record.items_outdated:
        # The tasks in a block stay true, also while its story waits for a call.
        relist = replace(work, cause=Cause.TASKS_CHANGED, action=Action.RELIST)
        relist = _when(subject, record, given, relist, children_busy)
        if relist.state is State.QUEUED:
            return relist
        return replace(
            verdict, until=min(filter(None, (verdict.until, relist.until)), default=None)
        )
    return verdict


def hand_edit(subject: Subject) -> str:
    """A hash of the block, if it was edited by hand."""
    return short_hash(subject.block.body) if subject.block and subject.block.edited else ""


def _hold(subject: Subject, record: Record, now: float) -> Verdict | None:
    if hold := subject.hold or subject.unreadable:
        return Verdict(State.HELD, hold.cause, detail=hold.detail)
    if record.write_problem and now < record.retry_at:
        return Verdict(
            State.HELD, Cause.UNWRITABLE, until=record.retry_at, detail=record.write_problem
        )
    if hand_edit(subject) not in ("", record.takes_over) and not _is_correction(subject, record):
        detail = f"{IN_WORDS[Cause.HAND_EDIT]}: {command_on('refresh', subject.path)}"
        return Verdict(State.HELD, Cause.HAND_EDIT, detail=detail)
    if now < (until := pacing.echo_ends_at(record)) and not record.forced:
        return Verdict(State.HELD, Cause.ECHO, until=until, detail=pacing.echo_hold(record.echo))
    return None


def _is_correction(subject: Subject, record: Record) -> bool:
    """The user's words can be told from ours only if ours are on record."""
    edit = hand_edit(subject)
    return bool(edit) and record.knows_text and (edit != record.held_edit or record.forced)


def _parked(subject: Subject, record: Record, work: Verdict, now: float) -> Verdict | None:
    if work.action is not Action.CALL or record.failures < MAX_FAILURES or record.forced:
        return None
    next_try = record.failed_at + DAY if record.changed_at > record.failed_at else None
    if next_try and now >= next_try:
        return None
    cause, what = Cause.FAILURES, f"{record.failures} failures in a row"
    if record.refused:
        what = "a refusal is not tried again"
    elif record.review.is_deadlocked:
        cause = Cause.DEADLOCK
        what = f"a finding is open after {record.review.rounds} rounds of review"
    retry = f"Run {command_on('retry', subject.path)}"
    return Verdict(State.PARKED, cause, until=next_try, detail=f"{what}. {record.failure} {retry}")


def _work(subject: Subject, record: Record, given: Conditions) -> Verdict:
    """What the subject needs, if nothing stands in its way."""
    since = record.stale_since or given.now

    def queued(action: Action, trigger: Trigger, cause: Cause, since: float = since) -> Verdict:
        is_again = action in (Action.RESTORE, Action.CLEAR) and record.restored
        if is_again and not record.unwritten and given.now < pacing.restore_opens_at(record):
            return Verdict(
                State.HELD, Cause.KEEPS_COMING_BACK, until=pacing.restore_opens_at(record)
            )
        return Verdict(State.QUEUED, cause, action, trigger, since)

    def settled(cause: Cause, until: float | None = None) -> Verdict:
        if _lacks_properties(subject, record, given) and not _is_kept_elsewhere(record, given):
            return queued(Action.PROPERTIES, Trigger.RESTORED, Cause.LACKS_PROPERTY)
        return Verdict(State.FRESH, cause, until=until)

    current, recorded, block = is_current(subject, record), record.recorded, subject.block
    if _is_correction(subject, record):
        return queued(Action.CORRECT, Trigger.CORRECTION, Cause.CORRECTED)
    if record.kept_values.keys() - set(given.settings.kinds[subject.kind].properties):
        return queued(
            Action.PROPERTIES, Trigger.RESTORED, Cause.LACKS_PROPERTY
        )  # or they are sources
    if subject.empty:
        if current if subject.is_overview else not (block and block.body):
            return settled(Cause.NOTHING_YET)
        return queued(Action.CLEAR, Trigger.SOURCES, Cause.NO_SOURCES)
    if record.forced:
        return queued(Action.CALL, Trigger.FORCED, Cause.ASKED_FOR)
    wants_model = given.account.provider != DIGEST
    if recorded and recorded.digest and wants_model and not recorded.pinned:
        return queued(Action.CALL, Trigger.FIRST, Cause.HAS_DIGEST)
    if not current and not recorded:
        if record.story_stands:
            return queued(Action.RELIST, Trigger.SOURCES, Cause.STORY_STANDS)
        return queued(Action.CALL, *_why_stale(subject, record))
    # An age-out that changes nothing leaves no trace, so only one machine can keep count of them.
    is_ours = not (_is_kept_elsewhere(record, given) or _is_models_to_keep(subject, given))
    age_out = ages_out_at(subject, record, given.settings) if is_ours else None
    if age_out and age_out <= given.now:
        return queued(Action.CALL, Trigger.AGE_OUT, Cause.AGED_OUT, age_out)
    if not current:
        cause = Cause.READY if record.unwritten else Cause.ON_RECORD
        return queued(Action.RESTORE, Trigger.RESTORED, cause)
    return settled(Cause.MATCHES if block and block.body else Cause.NOTHING_TO_ADD, age_out)


def _why_stale(subject: Subject, record: Record) -> tuple[Trigger, Cause]:
    block, is_new = subject.block, not record.verified_at
    if is_new and not block:
        return Trigger.FIRST, Cause.NO_SUMMARY
    if record.upgraded or (is_new and block and is_from_earlier_release(block)):
        return Trigger.UPGRADE, Cause.UPGRADE
    return Trigger.SOURCES, Cause.BECAME_PRIVATE if record.tainted else Cause.SOURCES_CHANGED


def _lacks_properties(subject: Subject, record: Record, given: Conditions) -> bool:
    if subject.lacks_property and subject.block and subject.block.body and not record.restored:
        return True
    wanted = managed_values(subject, given.settings, given.now)
    return wanted != {key: values[-1] for key, values in record.kept_values.items()}


def managed_values(subject: Subject, settings: Settings, now: float) -> dict[str, str]:
    """What its kind's `properties` should say. An empty one is left out of the note."""
    if not (keys := settings.kinds[subject.kind].properties):
        return {}
    activity = asdict(subject.timeline.on(dt.date.fromtimestamp(now)))
    return {key: "" if activity[key] is None else str(activity[key]) for key in keys}


def _is_kept_elsewhere(record: Record, given: Conditions) -> bool:
    return given.patient and (record.keeper or given.usual_keeper) not in ("", given.machine)


def _is_models_to_keep(subject: Subject, given: Conditions) -> bool:
    """The digest replaces a model's text only where the user chose the digest."""
    block = subject.block
    is_models = block and not block.digest and block.body not in ("", NOTHING_TO_REPORT)
    return bool(is_models) and not given.has_chosen_provider


class _Wait(NamedTuple):
    until: float
    cause: Cause
    detail: str = ""


def _when(
    subject: Subject, record: Record, given: Conditions, work: Verdict, children_busy: bool
) -> Verdict:
    """The work as it is, or as waiting for the longest of its waits."""
    waits = [*_waits_for_others(subject, record, given, work), *_waits_to_pace(record, given, work)]
    if children_busy:
        waits.append(_Wait(work.since + LONGEST_SETTLE, Cause.CHILDREN_FIRST))
    if work.action is Action.CALL and given.account.provider != DIGEST:
        waits += _waits_for_a_model(subject, record, given)
    wait = max(waits, default=None)
    if not wait or wait.until <= given.now:
        return work
    until = None if wait.until == inf else wait.until
    return replace(work, state=State.WAITING, cause=wait.cause, until=until, detail=wait.detail)


def _waits_for_others(
    subject: Subject, record: Record, given: Conditions, work: Verdict
) -> Iterator[_Wait]:
    if given.paused_by_user:
        yield _Wait(inf, Cause.USER_PAUSED)
    if _is_asked_for(record):
        return
    if given.is_rebasing:
        yield _Wait(given.now + _REBASE_LOOK, Cause.REBASE)
    is_news = work.cause is Cause.HAS_DIGEST or record.unwritten
    if _is_kept_elsewhere(record, given) and not is_news:
        yield _Wait(max(work.since, record.edited_at) + TAKE_OVER_AFTER, Cause.KEPT_ELSEWHERE)
    is_recorded_digest = (
        work.action is Action.RESTORE and record.recorded and record.recorded.digest
    )
    if (work.action is Action.CALL or is_recorded_digest) and _is_models_to_keep(subject, given):
        yield _Wait(inf, Cause.MODEL_WROTE_IT)


def _waits_to_pace(record: Record, given: Conditions, work: Verdict) -> Iterator[_Wait]:
    timing, is_call = given.settings.timing, work.action is Action.CALL
    if record.failure and is_call and not record.forced:
        yield _Wait(record.retry_at, Cause.CALL_FAILED, f"backing off. {record.failure}")
    if not is_call:
        yield _Wait(record.open_until, Cause.NOTE_OPEN)
    if work.action in (Action.RELIST, Action.CORRECT):
        yield _Wait(pacing.relist_opens_at(record), Cause.OVER_BURST)
    elif not (record.forced or record.unwritten or work.action is Action.PROPERTIES):
        yield _Wait(pacing.burst_opens_at(record, timing), Cause.OVER_BURST)
    if given.patient and not _is_asked_for(record):
        yield _Wait(record.edited_at + timing.typing_seconds, Cause.NOTE_EDITED)
        if not record.unwritten:
            yield _Wait(min(record.quiet_at, work.since + LONGEST_SETTLE), Cause.SETTLING)


def _is_asked_for(record: Record) -> bool:
    return record.forced or (record.unwritten and record.hurried)


def _waits_for_a_model(subject: Subject, record: Record, given: Conditions) -> Iterator[_Wait]:
    if pause := given.pause:
        yield _Wait(pause.until, Cause.PROVIDER_PAUSED, f"the provider is paused: {pause.reason}")
    kind = given.settings.kinds[subject.kind]
    allowed = budget.allowance(given.account, given.settings, kind)
    if not budget.fits(allowed, given.spent, record.needs_usd, 1 + kind.review):
        if budget.fits(allowed, Spent(), record.needs_usd, 1 + kind.review):
            yield _Wait(given.spent.frees_at, Cause.BUDGET_SPENT)
        else:
            yield _Wait(inf, Cause.BUDGET_TOO_SMALL)
