"""What the user types into a block moves below it. A line that they change stays, as changed."""

import datetime as dt
from collections.abc import Iterator

from msgspec import Struct

from notesync.index.authorship import Authorship, Reading
from notesync.model.calls import Trigger
from notesync.model.records import Summary
from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.model.subjects import Block, Subject
from notesync.notes import block_lines
from notesync.notes.block import make_block
from notesync.notes.block_lines import BlockLine
from notesync.notes.moved_words import corrected_line, hides_text, moved_passages, typed_part
from notesync.plan import record as transitions
from notesync.sources.stamp import keeper_of, stale_stamp
from notesync.sources.story import reply_of
from notesync.text import likeness
from notesync.vault import Vault


class Correction(Struct, frozen=True):
    block: Block
    passages: list[str]  # to go below it
    reply: Reply | None
    takes_out: bool  # some of our lines


def take_correction(vault: Vault, subject: Subject) -> Correction:
    """What the user took out is remembered before the write, which a crash may follow."""
    store, path, shown = vault.store, subject.path, subject.block
    assert shown
    ours = store.history.with_text(path, shown.text)
    assert ours, "an edit of a text that is not on record is held"
    reading = Authorship(store, subject, vault.index.catalog.namesakes).read(shown, ours.block)
    if struck := [line for line in reading.gone if not line.is_corrected]:
        claims = (*store.record(path).struck, *_claims_of(struck, ours.reply, vault.sources(path)))
        store.update(path, transitions.with_struck, tuple(dict.fromkeys(claims)))
    today = dt.date.fromtimestamp(vault.clock())
    parts = [typed_part(each.line, each.typed) for each in reading.amended if each.typed]
    typed = sorted([*reading.typed, *parts], key=lambda line: line.row)
    stamp = stale_stamp(keeper_of(shown)) if reading.is_altered else shown.inputs
    body = block_lines.joined(_lines_that_stay(reading, today), shown.digest)
    return Correction(
        make_block(stamp, body, is_digest=shown.digest),
        moved_passages(shown.body, typed, today),
        ours.reply and _without(ours.reply, reading.gone),
        bool(reading.gone),
    )


def _lines_that_stay(reading: Reading, today: dt.date) -> list[BlockLine]:
    """A corrected headline still leads, and other corrected lines end the story."""
    leading: list[BlockLine] = []
    corrected: list[BlockLine] = []
    for each in reading.amended:
        if not hides_text(each.line.text):
            is_leading = each.before.is_headline and each.before in reading.gone and not leading
            (leading if is_leading else corrected).append(
                corrected_line(each.line, each.before, today)
            )
    items = [line for line in reading.kept if line.is_open_item and line.is_point]
    return [*leading, *(line for line in reading.kept if line not in items), *corrected, *items]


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
    if correction.takes_out:
        store.history.never_restore(path)  # the other summaries may have what was taken out
    summary = Summary(vault.clock(), Trigger.CORRECTION, block, correction.reply)
    store.history.add(path, before.basis if is_latest else "", summary)
    store.update(
        path, transitions.after_correction, store.history.recorded(path, before.fingerprint)
    )
    store.update(path, transitions.after_relist, vault.clock())
