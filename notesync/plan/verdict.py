"""A verdict on a subject, and what it is made from. `ladder.py` decides it."""

import datetime as dt
from enum import Enum, StrEnum, auto

from msgspec import Struct
from msgspec.structs import asdict

from notesync.causes import IN_WORDS, Cause
from notesync.config.account import Account
from notesync.config.settings import Settings
from notesync.model import DAY
from notesync.model.calls import Pause, Spent, Trigger
from notesync.model.records import Record
from notesync.model.subjects import Subject
from notesync.sources.fingerprint import slot_tag
from notesync.text import short_hash


class State(StrEnum):
    FRESH = "fresh"
    QUEUED = "queued"
    WAITING = "waiting"
    HELD = "held"
    PARKED = "parked"


class Action(Enum):
    NONE = auto()
    CALL = auto()
    RESTORE = auto()  # write the recorded text
    RELIST = auto()  # rewrite the open items, and keep the story
    CORRECT = auto()  # move what the user typed into the block below it
    PROPERTIES = auto()  # bring the managed properties up to date
    CLEAR = auto()  # there is nothing left to summarize


class Verdict(Struct, frozen=True):
    state: State
    cause: Cause
    action: Action = Action.NONE
    trigger: Trigger | None = None
    since: float = 0.0  # when the work fell due
    until: float | None = None  # when time alone will change this verdict
    detail: str = ""  # the cause with its particulars, which may quote a file, reply or error

    @property
    def reason(self) -> str:
        return self.detail or IN_WORDS[self.cause]

    @property
    def wants_call(self) -> bool:
        return self.state is State.QUEUED and self.action is Action.CALL


class Conditions(Struct, frozen=True):
    now: float
    settings: Settings
    account: Account
    spent: Spent
    pause: Pause | None = None
    paused_by_user: bool = False
    patient: bool = True  # whether to wait for quiet, and for the machine that keeps a block
    machine: str = ""
    usual_keeper: str = ""  # of the vault's blocks, and so of a subject that has had none
    has_chosen_provider: bool = True
    is_rebasing: bool = False
    reviewed_kinds: frozenset[str] = frozenset()


def is_current(subject: Subject, record: Record) -> bool:
    block, recorded = subject.block, record.recorded
    if block is None or not block.body:
        return bool(recorded and not recorded.text)  # there was nothing to say
    if block.edited:
        return False
    has_stamp = block.inputs.startswith(subject.fingerprint)
    if recorded and recorded.text == block.text:
        return has_stamp or not record.needs_stamp
    if recorded and (record.unwritten or (block.digest and not recorded.digest)):
        return False
    if subject.slot and block.inputs.endswith(slot_tag(subject.slot)) and not record.tainted:
        return True
    return has_stamp


def ages_out_at(subject: Subject, record: Record, settings: Settings) -> float | None:
    days = settings.age_out(subject.status)
    pinned = record.recorded and record.recorded.pinned
    if days is None or pinned or not record.verified_at or subject.empty:
        return None
    return record.verified_at + days * DAY


def hand_edit(subject: Subject) -> str:
    """A hash of the block, if it was edited by hand."""
    return short_hash(subject.block.body) if subject.block and subject.block.edited else ""


def managed_values(subject: Subject, settings: Settings, now: float) -> dict[str, str]:
    """What its kind's `properties` should say. An empty one is left out of the note."""
    if not (keys := settings.kinds[subject.kind].properties):
        return {}
    activity = asdict(subject.timeline.on(dt.date.fromtimestamp(now)))
    return {key: "" if activity[key] is None else str(activity[key]) for key in keys}
