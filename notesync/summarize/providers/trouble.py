"""Whose fault a failed call is."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime

import httpx2

from notesync.config.keys import NO_KEY
from notesync.summarize.providers import CallError, ProviderError, RefusedError, TooLongError, shown

_BILLING = re.compile(
    r"credit balance|spend.limit|usage limit|reached your specified"
    r"|(?<![/\w])billing|insufficient.quota",
    re.I,
)
_NO_ROOM = re.compile(r"context.(?:size|length|window)|maximum context", re.I)
_TOO_LONG = re.compile(rf"too long|too large|input token count|{_NO_ROOM.pattern}", re.I)
_NEVER_FITS = re.compile("request too large", re.I)  # for the tokens that a minute allows
_FILTERED = re.compile(r"content.(?:filter|policy|management|was filtered)|moderation", re.I)
_KEY = "Check the API key, or run `notesync key set`."
_NO_KEY = (
    "No key was sent, since a key goes only to the server that it was given for. "
    "Run `notesync key set`."
)
_CREDIT = "Check your credit and spend limits with the provider."
_SETTINGS = "Check `model`, `[models]` and `base_url` in config.toml."
_REMEDIES = {401: _KEY, 402: _CREDIT, 403: "Check that the key may use this model.", 404: _SETTINGS}
# A 400 that every subject would meet, and that would park them all.
_SETUP = {
    r"workspace.id": "Set `workspace_id` in config.toml.",
    r"api.key": _KEY,
    r"response_format|output_config|max_(?:completion_)?tokens|json_schema": _SETTINGS,
    r"(?:invalid|unknown|unsupported|valid|no|such) model|\bmodel(?::|.{0,80}(?:not "
    r"(?:found|exist|support|available|loaded)|is required|decommissioned|deprecated))": _SETTINGS,
}
_AFTER_SENDING = (httpx2.ReadError, httpx2.WriteError, httpx2.RemoteProtocolError)
NOT_AN_API = "The server's answer is not from a model API. Check `base_url` in config.toml."


class BadRequestError(Exception):
    """The server refused the request, and may take a plainer one. If not, `meaning` is raised."""

    def __init__(self, said: str, meaning: Exception) -> None:
        super().__init__(said)
        self.said, self.meaning = said, meaning


@contextmanager
def explained(key: str, sdk_error: type[Exception] = httpx2.HTTPError) -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError:  # from a file's name, so the other subjects can go on
        raise CallError("A source or its file name is not valid Unicode.") from None
    except sdk_error as error:
        if response := getattr(error, "response", None):
            raise _from_response(response, key) from None
        cause = error if isinstance(error, httpx2.HTTPError) else error.__cause__
        raise _from_network(cause) from None
    except (ValueError, AttributeError, TypeError, IndexError):
        # The SDKs hand on a web page as text, `{}` as a message of Nones, and bad JSON as is.
        raise ProviderError(NOT_AN_API) from None


def raise_if_error(error: object, key: str) -> None:
    """For an error in the body of an answer whose status is 200."""
    if error:
        code = str(error.get("code")) if isinstance(error, dict) else ""
        raise _from_status(int(code) if code.isdecimal() else 200, error, key)


def token_count(usage: object, name: str) -> int:
    """The SDKs check no types, and a compatible server may leave out any part of the usage."""
    return max(int(getattr(usage, name, None) or 0), 0)


def _from_network(cause: BaseException | None) -> Exception:
    if isinstance(cause, httpx2.ReadTimeout):
        message = "The model did not answer in time. If it is slow, raise `timeout_seconds`."
        return CallError(message, may_be_billed=True)
    if isinstance(cause, _AFTER_SENDING):
        message = "The connection broke before the reply was complete. It will be tried again."
        return ProviderError(message, may_be_billed=True)
    message = "The server cannot be reached. Check the network, and `base_url` in config.toml."
    return ProviderError(message)


def _from_response(response: httpx2.Response, key: str) -> Exception:
    if response.is_success:
        return ProviderError(NOT_AN_API)
    if response.is_redirect:
        target = shown(response.headers.get("location", "another address"), key)
        return ProviderError(
            f"The server redirects to {target}, and notesync follows no redirect. "
            "If you trust that address, make it the `base_url` in config.toml."
        )
    body: object = response.text
    with suppress(ValueError):
        body = response.json()
    wait = _seconds(response.headers.get("retry-after", ""))
    return _from_status(response.status_code, body, key, wait)


def _seconds(retry_after: str) -> float:
    """It is a number or a date."""
    if re.fullmatch(r"\d{1,9}(?:\.\d+)?", retry_after):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0.0)
    return 0.0


def _from_status(status: int, body: object, key: str, wait: float = 0.0) -> Exception:
    whole = str(body)
    said = _message_in(body) or whole
    message = f"The server answered {status}: {shown(said, key)}."
    if status == 429 and _NEVER_FITS.search(said):
        return TooLongError(message)
    if status in (400, 429) and _BILLING.search(whole):
        return ProviderError(f"{message} {_CREDIT}")
    if status in (400, 422):
        return BadRequestError(said, _from_bad_request(message, said, whole, key))
    # A 500 that says "too large" may mean the model, and not the prompt.
    if status == 413 or (status in (200, 500) and _NO_ROOM.search(whole)):
        return TooLongError(message)
    if status == 403 and _FILTERED.search(whole):
        return RefusedError(message)
    return _pause(message, _REMEDIES.get(status, "It will be tried again."), key, wait)


def _from_bad_request(message: str, said: str, whole: str, key: str) -> Exception:
    if _TOO_LONG.search(whole):
        return TooLongError(message)
    for sign, remedy in _SETUP.items():
        if re.search(sign, said, re.I):
            return _pause(message, remedy, key)
    return RefusedError(message) if _FILTERED.search(whole) else CallError(message, is_400=True)


def _pause(message: str, remedy: str, key: str, wait: float = 0.0) -> ProviderError:
    return ProviderError(
        f"{message} {_NO_KEY if (remedy, key) == (_KEY, NO_KEY) else remedy}", wait
    )


def _message_in(body: object) -> str:
    """Servers put it in `error.message`, in `message` or in `error`, and Gemini in a list."""
    if isinstance(body, list) and body:
        return _message_in(body[0])
    if isinstance(body, dict):
        return _message_in(body.get("error") or body.get("message"))
    return body if isinstance(body, str) else ""
