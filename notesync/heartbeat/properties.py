"""The properties that notesync keeps in a note. A value that it did not write is the user's."""

from collections.abc import Iterable

from notesync.errors import UnreadableError
from notesync.model.subjects import Subject
from notesync.notes import splice
from notesync.notes.block import headline_of
from notesync.notes.note import Note
from notesync.plan.verdict import managed_values
from notesync.vault import Vault


def wanted(vault: Vault, subject: Subject, note: Note) -> dict[str, str]:
    """For the note with its new block. One that is no longer asked for would become a source."""
    record, key = (
        vault.store.record(subject.path),
        vault.settings.kinds[subject.kind].headline_property,
    )
    values = dict.fromkeys([*record.kept_values, record.headline_key], "")
    values |= {key: headline_of(note.block)} | managed_values(
        subject, vault.settings, vault.clock()
    )
    return {key: value for key, value in values.items() if key}


def ours(vault: Vault, note: Note) -> dict[str, set[str]]:
    """The values that we may have written into a note, by property."""
    store, path = vault.store, note.path
    record = store.record(path)
    keys = {kind.headline_property for kind in vault.settings.kinds.values()}
    keys = {*keys, record.headline_key, *(store.meta.properties.get() or ())} - {""}
    past = [summary.block for _, summary in store.history.of(path)] if keys else []
    known = {key: {headline_of(block) for block in (note.block, *past) if block} for key in keys}
    known |= {key: set(values) for key, values in record.kept_values.items()}
    if path in store.subjects and not record.checked_values:
        values = managed_values(store.subjects[path], vault.settings, vault.clock())
        # Nobody types a count of open tasks, so these are from before the state was lost.
        if "open_tasks" in values and all(splice.value_of(note, k) == v for k, v in values.items()):
            known |= {key: {value, *known.get(key, ())} for key, value in values.items()}
    return known


def replaceable(note: Note, known: dict[str, set[str]], keys: Iterable[str]) -> list[str]:
    return [key for key in keys if splice.value_of(note, key) in ("", *known.get(key, ()))]


def with_values(note: Note, values: dict[str, str], known: dict[str, set[str]]) -> Note:
    for key, value in values.items():
        note = splice.with_property(note, key, value, known.get(key, ()))
    return note


def without_ours(note: Note, known: dict[str, set[str]]) -> Note:
    """The note as it would be without notesync."""
    if note.marker_problem or (note.block and note.block.edited):
        raise UnreadableError(note.marker_problem or "the block was edited by hand", "")
    note = with_values(note, dict.fromkeys(known, ""), known)
    return splice.with_block(note, None) if note.block else note
