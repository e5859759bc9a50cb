"""One markdown file, read as far as it is asked about."""

import datetime as dt
import re
from functools import cached_property

from msgspec.structs import replace

from notesync.config.settings import Settings
from notesync.errors import UnreadableError
from notesync.model.subjects import Block, Notice, Treatment
from notesync.model.withheld import Part
from notesync.notes import block, dates, links
from notesync.notes.generated import Bookkeeping, is_stamp, output_spans
from notesync.notes.meeting_words import MEETINGS, TASK_LISTS
from notesync.notes.outline import Dialect, Outline
from notesync.notes.properties import Field, Properties, read_front_matter
from notesync.notes.regions import Mark, comment_spans, cut, find_regions, line_number
from notesync.notes.skim import Want
from notesync.notes.tasks import is_task_note
from notesync.privacy.text import hiding, marks, secrets, withholding
from notesync.text import has_any, words

BOM = "\ufeff"
_DATE_KEYS = ("date", "day", "meeting-date")
_START_KEYS = ("start", "start_time", "starttime", "dtstart")
_CREATED_KEYS = (
    "created, created_at, created-at, createdat, created at, created time, date created, "
    "date_created, date-created, datecreated, creation date, creation_date"
).split(", ")
_UPDATED_KEYS = [
    key.replace("created", word) for word in ("updated", "modified") for key in _CREATED_KEYS
]
_MEETINGS = MEETINGS - {"review", "standup", "update", "retro"}  # those are kept as diaries
_DIARIES = {"diary", "journal", "journals", "daily", "tagebuch"}  # in a path
_RUNNING = TASK_LISTS | {"inbox", "backlog", "list", "log", "board", "kanban", "do"}  # in a title
_LONE_CR = re.compile(r"\r(?!\n)")
_TAG_LINE = re.compile(r"\n[ >*_]*+(?:!\[[^\n#]*+)?#[\w\[]")  # an image before it leaves no text
_AMBIGUOUS_DATE = (
    "Its date could be day or month first, so it is read without one. Write it like 2026-03-17, "
    "or set the date format of daily notes in your editor."
)
_OPEN_COMMENT = "A comment is never closed, so nothing below it is read. Close it."


class Note:
    def __init__(self, path: str, data: bytes, settings: Settings) -> None:
        self.path, self.title, self.settings = path, links.title_of(path), settings
        self.original = _decode(data).removeprefix(BOM)
        # Offsets are the same in both, so what is found in one can be spliced into the other.
        self.text = _LONE_CR.sub("\n", self.original) if "\r" in self.original else self.original
        self.groups: tuple[str, ...] = ()  # the labels around it, if it is a card of a canvas
        self.has_bom = data.startswith(BOM.encode())
        _refuse_conflict_in_front_matter(self.text)
        self.front = read_front_matter(self.text)
        self.regions = find_regions(self.text, self.front.body_start)
        self.places, self.strays = block.find_places(self.text, self.regions)
        self._may_be_private = marks.may_be_in(data)
        self._masked: list[Part] = []  # in its front matter
        self.has_fields = has_any(self.text, ("::",))
        self.date_in_name = dates.date_of_file(path, settings.editor.date_formats)
        conflicts = [region for region in self.regions if region.mark is Mark.CONFLICT]
        if conflicts and self.text.find("\n>>>>>>>", conflicts[0].end) >= 0:
            raise _conflict(self.text, conflicts[0].start)

    @property
    def block(self) -> Block | None:
        return self.places[0].block if len(self.places) == 1 else None

    @property
    def marker_problem(self) -> str:
        return block.marker_problem(self.text, self.places, self.strays)

    @property
    def bookkeeping(self) -> Bookkeeping:
        return Bookkeeping(self.settings.ignore_properties)

    @cached_property
    def outline(self) -> Outline:
        return self._read(None)

    def skim(self, want: Want) -> Outline:
        """The outline, or as much of it as may be wanted."""
        return self.outline if "outline" in vars(self) else self._read(want)

    def _read(self, want: Want | None) -> Outline:
        spans = block.owned_spans(self.text, self.places, self.strays)
        spans += comment_spans(self.text, self.regions) + output_spans(self.text)
        body, shifts = cut(self.text, self.front.body_start, spans)
        body = secrets.masked(body)
        # A cut may have joined the halves of the word.
        may_hide = (self._may_be_private or bool(spans)) and marks.may_be_in(body)
        logseq, diary = self.settings.editor.logseq, bool(self.date_in_name)
        # A Kanban card is a task whatever the Tasks plugin has been told to look for.
        tasks = self.settings.editor.tasks
        tasks = replace(tasks, global_filter="") if self.is_board else tasks
        dialect = Dialect(self.bookkeeping, logseq, diary, may_hide, tasks)
        return Outline(body, shifts, dialect, want)

    @cached_property
    def fields(self) -> list[Field]:
        may_have = self.has_fields or _TAG_LINE.search("\n" + self.text)
        return self.outline.fields if may_have else []  # without parsing the body

    @cached_property
    def front_properties(self) -> Properties:
        front = self.front.properties
        if stamps := [k for k, each in front.items() if is_stamp(k, " ".join(each.values))]:
            front = Properties({key: each for key, each in front.items() if key not in stamps})
        front = withholding.without_private_values(front) if self._private_values else front
        return withholding.masked_properties(front, self._masked)

    @property
    def _private_values(self) -> list[tuple[int, str]]:
        return withholding.private_values(self.front.properties) if self._may_be_private else []

    @cached_property
    def properties(self) -> Properties:
        front = self.front_properties
        return front.with_fields(self.fields) if self.fields else front

    @property
    def private(self) -> bool:
        if self.front.private or hiding.says_private(self.properties):
            return True
        return self._may_be_private and (
            hiding.says_private(self.front.properties) or self.outline.private
        )

    @property
    def hidden_text(self) -> str:
        comments, end = [], 0
        for region in self.regions:
            if region.mark is Mark.COMMENT and region.end > end:  # unclosed ones overlap
                comments.append(self.text[region.start : region.end])
                end = region.end
        may_hide = has_any(self.text, ("%%", "<!--")) or self._may_be_private
        values = (text for _, text in self._private_values)
        return "\n".join([*values, *comments, *(self.outline.hidden if may_hide else ())])

    @property
    def withheld(self) -> list[Part]:
        return [
            *self._masked,
            *(withholding.private_part(*each) for each in self._private_values),
            *withholding.comments_and_secrets(self.text, self.front.body_start, self.regions),
            *(self.outline.withheld if self._may_be_private else ()),
        ]

    @property
    def is_board(self) -> bool:
        return "kanban-plugin" in self.front.properties

    @property
    def is_drawing(self) -> bool:
        return "excalidraw-plugin" in self.front.properties

    @property
    def is_task(self) -> bool:
        return is_task_note(self.properties, self.settings.editor.tasks)

    @cached_property
    def is_daily(self) -> bool:
        """Named for a day or a week and nothing else, and so about many things."""
        if not dates.names_only_a_period(self.title, bool(self.date_in_name)):
            return False
        labels = [*self.path.split("/")[:-1], *self.properties.plain("type")]
        said = {word.removesuffix("s") for label in labels for word in words(label)}
        return said.isdisjoint(_MEETINGS)

    @cached_property
    def is_diary(self) -> bool:
        """Its entries have nothing to do with each other."""
        return self.is_daily or not _DIARIES.isdisjoint(words(self.path))

    @property
    def created(self) -> dt.date | None:
        return dates.local_day(self.properties.first(*_CREATED_KEYS))

    @property
    def written(self) -> dt.date | None:
        """The day on which all of it was written, as far as it says."""
        if self.date or not self.created:
            return self.date
        updated = dates.local_day(self.properties.first(*_UPDATED_KEYS))
        is_added_to = updated not in (None, self.created) or _RUNNING & {*words(self.title)}
        return None if is_added_to else self.created

    @property
    def date(self) -> dt.date | None:
        if self.date_in_name:
            return self.date_in_name
        start = self.properties.first(*_START_KEYS)  # an event's has a time, and a project's none
        return dates.local_day(self.properties.first(*_DATE_KEYS) or start * (":" in start))

    @property
    def open_comment(self) -> Notice | None:
        for region in self.regions:
            if not region.closed:
                line = line_number(self.text, region.start)
                return Notice(Treatment.DOUBTFUL, _OPEN_COMMENT, line)
        return None

    @property
    def doubtful_date(self) -> Notice | None:
        if not self.date and dates.is_ambiguous(f"{self.title} | {self.properties.first('date')}"):
            return Notice(Treatment.DOUBTFUL, _AMBIGUOUS_DATE)
        return None


def _decode(data: bytes) -> str:
    try:
        text = data.decode()
        wrong = data.find(0)  # UTF-16 without a BOM is often valid UTF-8 too
    except UnicodeDecodeError as error:
        wrong = error.start
    if wrong >= 0:
        line = data.count(b"\n", 0, wrong) + 1
        problem = "It holds a NUL byte, so it" if data[wrong] == 0 else "It"
        raise UnreadableError(f"{problem} is not UTF-8 text.", "Save it as UTF-8.", line)
    return text


def _refuse_conflict_in_front_matter(text: str) -> None:
    if text.startswith("---") and (at := text.find("\n<<<<<<<", 0, text.find("\n---") + 1)) >= 0:
        raise _conflict(text, at + 1)


def _conflict(text: str, at: int) -> UnreadableError:
    return UnreadableError("It has a merge conflict.", "Resolve it.", line_number(text, at))
