"""Carries each summary over to a release that reads files differently."""

from notesync.config.kinds import Kind
from notesync.index.carry_over import carry_over
from notesync.plan import record as transitions
from notesync.plan.verdict import hand_edit
from notesync.sources.fingerprint import identified
from notesync.sources.released import is_from_earlier_release
from notesync.store.state import Store

# Raise this when files are read differently, or ids made differently. All are then read again.
READER = 4


def upgrade(store: Store, kind: Kind, path: str, was_edited: bool) -> None:
    """Give the sources behind a summary today's ids, so that only a real difference shows."""
    subject = store.subjects[path]
    # Release 0.1.0 promised to leave a hand-edited block as it is.
    is_promised = subject.block and is_from_earlier_release(subject.block)
    held_edit = hand_edit(subject) if is_promised else ""
    store.update(path, transitions.after_upgrade, was_edited, held_edit)
    renamed = {source.id: identified(source) for source in store.history.basis(path)}
    ids = {old: source.id for old, source in renamed.items()}
    carry_over(store, kind, path, renamed.values(), ids)
