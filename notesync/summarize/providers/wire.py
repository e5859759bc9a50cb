"""The one way out to a model server: to the chosen host alone, and within a deadline."""

import asyncio
import logging
from functools import cache

import httpx2

from notesync import __version__
from notesync.config.hosts import is_this_machine

_CONNECT_SECONDS = 10
_MOST_BYTES = 16 * 2**20
_certificates = cache(httpx2.create_ssl_context)


def client(key: str, seconds: float, headers: dict[str, str] | None = None) -> httpx2.Client:
    """A client that follows no redirect, and sends these headers and no others."""
    for sdk in ("anthropic", "openai"):
        logging.getLogger(sdk).setLevel(logging.WARNING)  # ANTHROPIC_LOG=debug prints prompts
    ours = {
        "authorization": f"Bearer {key}",
        "accept": "application/json",
        "content-type": "application/json",
        "user-agent": f"notesync/{__version__}",
    }
    return httpx2.Client(transport=_Wire(ours | (headers or {}), seconds), follow_redirects=False)


def may_use_proxy(url: str) -> bool:
    """Only as a tunnel, through which it can read nothing."""
    return httpx2.URL(url).scheme == "https" and not is_this_machine(url)


class _Wire(httpx2.BaseTransport):
    """It drops the SDKs' headers, since they take some from variables meant for other programs."""

    def __init__(self, headers: dict[str, str], seconds: float) -> None:
        self._headers, self._seconds = headers, seconds

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        # The timeouts of httpx2 start again with each byte. Only a task can be ended at any point.
        try:
            return asyncio.run(asyncio.wait_for(self._exchange(request), self._seconds))
        except TimeoutError:
            raise httpx2.ReadTimeout("The deadline has passed.", request=request) from None

    async def _exchange(self, request: httpx2.Request) -> httpx2.Response:
        async with (
            httpx2.AsyncClient(
                headers=self._headers,
                verify=_certificates(),
                trust_env=may_use_proxy(str(request.url)),
                timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            ) as sender,
            sender.stream(request.method, request.url, content=request.read()) as response,
        ):
            body = bytearray()
            async for part in response.aiter_bytes():
                body += part
                if len(body) > _MOST_BYTES:
                    raise httpx2.ReadError("The answer has no end.", request=request)
        response.headers.pop("content-encoding", None)  # the body is decoded already
        return httpx2.Response(response.status_code, headers=response.headers, content=bytes(body))
