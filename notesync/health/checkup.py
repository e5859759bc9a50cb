"""The result of the latest self-check. It has its own file, so that any process may save one."""

import os

import msgspec
from msgspec import Struct

from notesync.store.ledger import Tally
from notesync.vault import Vault

_FILE = "checkup.json"


class Concern(Struct, frozen=True):
    check: str
    message: str
    remedy: str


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
