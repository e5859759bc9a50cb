"""Puts recorded summaries into their notes."""

from collections.abc import Callable

from msgspec.structs import replace

from notesync.errors import UnreadableError
from notesync.heartbeat.outcome import KEPT_CHANGES, keep_replaced
from notesync.model.calls import Trigger
from notesync.model.records import Summary
from notesync.model.subjects import Block, Subject
from notesync.notes import splice
from notesync.notes.block import headline_of, make_block
from notesync.notes.note import Note
from notesync.plan import record as transitions
from notesync.plan.picking import Work
from notesync.plan.verdict import Action, Verdict, is_current
from notesync.sources.changes import describe, diff
from notesync.sources.fingerprint import slot_tag
from notesync.store.writes import Write
from notesync.summarize.render import NOTHING_TO_REPORT
from notesync.text import content_hash
from notesync.vault import Vault
from notesync.watch.scan import read
from notesync.write.in_place import ChangedError
from notesync.write.recovery import write_all


def deliver(vault: Vault, queue: list[Work], tell: Callable[[str, str], None]) -> None:
    store, now = vault.store, vault.clock()
    writes: list[Write] = []
    errors: dict[str, Exception] = {}
    replaces_private_text = any(store.record(subject.path).tainted for subject, _ in queue)
    with store.transaction():
        for subject, verdict in queue:
            try:
                writes.append(_prepare(vault, subject, _block_for(vault, subject, verdict)))
                keep_replaced(store, subject, now)
            except (ChangedError, UnreadableError) as refusal:
                errors[subject.path] = refusal
    writes = [write for write in writes if write.new != write.old]
    errors |= write_all(vault.root, store.writes, writes)
    with store.transaction():
        for subject, verdict in queue:
            error = errors.get(subject.path)
            if not error:
                tell(subject.path, _record_written(vault, subject, verdict))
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


def _block_for(vault: Vault, subject: Subject, verdict: Verdict) -> Block | None:
    stamp, record = subject.fingerprint + slot_tag(subject.slot), vault.store.record(subject.path)
    if verdict.action is Action.CLEAR:
        return make_block(stamp, NOTHING_TO_REPORT) if subject.is_overview else None
    if is_current(subject, record):
        return subject.block  # only its property is missing
    assert record.recorded
    return replace(vault.store.history.get(record.recorded.id).block, inputs=stamp)


def _prepare(vault: Vault, subject: Subject, block: Block | None) -> Write:
    store, path, settings = vault.store, subject.path, vault.settings
    found = read(f"{vault.root}/{path}")
    # The verdict was for the bytes in the index, and holds for no others.
    if (found and found.hash) != store.files.hash(path):
        raise ChangedError
    old = found.content if found else None
    assert not isinstance(old, UnreadableError), "a note that cannot be read is held"
    if old is None:
        store.meta.created.set({path, *(store.meta.created.get() or ())})
    note = Note(path, splice.blank(path, settings) if old is None else old, settings)
    new = note if block == note.block else splice.with_block(note, block)
    key, earlier = settings.kinds[subject.kind].headline_property, store.record(path).headline_key
    if earlier not in ("", key):  # left behind, its headline would become a source
        new = splice.with_headline(new, earlier, "", headlines(vault, note))
    if key:
        store.meta.properties.set({key, *(store.meta.properties.get() or ())})
        new = splice.with_headline(new, key, headline_of(block), headlines(vault, note))
    return Write(path, old, splice.encode(new))


def headlines(vault: Vault, note: Note) -> set[str]:
    """The headlines that we have written into a note. Any other value is the user's."""
    past = (summary.block for _, summary in vault.store.history.of(note.path))
    return {headline_of(block) for block in (note.block, *past) if block}


def _record_written(vault: Vault, subject: Subject, verdict: Verdict) -> str:
    store, path, now = vault.store, subject.path, vault.clock()
    key = vault.settings.kinds[subject.kind].headline_property
    store.update(path, transitions.after_write, key, now)
    record, entry = store.record(path), None
    if record.unwritten:
        return "written"
    if verdict.action is Action.RESTORE and record.recorded and not is_current(subject, record):
        earlier, sources = store.history.get(record.recorded.id), vault.sources(path)
        edits = diff(store.history.basis(path), sources)
        restored = Summary(
            now,
            Trigger.RESTORED,
            earlier.block,
            earlier.reply,
            changes=tuple(map(describe, edits[:KEPT_CHANGES])),
            change_count=len(edits),
            source_count=len(sources),
            undoes_to=earlier.undoes_to,
        )
        entry = store.history.add(path, subject.fingerprint, restored)
    store.update(path, transitions.after_restore, subject, entry, now)
    return "restored, with no call" if verdict.action is Action.RESTORE else "has no sources"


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
