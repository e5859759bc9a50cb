"""What the person's editor already knows: its templates, date formats and hidden folders."""

import codecs
import os
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from notesync.config.task_plugins import TaskPlugins, read_task_plugins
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
_JOURNAL_FORMAT = re.compile(r':journal/file-name-format\s+"([^"]+)"')
_TITLE_FORMAT = re.compile(r':journal/page-title-format\s+"([^"]+)"')
_HIDDEN = re.compile(r':hidden\s*\[((?:"[^"]*"|[^\]"])*+)\]')
_EDN_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+")|;.*')
_JAVA_TO_MOMENT = str.maketrans("ydE", "YDd")


class Editor(Struct, frozen=True):
    logseq: bool = False
    templates: tuple[str, ...] = ()  # folders and notes, in lower case
    date_formats: tuple[str, ...] = ()  # of daily notes' names, in moment.js tokens
    hidden: tuple[str, ...] = ()  # how the paths begin that Logseq is told not to read
    journal_title_format: str = ""  # of Logseq's journal pages, in Java's tokens
    markdown_links: bool = False  # Obsidian is set to write them in place of wikilinks
    excluded: tuple[str, ...] = ()  # Obsidian's Excluded files: how paths begin, or /patterns/
    tasks: TaskPlugins = TaskPlugins()


def read_editor(root: Path) -> Editor:
    templates = [_obsidian_text(root, *place) for place in _TEMPLATES]
    formats = [_obsidian_text(root, *place) for place in _DATE_FORMATS]
    logseq = _logseq_settings(root)
    formats += (java.translate(_JAVA_TO_MOMENT) for java in _JOURNAL_FORMAT.findall(logseq))
    hidden = re.findall(r'"(?:\.?/)?([^"]*)"', "".join(_HIDDEN.findall(logseq)))
    app = _obsidian_file(root, "app.json")
    excluded = app.get("userIgnoreFilters")
    return Editor(
        logseq=_is_logseq(root),
        templates=tuple(without_suffix(fold(path)) for path in templates if path),
        date_formats=tuple(filter(None, formats)),
        hidden=tuple(fold(path) for path in hidden if path),
        journal_title_format=next(iter(_TITLE_FORMAT.findall(logseq)), ""),
        markdown_links=app.get("useMarkdownLinks") is True,
        excluded=tuple(filter(None, map(str, excluded))) if isinstance(excluded, list) else (),
        tasks=read_task_plugins(root),
    )


def _obsidian_file(root: Path, file: str) -> dict[str, Any]:
    try:
        data = (root / ".obsidian" / file).read_bytes().removeprefix(codecs.BOM_UTF8)
        return msgspec.json.decode(data, type=dict)
    except (OSError, ValueError):
        return {}


def _obsidian_text(root: Path, file: str, *keys: str) -> str:
    value: object = _obsidian_file(root, file)
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value.strip("/ ") if isinstance(value, str) else ""


def _logseq_settings(root: Path) -> str:
    try:
        text = (root / "logseq/config.edn").read_text("utf-8-sig", "replace")
    except OSError:
        return ""
    return _EDN_COMMENT.sub(r"\1", text)


def _is_logseq(root: Path) -> bool:
    def has(name: str) -> bool:
        return os.path.exists(root / name)

    return has("logseq") or (has("pages") and has("journals") and not has(".obsidian"))
