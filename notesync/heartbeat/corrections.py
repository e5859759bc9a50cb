"""What the user types into a block moves below it, where it is theirs, and the newest source."""

import datetime as dt

from msgspec import Struct

from notesync.model.calls import Trigger
from notesync.model.records import Summary
from notesync.model.replies import Claim, Reply
from notesync.model.subjects import Block, Subject
from notesync.notes import block_lines, tasks
from notesync.notes.block import make_block
from notesync.notes.block_lines import BlockLine
from notesync.plan import record as transitions
from notesync.sources.story import reply_of
from notesync.vault import Vault


class Correction(Struct, frozen=True):
    block: Block  # without the lines that the user changed or deleted
    words: list[str]  # to go below it
    reply: Reply | None
    struck: tuple[Claim, ...]


def correction_of(vault: Vault, subject: Subject) -> Correction:
    shown, today = subject.block, dt.date.fromtimestamp(vault.clock())
    ours = shown and vault.store.history.with_text(subject.path, shown.text)
    assert shown and ours
    written = block_lines.split(ours.block.body)
    known = {line.key for line in written}
    found = block_lines.split(shown.body, known)
    left = {line.key for line in found}
    # An open item follows its task, which is where it is ticked or deleted.
    kept = [line for line in written if line.key in left or line.is_open_item]
    claims = ours.reply.claims if ours.reply else [Claim(line.text, ()) for line in written]
    gone = known.difference(line.key for line in kept)
    struck = tuple(claim for claim in claims if block_lines.key_of(claim.text) in gone)
    return Correction(
        make_block(shown.inputs, block_lines.joined(kept, ours.block.digest)),
        [_dated(line, today) for line in found if line.key not in known],
        ours.reply and reply_of([claim for claim in claims if claim not in struck]),
        struck,
    )


def _dated(line: BlockLine, today: dt.date) -> str:
    is_task = line.is_point and tasks.MARK.match(line.text)
    return f"- {line.text}" if is_task else f"{today}: {line.text}"


def record(vault: Vault, subject: Subject, correction: Correction) -> None:
    """Once it is written. What is left of the summary takes the place of the whole."""
    store, path, block = vault.store, subject.path, correction.block
    before = store.record(path)
    latest = store.history.recorded(path, before.basis)
    is_latest = bool(block.body and latest and subject.block and latest.text == subject.block.text)
    summary = Summary(vault.clock(), Trigger.CORRECTION, block, correction.reply)
    entry = store.history.add(path, before.basis if is_latest else "", summary)
    is_current = is_latest and before.basis == before.fingerprint
    store.update(path, transitions.with_struck, (*before.struck, *correction.struck))
    store.update(path, transitions.after_correction, entry if is_current else before.recorded)
    store.update(path, transitions.after_relist, vault.clock())
