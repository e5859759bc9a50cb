"""macOS: a launchd agent."""

import os
import plistlib
import sys
import time
from collections.abc import Callable
from pathlib import Path

from notesync.errors import NotesyncError
from notesync.service.manager import RESTART_SECONDS, Manager

# How long the daemon may take to stop before launchd kills it.
_EXIT_SECONDS = 20

# Time for the daemon to start, and for its user to answer the question that macOS asks.
_ACCESS_SECONDS = 45


class LaunchdAgent(Manager):
    tool = ("launchctl",)
    remedy = (
        "Run this while logged in at the Mac's desktop, without sudo, "
        "and allow it under Login Items in System Settings."
    )

    @property
    def definition(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self.name}.plist"

    @property
    def _target(self) -> str:
        return f"{_domain()}/{self.name}"

    def _render(self) -> bytes:
        return plistlib.dumps(
            {
                "Label": self.name,
                "ProgramArguments": self._command,
                "EnvironmentVariables": self.environment,
                "RunAtLoad": True,
                "KeepAlive": {"SuccessfulExit": False},
                "ThrottleInterval": RESTART_SECONDS,
                "ExitTimeOut": _EXIT_SECONDS,
                "MaterializeDatalessFiles": True,  # or a note that iCloud evicted cannot be read
            }
        )

    def confirm_access(self, has_read: Callable[[], bool], say: Callable[[str], None]) -> None:
        """What the user has allowed the terminal does not hold for an agent."""
        say("Waiting for it to read the vault. If macOS asks, allow Python to access the folder.")
        for _ in range(_ACCESS_SECONDS):
            time.sleep(1)
            if has_read():
                return say("It can read the vault.")
        raise NotesyncError(
            f"The service is installed, but has not been able to read {self.vault}.",
            "macOS keeps services out of Documents, Desktop, Downloads, iCloud Drive and other "
            "drives. In System Settings, under Privacy & Security, add "
            f"{Path(sys.executable).resolve()} to Full Disk Access, or move the vault elsewhere. "
            "Then install again. If neither helps, the log has the cause.",
        )

    def _reach(self) -> None:
        self._run("print", _domain())

    def _start(self) -> None:
        self._withdraw()  # launchd reads a definition only when it loads it
        self.definition.chmod(0o644)  # and refuses one that others can write, whatever the umask
        self._run("enable", self._target)
        self._run("bootstrap", _domain(), str(self.definition))

    def _withdraw(self) -> None:
        # `bootout` can return, even with an error, while the daemon is still stopping, and
        # `bootstrap` fails until it has gone. So watch the result instead of the exit code.
        self._ask("bootout", self._target)
        for _ in range(_EXIT_SECONDS + 5):
            if self._ask("print", self._target).returncode != 0:
                return
            time.sleep(1)
        raise NotesyncError(f"launchd did not stop {self.name}.", self.remedy)

    def _is_running(self) -> bool:
        return "state = running" in self._ask("print", self._target).stdout


def _domain() -> str:
    if sys.platform == "win32":
        raise NotImplementedError("Windows has no user ids")
    return f"gui/{os.getuid()}"
