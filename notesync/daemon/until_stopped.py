"""The long-running process: the watcher and the scheduler wake one control thread."""

import datetime as dt
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from apscheduler.schedulers.background import BackgroundScheduler

from notesync.config import places
from notesync.daemon.once import DisplacedError, wind_down
from notesync.daemon.wakeups import Wakeups
from notesync.daemon.zone import read_zone
from notesync.heartbeat.beat import Heartbeat, Tell
from notesync.index.suggestions import open_suggestions
from notesync.model import HOUR, MINUTE
from notesync.store.state import STATE_FILE
from notesync.store.suggestions import KeptSuggestions
from notesync.vault import Vault
from notesync.watch.observer import Watcher

HEARTBEAT_SECONDS = 20
RESCAN_SECONDS = 30 * MINUTE
RECOUNT_SECONDS = 2 * HOUR  # of the suggestions
_CLOCK_JUMP = 30  # seconds
_LONGEST_REST = 2 * HEARTBEAT_SECONDS  # should the scheduler fail to wake it
_LONGEST_GATHER = 1.0
_DELETION_SECONDS = 0.5  # given to whoever is deleting the state, to finish


class Daemon:
    def __init__(self, vault: Vault, tell: Tell) -> None:
        self._vault, self._tell, self._wakeups = vault, tell, Wakeups()
        self._watcher = Watcher(vault.root, vault.inbox.folder, self._wakeups.wake)
        self._scheduler = BackgroundScheduler(
            timezone="UTC", job_defaults={"misfire_grace_time": None, "coalesce": True}
        )
        self._due: set[str] = set()
        self._clock_offset = vault.clock() - time.monotonic()
        self._overslept = False
        self._zone = read_zone()
        self._state_file = os.stat(vault.folder / STATE_FILE)
        self._was_paused = vault.inbox.paused

    def run(self) -> None:
        with self._wakeups.catching_signals(), self.waking():
            heartbeat = Heartbeat(self._vault, self._wakeups.submit, self._tell)
            while not (self._wakeups.is_signalled or heartbeat.is_stopping):
                self.beat(heartbeat)
                if not heartbeat.has_work and not heartbeat.is_stopping:
                    self._rest(heartbeat)
            wind_down(heartbeat, self._wakeups)

    @contextmanager
    def waking(self) -> Iterator[None]:
        """The watcher starts before the first scan, so that no change falls between the two."""
        self._watcher.start()
        jobs = {
            "heartbeat": HEARTBEAT_SECONDS,
            "rescan": RESCAN_SECONDS,
            "recount": RECOUNT_SECONDS,
        }
        for job, seconds in jobs.items():
            self._scheduler.add_job(self._fall_due, "interval", [job], seconds=seconds)
        self._scheduler.start()
        try:
            yield
        finally:
            self._scheduler.shutdown(wait=False)
            self._watcher.stop()

    def _fall_due(self, job: str) -> None:
        self._due.add(job)
        self._wakeups.wake()

    def beat(self, heartbeat: Heartbeat) -> None:
        """One pass, over all that has happened since the last."""
        self._check_place()
        due = set(self._due)
        self._due -= due  # not cleared: the scheduler may add to it meanwhile
        paths, lost = self._watcher.take()
        if lost := self._clock_jump() or self._zone_change() or lost:
            self._tell("", f"Looking at everything again: {lost}.")
        self._record_polling()
        heartbeat.beat(paths, lost or ("the timer" if "rescan" in due else None), tick=bool(due))
        if "recount" in due and not heartbeat.is_standing_by:
            found = open_suggestions(self._vault.index.catalog, self._vault.folder)
            KeptSuggestions(self._vault.folder).set_count(len(found))

    def _check_place(self) -> None:
        """No command could find a daemon that went on with a deleted lock, or at a former path."""
        vault = self._vault
        lost_pause = self._was_paused and not vault.inbox.paused
        if lost_pause or not (vault.inbox.folder.exists() and self._has_its_state()):
            time.sleep(_DELETION_SECONDS)
        if not self._has_its_state():
            raise DisplacedError("the state was deleted", vault.root, self._was_paused)
        owner = places.known_vaults().get(vault.folder, vault.root)
        if not places.is_same_place(owner, vault.root):
            raise DisplacedError(f"the vault has moved to {owner}", owner)
        self._was_paused = vault.inbox.paused

    def _has_its_state(self) -> bool:
        try:
            return os.path.samestat(self._state_file, os.stat(self._vault.folder / STATE_FILE))
        except FileNotFoundError:
            return False

    def _zone_change(self) -> str | None:
        earlier, self._zone = self._zone, read_zone()
        return "the time zone changed" if self._zone != earlier else None

    def _record_polling(self) -> None:
        meta, why = self._vault.store.meta, self._watcher.polling or None
        if meta.polling.get() != why:
            meta.polling.set(why)
            self._tell("", f"Polling, because {why}." if why else "Watching again.")

    def _clock_jump(self) -> str | None:
        """The monotonic clock stands still in sleep, but on Windows, where a rest overruns."""
        offset, self._clock_offset = self._clock_offset, self._vault.clock() - time.monotonic()
        overslept, self._overslept = self._overslept, False
        if abs(self._clock_offset - offset) < _CLOCK_JUMP and not overslept:
            return None
        # The scheduler goes by the wall clock, and would stall for as long as that was set back.
        for job in self._scheduler.get_jobs():
            job.modify(next_run_time=dt.datetime.now(dt.UTC) + job.trigger.interval)
        return "the machine slept, or its clock jumped"

    def _rest(self, heartbeat: Heartbeat) -> None:
        self._vault.store.rest()
        next_at, began = heartbeat.next_at, time.monotonic()
        wanted = next_at - self._vault.clock() if next_at else _LONGEST_REST
        was_woken = self._wakeups.wait(min(wanted, _LONGEST_REST))
        self._overslept = time.monotonic() - began > _LONGEST_REST + _CLOCK_JUMP
        if was_woken:
            self._gather_events()

    def _gather_events(self) -> None:
        """An editor's save is several events, and the file is whole only after the last."""
        lull = min(max(self._vault.settings.timing.settle_seconds / 20, 0.004), 0.1)
        deadline = time.monotonic() + _LONGEST_GATHER
        while self._watcher.has_news and time.monotonic() < deadline and self._wakeups.wait(lull):
            pass
