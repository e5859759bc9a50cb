"""The arguments that commands share, and the vault that they name."""

from pathlib import Path
from typing import Annotated

import typer


def _or_global(context: typer.Context, vault: Path | None) -> Path | None:
    given = vault or context.find_root().params.get("vault")
    return Path(given) if given else None


Folder = Annotated[
    Path | None,
    typer.Option("--vault", help="The notes folder.", metavar="FOLDER", callback=_or_global),
]
_FILE = typer.Argument(help="A note's path, or a subject's name.", metavar="FILE")
File = Annotated[Path, _FILE]
OptionalFile = Annotated[Path | None, _FILE]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Ask no questions.")]
