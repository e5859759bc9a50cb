"""What the user types into a block moves below it, where it is theirs, and the newest source."""

import datetime as dt
from collections.abc import Iterator

from msgspec import Struct

from notesync.model.calls import Trigger
from notesync.model.records import Summary
from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.model.subjects import Block, Subject
from notesync.notes import block_lines
from notesync.notes.block import make_block
from notesync.notes.block_lines import BlockLine
from notesync.notes.moved_words import moved_passages
from notesync.plan import record as transitions
from notesync.sources.story import reply_of
from notesync.text import likeness
from notesync.vault import Vault


class Correction(Struct, frozen=True):
    block: Block  # without the lines that the user changed or deleted
    passages: list[str]  # to go below it
    reply: Reply | None


def take_correction(vault: Vault, subject: Subject) -> Correction:
    """What the user took out is remembered before the write, which a crash may follow."""
    store, path, shown = vault.store, subject.path, subject.block
    assert shown
    ours = store.history.with_text(path, shown.text)
    if ours:
        written = block_lines.split(ours.block.body)
    else:  # a purge has left only the keys of its lines
        spared = store.cuts[path].spared or ()
        written = [line for line in block_lines.split(shown.body, spared) if line.key in spared]
    found = block_lines.split(shown.body, {line.key for line in written})
    untouched = {line.hash for line in written} & {line.hash for line in found}
    # An open item follows its task, which is where it is ticked or deleted.
    kept = [line for line in written if line.hash in untouched or line.is_open_item]
    gone = [line for line in written if line not in kept]
    typed = [line for line in found if line.hash not in untouched]
    reply = _without(ours.reply, gone) if ours and ours.reply else None
    if gone:
        struck = (
            *store.record(path).struck,
            *_claims_of(gone, ours.reply if ours else None, vault.sources(path)),
        )
        store.update(path, transitions.with_struck, tuple(dict.fromkeys(struck)))
    return Correction(
        make_block(
            shown.inputs, block_lines.joined(kept, ours.block.digest if ours else shown.digest)
        ),
        moved_passages(shown.body, typed, written, dt.date.fromtimestamp(vault.clock())),
        reply,
    )


def _without(reply: Reply, gone: list[BlockLine]) -> Reply:
    keys = {line.key for line in gone}
    return reply_of([claim for claim in reply.claims if block_lines.key_of(claim.text) not in keys])


def _claims_of(
    lines: list[BlockLine], reply: Reply | None, sources: list[Source]
) -> Iterator[Claim]:
    """Of a block that came from elsewhere, a line is taken to rest on the source most like it."""
    by_key = {block_lines.key_of(claim.text): claim for claim in (reply.claims if reply else ())}
    for line in lines:
        if line.key in by_key:
            yield by_key[line.key]
        elif sources:
            closest = max(sources, key=lambda source: likeness(source.text, line.text))
            yield Claim(line.text, (closest.id,))


def record(vault: Vault, subject: Subject, correction: Correction) -> None:
    """Once it is written. What is left of the summary takes the place of the whole."""
    store, path, block = vault.store, subject.path, correction.block
    before = store.record(path)
    latest = store.history.recorded(path, before.basis)
    is_latest = bool(block.body and latest and subject.block and latest.text == subject.block.text)
    if before.struck:
        store.history.never_restore(path)  # the other summaries may have what was taken out
    summary = Summary(vault.clock(), Trigger.CORRECTION, block, correction.reply)
    store.history.add(path, before.basis if is_latest else "", summary)
    store.update(
        path, transitions.after_correction, store.history.recorded(path, before.fingerprint)
    )
    store.update(path, transitions.after_relist, vault.clock())
