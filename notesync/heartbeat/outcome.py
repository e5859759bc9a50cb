"""What the end of an attempt does to a subject's record and history."""

from msgspec.structs import replace

from notesync.index.assess import reconcile
from notesync.model import (
    HOUR,
    MINUTE,
    Block,
    Call,
    Outcome,
    Pause,
    Reply,
    Subject,
    Summary,
    Trigger,
)
from notesync.notes.block import lines_of, make_block
from notesync.plan import pacing
from notesync.plan.verdict import MAX_FAILURES
from notesync.sources.changes import describe
from notesync.store.state import Store
from notesync.summarize.assignment import Assignment
from notesync.summarize.checks.rewording import is_rewording
from notesync.summarize.contract import RejectedError
from notesync.summarize.providers import ProviderError
from notesync.summarize.render import Linker, render
from notesync.summarize.result import Result
from notesync.summarize.selection import Selection
from notesync.vault import Vault

KEPT_CHANGES = 20
# After each failure. A reply that was only refused is asked for again at once, with the fix.
_BACK_OFF = (0, MINUTE, 5 * MINUTE, 30 * MINUTE, HOUR)
_FIRST_PAUSE = 30
_KEPT_TRIED = 20


def accept(
    vault: Vault, assignment: Assignment, chosen: Selection | None, reply: Reply, call: Call
) -> Call:
    """Record the reply for the fingerprint as read before the call. A digest has no `chosen`."""
    store, now = vault.store, vault.clock()
    path, fingerprint = assignment.subject.path, assignment.subject.fingerprint
    subject, record = store.subjects[path], store.record(path)
    linker = Linker(vault.index.catalog.namesakes, vault.settings.editor.logseq)
    body = render(reply, {s.id: s for s in assignment.sources}, path, linker, chosen is None)
    block, shown = make_block(fingerprint, body), subject.block
    outcome = _outcome(assignment, reply, block, shown, record.tainted)
    is_idle = outcome is Outcome.REWORDED and assignment.trigger is Trigger.AGE_OUT
    if shown and outcome is Outcome.UNCHANGED:
        block = shown
    elif is_idle and assignment.previous and record.recorded:
        block, reply = store.history.get(record.recorded.id).block, assignment.previous
    call = replace(call, outcome=outcome)
    summary = Summary(
        now,
        assignment.trigger,
        block,
        reply,
        changed=outcome is not Outcome.UNCHANGED and not is_idle,
        changes=tuple(map(describe, assignment.edits[:KEPT_CHANGES])),
        change_count=len(assignment.edits),
        source_count=len(assignment.sources),
        left_out=chosen.left_out if chosen else 0,
        cut=len(chosen.cut) if chosen else 0,
        call=call,
    )
    keep_replaced(store, subject, now)
    recorded = store.history.add(path, fingerprint, summary)
    store.history.set_basis(path, assignment.sources)
    if record.fingerprint == fingerprint:
        hurried = assignment.trigger is Trigger.FORCED
        record = replace(record, recorded=recorded, unwritten=True, hurried=hurried, restored=False)
    store.records[path] = replace(
        pacing.after_refresh(record, now),
        basis=fingerprint,
        updates=record.updates + 1 if chosen and not chosen.full else 0,
        forced=record.forced and not assignment.record.forced,
        verified_at=now,
        stale_since=0.0,
        failures=0,
        failure="",
        fix="",
        retry_at=0.0,
        needs_usd=0.0,
    )
    reconcile(store, path, now)
    return call


def _outcome(
    assignment: Assignment, reply: Reply, block: Block, shown: Block | None, tainted: bool
) -> Outcome:
    if shown and not shown.edited and shown.digest == block.digest:
        has_same_words = lines_of(shown.body) == lines_of(block.body)
        # After a purge even a citation's target may be private.
        if shown.body == block.body or (has_same_words and not tainted):
            return Outcome.UNCHANGED
    if assignment.previous and is_rewording(assignment.previous, reply):
        return Outcome.REWORDED
    return Outcome.CHANGED


def keep_replaced(store: Store, subject: Subject, now: float) -> None:
    """Put a block that is about to go into the history, unless it is there or has been purged."""
    block, path = subject.block, subject.path
    if not block or not block.body:
        return
    if block.edited:
        if all(summary.block != block for _, summary in store.history.of(path)):
            store.history.add(path, "", Summary(now, Trigger.HAND_EDIT, block))
    elif not store.record(path).tainted and not store.history.has_text(path, block.text):
        # Another machine's summary can arrive before its sources do, and is then restored.
        stamped = "" if block.inputs.startswith(subject.fingerprint) else block.inputs
        store.history.add(path, stamped, Summary(now, Trigger.FOUND, block))


def fail(store: Store, path: str, result: Result, now: float) -> None:
    record, error = store.record(path), result.error
    was_refused = isinstance(error, RejectedError)
    is_deadlocked = result.review and result.review.is_deadlocked
    failures = max(record.failures + 1, MAX_FAILURES if is_deadlocked else 0)
    wait = _BACK_OFF[min(failures - was_refused, len(_BACK_OFF) - 1)]
    stays_forced = record.forced and not wait
    store.remember(
        path,
        failures=failures,
        failed_at=now,
        failure=error.problem if isinstance(error, RejectedError) else str(error),
        fix=error.fix if isinstance(error, RejectedError) else record.fix,
        retry_at=now + wait,
        forced=stays_forced,
        takes_over=record.takes_over if stays_forced else "",
    )


def pause_provider(vault: Vault, error: ProviderError, subject: str = "") -> None:
    last, now = vault.pause, vault.clock()
    if last and last.until > now:
        return  # the calls that were in flight together fail together
    count = last.count + 1 if last else 1
    wait = min(max(_FIRST_PAUSE * 2 ** min(count - 1, 10), error.retry_after), HOUR)
    tried = [path for path in (last.tried if last else ()) if path != subject][-_KEPT_TRIED:]
    vault.store.meta.set("pause", Pause(str(error), now + wait, count, (*tried, subject)))
