"""What the page shows. Every list is bounded, and counts what it leaves out."""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from notesync.health.checkup import Concern
from notesync.health.loops import Culprit, calls_for_changes, culprit, find_loop
from notesync.health.troubles import troubles
from notesync.plan.verdict import State
from notesync.report.history import Version, versions
from notesync.report.status import (
    BudgetStatus,
    CheckStatus,
    DaemonStatus,
    FileStatus,
    ProviderStatus,
    SubjectStatus,
    status,
)
from notesync.store.history import KEPT_SUMMARIES
from notesync.store.ledger import Tally
from notesync.vault import Vault

T = TypeVar("T")

DAYS = 30
MONTHS = 12
MOST_SUSPECTS = 5
MOST_COSTLIEST = 10
MOST_LISTED = 25  # in each state, and of the problems
MOST_HISTORIES = 500
SHARED_VERSIONS = 1000  # divided among the histories, so a small vault shows all that it has
FEATURED_VERSIONS = 10  # at least, of a subject that stands out

_UNSETTLED = (State.HELD, State.PARKED, State.WAITING, State.QUEUED)


class Some(Struct, Generic[T]):
    shown: list[T]
    total: int

    @property
    def left_out(self) -> int:
        return self.total - len(self.shown)


class Usage(Struct):
    """One subject's calls in the days shown."""

    path: str
    calls: Tally
    by_day: list[Tally]


class Suspect(Struct):
    usage: Usage
    sign: str
    culprit: Culprit | None


class History(Struct):
    subject: SubjectStatus
    calls: Tally
    versions: list[Version]  # newest first
    has_older: bool


class Page(Struct):
    vault: str
    at: dt.datetime
    daemon: DaemonStatus
    provider: ProviderStatus
    check: CheckStatus | None
    budget: BudgetStatus
    calls: Tally  # in the days shown
    by_day: dict[dt.date, Tally]
    by_month: dict[dt.date, Tally]
    loop_signs: list[str]
    suspects: Some[Suspect]
    costliest: Some[Usage]
    states: dict[State, int]
    queue: dict[State, Some[SubjectStatus]]
    problems: Some[FileStatus]
    histories: Some[History]
    troubles: list[Concern]  # the worst first
    for_changes: Tally  # of the calls shown, the model's for changed sources


def gather(vault: Vault) -> Page:
    found, ledger = status(vault), vault.store.ledger
    today = found.at.date()
    days = [today - dt.timedelta(ago) for ago in reversed(range(DAYS))]
    year = ledger.tally("day", _midnight(_first_month(today)))
    by_day = {day: year.get(str(day), Tally()) for day in days}
    by_subject = ledger.tally("subject", _midnight(days[0]))
    called = (path for path, tally in by_subject.items() if tally.total)
    costliest = sorted(called, key=lambda p: (-by_subject[p].cost_usd, -by_subject[p].total, p))
    loop = find_loop(vault)
    signs = loop.suspects if loop else {}

    def usage(path: str) -> Usage:
        return _usage(vault, path, by_subject.get(path, Tally()), days)

    suspects = list(signs)[:MOST_SUSPECTS]
    queue = {s: _first([each for each in found.subjects if each.state is s]) for s in _UNSETTLED}
    states = Counter(subject.state for subject in found.subjects)
    return Page(
        vault=vault.root.name,
        at=found.at,
        daemon=found.daemon,
        provider=found.provider,
        check=found.check,
        budget=found.budget,
        calls=Tally.sum(by_day.values()),
        by_day=by_day,
        by_month=_by_month(year),
        loop_signs=loop.signs if loop else [],
        suspects=Some(
            [Suspect(usage(p), signs[p], culprit(vault, p)) for p in suspects], len(signs)
        ),
        costliest=Some([usage(path) for path in costliest[:MOST_COSTLIEST]], len(costliest)),
        states={state: states[state] for state in State},
        queue=queue,
        problems=_first(found.problems),
        histories=_histories(
            vault,
            found.subjects,
            by_subject,
            featured={*suspects, *costliest[:MOST_COSTLIEST]},
            queued={subject.path for some in queue.values() for subject in some.shown},
        ),
        troubles=troubles(vault, vault.verdicts()),
        for_changes=Tally.sum(calls_for_changes(vault, _midnight(days[0])).values()),
    )


def _first(items: list[T]) -> Some[T]:
    return Some(items[:MOST_LISTED], len(items))


def _midnight(day: dt.date) -> float:
    return dt.datetime.combine(day, dt.time()).timestamp()


def _first_month(today: dt.date) -> dt.date:
    year, month = divmod(today.year * 12 + today.month - MONTHS, 12)
    return dt.date(year, month + 1, 1)


def _by_month(by_day: Mapping[str, Tally]) -> dict[dt.date, Tally]:
    months: dict[dt.date, list[Tally]] = {}
    for day, tally in sorted(by_day.items()):
        months.setdefault(dt.date.fromisoformat(day).replace(day=1), []).append(tally)
    return {month: Tally.sum(tallies) for month, tallies in months.items()}


def _usage(vault: Vault, path: str, calls: Tally, days: Sequence[dt.date]) -> Usage:
    by_day = {day: Tally() for day in days}
    for call in vault.store.ledger.latest(calls.total + calls.no_call, path) if path else ():
        if tally := by_day.get(dt.date.fromtimestamp(call.at)):
            tally.add(call.outcome, 1, call.cost_usd or 0.0, call.cost_usd is None)
    return Usage(path, calls, list(by_day.values()))


def _histories(
    vault: Vault,
    subjects: list[SubjectStatus],
    calls: Mapping[str, Tally],
    featured: Collection[str],
    queued: Collection[str],
) -> Some[History]:
    """The latest first. The subjects that the page names elsewhere are never left out."""

    def latest(subject: SubjectStatus) -> float:
        record = vault.store.record(subject.path)
        return -max(record.verified_at, record.written_at)

    ranked = sorted(
        subjects, key=lambda s: (s.path not in featured, s.path not in queued, latest(s))
    )
    chosen = sorted(ranked[:MOST_HISTORIES], key=latest)
    share = min(SHARED_VERSIONS // (len(chosen) or 1), KEPT_SUMMARIES)
    histories = []
    for subject in chosen:
        most = max(share, FEATURED_VERSIONS) if subject.path in featured else share
        found = versions(vault, subject.path, most + 1)
        histories.append(
            History(subject, calls.get(subject.path, Tally()), found[:most], len(found) > most)
        )
    return Some(histories, len(subjects))
