"""What work that is due must wait for."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from notesync.causes import Cause
from notesync.config.account import DIGEST
from notesync.model import HOUR, MINUTE
from notesync.model.calls import Spent, Trigger
from notesync.model.records import Record
from notesync.model.subjects import Subject
from notesync.notes.block import NOTHING_TO_REPORT
from notesync.plan import budget, pacing
from notesync.plan.verdict import Action, Conditions, State, Verdict

LONGEST_SETTLE = 15 * MINUTE  # so that sources which never rest are still summarized
TAKE_OVER_AFTER = 2 * HOUR  # longer than the machine that keeps a block may be over its burst
_REBASE_LOOK = 5  # seconds


def is_kept_elsewhere(record: Record, given: Conditions) -> bool:
    return given.patient and (record.keeper or given.usual_keeper) not in ("", given.machine)


def is_models_to_keep(subject: Subject, given: Conditions) -> bool:
    """The digest replaces a model's text only where the user chose the digest."""
    block = subject.block
    is_models = block and not block.digest and block.body not in ("", NOTHING_TO_REPORT)
    return bool(is_models) and not given.has_chosen_provider


class _Wait(NamedTuple):
    until: float
    cause: Cause
    detail: str = ""


def with_waits(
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
    if is_kept_elsewhere(record, given) and not is_news:
        yield _Wait(max(work.since, record.edited_at) + TAKE_OVER_AFTER, Cause.KEPT_ELSEWHERE)
    is_recorded_digest = (
        work.action is Action.RESTORE and record.recorded and record.recorded.digest
    )
    if (work.action is Action.CALL or is_recorded_digest) and is_models_to_keep(subject, given):
        yield _Wait(inf, Cause.MODEL_WROTE_IT)


def _waits_to_pace(record: Record, given: Conditions, work: Verdict) -> Iterator[_Wait]:
    timing, is_call = given.settings.timing, work.action is Action.CALL
    if record.failure and is_call and record.has_failed_at(work.trigger) and not record.forced:
        yield _Wait(record.retry_at, Cause.CALL_FAILED, f"backing off. {record.failure}")
    if not is_call:
        yield _Wait(record.open_until, Cause.NOTE_OPEN)
    is_digest = is_call and given.account.provider == DIGEST and not record.forced
    is_bounded = work.action is Action.PROPERTIES or work.trigger is Trigger.BACKFILL
    if is_digest or work.action in (Action.RELIST, Action.CORRECT):
        yield _Wait(pacing.relist_opens_at(record), Cause.OVER_BURST)
    elif not (record.forced or record.unwritten or is_bounded):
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
    calls = 1 + (subject.kind in given.reviewed_kinds)
    if not budget.fits(allowed, given.spent, record.needs_usd, calls):
        if budget.fits(allowed, Spent(), record.needs_usd, calls):
            yield _Wait(given.spent.frees_at, Cause.BUDGET_SPENT)
        else:
            yield _Wait(inf, Cause.BUDGET_TOO_SMALL)
