"""Who is in the vault: its notes by name, and the directory of its subjects."""

import os
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from notesync.causes import Cause, Hold
from notesync.config.settings import Settings
from notesync.formats import format_of, is_note
from notesync.model.subjects import Identity, Notice, Subject, Treatment
from notesync.notes import links
from notesync.privacy.places.git_boundary import GitBoundary
from notesync.store.state import Store
from notesync.text import name_key
from notesync.watch.ignore import IgnoreRules
from notesync.watch.scan import Scan, Scanner

if TYPE_CHECKING:
    from notesync.sources.directory import Directory


class Catalog:
    def __init__(self, root: Path, store: Store, settings: Settings) -> None:
        self.root, self.store, self.settings = root, store, settings
        self.rules = IgnoreRules(root, settings)
        self.git = GitBoundary(root, store, self.rules.hidden)
        self.overviews: dict[str, str] = {}  # the kind of each note that a kind names
        self.dismissed: frozenset[str] = frozenset()  # the ids of suggestions
        self._directory: Directory | None = None

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self.store.files.stamps:
            by_name.setdefault(_name(path), []).append(path)
        return by_name

    def namesakes(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    @property
    def directory(self) -> "Directory":
        from notesync.sources.directory import Directory

        if self._directory is None:
            identities = {
                path: s.identity for path, s in self.store.subjects.items() if not s.is_overview
            }
            self._directory = Directory(identities, self.namesakes, self.dismissed)
        return self._directory

    def regroup(self) -> None:
        self._directory = None

    def update_files(self, scan: Scan) -> None:
        files, by_name = self.store.files, self._by_name
        added = [path for path in scan.changed if path not in files.stamps]
        for path in added:
            by_name.setdefault(_name(path), []).append(path)
        for path in scan.gone:
            by_name[_name(path)].remove(path)
            files.remove(path)
            self.store.withheld.pop(path, None)
        files.put([(path, found.stamp, found.hash) for path, found in scan.changed.items()])
        self.git.record((*scan.changed, *self.overviews))
        directory = self._directory
        if directory and any(directory.owners(_name(path)) for path in (*added, *scan.gone)):
            self.regroup()

    def drop(self, subject: str) -> None:
        del self.store.subjects[subject]
        self.store.sources.drop(subject)
        if subject not in self.store.files.stamps:
            self.store.withheld.pop(subject, None)

    def is_ignored(self, path: str) -> bool:
        return bool(self.rules.for_path(path) or self.rules.for_file(path))

    def scan(self, paths: Collection[str] | None, reread: bool) -> Scan:
        """A twin is a conflict copy only beside its original, so it is judged when that moves."""
        store, stamps = self.store, self.store.files.stamps
        scan = Scanner(self.root, self.rules, store, reread).scan(paths)
        if stamps and (moved := {*scan.gone, *(p for p in scan.changed if p not in stamps)}):
            from notesync.watch.twins import originals_of

            others = {*stamps, *store.notices} - moved
            twins = [path for path in others if not moved.isdisjoint(originals_of(path))]
            more = Scanner(self.root, self.rules, store).scan(twins)
            scan.changed |= more.changed
            scan.gone += more.gone
            scan.notices |= more.notices
        return scan

    def hidden_files(self, notices: Mapping[str, Notice]) -> Iterator[str]:
        """Those that a rule hides by their name or place. They are only listed."""
        for path, notice in notices.items():
            if notice.treatment is not Treatment.IGNORED or not self.rules.hidden.hides(path):
                continue
            if not path.endswith("/"):
                yield path
            for folder, _, names in os.walk(self.root / path):
                inside = Path(folder).relative_to(self.root).as_posix()
                yield from (f"{inside}/{name}" for name in names if format_of(name))

    def missing_note(self, path: str) -> Subject:
        """A named kind's note that is not in the index. It is created when it is first written."""
        self.git.record([path])
        file = self.root / path
        is_read = not self.is_ignored(path) and Path(os.path.realpath(file)) == file
        hold = None if is_read else Hold(Cause.NEVER_READ)
        return Subject(path, links.title_of(path), Identity(self.overviews[path]), hold=hold)


def _name(path: str) -> str:
    """A table keeps its suffix, as it does in a link."""
    return name_key(links.title_of(path) if is_note(path) else path.rpartition("/")[2])
