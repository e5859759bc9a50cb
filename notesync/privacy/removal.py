"""Takes private text out of our blocks. It needs no model, and comes before every hold and wait."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from notesync.errors import UnreadableError
from notesync.heartbeat import properties
from notesync.heartbeat.write_back import rewrite
from notesync.index.assess import keep_shown
from notesync.model.records import Cut
from notesync.model.subjects import Block
from notesync.notes import splice
from notesync.notes.block import headline_of
from notesync.notes.note import Note
from notesync.notes.owned import blocks_in, with_each_block
from notesync.plan import record as transitions
from notesync.privacy.withdrawal.sieve import Sieve
from notesync.store.writes import Write
from notesync.vault import Vault
from notesync.watch.scan import read

_RETRY_SECONDS = 5


def remove_withdrawn(vault: Vault, tell: Callable[[str, str], None]) -> None:
    store, now = vault.store, vault.clock()
    with store.transaction():
        due = {
            path: store.cuts.pop(path) for path, cut in [*store.cuts.items()] if cut.retry_at <= now
        }
        writes = [write for path, cut in due.items() if (write := _write_for(vault, path, cut))]
        for write in writes:  # until it is written, so that no crash loses it
            store.cuts[write.path] = replace(due[write.path], retry_at=now + _RETRY_SECONDS)
    if not writes:
        return
    errors = rewrite(vault, writes)
    for write in writes:
        if write.path not in errors:
            store.cuts.pop(write.path, None)
            tell(write.path, "what may not be shown there was taken out of its block")
    store.database.forget_deleted()


def _write_for(vault: Vault, path: str, cut: Cut) -> Write | None:
    store, found = vault.store, read(f"{vault.root}/{path}")
    if not found:
        return None  # if it was moved, it is met again where it is now
    if isinstance(old := found.content, UnreadableError):
        store.cuts[path] = replace(cut, retry_at=vault.clock() + 12 * _RETRY_SECONDS)
        return None
    text = old.decode(errors="surrogateescape")
    blocks = [] if path in store.subjects else [b for b in blocks_in(text) if b.edited]
    owner = store.history.subject_with_text(blocks[0].text) if blocks else ""
    sieve = Sieve(store, path, store.withdrawals, cut.whole, owner)
    if cut.whole and path in store.subjects:
        keep_shown(store, store.subjects[path], vault.clock())

    def sifted(block: Block) -> Block | None:
        left = sieve.sifted(block)
        return left if left.body.strip(" \n>") or not cut.whole else None

    new = with_each_block(text, sifted).encode(errors="surrogateescape")
    with suppress(UnreadableError):
        before, after = (Note(path, data, vault.settings) for data in (old, new))
        new = splice.encode(_without_properties(vault, before, after, sieve, cut))
    if new == old:
        return None
    if path in store.records:
        store.update(path, transitions.allowing_restore)
    return Write(path, old, new)


def _without_properties(vault: Vault, before: Note, after: Note, sieve: Sieve, cut: Cut) -> Note:
    known = properties.ours(vault, before)
    if cut.whole:
        return properties.with_values(after, dict.fromkeys(known, ""), known)
    for key in properties.headline_keys(vault, after.path):
        value = splice.value_of(after, key)
        has_changed = value in known[key] and headline_of(before.block) != headline_of(after.block)
        if value and (has_changed or sieve.has_withdrawn(value)):
            properties.file_if_edited(vault, before, key, sieve.sifted)
            after = splice.with_property(after, key, headline_of(after.block), [value])
    return after
