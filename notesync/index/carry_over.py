"""Keeps a summary for sources that have new ids, and say what they said."""

from collections.abc import Iterable

from msgspec.structs import replace

from notesync.config.kinds import Kind
from notesync.model.sources import Source, absent_from
from notesync.plan import record as transitions
from notesync.sources.fingerprint import fingerprint
from notesync.sources.story import cited_anew, reply_of
from notesync.store.state import Store
from notesync.text import likeness


def carry_over(
    store: Store, kind: Kind, path: str, sources: Iterable[Source], ids: dict[str, str]
) -> None:
    """`sources` become the basis of its latest summary. `ids` has the new id for each old one."""
    record, slot = store.record(path), store.record(path).slots[1]
    recorded = store.history.recorded(path, record.basis)
    basis = store.history.basis(path)
    if not recorded or not record.basis.startswith(fingerprint(kind, basis, slot)):
        return  # nothing is on record, or the kind's request has changed too
    before, basis = basis, list({source.id: source for source in sources}.values())
    if record.unread:
        unread = _still_unread(record.unread, before, basis)
        store.update(path, transitions.with_unread, unread, record.is_sure_only)
    summary, stamp = store.history.get(recorded.id), fingerprint(kind, basis, slot)
    if summary.reply:
        claims = [cited_anew(claim, ids) for claim in summary.reply.claims]
        summary = replace(summary, reply=reply_of(claims))
    store.history.restamp(recorded.id, stamp, summary)
    store.history.set_basis(path, basis)
    struck = tuple(cited_anew(claim, ids) for claim in record.struck)
    store.update(path, transitions.after_new_ids, stamp, struck)


def _still_unread(unread: dict[str, int], old: list[Source], new: list[Source]) -> dict[str, int]:
    """Unread words may now be in any new passage of their file."""
    files = {source.path for source in absent_from(new, old) if source.id in unread}
    recut = {source.id: 0 for source in absent_from(old, new) if source.path in files}
    return {source.id: unread[source.id] for source in new if source.id in unread} | recut


def follow_wrap(store: Store, kind: Kind, path: str, old: list[Source], new: list[Source]) -> None:
    """A formatter has wrapped a file's lines anew, so its words are cut into other passages."""
    basis, gone, come = store.history.basis(path), absent_from(new, old), absent_from(old, new)
    if new and not absent_from(basis, gone):
        carry_over(store, kind, path, [*absent_from(gone, basis), *come], closest_ids(gone, new))


def closest_ids(gone: list[Source], sources: list[Source]) -> dict[str, str]:
    """For each that has gone, the id of the source in its file that is most like it."""
    by_path: dict[str, list[Source]] = {}
    for source in sources:
        by_path.setdefault(source.path, []).append(source)
    return {
        each.id: max(by_path[each.path], key=lambda source: likeness(source.text, each.text)).id
        for each in gone
        if each.path in by_path
    }
