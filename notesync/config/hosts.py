"""Which server an address names, so that text and keys go only to the one that the user chose."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

OWN_URLS = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}
OLLAMA_URL = "http://localhost:11434/v1"
_PORTS = {"http": 80, "https": 443}


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


def origin(url: str) -> str:
    """The scheme, host and port in one spelling, without any password. Empty if it is no URL."""
    with suppress(ValueError):
        parts, host = urlsplit(url), host_of(url)
        if host and parts.scheme in _PORTS and url.isprintable() and " " not in url:
            port = "" if parts.port in (None, _PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"
    return ""


def is_under(url: str, *domains: str) -> bool:
    return f".{host_of(url)}".endswith(tuple(f".{domain}" for domain in domains))


def is_this_machine(url: str) -> bool:
    with suppress(ValueError):
        address = ip_address(host_of(url))
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_loopback or address.is_unspecified
    return is_under(url, "localhost")
