"""What the person's editor already knows: its templates, date formats and hidden folders."""

import os
import re
from pathlib import Path

import msgspec
from msgspec import Struct

from notesync.formats import without_suffix
from notesync.text import fold

# A file under .obsidian/, and the keys that lead to the setting.
_PERIODIC_NOTES = "plugins/periodic-notes/data.json"
_TEMPLATES = (
    ("templates.json", "folder"),
    ("plugins/templater-obsidian/data.json", "templates_folder"),
    ("daily-notes.json", "template"),
    (_PERIODIC_NOTES, "daily", "template"),
)
_DATE_FORMATS = (("daily-notes.json", "format"), (_PERIODIC_NOTES, "daily", "format"))
_JOURNAL_FORMAT = re.compile(r'^[ \t{]*:journal/file-name-format\s+"([^"]+)"', re.M)
_HIDDEN = re.compile(r"^[ \t{]*:hidden\s+\[([^\]]*)\]", re.M)
_JAVA_TO_MOMENT = str.maketrans("ydE", "YDd")


class Editor(Struct, frozen=True):
    logseq: bool = False
    templates: tuple[str, ...] = ()  # folders and notes, in lower case
    date_formats: tuple[str, ...] = ()  # of daily notes' names, in moment.js tokens
    hidden: tuple[str, ...] = ()  # folders and notes that Logseq is told not to read


def read_editor(root: Path) -> Editor:
    templates = [_obsidian_setting(root, *place) for place in _TEMPLATES]
    formats = [_obsidian_setting(root, *place) for place in _DATE_FORMATS]
    logseq = _logseq_settings(root)
    formats += (java.translate(_JAVA_TO_MOMENT) for java in _JOURNAL_FORMAT.findall(logseq))
    hidden = re.findall(r'"/?([^"]+?)/?"', "".join(_HIDDEN.findall(logseq)))
    return Editor(
        logseq=_is_logseq(root),
        templates=tuple(without_suffix(fold(path)) for path in templates if path),
        date_formats=tuple(filter(None, formats)),
        hidden=tuple(map(fold, hidden)),
    )


def _obsidian_setting(root: Path, file: str, *keys: str) -> str:
    try:
        value = msgspec.json.decode((root / ".obsidian" / file).read_bytes())
        for key in keys:
            value = value[key]
    except (OSError, ValueError, LookupError, TypeError):
        return ""
    return value.strip("/ ") if isinstance(value, str) else ""


def _logseq_settings(root: Path) -> str:
    try:
        return (root / "logseq/config.edn").read_text("utf-8", "replace")
    except OSError:
        return ""


def _is_logseq(root: Path) -> bool:
    def has(name: str) -> bool:
        return os.path.exists(root / name)

    return has("logseq") or (has("pages") and has("journals") and not has(".obsidian"))
