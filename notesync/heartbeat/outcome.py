"""What the end of an attempt does to a subject's record and history."""

from msgspec.structs import replace

from notesync.index.assess import reconcile
from notesync.model import HOUR
from notesync.model.calls import Call, Outcome, Pause, Trigger
from notesync.model.records import Summary
from notesync.model.replies import Reply
from notesync.model.subjects import Block, Subject
from notesync.notes.block import lines_of, make_block
from notesync.plan import record as transitions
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
    asked, is_update = assignment.record, bool(chosen and not chosen.full)
    store.update(path, transitions.after_reply, asked, recorded, assignment.trigger, is_update, now)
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
    fix = result.error.fix if isinstance(result.error, RejectedError) else ""
    is_deadlock = bool(result.review and result.review.is_deadlocked)
    store.update(path, transitions.after_failure, str(result.error), fix, is_deadlock, now)


def pause_provider(vault: Vault, error: ProviderError, subject: str = "") -> None:
    last, now = vault.pause, vault.clock()
    if last and last.until > now:
        return  # the calls that were in flight together fail together
    count = last.count + 1 if last else 1
    wait = min(max(_FIRST_PAUSE * 2 ** min(count - 1, 10), error.retry_after), HOUR)
    tried = [path for path in (last.tried if last else ()) if path != subject][-_KEPT_TRIED:]
    vault.store.meta.pause.set(Pause(str(error), now + wait, count, (*tried, subject)))
