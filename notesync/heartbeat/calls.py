"""Starts attempts within the budget, and takes their results."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from notesync.config.account import DIGEST, Account, Budget
from notesync.errors import UsageError
from notesync.heartbeat import outcome, upkeep
from notesync.model.calls import Call, Outcome, Trigger
from notesync.model.subjects import Subject
from notesync.plan import record as transitions
from notesync.plan.budget import allowance
from notesync.plan.picking import Work
from notesync.sources.story import NO_STORY
from notesync.summarize import selection
from notesync.summarize.assignment import Assignment
from notesync.summarize.billing import cost_of
from notesync.summarize.contract import RejectedError
from notesync.summarize.digest import attempt_digest
from notesync.summarize.fitting import FEWEST_TOKENS, select_to_fit
from notesync.summarize.meter import Meter
from notesync.summarize.providers import CallError, Provider, ProviderError, TooLongError
from notesync.summarize.result import Result
from notesync.summarize.selection import Selection
from notesync.vault import Vault

if TYPE_CHECKING:
    from notesync.heartbeat.beat import Pending, Submit, Tell
    from notesync.summarize.attempt import Attempt

_EVAL = "/eval"


class _Flight(Struct, frozen=True):
    pending: "Pending"
    reservations: list[int]
    call: Call
    land: Callable[[Result], list[Call]]  # takes the result, and returns the rows for the ledger


class Calls:
    def __init__(
        self,
        vault: Vault,
        submit: "Submit",
        tell: "Tell",
        connect: Callable[[Account], Provider],
        patient: bool,
    ) -> None:
        self._vault, self._submit, self._tell, self._connect = vault, submit, tell, connect
        self._patient = patient
        self._billing = upkeep.billing(vault)
        self._connected: tuple[Account, Meter] | None = None
        self._limits: dict[str, int] = {}  # the tokens of sources that a model has room for
        self.in_flight: dict[str, _Flight] = {}

    def start(self, queue: list[Work]) -> list[Work]:
        """Start as many as there is room for, in order. Returns those that it started."""
        if not self._vault.uses_model:
            with self._vault.store.transaction():
                for subject, verdict in queue:
                    self._digest(subject, verdict.trigger or Trigger.SOURCES)
            return queue
        if pause := self._vault.pause:
            # The trouble may lie in one subject's prompt, which must not hold up the others.
            place = {path: number for number, path in enumerate(pause.tried, 1)}
            queue = sorted(queue, key=lambda work: place.get(work[0].path, 0))
        started = []
        for work in queue:
            if not self._has_room():
                break
            if self._start(work[0].path):
                started.append(work)
        return started

    def _has_room(self) -> bool:
        pause = self._vault.pause
        if pause and pause.until > self._vault.clock():
            return False
        return len(self.in_flight) < (1 if pause else self._vault.account.concurrency)

    def _meter(self) -> Meter | None:
        account = self._vault.account
        try:
            if not self._connected or self._connected[0] != account:
                self._connected = account, Meter(self._connect(account), account.budget.usd)
                self._limits.clear()
            elif self._vault.pause:  # the key is read again, for that is often what was mended
                self._connected[1].reconnect(self._connect(account))
        except UsageError as error:
            outcome.pause_provider(self._vault, ProviderError(str(error)))
            self._tell("", str(error))
            return None
        return self._connected[1]

    def _digest(self, subject: Subject, trigger: Trigger) -> None:
        assignment = self._vault.assignment(subject, trigger)
        call = Call(self._vault.clock(), subject.path, subject.kind, trigger, DIGEST)
        self._log(self._land(assignment, None, attempt_digest(assignment, call)))

    def _start(self, path: str) -> bool:
        from notesync.summarize.attempt import Attempt  # with the checks, which no digest needs

        vault, meter = self._vault, self._meter()
        # An event can be late or lost, and what has just become private must not be sent.
        vault.look(self._files_behind(path))
        if path in vault.store.subjects and vault.store.subjects[path].slot:
            vault.index.gather_afresh(vault.store.subjects[path], vault.clock())
        verdict = vault.verdicts([path], self._patient).get(path)
        if not meter or not verdict or not verdict.wants_call or not verdict.trigger:
            return False
        subject = vault.store.subjects[path]
        model = vault.account.model_for(subject.kind)
        assignment = vault.assignment(subject, verdict.trigger)
        limit = self._limits.get(model, selection.FULL_TOKENS)
        if assignment.has_nothing_to_read:
            vault.store.update(path, transitions.after_comparing, True, assignment.record.listed)
            vault.index.touched.add(path)
            return False
        windows = map(meter.window, {model, assignment.reviewer or model})
        chosen = select_to_fit(assignment, min(filter(None, windows), default=0), limit)
        attempt = Attempt(assignment, chosen, meter)
        call = Call(vault.clock(), path, subject.kind, verdict.trigger, model)
        allowed = allowance(vault.account, vault.settings, assignment.kind)

        def land(result: Result) -> list[Call]:
            return self._land(assignment, chosen, result)

        if self._take_off(path, attempt, call, allowed, land):
            return True
        usd = cost_of(attempt.worst_cases(call))
        vault.store.update(path, transitions.after_refused_reservation, usd)
        return False

    def _files_behind(self, path: str) -> set[str]:
        store = self._vault.store
        if path not in store.subjects or not store.subjects[path].is_overview:
            return {path, *store.sources.files_of(path)}
        files = {source.path for source in store.sources.of(path)}
        children = [child.path for child in self._vault.children(store.subjects[path])]
        return {path, *files}.union(*map(self._files_behind, children))

    def _take_off(
        self,
        key: str,
        attempt: "Attempt",
        call: Call,
        allowed: Budget,
        land: Callable[[Result], list[Call]],
    ) -> bool:
        reservations = self._billing.reserve(attempt.worst_cases(call), allowed)
        if reservations is not None:
            pending = self._submit(lambda: attempt.run(call))
            self.in_flight[key] = _Flight(pending, reservations, call, land)
        return reservations is not None

    def start_evaluation(self) -> bool:
        """The next scenario of the weekly `eval`, if one is due."""
        from notesync.evaluation.run import as_examined
        from notesync.evaluation.weekly import next_scenario, record_score
        from notesync.summarize.attempt import Attempt

        vault = self._vault
        due = vault.uses_model and _EVAL not in self.in_flight and self._has_room()
        if not (due and (scenario := next_scenario(vault)) and (meter := self._meter())):
            return False
        assignment = as_examined(scenario.assignment(), vault.account)
        attempt = Attempt(assignment, assignment.select(), meter)
        call = Call(vault.clock(), scenario.name, "eval", Trigger.EVAL, vault.account.model)

        def land(result: Result) -> list[Call]:
            return record_score(vault, scenario, result)

        return self._take_off(_EVAL, attempt, call, vault.account.budget, land)

    def finish(self) -> None:
        vault = self._vault
        for key, flight in list(self.in_flight.items()):
            if not flight.pending.done():
                continue
            if key != _EVAL:
                vault.look(self._files_behind(key))
            del self.in_flight[key]
            try:
                result: Result = flight.pending.result()
            except Exception as error:  # a fault of ours must not stop the other subjects
                result = Result([flight.call], error=CallError(f"notesync failed: {error!r}"))
            with vault.store.transaction():
                if isinstance(result.error, ProviderError):
                    outcome.pause_provider(vault, result.error, key)
                elif (pause := vault.pause) and pause.until <= vault.clock():
                    vault.store.meta.pause.set(None)
                calls = flight.land(result)
                self._log(calls)
            self._billing.settle(flight.reservations, calls)
        vault.look(())

    def _land(self, assignment: Assignment, chosen: Selection | None, result: Result) -> list[Call]:
        vault, store, path = self._vault, self._vault.store, assignment.subject.path
        draft, *reviews = result.calls
        vault.index.touched.add(path)
        if path not in store.subjects or store.record(path).purges != assignment.record.purges:
            detail = "Discarded: the note went away, or a source became private, during the call."
            return [replace(call, outcome=Outcome.FAILED, detail=detail) for call in result.calls]
        if result.findings:
            store.history.log_findings(path, vault.clock(), result.findings)
        if not result.error:
            vault.index.mark_overviews_stale()
            reply = result.reply or NO_STORY
            return [outcome.accept(vault, assignment, chosen, reply, draft), *reviews]
        if not isinstance(result.error, ProviderError) and not self._shrink(draft, chosen, result):
            store.update(path, transitions.counting_failures_of, draft.trigger)
            outcome.fail(store, path, result, vault.clock())
            store.update(path, transitions.after_failed_attempt, assignment.record)
        ended = Outcome.REJECTED if isinstance(result.error, RejectedError) else Outcome.FAILED
        return [replace(draft, outcome=ended, detail=str(result.error)), *reviews]

    def _shrink(self, call: Call, chosen: Selection | None, result: Result) -> bool:
        """Whether a prompt that was too long can be tried smaller."""
        if not (chosen and isinstance(result.error, TooLongError)):
            return False
        is_review = len(result.calls) > 1  # which has other sources, up to the limit
        half = (chosen.limit if is_review else sum(map(selection.size, chosen.sources))) // 2
        if half >= FEWEST_TOKENS:
            self._limits[call.model] = half
        return half >= FEWEST_TOKENS

    def _log(self, calls: list[Call]) -> None:
        for call in calls:
            self._vault.store.ledger.add(call)
            if call.outcome is not Outcome.CHANGED:  # a change is told of when it is written
                self._tell(call.subject, f"{call.outcome} ({call.trigger}). {call.detail}".strip())
