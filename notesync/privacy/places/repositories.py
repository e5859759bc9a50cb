"""The repository around a vault and those inside it, asked as one."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from notesync.privacy.places.git_ignore import IGNORE_FILE, GitRules

_Around = list[tuple[str, GitRules]]  # each with its folder in the vault, innermost first


class Repositories:
    """As they are at one moment."""

    def __init__(self, root: Path) -> None:
        self._root = root
        outer = GitRules(root)
        self._by_folder: dict[str, _Around] = {"": [("", outer)] if outer else []}
        self.is_any_found = bool(outer)  # around the paths that were asked about so far

    def signature(self, folders: Collection[str]) -> list[tuple[str, str]]:
        """All the patterns that bear on these folders."""
        within: dict[tuple[str, GitRules], list[str]] = {each: [] for each in self._around("")}
        for folder in folders:
            for top, git in self._around(folder):
                within.setdefault((top, git), []).append(folder[len(top) :])
        return sorted(
            (top + name, text)
            for (top, git), inside in within.items()
            for name, text in git.signature(inside)
        )

    def ignored_by(self, path: str) -> str:
        """The file that has the pattern, if any repository around the path ignores it."""
        for top, git, inside in self._holding(path):
            if name := git.ignored_by(inside):
                return top + name if name.endswith(IGNORE_FILE) else name
        return ""

    def kept_by(self, path: str) -> str:
        """The folder of the nested repository that could commit it, whatever the outer one says."""
        for top, git, inside in self._holding(path):
            return "" if git.ignored_by(inside) else top
        return ""

    def tracks(self, path: str) -> bool:
        return any(git.tracks(inside) for _, git, inside in self._holding(path))

    def _holding(self, path: str) -> Iterator[tuple[str, GitRules, str]]:
        around = self._around(path[: path.rfind("/") + 1])
        return ((top, git, path[len(top) :]) for top, git in around)

    def _around(self, folder: str) -> _Around:
        if folder not in self._by_folder:
            around = self._around(folder[: folder.rfind("/", 0, -1) + 1])
            if os.access(f"{self._root}/{folder}.git", os.F_OK):
                around = [(folder, GitRules(self._root / folder, is_nested=True)), *around]
                self.is_any_found = True
            self._by_folder[folder] = around
        return self._by_folder[folder]
