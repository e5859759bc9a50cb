"""The user's config.toml: who is called, and how much may be spent."""

import os
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from notesync.config import toml
from notesync.config.hosts import OWN_URLS, is_this_machine, origin
from notesync.config.places import config_folder
from notesync.config.schedule import Schedule
from notesync.errors import UsageError

DIGEST = "digest"
LOCAL_WINDOW = 4096  # tokens, as Ollama has it unless told otherwise
REVIEWER = "reviewer"
PROVIDERS = (DIGEST, "anthropic", "openai")
DEFAULT_ANTHROPIC_MODEL = "claude-haiku-5-5"


class Budget(Struct, frozen=True, forbid_unknown_fields=True):
    usd: Annotated[float, Meta(ge=0)] = 1.0
    calls: Annotated[int, Meta(ge=0)] = 1000


class Account(Struct, frozen=True, forbid_unknown_fields=True):
    provider: str = DIGEST
    model: str = ""
    models: dict[str, str] = {}  # by kind, and the `reviewer`
    base_url: str = ""
    concurrency: Annotated[int, Meta(ge=1, le=64)] = 4
    timeout_seconds: Annotated[float, Meta(gt=0)] = 180
    eval_at: str = ""
    budget: Budget = Budget()
    context_tokens: Annotated[int, Meta(ge=1024)] | None = None  # the model's window
    workspace_id: Annotated[str, Meta(pattern=r"\A[!-~]*\Z")] = ""  # Anthropic's

    @property
    def url(self) -> str:
        return self.base_url or OWN_URLS.get(self.provider, "")

    @property
    def is_local(self) -> bool:
        """Whether the model runs on this machine."""
        return self.provider == "openai" and is_this_machine(self.url)

    @property
    def usual_window(self) -> int:
        """The model's tokens, as far as is known without asking its server. 0 is no limit."""
        return self.context_tokens or LOCAL_WINDOW * self.is_local

    def reviewer_for(self, kind: str) -> str:
        return self.model_for(REVIEWER if REVIEWER in self.models else kind)

    def model_for(self, kind: str) -> str:
        return DIGEST if self.provider == DIGEST else self.models.get(kind, self.model)


def account_file() -> Path:
    return config_folder() / "config.toml"


def read_account(overridden: bool = True) -> Account:
    """With `overridden` off, it is what the file alone says, unchecked."""
    file = account_file()
    table = toml.parse(file.read_bytes(), str(file)) if file.exists() else {}
    if not overridden:
        return toml.convert(table, Account, str(file))
    for key in ("provider", "model", "base_url"):
        if value := os.environ.get(f"NOTESYNC_{key.upper()}"):
            table[key] = value
    return checked(toml.convert(table, Account, str(file)))


def has_chosen_provider() -> bool:
    """Whether the user has named one. The digest counts only if it was named."""
    file = account_file()
    is_in_file = file.exists() and "provider" in toml.parse(file.read_bytes(), str(file))
    return is_in_file or bool(os.environ.get("NOTESYNC_PROVIDER"))


def checked(account: Account) -> Account:
    def wrong(key: str, problem: str, remedy: str) -> UsageError:
        return UsageError(problem, f"{remedy} Set `{key}` in {account_file()}")

    if account.provider not in PROVIDERS:
        problem = f"There is no provider {account.provider!r}."
        raise wrong("provider", problem, f"Choose one of {', '.join(PROVIDERS)}.")
    if account.base_url and not origin(account.base_url):
        raise wrong("base_url", "The base URL is not a URL.", "It starts with http:// or https://.")
    if account.provider == "openai" and not account.model:
        raise wrong("model", "The openai provider needs a model.", "Use its name on the server.")
    try:
        Schedule.parse(account.eval_at or "00:00")
    except ValueError:
        problem = f"{account.eval_at!r} is not a time."
        raise wrong("eval_at", problem, 'Write it like "sun 03:00".') from None
    if account.provider == "anthropic" and not account.model:
        return replace(account, model=DEFAULT_ANTHROPIC_MODEL)
    return account


def save_choice(account: Account) -> None:
    """Write the provider, model and URL, and keep whatever else the file says."""
    import tomlkit

    file = account_file()
    document = tomlkit.parse(file.read_text("utf-8-sig") if file.exists() else "")
    for key in ("provider", "model", "base_url"):
        if value := getattr(account, key):
            document[key] = value
        else:
            document.pop(key, None)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(tomlkit.dumps(document), "utf-8")
