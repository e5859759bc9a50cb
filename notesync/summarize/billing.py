"""Reserves a call's worst case against the user's budget, and settles it afterwards."""

from collections.abc import Sequence
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from notesync.config.account import Budget
from notesync.model.calls import Call
from notesync.plan.budget import fits
from notesync.store.ledger import Ledger
from notesync.store.spend import Spend


class Billing(Struct, frozen=True):
    spend: Spend
    ledger: Ledger
    payer: str  # the name of the vault's state folder

    def reserve(self, worst_cases: list[Call], allowed: Budget) -> list[int] | None:
        usd, calls = cost_of(worst_cases), len(worst_cases)
        return self.spend.reserve(
            self.payer, worst_cases, lambda spent: fits(allowed, spent, usd, calls)
        )

    def settle(self, reservations: list[int], calls: list[Call]) -> None:
        with self.spend.database.transaction():
            for reservation, call in zip_longest(reservations, calls):
                self.spend.settle(reservation, call)

    def write_off_interrupted(self) -> None:
        """A call that the last run did not live to see answered may still have been billed."""
        for reservation, call in self.spend.unsettled(self.payer):
            if not self.ledger.has(call):
                detail = "notesync stopped before the reply came, so the worst case is counted."
                self.ledger.add(replace(call, detail=detail))
            self.spend.settle(reservation, call)


def total_cost(costs: Sequence[float | None]) -> float | None:
    """None if any is unpriced, for the rest would pass for the whole."""
    return None if None in costs else sum(filter(None, costs), 0.0)


def cost_of(calls: list[Call]) -> float:
    return sum(call.cost_usd or 0.0 for call in calls)
