"""The self-check. It needs no model, no budget and no empty queue."""

import time
from collections.abc import Iterator, Sequence

from notesync.config.account import DIGEST
from notesync.health.checkup import Checkup, Concern, Trouble, last_checkup, save_checkup
from notesync.health.troubles import troubles
from notesync.model import DAY, MINUTE
from notesync.text import listed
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
    findings += [*_audit(vault, thorough), *_evaluation(vault)]
    findings = [found for found in troubles(vault, vault.verdicts(), findings) if found.is_fault]
    checkup = Checkup(now, findings, vault.store.ledger.tally("trigger", now - WEEK, but=DIGEST))
    save_checkup(vault, checkup)
    return checkup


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
        remedy = "The daily check mends that. If it recurs, check the disk."
        yield Concern(Trouble.INDEX, message, remedy, "The index was out of step")


def _missed_events(vault: Vault, scan: Scan) -> Iterator[Concern]:
    now, files = time.time(), vault.store.files
    missed = [p for p, found in scan.changed.items() if found.age(now) > MINUTE and files.hash(p)]
    if missed and vault.is_running:
        remedy = "Rescans still find such changes, later. Keep the vault on a local disk."
        message = f"No file event came for {listed(missed)}."
        yield Concern(Trouble.MISSED_EVENTS, message, remedy, "Changes were noticed late")


def _audit(vault: Vault, thorough: bool) -> Iterator[Concern]:
    """What passed the last check, and has not been rewritten since, would pass again."""
    store, last = vault.store, last_checkup(vault)
    has_passed = last and all(finding.check is not Trouble.AUDIT for finding in last.findings)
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
        remedy = "`notesync audit` lists the terms. Refresh each of these notes."
        yield Concern(Trouble.AUDIT, message, remedy, "A summary says what its sources do not")


def _evaluation(vault: Vault) -> Iterator[Concern]:
    if not vault.account.eval_at:
        return
    from notesync.evaluation import weekly
    from notesync.evaluation.run import Scorecard
    from notesync.evaluation.scenarios import SCENARIOS

    last = weekly.latest(vault)
    if last and last.model == vault.account.model and len(last.scores) == len(SCENARIOS):
        card = Scorecard.of(last.model, last.scores, [])
        if not card.good_enough:
            message = f"{card.model} passed {card.passed} of {card.total} eval scenarios."
            remedy = "See `notesync eval`, and choose a stronger model."
            yield Concern(Trouble.EVAL, message, remedy, "The model is too weak")
