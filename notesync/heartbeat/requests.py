"""What the user has asked for: `refresh`, `retry`, `undo` or an alias."""

from notesync.heartbeat.aliases import add_aliases
from notesync.index.assess import keep_shown, reconcile
from notesync.model.calls import Trigger
from notesync.model.records import Summary
from notesync.model.subjects import Block, Subject
from notesync.notes.block import make_block
from notesync.notes.block_lines import joined, split, with_corrected_lines
from notesync.plan import record as transitions
from notesync.plan.verdict import hand_edit
from notesync.store.inbox import Request
from notesync.vault import Vault


def carry_out(vault: Vault, request: Request) -> None:
    if request.action == "alias":
        add_aliases(vault, list(zip(request.paths, request.aliases, strict=False)))
        return
    store = vault.store
    vault.look(request.paths)
    with store.transaction():
        store.meta.pause.set(None)
        for subject in [store.subjects[path] for path in request.paths if path in store.subjects]:
            store.update(subject.path, transitions.released)
            match request.action:
                case "refresh":
                    asked = transitions.after_refresh_request
                    store.update(subject.path, asked, request.takes_over, vault.clock())
                case "retry":
                    store.update(subject.path, transitions.after_retry_request)
                case "undo":
                    _undo(vault, subject)
        vault.index.mark_overviews_stale()
    vault.look(())


def _undo(vault: Vault, subject: Subject) -> None:
    store, now = vault.store, vault.clock()
    if not (previous := previous_entry(vault, subject)):
        return
    entry, earlier = previous
    keep_shown(store, subject, now)
    block = make_block(
        subject.fingerprint, _with_items_of(subject.block, earlier.block), earlier.block.digest
    )
    summary = Summary(now, Trigger.UNDO, block, earlier.reply, undoes_to=entry)
    recorded = store.history.add(subject.path, subject.fingerprint, summary)
    store.update(subject.path, transitions.after_undo, recorded)
    reconcile(store, subject.path, now)


def _with_items_of(shown: Block | None, earlier: Block) -> str:
    """Only the story goes back. The tasks are as they are."""
    items = [
        line for line in split(shown.body if shown else "") if line.is_open_item and line.is_point
    ]
    story = [line for line in split(earlier.body) if not line.is_open_item]
    if earlier.edited:
        return earlier.body
    body = joined(story + items, earlier.digest)
    return with_corrected_lines(body, shown.body if shown else "", earlier.digest)


def _story(block: Block | None) -> list[str]:
    lines = split(block.body if block else "")
    return [line.key for line in lines if not (line.is_open_item or line.is_corrected)]


def previous_entry(vault: Vault, subject: Subject) -> tuple[int, Summary] | None:
    """The summary that came before the one in the note. Each undo goes one further back."""
    if subject.empty or hand_edit(subject):
        return None
    entries, was_moved = [], False
    for entry, summary in vault.store.history.of(subject.path):
        # The words of an edit that was moved below the block are in the note already.
        if _story(summary.block) and not (summary.block.edited and was_moved):
            entries.append((entry, summary))
        was_moved = summary.trigger is Trigger.CORRECTION
    shown = _story(subject.block)
    same = [summary.undoes_to or n for n, summary in entries if _story(summary.block) == shown]
    earlier = (entry for entry in entries if not same or entry[0] < same[0])
    return next((entry for entry in earlier if _story(entry[1].block) != shown), None)
