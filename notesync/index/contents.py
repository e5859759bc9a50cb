"""Gives one commit its files, from the scan where that kept their bytes, and else from the disk."""

from notesync.errors import UnreadableError
from notesync.index.catalog import Catalog
from notesync.index.parsed_file import ParsedFile
from notesync.watch.scan import UNTRUSTED, Found, Scan, read

_OUTDATED = ("It changed while the vault was being read.", "The next pass reads it again.")


class Contents:
    def __init__(self, catalog: Catalog, scan: Scan) -> None:
        self._catalog, self._scan = catalog, scan
        self._gone = set(scan.gone)
        self._has_room = all(found.is_kept for found in scan.changed.values())
        self._kept: dict[str, ParsedFile] = {}
        self.outdated: set[str] = set()  # the files that are no longer as they were scanned

    def bytes_of(self, path: str) -> bytes | None:
        """None unless the file is as the index has it, or is about to."""
        found = self._found(path)
        return found.content if found and isinstance(found.content, bytes) else None

    def quick_look(self, path: str) -> bytes:
        """At a file outside the scan. Its stamp spares asking the state for its hash."""
        found = read(f"{self._catalog.root}/{path}")
        stamp = self._catalog.store.files.stamps[path]
        if found and found.stamp == stamp != UNTRUSTED and isinstance(found.content, bytes):
            return found.content
        return self.bytes_of(path) or b""

    def parsed(self, path: str) -> ParsedFile | None:
        """None for a file outside the scan that has changed: the next scan will bring it."""
        if path in self._gone:
            return ParsedFile(path)
        found = self._found(path)
        return ParsedFile.of(path, found.content, self._catalog.settings) if found else None

    def first_look(self, path: str) -> ParsedFile:
        """At a file of the scan. It is kept for `last_look`, unless the scan is a large one."""
        file = self.parsed(path) or ParsedFile(path)
        if self._has_room:
            self._kept[path] = file
        return file

    def last_look(self, path: str) -> ParsedFile | None:
        return self._kept.pop(path, None) or self.parsed(path)

    def _found(self, path: str) -> Found | None:
        scanned = self._scan.changed.get(path)
        if scanned and scanned.is_kept:
            return scanned
        expected = scanned.hash if scanned else self._catalog.store.files.hash(path)
        found = read(f"{self._catalog.root}/{path}")
        if found and isinstance(found.content, bytes) and found.hash == expected:
            return found
        self.outdated.add(path)
        return scanned and Found.of(UnreadableError(*_OUTDATED))
