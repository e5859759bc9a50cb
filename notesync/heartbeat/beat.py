"""One pass: take in changes, pick, summarize, write. No threads and no sleeping."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from notesync.causes import Cause
from notesync.config.account import Account, read_account
from notesync.config.places import REPORT_FILE
from notesync.config.settings import Settings, read_settings
from notesync.errors import UsageError
from notesync.heartbeat import upkeep
from notesync.plan.picking import Work, after_turn, in_turn, is_backfill
from notesync.plan.verdict import Action, State, Verdict
from notesync.summarize.providers import Provider, connect
from notesync.vault import Vault

if TYPE_CHECKING:
    from notesync.heartbeat.calls import Calls
    from notesync.heartbeat.mending import Mender

BATCH = 500  # digests or writes in one pass, which share one commit
SETTINGS_REST = 1.0  # seconds: a file that is half saved can still be valid


class Pending(Protocol):
    def done(self) -> bool: ...

    def result(self) -> Any: ...


Submit = Callable[[Callable[[], Any]], Pending]
Tell = Callable[[str, str], None]  # a path, and what happened to it


class Heartbeat:
    def __init__(
        self,
        vault: Vault,
        submit: Submit,
        tell: Tell,
        patient: bool = True,
        connect: Callable[[Account], Provider] = connect,
        only: Collection[str] | None = None,
    ) -> None:
        """A `patient` one waits for quiet. With `only`, other subjects are left as they are."""
        self.vault, self.submit, self.tell, self.connect = vault, submit, tell, connect
        self.patient, self.only = patient, only
        self.unsettled: dict[str, Verdict] = {}  # every subject that is not fresh
        self.has_work = False  # another pass should follow at once
        self.is_stopping = False
        self._rescan: str | None = "start-up"
        self._new_settings: tuple[tuple[Settings, Account], float] | None = None
        self._check_due_at = 0.0
        self._mend_at: float | None = None
        upkeep.start_up(vault)

    @cached_property
    def calls(self) -> "Calls":
        from notesync.heartbeat.calls import Calls  # most runs have nothing to call

        return Calls(self.vault, self.submit, self.tell, self.connect, self.patient)

    @cached_property
    def _mender(self) -> "Mender":
        from notesync.heartbeat.mending import Mender  # with the parsers

        return Mender(self.vault, self.tell)

    @property
    def in_flight(self) -> Collection[str]:
        return self.calls.in_flight if "calls" in vars(self) else ()

    @property
    def is_standing_by(self) -> bool:
        return self._rescan is not None

    @property
    def next_at(self) -> float | None:
        """When time alone will give it something to do."""
        if self._new_settings:
            return self._new_settings[1] + SETTINGS_REST
        if self._rescan:
            return None
        cuts = [cut.retry_at for cut in self.vault.store.cuts.values()]
        waits = [verdict.until for verdict in self.unsettled.values()]
        return min(
            filter(None, (*waits, self._mend_at, *(() if self.vault.inbox.paused else cuts))),
            default=None,
        )

    def beat(
        self, paths: Collection[str] = (), rescan: str | None = None, tick: bool = False
    ) -> None:
        """`paths` may have changed. On a `tick`, fresh subjects are judged again too."""
        self.has_work = False
        self.is_stopping |= self.vault.inbox.take_stop()
        try:
            tick |= self._take_in(paths, rescan)
            if not self._rescan:
                self._work(self._take_requests() or tick)
        except UsageError as error:
            self._stand_by(str(error))

    def _take_requests(self) -> bool:
        taken = False
        for request in self.vault.inbox.take():
            from notesync.heartbeat.requests import carry_out

            carry_out(self.vault, request)
            taken = True
        return taken

    def _take_in(self, paths: Collection[str], rescan: str | None) -> bool:
        """Returns whether it looked at everything."""
        vault = self.vault
        self._rescan = self._rescan or rescan
        if not self._settings_are_at_rest():
            return False
        vault.look(None if self._rescan else paths)
        if not self._rescan:
            return False
        with vault.store.transaction():
            vault.store.journal.add_rescan(vault.clock(), self._rescan)
            vault.store.meta.standing_by.set(None)
        self._rescan = None
        return True

    def _stand_by(self, trouble: str) -> None:
        """Nothing is sent, and nothing counts as deleted, until the settings can be read."""
        self._rescan, self._new_settings = "the settings could be read again", None
        self.has_work = False
        if self.vault.store.meta.standing_by.get() != trouble:
            self.vault.store.meta.standing_by.set(trouble)
            self.tell("", f"Standing by. {trouble}")

    def _settings_are_at_rest(self) -> bool:
        vault, now = self.vault, self.vault.clock()
        found = read_settings(vault.root), read_account()
        if found != (vault.settings, vault.account):
            self._rescan = self._rescan or "the settings changed"
            if not self._new_settings or self._new_settings[0] != found:
                self._new_settings = found, now
            if self.patient and 0 <= now - self._new_settings[1] < SETTINGS_REST:
                return False
            if found[1] != vault.account:
                vault.store.meta.pause.set(None)
            vault.adopt(*found)
            self.tell("", "The settings changed.")
        self._new_settings = None
        return True

    def _work(self, tick: bool) -> None:
        vault = self.vault
        if self.in_flight:
            self.calls.finish()
        if tick:
            upkeep.unwind_clock(vault)
        self._remove_private_text()
        queue = self._judge(everyone=tick)
        if not self.is_stopping:
            self._mend()
            self._serve(queue)
            self._remove_private_text()  # starting a call looks at the disk again
        if self.only is None:
            self._check_when_due()

    def _remove_private_text(self) -> None:
        vault = self.vault
        if vault.store.meta.has_purged.get():
            (vault.folder / REPORT_FILE).unlink(missing_ok=True)
            vault.store.meta.has_purged.set(None)
        if vault.store.cuts and not vault.inbox.paused:
            from notesync.privacy.removal import remove_withdrawn

            before = set(vault.index.touched)
            remove_withdrawn(vault, self.tell)
            self.has_work |= vault.index.touched != before

    def _mend(self) -> None:
        causes = Cause.UNREADABLE, Cause.BROKEN_MARKERS
        held = [path for path, verdict in self.unsettled.items() if verdict.cause in causes]
        self._mend_at = None
        if held and not self.vault.inbox.paused:
            is_asked_for = self.only is not None
            self._mend_at = self._mender.mend(held, self.patient, is_asked_for)
            self.has_work |= bool(self.vault.index.touched)

    def _check_when_due(self) -> None:
        """After a night's sleep everything looks starved, so the work gets a short head start."""
        now = self.vault.clock()
        if not upkeep.is_check_due(self.vault):
            return
        self._check_due_at = self._check_due_at or now
        if not (self.has_work or self.in_flight) or abs(now - self._check_due_at) > upkeep.GRACE:
            upkeep.daily(self.vault, self.tell)
            self._check_due_at = 0.0
            self.has_work |= bool(self.vault.index.touched)

    def _judge(self, everyone: bool) -> list[Work]:
        vault, touched = self.vault, self.vault.index.touched
        paths = self.only
        if paths is None and not everyone:
            paths = {*self.unsettled, *touched}
        verdicts = vault.verdicts(paths, self.patient)
        touched.clear()
        self.unsettled = {path: v for path, v in verdicts.items() if v.state is not State.FRESH}
        return [
            (vault.store.subjects[path], verdict)
            for path, verdict in self.unsettled.items()
            if verdict.state is State.QUEUED and path not in self.in_flight
        ]

    def _serve(self, queue: list[Work]) -> None:
        vault = self.vault
        if self.only is None and vault.account.eval_at and not vault.inbox.paused:
            self.has_work |= self.calls.start_evaluation()
        ordered = list(in_turn(queue, vault.store.turns))
        calls = [work for work in ordered if work[1].action is Action.CALL][:BATCH]
        writes = [work for work in ordered if work[1].action is not Action.CALL][:BATCH]
        if calls and (vault.uses_model or not writes):  # a model can work while we write
            started = self.calls.start(calls)
            self._count_turns(started)
            self.has_work |= bool(started) or not self.in_flight
        if writes:
            from notesync.heartbeat.write_back import deliver

            # Starting a call looks at the disk, which may have outdated a verdict.
            writes = [work for work in writes if work[0].path not in vault.index.touched]
            # A text that was just bought has had its turn.
            self._count_turns([w for w in writes if not vault.store.record(w[0].path).unwritten])
            deliver(vault, writes, self.tell)
            self.has_work = True

    def _count_turns(self, served: list[Work]) -> None:
        store, now = self.vault.store, self.vault.clock()
        with store.transaction():
            for subject, verdict in served:
                waited = 0.0 if is_backfill(subject, verdict) else now - verdict.since
                store.turns[subject.kind] = after_turn(store.turns, subject.kind, waited, now)
