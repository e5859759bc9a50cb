"""Runs the scenarios now."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from notesync.config import places
from notesync.config.account import DIGEST, Account
from notesync.config.fitness import fitness_of, keep_fitness, reviewer_for
from notesync.errors import NotesyncError
from notesync.evaluation.probes import POSSIBLE, REVIEWS, VAULT, Probe
from notesync.evaluation.scenario import Scenario
from notesync.evaluation.scenarios import GOOD_ENOUGH
from notesync.index.moved import register
from notesync.model.calls import Call, Outcome, Trigger
from notesync.model.replies import Score
from notesync.sources.story import reply_of
from notesync.store.spend import SPEND_FILE, Spend
from notesync.store.state import STATE_FILE, Store
from notesync.summarize.assignment import Assignment
from notesync.summarize.attempt import Attempt
from notesync.summarize.billing import Billing, total_cost
from notesync.summarize.digest import attempt_digest
from notesync.summarize.meter import Meter
from notesync.summarize.providers import CallError, ProviderError, TooLongError, connect
from notesync.summarize.result import Result


class Scorecard(Struct):
    model: str
    passed: int
    total: int
    good_enough: bool
    cost_usd: float | None
    scenarios: list[Score]
    probes: list[Score]  # of the reviewer, and last of the possible sources

    @classmethod
    def of(cls, model: str, scores: list[Score], probes: list[Score]) -> "Scorecard":
        passed = sum(score.passed for score in scores)
        cost = total_cost([score.cost_usd for score in (*scores, *probes)])
        return cls(model, passed, len(scores), passed >= GOOD_ENOUGH, cost, scores, probes)


def as_tests(result: Result) -> list[Call]:
    outcome = Outcome.TESTED if result.reply else Outcome.FAILED
    return [replace(call, outcome=outcome, detail=str(result.error or "")) for call in result.calls]


class Examiner:
    """Its calls count against the budget, and go into the ledger of the vault at `root`."""

    def __init__(
        self, account: Account, root: Path | None, trigger: Trigger = Trigger.EVAL
    ) -> None:
        self._account, self._root, self._trigger = account, root, trigger

    def probes(self) -> Iterator[Score]:
        """What they show of a model decides what it is given to do from now on."""
        account, model, reviewer = (
            self._account,
            self._account.model,
            self._account.reviewer_for(""),
        )
        reviews = []
        for probe in REVIEWS:
            reviews.append(self._review(probe, reviewer))
            yield reviews[-1]
        passes = all(score.passed for score in reviews)
        keep_fitness(account, reviewer, replace(fitness_of(account, reviewer), reviews=passes))
        yield (score := self.score(POSSIBLE, is_reviewed=False))
        fitness = replace(fitness_of(account, model), judges_possible=score.passed)
        keep_fitness(account, model, fitness)

    def score(self, scenario: Scenario, is_reviewed: bool = True) -> Score:
        account, call = self._account, self._call(scenario.name)
        assignment = scenario.assignment(for_digest=account.provider == DIGEST)
        if account.provider == DIGEST:
            return scenario.score(assignment, attempt_digest(assignment, call))
        assignment = as_examined(assignment, account) if is_reviewed else assignment
        attempt = Attempt(assignment, assignment.select(), self._meter)
        with self._billed(attempt.worst_cases(call)) as results:
            results.append(attempt.run(call))
        return scenario.score(assignment, results[0])

    def _review(self, probe: Probe, reviewer: str) -> Score:
        assignment, call = replace(VAULT.assignment(), reviewer=reviewer), self._call(probe.name)
        attempt, result = Attempt(assignment, assignment.select(), self._meter), Result()
        claims = probe.claims(assignment)
        with self._billed(attempt.worst_cases(call)[1:]) as results:
            results.append(result)
            try:
                fault = probe.fault(claims, attempt.ask_reviewer(claims, call, result))
                result.reply = reply_of(claims)
            except (CallError, ProviderError, TooLongError) as error:
                result.error, fault = error, str(error)
        return Score(probe.name, not fault, fault, total_cost([c.cost_usd for c in result.calls]))

    def _call(self, name: str) -> Call:
        return Call(time.time(), name, "eval", self._trigger, self._account.model_for(""))

    @cached_property
    def _meter(self) -> Meter:
        return Meter(connect(self._account), self._account.budget.usd)

    @contextmanager
    def _billed(self, worst_cases: list[Call]) -> Iterator[list[Result]]:
        """Yields a list for the one result."""
        # This needs no lock: the ledger is only added to, and no process keeps a copy of it.
        store = Store(register(self._root) / STATE_FILE if self._root else None, owns=False)
        spend, results = Spend(places.state_folder() / SPEND_FILE), list[Result]()
        with closing(store.database), closing(spend.database):
            billing = Billing(spend, store.ledger, "eval")
            billing.write_off_interrupted()
            if (reservations := billing.reserve(worst_cases, self._account.budget)) is None:
                raise NotesyncError("The budget is spent.", "Wait, or raise it in config.toml.")
            yield results
            for row in as_tests(results[0]):
                billing.ledger.add(row)
            billing.settle(reservations, results[0].calls)
        if isinstance(results[0].error, ProviderError):
            raise NotesyncError(str(results[0].error))


def as_examined(assignment: Assignment, account: Account) -> Assignment:
    return replace(assignment, reviewer=reviewer_for(account, "", assignment.kind)).as_repair()
