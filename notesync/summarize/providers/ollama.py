"""Ollama's own API. Unlike its compatible routes, it can be told never to cut a prompt."""

import re
from contextlib import suppress

import httpx2
import msgspec
from msgspec import Struct

from notesync.config.account import LOCAL_WINDOW, Account
from notesync.config.keys import NO_KEY
from notesync.summarize.providers import NO_ROOM_LEFT, REPLY_ROOM, Answer, Prompt, wire
from notesync.summarize.providers.dialect import Dialect, Dialects, Option
from notesync.summarize.providers.trouble import explained, raise_if_error

_LOOK_SECONDS = 3
_EMBEDS = re.compile(r"embed|minilm|\bbge-")


class _Model(Struct):
    name: str
    context_length: int = 0  # of one that is loaded
    remote_host: str = ""  # of one that runs in Ollama's cloud


class _Models(Struct):
    models: list[_Model]


class _Message(Struct):
    content: str = ""
    thinking: str = ""


class _Chat(Struct):
    message: _Message | None = None
    error: str = ""
    done_reason: str = "unfinished"
    prompt_eval_count: int = 0
    eval_count: int = 0


class Ollama:
    def __init__(self, account: Account, key: str) -> None:
        self._account, self._key = account, key
        self._windows = dict[str, int]()
        self._dialects = Dialects(lambda _: {Option.LOW_EFFORT})
        self._client = wire.client(key, account.timeout_seconds)

    @classmethod
    def find(cls, account: Account, key: str) -> "Ollama | None":
        """None if the server is of another make. Raises an HTTPError if it does not say."""
        return None if _list(account.url, key, "ps") is None else cls(account, key)

    def window(self, model: str) -> int:
        """Only a loaded model has one, and another program may load it with a different one."""
        with suppress(httpx2.HTTPError):
            loaded = _list(self._account.url, self._key, "ps") or ()
            self._windows |= {each.name: each.context_length for each in loaded}
        return self._known_window(model)

    def _known_window(self, model: str) -> int:
        found = self._windows.get(model) or self._windows.get(f"{model}:latest")
        return self._account.context_tokens or found or LOCAL_WINDOW

    def ask(self, model: str, prompt: Prompt) -> Answer:
        return self._dialects.ask(model, prompt, self._send)

    def _send(self, model: str, prompt: Prompt, dialect: Dialect) -> Answer:
        # A longer reply would push the prompt's start out of the window.
        room = max(self._known_window(model) - prompt.tokens_in, REPLY_ROOM)
        options = {"temperature": 0, "num_predict": min(dialect.limit_for(prompt), room)}
        if self._account.context_tokens:
            options["num_ctx"] = self._account.context_tokens
        least_thinking = "low" if "gpt-oss" in model else False  # gpt-oss cannot do without
        request = {
            "model": model,
            "messages": [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
            "format": prompt.schema,
            "options": options,
            "think": least_thinking if Option.LOW_EFFORT in dialect.options else None,
            "stream": False,
            "truncate": False,
        }
        with explained(self._key):
            response = self._client.post(_address(self._account.url, "chat"), json=request)
            chat = msgspec.json.decode(response.raise_for_status().content, type=_Chat)
            raise_if_error(chat.error, self._key)
            if not chat.message:
                raise ValueError("no message")
        stop = "" if chat.done_reason == "stop" else chat.done_reason
        if stop == "length" and chat.eval_count < min(prompt.max_tokens, REPLY_ROOM):
            stop = NO_ROOM_LEFT
        text = chat.message.content or chat.message.thinking
        return Answer(text, stop, chat.prompt_eval_count, chat.eval_count)


def local_models(url: str) -> list[str] | None:
    """Those that write text on the server's own machine. None if no Ollama answers there."""
    with suppress(httpx2.HTTPError):
        if (models := _list(url, NO_KEY, "tags")) is not None:
            return [m.name for m in models if not m.remote_host and not _EMBEDS.search(m.name)]
    return None


def _list(url: str, key: str, route: str) -> list[_Model] | None:
    response = wire.client(key, _LOOK_SECONDS).get(_address(url, route))
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(response.content, type=_Models).models
    return None


def _address(url: str, route: str) -> str:
    return f"{url.rstrip('/').removesuffix('/v1')}/api/{route}"
