"""The one decision on a subject. The heartbeat, `status` and `why` all ask here."""

from msgspec.structs import replace

from notesync.causes import IN_WORDS, Cause
from notesync.config.account import DIGEST
from notesync.config.commands import command_on
from notesync.model import DAY
from notesync.model.calls import Trigger
from notesync.model.records import Record
from notesync.model.subjects import Subject
from notesync.plan import pacing
from notesync.plan.record import MAX_FAILURES
from notesync.plan.verdict import (
    Action,
    Conditions,
    State,
    Verdict,
    ages_out_at,
    hand_edit,
    is_current,
    managed_values,
)
from notesync.plan.waits import is_kept_elsewhere, is_models_to_keep, with_waits
from notesync.sources.released import is_from_earlier_release


def decide(subject: Subject, record: Record, given: Conditions, children_busy: bool) -> Verdict:
    """The first rung that applies wins."""
    if hold := _hold(subject, record, given.now):
        return hold
    work = _work(subject, record, given)
    if work.state is not State.QUEUED:
        return work
    verdict = _parked(subject, record, work, given.now) or with_waits(
        subject, record, given, work, children_busy
    )
    if work.action is Action.CALL and verdict.state is not State.QUEUED and record.items_outdated:
        # The tasks in a block stay true, also while its story waits for a call.
        relist = replace(work, cause=Cause.TASKS_CHANGED, action=Action.RELIST)
        relist = with_waits(subject, record, given, relist, children_busy)
        if relist.state is State.QUEUED:
            return relist
        return replace(
            verdict, until=min(filter(None, (verdict.until, relist.until)), default=None)
        )
    return verdict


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
    has_failed = work.action is Action.CALL and record.has_failed_at(work.trigger)
    if not has_failed or record.failures < MAX_FAILURES or record.forced:
        return None
    next_try = record.failed_at + DAY if record.changed_at > record.failed_at else None
    if next_try and now >= next_try:
        return None
    what = f"{record.failures} failures in a row"
    what = "a refusal is not tried again" if record.refused else what
    detail = f"{what}. {record.failure} Run {command_on('retry', subject.path)}"
    return Verdict(State.PARKED, Cause.FAILURES, until=next_try, detail=detail)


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
        if _lacks_properties(subject, record, given) and not is_kept_elsewhere(record, given):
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
    is_ours = not (is_kept_elsewhere(record, given) or is_models_to_keep(subject, given))
    age_out = ages_out_at(subject, record, given.settings) if is_ours else None
    if age_out and age_out <= given.now:
        return queued(Action.CALL, Trigger.AGE_OUT, Cause.AGED_OUT, age_out)
    if not current:
        cause = Cause.READY if record.unwritten else Cause.ON_RECORD
        return queued(Action.RESTORE, Trigger.RESTORED, cause)
    if record.unread_count and wants_model and is_ours and not (recorded and recorded.pinned):
        return queued(Action.CALL, Trigger.BACKFILL, Cause.UNREAD, record.verified_at)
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
    return wanted != record.checked_values
