"""The commands that answer a question about the subjects."""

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
