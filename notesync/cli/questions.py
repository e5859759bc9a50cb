"""The commands that answer a question about the subjects."""

from pathlib import Path
from typing import Annotated

import typer

from notesync.cli import fast_path
from notesync.cli.options import Folder, Json


def list_subjects(
    vault: Folder = None,
    kind: Annotated[str | None, typer.Option(help="Only this kind.", metavar="KIND")] = None,
    quiet: Annotated[
        int | None,
        typer.Option(min=0, metavar="DAYS", help="Only those with no contact for this many days."),
    ] = None,
    json: Json = False,
) -> None:
    """List the subjects, with their last contact and open tasks."""
    fast_path.list_subjects(vault, kind, quiet, json)


def prep(
    name: Annotated[
        list[str],
        typer.Argument(help="A subject's name, or a part of it.", metavar="NAME"),
    ],
    vault: Folder = None,
    everything: Annotated[bool, typer.Option("--all", help="Leave nothing out.")] = False,
    json: Json = False,
) -> None:
    """Show what to know before a meeting, on one screen."""
    fast_path.prep(Path(" ".join(name)), vault, everything, json)
