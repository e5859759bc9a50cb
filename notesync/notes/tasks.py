"""Tasks: checkboxes, Logseq keywords, and the dates that plugins hang on them."""

import datetime as dt
import re

from notesync.config import statuses
from notesync.model.sources import Progress, Task
from notesync.notes.dates import date_in, is_ambiguous

_BOXES = {"x": Progress.DONE, "X": Progress.DONE, "-": Progress.CANCELLED, "/": Progress.STARTED}
KEYWORDS = {
    **dict.fromkeys(("TODO", "LATER", "WAIT", "WAITING"), Progress.OPEN),
    **dict.fromkeys(("DOING", "NOW", "IN-PROGRESS", "STARTED"), Progress.STARTED),
    **dict.fromkeys(("CANCELED", "CANCELLED"), Progress.CANCELLED),
    "DONE": Progress.DONE,
}
MARK = re.compile(rf"\[(.)\](?: |$)|({'|'.join(KEYWORDS)}) ")

_DIGIT = re.compile(r"\d")
_VALUE = r"\ufe0f?[ <\[]*((?:[^\W\d]{3,9}\.? )?\d[\w ,./-]{5,19})"
_DUE = re.compile(rf"(?:[📅📆🗓]|\bdue::?|\bdue(?= )|DEADLINE:|@\{{){_VALUE}", re.I)
_SCHEDULED = re.compile(rf"(?:[⏳⌛]|\bscheduled::?){_VALUE}", re.I)
_DONE = re.compile(rf"(?:✅|\bcompletion::|\bcompleted::){_VALUE}", re.I)
# A task's dates and priority, for a reader who is told the due date anyway.
DECORATION = re.compile(
    r"[📅📆🗓⏳⌛✅➕🛫❌]\ufe0f? ?\d{4}-\d\d-\d\d|[⏫🔼🔽🔺⏬]\ufe0f?|[\[(]\w+:: ?[^\])]*[\])]"
    r"|(?:DEADLINE|SCHEDULED): <[^<>]*>|@\{[^{}]*\}|\[#[ABC]\]|#task\b"
)


def task_in(text: str, is_item: bool) -> Task | None:
    mark = MARK.match(text)
    if not mark or (mark[1] and not is_item):
        return None
    progress = KEYWORDS[mark[2]] if mark[2] else _BOXES.get(mark[1], Progress.OPEN)
    if not _DIGIT.search(text):
        return Task(progress)
    done = _date(_DONE, text) if progress is Progress.DONE else None
    return Task(progress, _date(_DUE, text) or _date(_SCHEDULED, text), done)


def has_ambiguous_date(text: str) -> bool:
    return any(map(is_ambiguous, _DUE.findall(text)))


def progress_of(status: str) -> Progress:
    """What a task note's status, or a Kanban lane's name, says of a task."""
    if re.search(r"cancel|dropped|abandon", status, re.I):
        return Progress.CANCELLED
    meanings = {"churned": Progress.DONE, "active": Progress.STARTED}
    return meanings.get(statuses.meaning(status), Progress.OPEN)


def _date(pattern: re.Pattern[str], text: str) -> dt.date | None:
    return next(filter(None, map(date_in, pattern.findall(text))), None)
