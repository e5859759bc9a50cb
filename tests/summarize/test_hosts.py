"""Text and keys go only to the server that the user chose. Every server here is our own."""

import logging

import pytest

from notesync.config import keys
from notesync.config.account import Account, account_file, read_account
from notesync.config.hosts import origin
from notesync.config.places import config_folder
from notesync.errors import UsageError
from notesync.summarize.providers import Prompt, ProviderError, check_ready, connect
from notesync.summarize.providers.wire import may_use_proxy
from tests.loopback import Loopback

PROMPT = Prompt("Be brief.", "A secret plan.", {}, 100)
KEY = "key-of-some-length"


@pytest.fixture(params=["anthropic", "openai"])
def provider(request):
    return request.param


@pytest.fixture
def chosen():
    with Loopback() as server:
        server.model.always = "Hi."
        yield server


@pytest.fixture
def other():
    with Loopback() as server:
        yield server


def choose(provider, url=""):
    config_folder().mkdir(parents=True, exist_ok=True)
    account_file().write_text(f'provider = "{provider}"\nmodel = "m"\nbase_url = "{url}"', "utf-8")
    return read_account()


def headers_sent(provider, server):
    assert connect(choose(provider, server.url)).ask("m", PROMPT).text == "Hi."
    return str(server.requests[-1]["headers"])


def test_no_variable_of_another_program_adds_a_proxy_a_key_a_header_or_a_log(
    provider, chosen, other, monkeypatch, caplog
):
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy"):
        monkeypatch.setenv(name, other.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    for name in "API_KEY AUTH_TOKEN ADMIN_KEY ORG_ID PROJECT_ID PROFILE WORKSPACE_ID".split():
        monkeypatch.setenv(f"{provider.upper()}_{name}", "hush")
    custom = "X-Team: hush\nAuthorization: hush\nHost: hush\nUser-Agent: hush"
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", custom)
    caplog.set_level(logging.DEBUG, provider)
    assert "hush" not in headers_sent(provider, chosen)
    assert not other.requests
    assert PROMPT.user not in caplog.text


@pytest.mark.parametrize(
    ("url", "may"),
    [
        ("https://api.example.com/v1", True),
        ("https://localhost.example.com", True),
        ("http://desk.example:11434", False),
        *[(f"https://{host}:8", False) for host in ("LocalHost", "a.localhost", "127.0.0.9")],
        *[(f"https://{host}:8", False) for host in ("[::1]", "0.0.0.0", "[::ffff:127.0.0.1]")],
    ],
)
def test_a_proxy_is_only_a_tunnel_to_another_machine(url, may):
    assert may_use_proxy(url) is may


@pytest.mark.parametrize("base_url", ["", "https://mine.example/v1"])
def test_a_variable_that_names_another_server_stops_everything(provider, base_url, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", "https://me:hush@gateway.example")
    with pytest.raises(UsageError, match=r"BASE_URL names https://gateway\.example, but"):
        check_ready(choose(provider, base_url))


def test_a_key_in_the_environment_is_for_the_vendor_or_the_server_beside_it(
    provider, chosen, monkeypatch
):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    assert check_ready(Account(provider)) == KEY
    assert KEY not in headers_sent(provider, chosen)
    chosen.raw.append((401, {"error": "Who?"}))
    with pytest.raises(ProviderError, match="No key was sent"):
        headers_sent(provider, chosen)
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", chosen.url + "/v1/")
    assert KEY in headers_sent(provider, chosen)


@pytest.mark.parametrize("status", [302, 307, 308])
def test_a_redirect_is_not_followed(provider, chosen, other, status):
    chosen.raw.append((status, "", {"location": other.url + "/v1/messages"}))
    with pytest.raises(ProviderError, match=f"redirects to {other.url}"):
        headers_sent(provider, chosen)
    assert not other.requests


@pytest.mark.parametrize("first", ["", "https://first.example/v1"])
@pytest.mark.parametrize("stored_by", ["this release", "0.1.0"])
def test_a_stored_key_stays_with_its_server(provider, first, stored_by, monkeypatch):
    choose(provider, first)
    if stored_by == "0.1.0":
        (config_folder() / f"{provider}.key").write_text(KEY + "\n", "utf-8")
    else:
        keys.save_key(provider, KEY)
    with monkeypatch.context() as patch:
        patch.setenv("NOTESYNC_BASE_URL", "https://second.example")
        assert check_ready(read_account()) == keys.NO_KEY
    for url in ("https://second.example", "http://first.example/v1", "https://first.example:8"):
        assert check_ready(choose(provider, url)) == keys.NO_KEY
    assert check_ready(choose(provider, first)) == KEY


def test_a_key_stored_before_any_choice_is_for_the_first_server_unless_it_is_the_vendors():
    keys.save_key("openai", KEY)
    keys.save_key("anthropic", "sk-ant-1234")
    assert check_ready(choose("openai", "https://first.example")) == KEY
    assert check_ready(choose("openai", "https://second.example")) == keys.NO_KEY
    assert check_ready(choose("anthropic", "https://first.example")) == keys.NO_KEY
    assert check_ready(choose("anthropic")) == "sk-ant-1234"


def test_one_server_has_one_spelling_and_a_bad_address_none():
    assert origin("https://Me:pw@API.example.com.:443/v1") == "https://api.example.com"
    assert origin("http://[::1]:80/") == "http://[::1]"
    assert not any(map(origin, ["http://", "http://a:b", "http://[", "ftp://a", "http://a b"]))
