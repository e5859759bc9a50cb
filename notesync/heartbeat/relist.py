"""A refresh that needs no call: the story stays, and code rewrites the open items."""

from msgspec.structs import replace

from notesync.heartbeat.outcome import block_of, linker, summary_of
from notesync.model.calls import Call, Outcome, Trigger
from notesync.model.subjects import Block, Subject
from notesync.notes import block_lines
from notesync.notes.block import make_block
from notesync.plan import record as transitions
from notesync.sources import story
from notesync.sources.stamp import stale_stamp, stamp
from notesync.summarize import render
from notesync.summarize.assignment import Assignment
from notesync.summarize.open_items import open_items
from notesync.vault import Vault


def relisted(vault: Vault, subject: Subject) -> Block | None:
    """The block to write. It is on record from here on, like the reply to a call."""
    store, path, now = vault.store, subject.path, vault.clock()
    assignment = vault.assignment(subject, Trigger.SOURCES)
    ids = story.new_ids(store.history.basis(path), assignment.sources)
    call = Call(now, path, subject.kind, Trigger.SOURCES, "", Outcome.NO_CALL)
    if assignment.record.story_stands:
        block = _for_new_sources(vault, assignment, ids, call)
    else:
        block = _until_the_next_call(vault, assignment, ids)
        store.history.add(
            path, "", replace(summary_of(assignment, block, story.NO_STORY, call, now), reply=None)
        )
    store.ledger.add(call)
    store.update(path, transitions.after_relist, now)
    return block if block.body else None


def _for_new_sources(
    vault: Vault, assignment: Assignment, ids: dict[str, str], call: Call
) -> Block:
    store, subject, record = vault.store, assignment.subject, assignment.record
    claims = (assignment.previous or story.NO_STORY).claims
    told = story.reply_of([story.cited_anew(claim, ids) for claim in claims])
    block = block_of(vault, assignment, told, is_digest=False)
    summary = summary_of(assignment, block, told, call, call.at)
    unread = record.unread and {ids[old]: at for old, at in record.unread.items() if old in ids}
    store.update(subject.path, transitions.with_unread, unread, record.is_sure_only)
    summary = replace(summary, is_partial=bool(unread))
    recorded = store.history.add(subject.path, subject.fingerprint, summary)
    store.history.set_basis(subject.path, assignment.sources)
    same = {new for old, new in ids.items() if old not in record.unseen}
    unseen = tuple(source.id for source in assignment.sources if source.id not in same)
    struck = tuple(story.cited_anew(claim, ids) for claim in record.struck)
    store.update(subject.path, transitions.with_struck, struck)
    store.update(subject.path, transitions.after_story_stood, recorded, unseen)
    vault.index.mark_overviews_stale()
    return replace(block, inputs=stamp(subject, store.record(subject.path), vault.machine))


def _until_the_next_call(vault: Vault, assignment: Assignment, ids: dict[str, str]) -> Block:
    """The story as it stands in the note, less what rests on changed tasks or deleted lines."""
    shown, path = assignment.subject.block, assignment.subject.path
    assert shown
    changed = {old.id for old, _ in assignment.edits if old and old.task and old.id not in ids}
    claims = assignment.previous.claims if assignment.previous else ()
    doubted = {block_lines.key_of(claim.text) for claim in claims if changed & set(claim.sources)}
    orphans = story.orphans(assignment.previous or story.NO_STORY, assignment.edits)
    doubted.update(block_lines.key_of(claim.text) for claim in orphans)
    kept = [
        line
        for line in block_lines.split(shown.body)
        if not (line.is_open_item or line.key in doubted)
    ]
    items = open_items(assignment, " ".join(line.text for line in kept), shown.digest)
    items = items if assignment.kind.lists_open_items else []
    lines = (
        block_lines.joined(kept, False).split("\n") if kept else [*map(render.headline, items[:1])]
    )
    sources, links = {source.id: source for source in assignment.sources}, linker(vault)
    lines += [render.point(item, sources, path, links) for item in items[0 if kept else 1 :]]
    return make_block(
        stale_stamp(vault.machine), block_lines.body_of(lines, shown.digest), shown.digest
    )
