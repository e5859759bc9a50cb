"""The part of `notesync init` that chooses who writes the summaries."""

from pathlib import Path

import typer
from msgspec.structs import replace

from notesync.cli.terminal import say, show
from notesync.config import keys
from notesync.config.account import (
    DEFAULT_ANTHROPIC_MODEL,
    DIGEST,
    PROVIDERS,
    Account,
    account_file,
    checked,
    read_account,
    save_choice,
)
from notesync.errors import NotesyncError
from notesync.model.calls import Trigger
from notesync.report.text import Line, money

_WHAT_GOES_WHERE = """\
Who should write the summaries?
  digest: the built-in summarizer, with no model. Nothing leaves this machine.
  anthropic: each subject's note and the lines that mention it go to Anthropic's API, with your key.
  openai: the same text goes to the server that you name, such as Ollama on this machine, or OpenAI.
Private notes and passages, comments and ignored files are never sent."""


class ProviderDialogue:
    def __init__(self, root: Path, asks: bool) -> None:
        self._root, self._asks = root, asks

    def choose(self, provider: str, model: str, base_url: str) -> None:
        current = read_account()
        show([Line(), *map(Line, _WHAT_GOES_WHERE.split("\n"))])
        while self._asks and provider not in PROVIDERS:
            provider = typer.prompt("Provider", current.provider).strip().lower()
        if not (provider or model or base_url):
            say(f"The provider stays {current.provider}. --provider chooses another.")
            return
        provider = provider or current.provider
        same = current if provider == current.provider else Account()
        account = replace(
            current,
            provider=provider,
            model=model or same.model,
            base_url=base_url or same.base_url,
        )
        if provider != DIGEST:
            account = checked(self._complete(account) if self._asks else account)
            self._try(account)
        save_choice(account)
        say(f"Saved in {account_file()}, for all of your vaults.")

    def _complete(self, account: Account) -> Account:
        base_url, model = account.base_url, account.model
        if account.provider == "openai":
            base_url = typer.prompt("Server", base_url or "http://localhost:11434/v1")
        model = typer.prompt(
            "Model", model or (DEFAULT_ANTHROPIC_MODEL if account.provider == "anthropic" else None)
        )
        if not keys.find_key(account.provider):
            optional = account.provider == "openai"
            question = "API key" + (", if the server needs one" if optional else "")
            if key := typer.prompt(
                question, "" if optional else None, hide_input=True, show_default=False
            ):
                say(f"The key is in {keys.save_key(account.provider, key)}, for you alone.")
        return replace(account, model=model, base_url=base_url)

    def _try(self, account: Account) -> None:
        from notesync.evaluation.run import run
        from notesync.evaluation.scenarios import SCENARIOS

        say(f"Checking {account.model} with one call, on invented notes...")
        try:
            (score,) = run(SCENARIOS[:1], account, self._root, Trigger.KEY_CHECK)
        except NotesyncError as error:
            error.args = (f"{error} The provider has not been changed.",)
            raise
        doubt = (
            ""
            if score.passed
            else f" {score.detail} `notesync eval` tells whether it is good enough."
        )
        say(f"It answers ({money(score.cost_usd)}).{doubt}")
        say(f"The budget: {money(account.budget.usd)} and {account.budget.calls:,} calls a day.")
