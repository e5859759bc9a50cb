"""Keeps what git ignores out of the notes that it could commit."""

from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec.structs import replace

from notesync.model.sources import Source
from notesync.model.withheld import Withheld
from notesync.privacy.places.git import Repositories
from notesync.privacy.places.hidden_places import HiddenPlaces
from notesync.store.state import Store

_NOTHING = Withheld()


def withheld(store: Store, path: str) -> Withheld:
    return store.withheld.get(path, _NOTHING)


def set_withheld(store: Store, path: str, new: Withheld) -> None:
    """Most files keep nothing back, and have no row."""
    if new != _NOTHING:
        store.withheld[path] = new
    elif path in store.withheld:
        del store.withheld[path]


def may_feed(store: Store, path: str, subject: str) -> bool:
    """What is kept for the overviews is no subject's yet. It is judged when they are gathered."""
    if path == subject or subject[0] == "/" or not withheld(store, path).ignored_by:
        return True
    return withheld(store, subject).stays_out_of_git or share_a_repository(store, path, subject)


def share_a_repository(store: Store, path: str, subject: str) -> bool:
    """Both are kept by a nested one, so it does not matter that the outer one ignores them."""
    folder = withheld(store, path).kept_by
    return bool(folder) and folder == withheld(store, subject).kept_by


class GitBoundary:
    def __init__(self, root: Path, store: Store, places: HiddenPlaces) -> None:
        self._root, self._store, self._places = root, store, places
        self._git = Repositories(root)
        self._is_checked = False  # against the state, since git was last asked afresh

    def look_again(self, afresh: bool) -> None:
        if afresh or self._git.is_outdated:
            self._git, self._is_checked = Repositories(self._root), False

    def has_moved(self, arriving: Collection[str]) -> bool:
        """Whether a file of the index now stands otherwise with git."""
        if self._is_checked and not arriving:
            return False
        store, known = self._store, self._store.files.stamps
        self._git.ask([*(() if self._is_checked else known), *arriving])
        self._is_checked = True
        paths = known if self._git else (path for path in store.withheld if path in known)
        return any(self._standing(path) != withheld(store, path) for path in paths)

    def ignored_by(self, path: str) -> str:
        return "" if self._places.is_included(path) else self._git.ignored_by(path)

    def record(self, paths: Iterable[str]) -> None:
        """Where each of these files stands with git."""
        for path in paths:
            set_withheld(self._store, path, self._standing(path))

    def _standing(self, path: str) -> Withheld:
        by, before = self.ignored_by(path), withheld(self._store, path)
        if not (by or before.ignored_by):
            return before
        is_tracked = bool(by) and path in self._store.subjects and self._git.tracks(path)
        kept_by = by and self._git.kept_by(path)
        return replace(before, ignored_by=by, is_tracked=is_tracked, kept_by=kept_by)

    def admitted(self, path: str, sources: dict[str, list[Source]]) -> dict[str, list[Source]]:
        """Of a file's sources, those that may feed their subject. Some are of notes it embeds."""
        store = self._store
        if not self._git:
            return sources

        kept = {
            subject: [source for source in found if may_feed(store, source.path, subject)]
            for subject, found in sources.items()
            if may_feed(store, path, subject)
        }
        return {subject: found for subject, found in kept.items() if found}
