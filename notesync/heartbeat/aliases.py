"""Writes an alias that the user accepted into its note."""

from contextlib import suppress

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


def add_aliases(vault: Vault, aliases: list[tuple[str, str]]) -> None:
    """Each after its note. Whoever asked looks afterwards, so a failure here stops no daemon."""
    paths = [path for path, _ in aliases]
    vault.look(paths)
    for path, alias in aliases:
        with suppress(NotesyncError):
            write = planned_write(vault, path, alias)
            if write.new != write.old:
                write_all(vault.root, vault.store.writes, [write])
                vault.store.writes.clear([path])
    vault.look(paths)  # the user's own edits, and so not passed as ours
