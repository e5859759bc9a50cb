"""One markdown file, read as far as it is asked about."""

import datetime as dt
import re
from functools import cached_property

from notesync.config.settings import Settings
from notesync.errors import UnreadableError
from notesync.model.subjects import Block, Notice, Treatment
from notesync.notes import block, dates, hiding, links, private
from notesync.notes.outline import Dialect, Outline
from notesync.notes.properties import Properties, read_front_matter
from notesync.notes.regions import Mark, comment_spans, cut, find_regions, line_number
from notesync.notes.skim import Wanted
from notesync.text import has_any

BOM = "\ufeff"
# Editors and plugins keep these up to date. They say nothing of the subject.
_BOOKKEEPING = frozenset(
    "updated, modified, updated_at, updated-at, modified_at, date modified, date_modified, "
    "date-modified, datemodified, date updated, last modified, last_modified, last-modified, "
    "lastmod, last updated, last_updated, collapsed, id, heading, background-color, "
    "logseq.order-list-type, cssclass, cssclasses, notesync, match_plain, private, publish, "
    "public, card-last-interval, card-repeats, card-ease-factor, card-next-schedule, "
    "card-last-reviewed, card-last-score, query-table, query-properties, query-sort-by, "
    "query-sort-desc, filters".split(", ")
)
_DATE_KEYS = ("date", "day", "meeting-date")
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
        self.has_bom = data.startswith(BOM.encode())
        _refuse_conflict_in_front_matter(self.text)
        self.front = read_front_matter(self.text)
        self.regions = find_regions(self.text, self.front.body_start)
        self.places, self.strays = block.find_places(self.text, self.regions)
        self._may_be_private = private.may_be_in(data)
        self.has_fields = has_any(self.text, ("::",))
        self._date_in_name = dates.date_of_file(path, settings.editor.date_formats)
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
    def bookkeeping(self) -> frozenset[str]:
        extra = self.settings.ignore_properties
        return _BOOKKEEPING.union(extra) if extra else _BOOKKEEPING

    @cached_property
    def outline(self) -> Outline:
        return self._read(None)

    def skim(self, wanted: Wanted) -> Outline:
        """The outline, or as much of it as may be wanted."""
        return self.outline if "outline" in vars(self) else self._read(wanted)

    def _read(self, wanted: Wanted | None) -> Outline:
        spans = block.owned_spans(self.text, self.places, self.strays)
        spans += comment_spans(self.text, self.regions)
        body, shifts = cut(self.text, self.front.body_start, spans)
        # A cut may have joined the halves of the word.
        may_hide = (self._may_be_private or bool(spans)) and private.may_be_in(body)
        logseq, diary = self.settings.editor.logseq, bool(self._date_in_name)
        dialect = Dialect(self.bookkeeping, logseq, diary, may_hide)
        return Outline(body, shifts, dialect, wanted)

    @cached_property
    def properties(self) -> Properties:
        if not self.has_fields and not _TAG_LINE.search("\n" + self.text):
            return self.front.properties  # without parsing the body
        return self.front.properties.with_fields(self.outline.fields)

    @property
    def private(self) -> bool:
        if self.front.private or hiding.says_private(self.properties):
            return True
        return self._may_be_private and self.outline.private

    @property
    def hidden_text(self) -> str:
        comments, end = [], 0
        for region in self.regions:
            if region.mark is Mark.COMMENT and region.end > end:  # unclosed ones overlap
                comments.append(self.text[region.start : region.end])
                end = region.end
        may_hide = has_any(self.text, ("%%", "<!--")) or self._may_be_private
        return "\n".join([*comments, *(self.outline.hidden if may_hide else ())])

    @property
    def is_board(self) -> bool:
        return "kanban-plugin" in self.front.properties

    @property
    def is_drawing(self) -> bool:
        return "excalidraw-plugin" in self.front.properties

    @property
    def is_task(self) -> bool:
        return any(kind.lower() in ("task", "tasks") for kind in self.properties.plain("type"))

    @property
    def date(self) -> dt.date | None:
        return self._date_in_name or dates.date_in(self.properties.first(*_DATE_KEYS))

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
