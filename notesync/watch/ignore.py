"""What is never read, judged by its path alone."""

import re
from collections.abc import Callable
from functools import cached_property

from notesync.config.settings import Settings
from notesync.formats import without_suffix
from notesync.model.subjects import Notice, Treatment
from notesync.text import fold

_TEMPLATE_FOLDER = re.compile(r"[\W\d_]*(?:z+[\W_]*)?templat(?:es?|er)")
_CONFLICT_COPY = re.compile(
    r"\.sync-conflict-\d|\([^()]*(?:conflicted copy|case conflict)[^()]*\)|\.conflicted\.\d"
    r"|_conflict-\d{8}|\(conflict \d|\(sfconflict "
)
DRAWING = "It is an Excalidraw drawing."


class IgnoreRules:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _is_ignored(self) -> Callable[[str], bool]:
        from pathspec import GitIgnoreSpec

        # In any case, because a pattern that just misses would send what it was meant to hide.
        return GitIgnoreSpec.from_lines(map(fold, self._settings.ignore)).match_file

    def for_folder(self, path: str) -> Notice | None:
        folded = fold(path)
        name = folded.rpartition("/")[2]
        if folded == "logseq" or folded.endswith(("logseq/bak", "logseq/version-files")):
            return Notice(Treatment.IGNORED, "It is Logseq's own folder.")
        if name == "node_modules":
            return Notice(Treatment.IGNORED, "It holds program files.")
        if folded in self._settings.editor.templates or _TEMPLATE_FOLDER.fullmatch(name):
            return Notice(Treatment.IGNORED, "It is a template folder.")
        return self._by_setting(folded + "/")

    def for_file(self, path: str) -> Notice | None:
        folded = fold(path)
        if ignored := self._by_setting(folded):
            return ignored
        if "conflict" in folded and _CONFLICT_COPY.search(folded):
            return Notice(Treatment.STRAY, "It is a sync-conflict copy. Merge it, then delete it.")
        if folded.endswith(".excalidraw.md"):
            return Notice(Treatment.IGNORED, DRAWING)
        if without_suffix(folded) in self._settings.editor.templates:
            return Notice(Treatment.IGNORED, "It is the daily note template.")
        return None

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

    def _by_setting(self, folded: str) -> Notice | None:
        if self._settings.ignore and self._is_ignored(folded):
            return Notice(Treatment.IGNORED, "It matches `ignore` in notesync.toml.")
        if folded.startswith(self._settings.editor.hidden):
            return Notice(Treatment.IGNORED, "It is under `:hidden` in Logseq's config.edn.")
        return None
