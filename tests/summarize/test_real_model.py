"""Opt-in: a real server that speaks both protocols, as llama.cpp's does. See docs/models.md."""

import os

import pytest

from notesync.config.account import Account
from notesync.evaluation.scenarios import SCENARIOS
from notesync.model.calls import Call, Trigger
from notesync.summarize.attempt import Attempt
from notesync.summarize.contract import RejectedError
from notesync.summarize.meter import Meter
from notesync.summarize.providers import Prompt, TooLongError, connect

URL = os.environ.get("NOTESYNC_TEST_MODEL_URL", "").rstrip("/")
MODEL = os.environ.get("NOTESYNC_TEST_MODEL", "smollm2")

pytestmark = pytest.mark.skipif(not URL, reason="NOTESYNC_TEST_MODEL_URL is not set")


@pytest.fixture(params=["anthropic", "openai"])
def protocol(request):
    return request.param


@pytest.fixture
def provider(protocol, monkeypatch):
    key = os.environ.get("NOTESYNC_TEST_MODEL_KEY", "local")
    monkeypatch.setenv(f"{protocol.upper()}_API_KEY", key)
    url = URL + "/v1" if protocol == "openai" else URL
    return connect(Account(protocol, MODEL, base_url=url, timeout_seconds=1200))


def test_a_real_reply_is_metered_and_then_accepted_or_refused_with_a_fix(protocol, provider):
    assignment = SCENARIOS[0].assignment()
    attempt = Attempt(assignment, assignment.select(), Meter(provider))
    result = attempt.run(Call(0, "subject", "client", Trigger.FIRST, MODEL))
    print(protocol, result)
    (call,) = result.calls
    assert call.tokens_in > 200  # the cached ones too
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
