"""Takes notesync out of a vault: each note becomes what it would have been without it."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from notesync.errors import UnreadableError
from notesync.formats import is_note
from notesync.heartbeat import properties
from notesync.heartbeat.mending import mended
from notesync.heartbeat.upkeep import catch_up
from notesync.index.assess import keep_shown
from notesync.notes import splice
from notesync.notes.note import Note
from notesync.notes.regions import MARKER
from notesync.plan import record as transitions
from notesync.store.disk import is_link
from notesync.store.writes import Write
from notesync.text import content_hash
from notesync.vault import Vault
from notesync.watch.scan import read
from notesync.write.in_place import ChangedError, explain, remove
from notesync.write.recovery import write_all


class Plan(Struct):
    writes: list[Write] = []
    kept: dict[str, str] = {}  # why, by path


def plan(vault: Vault) -> Plan:
    catch_up(vault)
    found = Plan()
    for path, old in _notes(vault.root):
        is_known = path in vault.store.records
        if isinstance(old, UnreadableError):
            if is_known:
                found.kept[path] = str(old)
        elif is_known or b"notesync" in old:
            try:
                if (write := _cleaning(vault, path, old)).new != old:
                    found.writes.append(write)
            except UnreadableError as error:
                if MARKER.search(old.decode(errors="replace")):
                    found.kept[_as_utf8(path)] = str(error)
    return found


def _cleaning(vault: Vault, path: str, old: bytes) -> Write:
    if _as_utf8(path) != path:  # the recovery record could not name it
        raise UnreadableError("Its name is not UTF-8.", "Rename it.")
    note = Note(path, mended(vault, path, old) or old, vault.settings)
    cleaned = properties.without_ours(note, properties.ours(vault, note))
    return Write(path, old, splice.encode(cleaned))


def _as_utf8(path: str) -> str:
    return path.encode(errors="replace").decode()


def _notes(root: Path) -> Iterator[tuple[str, bytes | UnreadableError]]:
    """Private and ignored ones too, for they may have got a block before they were."""
    for folder, folders, names in os.walk(root):
        shown = (name for name in folders if not name.startswith("."))
        folders[:] = sorted(name for name in shown if not is_link(Path(folder, name).lstat()))
        prefix = "".join(part + "/" for part in Path(folder).relative_to(root).parts)
        for name in sorted(names):
            file = os.path.join(folder, name)
            is_plain_file = os.path.isfile(file) and not os.path.islink(file)
            if is_note(name) and is_plain_file and (found := read(file)):
                yield prefix + name, found.content


def carry_out(vault: Vault, plan: Plan) -> dict[str, str]:
    """Returns what went wrong, by path."""
    store, now = vault.store, vault.clock()
    with store.transaction():
        for write in plan.writes:
            if write.path in store.subjects:
                keep_shown(store, store.subjects[write.path], now)
                store.update(write.path, transitions.allowing_restore)
                store.update(write.path, transitions.after_properties, {}, ())
    errors = write_all(vault.root, store.writes, plan.writes)
    own = {write.path: content_hash(write.new) for write in plan.writes}
    errors |= _remove_created(vault, [write for write in plan.writes if write.path not in errors])
    vault.index.take_in(own.keys(), now, own)
    store.writes.clear(own)
    return {path: explain(error) for path, error in errors.items()}


def _remove_created(vault: Vault, cleaned: list[Write]) -> dict[str, Exception]:
    """A note that notesync created goes too, if nothing in it is the user's."""
    created = vault.store.meta.created.get() or set()
    errors: dict[str, Exception] = {}
    for write in cleaned:
        if write.path in created and write.new == splice.blank(write.path, vault.settings):
            try:
                remove(vault.root / write.path, write.new)
            except (OSError, ChangedError) as error:
                errors[write.path] = error
    # Whatever bears one of these names from now on is the user's.
    vault.store.meta.created.set(created - {write.path for write in cleaned} or None)
    return errors
