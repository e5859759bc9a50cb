"""A vault with its settings and its state: what the heartbeat works on, and reports read."""

import datetime as dt
import platform
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from notesync.config import fitness, places
from notesync.config.account import DIGEST, Account, has_chosen_provider, read_account
from notesync.config.settings import Settings, read_settings
from notesync.index.assess import sources_of
from notesync.index.index import Index
from notesync.index.moved import state_of
from notesync.model.calls import Pause, Spent, Trigger
from notesync.model.sources import Source
from notesync.model.subjects import Subject
from notesync.plan.ladder import decide
from notesync.plan.verdict import Conditions, State, Verdict, is_current
from notesync.sources.stamp import MACHINE_CHARS, keeper_of
from notesync.sources.story import NO_STORY, story_of
from notesync.store.database import is_damage
from notesync.store.inbox import Inbox
from notesync.store.lock import Lock
from notesync.store.spend import SPEND_FILE, Spend
from notesync.store.state import STATE_FILE, Store
from notesync.text import short_hash
from notesync.watch.rebase import is_rebasing

if TYPE_CHECKING:
    from notesync.summarize.assignment import Assignment

T = TypeVar("T")
Clock = Callable[[], float]


class Vault:
    def __init__(
        self,
        root: Path,
        clock: Clock = time.time,
        *,
        commits: bool = False,
        settings: Settings | None = None,
        from_scratch: bool = False,
    ) -> None:
        """Only the lock's holder `commits`. `from_scratch` leaves damaged state aside."""
        self.root, self.clock, self.commits = root, clock, commits
        self.settings, self.account = settings or read_settings(root), read_account()
        self.folder = state_of(root)
        self.inbox, self.is_damaged = Inbox(self.folder), from_scratch

        def kept(file: Path) -> Path | None:
            return file if commits or (file.exists() and not from_scratch) else None

        self.store = Store(kept(self.folder / STATE_FILE), owns=commits)
        self.spend = Spend(kept(places.state_folder() / SPEND_FILE))
        if not commits and self.store.database.file:
            self.store.database.hold_still()
        self.index = Index(root, self.folder, self.store, self.settings, commits)

    def close(self) -> None:
        self.store.database.close()
        self.spend.database.close()

    def adopt(self, settings: Settings, account: Account) -> None:
        self.settings, self.account = settings, account
        self.index = Index(self.root, self.folder, self.store, settings, self.commits)

    def look(self, paths: Collection[str] | None = None) -> None:
        self.index.take_in(paths, self.clock())

    @property
    def is_running(self) -> bool:
        return self.commits or Lock(self.folder).is_held()

    @property
    def uses_model(self) -> bool:
        return self.account.provider != DIGEST

    @property
    def pause(self) -> Pause | None:
        return self.store.meta.pause.get() if self.uses_model else None

    @cached_property
    def machine(self) -> str:
        """It outlives a new host name or path in the state, and a lost state in its making."""
        if not (known := self.store.meta.machine.get()):
            known = short_hash(ascii((platform.node(), str(self.folder))))[:MACHINE_CHARS]
            if self.commits:
                self.store.meta.machine.set(known)
        return known

    def sources(self, subject: str) -> list[Source]:
        return sources_of(self.store, subject, self.clock())

    def unread(self, subject: str) -> int:
        """How many of its sources the model has yet to read."""
        return self.store.record(subject).unread_count if self.uses_model else 0

    def reviewer_for(self, kind: str) -> str:
        return fitness.reviewer_for(self.account, kind, self.settings.kinds[kind])

    def children(self, subject: Subject) -> list[Subject]:
        kinds = self.settings.kinds[subject.kind].built_from
        return [child for child in self.store.subjects.values() if child.kind in kinds]

    def assignment(self, subject: Subject, trigger: Trigger) -> "Assignment":
        """All that a call, or the estimate of one, needs from the state."""
        from notesync.summarize.assignment import Assignment  # a quiet run needs none

        store, path = self.store, subject.path
        record, sources = store.record(path), self.sources(path)
        previous = store.history.story(path, record.basis)
        kind, basis = self.settings.kinds[subject.kind], store.history.basis(path)
        if previous and kind.lists_open_items:
            previous = story_of(previous, basis)  # an earlier release let the model tell the tasks
        previous = previous if previous != NO_STORY else None
        assignment = Assignment.of(subject, record, kind, sources, basis, previous, trigger)
        today = dt.date.fromtimestamp(self.clock())
        told = {new.id for _, new in assignment.edits if new}
        unseen = [(None, s) for s in sources if s.id in record.unseen and s.id not in told]
        edits = [*assignment.edits, *unseen]
        model = self.account.model_for(subject.kind)
        assignment = replace(
            assignment,
            edits=edits,
            today=today,
            me=self.settings.me,
            reviewer=self.reviewer_for(subject.kind),
            gets_possible=fitness.fitness_of(self.account, model).judges_possible,
        )
        if not kind.built_from:
            return assignment
        children = [
            child
            for child in self.children(subject)
            if store.record(child.path).has_something_to_say and not child.empty
        ]
        stale = {
            child.path for child in children if not is_current(child, store.record(child.path))
        }
        given = {source.path for source in sources}
        missing = sum(child.path not in given for child in children)
        return replace(
            assignment, stale_children=frozenset(stale & given), missing_children=missing
        )

    def verdicts(
        self, paths: Iterable[str] | None = None, patient: bool = True
    ) -> dict[str, Verdict]:
        now, store, timing = self.clock(), self.store, self.settings.timing
        spent = self.spend.spent(now) if self.uses_model else Spent()
        subjects = store.subjects
        wanted = list(subjects) if paths is None else [path for path in paths if path in subjects]
        # A roll-up's verdict takes in those of its children.
        is_any_new = patient and any(
            subjects[path].is_overview or not store.record(path).keeper for path in wanted
        )
        given = Conditions(
            now,
            self.settings,
            self.account,
            spent,
            self.pause,
            self.inbox.paused,
            patient,
            self.machine,
            self._usual_keeper() if is_any_new else "",
            self.uses_model or has_chosen_provider(),
            is_rebasing(self.root),
            frozenset(filter(self.reviewer_for, self.settings.kinds)),
        )
        soon = now + (max(timing.typing_seconds, timing.settle_seconds) if patient else 0)

        def is_about_to_run(child: Subject) -> bool:
            found = verdict(child)
            is_settling = found.state is State.WAITING and (found.until or soon + 1) <= soon
            return found.state is State.QUEUED or is_settling

        def verdict(subject: Subject) -> Verdict:
            record = store.record(subject.path)
            found = decide(subject, record, given, children_busy=False)
            if subject.is_overview and found.state is State.QUEUED and not record.unwritten:
                return decide(
                    subject, record, given, any(map(is_about_to_run, self.children(subject)))
                )
            return found

        return {path: verdict(subjects[path]) for path in wanted}

    def _usual_keeper(self) -> str:
        """All machines come to the same answer, so only one writes a subject's first block."""
        keepers = Counter(keeper_of(subject.block) for subject in self.store.subjects.values())
        return max(sorted(filter(None, keepers)), key=keepers.__getitem__, default="")


def read_vault(root: Path, read: Callable[[Vault], T], scans: bool = True) -> T:
    """Ask something of the vault as it is on the disk now. Nothing is committed."""

    def attempt(from_scratch: bool) -> T:
        with closing(Vault(root, from_scratch=from_scratch)) as vault:
            vault.look(None if scans else ())
            return read(vault)

    try:
        return attempt(from_scratch=False)
    except Exception as error:
        if not is_damage(error):
            raise
    return attempt(from_scratch=True)
