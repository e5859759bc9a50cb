"""Keeps the state true to the vault: its files, and the clock and settings they are read by."""

import datetime as dt
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from notesync.config.places import FILE, no_vault
from notesync.config.settings import Settings
from notesync.index.assess import assess, is_out_of_date
from notesync.index.catalog import Catalog
from notesync.index.upgrade import READER
from notesync.model.subjects import Subject
from notesync.privacy.withdrawal.hidden_files import HiddenFiles
from notesync.store.database import encode
from notesync.store.state import Store
from notesync.store.suggestions import KeptSuggestions
from notesync.text import content_hash
from notesync.watch.scan import Scan


class Index:
    """With `commits` false, what it learns stays in memory: only the lock's holder may commit."""

    def __init__(
        self, root: Path, folder: Path, store: Store, settings: Settings, commits: bool
    ) -> None:
        """`folder` is that of the state."""
        self._suggestions = KeptSuggestions(folder)
        self.root, self.store, self.settings, self._commits = root, store, settings, commits
        self.catalog = Catalog(root, store, settings)
        self.touched: set[str] = set()  # subjects, since the caller last cleared this
        self._key = b""  # a hash of all that bears on how files are read
        self._today: dt.date | None = None
        self._named: dict[str, str] | None = None

    def scan(self, paths: Collection[str] | None, reread: bool = False) -> Scan:
        scan = self.catalog.scan(paths, reread)
        # An unmounted drive looks like a vault with every note deleted.
        if (self._commits or scan.gone) and not (self.root / FILE).is_file():
            raise no_vault(self.root)
        return scan

    def distrust(self, paths: Collection[str]) -> None:
        if paths:
            with self._changing():
                for path in paths:
                    self.store.files.distrust(path)

    def take_in(
        self, paths: Collection[str] | None, now: float, own: Mapping[str, bytes] | None = None
    ) -> None:
        """Look at these paths, or at everything, and commit what has changed."""
        self._follow_dismissals()
        git = self.catalog.git
        git.look_again(afresh=paths is None)
        has_moved = git.has_moved(())
        self._place_overviews(now, own or {})
        rereads = has_moved or self.store.meta.read_by.get() != self._key
        scan = self.scan(paths) if not rereads and (paths is None or paths) else Scan()
        arriving = scan.changed.keys() - self.store.files.stamps.keys()
        if rereads := rereads or git.has_moved(arriving):
            scan = self.scan(None, reread=True)
            git.has_moved(scan.changed)
        self._commit(scan, now, own or {}, None if rereads else paths, rereads)
        self._keep_time(now)

    def _follow_dismissals(self) -> None:
        """Any command may dismiss a name, which then brings no sources."""
        catalog, dismissed = self.catalog, frozenset(self._suggestions.dismissed())
        if dismissed != catalog.dismissed or not self._key:
            catalog.dismissed, its = dismissed, self.settings
            catalog.regroup()
            read_by = its.ignore, its.ignore_properties, its.kinds, its.editor, its.include
            self._key = content_hash(encode((READER, read_by, sorted(dismissed))))

    def restamp(self, scan: Scan) -> None:
        """So that the files which it found to be the same are not read again."""
        store, stamps = self.store, self.store.files.stamps
        restamped = [(p, f.stamp, f.hash) for p, f in scan.same.items() if f.stamp != stamps[p]]
        if restamped and self._commits:
            with store.transaction():
                store.files.put(restamped)

    def _commit(
        self,
        scan: Scan,
        now: float,
        own: Mapping[str, bytes],
        looked_at: Collection[str] | None = (),
        everything: bool = False,
    ) -> None:
        store = self.store
        self.restamp(scan)
        hidden = HiddenFiles(self.catalog, scan, looked_at)
        if not (scan.has_news or everything or hidden.has_news):
            return
        from notesync.index.commit import Commit  # with the parsers, which a quiet run never needs

        commit = Commit(self.catalog, scan, hidden, now, own)
        with self._changing():
            self.touched |= commit.commit(everything)
            store.meta.read_by.set(self._key)
            self.mark_overviews_stale()
            hidden.mark_as_seen()
            if commit.has_withdrawn:
                self._gather(now)
                store.passages.sweep()
        if commit.has_withdrawn:
            store.database.forget_deleted()

    def mark_overviews_stale(self) -> None:
        """Something has changed that a named kind may be built from."""
        self.store.meta.overviews_stale.set(True if self.catalog.overviews else None)

    def _place_overviews(self, now: float, own: Mapping[str, bytes]) -> None:
        """A named kind's note may be new to it: the settings changed, or the {date} did."""
        named = {kind.note_at(now): name for name, kind in self.settings.overview_kinds.items()}
        if named == self._named:
            return
        self.catalog.overviews = self._named = named
        subjects = self.store.subjects
        holders = {subject.kind: path for path, subject in subjects.items() if subject.is_overview}
        if holders == {kind: path for path, kind in named.items()}:
            return
        with self._changing():
            for kind, path in holders.items():
                if named.get(path) != kind:
                    self.catalog.drop(path)
            for path, kind in named.items():
                if holders.get(kind, path) != path:
                    self.store.rename(holders[kind], path)
            for path in named.keys() - self.store.files.stamps.keys():
                subjects[path] = self.catalog.missing_note(path)
        if self.store.meta.read_by.get() == self._key:  # or all are about to be read
            self._commit(self.scan({*holders.values(), *named}, reread=True), now, own)

    def _keep_time(self, now: float) -> None:
        """Midnight makes tasks overdue, and a schedule brings a run round, with no file changed."""
        today, store = dt.date.fromtimestamp(now), self.store
        if today != self._today:
            outdated = [
                p for p, subject in store.subjects.items() if is_out_of_date(subject, today)
            ]
            if outdated:
                with self._changing():
                    for path in outdated:
                        assess(store, self.settings, path, now)
            self.touched.update(outdated)
            self._today = today
        self._gather(now)

    def gather_afresh(self, subject: Subject, now: float) -> None:
        """A served run's sources stand still, and may hold what has been deleted since."""
        from notesync.index import overviews

        with self._changing():
            overviews.gather(self.store, self.settings, subject, now)
        self.touched.add(subject.path)

    def _gather(self, now: float) -> None:
        if not self.catalog.overviews:
            return
        from notesync.index import overviews

        store = self.store
        has_news = bool(store.meta.overviews_stale.get())
        subjects = [
            store.subjects[path] for path in self.catalog.overviews if path in store.subjects
        ]
        due = [
            s for s in subjects if overviews.needs_gathering(store, self.settings, s, now, has_news)
        ]
        if due or (has_news and self._commits):
            with self._changing():
                for subject in due:
                    overviews.gather(store, self.settings, subject, now)
                store.meta.overviews_stale.set(None)
            self.touched.update(subject.path for subject in due)

    def _changing(self) -> AbstractContextManager[None]:
        if not self._commits:
            self.store.database.detach()
        return self.store.transaction()
