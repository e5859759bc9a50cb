"""The commands that only read."""

from pathlib import Path
from typing import Annotated

import typer

from notesync.cli import fast_path
from notesync.cli.options import File, Folder, Json, OptionalFile
from notesync.cli.terminal import say, show, show_json
from notesync.config.places import find_vault
from notesync.errors import UsageError
from notesync.model.calls import Call
from notesync.report.locate import locate
from notesync.vault import Vault, read_vault


def status(
    vault: Folder = None,
    everything: Annotated[
        bool, typer.Option("--all", help="List every subject and skipped file.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep it up to date until Ctrl-C.")
    ] = False,
    json: Json = False,
) -> None:
    """Show the daemon, the queue, what needs you, and the spend."""
    fast_path.status(vault, everything, watch, json)


def why(
    file: File,
    vault: Folder = None,
    sources: Annotated[
        bool, typer.Option("--sources", help="List each source, and how it matched.")
    ] = False,
    json: Json = False,
) -> None:
    """Explain a summary, or say which summaries a note feeds."""
    fast_path.why(file, vault, sources, json)


def history(file: File, vault: Folder = None, json: Json = False) -> None:
    """Show a note's past summaries as diffs, with their causes."""
    from notesync.report.history import Version, versions
    from notesync.report.text.why import history_lines

    def read(opened: Vault) -> tuple[str, list[Version]]:
        path = locate(opened, file)
        return path, versions(opened, path)

    path, found = read_vault(find_vault(vault, file), read)
    show_json({"path": path, "versions": found}) if json else show(history_lines(path, found))


def log(
    file: OptionalFile = None,
    vault: Folder = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many calls.")] = 50,
    json: Json = False,
) -> None:
    """List the latest calls, of the vault or of one note."""
    from notesync.report.text.calls import log_lines

    def read(opened: Vault) -> list[Call]:
        return opened.store.ledger.latest(limit, locate(opened, file) if file else None)

    calls = read_vault(find_vault(vault, file), read)
    show_json({"calls": calls}) if json else show(log_lines(calls))


def cost(
    vault: Folder = None,
    days: Annotated[int, typer.Option(min=1, max=400, help="How far back to look.")] = 30,
    json: Json = False,
) -> None:
    """Show the spend by day, kind, trigger and subject."""
    from notesync.report.cost import cost
    from notesync.report.text.calls import cost_lines

    found = read_vault(find_vault(vault), lambda opened: cost(opened, days), scans=False)
    show_json(found) if json else show(cost_lines(found))


def check(vault: Folder = None, json: Json = False) -> None:
    """Run the self-check now. Exits 1 when unhealthy."""
    from notesync.health.self_check import check
    from notesync.report.status import moment
    from notesync.report.text.status import checkup_lines

    found = read_vault(find_vault(vault), lambda opened: check(opened, thorough=True), scans=False)
    if json:
        head = {"at": moment(found.at), "healthy": found.healthy}
        show_json(head | {"findings": found.findings, "by_trigger": found.by_trigger})
    else:
        show(checkup_lines(found))
    raise typer.Exit(0 if found.healthy else 1)


def audit(vault: Folder = None, json: Json = False) -> None:
    """Look for names, amounts and dates that no source has. Calls no model."""
    from notesync.health.audit import audit
    from notesync.report.text.calls import audit_lines

    found = read_vault(find_vault(vault), audit)
    show_json(found) if json else show(audit_lines(found))


def report(
    vault: Folder = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Where to write it. [default: in the state folder]",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Write one self-contained HTML page of calls, spend, the queue and history."""
    from notesync.config.places import REPORT_FILE, register
    from notesync.report.page import gather, render

    root = find_vault(vault)
    page = read_vault(root, gather)
    if json:
        show_json(page)
        return
    # It quotes the notes, so by default it stays out of folders that are synced or published.
    file = output or register(root) / REPORT_FILE
    if file.suffix.lower() not in (".html", ".htm") and file.is_file():
        raise UsageError(f"{file} is not an HTML file, and would be lost.", "Choose another name.")
    file.touch(0o600)
    file.write_text(render(page), "utf-8")
    say(f"Wrote {file.resolve()}")
