"""What a server takes in a request. One that refuses an option is asked again without it."""

import re
from collections.abc import Callable
from enum import Enum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from notesync.summarize.providers import Answer, Prompt
from notesync.summarize.providers.trouble import BadRequestError

_SAFE_LIMIT = 4096  # of reply tokens; every server allows this many
_WINDOW = re.compile(r"maximum context length (?:is|of) (\d{3,9})")
_LIMIT = re.compile(r"max_(?:completion_)?tokens")


class Option(Enum):
    """Each value is how a server's refusal names the option."""

    TEMPERATURE = r"temperature"
    LOW_EFFORT = r"effort|(?:support|enable) (?:thinking|reasoning)"
    LISTED_IDS = r"too many states|\benum\b|maxItems"
    SCHEMA = r"json_schema|response_format type"
    OLD_LIMIT_NAME = r"use .?max_completion_tokens"


class Dialect(Struct, frozen=True):
    options: frozenset[Option]
    most_tokens: int = 1_000_000  # in a reply
    window: int = 0  # for prompt and reply together, once the server has named it

    def limit_for(self, prompt: Prompt) -> int:
        most = min(prompt.max_tokens, self.most_tokens)
        if not self.window:
            return most
        return min(most, max(self.window - prompt.most_tokens_in, self.window // 4))

    def after(self, refusal: str, prompt: Prompt) -> "Dialect | None":
        """One that the server may take, or None if no other request is worth making."""
        limit = self.limit_for(prompt)
        if window := _WINDOW.search(refusal):
            narrower = replace(self, window=int(window[1]))
            return narrower if narrower.limit_for(prompt) < limit else None
        for option in Option:
            if option in self.options and re.search(option.value, refusal, re.I):
                return replace(self, options=self.options - {option})
        if _LIMIT.search(refusal) and limit > _SAFE_LIMIT:
            return replace(self, most_tokens=max(limit // 2, _SAFE_LIMIT))
        return None


class Dialects:
    """One for each model, as learned so far."""

    def __init__(self, first_options: Callable[[str], set[Option]]) -> None:
        self._first_options = first_options
        self._learned: dict[str, Dialect] = {}

    def ask(
        self, model: str, prompt: Prompt, send: Callable[[str, Prompt, Dialect], Answer]
    ) -> Answer:
        """A refused request is not billed. Each asks for less than the last, so this ends."""
        dialect = self._learned.get(model) or Dialect(frozenset(self._first_options(model)))
        while True:
            try:
                answer = send(model, prompt, dialect)
            except BadRequestError as refused:
                if not (plainer := dialect.after(refused.said, prompt)):
                    raise refused.meaning from None
                dialect = plainer
            else:
                self._learned[model] = dialect
                return answer


def without_lists(schema: Any) -> Any:
    """The schema less every `maxItems` and list of ids. Our own checks hold a reply to both."""
    if isinstance(schema, list):
        return list(map(without_lists, schema))
    if isinstance(schema, dict):
        general = {key: without_lists(value) for key, value in schema.items() if key != "maxItems"}
        general.get("items", {}).pop("enum", None)
        return general
    return schema
