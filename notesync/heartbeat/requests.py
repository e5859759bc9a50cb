"""What the user has asked for: `refresh`, `retry` and `undo`."""

from msgspec.structs import replace

from notesync.heartbeat.outcome import keep_replaced
from notesync.index.assess import reconcile
from notesync.model import Subject, Summary, Trigger
from notesync.notes.block import make_block
from notesync.report.history import previous_entry
from notesync.store.inbox import Request
from notesync.vault import Vault


def carry_out(vault: Vault, request: Request) -> None:
    store = vault.store
    vault.look(request.paths)
    with store.transaction():
        store.meta.set("pause", None)
        for subject in [store.subjects[path] for path in request.paths if path in store.subjects]:
            store.remember(subject.path, retry_at=0.0, write_problem="", restored=False, echo=None)
            match request.action:
                case "refresh":
                    _refresh(vault, subject, request.takes_over)
                case "retry":
                    _retry(vault, subject)
                case "undo":
                    _undo(vault, subject)
        vault.index.mark_overviews_stale()
    vault.look(())


def _refresh(vault: Vault, subject: Subject, takes_over: str) -> None:
    record = vault.store.record(subject.path)
    vault.store.remember(
        subject.path,
        forced=True,
        takes_over=takes_over,
        stale_since=record.stale_since or vault.clock(),
        review=replace(record.review, rounds=0),
    )


def _retry(vault: Vault, subject: Subject) -> None:
    review = replace(vault.store.record(subject.path).review, rounds=0)
    vault.store.remember(subject.path, failures=0, failure="", review=review)


def _undo(vault: Vault, subject: Subject) -> None:
    store, now = vault.store, vault.clock()
    if not (previous := previous_entry(vault, subject)):
        return
    entry, earlier = previous
    keep_replaced(store, subject, now)
    block = make_block(subject.fingerprint, earlier.block.body)
    summary = Summary(now, Trigger.UNDO, block, earlier.reply, undoes_to=entry)
    store.remember(
        subject.path,
        recorded=store.history.add(subject.path, subject.fingerprint, summary),
        unwritten=True,
        hurried=True,
        forced=False,
    )
    reconcile(store, subject.path, now)
