"""The scheduled `eval`, one scenario at a time, so that it shares the calls with other work."""

from notesync.config.schedule import Schedule
from notesync.evaluation.run import as_tests
from notesync.evaluation.scenario import Scenario
from notesync.evaluation.scenarios import SCENARIOS
from notesync.model.calls import Call
from notesync.model.replies import Evaluation
from notesync.summarize.providers import ProviderError
from notesync.summarize.result import Result
from notesync.vault import Vault


def latest(vault: Vault) -> Evaluation | None:
    return vault.store.meta.evaluation.get()


def _current(vault: Vault) -> Evaluation:
    schedule, last = Schedule.parse(vault.account.eval_at or "00:00"), latest(vault)
    slot = schedule.latest(vault.clock()).isoformat()
    return last if last and last.slot == slot else Evaluation(slot, vault.account.model)


def next_scenario(vault: Vault) -> Scenario | None:
    scored = len(_current(vault).scores)
    return SCENARIOS[scored] if scored < len(SCENARIOS) else None


def record_score(vault: Vault, scenario: Scenario, result: Result) -> list[Call]:
    if not isinstance(result.error, ProviderError) and scenario is next_scenario(vault):
        evaluation = _current(vault)
        evaluation.scores.append(scenario.score(scenario.assignment(), result))
        vault.store.meta.evaluation.set(evaluation)
    return as_tests(result)
