"""What a provider is, and the ways in which a call to one can fail."""

import re
from importlib.util import find_spec
from typing import Any, Protocol, runtime_checkable

from msgspec import Struct

from notesync.config.account import Account
from notesync.config.keys import require_key
from notesync.errors import UsageError
from notesync.notes.inert import printable
from notesync.text import clip, tidy

REPLY_ROOM = 1000  # the tokens of a window that are kept free for the reply
# Ways in which an answer can stop
NO_ROOM_LEFT = "model_context_window_exceeded"
PROMPT_CUT = "prompt_cut"
PROMPT_MAYBE_CUT = "prompt_maybe_cut"


class Prompt(Struct, frozen=True):
    system: str
    user: str
    schema: dict[str, Any]
    max_tokens: int

    @property
    def tokens_in(self) -> int:
        from notesync.summarize.selection import tokens  # with the checks, which are slow to load

        return tokens(self.system + self.user)

    @property
    def most_tokens_in(self) -> int:
        """Ids and odd scripts take more tokens than the estimate allows for."""
        return self.tokens_in * 3 // 2 + 400


class Answer(Struct, frozen=True):
    text: str
    stop: str  # empty for a normal end
    tokens_in: int  # cached ones too
    tokens_out: int  # thinking too
    tokens_cached: int = 0
    tokens_to_cache: int = 0


class ProviderError(Exception):
    """Trouble that is no subject's fault. The provider is paused."""

    def __init__(self, message: str, retry_after: float = 0.0, may_be_billed: bool = False) -> None:
        super().__init__(message)
        self.retry_after, self.may_be_billed = retry_after, may_be_billed


class CallError(Exception):
    """This call failed, and another subject's might not."""

    def __init__(self, message: str, may_be_billed: bool = False, is_400: bool = False) -> None:
        super().__init__(message)
        self.may_be_billed, self.is_400 = may_be_billed, is_400


class RefusedError(CallError):
    """The model or a filter will not have this text, so asking again would only cost money."""


class TooLongError(Exception):
    """The prompt does not fit the model."""


class Provider(Protocol):
    def ask(self, model: str, prompt: Prompt) -> Answer: ...

    def price(self, model: str, answer: Answer) -> float | None: ...


@runtime_checkable
class HasWindow(Protocol):
    """A provider that can say, before any call, how many tokens a model has room for."""

    def window(self, model: str) -> int: ...


def connect(account: Account) -> Provider:
    from notesync.summarize.providers.server import Server  # slow to import

    return Server(account, check_ready(account))


def check_ready(account: Account) -> str:
    """Returns the key, or raises what keeps the provider from being called."""
    if account.provider == "openai" and not find_spec("openai"):
        remedy = "Install notesync again with its `openai` extra."
        raise UsageError("The openai provider needs the openai package.", remedy)
    return require_key(account)


def shown(said: str, key: str = "") -> str:
    """A server's words, fit to store and show. It may have quoted the key back."""
    if len(key) > 7:  # a shorter one is a placeholder, such as "local"
        said = said.replace(key, "[key]")
    return clip(tidy(printable(re.sub(r"\bsk-[\w*-]+", "[key]", said))), 200).rstrip(".")
