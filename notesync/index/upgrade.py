"""Carries each summary over to a release that reads files differently."""

from msgspec.structs import replace

from notesync.config.kinds import Kind
from notesync.plan import record as transitions
from notesync.plan.verdict import hand_edit
from notesync.sources.fingerprint import fingerprint, identified
from notesync.sources.released import is_from_earlier_release
from notesync.sources.story import cited_anew, reply_of
from notesync.store.state import Store

# Raise this when files are read differently, or ids made differently. All are then read again.
READER = 3


def carry_over(store: Store, kind: Kind, path: str, was_edited: bool) -> None:
    """Give the sources behind a summary today's ids, so that only a real difference shows."""
    record, basis = store.record(path), store.history.basis(path)
    subject = store.subjects[path]
    # Release 0.1.0 promised to leave a hand-edited block as it is.
    is_promised = subject.block and is_from_earlier_release(subject.block)
    held_edit = hand_edit(subject) if is_promised else ""
    store.update(path, transitions.after_upgrade, was_edited, held_edit)
    recorded = store.history.recorded(path, record.basis)
    if not recorded or not record.basis.startswith(fingerprint(kind, basis)):
        return  # nothing is on record, or the kind's request has changed too
    renamed = {source.id: identified(source) for source in basis}
    sources = list({source.id: source for source in renamed.values()}.values())

    ids = {old: source.id for old, source in renamed.items()}
    summary, stamp = store.history.get(recorded.id), fingerprint(kind, sources)
    if summary.reply:
        claims = [cited_anew(claim, ids) for claim in summary.reply.claims]
        summary = replace(summary, reply=reply_of(claims))
    store.history.restamp(recorded.id, stamp, summary)
    store.history.set_basis(path, sources)
    struck = tuple(cited_anew(claim, ids) for claim in record.struck)
    store.update(path, transitions.after_new_ids, stamp, struck)
