"""Packs lists of sources for the state. A passage that many subjects share is stored once."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby, repeat
from operator import attrgetter

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from notesync.model.sources import Match, Source, SourceType, Via
from notesync.store.database import Database, encode
from notesync.text import content_hash

_FEWEST_SHARING = 4  # with fewer subjects, a copy each takes no more room
_SWEEP_AFTER_BYTES = 5_000_000
_ANY = Via(Match.OVERVIEW)
_HAS_SHARES = "substr(data, 1, 1) = x'82'"  # MessagePack's first byte of a `_Sharing`


class _Share(Struct, array_like=True):
    """One subject's part in a bundle: the passages of a file that go to the same subjects."""

    path: str
    bundle: bytes
    runs: list[tuple[int, SourceType, Via]]  # how so many in a row reach this subject
    left_out: list[int] = []


class _Sharing(Struct):
    own: list[Source]
    shares: list[_Share]


_decode = msgspec.msgpack.Decoder(list[Source] | _Sharing).decode


class Passages:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.bundle = lru_cache(maxsize=1000)(self._read_bundle)
        self._unswept_bytes = 0

    def pack_file(self, by_subject: Mapping[str, list[Source]]) -> dict[str, bytes]:
        """For the sources that one file holds."""
        if len(by_subject) < _FEWEST_SHARING:
            return {subject: encode(sources) for subject, sources in by_subject.items()}
        copies: dict[tuple[str, int], dict[str, Source]] = {}
        for subject, sources in by_subject.items():
            for source in sources:
                copies.setdefault((source.id, source.line), {})[subject] = source
        by_readers: dict[tuple[str, ...], list[dict[str, Source]]] = {}
        for passage in copies.values():
            by_readers.setdefault(tuple(passage), []).append(passage)
        packs = {subject: _Sharing([], []) for subject in by_subject}
        for readers, passages in by_readers.items():
            is_shared = len(readers) >= _FEWEST_SHARING
            key = self._store([each[readers[0]] for each in passages]) if is_shared else b""
            for subject in readers:
                sources = [each[subject] for each in passages]
                if is_shared:
                    packs[subject].shares.append(_Share(sources[0].path, key, _runs(sources)))
                else:
                    packs[subject].own += sources
        return {subject: _encoded(pack) for subject, pack in packs.items()}

    def pack_basis(self, subject: str, sources: list[Source]) -> bytes:
        """With the same bundles as the subject's sources in the index."""
        sql = f"SELECT data FROM sources WHERE subject = ? AND {_HAS_SHARES}"
        left, shares = {source.id: source for source in sources}, []
        for share in _shares_in(self._database.column(sql, subject)):
            for number, source in enumerate(self._sources_in(share)):
                if left.get(source.id) == source:
                    del left[source.id]
                else:
                    share.left_out.append(number)
            shares += [share] if len(share.left_out) < len(self.bundle(share.bundle)) else []
        return _encoded(_Sharing(list(left.values()), shares))

    def unpack(self, data: bytes | None) -> list[Source]:
        """In the order of the vault."""
        found = _decode(data) if data else []
        if isinstance(found, list):
            return found
        for share in found.shares:
            left_out = set(share.left_out)
            found.own += (s for n, s in enumerate(self._sources_in(share)) if n not in left_out)
        return sorted(found.own, key=attrgetter("path", "line"))

    def bases_sharing(self, is_wanted: Callable[[bytes], object]) -> set[str]:
        """The subjects whose basis has a share in a bundle with such bytes."""
        run = self._database.run
        keys = {key for key, data in run("SELECT key, data FROM bundles") if is_wanted(data)}
        rows = run(f"SELECT subject, data FROM bases WHERE {_HAS_SHARES}") if keys else ()
        return {s for s, data in rows if any(share.bundle in keys for share in _shares_in([data]))}

    def sweep(self, when_due: bool = False) -> None:
        """Delete the bundles that neither the index nor any basis has a share in."""
        if when_due and self._unswept_bytes < _SWEEP_AFTER_BYTES:
            return
        self._unswept_bytes = 0
        self.bundle.cache_clear()
        unused = set(self._database.column("SELECT key FROM bundles"))
        for table in ("sources", "bases") if unused else ():
            rows = self._database.column(f"SELECT data FROM {table} WHERE {_HAS_SHARES}")
            unused -= {share.bundle for share in _shares_in(rows)}
        self._database.run_many("DELETE FROM bundles WHERE key = ?", [(key,) for key in unused])

    def _store(self, sources: list[Source]) -> bytes:
        data = encode([replace(source, type=SourceType.PASSAGE, via=_ANY) for source in sources])
        key = content_hash(data)[:10]
        self._database.run("INSERT OR IGNORE INTO bundles VALUES (?, ?)", key, data)
        self._unswept_bytes += len(data)
        return key

    def _read_bundle(self, key: bytes) -> list[Source]:
        return self.unpack(self._database.value("SELECT data FROM bundles WHERE key = ?", key))

    def _sources_in(self, share: _Share) -> Iterator[Source]:
        ways = (way for count, *how in share.runs for way in repeat(how, count))
        for source, (sort, via) in zip(self.bundle(share.bundle), ways, strict=True):
            yield replace(source, type=sort, via=via)


def _runs(sources: list[Source]) -> list[tuple[int, SourceType, Via]]:
    runs = groupby(sources, key=attrgetter("type", "via"))
    return [(len(list(run)), sort, via) for (sort, via), run in runs]


def _encoded(pack: _Sharing) -> bytes:
    return encode(pack if pack.shares else sorted(pack.own, key=attrgetter("path", "line")))


def _shares_in(rows: Iterable[bytes]) -> Iterator[_Share]:
    for found in map(_decode, rows):
        yield from found.shares if isinstance(found, _Sharing) else ()
