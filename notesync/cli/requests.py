"""The commands that ask for a change: of the daemon if one runs, and otherwise of themselves."""

import time
from pathlib import Path
from typing import Annotated

import typer

from notesync.cli.options import File, Folder, OptionalFile, Yes
from notesync.cli.progress import Pass
from notesync.cli.run import show_outcome
from notesync.cli.terminal import is_interactive, say, show
from notesync.config.commands import command_on
from notesync.config.places import find_vault, vault_folder
from notesync.errors import BusyError, NotesyncError, UsageError
from notesync.plan.verdict import State, hand_edit
from notesync.report.locate import locate_subject
from notesync.store.inbox import Inbox, Request
from notesync.store.lock import Lock
from notesync.summarize.providers import check_ready
from notesync.text import count, listed
from notesync.vault import Vault, read_vault

All = Annotated[bool, typer.Option("--all", help="Every subject.")]

_WAITED_FOR = ("refresh", "undo")  # the command ends when their summaries are written
_POLL_SECONDS = 0.05
_ANSWER_SECONDS = 60


def refresh(
    file: OptionalFile = None, everyone: All = False, vault: Folder = None, yes: Yes = False
) -> None:
    """Summarize again, although nothing changed. On one note, it takes over a held block."""
    from notesync.report.estimate import estimate
    from notesync.report.text.calls import estimate_lines

    def plan(opened: Vault) -> Request:
        check_ready(opened.account)
        paths, subjects = _chosen(opened, file, everyone), opened.store.subjects
        edited = [path for path in paths if everyone and hand_edit(subjects[path])]
        if edited:
            say(f"Edited by hand, and left alone unless named: {listed(edited)}")
        paths = [path for path in paths if path not in edited]
        show(estimate_lines(estimate(opened, paths), itemised=False))
        if everyone and opened.uses_model and is_interactive() and not yes:
            typer.confirm("Go on?", abort=True)
        return Request("refresh", tuple(paths), "" if everyone else hand_edit(subjects[paths[0]]))

    root = find_vault(vault, file)
    _ask(root, read_vault(root, plan))


def undo(file: File, vault: Folder = None) -> None:
    """Bring the previous summary back. It stays until a source changes."""
    from notesync.heartbeat.requests import previous_entry

    def plan(opened: Vault) -> str:
        path = locate_subject(opened, file)
        subject = opened.store.subjects[path]
        if hand_edit(subject):
            remedy = f"Move your words out of it, or run {command_on('refresh', path)}."
            raise NotesyncError(f"The block of {path} was edited by hand.", remedy)
        if subject.empty:
            remedy = f"{command_on('history', path)} shows its past summaries."
            raise NotesyncError(f"{path} has no sources left to summarize.", remedy)
        if not previous_entry(opened, subject):
            remedy = f"{command_on('history', path)} shows what is on record."
            raise NotesyncError(f"{path} has no earlier summary.", remedy)
        return path

    root = find_vault(vault, file)
    _ask(root, Request("undo", (read_vault(root, plan),)))


def retry(file: OptionalFile = None, everyone: All = False, vault: Folder = None) -> None:
    """Release parked subjects, and end a provider's pause. With no note, it releases all."""

    def plan(opened: Vault) -> tuple[list[str], int]:
        paths = _chosen(opened, file, everyone or not file)
        return paths, sum(opened.store.record(path).failures > 0 for path in paths)

    root = find_vault(vault, file)
    paths, failing = read_vault(root, plan)
    hand_over(root, Request("retry", tuple(paths)))
    say(f"Released {count(failing, 'subject')}. What is due goes in the next pass.")


def _chosen(vault: Vault, file: Path | None, everyone: bool) -> list[str]:
    if bool(file) == everyone:
        raise UsageError("Which subjects?", "Name one note, or give --all.")
    return [locate_subject(vault, file)] if file else sorted(vault.store.subjects)


def _ask(root: Path, request: Request) -> None:
    started = time.time()
    hand_over(root, request)
    if not read_vault(root, lambda vault: _report(vault, request, started)):
        raise typer.Exit(1)


def hand_over(root: Path, request: Request) -> None:
    """Returns when the request has been carried out, here or by the daemon."""
    from notesync.daemon.once import as_writer, run_once
    from notesync.heartbeat.requests import carry_out
    from notesync.heartbeat.upkeep import catch_up

    shown = Pass()

    def do_it_here(vault: Vault) -> None:
        catch_up(vault)
        carry_out(vault, request)
        if request.action in _WAITED_FOR:
            run_once(vault, shown.tell, shown.progress, only=request.paths)

    while True:
        try:
            as_writer(root, shown.tell, do_it_here)
            break
        except BusyError:
            if _ask_daemon(root, request, shown):
                break


def _ask_daemon(root: Path, request: Request, shown: Pass) -> bool:
    """False if the daemon ended before it took the request."""
    lock, sent = Lock(vault_folder(root)), Inbox(vault_folder(root)).send(request)
    deadline = time.monotonic() + _ANSWER_SECONDS
    try:
        while sent.exists():
            if not lock.is_held():
                return not sent.exists()
            if time.monotonic() > deadline:
                raise NotesyncError("The daemon does not answer.", "See `notesync status`.")
            time.sleep(_POLL_SECONDS)
    finally:
        sent.unlink(missing_ok=True)

    def queued(vault: Vault) -> int:
        return sum(v.state is State.QUEUED for v in vault.verdicts(request.paths).values())

    if request.action in _WAITED_FOR:
        while lock.is_held() and (left := read_vault(root, queued, scans=False)):
            shown.progress(left)
            time.sleep(4 * _POLL_SECONDS)
    return True


def _report(vault: Vault, request: Request, started: float) -> bool:
    """Returns whether the request was met."""
    paths = list(request.paths)
    records = {path: vault.store.record(path) for path in paths}
    failed = [path for path, its in records.items() if its.failures and its.failed_at >= started]
    for path in failed:
        say(f"{path}: {records[path].failure}")
    show_outcome(vault, paths)
    return not failed and all(v.state is State.FRESH for v in vault.verdicts(paths).values())
