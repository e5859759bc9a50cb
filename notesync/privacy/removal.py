"""Takes private text out of our blocks. It needs no model, and comes before every hold and wait."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from notesync.errors import UnreadableError
from notesync.formats import is_note
from notesync.heartbeat import properties
from notesync.heartbeat.outcome import keep_replaced
from notesync.heartbeat.write_back import rewrite
from notesync.model.records import Cut
from notesync.notes import block_lines, splice
from notesync.notes.block import headline_of
from notesync.notes.note import Note
from notesync.notes.owned import owned_blocks, without_lines
from notesync.plan import record as transitions
from notesync.privacy.withdrawal.late_marks import telling_words
from notesync.privacy.withdrawal.withdraw import blocks_in
from notesync.sources.stamp import stale_stamp
from notesync.store.writes import Write
from notesync.vault import Vault
from notesync.watch.scan import read

_RETRY_SECONDS = 5


def remove_withdrawn(vault: Vault, tell: Callable[[str, str], None]) -> None:
    """A cut is kept until its subject has a new summary: an old copy may bring the lines back."""
    store, now = vault.store, vault.clock()
    writes = []
    _follow_moves(vault)
    for path, cut in list(store.cuts.items()):
        if cut.done_for and (
            cut.whole or path not in store.subjects or not store.record(path).tainted
        ):
            del store.cuts[path]
        elif cut.done_for != (store.files.hash(path) or path.encode()) and cut.retry_at <= now:
            writes += _write_for(vault, path, cut)
    errors = rewrite(vault, writes) if writes else {}
    for write in writes:
        if write.path in errors:
            store.cuts[write.path] = replace(
                store.cuts[write.path], done_for=b"", retry_at=now + _RETRY_SECONDS
            )
        else:
            tell(write.path, "what may not be shown there was taken out of its block")
    if writes:
        store.database.forget_deleted()


def _follow_moves(vault: Vault) -> None:
    """A note may have been moved while its cut had to wait."""
    store = vault.store
    for old, cut in list(store.cuts.items()):
        if not cut.done_for and not (vault.root / old).exists():
            for path in filter(is_note, store.files.stamps):
                if any(block.text in cut.texts for block in blocks_in(vault.root, path)):
                    store.cuts[path] = cut


def _write_for(vault: Vault, path: str, cut: Cut) -> list[Write]:
    store, found = vault.store, read(f"{vault.root}/{path}")
    if found and isinstance(found.content, UnreadableError):
        store.cuts[path] = replace(cut, done_for=b"", retry_at=vault.clock() + 12 * _RETRY_SECONDS)
        return []
    store.cuts[path] = replace(cut, done_for=store.files.hash(path) or path.encode())
    old = found.content if found and isinstance(found.content, bytes) else b""
    text = old.decode(errors="surrogateescape")
    lines = cut.lines | (_all_of_ours(vault, path, text) if cut.whole else {})
    stamp = stale_stamp(store.record(path).keeper or vault.machine)
    new = without_lines(text, lines, cut.whole, stamp).encode(errors="surrogateescape")
    with suppress(UnreadableError):
        new = _without_properties(
            vault, Note(path, old, vault.settings), Note(path, new, vault.settings), cut
        )
    if new == old:
        return []
    if path in store.records:
        store.update(path, transitions.allowing_restore)
    return [Write(path, old, new)]


def _all_of_ours(vault: Vault, path: str, text: str) -> dict[str, str]:
    """In a hand-edited block, they are the lines on record and those made from them."""
    store = vault.store
    if path in store.subjects:
        keep_replaced(store, store.subjects[path], vault.clock())
    past = [summary.block for _, summary in store.history.of(path) if not summary.block.edited]
    written = [line for block in past for line in block_lines.split(block.body)]
    known = {line.key: "" for line in written}
    if path not in store.subjects:
        return known  # no copy of the edit is kept, so only what is surely ours can go
    lines = [line for block in owned_blocks(text) for line in block_lines.split(block.body, known)]
    for line in lines:
        if before := block_lines.forerunner(line, written):
            known[line.key] = block_lines.typed_into(before, line, telling_words(before.text))
        elif line.is_like_ours and not written:
            known[line.key] = ""
    return known


def _without_properties(vault: Vault, before: Note, after: Note, cut: Cut) -> bytes:
    known = properties.ours(vault, before)
    values = {key: splice.value_of(after, key) for key in known}
    if cut.whole:
        return splice.encode(properties.with_values(after, dict.fromkeys(known, ""), known))
    keys = {key: block_lines.key_of(value) for key, value in values.items()}
    gone = {
        key: cut.lines[line] or headline_of(after.block)
        for key, line in keys.items()
        if line in cut.lines
    }
    return splice.encode(properties.with_values(after, gone, {key: {values[key]} for key in gone}))
