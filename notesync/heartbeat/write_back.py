"""Puts recorded summaries into their notes."""

from collections.abc import Callable

from msgspec.structs import replace

from notesync.errors import UnreadableError
from notesync.heartbeat import corrections, properties
from notesync.heartbeat.corrections import Correction, take_correction
from notesync.heartbeat.outcome import KEPT_CHANGES
from notesync.heartbeat.relist import relisted
from notesync.index.assess import keep_shown
from notesync.model.calls import Trigger
from notesync.model.records import Recorded, Summary
from notesync.model.subjects import Block, Subject
from notesync.notes import splice
from notesync.notes.block import NOTHING_TO_REPORT, make_block
from notesync.notes.moved_words import may_hide_text
from notesync.notes.note import Note
from notesync.plan import record as transitions
from notesync.plan.picking import Work
from notesync.plan.verdict import Action, Verdict, managed_values
from notesync.sources.changes import describe, diff
from notesync.sources.stamp import stamp
from notesync.sources.story import tasks_hash
from notesync.store.writes import Write
from notesync.text import content_hash
from notesync.vault import Vault
from notesync.watch.scan import read
from notesync.write.in_place import ChangedError
from notesync.write.recovery import write_all


def deliver(vault: Vault, queue: list[Work], tell: Callable[[str, str], None]) -> None:
    store, now = vault.store, vault.clock()
    writes: list[Write] = []
    errors: dict[str, Exception] = {}
    corrected: dict[str, Correction] = {}
    written: dict[str, list[str]] = {}  # the properties that are ours, by note
    replaces_private_text = any(store.record(subject.path).tainted for subject, _ in queue)
    with store.transaction():
        for subject, verdict in queue:
            try:
                old, note = _as_judged(vault, subject.path)
                if verdict.action is Action.CORRECT:
                    corrected[subject.path] = correction = take_correction(vault, subject)
                    if not any(map(may_hide_text, correction.passages)):  # the note keeps those
                        keep_shown(store, subject, now)
                    new = splice.with_block(note, correction.block)
                    new = splice.with_passages_below_block(new, correction.passages)
                else:
                    keep_shown(store, subject, now)
                    block = _block_for(vault, subject, verdict)
                    new = note if block == note.block else splice.with_block(note, block)
                new, written[subject.path] = _with_properties(vault, subject, note, new)
                writes.append(Write(subject.path, old, splice.encode(new)))
            except (ChangedError, UnreadableError) as refusal:
                errors[subject.path] = refusal
    writes = [write for write in writes if write.new != write.old]
    errors |= write_all(vault.root, store.writes, writes)
    with store.transaction():
        for subject, verdict in queue:
            error = errors.get(subject.path)
            if not error:
                if subject.path in corrected:
                    corrections.record(vault, subject, corrected[subject.path])
                tell(
                    subject.path,
                    _record_written(vault, subject, verdict, written.get(subject.path, [])),
                )
            elif not isinstance(error, ChangedError):
                _record_failed(vault, subject, verdict, error, tell)
    own = {write.path: content_hash(write.new) for write in writes}
    vault.index.take_in([subject.path for subject, _ in queue], now, own)
    with store.transaction():
        for subject, _ in queue:
            if subject.path not in errors:
                store.update(subject.path, transitions.after_read_back)
    store.writes.clear(own)
    if replaces_private_text:
        store.database.forget_deleted()


def _with_properties(
    vault: Vault, subject: Subject, old: Note, new: Note
) -> tuple[Note, list[str]]:
    """Also returns the keys that are ours."""
    if not (values := properties.wanted(vault, subject, new)):
        return new, []
    known, key = properties.ours(vault, old), vault.settings.kinds[subject.kind].headline_property
    keys = properties.replaceable(old, known, values)
    if key in keys:
        properties.file_if_edited(vault, old, key)
    return properties.with_tags(properties.with_values(new, values, known), keys, key), keys


def rewrite(vault: Vault, writes: list[Write]) -> dict[str, Exception]:
    """Write notes outside their subjects' turns. Returns what went wrong, by path."""
    errors = write_all(vault.root, vault.store.writes, writes)
    own = {write.path: content_hash(write.new) for write in writes}
    vault.index.take_in(own.keys(), vault.clock(), own)
    vault.store.writes.clear(own)
    return errors


def _as_judged(vault: Vault, path: str) -> tuple[bytes | None, Note]:
    """A verdict is for the bytes in the index, and holds for no others."""
    store, found = vault.store, read(f"{vault.root}/{path}")
    if (found and found.hash) != store.files.hash(path):
        raise ChangedError
    old = found.content if found else None
    assert not isinstance(old, UnreadableError), "a note that cannot be read is held"
    if old is None:
        store.meta.created.set({path, *(store.meta.created.get() or ())})
    return old, Note(
        path, splice.blank(path, vault.settings) if old is None else old, vault.settings
    )


def _block_for(vault: Vault, subject: Subject, verdict: Verdict) -> Block | None:
    record = vault.store.record(subject.path)
    inputs, recorded = stamp(subject, record, vault.machine), record.recorded
    match verdict.action:
        case Action.CLEAR:
            return make_block(inputs, NOTHING_TO_REPORT) if subject.is_overview else None
        case Action.PROPERTIES:
            return subject.block
        case Action.RELIST:
            return relisted(vault, subject)
    assert recorded
    block = vault.store.history.get(recorded.id).block
    return replace(block, inputs=inputs) if block.body else None


def _record_written(vault: Vault, subject: Subject, verdict: Verdict, keys: list[str]) -> str:
    """Returns what to tell of it."""
    store, path, now = vault.store, subject.path, vault.clock()
    if key := vault.settings.kinds[subject.kind].headline_property:
        store.meta.properties.set({key, *(store.meta.properties.get() or ())})
    store.update(path, transitions.after_write, key, now)
    values = managed_values(subject, vault.settings, now)
    store.update(path, transitions.after_properties, values, values.keys() & keys)
    match verdict.action:
        case Action.CORRECT:
            return "your correction is now below the block"
        case Action.RELIST:
            store.update(path, transitions.after_listing, tasks_hash(vault.sources(path)))
            return "written, with no call"
        case Action.PROPERTIES:
            if subject.lacks_property and subject.block:
                store.update(path, transitions.after_restore, subject, None, now)
            return "its properties are up to date"
    if store.record(path).unwritten:
        return "written"
    entry = _restored(vault, subject) if verdict.action is Action.RESTORE else None
    store.update(path, transitions.after_restore, subject, entry, now)
    return "restored, with no call" if entry else "has no sources"


def _restored(vault: Vault, subject: Subject) -> Recorded:
    history, recorded = vault.store.history, vault.store.record(subject.path).recorded
    assert recorded
    earlier, sources = history.get(recorded.id), vault.sources(subject.path)
    edits = diff(history.basis(subject.path), sources)
    restored = Summary(
        vault.clock(),
        Trigger.RESTORED,
        earlier.block,
        earlier.reply,
        changes=tuple(map(describe, edits[:KEPT_CHANGES])),
        change_count=len(edits),
        source_count=len(sources),
        is_partial=earlier.is_partial,
        undoes_to=earlier.undoes_to,
    )
    return history.add(subject.path, subject.fingerprint, restored)


def _record_failed(
    vault: Vault,
    subject: Subject,
    verdict: Verdict,
    error: Exception,
    tell: Callable[[str, str], None],
) -> None:
    now = vault.clock()
    if isinstance(error, BlockingIOError):
        vault.store.update(subject.path, transitions.after_open_note, verdict.since, now)
        return
    problem = f"it cannot be written. {error}".rstrip(".")
    if isinstance(error, OSError):
        remedy = "Check its permissions and the free space"
        problem = f"it cannot be written: {error.strerror}. {remedy}"
    vault.store.update(subject.path, transitions.after_failed_write, problem, now)
    tell(subject.path, problem)
