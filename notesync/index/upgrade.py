"""Carries each summary over to a release that reads files differently."""

from msgspec.structs import replace

from notesync.config.kinds import Kind
from notesync.model.replies import Claim, Reply
from notesync.plan import record as transitions
from notesync.sources.fingerprint import fingerprint, identified
from notesync.store.state import Store

# Raise this when files are read differently, or ids made differently. All are then read again.
READER = 3


def carry_over(store: Store, kind: Kind, path: str, was_edited: bool) -> None:
    """Give the sources behind a summary today's ids, so that only a real difference shows."""
    record, basis = store.record(path), store.history.basis(path)
    recorded = store.history.recorded(path, record.basis)
    if not recorded or not record.basis.startswith(fingerprint(kind, basis)):
        return  # nothing is on record, or the kind's request has changed too
    renamed = {source.id: identified(source) for source in basis}
    sources = list({source.id: source for source in renamed.values()}.values())

    def cited_anew(claim: Claim) -> Claim:
        return Claim(claim.text, tuple(renamed[s].id if s in renamed else s for s in claim.sources))

    summary, stamp = store.history.get(recorded.id), fingerprint(kind, sources)
    if reply := summary.reply:
        points = tuple(map(cited_anew, reply.points))
        summary = replace(summary, reply=Reply(cited_anew(reply.headline), points))
    store.history.restamp(recorded.id, stamp, summary)
    store.history.set_basis(path, sources)
    store.update(path, transitions.after_upgrade, stamp, was_edited)
