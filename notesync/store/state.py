"""One vault's state."""

from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec

from notesync.model import DAY
from notesync.model.records import Cut, Record, Turn
from notesync.model.subjects import Notice, Subject
from notesync.model.withheld import Withheld
from notesync.store import migrations
from notesync.store.database import Database
from notesync.store.history import History
from notesync.store.index import Anchors, Files, Sources
from notesync.store.journal import Journal
from notesync.store.keyed import Keyed
from notesync.store.ledger import Ledger
from notesync.store.meta import Meta
from notesync.store.passages import Passages
from notesync.store.withdrawals import Withdrawals
from notesync.store.writes import Writes

STATE_FILE = "state.sqlite3"
KEPT_FORMER_SUBJECT_DAYS = 90

_NO_RECORD = Record()
P = ParamSpec("P")


class Store:
    """Its tables cache what they hold, so after a failed transaction it must be opened again."""

    def __init__(self, file: Path | None, owns: bool = True) -> None:
        self.database = database = Database(file, migrations.STATE, owns)
        self.transaction = database.transaction
        self.meta = Meta(database)
        self.files = Files(database)
        self.notices = Keyed(database, "notices", Notice)
        self.withheld = Keyed(database, "withheld", Withheld)
        self.subjects = Keyed(database, "subjects", Subject)
        self.passages = Passages(database)
        self.sources = Sources(database, self.passages)
        self.anchors = Anchors(database)
        self.records = Keyed(database, "records", Record)
        self.cuts = Keyed(database, "cuts", Cut)
        self.withdrawals = Withdrawals(database)
        self.with_blocks = Keyed(database, "with_blocks", bool)  # subjects or not
        self.turns = Keyed(database, "turns", Turn)
        self.history = History(database, self.passages)
        self.writes = Writes(database)
        self.journal = Journal(database)
        self.ledger = Ledger(database)

    def record(self, subject: str) -> Record:
        return self.records.get(subject, _NO_RECORD)

    def update(
        self,
        subject: str,
        transition: Callable[Concatenate[Record, P], Record],
        *given: P.args,
        **named: P.kwargs,
    ) -> None:
        """Apply one of the transitions of `plan.record`."""
        self.records[subject] = transition(self.record(subject), *given, **named)

    @property
    def former_subjects(self) -> set[str]:
        """They have left the index, but their history is kept for a while."""
        return self.records.keys() - self.subjects.keys()

    def rename(self, old: str, new: str) -> None:
        self.records[new] = self.records.pop(old, _NO_RECORD)
        self.history.rename(old, new)
        self.ledger.rename(old, new)

    def rest(self) -> None:
        """Give back the memory that only work needs."""
        self.sources.rest()
        self.passages.bundle.cache_clear()
        self.passages.sweep(when_due=True)
        self.database.rest()

    def prune(self, now: float) -> None:
        """Keep the file bounded, however long it is in use."""
        with self.transaction():
            for path in self.former_subjects:
                record = self.records[path]
                idle = now - max(record.changed_at, record.verified_at)
                if idle > KEPT_FORMER_SUBJECT_DAYS * DAY:
                    del self.records[path]
                    self.history.purge(path)
            self.history.prune(now, {r.recorded.id for r in self.records.values() if r.recorded})
            self.passages.sweep()
            self.journal.prune(now)
            self.ledger.prune(now)
