"""Where everything stands now."""

import datetime as dt
from collections import Counter

from msgspec import Struct

from notesync.config.account import REVIEWER
from notesync.config.fitness import fitness_of
from notesync.health.checkup import Concern, last_checkup
from notesync.health.mishaps import mishaps
from notesync.health.troubles import FILE_PROBLEMS, troubles
from notesync.model.records import Turn
from notesync.plan.verdict import State, Verdict
from notesync.report.hidden import HiddenCounts, hidden_counts
from notesync.store.ledger import Tally
from notesync.store.suggestions import KeptSuggestions
from notesync.vault import Vault


class DaemonStatus(Struct):
    running: bool
    paused: bool
    polling: str | None  # why
    standing_by: str | None  # why


class ProviderStatus(Struct):
    name: str
    model: str
    paused: str | None  # why
    paused_until: dt.datetime | None
    models: dict[str, str]  # by kind
    unknown_kinds: list[str]  # of those: mistyped, or meant for another vault
    unreviewed_kinds: list[str]  # though their settings ask for it
    gets_possible_sources: bool


class CheckStatus(Struct):
    at: dt.datetime
    healthy: bool
    findings: list[Concern]


class SubjectStatus(Struct):
    path: str
    kind: str
    state: State
    reason: str
    next_at: dt.datetime | None
    unread: int  # sources that no prompt has held yet


class KindStatus(Struct):
    kind: str
    subjects: int
    last_run: dt.datetime | None
    longest_wait_seconds: float


class BudgetStatus(Struct):
    """Of the last 24 hours, for all of the user's vaults."""

    usd: float
    calls: int
    spent_usd: float
    spent_calls: int
    unpriced_calls: int


class FileStatus(Struct):
    path: str
    message: str
    line: int | None = None


class RescanStatus(Struct):
    reason: str
    at: dt.datetime
    count: int


class Status(Struct):
    vault: str
    at: dt.datetime
    troubles: list[Concern]  # the worst first
    check: CheckStatus | None
    daemon: DaemonStatus
    provider: ProviderStatus
    subjects: list[SubjectStatus]
    kinds: list[KindStatus]
    calls: Tally
    budget: BudgetStatus
    problems: list[FileStatus]
    skipped: list[FileStatus]
    hidden: HiddenCounts
    unknown_statuses: list[str]
    rescans: list[RescanStatus]
    suggestions: int  # when they were last counted


def moment(at: float) -> dt.datetime:
    return dt.datetime.fromtimestamp(int(at)).astimezone()


def status(vault: Vault) -> Status:
    store, now, account = vault.store, vault.clock(), vault.account
    last, pause, spent = last_checkup(vault), vault.pause, vault.spend.spent(now)
    files, verdicts = sorted(store.notices.items()), vault.verdicts()
    problems = [FileStatus(p, n.message, n.line) for p, n in files if n.treatment in FILE_PROBLEMS]
    problems += [FileStatus(path, f"{what} {remedy}") for path, what, remedy in mishaps(vault)]
    met = {subject.status for subject in store.subjects.values() if subject.status}
    return Status(
        vault=str(vault.root),
        at=moment(now),
        troubles=troubles(vault, verdicts),
        check=CheckStatus(moment(last.at), last.healthy, last.findings) if last else None,
        daemon=_daemon(vault),
        provider=ProviderStatus(
            account.provider,
            account.model_for(""),
            pause.reason if pause else None,
            moment(pause.until) if pause and pause.until > now else None,
            account.models,
            sorted(account.models.keys() - vault.settings.kinds.keys() - {REVIEWER}),
            _unreviewed(vault),
            fitness_of(account, account.model).judges_possible,
        ),
        subjects=_subjects(vault, verdicts),
        kinds=_kinds(vault),
        calls=store.ledger.total(),
        budget=BudgetStatus(
            account.budget.usd, account.budget.calls, spent.usd, spent.calls, spent.unpriced
        ),
        problems=problems,
        skipped=[
            FileStatus(p, n.message, n.line) for p, n in files if n.treatment not in FILE_PROBLEMS
        ],
        hidden=hidden_counts(vault),
        unknown_statuses=sorted(met - vault.settings.age_out_days.keys()),
        rescans=[RescanStatus(r.reason, moment(r.at), r.count) for r in store.journal.rescans()],
        suggestions=KeptSuggestions(vault.folder).count(),
    )


def _unreviewed(vault: Vault) -> list[str]:
    kinds = vault.settings.kinds.items() if vault.uses_model else ()
    return [name for name, kind in kinds if kind.review and not vault.reviewer_for(name)]


def _daemon(vault: Vault) -> DaemonStatus:
    running, meta = vault.is_running, vault.store.meta
    polling, trouble = (meta.polling.get(), meta.standing_by.get()) if running else (None, None)
    return DaemonStatus(running, vault.inbox.paused, polling, trouble)


def _subjects(vault: Vault, verdicts: dict[str, Verdict]) -> list[SubjectStatus]:
    subjects = vault.store.subjects
    return [
        SubjectStatus(
            path,
            subjects[path].kind,
            v.state,
            v.reason,
            moment(v.until) if v.until else None,
            vault.unread(path),
        )
        for path, v in sorted(verdicts.items())
    ]


def _kinds(vault: Vault) -> list[KindStatus]:
    kinds = []
    for kind, subjects in sorted(Counter(s.kind for s in vault.store.subjects.values()).items()):
        turn = vault.store.turns.get(kind, Turn())
        last_run = moment(turn.last_run) if turn.last_run else None
        kinds.append(KindStatus(kind, subjects, last_run, round(turn.longest_wait, 3)))
    return kinds
