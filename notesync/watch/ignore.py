"""What is never read, judged by its name and its place."""

import re
from contextlib import suppress
from pathlib import Path

from notesync.config.settings import Settings
from notesync.formats import without_suffix
from notesync.model.subjects import Notice, Treatment
from notesync.privacy.places.git import folders_above
from notesync.privacy.places.hidden_places import TO_READ_IT, HiddenPlaces
from notesync.text import fold

_TEMPLATE_FOLDER = re.compile(r"[\W\d_]*(?:z+[\W_]*)?templat(?:es?|er)")
_CONFLICT_COPY = re.compile(
    r"\.sync-conflict-\d|\([^()]*(?:conflicted copy|case conflict)[^()]*\)|\.conflicted\.\d"
    r"|_conflict-\d{8}|\(conflict \d|\(sfconflict "
)
DRAWING = "It is an Excalidraw drawing."


class IgnoreRules:
    def __init__(self, root: Path, settings: Settings) -> None:
        self._root, self._settings = root, settings
        self.hidden = HiddenPlaces(root, settings)

    def for_folder(self, path: str) -> Notice | None:
        folded = fold(path)
        is_config = folded == "logseq" and (self._root / path / "config.edn").exists()
        if is_config or folded.endswith(("logseq/bak", "logseq/version-files")):
            return Notice(Treatment.IGNORED, "It is Logseq's own folder.")
        if folded.rpartition("/")[2] == "node_modules":
            return Notice(Treatment.IGNORED, "It holds program files.")
        if ignored := self._by_setting(folded + "/"):
            return ignored
        return None if self.hidden.may_hold_included(folded + "/") else self._by_default(path + "/")

    def for_file(self, path: str) -> Notice | None:
        folded = fold(path)
        if ignored := self._by_setting(folded):
            return ignored
        if "conflict" in folded and _CONFLICT_COPY.search(folded):
            return Notice(Treatment.STRAY, "It is a sync-conflict copy. Merge it, then delete it.")
        if folded.endswith(".excalidraw.md") and self._has_drawing(path):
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

    def _by_setting(self, place: str) -> Notice | None:
        if self.hidden.is_ignored(place):
            return Notice(Treatment.IGNORED, "It matches `ignore` in notesync.toml.")
        return None

    def _by_default(self, place: str, path: str = "") -> Notice | None:
        """What `include` can overrule. `path` is the file in that place which is asked about."""
        path = path or place
        if why := self.hidden.why_hidden(place, path):
            return Notice(Treatment.IGNORED, why)
        folded, templates = fold(place), self._settings.editor.templates
        if not place.endswith("/"):
            message = "It is the daily note template." * (without_suffix(folded) in templates)
        else:
            is_template = folded[:-1] in templates or _TEMPLATE_FOLDER.fullmatch(_name(folded))
            message = "It is a template folder." * bool(is_template)
        is_skipped = message and not self.hidden.is_included(path)
        return Notice(Treatment.IGNORED, message) if is_skipped else None

    def _has_drawing(self, path: str) -> bool:
        """By its start, since a drawing is often larger than a note may be."""
        file = self._root / path
        with suppress(OSError):
            if file.is_file():  # a pipe would never answer
                with file.open("rb") as opened:
                    return b"excalidraw-plugin" in opened.read(4096)
        return True

    def _as_twin(self, path: str) -> Notice | None:
        from notesync.watch.twins import original_beside

        original = original_beside(self._root, path)
        if not original or self.hidden.is_included(path):
            return None
        problem = f"It looks like a sync-conflict copy of {_name(original)}."
        return Notice(Treatment.STRAY, f"{problem} Merge it, then delete it. {TO_READ_IT}")


def _name(place: str) -> str:
    return place.removesuffix("/").rpartition("/")[2]


def _by_secret(path: str) -> Notice | None:
    """A citation links to a file by its name, so a secret there cannot be masked."""
    from notesync.notes import links
    from notesync.privacy.text import secrets

    if not secrets.is_in_name(links.title_of(path)):
        return None
    return Notice(Treatment.STRAY, "Its name holds a secret, so it is not read. Rename it.")
