"""Brings a subject's fingerprint and record into line with its sources and its block."""

import datetime as dt

from msgspec.structs import replace

from notesync.causes import Cause, Hold
from notesync.config.kinds import Kind
from notesync.config.settings import Settings
from notesync.model.calls import Trigger
from notesync.model.records import Summary
from notesync.model.sources import Source, sure
from notesync.model.subjects import Block, Notice, Subject, Treatment
from notesync.plan import record as transitions
from notesync.plan.verdict import is_current, managed_values
from notesync.sources import story
from notesync.sources.changes import diff
from notesync.sources.corrected import corrected_sources
from notesync.sources.fingerprint import FINGERPRINT_CHARS, fingerprint
from notesync.sources.released import is_from_earlier_release, was_written_for
from notesync.sources.stamp import keeper_of
from notesync.sources.today import on_day, valid_days
from notesync.store.state import Store


def sources_of(store: Store, subject: str, now: float) -> list[Source]:
    corrected = corrected_sources(store.subjects[subject]) if subject in store.subjects else []
    return on_day([*store.sources.of(subject), *corrected], dt.date.fromtimestamp(now))


def assess(store: Store, settings: Settings, path: str, now: float) -> None:
    from notesync.sources.activity import timeline  # with patterns that a quiet run never needs

    subject, sources = store.subjects[path], sources_of(store, path, now)
    is_overview, today = subject.is_overview, dt.date.fromtimestamp(now)
    read_from = {path} if is_overview else {path, *(source.path for source in sources)}
    noticed = sorted(read_from & store.notices.keys())
    broken = (_unreadable(file, store.notices[file], path) for file in noticed)
    kind, block = settings.kinds[subject.kind], subject.block
    store.subjects[path] = subject = replace(
        subject,
        fingerprint=fingerprint(kind, sources, subject.slot),
        empty=all(source.path == path and source.is_properties for source in sources),
        unreadable=next(filter(None, broken), None),
        valid=subject.valid if is_overview else valid_days(sources, today),
        timeline=timeline(
            [] if is_overview else sure(sources), today, store.subjects, subject.kind
        ),
    )
    _follow_fingerprint(store, subject)
    if store.record(path).unread:
        store.update(path, transitions.with_sources, {source.id for source in sources})
    is_unknown = block and not block.edited and not store.history.has_text(path, block.text)
    if block and is_unknown and was_written_for(block, kind, sources):
        _record_found(store, subject, block, now)
    known = store.record(path).recorded
    reconcile(store, path, now, sources)
    if kind.properties and store.record(path).recorded != known:  # its block was found just now
        store.update(
            path, transitions.after_properties_found, managed_values(subject, settings, now)
        )
    if subject.slot or not is_overview:
        _compare_with_block(store, kind, subject, sources)


def _compare_with_block(store: Store, kind: Kind, subject: Subject, sources: list[Source]) -> None:
    """Whether the block's open items are outdated, and whether they are all that is."""
    path, block, record = subject.path, subject.block, store.record(subject.path)
    tasks = story.tasks_hash(sources) if kind.lists_open_items else record.listed
    if is_current(subject, record):
        store.update(path, transitions.after_listing, tasks)
        return
    may_stand = (kind.lists_open_items or bool(subject.slot)) and not record.recorded
    stands = may_stand and _story_stands(store, kind, subject, sources)
    has_items = block and block.body and not is_from_earlier_release(block)
    store.update(path, transitions.after_comparing, stands, tasks if has_items else record.listed)
    if has_items and not (stands or record.recorded) and _shows_an_orphan(store, subject, sources):
        store.update(path, transitions.needing_relist)


def _shows_an_orphan(store: Store, subject: Subject, sources: list[Source]) -> bool:
    """Such a line leaves the block also while no call can be made."""
    from notesync.notes import block_lines

    path, block = subject.path, subject.block
    told, ids = store.history.story(path, store.record(path).basis), {s.id for s in sources}
    if not (told and block) or block.edited or subject.is_overview:
        return False
    if not any(ids.isdisjoint(claim.sources) for claim in told.claims):
        return False
    orphans = story.orphans(told, diff(store.history.basis(path), sources))
    shown = {line.key for line in block_lines.split(block.body)}
    return any(block_lines.key_of(claim.text) in shown for claim in orphans)


def _story_stands(store: Store, kind: Kind, subject: Subject, sources: list[Source]) -> bool:
    record = store.record(subject.path)
    if not (told := store.history.story(subject.path, record.basis)):
        return False
    if subject.slot:  # with the same sources as in the last run, only its date is new
        return fingerprint(kind, sources, record.slots[1]) == record.basis
    basis = store.history.basis(subject.path)
    has_same_request = fingerprint(kind, basis) == record.basis
    return has_same_request and story.stands(story.story_of(told, basis), basis, sources)


def _unreadable(file: str, notice: Notice, subject: str) -> Hold | None:
    if notice.treatment is not Treatment.UNREADABLE:
        return None
    where = "the note" if file == subject else f"its source {file}"
    line = f" (line {notice.line})" if notice.line else ""
    return Hold(Cause.UNREADABLE, f"{where} cannot be read{line}. {notice.message}".rstrip("."))


def reconcile(store: Store, path: str, now: float, sources: list[Source] | None = None) -> None:
    subject = store.subjects[path]
    _follow_fingerprint(store, subject)
    _look_at_block(store, subject)
    record = store.record(path)
    if is_current(subject, record):
        if record.basis != subject.fingerprint:
            store.history.set_basis(path, sources or sources_of(store, path, now))
        block = subject.block
        if block and block.body and not (record.recorded and record.recorded.text == block.text):
            _record_found(store, subject, block, now)
        store.update(path, transitions.as_current, subject)
    elif subject.empty and not subject.block and not subject.is_overview:
        store.update(path, transitions.as_empty)
    else:
        store.update(path, transitions.as_stale, now)
        if subject.block and not subject.block.edited:
            keep_shown(store, subject, now)  # so that an edit of it can be told from our words


def keep_shown(store: Store, subject: Subject, now: float) -> None:
    """Put the block into the history, unless it is there. All that is overwritten is filed so."""
    block, path = subject.block, subject.path
    if not block or not block.body:
        return
    if block.edited:
        from notesync.privacy.text.secrets import masked

        block = replace(block, body=masked(block.body))
    if not store.history.has_body(path, block):
        # Another machine's summary can arrive before its sources do, and is then restored.
        is_elsewhere = not (block.edited or store.history.has_text(path, block.text))
        stamped = block.inputs[:FINGERPRINT_CHARS] if is_elsewhere else ""
        trigger = Trigger.HAND_EDIT if block.edited else Trigger.FOUND
        summary = Summary(now, trigger, block, changed=is_elsewhere or block.edited)
        store.history.add(path, "" if stamped == subject.fingerprint else stamped, summary)


def _follow_fingerprint(store: Store, subject: Subject) -> None:
    if (record := store.record(subject.path)).fingerprint != subject.fingerprint:
        recorded = store.history.recorded(subject.path, subject.fingerprint)
        is_earlier = recorded and record.basis != subject.fingerprint
        if recorded and is_earlier and store.history.get(recorded.id).is_partial:
            recorded = None  # what it had yet to read is no longer known
        store.update(subject.path, transitions.after_new_fingerprint, subject.fingerprint, recorded)
        shown = subject.block
        if not (recorded and shown and recorded.text == shown.text):
            return
        if store.history.get(recorded.id).block.body != shown.body:
            store.update(subject.path, transitions.needing_stamp)  # its links lead elsewhere


def _look_at_block(store: Store, subject: Subject) -> None:
    block, keeper = subject.block, keeper_of(subject.block)
    if keeper not in ("", store.record(subject.path).keeper):
        store.meta.keepers.set({keeper, *(store.meta.keepers.get() or ())})
    knows_text = bool(block and block.edited and store.history.has_text(subject.path, block.text))
    store.update(subject.path, transitions.after_block_seen, keeper, knows_text)


def _record_found(store: Store, subject: Subject, block: Block, now: float) -> None:
    found = store.history.add(subject.path, subject.fingerprint, Summary(now, Trigger.FOUND, block))
    store.update(subject.path, transitions.after_found, found, now)


def is_out_of_date(subject: Subject, today: dt.date) -> bool:
    return not subject.valid[0] < today <= subject.valid[1]
