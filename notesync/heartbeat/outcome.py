"""What the end of an attempt does to a subject's record and history."""

from msgspec.structs import replace

from notesync.index.assess import assess, keep_shown, reconcile
from notesync.model import HOUR
from notesync.model.calls import Call, Outcome, Pause, Trigger
from notesync.model.records import Summary
from notesync.model.replies import Reply
from notesync.model.subjects import Block
from notesync.notes.block import OPEN_ITEM, lines_of, make_block
from notesync.notes.block_lines import split, with_corrected_lines
from notesync.plan import record as transitions
from notesync.sources.changes import Edit, describe, source_of
from notesync.sources.story import story_of, tasks_hash, without_struck
from notesync.store.state import Store
from notesync.summarize import open_items
from notesync.summarize.assignment import Assignment
from notesync.summarize.checks.rewording import in_old_order, is_rewording
from notesync.summarize.citations import Linker
from notesync.summarize.contract import RejectedError
from notesync.summarize.providers import ProviderError, RefusedError
from notesync.summarize.render import render
from notesync.summarize.result import ObjectedError, Result
from notesync.summarize.selection import Selection
from notesync.vault import Vault

KEPT_CHANGES = 100
_FIRST_PAUSE = 30
_KEPT_TRIED = 20


def accept(
    vault: Vault, assignment: Assignment, chosen: Selection | None, reply: Reply, call: Call
) -> Call:
    """Record the reply for the fingerprint as read before the call. A digest has no `chosen`."""
    store, now = vault.store, vault.clock()
    path, fingerprint = assignment.subject.path, assignment.subject.fingerprint
    subject, record = store.subjects[path], store.record(path)
    alive = {source.id for source in assignment.sources}
    struck = tuple(claim for claim in record.struck if alive.issuperset(claim.sources))
    if assignment.kind.lists_open_items:
        reply = story_of(reply, assignment.sources)
    reply = without_struck(reply, struck)
    if assignment.trigger is Trigger.AGE_OUT and assignment.previous:
        reply = in_old_order(reply, assignment.previous)
    block, shown = block_of(vault, assignment, reply, is_digest=chosen is None), subject.block
    outcome = _outcome(assignment, reply, block, shown, record.tainted)
    is_idle = outcome is Outcome.REWORDED and assignment.trigger is Trigger.AGE_OUT
    if shown and shown.body and outcome is Outcome.UNCHANGED:
        block = shown
    elif is_idle and assignment.previous and record.recorded:
        block, reply = store.history.get(record.recorded.id).block, assignment.previous
    call = replace(call, outcome=outcome)
    if call.trigger is Trigger.SOURCES and _are_only_possible(assignment.edits):
        call = replace(call, trigger=Trigger.POSSIBLE)
    asked, unread = assignment.record, assignment.unread_after(chosen) if chosen else None
    summary = replace(
        summary_of(assignment, block, reply, call, now),
        changed=outcome is not Outcome.UNCHANGED and not is_idle,
        left_out=chosen.left_out if chosen else 0,
        cut=len(chosen.cut) if chosen else 0,
        is_partial=bool(unread),
    )
    keep_shown(store, subject, now)
    recorded = store.history.add(path, fingerprint, summary)
    store.history.set_basis(path, assignment.sources)
    is_still_sure_only = asked.is_sure_only and assignment.trigger is Trigger.BACKFILL
    is_sure_only = is_still_sure_only or not assignment.gets_possible
    store.update(path, transitions.with_unread, unread, is_sure_only)
    store.update(path, transitions.with_struck, struck)
    store.update(path, transitions.after_reply, asked, recorded, assignment.trigger, now)
    if subject.fingerprint != fingerprint:
        assess(store, vault.settings, path, now)  # the story may stand for the newer sources too
        return call
    has_read_all = asked.unread_count and not unread  # until now its stamp was stale
    if (has_read_all or (store.meta.keepers.get() or set()) - {vault.machine}) and block.body:
        store.update(path, transitions.needing_stamp)
    store.update(path, transitions.after_listing, tasks_hash(assignment.sources))
    reconcile(store, path, now)
    return call


def _are_only_possible(edits: list[Edit]) -> bool:
    return bool(edits) and not any(source and source.is_sure for edit in edits for source in edit)


def linker(vault: Vault) -> Linker:
    has_wikilinks = bool(vault.store.meta.has_wikilinks.get())
    return Linker(vault.index.catalog.namesakes, vault.settings.editor, has_wikilinks)


def block_of(vault: Vault, assignment: Assignment, story: Reply, is_digest: bool) -> Block:
    sources, subject = {source.id: source for source in assignment.sources}, assignment.subject
    said = open_items.shown(story, assignment, is_digest)
    body = render(said, sources, subject.path, linker(vault), is_digest)
    if subject.block and not subject.is_overview:
        body = with_corrected_lines(body, subject.block.body, is_digest)
    return (
        make_block(subject.fingerprint, body, is_digest)
        if body
        else Block("", "", "", digest=is_digest)
    )


def summary_of(
    assignment: Assignment, block: Block, reply: Reply, call: Call, now: float
) -> Summary:
    """For the history. The changes that it or its forerunner cites come first, and tasks last."""
    claims = (*reply.claims, *(assignment.previous.claims if assignment.previous else ()))
    cited, unseen = {each for claim in claims for each in claim.sources}, assignment.record.unseen

    def rank(edit: Edit) -> tuple[bool, bool]:
        return not any(s and s.id in cited for s in edit), bool(source_of(edit).task)

    edits = [edit for edit in assignment.edits if edit[0] or source_of(edit).id not in unseen]
    return Summary(
        now,
        assignment.trigger,
        block,
        reply,
        changes=tuple(map(describe, sorted(edits, key=rank)[:KEPT_CHANGES])),
        change_count=len(edits),
        source_count=len(assignment.sources),
        call=call,
    )


def _outcome(
    assignment: Assignment, reply: Reply, block: Block, shown: Block | None, tainted: bool
) -> Outcome:
    if not block.body and not (shown and shown.body):
        return Outcome.UNCHANGED
    if shown and not shown.edited and shown.digest == block.digest:
        has_same_words = _keys(shown) == _keys(block)
        # After a purge even a citation's target may be private.
        if shown.body == block.body or (has_same_words and not tainted):
            return Outcome.UNCHANGED
    has_same_items = not shown or _items(shown) == _items(block)
    if assignment.previous and has_same_items and is_rewording(assignment.previous, reply):
        return Outcome.REWORDED
    return Outcome.CHANGED


def _keys(block: Block) -> list[str]:
    return [line.key for line in split(block.body)]


def _items(block: Block) -> list[str]:
    return [line for line in lines_of(block.body) if line.startswith(OPEN_ITEM)]


def fail(store: Store, path: str, result: Result, now: float) -> None:
    if isinstance(result.error, RefusedError):
        store.update(path, transitions.after_refusal, str(result.error), now)
        return
    fix = result.error.fix if isinstance(result.error, RejectedError) else ""
    if isinstance(result.error, ObjectedError):
        store.update(path, transitions.after_objection, fix)
    else:
        store.update(path, transitions.after_failure, str(result.error), fix, now)


def pause_provider(vault: Vault, error: ProviderError, subject: str = "") -> None:
    last, now = vault.pause, vault.clock()
    if last and last.until > now:
        return  # the calls that were in flight together fail together
    count = last.count + 1 if last else 1
    wait = min(max(_FIRST_PAUSE * 2 ** min(count - 1, 10), error.retry_after), HOUR)
    tried = [path for path in (last.tried if last else ()) if path != subject][-_KEPT_TRIED:]
    vault.store.meta.pause.set(Pause(str(error), now + wait, count, (*tried, subject)))
