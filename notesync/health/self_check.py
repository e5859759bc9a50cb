"""The self-check. It needs no model, no budget and no empty queue."""

import time
from collections.abc import Iterator, Mapping, Sequence

from notesync.causes import Cause
from notesync.config.account import DIGEST
from notesync.health.checkup import Checkup, Concern, last_checkup, save_checkup
from notesync.health.loops import find_loop
from notesync.health.mishaps import mishaps
from notesync.model import DAY, MINUTE
from notesync.plan.picking import is_backfill
from notesync.plan.verdict import State, Verdict
from notesync.text import count, listed
from notesync.vault import Vault
from notesync.watch.scan import Scan, read

WEEK = 7 * DAY


def check(vault: Vault, thorough: bool = False) -> Checkup:
    """Call it before the vault is looked at. Unless `thorough`, it reads a seventh of the files."""
    now = vault.clock()
    findings = [*_index_against_disk(vault, thorough)]
    scan = vault.index.scan(None)
    findings += _missed_events(vault, scan)
    vault.index.restamp(scan)
    vault.look(None if scan.has_news else ())
    verdicts = vault.verdicts()
    findings += [
        *_loop(vault),
        *_starved(vault, verdicts),
        *_stuck(verdicts),
        *_provider(vault, verdicts),
        *_watcher(vault),
        *_audit(vault, thorough),
        *_evaluation(vault),
        *(Concern("state", f"{path}: {what}", remedy) for path, what, remedy in mishaps(vault)),
    ]
    checkup = Checkup(now, findings, vault.store.ledger.tally("trigger", now - WEEK, but=DIGEST))
    save_checkup(vault, checkup)
    return checkup


def _loop(vault: Vault) -> Iterator[Concern]:
    if loop := find_loop(vault):
        suspects = [f"{path}: {sign}." for path, sign in list(loop.suspects.items())[:3]]
        yield Concern(
            "unchanged",
            " ".join([*(f"In the whole vault, {sign}." for sign in loop.signs), *suspects]),
            "Run `notesync why` on these, and put what keeps changing in `ignore` or "
            "`ignore_properties`.",
        )


def _starved(vault: Vault, verdicts: Mapping[str, Verdict]) -> Iterator[Concern]:
    now = vault.clock()
    by_kind: dict[str, list[tuple[float, str]]] = {}
    for path, verdict in verdicts.items():
        subject = vault.store.subjects[path]
        is_due = verdict.state in (State.QUEUED, State.WAITING)
        if is_due and now - verdict.since > DAY and not is_backfill(subject, verdict):
            by_kind.setdefault(subject.kind, []).append((verdict.since, path))
    for kind, late in by_kind.items():
        since, path = min(late)
        days = count(int((now - since) / DAY), "day")
        remedy = "Start `notesync run`, or raise `concurrency` in config.toml."
        if verdicts[path].state is State.WAITING:
            remedy = f"It waits, because {verdicts[path].reason.rstrip('.')}."
        message = f"The kind {kind} is starved: {path} has been due for {days} without running."
        yield Concern("starved", message, remedy)


def _stuck(verdicts: Mapping[str, Verdict]) -> Iterator[Concern]:
    remedies = {
        State.PARKED: "`notesync why` shows the last failure, and `notesync retry` releases it.",
        State.HELD: "`notesync why` says how to go on.",
    }
    for state, remedy in remedies.items():
        if paths := sorted(path for path, verdict in verdicts.items() if verdict.state is state):
            yield Concern(state, f"{state.title()}: {listed(paths)}.", remedy)


def _provider(vault: Vault, verdicts: Mapping[str, Verdict]) -> Iterator[Concern]:
    if pause := vault.pause:
        yield Concern("provider", "The provider is paused.", pause.reason)
    if paths := sorted(path for path, v in verdicts.items() if v.cause is Cause.BUDGET_TOO_SMALL):
        message = f"The budget is too small for one call for {listed(paths)}."
        yield Concern("budget", message, "Raise it in config.toml.")


def _watcher(vault: Vault) -> Iterator[Concern]:
    if not vault.is_running:
        return
    if polling := vault.store.meta.polling.get():
        remedy = "On Linux, raise fs.inotify.max_user_watches, and start notesync again."
        yield Concern("watcher", f"Changes are found by polling, because {polling}.", remedy)
    if trouble := vault.store.meta.standing_by.get():
        yield Concern("watcher", "The daemon is standing by.", trouble)


def _index_against_disk(vault: Vault, thorough: bool) -> Iterator[Concern]:
    files = vault.store.files
    known: Sequence[str] = list(files.stamps)
    wrong = []
    for path in known if thorough else known[int(vault.clock() / DAY) % 7 :: 7]:
        found = read(f"{vault.root}/{path}")
        if found and found.stamp and found.stamp == files.stamps[path]:
            wrong += [path] if found.hash != files.hash(path) else []
    vault.index.distrust(wrong)
    if wrong:
        message = f"The index did not match the disk for {listed(wrong)}."
        yield Concern("index", message, "The daily check mends that. If it recurs, check the disk.")


def _missed_events(vault: Vault, scan: Scan) -> Iterator[Concern]:
    now, files = time.time(), vault.store.files
    missed = [p for p, found in scan.changed.items() if found.age(now) > MINUTE and files.hash(p)]
    if missed and vault.is_running:
        remedy = "Rescans still find such changes, later. Keep the vault on a local disk."
        yield Concern("watcher", f"No file event came for {listed(missed)}.", remedy)


def _audit(vault: Vault, thorough: bool) -> Iterator[Concern]:
    """What passed the last check, and has not been rewritten since, would pass again."""
    store, last = vault.store, last_checkup(vault)
    has_passed = last and all(finding.check != "audit" for finding in last.findings)
    since = last.at if last and has_passed and not thorough else 0
    by_model = [
        path
        for path, subject in store.subjects.items()
        if subject.block
        and not (subject.block.digest or subject.block.edited)
        and store.record(path).verified_at >= since
    ]
    if not by_model:
        return
    from notesync.health.audit import audit

    if paths := [item.path for item in audit(vault, by_model).summaries.ungrounded]:
        message = f"Summaries use terms that their sources lack: {listed(paths)}."
        yield Concern("audit", message, "See `notesync audit`, then `notesync refresh` each.")


def _evaluation(vault: Vault) -> Iterator[Concern]:
    if not vault.account.eval_at:
        return
    from notesync.evaluation import weekly
    from notesync.evaluation.run import Scorecard
    from notesync.evaluation.scenarios import SCENARIOS

    last = weekly.latest(vault)
    if last and last.model == vault.account.model and len(last.scores) == len(SCENARIOS):
        card = Scorecard.of(last.model, last.scores)
        if not card.good_enough:
            message = f"{card.model} passed {card.passed} of {card.total} eval scenarios."
            yield Concern("eval", message, "See `notesync eval`, and choose a stronger model.")
