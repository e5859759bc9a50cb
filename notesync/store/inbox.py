"""Requests for the lock's holder, which alone may change the state or a note."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from notesync.store.disk import patiently


class Request(Struct, frozen=True):
    action: Literal["refresh", "retry", "undo", "alias"]
    paths: tuple[str, ...] = ()
    takes_over: str = ""  # the hand edit that a refresh lets go of, which is no later one
    aliases: tuple[str, ...] = ()  # one to add to each of the notes


class Inbox:
    def __init__(self, state_folder: Path) -> None:
        self.folder = state_folder / "inbox"
        self._paused, self._stop = self.folder / "paused", self.folder / "stop"
        self._taken: set[Path] = set()  # carried out, but not deleted yet

    def send(self, request: Request) -> Path:
        """Returns a file that is gone once the request has been carried out."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.folder / f"{time.time_ns()}-{os.getpid()}.draft"
        draft.write_bytes(msgspec.json.encode(request))
        return patiently(partial(draft.replace, draft.with_suffix(".json")))

    def take(self) -> Iterator[Request]:
        for file in sorted(self.folder.glob("*.json")):
            if file in self._taken:
                self._discard(file)
                continue
            try:
                data = patiently(file.read_bytes)
            except (FileNotFoundError, PermissionError):
                continue  # withdrawn, or open in another program until the next pass
            try:
                yield msgspec.json.decode(data, type=Request)
            except msgspec.DecodeError:
                continue  # cut short by a power failure
            finally:
                self._discard(file)

    def _discard(self, file: Path) -> None:
        self._taken.add(file)
        with suppress(PermissionError):
            _remove(file)
            self._taken.remove(file)

    def wake(self) -> None:
        self._flag(self.folder / "wake")

    def ask_to_stop(self) -> None:
        self._flag(self._stop)

    def take_stop(self) -> bool:
        asked = self._stop.exists()
        with suppress(PermissionError):
            _remove(self._stop)
        return asked

    @property
    def paused(self) -> bool:
        return self._paused.exists()

    def set_paused(self, paused: bool) -> None:
        if paused:
            self._flag(self._paused)
        else:
            _remove(self._paused)

    def _flag(self, file: Path) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        patiently(file.touch)


def _remove(file: Path) -> None:
    patiently(partial(file.unlink, missing_ok=True))
