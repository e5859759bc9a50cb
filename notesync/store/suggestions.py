"""Which suggestions were dismissed, and how many were left. Any command may write these files."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct


class Tally(Struct, frozen=True):
    """Finding suggestions reads every note, so `status` shows what was found last."""

    count: int = 0
    files: str = ""  # a hash of the files as they then were


class KeptSuggestions:
    def __init__(self, state_folder: Path) -> None:
        self._dismissed, self._tally = state_folder / "dismissed", state_folder / "suggested.json"

    def dismissed(self) -> set[str]:
        with suppress(FileNotFoundError):
            return set(self._dismissed.read_text("ascii", errors="replace").split())
        return set()

    def dismiss(self, suggestion_id: str) -> None:
        with self._dismissed.open("a", encoding="ascii") as file:
            file.write(f"\n{suggestion_id}")  # the break comes first, to end a line that was torn

    def tally(self) -> Tally:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._tally.read_bytes(), type=Tally)
        return Tally()

    def set_tally(self, tally: Tally) -> None:
        with suppress(OSError):  # a vault that has never run has no state folder
            self._tally.write_bytes(msgspec.json.encode(tally))
