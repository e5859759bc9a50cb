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
from notesync.config.hosts import OLLAMA_URL, origin
from notesync.errors import NotesyncError
from notesync.model.calls import Trigger
from notesync.report.text import Line, money

_WHAT_GOES_WHERE = """\
Who should write the summaries?
  digest: the built-in summarizer, with no model. Nothing leaves this machine.
  local: a model on this machine. If Ollama is running, its models are offered.
  anthropic: your notes on each subject go to Anthropic's API, with your key.
  openai: the same text goes to the server that you name, such as OpenAI or one of your own.
A model gets each subject's note and every line that may be about it: also one with only a first
name or a word of its name, and the next lines after a mention. A diary's other entries stay here.
Private notes and passages, comments and ignored files are never sent."""
_LOCAL = ("local", "ollama")  # the openai provider, with a server on this machine


class ProviderDialogue:
    def __init__(self, root: Path, asks: bool, ollama_url: str = OLLAMA_URL) -> None:
        self._root, self._asks, self._ollama_url = root, asks, ollama_url

    def choose(self, provider: str, model: str, base_url: str) -> None:
        current = read_account()
        keys.bind_released_keys()  # while the settings still say whom they were for
        show([Line(), *map(Line, _WHAT_GOES_WHERE.split("\n"))])
        while self._asks and provider not in (*PROVIDERS, *_LOCAL):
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
        if provider in _LOCAL:
            account = self._local(replace(account, provider="openai"))
        elif provider != DIGEST and self._asks:
            account = self._with_key(self._with_model(self._with_server(account)))
        if provider != DIGEST:
            account = checked(account)
            self._try(account)
        save_choice(account)
        say(f"Saved in {account_file()}, for all of your vaults.")

    def _local(self, account: Account) -> Account:
        account = replace(account, base_url=account.base_url or self._ollama_url)
        if models := _ollama_models(account.base_url):
            return self._with_one_of(models, account)
        if models is not None:
            remedy = "Fetch one with `ollama pull`, and run `notesync init` again."
            raise NotesyncError("Ollama is running, but has no model that writes text.", remedy)
        problem = f"No Ollama answers at {origin(account.url) or account.url}."
        if self._asks:
            say(f"{problem} Start it, or name another server.")
            return self._with_key(self._with_model(self._with_server(account)))
        if not account.model:
            raise NotesyncError(problem, "Start it, or give --base-url and --model.")
        return account

    def _with_server(self, account: Account) -> Account:
        if account.provider != "openai":
            return account
        url = typer.prompt("Server", account.base_url or self._ollama_url).strip()
        checked(replace(account, base_url=url, model="any"))
        return replace(account, base_url=url)

    def _with_model(self, account: Account) -> Account:
        if models := _ollama_models(account.base_url):
            return self._with_one_of(models, account)
        usual = DEFAULT_ANTHROPIC_MODEL if account.provider == "anthropic" else None
        return replace(account, model=typer.prompt("Model", account.model or usual).strip())

    def _with_one_of(self, models: list[str], account: Account) -> Account:
        by_number = {str(number): name for number, name in enumerate(models, 1)}
        say(f"Ollama is running at {origin(account.url)}, with these models:")
        show(Line(f"  {number}. {name}") for number, name in by_number.items())
        model = account.model or models[0]
        if self._asks:
            model = typer.prompt("Model, by name or number", model).strip()
        return replace(account, model=by_number.get(model, model))

    def _with_key(self, account: Account) -> Account:
        if not keys.find_key(account):
            question = "API key" + (", if the server needs one" if account.base_url else "")
            default = "" if account.base_url else None
            if key := typer.prompt(question, default, hide_input=True, show_default=False):
                file, server = keys.save_key(account.provider, key, account.url)
                say(f"The key is in {file}, for you alone, and is sent only to {server}.")
        return account

    def _try(self, account: Account) -> None:
        from notesync.evaluation.run import Examiner
        from notesync.evaluation.scenarios import SCENARIOS
        from notesync.report.text.scores import score_lines

        say(f"Checking {account.model} with one call, on invented notes...")
        examiner = Examiner(account, self._root, Trigger.KEY_CHECK)
        try:
            score = examiner.score(SCENARIOS[0], is_reviewed=False)
            if account.is_local:
                say("Checking whether it can review, and judge doubtful lines, with five more...")
                show(line for probe in examiner.probes() for line in score_lines(probe))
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


def _ollama_models(url: str) -> list[str] | None:
    from notesync.summarize.providers.ollama import local_models

    return local_models(url) if origin(url) else None
