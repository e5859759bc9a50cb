"""Notes and files, as the disk shows them."""

import datetime as dt
from enum import StrEnum

from msgspec import Struct

from notesync.causes import Hold
from notesync.model.activity import Timeline


class Block(Struct, frozen=True, array_like=True):
    """The marked region of a note that notesync owns."""

    inputs: str  # the fingerprint it was written for
    text: str  # the hash of its body when it was written
    body: str
    edited: bool = False  # the body no longer has that hash, or it holds a correction
    digest: bool = False
    keeps: str = ""  # a tag for each property of its note that we wrote


class Identity(Struct, frozen=True, array_like=True):
    """What other notes need to know of a subject in order to mention it."""

    kind: str
    names: tuple[str, ...] = ()
    match_plain: bool = True
    clients: tuple[str, ...] = ()  # of a project or contact: the values that may name its client
    addresses: tuple[str, ...] = ()  # its own mail addresses, @handles and domains
    heading: str = ""  # its first heading, if that may be a name
    former_names: tuple[str, ...] = ()  # before it was renamed; only the state knows them


class Subject(Struct, frozen=True, array_like=True):
    """A note that gets a summary, as the disk shows it now."""

    path: str
    title: str
    identity: Identity
    status: str = ""
    block: Block | None = None
    hold: Hold | None = None  # for what the note itself says
    lacks_property: bool = False
    fingerprint: str = ""
    empty: bool = True
    unreadable: Hold | None = None  # for one of its sources
    # The fingerprint holds on the days after the first of these, up to the second.
    valid: tuple[dt.date, dt.date] = (dt.date.min, dt.date.max)
    slot: str = ""  # of a scheduled kind: the run that its sources were gathered for
    timeline: Timeline = Timeline()

    @property
    def kind(self) -> str:
        return self.identity.kind

    @property
    def is_overview(self) -> bool:
        """Whether it is a roll-up, brief or weekly review. Nothing can mention such a note."""
        return not self.identity.names


class Treatment(StrEnum):
    """How a file is treated, if it is not simply read."""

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
