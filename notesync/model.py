"""The values that every layer shares."""

import datetime as dt
from enum import StrEnum

from msgspec import Struct

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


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


class Task(Struct, frozen=True, array_like=True, gc=False):
    progress: Progress
    due: dt.date | None = None
    done: dt.date | None = None

    @property
    def open(self) -> bool:
        return self.progress in (Progress.OPEN, Progress.STARTED)


Cells = tuple[tuple[str, str], ...]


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
    via: str = ""  # how it matched
    task: Task | None = None
    cells: Cells = ()  # a row's columns, or a note's properties
    flag: str = ""  # what the calendar or a scheduled kind says of it, such as "overdue"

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


class Claim(Struct, frozen=True):
    text: str
    sources: tuple[str, ...]


class Reply(Struct, frozen=True):
    headline: Claim
    points: tuple[Claim, ...]

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (self.headline, *self.points)

    @property
    def text(self) -> str:
        return "\n".join(claim.text for claim in self.claims)


class Block(Struct, frozen=True, array_like=True):
    """The marked region of a note that notesync owns."""

    inputs: str  # the fingerprint it was written for
    text: str  # the hash of its body when it was written
    body: str
    edited: bool = False  # the body no longer has that hash
    digest: bool = False


class Identity(Struct, frozen=True, array_like=True):
    """What other notes need to know of a subject in order to mention it."""

    kind: str
    names: tuple[str, ...] = ()
    match_plain: bool = True
    clients: tuple[str, ...] = ()  # of a project: the properties that may name its client


class Subject(Struct, frozen=True, array_like=True):
    """A note that gets a summary, as the disk shows it now."""

    path: str
    title: str
    identity: Identity
    status: str = ""
    block: Block | None = None
    hold: str = ""  # why the note itself is unsafe to write
    lacks_property: bool = False
    fingerprint: str = ""
    empty: bool = True
    unreadable: str = ""  # why one of its sources cannot be read
    # The fingerprint holds on the days after the first of these, up to the second.
    valid: tuple[dt.date, dt.date] = (dt.date.min, dt.date.max)
    slot: str = ""  # of a scheduled kind: the run that its sources were gathered for

    @property
    def kind(self) -> str:
        return self.identity.kind

    @property
    def is_overview(self) -> bool:
        """Whether it is the one note of a kind that names it. Nothing can mention such a note."""
        return not self.identity.names


class Trigger(StrEnum):
    FIRST = "first"
    SOURCES = "sources"
    AGE_OUT = "age-out"
    FORCED = "forced"
    RESTORED = "restored"
    UNDO = "undo"
    FOUND = "found"  # a block that this state did not write
    HAND_EDIT = "hand edit"
    EVAL = "eval"
    KEY_CHECK = "key check"


class Outcome(StrEnum):
    CHANGED = "changed"
    REWORDED = "reworded"
    UNCHANGED = "unchanged"
    REJECTED = "rejected"
    FAILED = "failed"
    REVIEWED = "reviewed"
    TESTED = "tested"


class Call(Struct, frozen=True):
    """One row of the ledger."""

    at: float
    subject: str
    kind: str
    trigger: Trigger
    model: str
    outcome: Outcome = Outcome.FAILED
    tokens_in: int = 0
    tokens_out: int = 0
    cost_usd: float | None = 0.0  # None: the model has no known price
    seconds: float = 0.0
    detail: str = ""


class Finding(Struct, frozen=True):
    """A reviewer's objection to a draft."""

    quote: str
    problem: str
    fix: str
    state: str = "open"  # open, resolved or refuted
    ungrounded: tuple[str, ...] = ()  # of a dropped finding: the terms that its inputs lacked


MAX_ROUNDS = 2


class Review(Struct, frozen=True):
    """Where the review of a subject stands."""

    findings: tuple[Finding, ...] = ()
    fingerprint: str = ""
    rounds: int = 0  # spent on that fingerprint
    draft: str = ""  # hash of the last draft reviewed

    @property
    def open(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.state == "open"]

    @property
    def is_deadlocked(self) -> bool:
        """Findings are open and no round is left, so no further draft could be approved."""
        return bool(self.open) and self.rounds >= MAX_ROUNDS


class Summary(Struct, frozen=True):
    """One entry in a subject's history."""

    at: float
    trigger: Trigger
    block: Block
    reply: Reply | None = None  # None when the block came from elsewhere
    changed: bool = True
    changes: tuple[Change, ...] = ()  # the first of them
    change_count: int = 0
    source_count: int = 0
    left_out: int = 0
    cut: int = 0
    call: Call | None = None
    undoes_to: int = 0  # of an undo: the entry that it brought back


class Recorded(Struct, frozen=True, array_like=True):
    """The history entry that holds the text for a fingerprint."""

    id: int
    text: str
    digest: bool
    pinned: bool  # by `undo`


class Echo(Struct, frozen=True, array_like=True):
    path: str
    property: str
    count: int
    write: float  # the write that it last followed


class Record(Struct, frozen=True, omit_defaults=True):
    """What is remembered of a subject, which the disk cannot show."""

    fingerprint: str = ""  # the one that the next four fields speak of
    recorded: Recorded | None = None
    unwritten: bool = False  # the recorded text has yet to reach the note
    hurried: bool = False  # ...and the user asked for it, so it does not wait for quiet
    restored: bool = False
    basis: str = ""  # the fingerprint of the sources behind the latest summary
    updates: int = 0  # since the last full pass
    purges: int = 0
    tainted: bool = False  # the block may hold text that has since become private
    forced: bool = False
    takes_over: str = ""  # the hash of a hand-edited body that the user has let go of
    verified_at: float = 0.0
    changed_at: float = 0.0
    stale_since: float = 0.0
    quiet_at: float = 0.0  # when its sources will have settled
    edited_at: float = 0.0  # the note itself, by someone else
    written_at: float = 0.0
    burst_at: float = 0.0  # when its whole burst is available again
    failures: int = 0
    failed_at: float = 0.0
    failure: str = ""
    fix: str = ""
    retry_at: float = 0.0
    write_problem: str = ""
    needs_usd: float = 0.0  # what a refused reservation asked for
    echo: Echo | None = None
    review: Review = Review()
    slots: tuple[str, str] = ("", "")  # the last two scheduled runs that were served
    headline_key: str = ""  # the property that its headline was last written to


class Pause(Struct, frozen=True):
    """A provider that is not being called for now."""

    reason: str
    until: float
    count: int
    tried: tuple[str, ...] = ()  # the subjects whose calls met it, the latest last


class Treatment(StrEnum):
    """Why a file is not simply read."""

    IGNORED = "ignored"  # by its name or place, so it is never opened
    STRAY = "stray"  # likewise, but the user should know of it
    PRIVATE = "private"
    SKIPPED = "skipped"  # by its content
    UNREADABLE = "unreadable"
    DOUBTFUL = "doubtful"  # read, with a warning


class Notice(Struct, frozen=True):
    treatment: Treatment
    message: str
    line: int | None = None


class Turn(Struct, frozen=True):
    """How a kind has been served."""

    last_run: float = 0.0
    longest_wait: float = 0.0
    longest_at: float = 0.0


class Spent(Struct, frozen=True):
    """What the user's vaults have spent in the last 24 hours, with open reservations."""

    usd: float = 0.0
    calls: int = 0
    unpriced: int = 0
    frees_at: float = 0.0  # when the oldest of those calls stops counting


class Seen(Struct, frozen=True):
    """What a scheduled run saw, so that the next can tell what moved."""

    ids: frozenset[str]
    stages: dict[str, str]  # by a hash of the row's names
