"""Which suggestions were dismissed, and how many were left. Any command may write these files."""

from contextlib import suppress
from pathlib import Path


class KeptSuggestions:
    def __init__(self, state_folder: Path) -> None:
        self._dismissed, self._count = state_folder / "dismissed", state_folder / "suggested"

    def dismissed(self) -> set[str]:
        with suppress(FileNotFoundError):
            return set(self._dismissed.read_text("ascii", errors="replace").split())
        return set()

    def dismiss(self, suggestion_id: str) -> None:
        with self._dismissed.open("a", encoding="ascii") as file:
            file.write(f"\n{suggestion_id}")  # the break comes first, to end a line that was torn

    def count(self) -> int:
        """Counting goes through all sources, so `status` shows how many there were last."""
        with suppress(OSError, ValueError):
            return int(self._count.read_bytes())
        return 0

    def set_count(self, count: int) -> None:
        with suppress(OSError):  # a vault that has never run has no state folder
            self._count.write_bytes(b"%d" % count)
