"""Both real SDKs, against a server on the loopback address."""

import socket
import threading
import time
from email.utils import formatdate

import pytest

from notesync.config.account import Account
from notesync.config.places import state_folder
from notesync.heartbeat.beat import Heartbeat
from notesync.model.calls import Call, Trigger
from notesync.summarize.contract import Contract, RejectedError
from notesync.summarize.meter import Meter
from notesync.summarize.providers import (
    Answer,
    CallError,
    Prompt,
    ProviderError,
    RefusedError,
    TooLongError,
    connect,
)
from tests.loopback import Loopback
from tests.model import sources_in
from tests.world import BASE_VAULT, CLIENT

PROMPT = Prompt("Be brief.", "Hello.", Contract(0, 1000, 6, "").schema(["a", "b"]), 100)
MODELS = {"anthropic": "claude-haiku-5-5", "openai": "gpt-4o-mini"}


@pytest.fixture(scope="module", params=list(MODELS))
def protocol(request):
    return request.param


@pytest.fixture(scope="module")
def _shared(protocol):
    """A client takes longer to make than a test takes to run."""
    with Loopback() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("NOTESYNC_API_KEY", server.key)
        yield server, connect(Account(protocol, MODELS[protocol], base_url=server.url))


@pytest.fixture
def server(_shared, protocol, monkeypatch):
    server = _shared[0]
    monkeypatch.setenv("NOTESYNC_API_KEY", server.key)
    server.requests.clear()
    server.raw.clear()
    server.rule = lambda body: None
    server.model.__init__()
    return server


@pytest.fixture
def ask(_shared, protocol):
    """Asks through the meter, and keeps the ledger's rows in `ask.calls`."""

    def ask(prompt=PROMPT, model=MODELS[protocol]):
        call = Call(0, "subject", "client", Trigger.FIRST, model)
        return Meter(_shared[1]).ask(prompt, call, ask.calls)

    ask.calls = []
    return ask


@pytest.fixture
def served_world(make_world, server, protocol):
    def make(files=BASE_VAULT, model=MODELS[protocol], more=""):
        account = f'provider = "{protocol}"\nmodel = "{model}"\nbase_url = "{server.url}"\n{more}'
        world = make_world(files, account=account)
        world.heartbeat = Heartbeat(
            world.vault, world.submit, lambda *told: world.told.append(told)
        )
        return world

    return make


def error(message, **more):
    return {"type": "error", "error": {"type": "error", "message": message, **more}}


def test_a_request_has_the_key_the_schema_and_a_limit_and_its_cost_is_counted(
    server, ask, protocol
):
    server.model.script.append(Answer("Hi.", "", 1500, 150))
    assert ask() == "Hi."
    (request,) = server.requests
    body = request["body"]
    assert request["headers"]["authorization"] == f"Bearer {server.key}"
    assert body["max_tokens"] == 100
    if protocol == "openai":
        assert body["response_format"]["json_schema"]["schema"] == PROMPT.schema
        assert body["temperature"] == 0
    else:
        schema = str(body["output_config"]["format"]["schema"])
        assert ("headline" in schema, "maxItems" in schema, "enum" in schema) == (
            True,
            False,
            False,
        )
    cost = {"anthropic": 0.000225, "openai": 0.000315}[protocol]
    assert ask.calls[0].cost_usd == pytest.approx(cost)


@pytest.mark.parametrize(
    ("status", "body", "raised", "says"),
    [
        *[
            (s, error("Busy."), ProviderError, "tried again")
            for s in (408, 409, 429, 500, 503, 529)
        ],
        (502, "<html>Bad gateway</html>", ProviderError, "502"),
        (401, error("Who?"), ProviderError, "notesync key set"),
        (402, error("Pay."), ProviderError, "credit"),
        (403, error("No."), ProviderError, "may use this model"),
        (404, {"error": "model not found"}, ProviderError, "model not found. Check `model`"),
        (429, error("No.", error_code="enforced_spend_limit_reached"), ProviderError, "credit"),
        (429, error("Rate limit. See https://x.example/billing."), ProviderError, "tried again"),
        (429, error("Request too large for m on tokens per min."), TooLongError, "too large"),
        (429, error("No.", code="insufficient_quota"), ProviderError, "credit"),
        (400, error("You have reached your specified API limits."), ProviderError, "credit"),
        (400, error("Your credit balance is too low."), ProviderError, "spend limits"),
        (400, error("response_format is not supported."), ProviderError, "Check `model`"),
        (400, error("The model `x` does not exist."), ProviderError, "Check `model`"),
        (400, error("The content was filtered."), CallError, "filtered"),
        (400, error("Blocked by the model provider's content policy."), CallError, "Blocked"),
        (500, error("The model is too large for this memory."), ProviderError, "tried again"),
        (400, error("prompt is too long: 250000 tokens"), TooLongError, "too long"),
        (400, error("No.", type="exceed_context_size_error", n_ctx=8192), TooLongError, "400"),
        (413, error("No."), TooLongError, "413"),
        (400, [error("API key not valid.")], ProviderError, "400: API key not valid. Check the"),
        (400, error("anthropic-workspace-id is required."), ProviderError, "Set `workspace_id`"),
        (200, error("Upstream is down.", code=502), ProviderError, "502: Upstream is down"),
        (200, error("No credits.", code=402), ProviderError, "No credits. Check your credit"),
        (200, error("Over the context length.", code=400), TooLongError, "context length"),
        (200, {}, ProviderError, "not from a model API"),
        (200, [], ProviderError, "not from a model API"),
        (200, '{"content": [', ProviderError, "not from a model API"),
    ],
)
def test_an_error_is_one_request_and_says_whose_fault_it_is(
    server, ask, status, body, raised, says
):
    server.raw.append((status, body, {"x-should-retry": "true"}))
    with pytest.raises(raised, match=says):
        ask()
    assert len(server.requests) == len(ask.calls) == 1


def test_a_web_page_is_not_taken_for_a_reply(server, ask):
    server.raw.append((200, "<html>Sign in</html>", {"content-type": "text/html"}))
    with pytest.raises(ProviderError, match="base_url"):
        ask()


@pytest.mark.parametrize(("said", "seconds"), [("600", 600), ("1.5", 1.5), ("soon", 0), ("", 900)])
def test_retry_after_is_handed_on_and_not_slept(server, ask, said, seconds):
    a_date = formatdate(time.time() + seconds, usegmt=True)
    server.raw.append((429, error("Slow down."), {"retry-after": said or a_date}))
    with pytest.raises(ProviderError) as raised:
        ask()
    assert raised.value.retry_after == pytest.approx(seconds, rel=0.1)


@pytest.mark.parametrize(
    ("stop", "raised"),
    [
        *[(stop, RejectedError) for stop in "max_tokens length".split()],
        *[(stop, RefusedError) for stop in "refusal content_filter".split()],
        *[(stop, RejectedError) for stop in "tool_use pause_turn stop_sequence".split()],
        ("schema_enforcement_failed", RejectedError),
        ("model_context_window_exceeded", TooLongError),
    ],
)
def test_only_a_normal_stop_is_accepted_and_any_other_is_still_billed(server, ask, stop, raised):
    server.model.script.append(Answer("{}", stop, 1000, 100))
    with pytest.raises(raised):
        ask()
    assert ask.calls[0].tokens_out == 100
    assert ask.calls[0].cost_usd > 0


def both_shapes(usage):
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": ""}
    choice = {"message": {"content": "Hi.", "reasoning_content": "Hm."}, "finish_reason": "stop"}
    content = [thinking, {"type": "text", "text": "Hi."}]
    return {"content": content, "stop_reason": "end_turn", "choices": [choice], "usage": usage}


def test_thinking_is_left_out_and_cached_tokens_are_counted(server, ask):
    anthropic = {"input_tokens": 1, "cache_read_input_tokens": 699, "output_tokens": 5}
    openai = {"prompt_tokens": 700, "prompt_tokens_details": {"cached_tokens": 699}}
    server.raw.append((200, both_shapes(anthropic | openai)))
    assert ask() == "Hi."
    assert ask.calls[0].tokens_in == 700


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": None, "input_tokens": None}])
def test_a_server_that_reports_no_usage_is_charged_the_worst_case(server, ask, usage):
    server.raw.append((200, both_shapes(usage)))
    assert ask() == "Hi."
    assert ask.calls[0].cost_usd > 0


def test_text_that_cannot_be_sent_is_one_subjects_fault(server, ask):
    with pytest.raises(CallError, match="Unicode"):
        ask(Prompt("Be brief.", "caf\udce9", {}, 100))


def test_a_timeout_is_one_calls_fault_and_may_be_billed(server, protocol):
    given_up, calls = threading.Event(), []
    server.model.script.append(lambda _: given_up.wait(30) and "Too late.")
    account = Account(protocol, MODELS[protocol], base_url=server.url, timeout_seconds=0.05)
    call = Call(0, "subject", "client", Trigger.FIRST, account.model)
    with pytest.raises(CallError, match="timeout_seconds"):
        Meter(connect(account)).ask(PROMPT, call, calls)
    given_up.set()
    assert calls[0].cost_usd > 0


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nslow: "])
def test_a_server_that_trickles_meets_the_deadline(server, protocol, start):
    def trickle(connection):
        connection.write(start)
        for _ in range(2000):  # until the client hangs up
            connection.write(b" ")
            time.sleep(0.01)

    server.rule = lambda body: trickle
    account = Account(protocol, MODELS[protocol], base_url=server.url, timeout_seconds=0.1)
    with pytest.raises(CallError, match="did not answer in time"):
        connect(account).ask("m", PROMPT)


@pytest.mark.parametrize("sent", [b"", b"HTTP/1.0 200 OK\r\ncontent-length: 99\r\n\r\n{"])
def test_a_connection_that_breaks_after_sending_may_be_billed(server, ask, sent):
    server.raw.append(lambda connection: connection.write(sent))
    with pytest.raises(ProviderError, match="connection broke"):
        ask()
    assert ask.calls[0].cost_usd > 0


def test_a_server_that_is_down_is_the_providers_fault(server, protocol):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        account = Account(protocol, "m", base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(ProviderError, match="cannot be reached") as raised:
            connect(account).ask("m", PROMPT)
    assert not raised.value.may_be_billed


def test_a_prompt_that_is_too_long_is_retried_smaller(served_world, server):
    log = "".join(f"[[Orlen Bakery]] ordered {n} sacks of flour.\n\n" for n in range(80))
    world = served_world({**BASE_VAULT, "Log.md": log})
    server.raw.append((400, error("No.", type="exceed_context_size_error")))
    assert CLIENT in world.run().writes
    first, second, *_ = (len(r["body"]["messages"][-1]["content"]) for r in server.requests)
    assert second < first * 0.6
    assert (
        f"We left out {83 - len(sources_in(server.model.prompts[0]))} "
        in server.model.prompts[0].user
    )


def test_each_kind_can_have_its_model_and_an_unknown_one_is_unpriced(
    served_world, server, protocol
):
    files = {**BASE_VAULT, "People/Marta Orlen.md": "She owns the place.\n"}
    world = served_world(files, more='[models]\nperson = "home-made"')
    world.run()
    assert {request["body"]["model"] for request in server.requests} == {
        MODELS[protocol],
        "home-made",
    }
    costs = {call.kind: call.cost_usd for call in world.vault.store.ledger.latest(9)}
    assert costs["person"] is None
    assert costs["client"] > 0


def test_a_key_that_the_server_quotes_is_neither_shown_nor_stored(served_world, server):
    world = served_world()
    server.raw.extend([(401, error(f"Bad key {server.key} (sk-test-no****-key)."))] * 9)
    world.run()
    shown = f"{world.status()} {world.why()} {world.told}"
    assert "Bad key [key] ([key])" in shown
    assert world.verdict().state == "waiting"
    files = [file for file in state_folder().rglob("*") if file.is_file()]
    assert b"sk-test" not in shown.encode() + b"".join(file.read_bytes() for file in files)
