"""What Obsidian's Tasks and TaskNotes plugins have been told is a task, and what its marks mean."""

from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")


class BoxStatus(Struct, frozen=True):
    symbol: str = ""
    name: str = ""
    type: str = "TODO"  # or IN_PROGRESS, ON_HOLD, DONE, CANCELLED or NON_TASK


class TaskPlugins(Struct, frozen=True):
    boxes: tuple[BoxStatus, ...] = ()
    global_filter: str = ""  # a checkbox without this text is no task
    note_mark: tuple[str, str] = ("tags", "task")  # the property and value that make a note a task
    done_statuses: tuple[str, ...] = ()  # of such a note
    keys: tuple[tuple[str, str], ...] = ()  # the property that holds each of its fields

    def key(self, field: str) -> str:
        return dict(self.keys).get(field, field).lower()


class _Statuses(Struct, frozen=True, rename="camel"):
    core_statuses: tuple[BoxStatus, ...] = ()
    custom_statuses: tuple[BoxStatus, ...] = ()


class _Tasks(Struct, rename="camel"):
    global_filter: str = ""
    status_settings: _Statuses = _Statuses()


class _NoteStatus(Struct, rename="camel"):
    value: str = ""
    is_completed: bool = False


class _TaskNotes(Struct, rename="camel"):
    task_tag: str = "task"
    task_identification_method: str = "tag"
    task_property_name: str = ""
    task_property_value: str = ""
    field_mapping: dict[str, str | None] = {}
    custom_statuses: tuple[_NoteStatus, ...] = ()


def read_task_plugins(config: Path) -> TaskPlugins:
    tasks = _settings(config, "obsidian-tasks-plugin", _Tasks)
    notes = _settings(config, "tasknotes", _TaskNotes)
    mark = "tags", notes.task_tag.lstrip("#").lower()
    if notes.task_identification_method == "property" and notes.task_property_name:
        mark = notes.task_property_name.lower(), notes.task_property_value.lower()
    return TaskPlugins(
        (*tasks.status_settings.core_statuses, *tasks.status_settings.custom_statuses),
        tasks.global_filter.strip(),
        mark,
        tuple(status.value.lower() for status in notes.custom_statuses if status.is_completed),
        tuple(sorted((field, key) for field, key in notes.field_mapping.items() if key)),
    )


def _settings(config: Path, plugin: str, shape: type[T]) -> T:
    try:
        data = (config / "plugins" / plugin / "data.json").read_bytes()
        return msgspec.json.decode(data, type=shape)
    except (OSError, ValueError):
        return shape()
