"""The conversation of `notesync init`."""

import shlex
from contextlib import closing
from pathlib import Path

import tomlkit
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
from notesync.config.editor import read_editor
from notesync.config.places import FILE
from notesync.config.settings import parse_settings
from notesync.errors import NotesyncError
from notesync.model import Trigger
from notesync.report.survey import Survey, survey
from notesync.report.text import Line, money
from notesync.report.text.survey import survey_lines
from notesync.vault import Vault

_SETTINGS = """\
# What notesync summarizes in this vault. Every setting is optional.
# The provider, key and budget are your own, and are never set here.

# Never read and never sent. The patterns are those of .gitignore.
ignore = []

# Clients, projects and people are found by type, tag or folder. To add a kind:
# [kinds.supplier]
# request = "Say what we buy from them, and what is open."

# A morning brief of what is due and what moved:
# [kinds.brief]
# note = "Brief.md"
# at = "07:00"
"""
_WHAT_GOES_WHERE = """\
Who should write the summaries?
  digest: the built-in summarizer, with no model. Nothing leaves this machine.
  anthropic: each subject's note and the lines that mention it go to Anthropic's API, with your key.
  openai: the same text goes to the server that you name, such as Ollama on this machine, or OpenAI.
Private notes and passages, comments and ignored files are never sent."""


class InitDialogue:
    def __init__(self, root: Path, asks: bool) -> None:
        self._root, self._file, self._asks = root, root / FILE, asks

    def set_up_vault(self) -> None:
        exists = self._file.exists()
        settings = self._file.read_bytes() if exists else _SETTINGS.encode()
        found = self._show(settings)
        if exists:
            say(f"{FILE} is already there, and stays as it is.")
            return
        if found.suggestions:
            settings += self._choose_kinds([each.word for each in found.suggestions], settings)
        if self._asks:
            typer.confirm(f"Write {FILE}?", default=True, abort=True)
        with self._file.open("xb") as file:
            file.write(settings)
        say(f"Wrote {self._file}")

    def _show(self, settings: bytes) -> Survey:
        parsed = parse_settings(settings, read_editor(self._root))
        with closing(Vault(self._root, settings=parsed)) as vault:
            vault.look()
            found = survey(vault)
        show([*survey_lines(found), Line()])
        return found

    def _choose_kinds(self, suggested: list[str], settings: bytes) -> bytes:
        def table(word: str) -> str:
            return f"[kinds.{tomlkit.key(word).as_string()}]\n"

        question = "Which should get a summary? Separate them with commas"
        answer = typer.prompt(question, "", show_default=False) if self._asks else ""
        if chosen := dict.fromkeys(filter(None, map(str.strip, answer.lower().split(",")))):
            tables = "\n".join(["", *map(table, chosen)]).encode()
            self._show(settings + tables)
            return tables
        say(f"To summarize one of these, remove the # before it in {FILE}.")
        return "# ".join(
            ["\n", "Kinds that would fit this vault:\n", *map(table, suggested)]
        ).encode()

    def choose_provider(self, provider: str, model: str, base_url: str) -> None:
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

    def point_onward(self) -> None:
        is_here = self._root == Path.cwd().resolve()
        where = "" if is_here else f" --vault {shlex.quote(str(self._root))}"
        show([Line(), Line("No note has been changed. Next:", "strong")])
        say(f"  notesync run --once{where}       writes the summaries")
        say(f"  notesync service install{where}  keeps them up to date")
