"""What one user's vaults have spent together. Each call's worst case is reserved before it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from notesync.model import DAY
from notesync.model.calls import Call, Spent
from notesync.store import migrations
from notesync.store.database import Database, encode

SPEND_FILE = "spend.sqlite3"


class Spend:
    def __init__(self, file: Path | None) -> None:
        self.database = Database(file, migrations.SPEND)

    def spent(self, now: float) -> Spent:
        usd, calls, priced, oldest = self.database.run(
            "SELECT total(usd), count(*), count(usd), min(at) FROM spend WHERE at > ?", now - DAY
        ).fetchone()
        return Spent(usd, calls, calls - priced, (oldest or now) + DAY)

    def reserve(
        self, vault: str, calls: Sequence[Call], allowed: Callable[[Spent], bool]
    ) -> list[int] | None:
        """Reserve all of the calls or none. The lock keeps two vaults from taking the same cent."""
        with self.database.transaction():
            now = calls[0].at
            self.database.run("DELETE FROM spend WHERE at < ? AND vault IS NULL", now - 7 * DAY)
            # A row from a clock that ran ahead would otherwise count for as long as it was wrong.
            self.database.run("UPDATE spend SET at = ?1 WHERE at > ?1 + 60", now)
            if not allowed(self.spent(now)):
                return None
            sql = "INSERT INTO spend VALUES (NULL, ?, ?, ?, ?)"
            rows = [(call.at, call.cost_usd, vault, encode(call)) for call in calls]
            return [self.database.run(sql, *row).lastrowid or 0 for row in rows]

    def settle(self, reservation: int, call: Call | None) -> None:
        """Replace the worst case with the real cost, or with nothing if no call was made."""
        if call:
            sql = "UPDATE spend SET usd = ?, vault = NULL, data = NULL WHERE id = ?"
            self.database.run(sql, call.cost_usd, reservation)
        else:
            self.database.run("DELETE FROM spend WHERE id = ?", reservation)

    def unsettled(self, vault: str) -> list[tuple[int, Call]]:
        rows = self.database.run("SELECT id, data FROM spend WHERE vault = ?", vault)
        return [(row, msgspec.msgpack.decode(data, type=Call)) for row, data in rows]
