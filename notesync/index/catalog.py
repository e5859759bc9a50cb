"""Who is in the vault: its notes by name, and the directory of its subjects."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from notesync.causes import Cause, Hold
from notesync.config.settings import Settings
from notesync.formats import is_note
from notesync.model.subjects import Identity, Subject, Treatment
from notesync.notes import links
from notesync.store.state import Store
from notesync.text import fold
from notesync.watch.ignore import IgnoreRules
from notesync.watch.scan import Scan

if TYPE_CHECKING:
    from notesync.sources.directory import Directory


class Catalog:
    def __init__(self, root: Path, store: Store, settings: Settings) -> None:
        self.root, self.store, self.settings = root, store, settings
        self.rules = IgnoreRules(settings)
        self.overviews: dict[str, str] = {}  # the kind of each note that a kind names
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
            self._directory = Directory(identities, self.namesakes)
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
        files.put([(path, found.stamp, found.hash) for path, found in scan.changed.items()])
        directory = self._directory
        if directory and any(directory.owners(_name(path)) for path in (*added, *scan.gone)):
            self.regroup()

    def drop(self, subject: str) -> None:
        del self.store.subjects[subject]
        self.store.sources.drop(subject)

    def is_ignored(self, path: str) -> bool:
        return bool(self.rules.for_path(path) or self.rules.for_file(path))

    def now_ignored(self, scan: Scan) -> set[str]:
        """The files that left the index by a rule, or by a move to where a rule applies."""
        ignored = set(filter(self.is_ignored, scan.gone))
        if not self.settings.ignore:
            return ignored
        arrived = {found.hash for found in scan.changed.values()}
        vanished = [p for p in scan.gone if self.store.files.hash(p) not in arrived]
        if any(
            notice and notice.treatment is Treatment.IGNORED for notice in scan.notices.values()
        ):
            return ignored.union(vanished)  # what is ignored is not read, so it could be any
        names = {path.rpartition("/")[2] for path in vanished}
        names = {name for path, name in self._files_named(names) if self.is_ignored(path)}
        return ignored.union(path for path in vanished if path.rpartition("/")[2] in names)

    def _files_named(self, names: set[str]) -> Iterator[tuple[str, str]]:
        for folder, folders, files in os.walk(self.root) if names else ():
            folders[:] = [name for name in folders if not name.startswith(".")]
            for name in names.intersection(files):
                yield Path(folder, name).relative_to(self.root).as_posix(), name

    def missing_note(self, path: str) -> Subject:
        """A named kind's note that is not in the index. It is created when it is first written."""
        file = self.root / path
        is_read = not self.is_ignored(path) and Path(os.path.realpath(file)) == file
        hold = None if is_read else Hold(Cause.NEVER_READ)
        return Subject(path, links.title_of(path), Identity(self.overviews[path]), hold=hold)


def _name(path: str) -> str:
    """A table keeps its suffix, as it does in a link."""
    return fold(links.title_of(path) if is_note(path) else path.rpartition("/")[2])
