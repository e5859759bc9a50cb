"""The server that the user chose: how to speak to it, and how much it has room for."""

import re
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import httpx2
from msgspec.structs import replace

from notesync.config.account import Account
from notesync.config.hosts import is_under
from notesync.summarize.providers import PROMPT_CUT, PROMPT_MAYBE_CUT, Answer, Prompt
from notesync.summarize.providers.ollama import Ollama
from notesync.summarize.providers.prices import price

if TYPE_CHECKING:
    from notesync.summarize.providers.anthropic import Anthropic
    from notesync.summarize.providers.openai import OpenAI

# These refuse a prompt that is too long, and are known not to be Ollama.
_HOSTED = ("anthropic.com", "openai.com", "azure.com", "googleapis.com", "deepseek.com")
_USUAL_WINDOWS = [2**power for power in range(11, 18)]
_KEPT_TOKENS = 5  # by which a cut prompt's count can miss the window, or half of it
_MOST_CHARS_A_TOKEN = 7
_FEWEST_TOKENS_READ = 1024  # no window is smaller; such a count leaves out what was cached
_RUN = re.compile(r"\W{2,}")  # of spaces or dashes, which can be a single token


class Server:
    def __init__(self, account: Account, key: str) -> None:
        self._account, self._key = account, key
        self._is_hosted = is_under(account.url, *_HOSTED)
        self._is_identified = self._is_hosted
        self._ollama: Ollama | None = None

    def window(self, model: str) -> int:
        """The tokens that prompt and reply may take together, or 0 if there is no known limit."""
        if not self._account.context_tokens and (ollama := self._as_ollama()):
            return ollama.window(model)
        return self._account.usual_window

    def ask(self, model: str, prompt: Prompt) -> Answer:
        answer = (self._as_ollama() or self._sdk).ask(model, prompt)
        if not self._is_hosted and (sign := _sign_of_a_cut(prompt, answer.tokens_in)):
            return replace(answer, stop=sign)
        return answer

    def price(self, model: str, answer: Answer) -> float | None:
        return price(self._account, model, answer)

    def _as_ollama(self) -> Ollama | None:
        if not self._is_identified:
            with suppress(httpx2.HTTPError):  # the call itself will say what is wrong
                self._ollama = Ollama.find(self._account, self._key)
                self._is_identified = True
        return self._ollama

    @cached_property
    def _sdk(self) -> "Anthropic | OpenAI":
        """Each takes a second to import."""
        if self._account.provider == "anthropic":
            from notesync.summarize.providers.anthropic import Anthropic

            return Anthropic(self._account, self._key)
        from notesync.summarize.providers.openai import OpenAI

        return OpenAI(self._account, self._key)


def _sign_of_a_cut(prompt: Prompt, tokens_read: int) -> str:
    """An old Ollama, or one behind a gateway, shows a cut only in its count of the prompt."""
    if not _FEWEST_TOKENS_READ <= tokens_read < prompt.most_tokens_in:
        return ""
    if len(_RUN.sub(" ", prompt.system + prompt.user)) > tokens_read * _MOST_CHARS_A_TOKEN:
        return PROMPT_CUT
    fills_a_window = any(abs(tokens_read - size) <= _KEPT_TOKENS for size in _USUAL_WINDOWS)
    return PROMPT_MAYBE_CUT if fills_a_window else ""
