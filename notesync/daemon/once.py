"""Takes the lock, and drives the heartbeat until nothing is due."""

import time
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from notesync.causes import Cause
from notesync.config import places
from notesync.config.places import FILE
from notesync.config.settings import read_settings
from notesync.daemon.wakeups import Wakeups
from notesync.errors import BusyError
from notesync.heartbeat import upkeep
from notesync.heartbeat.beat import Heartbeat, Tell
from notesync.index import moved
from notesync.plan.verdict import Action, State
from notesync.store.database import DamagedError, is_damage, set_aside
from notesync.store.inbox import Inbox
from notesync.store.lock import Lock
from notesync.store.spend import SPEND_FILE
from notesync.store.state import STATE_FILE
from notesync.vault import Vault

T = TypeVar("T")

SHUTDOWN_GRACE = 3.0  # seconds that calls in flight are given
_OPEN_NOTE_GRACE = 2.0  # seconds that one pass waits for a note that is open elsewhere


def wind_down(heartbeat: Heartbeat, wakeups: Wakeups) -> None:
    heartbeat.is_stopping = True
    deadline = time.monotonic() + SHUTDOWN_GRACE
    while heartbeat.in_flight and time.monotonic() < deadline:
        wakeups.wait(deadline - time.monotonic())
        heartbeat.beat()
    upkeep.billing(heartbeat.vault).write_off_interrupted()


class DisplacedError(Exception):
    """The vault or its state is no longer where the work found it."""

    def __init__(self, why: str, root: Path, was_paused: bool = False) -> None:
        self.why, self.root, self.was_paused = why, root, was_paused


def as_writer(root: Path, tell: Tell, work: Callable[[Vault], T]) -> T:
    """Do `work` as the vault's one writer, and begin it again wherever it is displaced to."""
    while True:
        try:
            return _holding_lock(places.present_place(root), tell, work)
        except DisplacedError as displaced:
            tell("", f"Starting again: {displaced.why}.")
            root = displaced.root
            if displaced.was_paused:
                Inbox(places.register(root)).set_paused(True)


def _holding_lock(root: Path, tell: Tell, work: Callable[[Vault], T]) -> T:
    """Damaged state is set aside, and the work begun again."""
    _let_settings_finish_saving(root)
    read_settings(root)  # so that a folder which is no vault gets no state
    folder = moved.register(root)
    lock = Lock(folder)
    if not lock.acquire():
        raise BusyError(f"notesync is already running on {root}.", "`notesync stop` ends it.")
    try:
        for _ in (STATE_FILE, SPEND_FILE):
            try:
                with closing(Vault(root, commits=True)) as vault:
                    return work(vault)
            except Exception as error:
                if not is_damage(error):
                    raise
                file = error.file if isinstance(error, DamagedError) else folder / STATE_FILE
                tell(
                    "",
                    f"The state was damaged, and is being rebuilt. It is kept as {set_aside(file)}",
                )
        with closing(Vault(root, commits=True)) as vault:
            return work(vault)
    finally:
        lock.release()


def _let_settings_finish_saving(root: Path) -> None:
    """An editor empties a file before it writes it, and an empty one would ignore nothing."""
    with suppress(OSError):
        info = (root / FILE).stat()
        if not info.st_size:
            time.sleep(min(max(info.st_mtime + 0.2 - time.time(), 0), 0.2))


def run_once(
    vault: Vault,
    tell: Tell,
    progress: Callable[[int], None],
    only: Collection[str] | None = None,
) -> list[str]:
    """Bring everything due up to date. Returns the subjects for which that failed."""
    wakeups, started = Wakeups(), vault.clock()
    heartbeat = Heartbeat(vault, wakeups.submit, tell, patient=False, only=only)
    with wakeups.catching_signals():
        while not (wakeups.is_signalled or heartbeat.is_stopping):
            heartbeat.beat()
            queued = (p for p, v in heartbeat.unsettled.items() if v.state is State.QUEUED)
            progress(sum(vault.store.record(path).written_at < started for path in queued))
            if heartbeat.has_work:
                continue
            if not (heartbeat.in_flight or _has_open_note(heartbeat)) or heartbeat.is_standing_by:
                break
            wakeups.wait(1.0 if heartbeat.in_flight else 0.05)
        wind_down(heartbeat, wakeups)
    if heartbeat.is_standing_by:
        read_settings(vault.root)  # raises what is wrong
    return [
        path for path in (only or vault.store.subjects) if _has_failed(heartbeat, path, started)
    ]


def _has_open_note(heartbeat: Heartbeat) -> bool:
    now, record = heartbeat.vault.clock(), heartbeat.vault.store.record
    waiting = (p for p, v in heartbeat.unsettled.items() if v.cause is Cause.NOTE_OPEN)
    return any(now < record(path).open_until < now + _OPEN_NOTE_GRACE / 2 for path in waiting)


def _has_failed(heartbeat: Heartbeat, path: str, started: float) -> bool:
    vault, verdict = heartbeat.vault, heartbeat.unsettled.get(path)
    record = vault.store.record(path)
    if record.failures and record.failed_at >= started:
        return True
    if not verdict:
        return False
    is_stuck = max(record.retry_at, record.open_until) > vault.clock() or (
        verdict.action is Action.CALL and vault.pause
    )
    return bool(record.write_problem or (verdict.state is State.WAITING and is_stuck))
