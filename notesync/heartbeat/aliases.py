"""Writes an alias that the user accepted into its note."""

from notesync.errors import NotesyncError, UnreadableError
from notesync.notes.aliases import with_alias
from notesync.notes.note import Note
from notesync.store.writes import Write
from notesync.vault import Vault
from notesync.watch.scan import read
from notesync.write.recovery import write_all


def planned_write(vault: Vault, path: str, alias: str) -> Write:
    """Raises what keeps the alias out of the note, with its remedy."""
    found = read(f"{vault.root}/{path}") if path in vault.store.subjects else None
    if not found:
        raise NotesyncError(f"{path} is no subject any more.", "Run `notesync suggest` again.")
    if isinstance(found.content, UnreadableError):
        raise found.content
    note = Note(path, found.content, vault.settings)
    return Write(path, found.content, with_alias(note, alias))


def add_alias(vault: Vault, path: str, alias: str) -> None:
    """Whoever asked looks at the note afterwards, so a failure here stops no daemon."""
    vault.look([path])
    try:
        write = planned_write(vault, path, alias)
    except NotesyncError:
        return
    if write.new != write.old:
        write_all(vault.root, vault.store.writes, [write])
        vault.look([path])  # the user's own edit, and so not passed as one of ours
        vault.store.writes.clear([path])
