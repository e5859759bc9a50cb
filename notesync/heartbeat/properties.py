"""The properties that notesync keeps in a note. A value that it did not write is the user's."""

from collections.abc import Callable, Iterable
from textwrap import wrap

from msgspec.structs import replace

from notesync.errors import UnreadableError
from notesync.model.calls import Trigger
from notesync.model.records import Summary
from notesync.model.subjects import Block, Subject
from notesync.notes import splice
from notesync.notes.block import headline_of
from notesync.notes.edited_lines import closeness, hashes_of
from notesync.notes.note import Note
from notesync.plan.verdict import managed_values
from notesync.privacy.text.secrets import masked
from notesync.text import short_hash
from notesync.vault import Vault

_TAG_CHARS = 3
_LIKE_OURS = 0.3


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


def headline_keys(vault: Vault, path: str) -> set[str]:
    keys = {kind.headline_property for kind in vault.settings.kinds.values()}
    keys.update((vault.store.record(path).headline_key, *(vault.store.meta.properties.get() or ())))
    return keys - {""}


def ours(vault: Vault, note: Note) -> dict[str, set[str]]:
    """The values that we may have written into a note, by property."""
    store, path = vault.store, note.path
    record, keys = store.record(path), headline_keys(vault, path)
    headlines = _headlines(vault, note) if keys else set()
    known = {key: set(headlines) for key in keys}
    known |= {key: set(values) for key, values in record.kept_values.items()}
    tags = wrap(note.block.keeps, _TAG_CHARS) if note.block else []
    for key in keys:  # a headline stays ours when a word of it is changed
        if (_tag(key) in tags or key == record.headline_key) and _made_from(note, key, headlines):
            known[key].add(splice.value_of(note, key))
    for key in {key for kind in vault.settings.kinds.values() for key in kind.properties}:
        if _tag(key, value := splice.value_of(note, key)) in tags:
            known.setdefault(key, set()).add(value)
    if path in store.subjects and not record.checked_values:
        values = managed_values(store.subjects[path], vault.settings, vault.clock())
        # Nobody types a count of open tasks, so these are from before the state was lost.
        if "open_tasks" in values and all(splice.value_of(note, k) == v for k, v in values.items()):
            known |= {key: {value, *known.get(key, ())} for key, value in values.items()}
    return known


def _headlines(vault: Vault, note: Note) -> set[str]:
    past = [summary.block for _, summary in vault.store.history.of(note.path)]
    return {headline_of(block) for block in (note.block, *past) if block}


def _made_from(note: Note, key: str, headlines: Iterable[str]) -> bool:
    said = hashes_of(splice.value_of(note, key))
    return any(closeness(hashes_of(headline), said) >= _LIKE_OURS for headline in headlines)


def _tag(key: str, value: str = "") -> str:
    return short_hash(f"{key}: {value}")[:_TAG_CHARS]


def with_tags(note: Note, keys: Iterable[str], headline_key: str) -> Note:
    """The marker says which values are ours, for another machine or a new state."""
    if not note.block or not note.block.body:
        return note
    values = {key: value for key in keys if (value := splice.value_of(note, key))}
    tags = "".join(_tag(k, "" if k == headline_key else v) for k, v in sorted(values.items()))
    is_tagged = tags == note.block.keeps
    return note if is_tagged else splice.with_block(note, replace(note.block, keeps=tags))


def file_if_edited(
    vault: Vault, note: Note, key: str, sift: Callable[[Block], Block] = lambda block: block
) -> None:
    """A headline property that is about to be overwritten, if the user has changed a word of it."""
    value = splice.value_of(note, key)
    if value and value not in _headlines(vault, note):
        block = sift(Block("", "", f"> **{masked(value)}**", edited=True))
        if block.body:
            vault.store.history.add(note.path, "", Summary(vault.clock(), Trigger.HAND_EDIT, block))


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
