"""What follows from a reply that is cut off, a refusal and a bad request."""

import subprocess
import sys

from notesync.config.account import Account
from notesync.report.estimate import estimate
from notesync.summarize.providers import Answer, CallError
from tests.model import subject_of
from tests.world import BASE_VAULT, CLIENT, NOTHING, WITH_MODEL

CLIENTS = {f"Clients/Firm {letter}.md": "They sell hats.\n" for letter in "ABCDEFGH"}


def test_a_reply_that_is_cut_off_gets_more_room(make_world):
    world = make_world()
    world.model.always = lambda p: Answer("", "max_tokens", 9, 9) if p.max_tokens < 9000 else None
    assert world.run() == ([CLIENT, CLIENT], [CLIENT])


def test_more_room_stays_within_the_budget(make_world):
    world = make_world(account=WITH_MODEL + "[budget]\nusd = 0.003")
    world.model.script.extend([Answer("", "max_tokens", 9, 9)] * 2)
    assert world.run(1000).writes == [CLIENT]
    first, *later = (prompt.max_tokens for prompt in world.model.prompts)
    assert first < min(later) <= max(later) < 0.001 / world.model.usd_per_token


def test_a_refusal_is_not_retried_until_the_user_asks(make_world):
    world = make_world()
    world.model.script.append(Answer("I will not discuss rye.", "refusal", 9, 9))
    assert world.run() == ([CLIENT], [])
    assert world.wait(days=3) == NOTHING
    assert "not tried again. The model refused: I will not discuss rye." in world.verdict().detail
    assert world.ask("retry").writes == [CLIENT]


def test_the_same_400_for_several_subjects_pauses_the_provider_and_parks_none(make_world):
    world = make_world(CLIENTS)
    world.model.always = lambda _: CallError(f"No (req_{len(world.model.prompts)}).", is_400=True)
    world.run(6 * 3600)
    assert "several subjects" in world.vault.pause.reason
    assert len(world.model.prompts) < 20
    world.model.always = None
    assert sorted(world.wait(hours=1).writes) == sorted(CLIENTS)


def test_one_subjects_400_pauses_nobody(make_world):
    world = make_world({**BASE_VAULT, **CLIENTS})
    bad = CallError("No.", is_400=True)
    world.model.always = lambda prompt: bad if subject_of(prompt) == "Orlen Bakery" else None
    assert sorted(world.run(6 * 3600).writes) == sorted(CLIENTS)
    assert (world.vault.pause, world.verdict().state) == (None, "parked")


def test_the_estimate_counts_thinking(world, monkeypatch):
    monkeypatch.setattr("notesync.report.estimate.price", lambda _, __, answer: answer.tokens_out)
    plain, thinking = (
        estimate(world.vault, [CLIENT], Account("anthropic", model)).cost_usd
        for model in ("claude-haiku-4-5", "claude-haiku-5-5")
    )
    assert thinking == plain + 2 * 500


def test_the_digest_touches_no_network(make_world):
    world = make_world(account="")
    program = """
import os, sys
from notesync.cli import main
NETWORK = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")
def refuse(event, _):
    # Windows makes a socket pair, with which a run wakes itself, by connecting to itself.
    if event in NETWORK and "socketpair" not in sys._getframe(1).f_code.co_name:
        os._exit(9)
sys.addaudithook(refuse)
vault = sys.argv[1]
for command in (["init", "--yes"], ["run", "--once"], ["status"]):
    sys.argv[1:] = [*command, "--vault", vault]
    try:
        main()
    except SystemExit as end:
        assert not end.code
"""
    subprocess.run([sys.executable, "-c", program, world.root], check=True, capture_output=True)
    assert "Send quote" in world.summary()
