"""The files and folders that are kept from us on purpose: by a setting, a name or the editor."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from notesync.config import patterns
from notesync.config.settings import Settings
from notesync.model.withheld import PRIVATE_STEMS
from notesync.privacy.places.git import folders_above
from notesync.text import fold, has_any

TO_READ_IT = "To have it read, add it to `include` in notesync.toml."

Matcher = Callable[[str], bool]


class HiddenPlaces:
    """A folder's path ends in /."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self._root, self._settings = root, settings

    def hides(self, path: str) -> bool:
        places = dict.fromkeys((*folders_above(path)[1:], path))
        return any(self.is_ignored(place) or self.why_hidden(place, path) for place in places)

    def is_ignored(self, place: str) -> bool:
        return bool(self._settings.ignore) and self._ignored(fold(place))

    def is_included(self, path: str) -> bool:
        return bool(self._settings.include) and self._included(fold(path))

    def why_hidden(self, place: str, path: str) -> str:
        """What `include` can overrule. `path` is the file in that place which is asked about."""
        if _has_private_name(place) and not self._is_included_by_name(path):
            whose = "Its name" if place == path else f"The name of {place}"
            return f"{whose} marks it private. {TO_READ_IT}"
        for each in self._settings.editor.exclusions:
            if each.covers(place) and not self.is_included(path):
                return f"It is under {each.setting}. {TO_READ_IT}"
        return ""

    def _is_included_by_name(self, path: str) -> bool:
        """Including `Journal/` must not take `Journal/Private/` with it."""
        return bool(self._settings.include) and self._included_by_name(fold(path))

    def may_hold_included(self, folder: str) -> bool:
        folder = fold(folder)
        for pattern in self._spellings(self._settings.include):
            fixed = re.split(r"[*?\[\\]", pattern.lstrip("/"))[0]
            is_anywhere = "/" not in pattern.rstrip("/")
            if is_anywhere or fixed.startswith(folder) or folder.startswith(fixed):
                return True
        return False

    @cached_property
    def _ignored(self) -> Matcher:
        typed = patterns.spellings(self._settings.ignore)
        everywhere = (each for one in typed for each in patterns.from_any_place(one, self._root))
        return _matcher(self._from_the_top(everywhere))

    @cached_property
    def _included(self) -> Matcher:
        return _matcher(self._spellings(self._settings.include))

    @cached_property
    def _included_by_name(self) -> Matcher:
        spellings = self._spellings(self._settings.include)
        return _matcher(p for p in spellings if p[0] == "!" or has_any(p, PRIVATE_STEMS))

    def _spellings(self, typed: tuple[str, ...]) -> list[str]:
        return self._from_the_top(patterns.spellings(typed)) if typed else []

    def _from_the_top(self, spellings: Iterable[str]) -> list[str]:
        """In any case, because a pattern that just misses would send what it was meant to hide."""
        top = fold(self._root.as_posix()) + "/"
        folded = map(fold, spellings)
        return [each[len(top) - 1 :] if each.startswith(top) else each for each in folded]


def _matcher(spellings: Iterable[str]) -> Matcher:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(spellings).match_file


def _has_private_name(place: str) -> bool:
    name = place.removesuffix("/").rpartition("/")[2]
    if not has_any(name.lower(), PRIVATE_STEMS):
        return False
    from notesync.notes import links
    from notesync.privacy.text import marks

    return marks.marks_name(name if place.endswith("/") else links.title_of(name))
