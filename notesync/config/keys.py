"""API keys, from the environment or from files that only the user can read.

Each key belongs to one server, and is sent to no other.
"""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from notesync.config.account import DIGEST, Account, account_file, read_account
from notesync.config.hosts import OWN_URLS, origin
from notesync.config.places import config_folder
from notesync.errors import UsageError

NO_KEY = "no-key-needed"  # local servers take any key, and the SDKs insist on one
_VENDOR_PREFIXES = ("sk-ant-", "sk-proj-", "sk-svcacct-")


def key_file(provider: str, url: str = "") -> Path:
    """For the server at `url`, or else the one in use. With neither, for the next one chosen."""
    server = origin(url or _server_in_use(provider)).replace("://", "-") or "next"
    return config_folder() / f"{provider}.{quote(server)}.key"


def _server_in_use(provider: str) -> str:
    accounts = read_account(), read_account(overridden=False)
    return next((account.url for account in accounts if account.provider == provider), "")


def find_key(account: Account) -> str:
    if key := os.environ.get("NOTESYNC_API_KEY", "").strip():
        return key
    file = _claim_file(account)
    key, url = _from_environment(account.provider)
    if key and origin(url or OWN_URLS[account.provider]) == origin(account.url):
        return key
    return file.read_text("utf-8-sig").strip() if file.exists() else ""


def _from_environment(provider: str) -> tuple[str, str]:
    """The key and the server that other programs are given."""
    prefix = provider.upper()
    key, url = (os.environ.get(f"{prefix}_{name}", "") for name in ("API_KEY", "BASE_URL"))
    return key.strip(), url.strip()


def _claim_file(account: Account) -> Path:
    """The file for this account's server. A key that was waiting for a server becomes its key."""
    file = key_file(account.provider, account.url)
    released = bind_released_keys().get(file)
    waiting = config_folder() / f"{account.provider}.next.key"
    with suppress(FileNotFoundError):
        waiting.replace(file)
    return released or file


def bind_released_keys() -> dict[Path, Path]:
    """Release 0.1.0 kept one key for each provider. It is for the server that it was used with.

    Returns the files that could not be renamed, each under the name that it should have.
    """
    stuck = {}
    for provider, own_url in OWN_URLS.items():
        if (released := config_folder() / f"{provider}.key").exists():
            saved = read_account(overridden=False)
            url = saved.url if saved.provider == provider else _server_in_use(provider)
            file = key_file(provider, url or own_url)
            try:
                released.replace(file)
            except OSError:  # a config folder may be read-only
                stuck[file] = released
    return {file: released for file, released in stuck.items() if released.exists()}


def require_key(account: Account) -> str:
    if account.provider == DIGEST:
        return ""
    key = find_key(account)
    _check_agreement(account)
    if key:
        return checked_key(key)
    if origin(account.url) != origin(OWN_URLS[account.provider]):
        return NO_KEY
    raise UsageError(
        f"The provider is {account.provider}, but there is no API key.",
        f"Run `notesync key set {account.provider}`, or set {account.provider.upper()}_API_KEY.",
    )


def _check_agreement(account: Account) -> None:
    _, url = _from_environment(account.provider)
    if url and origin(url) != origin(account.url):
        variable = f"{account.provider.upper()}_BASE_URL"
        raise UsageError(
            f"{variable} names {origin(url) or 'another server'}, but notesync is set to call "
            f"{origin(account.url)}, so nothing is sent.",
            f"Unset {variable} for notesync, or make it the `base_url` in {account_file()}",
        )


def checked_key(key: str) -> str:
    if not (key and key.isascii() and key.isprintable()) or " " in key:
        raise UsageError("The API key is empty or has stray characters.", "Copy it again.")
    return key


def save_key(provider: str, key: str, url: str = "") -> tuple[Path, str]:
    """Returns the file and the server that the key is for, which is empty if none is chosen yet."""
    key = checked_key(key.strip())
    bind_released_keys()
    url = url or _server_in_use(provider)
    if not url and key.startswith(_VENDOR_PREFIXES):
        url = OWN_URLS[provider]
    file = key_file(provider, url)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(0o600)
    file.chmod(0o600)
    file.write_text(key + "\n", "utf-8")
    return file, origin(url)
