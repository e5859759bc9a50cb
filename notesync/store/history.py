"""Past summaries, the sources behind the latest, and what reviewers said."""

from collections.abc import Collection, Iterator

import msgspec

from notesync.model import DAY
from notesync.model.records import Recorded, Summary
from notesync.model.replies import Finding, Reply
from notesync.model.sources import Seen, Source
from notesync.model.subjects import Block
from notesync.store.database import Database, encode
from notesync.store.passages import Passages

KEPT_SUMMARIES = 50  # of each subject
KEPT_REVIEW_DAYS = 90

_BESIDE_SUMMARIES = ("bases", "former_files", "reviews")
_decode = msgspec.msgpack.Decoder(Summary).decode


class History:
    def __init__(self, database: Database, passages: Passages) -> None:
        self._database, self._passages = database, passages

    def add(self, subject: str, fingerprint: str, summary: Summary) -> Recorded:
        block = summary.block
        row = (subject, summary.at, fingerprint, block.text, block.edited, encode(summary))
        cursor = self._database.run("INSERT INTO summaries VALUES (NULL, ?, ?, ?, ?, ?, ?)", *row)
        return _recorded(cursor.lastrowid or 0, summary)

    def never_restore(self, subject: str) -> None:
        self._database.run("UPDATE summaries SET fingerprint = '' WHERE subject = ?", subject)

    def restamp(self, entry: int, fingerprint: str, summary: Summary) -> None:
        sql = "UPDATE summaries SET fingerprint = ?, data = ? WHERE id = ?"
        self._database.run(sql, fingerprint, encode(summary), entry)

    def amend(self, entry: int, summary: Summary) -> None:
        self._database.run("UPDATE summaries SET data = ? WHERE id = ?", encode(summary), entry)

    def get(self, entry: int) -> Summary:
        return _decode(self._database.value("SELECT data FROM summaries WHERE id = ?", entry))

    def recorded(self, subject: str, fingerprint: str) -> Recorded | None:
        sql = "SELECT max(id) FROM summaries WHERE subject = ? AND fingerprint = ?"
        entry = self._database.value(sql, subject, fingerprint) if fingerprint else None
        return _recorded(entry, self.get(entry)) if entry else None

    def story(self, subject: str, fingerprint: str) -> Reply | None:
        """What a model said of those sources. A digest is no wording to keep."""
        entry = self.recorded(subject, fingerprint)
        return self.get(entry.id).reply if entry and not entry.digest else None

    def with_text(self, subject: str, text: str) -> Summary | None:
        """The latest summary whose block has that hash, if possible one that has its reply."""
        found = list(self._with_text(subject, text, edited=False))
        return next((summary for summary in found if summary.reply), found[0] if found else None)

    def subject_with_text(self, text: str) -> str:
        """Of a block that is in no subject's note now."""
        return self._database.value("SELECT subject FROM summaries WHERE text = ?", text) or ""

    def has_body(self, subject: str, block: Block) -> bool:
        found = self._with_text(subject, block.text, block.edited)
        return any(summary.block.body == block.body for summary in found)

    def _with_text(self, subject: str, text: str, edited: bool) -> Iterator[Summary]:
        sql = "SELECT id FROM summaries WHERE subject = ? AND text = ? AND edited = ? ORDER BY -id"
        return map(self.get, self._database.column(sql, subject, text, edited))

    def of(self, subject: str) -> Iterator[tuple[int, Summary]]:
        """Newest first."""
        sql = "SELECT id FROM summaries WHERE subject = ? ORDER BY id DESC"
        return ((entry, self.get(entry)) for entry in self._database.column(sql, subject))

    def has_text(self, subject: str, text: str) -> bool:
        sql = "SELECT 1 FROM summaries WHERE subject = ? AND text = ? AND NOT edited"
        return bool(self._database.value(sql, subject, text))

    def basis(self, subject: str) -> list[Source]:
        data = self._database.value("SELECT data FROM bases WHERE subject = ?", subject)
        return self._passages.unpack(data)

    def set_basis(self, subject: str, sources: list[Source]) -> None:
        """The files that leave the basis are remembered, for past summaries may quote them."""
        if left := {source.path for source in self.basis(subject)}:
            rows = [(subject, path) for path in left.difference(s.path for s in sources)]
            self._database.run_many("REPLACE INTO former_files VALUES (?, ?)", rows)
        data = self._passages.pack_basis(subject, sources)
        self._database.run("REPLACE INTO bases VALUES (?, ?)", subject, data)

    def former_files(self, subject: str) -> list[str]:
        return self._database.column("SELECT path FROM former_files WHERE subject = ?", subject)

    def forget_sources(self, subject: str, kept: list[Source], files: Collection[str]) -> None:
        """All of its basis but `kept`, the names of `files`, and the reviewer's findings."""
        self.set_basis(subject, kept)
        rows = [(subject, path) for path in files]
        self._database.run_many("DELETE FROM former_files WHERE subject = ? AND path = ?", rows)
        self._database.run("DELETE FROM reviews WHERE subject = ?", subject)

    def seen(self, kind: str, slot: str) -> Seen | None:
        data = self._database.value("SELECT data FROM seen WHERE kind = ? AND slot = ?", kind, slot)
        return msgspec.msgpack.decode(data, type=Seen) if data else None

    def set_seen(self, kind: str, slot: str, seen: Seen, keep: str) -> None:
        self._database.run("DELETE FROM seen WHERE kind = ? AND slot != ?", kind, keep)
        self._database.run("REPLACE INTO seen VALUES (?, ?, ?)", kind, slot, encode(seen))

    def forget_seen(self) -> None:
        self._database.run("DELETE FROM seen")

    def forget_stages(self) -> None:
        for row, data in self._database.run("SELECT rowid, data FROM seen").fetchall():
            seen = Seen(msgspec.msgpack.decode(data, type=Seen).ids, {})
            self._database.run("UPDATE seen SET data = ? WHERE rowid = ?", encode(seen), row)

    def log_findings(self, subject: str, at: float, findings: Collection[Finding]) -> None:
        rows = [(subject, at, encode(finding)) for finding in findings]
        self._database.run_many("INSERT INTO reviews VALUES (?, ?, ?)", rows)

    def findings(self) -> list[tuple[str, Finding]]:
        rows = self._database.run("SELECT subject, data FROM reviews ORDER BY rowid")
        return [(subject, msgspec.msgpack.decode(data, type=Finding)) for subject, data in rows]

    def subjects_quoting(self, paths: Collection[str]) -> set[str]:
        """The subjects whose past holds anything from these files."""
        from ahocorasick_rs import BytesAhoCorasick

        # MessagePack writes a text's length before it, so this finds whole paths only.
        find = BytesAhoCorasick([encode(path) for path in paths]).find_matches_as_indexes
        bases = self._database.run("SELECT subject, data FROM bases")
        quoting = {subject for subject, data in bases if find(data)}
        quoting |= self._passages.bases_sharing(find)
        former = self._database.run("SELECT subject, path FROM former_files")
        return quoting | {subject for subject, path in former if path in paths}

    def subjects_saying(self, phrases: Collection[str]) -> set[str]:
        """The subjects whose past has any of these, as they are typed."""
        from ahocorasick_rs import BytesAhoCorasick

        find = BytesAhoCorasick([phrase.encode() for phrase in phrases]).find_matches_as_indexes
        sql = "SELECT subject, data FROM bases UNION ALL SELECT subject, data FROM summaries"
        saying = {subject for subject, data in self._database.run(sql) if find(data)}
        return saying | self._passages.bases_sharing(find)

    def purge(self, subject: str) -> None:
        """What the user typed into a block is theirs, and stays."""
        self._database.run("DELETE FROM summaries WHERE subject = ? AND NOT edited", subject)
        for table in _BESIDE_SUMMARIES:
            self._database.run(f"DELETE FROM {table} WHERE subject = ?", subject)

    def rename(self, old: str, new: str) -> None:
        for table in ("summaries", *_BESIDE_SUMMARIES):
            self._database.run(
                f"UPDATE OR REPLACE {table} SET subject = ? WHERE subject = ?", new, old
            )

    def prune(self, now: float, in_use: Collection[int]) -> None:
        surplus = self._database.column(
            """SELECT id FROM (
                SELECT id, row_number() OVER (PARTITION BY subject, edited ORDER BY id DESC) AS age
                FROM summaries
            ) WHERE age > ?""",
            KEPT_SUMMARIES,
        )
        rows = [(entry,) for entry in surplus if entry not in in_use]
        self._database.run_many("DELETE FROM summaries WHERE id = ?", rows)
        self._database.run("DELETE FROM reviews WHERE at < ?", now - KEPT_REVIEW_DAYS * DAY)


def _recorded(entry: int, summary: Summary) -> Recorded:
    return Recorded(entry, summary.block.text, summary.block.digest, summary.undoes_to > 0)
