"""One row for every call."""

from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from notesync.model import DAY
from notesync.model.calls import Call, Outcome
from notesync.store.database import Database

KEPT_DAYS = 400

Grouping = Literal["day", "kind", "subject", "trigger"]


class Tally(Struct):
    total: int = 0
    changed: int = 0
    reworded: int = 0
    unchanged: int = 0
    failed: int = 0
    other: int = 0  # reviews and tests
    cost_usd: float = 0.0
    unpriced: int = 0
    no_call: int = 0  # refreshes that needed none, and are not in the total

    def add(self, outcome: str, calls: int, cost_usd: float, unpriced: int) -> None:
        column = _COLUMNS.get(outcome, outcome)
        setattr(self, column, getattr(self, column) + calls)
        self.total += 0 if outcome == Outcome.NO_CALL else calls
        self.cost_usd += cost_usd
        self.unpriced += unpriced

    @classmethod
    def sum(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*map(astuple, tallies), strict=True)))

    @property
    def accepted(self) -> int:
        return self.changed + self.idle

    @property
    def idle(self) -> int:
        """The calls that changed nothing but, at most, the wording."""
        return self.unchanged + self.reworded

    @property
    def idle_share(self) -> float:
        return self.idle / (self.accepted or 1)


_COLUMNS: dict[str, str] = {
    Outcome.REJECTED: "failed",
    Outcome.REVIEWED: "other",
    Outcome.TESTED: "other",
    Outcome.NO_CALL: "no_call",
}


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, call: Call) -> None:
        self._database.run(f"INSERT INTO ledger VALUES (?{', ?' * 10})", *astuple(call))
        self._database.run(
            """INSERT INTO totals VALUES (?, 1, ?, ?) ON CONFLICT (outcome) DO UPDATE SET
            calls = calls + 1, cost_usd = cost_usd + excluded.cost_usd,
            unpriced = unpriced + excluded.unpriced""",
            call.outcome,
            call.cost_usd or 0.0,
            call.cost_usd is None,
        )

    def has(self, call: Call) -> bool:
        sql = "SELECT 1 FROM ledger WHERE subject = ? AND at = ?"
        return bool(self._database.value(sql, call.subject, call.at))

    def latest(self, limit: int, subject: str | None = None) -> list[Call]:
        """Oldest first."""
        where, values = ("WHERE subject = ?", [subject]) if subject else ("", [])
        sql = f"SELECT * FROM ledger {where} ORDER BY at DESC, rowid DESC LIMIT ?"
        rows = self._database.run(sql, *values, limit).fetchall()
        named = [dict(zip(Call.__struct_fields__, row, strict=True)) for row in reversed(rows)]
        return msgspec.convert(named, list[Call])

    def total(self) -> Tally:
        """Of all time, also of rows that have been pruned."""
        tally = Tally()
        for row in self._database.run("SELECT * FROM totals"):
            tally.add(*row)
        return tally

    def tally(
        self,
        by: Grouping,
        since: float,
        until: float = float("inf"),
        but: str | None = None,
        trigger: str | None = None,
    ) -> dict[str, Tally]:
        """`but` leaves out one model, and `trigger` keeps one trigger."""
        key = "date(at, 'unixepoch', 'localtime')" if by == "day" else by
        rows = self._database.run(
            f"""SELECT {key}, outcome, count(*), total(cost_usd), count(*) - count(cost_usd)
            FROM ledger INDEXED BY ledger_by_time
            WHERE at >= ? AND at < ? AND model IS NOT ? AND trigger = coalesce(?, trigger)
            GROUP BY 1, 2""",
            since,
            until,
            but,
            trigger,
        )
        tallies: dict[str, Tally] = {}
        for group, *counts in rows:
            tallies.setdefault(group, Tally()).add(*counts)
        return tallies

    def purge(self, subject: str) -> None:
        self._database.run("UPDATE ledger SET detail = '' WHERE subject = ?", subject)

    def rename(self, old: str, new: str) -> None:
        self._database.run("UPDATE ledger SET subject = ? WHERE subject = ?", new, old)

    def prune(self, now: float) -> None:
        self._database.run("DELETE FROM ledger WHERE at < ?", now - KEPT_DAYS * DAY)
