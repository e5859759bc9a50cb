"""Which of a vault's files git ignores. They are read, but feed no note that git could commit."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from notesync.formats import is_note
from notesync.privacy.places.git_config import GitConfig, ask_git, read_config, read_text

IGNORE_FILE = ".gitignore"
_EXCLUDE = ".git/info/exclude"
_GLOBAL = "your global ignore file"
_EXCEPTION = re.compile(r"^!(?!/?\.)", re.M)  # other than for a dot file, which we never read


class GitRules:
    """Of one repository at one moment. Each file is read when first needed, and then kept."""

    def __init__(self, root: Path, is_nested: bool = False) -> None:
        """`root` is the vault, or the top of a repository that `is_nested` in it."""
        self._root, self._is_nested = root, is_nested
        self._top = next((p for p in (root, *root.parents) if os.path.exists(p / ".git")), None)
        self._prefix = "".join(f"{n}/" for n in root.relative_to(self._top or root).parts)
        self._texts: dict[str, str] = {}  # by folder, from the top of the repository
        self._by_folder: dict[str, str] = {}

    def __bool__(self) -> bool:
        return self._top is not None

    def signature(self, folders: Iterable[str]) -> list[tuple[str, str]]:
        """All the patterns that bear on these folders. Only the files are read: no parser loads."""
        every = {*folders_above(self._prefix), *(self._prefix + folder for folder in folders)}
        found = [(folder, text) for folder in every if (text := self._text(folder))]
        return sorted(found + self._repository_wide)

    def ignored_by(self, path: str) -> str:
        """The file that has the pattern, if git ignores the path."""
        if not self or (not self._is_nested and self._ignores_vault):
            return ""
        return self._ignored_by(self._prefix + path)

    def tracks(self, path: str) -> bool:
        """A file that was added stays tracked, whatever the patterns say."""
        return path in self._tracked

    @cached_property
    def _tracked(self) -> frozenset[str]:
        try:
            info = (self._git_folder / "index").stat()
        except OSError:
            return frozenset()
        return _tracked_files(self._root, (info.st_mtime_ns, info.st_size, info.st_ino))

    @cached_property
    def _ignores_vault(self) -> bool:
        """Then no note of it can reach a commit."""
        texts = (text for _, text in self.signature([""]))
        is_ignored = self._ignored_by(self._prefix) or (
            all(self._ignored_by(self._prefix + name) for name in ("any.md", "any/"))
            and not any(map(_EXCEPTION.search, texts))
        )
        return bool(is_ignored) and not any(map(is_note, self._tracked))

    def _ignored_by(self, path: str) -> str:
        """Nothing can be taken back out of an ignored folder, and the nearest file decides."""
        if not path:
            return ""
        folders = folders_above(path.removesuffix("/"))
        if folders[-1] not in self._by_folder:
            self._by_folder[folders[-1]] = self._ignored_by(folders[-1])
        if outer := self._by_folder[folders[-1]]:
            return outer
        files = [(f, f + IGNORE_FILE, self._text(f)) for f in reversed(folders)]
        for folder, name, text in files + [("", *each) for each in self._repository_wide]:
            says = _matcher(text, self._config.ignores_case)(path[len(folder) :]) if text else None
            if says is not None:
                return name if says else ""
        return ""

    def _text(self, folder: str) -> str:
        if folder not in self._texts:
            self._texts[folder] = read_text(f"{self._top}/{folder}{IGNORE_FILE}")
        return self._texts[folder]

    @cached_property
    def _git_folder(self) -> Path:
        """In a worktree or a submodule, `.git` is a file that says where."""
        top = self._top or self._root
        return top / (read_text(top / ".git").removeprefix("gitdir:").strip() or ".git")

    @cached_property
    def _common_folder(self) -> Path:
        return self._git_folder / read_text(self._git_folder / "commondir").strip()

    @cached_property
    def _config(self) -> GitConfig:
        return read_config(self._top or self._root, self._common_folder)

    @cached_property
    def _repository_wide(self) -> list[tuple[str, str]]:
        files = (_EXCLUDE, self._common_folder / "info/exclude"), (_GLOBAL, self._config.excludes)
        return [(name, read_text(file)) for name, file in files]


def folders_above(path: str) -> list[str]:
    """From "" down to the path's own folder, each ending in /."""
    return ["", *(path[: at + 1] for at, sign in enumerate(path) if sign == "/")]


@lru_cache(maxsize=256)
def _matcher(text: str, ignores_case: bool) -> Callable[[str], bool | None]:
    """Yes, no, or nothing said, of the path itself. Its folders have been asked about already."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    patterns: list[tuple[str, re.Pattern[str], bool | None]] = []
    for line in reversed(text.splitlines()):
        with suppress(ValueError, re.error):  # git passes over a broken pattern too
            expression, ignores = GitIgnoreSpecPattern.pattern_to_regex(line)
            if expression:
                compiled = re.compile(expression, re.I * ignores_case)
                patterns.append((line.strip().removeprefix("!"), compiled, ignores))

    def says(path: str) -> bool | None:
        name = path[path.rfind("/", 0, -1) + 1 :]
        for line, pattern, ignores in patterns:
            judged = path if "/" in line.removeprefix("**/").rstrip("/") else name
            judged = judged if line.endswith("/") else judged.removesuffix("/")
            found = pattern.search(judged)
            # The library's one group is the slash after a folder that matched.
            if found and (not found.lastgroup or found.end() == len(judged)):
                return ignores
        return None

    return says


@lru_cache(maxsize=4)
def _tracked_files(root: Path, stamp_of_index: object) -> frozenset[str]:
    return frozenset(ask_git(root, "ls-files", "-z").split("\0"))
