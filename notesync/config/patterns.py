"""`ignore` and `include`: the patterns of .gitignore, and paths as people type them instead."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from notesync.config.places import FILE
from notesync.errors import UsageError
from notesync.text import fold

_OUTSIDE = re.compile(r"\.\.?[/\\]|~[/\\]|[A-Za-z]:[/\\]")
_TAG = re.compile(r"#[\w-]+")
_BACKSLASH = re.compile(r"\\(?![#!\[\] ?])")  # one that escapes nothing divides folders
_TOPS_OF_DISKS = ("home", "Users", "Volumes", "media", "mnt")  # which another machine may have


def check(setting: str, patterns: Sequence[str]) -> None:
    """A pattern that silently matches nothing would send what it was meant to hide."""
    for pattern in patterns:
        if remedy := _remedy(pattern):
            problem = f"{FILE}: the `{setting}` pattern {pattern!r} can match nothing."
            raise UsageError(problem, remedy)


def _remedy(pattern: str) -> str:
    if _OUTSIDE.match(pattern) or pattern.strip() == "!":
        return 'Write it from the top of the vault, as in .gitignore, like "Diary/".'
    if any(sign < " " for sign in pattern):
        return 'Divide folders with /, like "Journal/tax/".'
    if _TAG.fullmatch(pattern):
        return f'It takes paths, not tags. For a folder of that name, write "{pattern}/".'
    return ""


def spellings(patterns: Sequence[str]) -> Iterator[str]:
    """Each as git would read it, and as the name of a folder or a note."""
    for number, typed in enumerate(patterns):
        pattern = re.sub("/+", "/", _BACKSLASH.sub("/", typed.strip()))
        # With nothing before it to make an exception to, ! is part of a name.
        sign = "!" if number and pattern.startswith("!") else ""
        pattern = re.sub(r"^(?=[#!])", r"\\", pattern.removeprefix(sign))
        if pattern[:2] + pattern[-2:] == "[[]]":
            pattern = pattern[2:-2]  # a link to the note
        literal = re.sub(r"(?<!\\)([\[\]])", r"\\\1", pattern)
        for each in filter(None, dict.fromkeys((pattern, literal))):
            yield sign + each
            if not each.endswith(("/", "*")):
                yield f"{sign}{each}.md"


def from_any_place(spelling: str, root: Path) -> Iterator[str]:
    """A path from the top of the disk must go on hiding after the vault has moved or synced.

    Where the vault began in it is no longer known, so each of its endings counts.
    """
    yield spelling
    before, *steps = spelling.rstrip("/").split("/")
    if before or len(steps) < 3 or fold(spelling).startswith(fold(root.as_posix()) + "/"):
        return
    is_on_a_disk = steps[0] in _TOPS_OF_DISKS or os.path.isdir("/" + steps[0])
    if is_on_a_disk and not os.path.isdir(root / steps[0] / steps[1]):
        for first in range(2, len(steps)):
            # The `*` of `Diary/*` would hide everything.
            if steps[first][0] != "*" or not os.path.isdir(root / steps[first - 1]):
                yield "/" + spelling.split("/", first + 1)[-1]
