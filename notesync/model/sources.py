"""What summaries are built from."""

import datetime as dt
from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class SourceType(StrEnum):
    NOTE = "note"
    TASK = "task"
    PASSAGE = "passage"
    ROW = "row"
    SUMMARY = "summary"


class Progress(StrEnum):
    OPEN = "open"
    STARTED = "in progress"
    DONE = "done"
    CANCELLED = "cancelled"
    FORWARDED = "forwarded"
    ARCHIVED = "archived"


class Task(Struct, frozen=True, array_like=True, gc=False):
    progress: Progress
    due: dt.date | None = None
    done: dt.date | None = None
    waiting: bool = False  # on someone else

    @property
    def open(self) -> bool:
        return self.progress in (Progress.OPEN, Progress.STARTED)


Cells = tuple[tuple[str, str], ...]


class Match(StrEnum):
    """How a source was found to be about its subject."""

    OWN = "own note"
    CORRECTED = "corrected in its block"
    LINK = "link"
    TAG = "tag"
    NAME = "name"
    TITLE = "title"
    PROPERTY = "property"
    FOLDER = "in its folder"
    COLUMN = "column"
    UNDER_HEADING = "under a heading"
    UNDER_MENTION = "under a mention"
    UNDER_LEAD_IN = "under a lead-in"
    NEARBY = "after a mention"
    MAIL = "in its mail"
    FOOTNOTE = "footnote"
    EMBED = "embedded"
    TIE = "through"
    ROLLED_OVER = "rolled over"
    OVERVIEW = "for an overview"


class Doubt(StrEnum):
    """Why a source is only possibly about its subject, or why a name is suggested."""

    FIRST_NAME = "first name"
    SHORT_FORM = "short form"
    WORD = "word of the name"
    INITIALS = "initials"
    NEAR_SPELLING = "near spelling"
    ORDINARY_WORD = "ordinary word"
    SHARED_NAME = "shared name"
    NEARBY = "nearby"
    IN_PASSING = "in passing"
    # These are only suggested.
    FORMER_NAME = "former name"  # it matches, but only for as long as the state is kept
    ROW = "row with no subject"
    NO_NOTE = "no note"


class Via(Struct, frozen=True, array_like=True, gc=False, omit_defaults=True):
    match: Match
    detail: str = ""  # the name, tag or property as typed, or the subject that a tie goes through
    doubt: Doubt | None = None
    clue: str = ""  # the doubtful name that it rests on, as typed

    def __str__(self) -> str:
        how = f"{self.match} {self.detail}".rstrip()
        return f"possibly: {how} ({self.doubt})" if self.doubt else how


class Flag(StrEnum):
    """What the calendar, or a scheduled overview, says of a source."""

    OVERDUE = "overdue"
    DUE_TODAY = "due today"
    MOVED = "moved"
    FINISHED = "finished"
    QUIET = "gone quiet"
    STALLED = "stalled"
    COMING = "coming"
    NEXT_STEP = "next step"


class Child(Struct, frozen=True, array_like=True, gc=False):
    """What a roll-up knows of a subject besides its summary."""

    kind: str
    status: str
    overdue_tasks: int


class Source(Struct, frozen=True, array_like=True, gc=False):
    """One piece that a summary is built from."""

    id: str
    type: SourceType
    path: str
    line: int
    text: str
    title: str
    date: dt.date | None = None
    above: tuple[str, ...] = ()  # headings and parent bullets, outermost first
    via: Via = Via(Match.OVERVIEW)
    task: Task | None = None
    cells: Cells = ()  # a row's columns, or a note's properties
    flag: Flag | None = None
    moved_from: str = ""  # the stage that a row flagged as moved had before
    silent: str = ""  # the subject whose last news it is, when that is why it is flagged
    dates_itself: bool = False  # its date stands in its text or above it, and is not its note's
    child: Child | None = None
    falls_on: dt.date | None = None  # in a brief: the day of what it says is coming
    about: str = ""  # in a brief: the subject that it was picked for

    @property
    def is_sure(self) -> bool:
        """A source that is only possibly about its subject is for the model alone."""
        return not self.via.doubt

    @property
    def flag_in_words(self) -> str:
        if self.falls_on:
            return f"{self.flag} on {self.falls_on}"
        if self.moved_from:
            return f"{self.flag} from {self.moved_from}"
        return f"{self.flag} since {self.date}" if self.silent else str(self.flag or "")

    @property
    def is_properties(self) -> bool:
        return bool(self.cells) and self.type is not SourceType.ROW

    def cell(self, *names: str) -> str:
        """The first of the named columns that has a value."""
        cells = {column.casefold(): value for column, value in self.cells}
        return next((cells[name] for name in names if name in cells), "")


class Change(Struct, frozen=True):
    change: str  # added, removed or edited
    path: str
    line: int
    before: str
    after: str


class Seen(Struct, frozen=True):
    """What a scheduled run saw, so that the next can tell what moved."""

    ids: frozenset[str]
    stages: dict[str, str]  # by a hash of the row's names


def sure(sources: Iterable[Source]) -> list[Source]:
    return [source for source in sources if not source.via.doubt]


def absent_from(others: Iterable[Source], sources: Iterable[Source]) -> list[Source]:
    """Those of the sources whose id none of the others has."""
    ids = {source.id for source in others}
    return [source for source in sources if source.id not in ids]
