"""Every command, by its name."""

from pathlib import Path
from typing import Annotated

import typer

from notesync import __version__
from notesync.cli import daemon, reports, requests, service, setup

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    setup.init,
    daemon.run,
    reports.status,
    reports.why,
    reports.history,
    requests.refresh,
    requests.undo,
    requests.retry,
    daemon.pause,
    daemon.resume,
    daemon.stop,
    reports.log,
    reports.cost,
    reports.check,
    reports.audit,
    reports.report,
    setup.eval,
    daemon.mcp,
    setup.clean,
):
    app.command()(command)
app.add_typer(service.app, name="service")
app.add_typer(setup.key_app, name="key")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"notesync {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    vault: Annotated[Path | None, typer.Option(help="The notes folder.", metavar="FOLDER")] = None,
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", is_eager=True, callback=_show_version),
    ] = False,
) -> None:
    """Keeps AI-written summaries inside your markdown notes true to the facts."""
