"""The settings of git that decide what it ignores. A quiet run reads them, and starts no git."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_VALUE = r'\s*=\s*"?([^"\r\n#;]+)'
_EXCLUDES_FILE = re.compile(rf"\bexcludesfile{_VALUE}", re.I)
_IGNORE_CASE = re.compile(r"\bignorecase\s*=\s*true", re.I)
_INCLUDES = re.compile(r"^[ \t]*\[include.*(?:\n(?![ \t]*\[).*)*", re.I | re.M)
_PATH = re.compile(rf"\bpath{_VALUE}", re.I)
_COMMENT = re.compile(r"^[ \t]*[#;].*", re.M)
_DEEPEST = 10  # includes inside each other, as in git


class GitConfig(NamedTuple):
    excludes: Path  # the global ignore file
    ignores_case: bool


def read_config(top: Path, git_folder: Path) -> GitConfig:
    users = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    files = Path("/etc/gitconfig"), users / "config", Path.home() / ".gitconfig"
    texts = [each for file in (*files, git_folder / "config") for each in _with_includes(file)]
    config = "\n".join(text for text, _ in texts)
    if any(depth and _EXCLUDES_FILE.search(text) for text, depth in texts):
        # Only git knows whether the condition of an include holds, and which value wins.
        config = ask_git(top, "config", "--list") or config
    named = _EXCLUDES_FILE.findall(config)
    excludes = top / os.path.expanduser(named[-1].strip()) if named else users / "ignore"
    return GitConfig(excludes, bool(_IGNORE_CASE.search(config)))


def _with_includes(file: Path, depth: int = 0) -> Iterator[tuple[str, int]]:
    text = _COMMENT.sub("", read_text(file))
    yield text, depth
    for path in _PATH.findall("\n".join(_INCLUDES.findall(text))) if depth < _DEEPEST else ():
        yield from _with_includes(file.parent / os.path.expanduser(path.strip()), depth + 1)


def read_text(file: Path | str) -> str:
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as opened:
            return opened.read()
    except OSError:
        return ""


def ask_git(folder: Path, *question: str) -> str:
    """Nothing, where git is not installed."""
    import subprocess

    # A repository's own settings can name a program to run as its monitor.
    command = ["git", "-c", "core.fsmonitor=", "-C", str(folder), *question]
    try:
        answer = subprocess.run(command, capture_output=True, timeout=30, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return answer.decode(errors="replace")
