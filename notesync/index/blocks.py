"""What becomes of each block that a scan meets: it is sifted, and then judged for corrections."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from notesync.index.assess import sources_of
from notesync.index.authorship import Authorship
from notesync.index.catalog import Catalog
from notesync.model.records import Cut
from notesync.model.withheld import Withdrawn
from notesync.notes import block_lines
from notesync.notes.block import released_hash
from notesync.notes.block_lines import BlockLine
from notesync.notes.edited_lines import hashes_of
from notesync.notes.owned import blocks_in
from notesync.privacy.withdrawal.sieve import Sieve
from notesync.sources.fingerprint import fingerprint
from notesync.sources.released import was_written_for
from notesync.watch.scan import read


class Blocks:
    def __init__(self, catalog: Catalog, now: float) -> None:
        self._catalog, self._store, self._now = catalog, catalog.store, now

    def with_no_history(self) -> dict[str, list[BlockLine]]:
        """The lines of those that may have been made from what is private now."""
        store = self._store
        paths = (
            p for p in store.with_blocks if not (self._is_fresh(p) or any(store.history.of(p)))
        )
        return {path: self._lines_in(path) for path in paths}

    def take_over_cuts(self) -> None:
        """Those that release 0.2.0 had yet to make."""
        for path, cut in self._store.cuts.items():
            lines = self._lines_in(path) if cut.lines else []
            doomed = (line for line in lines if released_hash(line.typed, "") in cut.lines)
            if gone := frozenset(hashes_of(line.text) for line in doomed):
                self._store.withdrawals.add(Withdrawn(lines=gone, subjects=frozenset([path])))

    def sift(self, changed: Iterable[str], withdrawn: Withdrawn | None) -> set[str]:
        """The state never holds what must go. `removal` then takes it out of the notes."""
        store, touched = self._store, set(withdrawn.subjects if withdrawn else ())
        met = [path for path in changed if path in store.with_blocks] if store.withdrawals else []
        for path in {*met, *(store.with_blocks if withdrawn else ())}:
            if path not in touched and self._is_fresh(path):
                continue
            store.cuts.setdefault(path, Cut())
            if (subject := store.subjects.get(path)) and subject.block:
                block = Sieve(store, path, store.withdrawals).sifted(subject.block)
                if block is not subject.block:
                    store.subjects[path] = replace(subject, block=block)
                    touched.add(path)
        return touched

    def judge(self, paths: Iterable[str], changed: Collection[str]) -> None:
        """An edit is judged again when a source changes, for the same one may be made there."""
        store = self._store
        for subject in filter(None, map(store.subjects.get, paths)):
            if (
                (block := subject.block)
                and block.body
                and (block.edited or subject.path in changed)
            ):
                block = Authorship(store, subject, self._catalog.namesakes).judged(block)
                store.subjects[subject.path] = replace(subject, block=block)

    def _is_fresh(self, path: str) -> bool:
        """Whether it was written for today's sources, none of which is private."""
        subject = self._store.subjects.get(path)
        if not subject or not subject.block or subject.block.edited or subject.is_overview:
            return False
        kind, sources = (
            self._catalog.settings.kinds[subject.kind],
            sources_of(self._store, path, self._now),
        )
        has_stamp = subject.block.inputs.startswith(fingerprint(kind, sources))
        return has_stamp or was_written_for(subject.block, kind, sources)

    def _lines_in(self, path: str) -> list[BlockLine]:
        found = read(f"{self._catalog.root}/{path}")
        data = found.content if found and isinstance(found.content, bytes) else b""
        blocks = blocks_in(data.decode(errors="replace"))
        return [line for block in blocks for line in block_lines.split(block.body)]
