"""Looks into hidden files, only to see whether a source has gone there. Nothing of them is kept."""

import heapq
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from notesync.errors import UnreadableError
from notesync.formats import Format, format_of
from notesync.index.catalog import Catalog
from notesync.privacy.places.git_boundary import withheld
from notesync.text import content_hash, fold
from notesync.watch.scan import Scan, read

# A file's path, its hidden text, and its path again if only git hides that.
HiddenText = tuple[str, str, str]

_MOST_FILES = 2000  # the latest to have changed
_MOST_BYTES = 30_000_000


class HiddenFiles:
    def __init__(self, catalog: Catalog, scan: Scan, looked_at: Collection[str] | None) -> None:
        self._catalog, self._store, self._scan = catalog, catalog.store, scan
        self._looked_at = looked_at

    @cached_property
    def _in_places(self) -> list[str]:
        """Those that a rule hides by their name or place."""
        notices = {**self._store.notices, **self._scan.notices}
        return list(self._catalog.hidden_files({p: n for p, n in notices.items() if n}))

    @cached_property
    def _news(self) -> dict[str, int]:
        """When each changed, of those in hidden places that have since the last look."""
        if self._looked_at is None:
            since = self._store.meta.hidden_seen.get() or 0
            times = self._times(self._in_places)
            return {path: time for path, time in times.items() if time > since}
        hides = self._catalog.rules.hidden.hides
        places = [path for path in self._looked_at if path not in self._store.files.stamps]
        folders = tuple(path for path in places if path.endswith("/") and hides(path))
        inside = [path for path in self._in_places if path.startswith(folders)] if folders else []
        return self._times([*(p for p in places if format_of(p) and hides(p)), *inside])

    @property
    def has_news(self) -> bool:
        return bool(self._news)

    def mark_as_seen(self) -> None:
        if self._news and self._looked_at is None:
            self._store.meta.hidden_seen.set(max(self._news.values()))

    def changed(self, ignored_by_git: Iterable[str]) -> Iterator[HiddenText]:
        for path, data in self._read({**self._news, **self._times(ignored_by_git)}):
            yield from self._hidden_in(path, data)

    def saying(self, words: Collection[str], besides: Collection[str]) -> Iterator[HiddenText]:
        """The paragraphs of all hidden text that have any of these words."""
        from ahocorasick_rs import AhoCorasick

        find = AhoCorasick(words).find_matches_as_indexes
        hiding = (
            p for p, each in self._store.withheld.items() if each.hidden_hash or each.ignored_by
        )
        paths = {*self._in_places, *hiding} - set(besides)
        for path, data in self._read(self._times(paths)):
            if find(fold(data.decode(errors="replace"))):
                for _, text, only_from in self._hidden_in(path, data):
                    yield (
                        path,
                        "\n\n".join(p for p in text.split("\n\n") if find(fold(p))),
                        only_from,
                    )

    def moved_there(self) -> set[str]:
        """The files that have left the index by a rule, or by a move to where a rule applies."""
        catalog, scan, files = self._catalog, self._scan, self._store.files
        hidden = set(filter(catalog.rules.hidden.hides, scan.gone))
        arrived = {path: found.hash for path, found in scan.changed.items()}
        ignored = {path for path in arrived if scan.gone and catalog.git.ignored_by(path)}
        staying = {arrived[path] for path in arrived.keys() - ignored}
        left = {path for path in scan.gone if not withheld(self._store, path).ignored_by}
        if not (vanished := {p for p in left - hidden if files.hash(p) not in staying}):
            return hidden
        there = self._times([*self._in_places, *(ignored - files.stamps.keys())])
        seen = self._store.meta.hidden_seen.get() or 0  # an older namesake is another file
        signs: set[str | bytes | None] = {Path(p).name for p in there if there[p] > seen}
        signs.update(content_hash(data) for _, data in self._read(there))
        return hidden | {path for path in vanished if signs & {Path(path).name, files.hash(path)}}

    def _times(self, paths: Iterable[str]) -> dict[str, int]:
        times = {}
        for path in paths:
            with suppress(OSError):
                info = os.lstat(f"{self._catalog.root}/{path}")
                times[path] = max(info.st_mtime_ns, info.st_ctime_ns)
        return times

    def _read(self, times: dict[str, int]) -> Iterator[tuple[str, bytes]]:
        room = _MOST_BYTES
        for path in heapq.nlargest(_MOST_FILES, times, key=times.__getitem__):
            found = read(f"{self._catalog.root}/{path}")
            if (
                found
                and isinstance(found.content, bytes)
                and (room := room - len(found.content)) > 0
            ):
                yield path, found.content

    def _hidden_in(self, path: str, data: bytes) -> Iterator[HiddenText]:
        from notesync.index.parsed_file import ParsedFile

        with suppress(UnreadableError):
            if path not in self._store.files.stamps:
                yield path, _all_of(path, data), ""
                return
            yield path, ParsedFile.of(path, data, self._catalog.settings).hidden_text, ""
            if withheld(self._store, path).ignored_by:
                yield path, _all_of(path, data), path


def _all_of(path: str, data: bytes) -> str:
    from notesync.notes.canvas import read_cards
    from notesync.notes.owned import without_blocks
    from notesync.notes.table import read_table

    if format_of(path) is Format.TABLE:
        table = read_table(data)
        return "\n\n".join([*table.hidden, *(row.text for row in table.rows)])
    if format_of(path) is Format.CANVAS:
        return "\n\n".join(text for _, text in read_cards(data))
    return without_blocks(data.decode(errors="replace"))
