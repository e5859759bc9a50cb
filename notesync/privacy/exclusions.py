"""What Obsidian and Logseq have been told not to show. A list that cannot be read stops the run."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from notesync.errors import UsageError
from notesync.text import fold

_HIDDEN = re.compile(r':hidden\s*(?:[\[(]((?:"[^"]*"|[^\])"])*+)[\])])?')
_EDN_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+")|;.*')


class Exclusion(Struct, frozen=True):
    """One editor's list. Its vault may begin above ours, or below."""

    setting: str  # where the user finds it
    above: str  # the way from the top of its vault to ours
    below: str  # or from ours to its top
    starts: tuple[str, ...]  # how the paths begin, in lower case
    patterns: tuple[str, ...] = ()  # JavaScript's

    def covers(self, place: str) -> bool:
        if not place.startswith(self.below):
            return False
        path = self.above + place[len(self.below) :]
        if fold(path).startswith(self.starts):
            return True
        composed = unicodedata.normalize("NFC", path)  # as Obsidian has it
        return not path.endswith("/") and any(_search(each)(composed) for each in self.patterns)


class _App(Struct, rename="camel"):
    user_ignore_filters: list[str] | None = None


def in_obsidian(file: Path, above: str, below: str) -> Iterator[Exclusion]:
    """`file` is an app.json. In a folder with another name, it may be some other program's."""
    text = _read(file)
    if not (file.parent.name.startswith(".obsidian") or "userIgnoreFilters" in text):
        return
    try:
        entries = msgspec.json.decode(text.strip() or "{}", type=_App).user_ignore_filters
    except ValueError as error:
        raise _not_understood(file, str(error)) from None
    typed = [entry.strip() for entry in entries or () if entry.strip()]
    patterns = [entry for entry in typed if len(entry) > 2 and entry[0] == entry[-1] == "/"]
    for pattern in patterns:
        try:
            _search(pattern)
        except ValueError as error:
            raise _not_understood(file, f"{pattern} is no valid pattern ({error})") from None
    if typed:
        starts = tuple(fold(entry) for entry in typed if entry not in patterns)
        setting = "Excluded files in Obsidian's settings"
        yield Exclusion(setting, above, below, starts, tuple(patterns))


def in_logseq(file: Path, above: str, below: str) -> Iterator[Exclusion]:
    for found in _HIDDEN.finditer(logseq_settings(file)):
        if found[1] is None and not found.string.startswith("nil", found.end()):
            raise _not_understood(file, "`:hidden` is not a list of paths")
        if paths := re.findall(r'"(?:\.?/)?([^"]+)"', found[1] or ""):
            starts = tuple(map(fold, paths))
            yield Exclusion("`:hidden` in Logseq's config.edn", above, below, starts)


def logseq_settings(file: Path) -> str:
    return _EDN_COMMENT.sub(r"\1", _read(file))


def _read(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "replace")
    except OSError as error:
        if not os.path.lexists(file):
            return ""
        raise _not_understood(file, str(error.strerror)) from None


@cache
def _search(pattern: str) -> Callable[[str], object]:
    import regress

    try:
        return regress.Regex(pattern[1:-1], "i").find
    except regress.RegressError as error:
        raise ValueError(error) from None


def _not_understood(file: Path, why: str) -> UsageError:
    problem = f"{file} may hide notes, and cannot be understood: {why}. So nothing is read."
    return UsageError(problem, "Correct it in your editor's settings.")
