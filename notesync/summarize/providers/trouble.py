"""Whose fault a failed call is. Both SDKs shape their errors alike."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from notesync.notes.inert import printable
from notesync.summarize.providers import CallError, ProviderError, TooLongError
from notesync.text import clip, tidy

_BILLING = re.compile(
    r"credit balance|spend.limit|usage limit|reached your specified|billing|insufficient.quota",
    re.I,
)
_NO_ROOM = re.compile(r"context.(?:size|length|window)|maximum context", re.I)
_TOO_LONG = re.compile(rf"too long|too large|{_NO_ROOM.pattern}", re.I)
_SETUP = re.compile(
    r"response_format|output_config|max_(?:completion_)?tokens|json_schema"
    r"|(?:invalid|unknown|unsupported|valid|no|such) model|\bmodel(?::|.{0,80}"
    r"(?:not (?:found|exist|support|available|loaded)|is required|decommissioned|deprecated))",
    re.I,
)
_REMEDIES = {
    401: "Check the API key, or run `notesync key set`.",
    402: "Check your credit and spend limits with the provider.",
    403: "Check that the key may use this model.",
    404: "Check `model`, `[models]` and `base_url` in config.toml.",
}
NOT_AN_API = "The server's answer is not from a model API. Check `base_url` in config.toml."


@contextmanager
def explained(sdk: ModuleType, key: str) -> Iterator[None]:
    try:
        yield
    except sdk.APIStatusError as error:
        raise _from_status(error, key) from None
    except sdk.APIConnectionError as error:
        never_connected = "Connect" in type(error.__cause__).__name__
        if isinstance(error, sdk.APITimeoutError) and not never_connected:
            message = "The model did not answer in time. If it is slow, raise `timeout_seconds`."
            raise CallError(message, may_be_billed=True) from None
        message = "The server cannot be reached. Check the network, and `base_url` in config.toml."
        raise ProviderError(message) from None
    except UnicodeEncodeError:  # from a file's name, so the other subjects can go on
        raise CallError("A source or its file name is not valid Unicode.") from None
    except (sdk.APIError, ValueError, AttributeError, TypeError, IndexError):
        # The SDKs hand on a web page as text, `{}` as a message of Nones, and bad JSON as is.
        raise ProviderError(NOT_AN_API) from None


def token_count(usage: object, name: str) -> int:
    """The SDKs check no types, and a compatible server may leave out any part of the usage."""
    return int(getattr(usage, name, None) or 0)


def _from_status(error: Any, key: str) -> Exception:
    status, whole = error.status_code, str(error.body or error.message)
    said = _without_keys(_message_in(error.body) or whole, key)
    message = f"The server answered {status}: {clip(tidy(printable(said)), 200).rstrip('.')}."
    if status in (400, 429) and _BILLING.search(whole):
        return ProviderError(f"{message} {_REMEDIES[402]}")
    # A 500 that says "too large" may mean the model, and not the prompt.
    sign = {400: _TOO_LONG, 422: _TOO_LONG, 500: _NO_ROOM}.get(status)
    if status == 413 or (sign and sign.search(whole)):
        return TooLongError(message)
    if status in (400, 422):
        if _SETUP.search(said):  # every subject would meet it, and all would be parked
            return ProviderError(f"{message} {_REMEDIES[404]}")
        return CallError(message)
    wait = error.response.headers.get("retry-after", "")
    remedy = _REMEDIES.get(status, "It will be tried again.")
    return ProviderError(f"{message} {remedy}", float(wait) if wait.isdecimal() else 0.0)


def _message_in(body: object) -> str:
    """Servers put it in `error.message`, in `message` or in `error`."""
    if isinstance(body, dict):
        return _message_in(body.get("error") or body.get("message"))
    return body if isinstance(body, str) else ""


def _without_keys(text: str, key: str) -> str:
    """A server may quote the key back, and the message is stored and shown."""
    if len(key) > 7:  # a shorter one is a placeholder, such as "local"
        text = text.replace(key, "[key]")
    return re.sub(r"\bsk-[\w*-]+", "[key]", text)
