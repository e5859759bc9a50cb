"""Setting up, trying a model, and leaving."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from notesync.cli.options import Folder, Json, Yes
from notesync.cli.terminal import is_interactive, say, show, show_json
from notesync.config.account import DIGEST, read_account
from notesync.config.hosts import origin
from notesync.config.places import find_vault
from notesync.errors import UsageError
from notesync.model.replies import Score
from notesync.report.text import Line, some
from notesync.text import count
from notesync.vault import Vault

key_app = typer.Typer(no_args_is_help=True, help="Store an API key.")


def init(
    folder: Annotated[
        Path | None, typer.Argument(metavar="FOLDER", help="The notes folder. [default: this one]")
    ] = None,
    vault: Folder = None,
    yes: Yes = False,
    provider: Annotated[str, typer.Option(help="digest, local, anthropic or openai.")] = "",
    model: Annotated[str, typer.Option(help="The model's name.")] = "",
    base_url: Annotated[
        str, typer.Option(metavar="URL", help="The server, if not the provider's own.")
    ] = "",
) -> None:
    """Look at a folder, write its notesync.toml, and choose a provider. Touches no note."""
    from notesync.cli.init import InitDialogue
    from notesync.cli.init_provider import ProviderDialogue

    root = (folder or vault or Path.cwd()).expanduser().resolve()
    if not root.is_dir():
        raise UsageError(f"{root} is not a folder.", "Name the folder that holds your notes.")
    steps = InitDialogue(root, asks=not yes)
    steps.set_up_vault()
    ProviderDialogue(root, asks=not yes).choose(provider, model, base_url)
    steps.offer_overviews()
    steps.point_onward()


@key_app.command("set")
def set_key(
    provider: Annotated[
        str, typer.Argument(help="anthropic or openai. [default: the one in use]")
    ] = "",
    base_url: Annotated[
        str,
        typer.Option(metavar="URL", help="The key's server. [default: the one in use]"),
    ] = "",
) -> None:
    """Read a key from the keyboard or a pipe, and keep it in a file that only you can read."""
    from notesync.config.keys import save_key

    provider = provider or read_account().provider
    if provider not in ("anthropic", "openai"):
        raise UsageError("Whose key is it?", "Run `notesync key set anthropic`, or `openai`.")
    if base_url and not origin(base_url):
        raise UsageError("The base URL is not a URL.", "It starts with http:// or https://.")
    key = typer.prompt("API key", hide_input=True) if is_interactive() else sys.stdin.readline()
    file, server = save_key(provider, key, base_url)
    say(f"Saved in {file}")
    say(f"It will be sent only to {server or f'the first {provider} server that you choose'}.")


def eval(vault: Folder = None, json: Json = False) -> None:
    """Score the model as a writer and as a reviewer. Exits 1 if it is not good enough."""
    from notesync.evaluation.run import Examiner, Scorecard
    from notesync.evaluation.scenarios import SCENARIOS
    from notesync.report.text.scores import score_lines, scorecard_lines

    def shown(scores: Iterable[Score]) -> Iterator[Score]:
        for score in scores:
            show(() if json else score_lines(score))
            yield score

    account = read_account()
    examiner = Examiner(account, _vault_if_any(vault))
    probes = [] if account.provider == DIGEST else list(shown(examiner.probes()))
    scores = list(shown(map(examiner.score, SCENARIOS)))
    card = Scorecard.of(account.model_for(""), scores, probes)
    show_json(card) if json else show(scorecard_lines(card))
    raise typer.Exit(0 if card.good_enough or account.provider == DIGEST else 1)


def _vault_if_any(folder: Path | None) -> Path | None:
    try:
        return find_vault(folder)
    except UsageError:
        return None


def clean(vault: Folder = None, yes: Yes = False) -> None:
    """Take every block and managed property out of the notes. Hand-edited blocks are kept."""
    from notesync.daemon.once import as_writer
    from notesync.heartbeat import clean

    def work(opened: Vault) -> bool:
        plan = clean.plan(opened)
        show(Line(f"Kept in {path}: {reason}", "warning") for path, reason in plan.kept.items())
        if not plan.writes:
            say("There is nothing to remove.")
            return True
        shown, rest = some([write.path for write in plan.writes], 10)
        say(f"Blocks to remove, in {count(len(plan.writes), 'note')}:")
        show([*(Line(f"  {path}") for path in shown), *rest])
        if not yes:
            typer.confirm("Remove them?", abort=True)
        errors = clean.carry_out(opened, plan)
        show(Line(f"Not cleaned: {path}: {error}", "bad") for path, error in errors.items())
        say(f"Cleaned {count(len(plan.writes) - len(errors), 'note')}.")
        return not errors

    if not as_writer(find_vault(vault), lambda _, what: say(what), work):
        raise typer.Exit(1)
