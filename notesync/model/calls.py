"""Calls to a model, and what they cost."""

from enum import StrEnum

from msgspec import Struct


class Trigger(StrEnum):
    FIRST = "first"
    SOURCES = "sources"
    POSSIBLE = "possible sources"  # in the ledger: they may well bring nothing new
    BACKFILL = "backfill"
    AGE_OUT = "age-out"
    UPGRADE = "upgrade"
    FORCED = "forced"
    RESTORED = "restored"
    UNDO = "undo"
    FOUND = "found"  # a block that this state did not write
    HAND_EDIT = "hand edit"
    CORRECTION = "correction"  # a hand edit was moved below the block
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
    NO_CALL = "no call"  # code rewrote the block, and the story stood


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


class Pause(Struct, frozen=True):
    """A provider that is not being called for now."""

    reason: str
    until: float
    count: int
    tried: tuple[str, ...] = ()  # the subjects whose calls met it, the latest last


class Spent(Struct, frozen=True):
    """What the user's vaults have spent in the last 24 hours, with open reservations."""

    usd: float = 0.0
    calls: int = 0
    unpriced: int = 0
    frees_at: float = 0.0  # when the oldest of those calls stops counting
