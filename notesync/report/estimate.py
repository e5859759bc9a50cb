"""What would be called, why, and at what cost. Nothing is sent."""

import math
from collections.abc import Collection

from msgspec import Struct

from notesync.config.account import DIGEST, Account
from notesync.config.fitness import reviewer_for
from notesync.config.kinds import Kind
from notesync.model.calls import Trigger
from notesync.model.subjects import Subject
from notesync.plan.verdict import Action, State
from notesync.summarize import prompt
from notesync.summarize.billing import total_cost
from notesync.summarize.fitting import select_to_fit
from notesync.summarize.providers import Answer
from notesync.summarize.providers.prices import price
from notesync.summarize.providers.thinking import USUAL_TOKENS, thinks
from notesync.summarize.selection import size
from notesync.vault import Vault

_INSTRUCTIONS = 700  # tokens, with the old lines


class Planned(Struct):
    path: str
    trigger: Trigger
    reason: str
    model: str
    calls: int = 1
    tokens_in: int = 0
    cost_usd: float | None = 0.0  # None: the model has no known price


class Estimate(Struct):
    calls: int
    cost_usd: float | None
    planned: list[Planned]
    budget_usd: float
    budget_calls: int


def estimate(
    vault: Vault, forced: Collection[str] | None = None, account: Account | None = None
) -> Estimate:
    """Of what is due, or of the `forced` subjects. `account` prices another choice of model."""
    account, subjects = account or vault.account, vault.store.subjects
    if forced is None:
        work = {
            path: (verdict.trigger, verdict.reason)
            for path, verdict in vault.verdicts(patient=False).items()
            if verdict.action is Action.CALL and verdict.trigger
        }
        work |= _roll_ups_to_follow(vault, work)
    else:
        work = {
            p: (Trigger.FORCED, "a refresh was asked for") for p in forced if not subjects[p].empty
        }
    planned = [_plan(vault, account, subjects[path], *work[path]) for path in sorted(work)]
    total = total_cost([each.cost_usd for each in planned])
    budget = account.budget
    return Estimate(sum(each.calls for each in planned), total, planned, budget.usd, budget.calls)


def _roll_ups_to_follow(vault: Vault, due: Collection[str]) -> dict[str, tuple[Trigger, str]]:
    named = [path for path, subject in vault.store.subjects.items() if subject.is_overview]
    return {
        path: (Trigger.SOURCES, "if the summaries that it is built from change")
        for path, verdict in vault.verdicts(named).items()
        if verdict.state is State.FRESH
        and any(child.path in due for child in vault.children(vault.store.subjects[path]))
    }


def _plan(vault: Vault, account: Account, subject: Subject, trigger: Trigger, why: str) -> Planned:
    model = account.model_for(subject.kind)
    if account.provider == DIGEST:
        return Planned(subject.path, trigger, why, model)
    assignment = vault.assignment(subject, trigger)
    chosen = select_to_fit(assignment, account.usual_window)
    unread = assignment.unread_after(chosen)
    rest = sum(size(source) for source in assignment.sources if source.id in unread)
    drafts = 1 + math.ceil(rest / chosen.limit)
    tokens_in = prompt.build(assignment, chosen).tokens_in + rest + (drafts - 1) * _INSTRUCTIONS
    # A review reads what the draft did, and writes no more.
    models = [model, *filter(None, [reviewer_for(account, subject.kind, assignment.kind)])]
    costs = (_cost(account, each, tokens_in // drafts, assignment.kind) for each in models)
    cost = total_cost([each and each * drafts for each in costs])
    calls = drafts * len(models)
    return Planned(subject.path, trigger, why, model, calls, tokens_in * len(models), cost)


def _cost(account: Account, model: str, tokens_in: int, kind: Kind) -> float | None:
    tokens_out = kind.max_chars // 2 + USUAL_TOKENS * thinks(model)
    return price(account, model, Answer("", "", tokens_in, tokens_out))
