"""Requests for the lock's holder, which alone may change the state or a note."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct


class Request(Struct, frozen=True):
    action: Literal["refresh", "retry", "undo"]
    paths: tuple[str, ...] = ()
    takes_over: str = ""  # the hand edit that a refresh lets go of, which is no later one


class Inbox:
    def __init__(self, state_folder: Path) -> None:
        self.folder = state_folder / "inbox"
        self._paused, self._stop = self.folder / "paused", self.folder / "stop"

    def send(self, request: Request) -> Path:
        """Returns a file that is gone once the request has been carried out."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.folder / f"{time.time_ns()}-{os.getpid()}.draft"
        draft.write_bytes(msgspec.json.encode(request))
        return draft.replace(draft.with_suffix(".json"))

    def take(self) -> Iterator[Request]:
        for file in sorted(self.folder.glob("*.json")):
            try:
                yield msgspec.json.decode(file.read_bytes(), type=Request)
            except (FileNotFoundError, msgspec.DecodeError):
                continue  # withdrawn, or cut short by a power failure
            finally:
                file.unlink(missing_ok=True)

    def ask_to_stop(self) -> None:
        self._flag(self._stop)

    def take_stop(self) -> bool:
        asked = self._stop.exists()
        self._stop.unlink(missing_ok=True)
        return asked

    @property
    def paused(self) -> bool:
        return self._paused.exists()

    def set_paused(self, paused: bool) -> None:
        if paused:
            self._flag(self._paused)
        else:
            self._paused.unlink(missing_ok=True)

    def _flag(self, file: Path) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch()
