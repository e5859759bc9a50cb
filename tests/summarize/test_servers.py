"""How each make of server is known to behave, played by a server on the loopback address."""

import json

import pytest
import typer

from notesync.causes import Cause
from notesync.cli.init_provider import ProviderDialogue
from notesync.config.account import Account, read_account
from notesync.errors import NotesyncError
from notesync.heartbeat.beat import Heartbeat
from notesync.model.calls import Call, Trigger
from notesync.summarize.meter import Meter
from notesync.summarize.providers import Answer, Prompt, RefusedError, TooLongError, connect
from notesync.summarize.providers.thinking import thinks
from tests.loopback import Loopback
from tests.world import BASE_VAULT, CLIENT

IDS = {"type": "array", "maxItems": 3, "items": {"type": "integer", "enum": [1, 2]}}
SCHEMA = {"type": "object", "properties": {"ids": {"anyOf": [IDS]}}}
PROMPT = Prompt("Be brief.", "Hello.", SCHEMA, 4000)
LOG = "".join(f"[[Orlen Bakery]] ordered {n} more sacks of rye flour.\n\n" for n in range(400))
LONG_VAULT = {**BASE_VAULT, "Log.md": LOG}


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


@pytest.fixture
def ollama(server):
    models = [{"name": "nomic-embed-text"}, {"name": "small:3b"}, {"name": "big:8b"}]
    cloud = {"name": "huge:cloud", "remote_host": "https://cloud.example"}
    server.pages = {"/api/ps": {"models": []}, "/api/tags": {"models": [*models, cloud]}}
    return server


@pytest.fixture
def ask(server):
    meters = {}

    def ask(model="m", prompt=PROMPT, provider="openai", **more):
        server.model.always = "Hi."
        account = Account(provider, model, base_url=server.url + "/v1", **more)
        meter = meters.setdefault(provider, Meter(connect(account), account.budget.usd))
        return meter.ask(prompt, Call(0, "subject", "client", Trigger.FIRST, model), ask.calls)

    ask.calls = []
    return ask


@pytest.fixture
def served(make_world, server):
    def make(files, more=""):
        account = f'provider = "openai"\nmodel = "m"\nbase_url = "{server.url}/v1"\n{more}'
        world = make_world(files, account=account)
        world.heartbeat = Heartbeat(world.vault, world.submit, lambda *_: None)
        return world

    return make


def bodies(server):
    return [request["body"] for request in server.requests]


def chars(body):
    return sum(len(message["content"]) for message in body["messages"])


def refusing(sign, message):
    return lambda body: sign in json.dumps(body) and (400, {"error": {"message": message}})


def completion(usage=None, **message):
    return 200, {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}


def test_ollama_gets_prompts_that_fit_and_is_told_not_to_cut_them(served, ollama):
    world = served(LONG_VAULT)
    world.run()
    assert world.verdict().cause == Cause.MATCHES
    first, *_ = sent = bodies(ollama)
    assert 2000 < chars(first) / 3 <= max(map(chars, sent)) / 3 < 4096 - 1000
    assert all(chars(body) / 4 + body["options"]["num_predict"] <= 4096 for body in sent)
    assert (first["truncate"], first["think"], "shift" in first) == (False, False, False)
    assert first["options"].keys() == {"temperature", "num_predict"}


def test_the_window_follows_a_model_that_another_program_has_loaded(ollama):
    provider = connect(Account("openai", "m", base_url=ollama.url + "/v1"))
    assert provider.window("m") == 4096
    for size in (32768, 2048):
        ollama.pages["/api/ps"] = {"models": [{"name": "m:latest", "context_length": size}]}
        assert provider.window("m") == size


def test_open_weights_on_this_machine_are_not_priced_as_the_hosted_model(ask):
    ask("gpt-oss-20b")
    assert ask.calls[0].cost_usd is None


@pytest.mark.parametrize("setting", ["", "context_tokens = 32768"])
def test_a_larger_window_of_ollama_is_used(served, ollama, setting):
    if not setting:
        ollama.pages["/api/ps"] = {"models": [{"name": "m:latest", "context_length": 32768}]}
    served(LONG_VAULT, setting).run()
    body = bodies(ollama)[0]
    assert chars(body) / 3 > 4096 - 1000
    assert body["options"].get("num_ctx") == (32768 if setting else None)


def test_a_prompt_that_ollama_refuses_or_that_leaves_no_room_is_too_long(ask, ollama):
    ollama.raw.append((400, {"error": "the input length exceeds the context length"}))
    ollama.model.script.append(Answer("{", "length", 4000, 96))
    for _ in range(2):
        with pytest.raises(TooLongError):
            ask()


@pytest.mark.parametrize(("window", "kept"), [(4096, 4096), (4096, 2050), (2048, 2048)])
def test_a_reply_to_a_cut_prompt_is_never_accepted(served, server, monkeypatch, window, kept):
    monkeypatch.setattr("notesync.summarize.selection.FULL_TOKENS", 8000)  # well past each window

    def cutting(prompt):
        text = server.model.usual(prompt)
        return Answer(text, "", kept, 5) if len(prompt.user) // 3 > window else text

    server.model.always = cutting
    world = served(LONG_VAULT, "context_tokens = 100_000")
    writes = world.run().writes
    whole = [prompt for prompt in server.model.prompts if len(prompt.user) // 3 <= window]
    assert 0 < len(writes) <= len(whole) < len(server.model.prompts)
    assert world.verdict().cause == Cause.MATCHES


def test_a_count_that_fills_a_window_by_chance_shortens_no_prompt(served, server, monkeypatch):
    monkeypatch.setattr("notesync.summarize.selection.FULL_TOKENS", 6000)  # so that it may be true
    server.model.script.append(lambda prompt: Answer(server.model.usual(prompt), "", 4096, 5))
    assert CLIENT in served(LONG_VAULT, "context_tokens = 100_000").run().writes
    first, second, *_ = bodies(server)
    assert chars(second) > chars(first)


def test_lm_studio_may_give_the_reply_as_reasoning(ask, server):
    server.raw.append(completion(content="", reasoning_content="{}"))
    assert ask() == "{}"


def test_vllm_gets_a_smaller_reply_and_then_a_smaller_prompt(served, server):
    said = {"message": "This model's maximum context length is 2048 tokens."}
    server.rule = lambda body: chars(body) / 4 + body["max_tokens"] > 2048 and (400, said)
    world = served(LONG_VAULT)
    assert CLIENT in world.run().writes
    first, *_, last = bodies(server)
    assert (last["max_tokens"] < first["max_tokens"], chars(last) < chars(first)) == (True, True)


@pytest.mark.parametrize(
    ("provider", "model", "sign", "message"),
    [
        (
            "openai",
            "deepseek-chat",
            '"json_schema"',
            "This response_format type is unavailable now",
        ),
        ("openai", "gemini-2.5-flash", "enum", "The schema has too many states for serving."),
        ("openai", "m", "temperature", "'temperature' does not support 0 with this model."),
        ("openai", "qwen3", "reasoning_effort", "Unrecognized argument: reasoning_effort"),
        ("openai", "m", '"max_tokens', "Unsupported. Use 'max_completion_tokens' instead."),
        ("openai", "o3", "25000", "max_tokens is too large: 25000."),
        ("anthropic", "m", "effort", "This model does not support the effort parameter."),
    ],
)
def test_an_option_that_is_refused_is_left_out_from_then_on(
    ask, server, provider, model, sign, message
):
    server.rule = refusing(sign, message)
    assert ask(model, provider=provider) == ask(model, provider=provider) == "Hi."
    assert (len(server.requests), len(ask.calls)) == (3, 2)
    assert "ids" in json.dumps(bodies(server)[-1])  # the shape is still asked for


def test_thinking_that_shows_only_in_the_total_is_billed(ask, server):
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 900}
    server.raw.append(completion(usage, content="Hi."))
    ask()
    assert ask.calls[0].tokens_out == 800


def test_a_write_to_the_cache_costs_more(ask, server):
    for written in (0, 1000):
        usage = {"prompt_tokens": 1000, "prompt_tokens_details": {"cache_write_tokens": written}}
        server.raw.append(completion(usage, content="Hi."))
        ask("gpt-5.6")
    assert ask.calls[1].cost_usd == pytest.approx(ask.calls[0].cost_usd * 1.25)


def test_a_thinking_model_has_room_and_low_effort(ask, server):
    ask("gpt-5-mini")
    ask("claude-haiku-5-5", provider="anthropic", workspace_id="wrkspc_1")
    ask("claude-haiku-4-5", provider="anthropic")
    gpt, new, old = bodies(server)
    assert (gpt["max_tokens"], gpt["reasoning_effort"]) == (25_000, "low")
    assert "temperature" not in gpt
    assert [body["output_config"].get("effort") for body in (new, old)] == ["low", None]
    assert server.requests[1]["headers"]["anthropic-workspace-id"] == "wrkspc_1"
    assert not any(map(thinks, ["gpt-4o-mini", "claude-haiku-4-5", "llama3.2", "gpt-5-chat"]))


def test_a_refusal_keeps_its_reason_in_both_protocols(ask, server):
    server.raw.append(completion(content=None, refusal="Not this."))
    details = {"type": "refusal", "explanation": "Not this."}
    server.raw.append((200, {"content": [], "stop_reason": "refusal", "stop_details": details}))
    for provider in ("openai", "anthropic"):
        with pytest.raises(RefusedError, match="Not this"):
            ask(provider=provider)


def test_init_offers_the_models_that_ollama_runs_here(ollama, tmp_path, monkeypatch, capsys):
    answers = ["local", "2"]
    monkeypatch.setattr(typer, "prompt", lambda *_, **__: answers.pop(0))
    ProviderDialogue(tmp_path, True, ollama.url + "/v1").choose("", "", "")
    assert "these models:\n  1. small:3b\n  2. big:8b\nChecking" in capsys.readouterr().out
    assert read_account() == Account("openai", "big:8b", base_url=ollama.url + "/v1")


def test_init_says_when_there_is_no_ollama_or_no_model(server, tmp_path):
    dialogue = ProviderDialogue(tmp_path, False, server.url)
    with pytest.raises(NotesyncError, match="No Ollama answers"):
        dialogue.choose("local", "", "")
    server.pages["/api/tags"] = {"models": []}
    with pytest.raises(NotesyncError, match="ollama pull"):
        dialogue.choose("local", "", "")
    assert read_account() == Account()
