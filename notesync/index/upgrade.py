"""Carries each summary over to a release that reads files differently."""

from notesync.config.kinds import Kind
from notesync.index.assess import sources_of
from notesync.index.carry_over import carry_over, closest_ids
from notesync.model.sources import Source, absent_from
from notesync.plan import record as transitions
from notesync.plan.verdict import hand_edit
from notesync.sources.fingerprint import identified
from notesync.sources.released import is_from_earlier_release
from notesync.store.state import Store
from notesync.text import words

# Raise this when files are read differently, or ids made differently. All are then read again.
READER = 5


def upgrade(store: Store, kind: Kind, path: str, was_edited: bool, now: float) -> None:
    """Give the sources behind a summary today's ids, so that only a real difference shows."""
    subject = store.subjects[path]
    # Release 0.1.0 promised to leave a hand-edited block as it is.
    is_promised = subject.block and is_from_earlier_release(subject.block)
    held_edit = hand_edit(subject) if is_promised else ""
    store.update(path, transitions.after_upgrade, was_edited, held_edit)
    renamed = {source.id: identified(source) for source in store.history.basis(path)}
    ids = {old: source.id for old, source in renamed.items()}
    carry_over(store, kind, path, renamed.values(), ids)
    if store.record(path).upgraded and not subject.is_overview:  # no edit is waiting
        _keep_unless_gained(store, kind, path, list(renamed.values()), sources_of(store, path, now))


def _keep_unless_gained(
    store: Store, kind: Kind, path: str, basis: list[Source], sources: list[Source]
) -> None:
    """The summary stands if no words have come, and none that it cites have gone."""
    gone, come = absent_from(sources, basis), absent_from(basis, sources)
    if gone:
        story = store.history.story(path, store.record(path).basis)
        cited = {each for claim in (story.claims if story else ()) for each in claim.sources}
        needed = [source for source in gone if source.id in cited and not source.is_properties]
        if _said_by(come) <= _said_by(basis) and _said_by(needed) <= _said_by(sources):
            carry_over(store, kind, path, sources, closest_ids(gone, sources))


def _said_by(sources: list[Source]) -> set[tuple[object, ...]]:
    """However it is cut into passages."""
    return {(s.path, s.date, s.task, word) for s in sources for word in words(s.text)}
