"""The result of the latest self-check. It has its own file, so that any process may save one."""

import os
from enum import StrEnum

import msgspec
from msgspec import Struct

from notesync.store.ledger import Tally
from notesync.vault import Vault

_FILE = "checkup.json"


class Trouble(StrEnum):
    """The worst first: what stops all work, then what wastes money, then what harms a few notes."""

    STANDING_BY = "standing by"
    PROVIDER = "provider"
    LOOP = "unchanged"
    STOPPED = "not running"
    BUDGET = "budget"
    STARVED = "starved"
    PARKED = "parked"
    MISHAP = "state"
    AUDIT = "audit"
    HELD = "held"
    FAILING = "failing"
    INDEX = "index"
    EVAL = "eval"
    MISSED_EVENTS = "watcher"
    POLLING = "polling"
    PAUSED = "paused"
    WAITING = "waiting"
    FILES = "files"


class Concern(Struct, frozen=True):
    check: Trouble
    message: str
    remedy: str
    title: str = ""  # a headline of a few words

    @property
    def is_fault(self) -> bool:
        """Whether it fails the self-check. The rest is worth knowing, and may be as intended."""
        return self.check not in (Trouble.PAUSED, Trouble.WAITING, Trouble.FILES)


class Checkup(Struct, frozen=True):
    at: float
    findings: list[Concern]
    by_trigger: dict[str, Tally] = {}  # the model's calls in the last week

    @property
    def healthy(self) -> bool:
        return not self.findings


def last_checkup(vault: Vault) -> Checkup | None:
    try:
        return msgspec.json.decode((vault.folder / _FILE).read_bytes(), type=Checkup)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def save_checkup(vault: Vault, checkup: Checkup) -> None:
    if vault.folder.exists():
        draft = vault.folder / f"{_FILE}.{os.getpid()}"
        draft.write_bytes(msgspec.json.encode(checkup))
        draft.replace(vault.folder / _FILE)
