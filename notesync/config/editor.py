"""What the person's editor already knows: its templates, date formats and hidden folders."""

import codecs
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from notesync.config.task_plugins import TaskPlugins, read_task_plugins
from notesync.formats import without_suffix
from notesync.privacy.exclusions import Exclusion, in_logseq, in_obsidian, logseq_settings
from notesync.text import fold

_LOGSEQ_SETTINGS = "logseq/config.edn"
# A file in Obsidian's config folder, and the keys that lead to the setting.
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
_JAVA_TO_MOMENT = str.maketrans("ydE", "YDd")


class Editor(Struct, frozen=True):
    logseq: bool = False
    templates: tuple[str, ...] = ()  # folders and notes, in lower case
    date_formats: tuple[str, ...] = ()  # of daily notes' names, in moment.js tokens
    journal_title_format: str = ""  # of Logseq's journal pages, in Java's tokens
    markdown_links: bool = False  # Obsidian is set to write them in place of wikilinks
    exclusions: tuple[Exclusion, ...] = ()
    tasks: TaskPlugins = TaskPlugins()


def read_editor(root: Path) -> Editor:
    folders = (config for top in (root, *root.parents) for config in _config_folders(top))
    config = next((each for each in folders if ".obsidian" in each.name), root / ".obsidian")
    inside = "".join(f"{name}/" for name in root.relative_to(config.parent).parts)
    templates = [_obsidian_text(config, *place) for place in _TEMPLATES]
    formats = [_obsidian_text(config, *place) for place in _DATE_FORMATS]
    logseq = logseq_settings(root / _LOGSEQ_SETTINGS)
    formats += (java.translate(_JAVA_TO_MOMENT) for java in _JOURNAL_FORMAT.findall(logseq))
    return Editor(
        logseq=_is_logseq(root),
        templates=tuple(without_suffix(fold(t.removeprefix(inside))) for t in templates if t),
        date_formats=tuple(filter(None, formats)),
        journal_title_format=next(iter(_TITLE_FORMAT.findall(logseq)), ""),
        markdown_links=_obsidian_file(config, "app.json").get("useMarkdownLinks") is True,
        exclusions=tuple(_exclusions(root)),
        tasks=read_task_plugins(config),
    )


def _exclusions(root: Path) -> Iterator[Exclusion]:
    """Of each vault that ours lies in, and of those inside it."""
    tops = [(top, root.relative_to(top).as_posix() + "/", "") for top in root.parents]
    tops += ((root / below, "", below) for below in _vaults_below(root, ""))
    for top, above, below in ((root, "", ""), *tops):
        yield from in_logseq(top / _LOGSEQ_SETTINGS, above, below)
        for config in _config_folders(top):
            yield from in_obsidian(config / "app.json", above, below)


def _vaults_below(root: Path, folder: str) -> Iterator[str]:
    for name in _folders_in(root / folder):
        below = f"{folder}{name}/"
        if name[0] == "." or name == "node_modules" or (root / below).is_symlink():
            continue
        if any(each[0] == "." or each == "logseq" for each in _folders_in(root / below)):
            yield below
        yield from _vaults_below(root, below)


def _config_folders(top: Path) -> list[Path]:
    """Obsidian lets each device choose its own, under any name that begins with a dot."""
    return [top / name for name in _folders_in(top) if name[0] == "."]


def _folders_in(folder: Path) -> list[str]:
    with suppress(OSError):
        info = folder.stat()
        if info.st_nlink != 2 or sys.platform != "linux":  # there, two links mean no folders
            return _listed(folder, (info.st_mtime_ns, info.st_nlink))
    return []


@lru_cache(maxsize=4096)  # the settings are read at each pass, and a folder may hold many notes
def _listed(folder: Path, _stamp: object) -> list[str]:
    with os.scandir(folder) as entries:
        return sorted(entry.name for entry in entries if entry.is_dir())


def _obsidian_file(config: Path, file: str) -> dict[str, Any]:
    try:
        data = (config / file).read_bytes().removeprefix(codecs.BOM_UTF8)
        return msgspec.json.decode(data, type=dict)
    except (OSError, ValueError):
        return {}


def _obsidian_text(config: Path, file: str, *keys: str) -> str:
    value: object = _obsidian_file(config, file)
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value.strip("/ ") if isinstance(value, str) else ""


def _is_logseq(root: Path) -> bool:
    def has(name: str) -> bool:
        return os.path.exists(root / name)

    return has("logseq") or (has("pages") and has("journals") and not has(".obsidian"))
