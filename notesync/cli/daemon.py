"""Starting, pausing and stopping."""

import gc
import time
from pathlib import Path
from typing import Annotated

import typer

from notesync.cli import fast_path
from notesync.cli.options import Folder, Json
from notesync.cli.terminal import say
from notesync.config.places import find_vault, present_place, vault_folder
from notesync.config.settings import read_settings
from notesync.errors import NotesyncError, UsageError
from notesync.index.moved import register
from notesync.store.inbox import Inbox
from notesync.store.lock import Lock

_STOP_SECONDS = 30


def run(
    vault: Folder = None,
    once: Annotated[
        bool, typer.Option("--once", help="Do what is due and exit, with 1 if any of it failed.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would be called, why, and the cost.")
    ] = False,
    log_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Tell of events in this rotated log.")
    ] = None,
    json: Json = False,
) -> None:
    """Watch the vault, and refresh summaries when their sources change."""
    fast_path.run(vault, once, dry_run, log_file, json)


def _inbox(folder: Path | None) -> Inbox:
    root = present_place(find_vault(folder))
    if not vault_folder(root).exists():
        read_settings(root)  # raises if it is no vault
    return Inbox(register(root))


def pause(vault: Folder = None) -> None:
    """Make no calls and no writes until `resume`, also after a restart."""
    _inbox(vault).set_paused(True)
    say("Paused. Changes are still noticed, and `notesync resume` catches up with them.")


def resume(vault: Folder = None) -> None:
    """Go on after `pause`."""
    _inbox(vault).set_paused(False)
    say("Resumed.")


def stop(vault: Folder = None) -> None:
    """End the vault's daemon."""
    inbox = _inbox(vault)
    lock, deadline = Lock(inbox.folder.parent), time.monotonic() + _STOP_SECONDS
    if not lock.is_held():
        say("notesync is not running.")
        return
    while lock.is_held():
        if time.monotonic() > deadline:
            raise NotesyncError("notesync has not stopped yet.", "It is safe to kill its process.")
        inbox.ask_to_stop()  # again and again, for a daemon that is starting discards the first
        time.sleep(0.05)
    say("Stopped.")


def mcp(vault: Folder = None) -> None:
    """Serve summaries to an MCP client over stdio, read-only."""
    from importlib.util import find_spec

    if not find_spec("mcp"):
        raise UsageError(
            "This needs the mcp package.", "Install notesync again with its `mcp` extra."
        )
    from notesync.mcp.server import serve

    root = find_vault(vault)
    read_settings(root)
    gc.enable()
    serve(root)
