"""All that is wrong with a vault, the worst first. `status`, `check` and the page all ask here."""

from collections.abc import Iterable, Iterator, Mapping

from notesync.causes import Cause
from notesync.health.checkup import Concern, Trouble, last_checkup
from notesync.health.loops import culprit, find_loop
from notesync.health.mishaps import mishaps
from notesync.model import DAY
from notesync.model.subjects import Treatment
from notesync.plan.picking import is_backfill
from notesync.plan.verdict import State, Verdict
from notesync.text import count, listed
from notesync.vault import Vault

Verdicts = Mapping[str, Verdict]

FILE_PROBLEMS = (Treatment.UNREADABLE, Treatment.STRAY, Treatment.DOUBTFUL)
_MOST_NAMED = 3
_SEE_STATUS = "`notesync status --all` gives the reason for each, and how to go on."
# Finding these takes reading files or summaries, which only the self-check does.
_FROM_SELF_CHECK = (Trouble.INDEX, Trouble.MISSED_EVENTS, Trouble.AUDIT, Trouble.EVAL)
_LEFT_TO_ANOTHER_MACHINE = (Cause.KEPT_ELSEWHERE, Cause.MODEL_WROTE_IT)
# Starting a run would not end these waits.
_BLOCKED = (
    Cause.USER_PAUSED,
    Cause.PROVIDER_PAUSED,
    Cause.REBASE,
    Cause.CALL_FAILED,
    Cause.BUDGET_SPENT,
    Cause.BUDGET_TOO_SMALL,
)
# By the state of subjects, or by why they wait: the trouble, its title, its label and its remedy.
_OF_SUBJECTS: dict[State | Cause, tuple[Trouble, str, str, str]] = {
    State.PARKED: (
        Trouble.PARKED,
        "{} parked after repeated failures",
        "Parked",
        "`notesync status --all` shows the last failure, and `notesync retry --all` tries again.",
    ),
    State.HELD: (Trouble.HELD, "{} held until you act", "Held", _SEE_STATUS),
    Cause.BUDGET_TOO_SMALL: (
        Trouble.BUDGET,
        "{} too costly for the budget",
        "The budget is too small for one call",
        "Raise it in config.toml.",
    ),
    Cause.CALL_FAILED: (
        Trouble.FAILING,
        "{} stale after a failed call",
        "The last call failed",
        "`notesync status --all` shows the failure, and when the next try is.",
    ),
    Cause.BUDGET_SPENT: (
        Trouble.WAITING,
        "{} waiting for budget",
        "The budget for 24 hours is spent",
        "Wait, or raise it in config.toml.",
    ),
    Cause.OVER_BURST: (
        Trouble.WAITING,
        "{} down to one refresh an hour",
        "Changing very often",
        "That ends by itself once the sources rest.",
    ),
}


def troubles(
    vault: Vault, verdicts: Verdicts, checked: Iterable[Concern] | None = None
) -> list[Concern]:
    """It reads no note. `checked` is what a self-check just found; else the last one's counts."""
    if checked is None:
        last = last_checkup(vault)
        checked = [c for c in last.findings if c.check in _FROM_SELF_CHECK] if last else []
    unsettled = {
        path: verdict
        for path, verdict in verdicts.items()
        if verdict.state is not State.FRESH and verdict.cause not in _LEFT_TO_ANOTHER_MACHINE
    }
    found = [
        *checked,
        *_daemon(vault),
        *_provider(vault),
        *_loop(vault),
        *_due(vault, unsettled),
        *_left_to_nobody(vault, verdicts),
        *_subjects(unsettled),
        *_files(vault),
    ]
    return sorted(found, key=lambda concern: list(Trouble).index(concern.check))


def _daemon(vault: Vault) -> Iterator[Concern]:
    if vault.inbox.paused:
        message = "No summary is refreshed meanwhile."
        yield Concern(Trouble.PAUSED, message, "Run `notesync resume`.", "notesync is paused")
    if not vault.is_running:
        return
    if polling := vault.store.meta.polling.get():
        message = f"Changes are found by polling, because {polling}."
        remedy = "On Linux, raise fs.inotify.max_user_watches, and start notesync again."
        yield Concern(Trouble.POLLING, message, remedy, "Changes are noticed late")
    if why := vault.store.meta.standing_by.get():
        title = "The daemon cannot work"
        yield Concern(Trouble.STANDING_BY, "The daemon is standing by.", why, title)


def _provider(vault: Vault) -> Iterator[Concern]:
    if pause := vault.pause:
        title = "The model cannot be called"
        yield Concern(Trouble.PROVIDER, "The provider is paused.", pause.reason, title)


def _loop(vault: Vault) -> Iterator[Concern]:
    if not (loop := find_loop(vault)):
        return
    said = [f"In the whole vault, {sign}." for sign in loop.signs]
    for path, sign in list(loop.suspects.items())[:_MOST_NAMED]:
        behind = culprit(vault, path)
        said.append(f"{path}: {sign}" + (f", mostly for {behind.latest.path}." if behind else "."))
    remedy = (
        "Put what keeps changing in `ignore` or `ignore_properties` in notesync.toml. "
        "`notesync pause` stops all calls meanwhile."
    )
    yield Concern(Trouble.LOOP, " ".join(said), remedy, "Possible regeneration loop")


def _due(vault: Vault, verdicts: Verdicts) -> Iterator[Concern]:
    due = {path: v for path, v in verdicts.items() if v.state in (State.QUEUED, State.WAITING)}
    unserved = sorted(path for path, verdict in due.items() if verdict.cause not in _BLOCKED)
    if unserved and not vault.is_running:
        stale = count(len(unserved), "summary is", "summaries are")
        yield Concern(
            Trouble.STOPPED,
            f"Nothing is running to refresh {listed(unserved)}.",
            "`notesync run --once` catches up, and `notesync service install` keeps it running.",
            f"Nothing is running, and {stale} out of date",
        )
        due = {path: verdict for path, verdict in due.items() if verdict.cause in _BLOCKED}
    yield from _starved(vault, due)


def _starved(vault: Vault, due: Verdicts) -> Iterator[Concern]:
    now = vault.clock()
    by_kind: dict[str, list[tuple[float, str]]] = {}
    for path, verdict in due.items():
        subject = vault.store.subjects[path]
        if now - verdict.since > DAY and not is_backfill(subject, verdict):
            by_kind.setdefault(subject.kind, []).append((verdict.since, path))
    for kind, late in by_kind.items():
        since, path = min(late)
        days = count(int((now - since) / DAY), "day")
        remedy = "Raise `concurrency` in config.toml."
        if due[path].state is State.WAITING:
            remedy = f"It waits, because {due[path].reason.rstrip('.')}."
        message = f"The kind {kind} is starved: {path} has been due for {days} without running."
        yield Concern(Trouble.STARVED, message, remedy, f"A summary has been stale for {days}")


def _left_to_nobody(vault: Vault, verdicts: Verdicts) -> Iterator[Concern]:
    """Another machine that has a provider would have caught up within a day."""
    now = vault.clock()
    late = sorted(
        (verdict.since, path)
        for path, verdict in verdicts.items()
        if verdict.cause is Cause.MODEL_WROTE_IT and now - verdict.since > DAY
    )
    if late:
        days = count(int((now - late[0][0]) / DAY), "day")
        yield Concern(
            Trouble.STARVED,
            f"A model wrote {listed([path for _, path in late])}, and no provider is chosen here.",
            "Choose a model or the digest with `notesync init`, or start the machine that has one.",
            f"A summary has been stale for {days}",
        )


def _subjects(verdicts: Verdicts) -> Iterator[Concern]:
    for reason, (trouble, title, label, remedy) in _OF_SUBJECTS.items():
        if paths := sorted(path for path, v in verdicts.items() if reason in (v.state, v.cause)):
            how_many = count(len(paths), "summary is", "summaries are")
            yield Concern(trouble, f"{label}: {listed(paths)}.", remedy, title.format(how_many))


def _files(vault: Vault) -> Iterator[Concern]:
    for path, what, remedy in mishaps(vault):
        yield Concern(Trouble.MISHAP, f"{path}: {what}", remedy, "A crash left something to check")
    notices = vault.store.notices.items()
    if paths := sorted(path for path, notice in notices if notice.treatment in FILE_PROBLEMS):
        title = f"{count(len(paths), 'file has', 'files have')} a problem"
        yield Concern(Trouble.FILES, f"Skipped, or in doubt: {listed(paths)}.", _SEE_STATUS, title)
