"""Every command, by its name."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from notesync import __version__
from notesync.cli import daemon, questions, reports, requests, service, setup, suggest

_GROUPS: dict[str, list[Callable[..., None] | typer.Typer]] = {
    "Every day": [
        questions.list_subjects,
        questions.prep,
        reports.status,
        reports.why,
        suggest.suggest,
    ],
    "Set up and run": [
        setup.init,
        daemon.run,
        service.app,
        daemon.pause,
        daemon.resume,
        daemon.stop,
        setup.key_app,
        daemon.mcp,
    ],
    "Change a summary": [requests.refresh, requests.undo, requests.retry, setup.clean],
    "Look closer": [
        reports.report,
        reports.history,
        reports.log,
        reports.cost,
        reports.check,
        reports.audit,
        setup.eval,
    ],
}
_NAMED: dict[object, str] = {
    questions.list_subjects: "list",
    service.app: "service",
    setup.key_app: "key",
}


def _name(command: Any) -> str:
    return _NAMED.get(command) or command.__name__


class _Grouped(TyperGroup):
    """Typer groups commands only in its boxed help, and ours is plain text."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, commands in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (name.ljust(width), self.commands[name].get_short_help_str(limit=100))
                        for name in map(_name, commands)
                    ]
                )


app = typer.Typer(
    cls=_Grouped, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
for command in chain.from_iterable(_GROUPS.values()):
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=_name(command))
    else:
        app.command(_name(command))(command)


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
