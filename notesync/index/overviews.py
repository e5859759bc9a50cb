"""Gathers the sources of the overviews: roll-ups, briefs and weekly reviews."""

import datetime as dt
from collections.abc import Iterator

from msgspec.structs import replace

from notesync.config.kinds import Kind
from notesync.config.settings import Settings
from notesync.index.assess import assess, sources_of
from notesync.model.sources import Child, Flag, Source, SourceType, sure
from notesync.model.subjects import Subject, Treatment
from notesync.notes.block import lines_of
from notesync.plan import record as transitions
from notesync.plan.verdict import is_current
from notesync.privacy.places.git_boundary import may_feed
from notesync.sources.exports import without_older
from notesync.sources.fingerprint import identified
from notesync.sources.today import on_day
from notesync.store.state import Store


def slot_of(kind: Kind, now: float) -> str:
    return kind.schedule.latest(now).isoformat() if kind.schedule else ""


def needs_gathering(
    store: Store, settings: Settings, subject: Subject, now: float, has_news: bool
) -> bool:
    """A scheduled kind follows the vault until its run has happened, and then stands still."""
    record, slot = store.record(subject.path), slot_of(settings.kinds[subject.kind], now)
    if subject.slot != slot or not subject.fingerprint:
        return True
    return has_news and (not slot or record.slots[1] != slot or record.forced or record.tainted)


def gather(store: Store, settings: Settings, subject: Subject, now: float) -> None:
    from notesync.sources.found import PIPELINE

    kind = settings.kinds[subject.kind]
    slot = slot_of(kind, now)
    if kind.built_from:
        sources = [*_summaries(store, kind, now), *_readable(store, PIPELINE)]
    else:
        sources = _from_agenda(store, kind, subject, slot, now)
    sources = [source for source in sources if may_feed(store, source.path, subject.path)]
    store.sources.put("", {subject.path: sources})
    store.subjects[subject.path] = replace(subject, slot=slot)
    assess(store, settings, subject.path, now)
    if subject.fingerprint not in ("", store.subjects[subject.path].fingerprint):
        # A roll-up waits longer than its children do, so that a run of their changes is one call.
        wait = 0 if slot else 2 * settings.timing.typing_seconds
        store.update(subject.path, transitions.after_gathering, now, wait)
    if subject.slot != slot:
        store.update(subject.path, transitions.allowing_restore)


def _summaries(store: Store, kind: Kind, now: float) -> Iterator[Source]:
    for path, child in store.subjects.items():
        if child.kind not in kind.built_from:
            continue
        # One whose digest had nothing to add has no text, and is still counted.
        text = vouched_text(store, child)
        if text or not (child.empty or store.record(path).has_something_to_say):
            overdue = sum(s.flag is Flag.OVERDUE for s in sources_of(store, path, now))
            facts = Child(child.kind, child.status, overdue)
            summary = Source("", SourceType.SUMMARY, path, 1, text, child.title, child=facts)
            yield identified(replace(summary, above=(child.kind,)))


def vouched_text(store: Store, subject: Subject) -> str:
    """A subject's summary, if nothing in it can have become private since it was written."""
    record, block = store.record(subject.path), subject.block
    if subject.empty or subject.unreadable or record.tainted:
        return ""
    if subject.slot and block and not block.inputs.startswith(subject.fingerprint):
        return ""  # it counts as current because its run has happened, from sources unknown
    if not is_current(subject, record):
        last = store.history.recorded(subject.path, record.basis)
        block = store.history.get(last.id).block if last else None
    return "\n".join(lines_of(block.body)) if block and not block.edited else ""


def _readable(store: Store, subject: str) -> list[Source]:
    broken = {p for p, notice in store.notices.items() if notice.treatment is Treatment.UNREADABLE}
    return without_older(s for s in sure(store.sources.of(subject)) if s.path not in broken)


def _from_agenda(store: Store, kind: Kind, subject: Subject, slot: str, now: float) -> list[Source]:
    from notesync.sources.agenda import Agenda
    from notesync.sources.found import AGENDA, PIPELINE

    schedule = kind.schedule
    assert schedule
    earlier, latest = store.record(subject.path).slots
    before = earlier if latest == slot else latest
    since = dt.datetime.fromisoformat(before) if before else schedule.latest(now) - schedule.period
    others = [other for _, other in sorted(store.subjects.items()) if not other.is_overview]
    changed = {other.path: store.record(other.path).changed_at for other in others}
    today = dt.date.fromtimestamp(now)
    agenda = Agenda(
        today=today,
        since=since.date(),
        before=store.history.seen(subject.kind, before),
        subjects=[(other, on_day(_readable(store, other.path), today)) for other in others],
        changed_on={path: dt.date.fromtimestamp(at) for path, at in changed.items() if at},
        tasks=on_day(_readable(store, AGENDA), today),
        pipeline=_readable(store, PIPELINE),
    )
    store.history.set_seen(subject.kind, slot, agenda.seen(), keep=before)
    return agenda.brief() if schedule.weekday is None else agenda.weekly_review()
