"""What the service managers share: the command, and installing all of it or none."""

import os
import re
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

import msgspec

from notesync.errors import NotesyncError, UsageError

# A vault can stay unmounted for days, so the service retries for ever, but slowly.
RESTART_SECONDS = 60

# Enough to find the same settings and state. The rest of the environment may hold keys.
_PASSED_ON = ("XDG_CONFIG_HOME", "XDG_STATE_HOME")

# Control characters, bytes that are not UTF-8, and Unicode's non-characters.
_INEXPRESSIBLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")

# Longer than the 90 seconds that systemd gives a daemon to stop.
_COMMAND_TIMEOUT_SECONDS = 120


class ServiceStatus(msgspec.Struct, frozen=True):
    installed: bool
    running: bool
    definition: str


class Manager(ABC):
    """One vault's service. A subclass writes the definition and speaks to the system's tool."""

    tool: ClassVar[tuple[str, ...]]
    remedy: ClassVar[str]

    def __init__(self, vault: Path, name: str, log: Path) -> None:
        self.name, self.vault = name, vault
        self.arguments = [
            "run",
            *("--vault", str(vault.absolute())),
            *("--log-file", str(log.absolute())),
        ]
        self.environment = {key: value for key in _PASSED_ON if (value := os.environ.get(key))}

    def install(self) -> Path:
        """Write the definition, enable the service and (re)start it."""
        self._refuse_inexpressible_paths()
        content = self._render()
        self._reach()
        try:
            self._replace(content)
        except OSError as error:
            raise self._file_error("write", error) from error
        return self.definition

    def confirm_access(self, has_read: Callable[[], bool], say: Callable[[str], None]) -> None:
        """Raise if the started service may not read the vault."""
        return  # most systems let it read whatever its user can

    def uninstall(self) -> bool:
        """Stop and remove the service. False if it was not installed."""
        if not self.definition.is_file():
            return False
        self._reach()
        self._withdraw()
        try:
            self.definition.unlink()
        except OSError as error:
            raise self._file_error("remove", error) from error
        return True

    def status(self) -> ServiceStatus:
        installed = self.definition.is_file()
        return ServiceStatus(installed, installed and self._is_running(), str(self.definition))

    @property
    @abstractmethod
    def definition(self) -> Path:
        """The file that describes the service."""

    @abstractmethod
    def _render(self) -> bytes:
        """The content of the definition."""

    @abstractmethod
    def _reach(self) -> None:
        """Raise unless the service manager answers."""

    @abstractmethod
    def _start(self) -> None:
        """Enable the definition on disk and run it, in place of any earlier one."""

    @abstractmethod
    def _withdraw(self) -> None:
        """Stop and disable the service, if the service manager knows it."""

    @abstractmethod
    def _is_running(self) -> bool: ...

    @property
    def _command(self) -> list[str]:
        # Without -P, a folder named notesync in the working folder would shadow the package.
        return [sys.executable, "-P", "-m", "notesync", *self.arguments]

    def _refuse_inexpressible_paths(self) -> None:
        for text in (*self._command, *self.environment.values()):
            if found := _INEXPRESSIBLE.search(text):
                raise UsageError(
                    f"A service cannot use the path {text!r}, because it contains {found[0]!r}.",
                    "Rename the folder, then install again.",
                )

    def _replace(self, content: bytes) -> None:
        previous = self.definition.read_bytes() if self.definition.is_file() else None
        self.definition.parent.mkdir(parents=True, exist_ok=True)
        try:
            self.definition.write_bytes(content)
            self._start()
        except BaseException:
            # The first failure is the one to report, so a second one is dropped.
            with suppress(NotesyncError, OSError):
                self._restore(previous)
            raise

    def _restore(self, previous: bytes | None) -> None:
        if previous is not None:
            self.definition.write_bytes(previous)
            self._start()
            return
        try:
            self._withdraw()
        finally:
            self.definition.unlink()

    def _ask(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Run the tool, and leave its exit code to the caller."""
        try:
            return subprocess.run(
                [*self.tool, *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_COMMAND_TIMEOUT_SECONDS,
            )
        except OSError as error:
            raise NotesyncError(
                f"Cannot run {self.tool[0]}: {error.strerror}.",
                "Start `notesync run` at login in some other way.",
            ) from error
        except subprocess.TimeoutExpired as error:
            raise NotesyncError(f"{self.tool[0]} did not answer.", self.remedy) from error

    def _run(self, *arguments: str) -> str:
        """Run the tool, and raise with its own words if it fails."""
        result = self._ask(*arguments)
        if result.returncode != 0:
            command = " ".join([*self.tool, arguments[0]])
            reason = " ".join(result.stderr.split()) or f"exit code {result.returncode}"
            raise NotesyncError(f"`{command}` failed: {reason.rstrip('.')}.", self.remedy)
        return result.stdout

    def _file_error(self, verb: str, error: OSError) -> NotesyncError:
        return NotesyncError(
            f"Cannot {verb} {self.definition}: {error.strerror}.",
            "Check that you can write to its folder.",
        )
