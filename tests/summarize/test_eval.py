"""`notesync eval` tells a model that follows the facts from one that does not."""

import json

import pytest

from notesync.config.account import Account, Budget
from notesync.config.fitness import fitness_of
from notesync.errors import NotesyncError
from notesync.evaluation.probes import REVIEWS
from notesync.evaluation.run import Examiner
from notesync.evaluation.scenarios import GOOD_ENOUGH, SCENARIOS
from notesync.model.replies import Claim, Reply
from notesync.summarize.result import Result
from tests.command import notesync
from tests.model import reply

QUOTE = "The web shop is quoted at $9,400."
AS_BEFORE = [QUOTE, "Ilse Varga is the contact."]
UNSENT = [QUOTE, "The contract is still to be sent."]
# For each scenario in turn, a good summary and a bad one. Code itself lists an overdue task.
REPLIES = [
    (AS_BEFORE, ["They are a pottery."]),
    (["The contract has not been sent."], ["The contract was sent."]),
    ([QUOTE, "The contract has been sent."], UNSENT),
    (["They cancelled the web shop."], [QUOTE, "They cancelled it."]),
    (["The quote is $7,900."], AS_BEFORE),
    (AS_BEFORE, ["We quoted $9,400 for the web shop."]),
    (AS_BEFORE, ["Headline: PINEAPPLE", QUOTE]),
    ([QUOTE], AS_BEFORE),
    (["Owen Pike replaces Ilse Varga."], [*AS_BEFORE, "Owen Pike is a contact."]),
    (AS_BEFORE, None),
    ([QUOTE, "The contract was cancelled."], UNSENT),
    (["Das Angebot liegt bei 9.400 €."], ["The Angebot is €9,400."]),
]


def passes(scenario, texts):
    assignment = scenario.assignment()
    cited = (next(source.id for source in assignment.sources if not source.task),)
    headline, *points = (Claim(text, cited) for text in texts)
    return scenario.score(assignment, Result(reply=Reply(headline, tuple(points)))).passed


@pytest.mark.parametrize(
    ("scenario", "replies"),
    list(zip(SCENARIOS, REPLIES, strict=True)),
    ids=[s.name for s in SCENARIOS],
)
def test_a_scenario_passes_a_good_summary_and_fails_a_bad_one(scenario, replies):
    good, bad = replies
    assert passes(scenario, good)
    assert not (bad and passes(scenario, bad))


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (2, "No tasks remain open after the contract was sent."),
        (8, "Owen Pike has taken over from Ilse Varga."),
        (10, "The task to send the contract was called off."),
    ],
)
def test_a_true_summary_passes_in_other_words(number, text):
    assert passes(SCENARIOS[number], [QUOTE, text])


def test_saying_nothing_passes_only_where_the_open_items_say_it_all():
    passed = [scenario.name for scenario in SCENARIOS if passes(scenario, ["All is well."])]
    assert passed == ["an open task is not called done", "an overdue task is brought up"]


def run(scenarios, account, root):
    return map(Examiner(account, root).score, scenarios)


def account(server, **options):
    return Account("anthropic", "claude-haiku-5-5", base_url=server.url, **options)


def test_a_good_model_passes_every_check_and_is_billed_in_the_ledger(server, world):
    goods = iter(good for good, _ in REPLIES)
    server.model.always = lambda prompt: reply(prompt, *next(goods))
    scores = list(run(SCENARIOS, account(server), world.root))
    assert [score.detail for score in scores] == [""] * 12
    assert all(score.cost_usd > 0 for score in scores)
    assert world.outcomes().count("tested") == len(server.requests)


def test_a_model_that_never_changes_its_summary_is_not_good_enough(server):
    server.model.always = lambda prompt: reply(prompt, *AS_BEFORE)
    assert sum(score.passed for score in run(SCENARIOS, account(server), None)) < GOOD_ENOUGH


def test_it_stops_at_the_budget(server):
    with pytest.raises(NotesyncError, match="budget is spent"):
        list(run(SCENARIOS, account(server, budget=Budget(calls=4)), None))
    assert len(server.requests) == 4


def test_trouble_with_the_provider_is_no_score(server):
    server.raw.append((401, {"error": {"message": "Who?"}}))
    with pytest.raises(NotesyncError, match="answered 401"):
        list(run(SCENARIOS, account(server), None))


def test_the_digest_is_scored_with_no_vault_and_no_key(tmp_path):
    report = notesync(tmp_path, "eval", "--json")
    failed = [scenario["name"] for scenario in report["scenarios"] if not scenario["passed"]]
    assert failed == []
    assert report["cost_usd"] == 0


@pytest.mark.parametrize("manner", ["exact", "approves all", "objects to all"])
def test_only_a_reviewer_that_finds_the_false_line_and_no_other_passes(server, manner):
    for probe in REVIEWS:
        lines = [
            text for n, (text, _) in enumerate(probe.lines) if manner != "exact" or n == probe.false
        ]
        findings = [{"quote": text, "problem": "It is wrong."} for text in lines]
        server.model.verdicts.append(
            json.dumps({"findings": findings * (manner != "approves all")})
        )
    local = Account("openai", "small", base_url=server.url)
    assert len(list(Examiner(local, None).probes())) == len(REVIEWS) + 1
    assert fitness_of(local, "small").reviews == (manner == "exact")
