"""What is never read, judged by its name and its place."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from notesync.config import patterns
from notesync.config.settings import Settings
from notesync.formats import without_suffix
from notesync.model.subjects import Notice, Treatment
from notesync.model.withheld import PRIVATE_STEMS
from notesync.privacy.places.git_ignore import folders_above
from notesync.text import fold, has_any

_TEMPLATE_FOLDER = re.compile(r"[\W\d_]*(?:z+[\W_]*)?templat(?:es?|er)")
_CONFLICT_COPY = re.compile(
    r"\.sync-conflict-\d|\([^()]*(?:conflicted copy|case conflict)[^()]*\)|\.conflicted\.\d"
    r"|_conflict-\d{8}|\(conflict \d|\(sfconflict "
)
DRAWING = "It is an Excalidraw drawing."
_TO_READ_IT = "To have it read, add it to `include` in notesync.toml."

Matcher = Callable[[str], bool]


class IgnoreRules:
    def __init__(self, root: Path, settings: Settings) -> None:
        self._root, self._settings = root, settings

    def for_folder(self, path: str) -> Notice | None:
        folded = fold(path)
        if folded == "logseq" or folded.endswith(("logseq/bak", "logseq/version-files")):
            return Notice(Treatment.IGNORED, "It is Logseq's own folder.")
        if folded.rpartition("/")[2] == "node_modules":
            return Notice(Treatment.IGNORED, "It holds program files.")
        if ignored := self._by_setting(folded + "/"):
            return ignored
        return None if self._may_hold_included(folded + "/") else self._by_default(path + "/")

    def for_file(self, path: str) -> Notice | None:
        folded = fold(path)
        if ignored := self._by_setting(folded):
            return ignored
        if "conflict" in folded and _CONFLICT_COPY.search(folded):
            return Notice(Treatment.STRAY, "It is a sync-conflict copy. Merge it, then delete it.")
        if folded.endswith(".excalidraw.md"):
            return Notice(Treatment.IGNORED, DRAWING)
        # A hidden folder is entered when `include` may name something in it.
        entered = folders_above(path)[1:] if self._settings.include else []
        notices = (self._by_default(place, path) for place in (*entered, path))
        return next(filter(None, notices), None) or self._as_twin(path) or _by_secret(path)

    def for_path(self, path: str) -> tuple[str, Notice] | None:
        """The outermost folder on the way to a path that is never entered, and why."""
        steps = path.split("/")
        for depth in range(1, len(steps)):
            folder = "/".join(steps[:depth])
            if steps[depth - 1].startswith("."):
                return folder, Notice(Treatment.IGNORED, "It is a hidden folder.")
            if notice := self.for_folder(folder):
                return folder, notice
        return None

    def hides(self, path: str) -> bool:
        """Whether it is kept from us on purpose, as a template is not. A folder ends in /."""
        places = dict.fromkeys((*folders_above(path)[1:], path))
        return any(self._by_setting(fold(p)) or self._by_privacy(p, path) for p in places)

    def is_included(self, path: str) -> bool:
        return bool(self._settings.include) and self._included(fold(path))

    def _by_setting(self, folded: str) -> Notice | None:
        if self._settings.ignore and self._ignored(folded):
            return Notice(Treatment.IGNORED, "It matches `ignore` in notesync.toml.")
        return None

    def _by_default(self, place: str, path: str = "") -> Notice | None:
        """What `include` can overrule. `path` is the file in that place which is asked about."""
        path = path or place
        if hidden := self._by_privacy(place, path):
            return hidden
        folded, templates = fold(place), self._settings.editor.templates
        if not place.endswith("/"):
            message = "It is the daily note template." * (without_suffix(folded) in templates)
        else:
            is_template = folded[:-1] in templates or _TEMPLATE_FOLDER.fullmatch(_name(folded))
            message = "It is a template folder." * bool(is_template)
        is_skipped = message and not self.is_included(path)
        return Notice(Treatment.IGNORED, message) if is_skipped else None

    def _by_privacy(self, place: str, path: str) -> Notice | None:
        folded, editor = fold(place), self._settings.editor
        if _has_private_name(place) and not self._is_included_by_name(path):
            whose = "Its name" if place == path else f"The name of {place}"
            return Notice(Treatment.IGNORED, f"{whose} marks it private. {_TO_READ_IT}")
        if folded.startswith(editor.hidden):
            where = "`:hidden` in Logseq's config.edn"
        elif editor.excluded and self._is_excluded(place):
            where = "Excluded files in Obsidian's settings"
        else:
            return None
        notice = Notice(Treatment.IGNORED, f"It is under {where}. {_TO_READ_IT}")
        return None if self.is_included(path) else notice

    def _as_twin(self, path: str) -> Notice | None:
        from notesync.watch.twins import original_beside

        original = original_beside(self._root, path)
        if not original or self.is_included(path):
            return None
        problem = f"It looks like a sync-conflict copy of {_name(original)}."
        return Notice(Treatment.STRAY, f"{problem} Merge it, then delete it. {_TO_READ_IT}")

    def _is_excluded(self, place: str) -> bool:
        starts, expressions = self._excluded
        if fold(place).startswith(starts):
            return True
        return not place.endswith("/") and any(each.search(place) for each in expressions)

    @cached_property
    def _excluded(self) -> tuple[tuple[str, ...], list[re.Pattern[str]]]:
        starts, expressions = [], []
        for entry in map(str.strip, self._settings.editor.excluded):
            if len(entry) > 2 and entry[0] == entry[-1] == "/":
                with suppress(re.error):  # Obsidian passes over a broken one too
                    in_python = re.sub(r"\(\?<\w+>", "(", entry[1:-1])
                    expressions.append(re.compile(in_python, re.I))
            elif entry:
                starts.append(fold(entry))
        return tuple(starts), expressions

    def _is_included_by_name(self, path: str) -> bool:
        """Including `Journal/` must not take `Journal/Private/` with it."""
        return bool(self._settings.include) and self._included_by_name(fold(path))

    def _may_hold_included(self, folder: str) -> bool:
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


def _name(place: str) -> str:
    return place.removesuffix("/").rpartition("/")[2]


def _has_private_name(place: str) -> bool:
    name = _name(place)
    if not has_any(name.lower(), PRIVATE_STEMS):
        return False
    from notesync.notes import links
    from notesync.privacy.text import marks

    return marks.marks_name(name if place.endswith("/") else links.title_of(name))


def _by_secret(path: str) -> Notice | None:
    """A citation links to a file by its name, so a secret there cannot be masked."""
    from notesync.notes import links
    from notesync.privacy.text import secrets

    if not secrets.find(links.title_of(path)):
        return None
    return Notice(Treatment.STRAY, "Its name holds a secret, so it is not read. Rename it.")
