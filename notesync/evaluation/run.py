"""Runs the scenarios now."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from notesync.config import places
from notesync.config.account import DIGEST, Account
from notesync.errors import NotesyncError
from notesync.evaluation.scenario import Scenario
from notesync.evaluation.scenarios import GOOD_ENOUGH
from notesync.index.moved import register
from notesync.model.calls import Call, Outcome, Trigger
from notesync.model.replies import Score
from notesync.store.spend import SPEND_FILE, Spend
from notesync.store.state import STATE_FILE, Store
from notesync.summarize.attempt import Attempt
from notesync.summarize.billing import Billing, total_cost
from notesync.summarize.digest import attempt_digest
from notesync.summarize.meter import Meter
from notesync.summarize.providers import ProviderError, connect
from notesync.summarize.result import Result


class Scorecard(Struct):
    model: str
    passed: int
    total: int
    good_enough: bool
    cost_usd: float | None
    scenarios: list[Score]

    @classmethod
    def of(cls, model: str, scores: list[Score]) -> "Scorecard":
        passed = sum(score.passed for score in scores)
        cost = total_cost([score.cost_usd for score in scores])
        return cls(model, passed, len(scores), passed >= GOOD_ENOUGH, cost, scores)


def as_tests(result: Result) -> list[Call]:
    outcome = Outcome.TESTED if result.reply else Outcome.FAILED
    return [replace(call, outcome=outcome, detail=str(result.error or "")) for call in result.calls]


def run(
    scenarios: tuple[Scenario, ...],
    account: Account,
    root: Path | None,
    trigger: Trigger = Trigger.EVAL,
) -> Iterator[Score]:
    """The calls count against the budget, and go into the ledger of the vault at `root`."""

    def call(scenario: Scenario) -> Call:
        return Call(time.time(), scenario.name, "eval", trigger, account.model_for(""))

    if account.provider == DIGEST:
        for scenario in scenarios:
            assignment = scenario.assignment(for_digest=True)
            yield scenario.score(assignment, attempt_digest(assignment, call(scenario)))
        return
    meter = Meter(connect(account), account.budget.usd)
    # This needs no lock: the ledger is only added to, and no process keeps a copy of it.
    store = Store(register(root) / STATE_FILE if root else None, owns=False)
    spend = Spend(places.state_folder() / SPEND_FILE)
    with closing(store.database), closing(spend.database):
        billing = Billing(spend, store.ledger, "eval")
        billing.write_off_interrupted()
        for scenario in scenarios:
            assignment = scenario.assignment()
            attempt = Attempt(assignment, assignment.select(), meter)
            yield scenario.score(assignment, _billed(attempt, call(scenario), account, billing))


def _billed(attempt: Attempt, call: Call, account: Account, billing: Billing) -> Result:
    reservations = attempt.reserve(call, lambda calls: billing.reserve(calls, account.budget))
    if reservations is None:
        raise NotesyncError("The budget is spent.", "Wait, or raise it in config.toml.")
    result = attempt.run(call)
    for row in as_tests(result):
        billing.ledger.add(row)
    billing.settle(reservations, result.calls)
    if isinstance(result.error, ProviderError):
        raise NotesyncError(str(result.error))
    return result
