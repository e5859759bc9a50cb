"""Keeps what git ignores out of the notes that it could commit."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from notesync.model.sources import Source
from notesync.model.withheld import Withheld
from notesync.privacy.places.git_ignore import folders_above
from notesync.privacy.places.repositories import Repositories
from notesync.store.state import Store
from notesync.watch.ignore import IgnoreRules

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
    if path == subject or subject not in store.subjects or not withheld(store, path).ignored_by:
        return True
    return withheld(store, subject).stays_out_of_git or share_a_repository(store, path, subject)


def share_a_repository(store: Store, path: str, subject: str) -> bool:
    """Both are kept by a nested one, so it does not matter that the outer one ignores them."""
    folder = withheld(store, path).kept_by
    return bool(folder) and folder == withheld(store, subject).kept_by


class GitBoundary:
    def __init__(self, root: Path, store: Store, rules: IgnoreRules) -> None:
        self._root, self._store, self._rules = root, store, rules
        self._git = Repositories(root)
        self._folders: set[str] | None = None  # that have a file of the index, or lie above one

    def look_again(self) -> None:
        self._git = Repositories(self._root)

    @property
    def key(self) -> object:
        """When this changes, git may ignore or track other files than before."""
        store, git = self._store, self._git
        if self._folders is None:
            self._folders = _folders_of(store.files.stamps)
        if not (signature := git.signature(self._folders)):
            return None
        ignored = (path for path, each in store.withheld.items() if each.ignored_by)
        subjects = (path for path in ignored if path in store.subjects)
        return signature, sorted(filter(git.tracks, subjects))

    def ignored_by(self, path: str) -> str:
        return "" if self._rules.is_included(path) else self._git.ignored_by(path)

    def record(self, paths: Iterable[str]) -> None:
        """Where each of these files stands with git."""
        store = self._store
        for path in paths:
            by = self.ignored_by(path)
            if by or path in store.withheld:
                is_tracked = bool(by) and path in store.subjects and self._git.tracks(path)
                now = replace(withheld(store, path), ignored_by=by, is_tracked=is_tracked)
                kept_by = by and self._git.kept_by(path)
                set_withheld(store, path, replace(now, kept_by=kept_by))

    def admitted(self, path: str, sources: dict[str, list[Source]]) -> dict[str, list[Source]]:
        """Of a file's sources, those that may feed their subject. Some are of notes it embeds."""
        store = self._store
        if not self._git.is_any_found:
            return sources

        kept = {
            subject: [source for source in found if may_feed(store, source.path, subject)]
            for subject, found in sources.items()
            if may_feed(store, path, subject)
        }
        return {subject: found for subject, found in kept.items() if found}

    def files_moved(self) -> None:
        self._folders = None


def _folders_of(paths: Iterable[str]) -> set[str]:
    innermost = {path.rpartition("/")[0] for path in paths}
    return {above for folder in innermost for above in folders_above(folder and folder + "/")}
