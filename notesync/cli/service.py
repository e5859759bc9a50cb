"""`notesync service`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from notesync.cli.options import Folder, Json
from notesync.cli.terminal import say, show_json
from notesync.config.account import read_account
from notesync.config.keys import key_file
from notesync.config.places import find_vault, present_place
from notesync.config.settings import read_settings
from notesync.index.moved import register, state_of
from notesync.store.lock import Lock
from notesync.summarize.providers import check_ready

if TYPE_CHECKING:
    from notesync.service import Manager

app = typer.Typer(no_args_is_help=True, help="Keep notesync running in the background.")


def _log(root: Path) -> Path:
    return state_of(root) / "notesync.log"


def _manager(root: Path) -> "Manager":
    from notesync.service import manager_for

    return manager_for(root, f"notesync-{state_of(root).name}", _log(root))


@app.command()
def install(vault: Folder = None) -> None:
    """Start notesync now and at each login, and restart it after a failure."""
    root = find_vault(vault)
    read_settings(root)
    account = read_account()
    check_ready(account)
    lock, manager = Lock(register(root)), _manager(root)
    for variable in ("NOTESYNC_API_KEY", f"{account.provider.upper()}_API_KEY"):
        if os.environ.get(variable) and not key_file(account.provider).exists():
            say(f"A service cannot see {variable}. Store the key with `notesync key set`.")
    if chosen := [
        f"NOTESYNC_{n}" for n in ("PROVIDER", "MODEL", "BASE_URL") if f"NOTESYNC_{n}" in os.environ
    ]:
        say(f"A service cannot see {', '.join(chosen)}. Make that choice with `notesync init`.")
    runs_by_hand = lock.is_held() and not manager.status().running
    say(f"Installed {manager.install()}")
    say(f"Its log is {_log(root)}")
    if runs_by_hand:
        say("notesync is already running. The service takes over once you run `notesync stop`.")
    else:
        manager.confirm_access(lock.is_held, say)  # a daemon reads the vault before it locks it


@app.command()
def uninstall(vault: Folder = None) -> None:
    """Stop the service and remove it. Notes, settings and state stay."""
    root = present_place(find_vault(vault))
    say("Removed." if _manager(root).uninstall() else "No service is installed.")


@app.command()
def status(vault: Folder = None, json: Json = False) -> None:
    """Say whether the service is installed and running."""
    root = present_place(find_vault(vault))
    found = _manager(root).status()
    if json:
        state = {"installed": found.installed, "running": found.running}
        show_json(state | {"definition": str(found.definition), "log": str(_log(root))})
    elif found.installed:
        say(f"Installed, and {'running' if found.running else 'not running'}: {found.definition}")
        say(f"Its log is {_log(root)}")
    else:
        say("No service is installed. `notesync service install` adds one.")
