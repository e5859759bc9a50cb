"""Opt-in: a real server that speaks both protocols, such as Ollama. See docs/providers.md."""

import os

import pytest

from notesync.config.account import Account
from notesync.evaluation.scenarios import SCENARIOS
from notesync.heartbeat.beat import Heartbeat
from notesync.model.calls import Call, Outcome, Trigger
from notesync.summarize.attempt import Attempt
from notesync.summarize.contract import RejectedError
from notesync.summarize.meter import Meter
from notesync.summarize.providers import Prompt, TooLongError, connect
from tests.world import BASE_VAULT

URL = os.environ.get("NOTESYNC_TEST_MODEL_URL", "").rstrip("/")
MODEL = os.environ.get("NOTESYNC_TEST_MODEL", "smollm2")

pytestmark = pytest.mark.skipif(not URL, reason="NOTESYNC_TEST_MODEL_URL is not set")


@pytest.fixture(params=["anthropic", "openai"])
def protocol(request):
    return request.param


@pytest.fixture
def provider(protocol, monkeypatch):
    key = os.environ.get("NOTESYNC_TEST_MODEL_KEY", "local")
    monkeypatch.setenv("NOTESYNC_API_KEY", key)
    url = URL + "/v1" if protocol == "openai" else URL
    return connect(Account(protocol, MODEL, base_url=url, timeout_seconds=1200))


def test_a_real_reply_is_metered_and_then_accepted_or_refused_with_a_fix(protocol, provider):
    assignment = SCENARIOS[0].assignment()
    attempt = Attempt(assignment, assignment.select(), Meter(provider))
    result = attempt.run(Call(0, "subject", "client", Trigger.FIRST, MODEL))
    print(protocol, result)
    (call,) = result.calls
    assert call.tokens_in > 100  # the cached ones too
    assert call.tokens_out > 10
    if result.reply:
        cited = {source for claim in result.reply.claims for source in claim.sources}
        assert cited <= {source.id for source in assignment.sources}
    else:
        assert isinstance(result.error, RejectedError)
        assert result.error.fix
        # llama.cpp holds a model to the schema on its OpenAI route only.
        assert protocol == "anthropic" or "JSON" not in result.error.problem


def test_a_prompt_beyond_the_real_context_is_known_to_be_too_long(provider):
    with pytest.raises(TooLongError):
        provider.ask(MODEL, Prompt("Summarize.", "1 2 3 4 " * 40_000, {"type": "object"}, 10))


def test_a_subject_beyond_the_default_context_gets_a_prompt_that_fits(make_world, monkeypatch):
    monkeypatch.setenv("NOTESYNC_API_KEY", os.environ.get("NOTESYNC_TEST_MODEL_KEY", "local"))
    log = "".join(
        f"[[Orlen Bakery]] asked once more about the delivery of order {n}, and we said soon.\n\n"
        for n in range(600)
    )
    account = f'provider = "openai"\nmodel = "{MODEL}"\nbase_url = "{URL}/v1"\n'
    # With one call to spend, a prompt that did not fit could not be tried again.
    limits = "timeout_seconds = 1200\n[budget]\ncalls = 1\n"
    world = make_world({**BASE_VAULT, "Log.md": log}, account=account + limits)
    world.heartbeat = Heartbeat(world.vault, world.submit, lambda *_: None)
    world.run()
    (call,) = world.vault.store.ledger.latest(9)
    print(call)
    assert call.outcome in (Outcome.CHANGED, Outcome.REJECTED)
    assert 1000 < call.tokens_in < 4096 - 500
