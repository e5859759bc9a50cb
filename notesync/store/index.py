"""What the vault's files held when they were last read. All of it can be rebuilt from the disk."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from notesync.model.sources import Source
from notesync.store.database import Database
from notesync.store.passages import Passages

_RECENT_SUBJECTS = 1000


class Files:
    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def stamps(self) -> dict[str, int]:
        return dict(self._database.run("SELECT path, stamp FROM files"))

    def hash(self, path: str) -> bytes | None:
        found: bytes | None = self._database.value("SELECT hash FROM files WHERE path = ?", path)
        return found

    def put(self, rows: list[tuple[str, int, bytes]]) -> None:
        self._database.run_many(
            """INSERT INTO files VALUES (?, ?, ?, NULL)
            ON CONFLICT (path) DO UPDATE SET stamp = excluded.stamp, hash = excluded.hash""",
            rows,
        )
        self.stamps.update((path, stamp) for path, stamp, _ in rows)

    def wrapping(self, path: str) -> bytes:
        return self._database.value("SELECT wrapping FROM files WHERE path = ?", path) or b""

    def set_wrapping(self, path: str, wrapping: bytes) -> None:
        self._database.run("UPDATE files SET wrapping = ? WHERE path = ?", wrapping, path)

    def distrust(self, path: str) -> None:
        """Have the next scan take the file for changed."""
        self.put([(path, 0, b"")])

    def remove(self, path: str) -> None:
        self._database.run("DELETE FROM files WHERE path = ?", path)
        del self.stamps[path]


class Sources:
    """One row for each file that feeds a subject."""

    def __init__(self, database: Database, passages: Passages) -> None:
        self._database, self._passages = database, passages
        # A refresh asks for a subject's sources several times. They are kept here by file.
        self._recent: dict[str, dict[str, list[Source]]] = {}

    def of(self, subject: str) -> list[Source]:
        if subject not in self._recent:
            if len(self._recent) >= _RECENT_SUBJECTS:
                del self._recent[next(iter(self._recent))]
            rows = self._database.run("SELECT path, data FROM sources WHERE subject = ?", subject)
            self._recent[subject] = {path: self._passages.unpack(data) for path, data in rows}
        by_file = self._recent[subject]
        return [source for path in sorted(by_file) for source in by_file[path]]

    def rest(self) -> None:
        self._recent.clear()

    def from_file(self, path: str) -> dict[str, list[Source]]:
        rows = self._database.run("SELECT subject, data FROM sources WHERE path = ?", path)
        return {subject: self._passages.unpack(data) for subject, data in rows.fetchall()}

    def fed_by(self, path: str) -> list[str]:
        return self._database.column("SELECT subject FROM sources WHERE path = ?", path)

    def files_of(self, subject: str) -> list[str]:
        return self._database.column("SELECT path FROM sources WHERE subject = ?", subject)

    def put(self, path: str, by_subject: Mapping[str, list[Source]]) -> None:
        run = self._database.run
        for subject, data in self._passages.pack_file(by_subject).items():
            if by_subject[subject]:
                run("REPLACE INTO sources VALUES (?, ?, ?)", subject, path, data)
            else:
                run("DELETE FROM sources WHERE path = ? AND subject = ?", path, subject)
            if subject in self._recent:
                self._recent[subject][path] = self._passages.unpack(data)

    def drop(self, subject: str) -> None:
        self._database.run("DELETE FROM sources WHERE subject = ?", subject)
        self._recent.pop(subject, None)


class Anchors:
    """Logseq blocks that have an id, and the files that refer to them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def text(self, anchor: str) -> str | None:
        sql = "SELECT text FROM anchors WHERE id = ? ORDER BY path"
        text: str | None = self._database.value(sql, anchor)
        return text

    def from_file(self, path: str) -> dict[str, str]:
        return dict(self._database.run("SELECT id, text FROM anchors WHERE path = ?", path))

    def put(self, path: str, texts: Mapping[str, str], refs: Iterable[str]) -> None:
        self._database.run("DELETE FROM anchors WHERE path = ?", path)
        self._database.run("DELETE FROM refs WHERE path = ?", path)
        rows = [(path, anchor, text) for anchor, text in texts.items()]
        self._database.run_many("INSERT INTO anchors VALUES (?, ?, ?)", rows)
        self._database.run_many("REPLACE INTO refs VALUES (?, ?)", [(path, ref) for ref in refs])

    def referring_to(self, anchors: Iterable[str]) -> set[str]:
        sql = "SELECT path FROM refs WHERE id = ?"
        return {path for anchor in anchors for path in self._database.column(sql, anchor)}
