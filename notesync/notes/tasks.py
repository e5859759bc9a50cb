"""Tasks: checkboxes, Logseq keywords, task notes, and the dates that people hang on them."""

import datetime as dt
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from notesync.config import statuses
from notesync.config.task_plugins import TaskPlugins
from notesync.model.sources import Progress, Task
from notesync.notes.dates import date_in, is_ambiguous, names_only_a_period, spelled_dates
from notesync.notes.relative_dates import resolve_relative
from notesync.text import tidy, words
from notesync.words import YES

if TYPE_CHECKING:  # a quiet run needs the words of a task, and no YAML parser
    from notesync.notes.properties import Properties

_BOXES = {
    **dict.fromkeys("xX", Progress.DONE),
    "-": Progress.CANCELLED,
    "/": Progress.STARTED,
    ">": Progress.FORWARDED,
}
_ICONS = '"*bciIklpS'  # themes draw these as a quote, a star, a bookmark, a con, an idea, …
_PLUGIN_TYPES = {
    "DONE": Progress.DONE,
    "CANCELLED": Progress.CANCELLED,
    "IN_PROGRESS": Progress.STARTED,
}
KEYWORDS = {
    **dict.fromkeys(("TODO", "LATER", "WAIT", "WAITING"), Progress.OPEN),
    **dict.fromkeys(("DOING", "NOW", "IN-PROGRESS", "STARTED"), Progress.STARTED),
    **dict.fromkeys(("CANCELED", "CANCELLED"), Progress.CANCELLED),
    "DONE": Progress.DONE,
}
MARK = re.compile(rf"\[(.)\](?: |$)|({'|'.join(KEYWORDS)}) ")
_MARKS = re.compile(rf"^(?:{MARK.pattern}){{1,2}}")
ROAM_MARK = re.compile(r"^\{\{(?:\[\[)?(TODO|DONE)(?:\]\])?\}\} ?")

_ARCHIVES = {"archive", "archives", "archived", "archiv"}
_WAITS = re.compile(r"[#@]waiting|^(?:\[.\] |[A-Z]+ )?(?:wait|waiting|awaiting|warten auf)\b", re.I)
_WAITING_STATUS = re.compile(r"wait|blocked|delegated|warte", re.I)
_STRUCK_OUT = re.compile("~~[^~]+~~")
_DIGIT = re.compile(r"\d")
_VALUE = r"\ufe0f?[ <\[\"']*((?:[^\W\d]{3,9}\.? )?\d[\w ,./-]{5,19})"
_DUE = re.compile(
    rf"(?:[📅📆🗓⏰]|\bdue::?|\bdue(?= )|@due\(|deadline::?|@\{{|\(@|@(?=\[)){_VALUE}", re.I
)
_SCHEDULED = re.compile(rf"(?:[⏳⌛]|\bscheduled::?){_VALUE}", re.I)
_DONE = re.compile(rf"(?:✅|\bcompletion::|\bcompleted::|@completed\(|@done\(){_VALUE}", re.I)
_BEFORE_A_DEADLINE = re.compile(
    r"(?:\b(?:due|by|before|deadline|no later than|bis|fällig|spätestens|frist)|[📅📆])"
    r"(?::{0,2} (?:on |by |is |am |zum |the |eod |cob )?|\()(?:\[\[)?(?:[^\W\d]{3,10},? )??$",
    re.I,
)
_MAY_HAVE_A_DEADLINE = re.compile(
    r"due|by|before|deadline|later|bis|fällig|spätest|frist|[📅📆]", re.I
)
# What a plugin adds to a task: its dates, its priority and its ids.
_OF_A_PLUGIN = re.compile(
    r"[📅📆🗓⏳⌛✅➕🛫❌⏰]\ufe0f? ?\d{4}-\d\d-\d\d|[⏫🔼🔽🔺⏬]\ufe0f?|[🆔⛔]\ufe0f? ?[\w,-]+"
    r"|[\[(](?:\w+:: ?\[*\d{4}-[\d :T-]+(?:\]\])?|(?:priority|dependsOn|\w*id):: ?[\w,-]+)[\])]"
    r"|(?:DEADLINE|SCHEDULED): <[^<>]*>|@\{[^{}]*\}|\[#[ABC]\]|#task\b|#waiting\b"
    r"|(?:\(@|@(?:due|done|completed)\()\d[^()]*\)"
)
DECORATION = re.compile(rf"{_OF_A_PLUGIN.pattern}|[\[(]\w+:: ?[^\[\]()]*[\])]")
_LINKED_NAME = re.compile(r"\[\[([^\[\]|#]{6,40})\]\]")
_DUE_KEYS = ("due", "deadline", "due_date", "due-date", "due date", "duedate", "scheduled")
_STATE_KEYS = (
    *_DUE_KEYS,
    "status",
    "done",
    "completed",
    "completed?",
    "completeddate",
    "completion",
)


class Deadline(Struct, frozen=True):
    start: int
    end: int
    day: dt.date


def task_in(text: str, is_item: bool, plugins: TaskPlugins) -> Task | None:
    mark = MARK.match(text)
    if not mark or (mark[1] and not is_item):
        return None
    progress, waiting = KEYWORDS.get(mark[2]), bool(_WAITS.search(text))
    if not progress:
        box = next((box for box in plugins.boxes if box.symbol == mark[1]), None)
        is_icon = box.type == "NON_TASK" if box else mark[1] in _ICONS
        if is_icon or plugins.global_filter not in text:
            return None
        usual = _BOXES.get(mark[1], Progress.OPEN)
        # The plugin has no type for a forwarded task, and its themes call one TODO.
        unlisted = usual if not box or usual is Progress.FORWARDED else Progress.OPEN
        progress = _PLUGIN_TYPES.get(box.type if box else "", unlisted)
        waiting |= bool(box and _WAITING_STATUS.search(box.name))
    if "~~" in text and progress is Progress.OPEN and _STRUCK_OUT.fullmatch(task_words(text)):
        progress = Progress.CANCELLED
    if not _DIGIT.search(text):
        return Task(progress, waiting=waiting)
    done = _date(_DONE, text) if progress is Progress.DONE else None
    return Task(progress, _date(_DUE, text) or _date(_SCHEDULED, text), done, waiting)


def task_words(text: str) -> str:
    """Its first line, without its box or keyword and without any field."""
    return tidy(DECORATION.sub("", _MARKS.sub("", text.partition("\n")[0])))


@lru_cache(maxsize=8192)  # a subject's sources are asked for again and again
def own_words(text: str, written: dt.date | None) -> str:
    """All that a task says besides its state, its dates and a tool's ids."""
    first, *rest = _OF_A_PLUGIN.sub("", _MARKS.sub("", text)).split("\n")
    if deadline := typed_deadline(first, written):
        first = first[: deadline.start] + first[deadline.end :]
    said = (line for line in rest if line.partition(": ")[0] not in _STATE_KEYS)
    return "\n".join(map(tidy, (first, *said)))


def typed_deadline(text: str, written: dt.date | None) -> Deadline | None:
    """Such as "by Friday". Of two readings the later, so that nothing is overdue early."""
    if not _MAY_HAVE_A_DEADLINE.search(text):
        return None
    days = [(each.start, each.end, each.date) for each in spelled_dates(text)]
    if written:
        days += ((each.start, each.end, each.latest) for each in resolve_relative(text, written))
    for start, end, day in days:
        if day and (cue := _BEFORE_A_DEADLINE.search(text, max(start - 40, 0), start)):
            return Deadline(cue.start(), end, day)
    return None


def linked_day(text: str) -> dt.date | None:
    """The day whose page it links, which is how a task is scheduled in Roam."""
    dated = filter(date_in, _LINKED_NAME.findall(text))
    return next((date_in(name) for name in dated if names_only_a_period(name, True)), None)


def is_task_note(properties: "Properties", plugins: TaskPlugins) -> bool:
    if "completed?" in properties:  # as Joplin exports a to-do
        return True
    if any(kind.lower() in ("task", "tasks") for kind in properties.plain("type")):
        return True
    key, value = plugins.note_mark
    is_marked = value in map(str.lower, properties.plain(key))
    return is_marked and (key != "tags" or plugins.key("status") in properties)


def task_of_note(properties: "Properties", plugins: TaskPlugins) -> Task:
    first, key = properties.first, plugins.key
    status = first(key("status"), "status")
    done = date_in(first(key("completedDate"), "completed", "completeddate", "completion", "done"))
    due = date_in(first(key("due"), *_DUE_KEYS, key("scheduled")))
    is_ticked = first("done", "completed", "completed?").lower() in YES
    is_done = done or is_ticked or status.lower() in plugins.done_statuses
    progress = Progress.DONE if is_done else progress_of(status)
    task = Task(progress, due, done, is_waiting(status))
    is_put_away = task.open and any(map(is_archive, properties.plain("tags")))
    return Task(Progress.ARCHIVED, task.due) if is_put_away else task


def has_ambiguous_date(text: str) -> bool:
    return any(map(is_ambiguous, _DUE.findall(text)))


def progress_of(status: str) -> Progress:
    """What a task note's status, or a Kanban lane's name, says of a task."""
    if re.search(r"cancel|dropped|abandon", status, re.I):
        return Progress.CANCELLED
    meanings = {"churned": Progress.DONE, "active": Progress.STARTED}
    return meanings.get(statuses.meaning(status), Progress.OPEN)


def is_waiting(status: str) -> bool:
    return bool(_WAITING_STATUS.search(status))


def is_archive(name: str) -> bool:
    """Of a heading, a folder or a tag."""
    said = [word for word in words(name[:40]) if not word.isdecimal() and word != "tasks"]
    return len(said) == 1 and said[0] in _ARCHIVES


def _date(pattern: re.Pattern[str], text: str) -> dt.date | None:
    return next(filter(None, map(date_in, pattern.findall(text))), None)
