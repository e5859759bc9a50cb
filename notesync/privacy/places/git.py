"""What git ignores and tracks. Only git knows that, so it is asked."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from notesync.errors import UsageError
from notesync.formats import is_note

IGNORE_FILE = ".gitignore"
_NO_CONSOLE = 0x08000000 if sys.platform == "win32" else 0
# A hook of another repository may have started us.
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_LONGEST_WAIT = 60  # seconds


def folders_above(path: str) -> list[str]:
    """From "" down to the path's own folder, each ending in /."""
    return ["", *(path[: at + 1] for at, sign in enumerate(path) if sign == "/")]


def git_folder(folder: Path) -> Path | None:
    """Of the repository that the folder lies in."""
    for top in (folder, *folder.parents):
        if os.path.isfile((git := top / ".git") / "HEAD"):
            return git
        if os.path.isfile(git):  # a worktree or a submodule says where its folder is
            return top / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip()
    return None


def ask_git(folder: Path, *question: str, given: bytes = b"") -> bytes:
    import subprocess

    # A repository's own settings can name a program to run as its monitor.
    command = ["git", "-c", "core.fsmonitor=", "-C", str(folder), *question]
    environment = {k: v for k, v in os.environ.items() if k not in _OF_ANOTHER_REPOSITORY}
    try:
        answer = subprocess.run(
            command,
            input=given,
            capture_output=True,
            env=environment | {"GIT_FLUSH": "0"},
            timeout=_LONGEST_WAIT,
            creationflags=_NO_CONSOLE,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise _no_answer(folder, str(error), "Install git, or put it on the PATH.") from None
    if answer.returncode not in (0, 1):  # 1 means that nothing matched
        said = " ".join(answer.stderr.decode(errors="replace").split())
        raise _no_answer(folder, said, "Mend what git reports.")
    return answer.stdout


def _no_answer(folder: Path, why: str, remedy: str) -> UsageError:
    return UsageError(
        f"Git cannot say what it ignores in {folder}, so nothing is read: {why}", remedy
    )


def _fields(answer: bytes) -> list[str]:
    return os.fsdecode(answer).split("\0")[:-1]


class Repository:
    """Its answers are kept until a file that they follow from changes."""

    def __init__(self, folder: Path, git: Path) -> None:
        """`folder` is the vault, or the top of a repository inside it."""
        self._folder, self._git = folder, git
        self._ignored_by: dict[str, str] = {}
        self._watched: dict[Path, object] = {}
        self._watch([git / "index", git / "HEAD"])

    @property
    def is_outdated(self) -> bool:
        return any(_stamp(file) != stamp for file, stamp in self._watched.items())

    def ask(self, paths: Iterable[str]) -> None:
        if not (new := [path for path in paths if path not in self._ignored_by]):
            return
        innermost = {path[: path.rfind("/") + 1] for path in new}
        folders = {self._folder / above for each in innermost for above in folders_above(each)}
        self._watch(folder / IGNORE_FILE for folder in (*folders, *self._folder.parents))
        self._watch(self._settings)
        answers = dict.fromkeys(new, "")
        if self._may_ignore():
            # With ./ before it, a name that begins with a colon is no pathspec.
            given = b"".join(os.fsencode(f"./{path}\0") for path in new)
            question = "check-ignore", "--no-index", "--verbose", "--stdin", "-z"
            said = _fields(ask_git(self._folder, *question, given=given))
            for file, pattern, path in zip(said[::4], said[2::4], said[3::4], strict=True):
                answers[path[2:]] = "" if pattern.startswith("!") else file
        self._ignored_by |= answers

    def ignored_by(self, path: str) -> str:
        """The file that has the pattern, if git ignores the path."""
        if path not in self._ignored_by:
            self.ask([path])
        return self._ignored_by[path]

    @property
    def keeps_no_note(self) -> bool:
        is_all = self.ignored_by("any.md") and all(self._ignored_by.values())
        return bool(is_all) and not any(map(is_note, self.tracked))

    @cached_property
    def tracked(self) -> frozenset[str]:
        """A file that was added stays tracked, whatever the patterns say."""
        return frozenset(_fields(ask_git(self._folder, "ls-files", "-z")))

    @cached_property
    def _settings(self) -> set[Path]:
        """The files, other than a .gitignore, that have patterns or say where those are."""
        home, shared = Path.home(), self._git
        users = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git")
        with suppress(OSError):
            shared /= (shared / "commondir").read_text().strip()
        files = {home / ".gitconfig", users / "config", users / "ignore", shared / "config"}
        files |= {shared / "info/exclude", self._git / "config.worktree"}
        files.add(Path(os.environ.get("GIT_CONFIG_GLOBAL") or home / ".gitconfig"))
        with suppress(UsageError):  # `ask` reports it, if there is anything to ask
            said = _fields(ask_git(self._folder, "config", "--list", "--show-origin", "-z"))
            named = [origin[5:] for origin in said[::2] if origin.startswith("file:")]
            named += (each[18:] for each in said[1::2] if each.startswith("core.excludesfile\n"))
            files |= {self._git.parent / os.path.expanduser(name) for name in named}
        return files

    def _may_ignore(self) -> bool:
        """With no pattern anywhere, a vault needs no git."""
        for file in self._watched:
            with suppress(FileNotFoundError, NotADirectoryError):
                if file.name not in ("index", "HEAD") and _has_a_rule(file):
                    return True
        return False

    def _watch(self, files: Iterable[Path]) -> None:
        self._watched |= {file: _stamp(file) for file in files if file not in self._watched}


def _has_a_rule(file: Path) -> bool:
    if not os.access(file, os.R_OK) and file.exists():  # git would only warn
        raise UsageError(f"{file} cannot be read, and may hide notes.", "Check its permissions.")
    text = file.read_bytes().lower()
    if "config" in file.name:
        return b"excludesfile" in text or b"[include" in text
    return any(line[:1] not in b"#" for line in text.splitlines())


def _stamp(file: Path) -> object:
    with suppress(OSError):
        info = file.stat()
        return info.st_mtime_ns, info.st_ctime_ns, info.st_size, info.st_ino
    return None


_Around = list[tuple[str, Repository]]  # each with its folder in the vault, innermost first


class Repositories:
    """The one around a vault and those inside it, asked as one."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._git_folders: dict[str, Path | None] = {}
        self._by_folder: dict[str, _Around] = {}
        self._all: list[Repository] = []
        self._is_left_out = False  # the outer one keeps no note, and so has no say

    def __bool__(self) -> bool:
        return bool(self._all)

    @property
    def is_outdated(self) -> bool:
        has_moved = any(self._git_folder(f) != git for f, git in self._git_folders.items())
        return has_moved or any(each.is_outdated for each in self._all)

    def ask(self, paths: Collection[str]) -> None:
        """About many at once, which is much faster than one by one."""
        for folder in {path[: path.rfind("/") + 1] for path in paths}:
            self._around(folder)
        within: dict[Repository, list[str]] = {}
        for path in paths if self else ():
            for top, git in self._around(path[: path.rfind("/") + 1]):
                within.setdefault(git, []).append(path[len(top) :])
        for git, inside in within.items():
            git.ask(inside)
        if within:
            self._is_left_out = any(git.keeps_no_note for _, git in self._around(""))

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
        return any(inside in git.tracked for _, git, inside in self._holding(path))

    def _holding(self, path: str) -> Iterator[tuple[str, Repository, str]]:
        for top, git in self._around(path[: path.rfind("/") + 1]):
            if top or not self._is_left_out:
                yield top, git, path[len(top) :]

    def _around(self, folder: str) -> _Around:
        if folder not in self._by_folder:
            around = self._around(folder[: folder.rfind("/", 0, -1) + 1]) if folder else []
            self._git_folders[folder] = git = self._git_folder(folder)
            if git:
                self._all.append(Repository(self._root / folder, git))
                around = [(folder, self._all[-1]), *around]
            self._by_folder[folder] = around
        return self._by_folder[folder]

    def _git_folder(self, folder: str) -> Path | None:
        if folder and not os.access(f"{self._root}/{folder}.git", os.F_OK):
            return None
        git = git_folder(self._root / folder)
        return None if folder and git == git_folder((self._root / folder).parent) else git
