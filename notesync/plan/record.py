"""Every change to a subject's record, each named for what has happened. All are pure."""

from collections.abc import Collection, Container

from msgspec.structs import replace

from notesync.config.settings import Timing
from notesync.model import HOUR, MINUTE
from notesync.model.calls import Trigger
from notesync.model.records import Record, Recorded
from notesync.model.replies import Claim
from notesync.model.subjects import Subject
from notesync.plan import pacing
from notesync.sources.changes import Edit

MAX_FAILURES = 5
# After each failure. A reply that was only refused is asked for again at once, with the fix.
_BACK_OFF = (0, MINUTE, 5 * MINUTE, 30 * MINUTE, HOUR)
RETRY_FAILED_WRITE = 5 * MINUTE
_KEPT_VALUES = 20


# What the disk shows


def after_change(record: Record, edits: list[Edit], at: float, timing: Timing) -> Record:
    quiet_at, echo = at + pacing.wait_after(edits, timing), pacing.echo_after(record, edits, at)
    quiet_at = max(quiet_at, record.quiet_at)  # a tick does not end the wait for a typed line
    return replace(record, changed_at=at, quiet_at=quiet_at, echo=echo, upgraded=False)


def after_gathering(record: Record, now: float, wait: float) -> Record:
    """An overview's sources changed."""
    return replace(record, changed_at=now, quiet_at=now + wait)


def after_note_edit(record: Record, at: float) -> Record:
    return replace(record, edited_at=at, write_problem="")


def after_new_fingerprint(record: Record, fingerprint: str, recorded: Recorded | None) -> Record:
    return replace(
        record,
        fingerprint=fingerprint,
        recorded=recorded,
        unwritten=False,
        restored=False,
        restores=0,
        needs_stamp=False,
        story_stands=False,
        needs_usd=0.0,
        fix="",  # it quotes a draft of other sources
    )


def with_sources(record: Record, ids: Container[str]) -> Record:
    """What is no source now need not be read now."""
    return replace(record, unread_count=sum(id_ in ids for id_ in record.unread or ()))


def with_unread(record: Record, unread: dict[str, int] | None, is_sure_only: bool) -> Record:
    return replace(record, unread=unread, unread_count=len(unread or ()), is_sure_only=is_sure_only)


def after_found(record: Record, recorded: Recorded, now: float) -> Record:
    """The block was written by another machine, or before the state was lost."""
    return replace(with_unread(record, None, False), recorded=recorded, verified_at=now)


def after_block_seen(record: Record, keeper: str, knows_text: bool) -> Record:
    return replace(record, keeper=keeper or record.keeper, knows_text=knows_text)


def after_comparing(record: Record, story_stands: bool, tasks: str) -> Record:
    """With the sources that the block was written for. `tasks` is a hash of today's."""
    return replace(record, story_stands=story_stands, items_outdated=tasks != record.listed)


def needing_relist(record: Record) -> Record:
    return replace(record, items_outdated=True)


def after_listing(record: Record, tasks: str) -> Record:
    return replace(record, listed=tasks, items_outdated=False)


def as_current(record: Record, subject: Subject) -> Record:
    served = record.slots if subject.slot == record.slots[1] else (record.slots[1], subject.slot)
    return replace(
        record,
        basis=subject.fingerprint,
        stale_since=record.stale_since if record.forced else 0.0,
        unwritten=False,
        tainted=False,
        upgraded=False,
        needs_stamp=False,
        takes_over="",
        slots=served,
    )


def as_stale(record: Record, now: float) -> Record:
    return replace(record, stale_since=record.stale_since or now)


def as_empty(record: Record) -> Record:
    return replace(record, stale_since=0.0, tainted=False, forced=False)


def after_upgrade(record: Record, was_edited: bool, held_edit: str) -> Record:
    was_fresh = bool(record.verified_at) and not record.stale_since
    return replace(record, upgraded=was_fresh and not was_edited, held_edit=held_edit)


def after_new_ids(record: Record, basis: str, struck: tuple[Claim, ...]) -> Record:
    """`basis` is the fingerprint that this release gives to the sources behind the summary."""
    fingerprint = basis if record.fingerprint == record.basis else record.fingerprint
    return replace(record, basis=basis, fingerprint=fingerprint, struck=struck)


def after_withdrawal(record: Record, is_of_latest: bool) -> Record:
    """Some of its past became private. `is_of_latest`: the latest summary was made from that."""
    record = replace(record, purges=record.purges + 1, failure="", fix="", is_repair=False)
    if not is_of_latest:
        return record
    return replace(record, tainted=True, recorded=None, unwritten=False, basis="", listed="")


# Calls


def after_refused_reservation(record: Record, usd: float) -> Record:
    return replace(record, needs_usd=usd)


def after_reply(
    record: Record, asked: Record, recorded: Recorded, trigger: Trigger, now: float
) -> Record:
    """`asked` is the record as it was before the call. The sources may have changed since."""
    if recorded.digest:
        record = after_relist(record, now)
    elif trigger is not Trigger.BACKFILL:  # each such call leaves less, so they cannot loop
        record = replace(record, burst_at=pacing.burst_after_refresh(record, now))
    if record.fingerprint == asked.fingerprint:
        hurried = trigger is Trigger.FORCED
        record = replace(record, recorded=recorded, unwritten=True, hurried=hurried, restored=False)
    return replace(
        record,
        basis=asked.fingerprint,
        is_repair=False,
        forced=record.forced and not asked.forced,
        verified_at=now,
        stale_since=0.0,
        failures=0,
        failure="",
        fix="",
        retry_at=0.0,
        needs_usd=0.0,
        unseen=(),
    )


def needing_stamp(record: Record) -> Record:
    return replace(record, needs_stamp=True)


def after_story_stood(record: Record, recorded: Recorded, unseen: tuple[str, ...]) -> Record:
    """The story was kept for the new sources, with no call."""
    return replace(
        record,
        recorded=recorded,
        basis=record.fingerprint,
        unwritten=True,
        hurried=False,
        needs_stamp=True,
        story_stands=False,
        unseen=unseen,
    )


def with_struck(record: Record, struck: tuple[Claim, ...]) -> Record:
    return replace(record, struck=struck)


def after_failure(record: Record, problem: str, fix: str, now: float) -> Record:
    """A reply that was refused comes with a `fix`, and a call that failed has none."""
    failures = record.failures + 1
    wait = _BACK_OFF[min(failures - bool(fix), len(_BACK_OFF) - 1)]
    stays_forced = record.forced and not wait
    return replace(
        record,
        failures=failures,
        refused=False,
        failed_at=now,
        failure=problem,
        fix=fix or record.fix,
        retry_at=now + wait,
        forced=stays_forced,
        takes_over=record.takes_over if stays_forced else "",
    )


def after_failed_attempt(record: Record, asked: Record) -> Record:
    """`asked` is the record as it was before the call."""
    fix = record.fix if record.fingerprint == asked.fingerprint else ""
    return replace(record, fix=fix)


def counting_failures_of(record: Record, trigger: Trigger) -> Record:
    """Trouble with old sources is counted apart, so that it holds up no news."""
    if record.has_failed_at(trigger):
        return record
    return replace(record, failures=0, failure="", failed_in_backfill=trigger is Trigger.BACKFILL)


def after_objection(record: Record, fix: str) -> Record:
    """It is no failure. The repair follows at once, and is the only one."""
    return replace(record, fix=fix, is_repair=True)


def after_refusal(record: Record, reason: str, now: float) -> Record:
    """The same text would be refused again, so the subject is parked at once."""
    parked = after_failure(replace(record, failures=MAX_FAILURES - 1), reason, "", now)
    return replace(parked, refused=True, retry_at=0.0)


# Writes


def after_write(record: Record, headline_key: str, now: float) -> Record:
    retry_at = 0.0 if record.write_problem else record.retry_at
    return replace(
        record, written_at=now, retry_at=retry_at, write_problem="", headline_key=headline_key
    )


def after_relist(record: Record, now: float) -> Record:
    return replace(record, relist_at=pacing.burst_after_relist(record, now))


def after_correction(record: Record, recorded: Recorded | None) -> Record:
    """`recorded` is the text for its sources, if there still is one."""
    return replace(record, recorded=recorded, unwritten=False, restored=False, takes_over="")


def after_properties(record: Record, values: dict[str, str], ours: Collection[str]) -> Record:
    """We wrote the values of `ours`. An editor's old copy may bring back earlier ones."""
    kept = {key: record.kept_values.get(key, ()) for key in values}
    for key in ours:
        kept[key] = (*(old for old in kept[key] if old != values[key]), values[key])[-_KEPT_VALUES:]
    return replace(record, checked_values=values, kept_values=kept)


def after_properties_found(record: Record, values: dict[str, str]) -> Record:
    """Whoever wrote a block for the same sources gave the properties the same values."""
    return replace(after_properties(record, values, values), checked_values=record.checked_values)


def after_restore(record: Record, subject: Subject, entry: Recorded | None, now: float) -> Record:
    """An earlier text was written again as `entry`, or the block of an empty subject cleared."""
    return replace(
        record,
        recorded=entry or record.recorded,
        burst_at=pacing.burst_after_refresh(record, now),
        restores=record.restores + 1,
        is_repair=False,
        fix="",
        restored=not subject.empty or subject.block is not None,
        forced=record.forced and not subject.empty,
    )


def after_read_back(record: Record) -> Record:
    """Should a write leave its subject stale, the next one counts as a restore, and is the last."""
    return replace(record, unwritten=False, needs_stamp=False)


def after_open_note(record: Record, due_since: float, now: float) -> Record:
    """The longer another program has had the note open, the less often it is tried."""
    return replace(record, open_until=now + min(max(0.05, (now - due_since) / 2), MINUTE))


def after_failed_write(record: Record, problem: str, now: float) -> Record:
    return replace(record, write_problem=problem, retry_at=now + RETRY_FAILED_WRITE)


def allowing_restore(record: Record) -> Record:
    """The block is about to be missing or outdated through no other program's doing."""
    return replace(record, restored=False)


# What the user asks for


def released(record: Record) -> Record:
    """Whoever starts a run or makes a request may just have mended the cause of a hold."""
    return replace(record, retry_at=0.0, write_problem="", restored=False, restores=0, echo=None)


def after_refresh_request(record: Record, takes_over: str, now: float) -> Record:
    return replace(as_stale(record, now), forced=True, takes_over=takes_over)


def after_retry_request(record: Record) -> Record:
    return replace(record, failures=0, failure="")


def after_undo(record: Record, recorded: Recorded) -> Record:
    return replace(record, recorded=recorded, unwritten=True, hurried=True, forced=False)


def after_clock_set_back(record: Record, now: float) -> Record:
    """No wait may last longer than it was meant to."""
    ahead = max(record.verified_at, record.changed_at, record.edited_at, record.failed_at) - now
    if ahead <= MINUTE:
        return record
    past = ("verified_at", "changed_at", "stale_since", "edited_at", "written_at", "failed_at")
    future = ("quiet_at", "burst_at", "relist_at", "retry_at", "open_until")
    return replace(
        record,
        **{field: min(getattr(record, field), now) for field in past},
        **{field: max(getattr(record, field) - ahead, 0) for field in future},
    )
