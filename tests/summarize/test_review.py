"""The reviewer sees every new line beside its sources, and only its evidence counts."""

import json
import re

import msgspec
import pytest

from notesync.config.fitness import Fitness, keep_fitness
from notesync.model.calls import Outcome
from notesync.model.replies import Claim, Finding
from notesync.report.text.status import status_lines
from notesync.summarize import review
from notesync.summarize.checks.grounding import Grounds
from notesync.summarize.contract import Contract
from notesync.summarize.providers import CallError
from tests.model import reply, sources_in
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, WITH_MODEL

HOURS = 3 * 3600  # longer than every back-off together
LOCAL = 'provider = "openai"\nmodel = "small"\nbase_url = "http://127.0.0.1:9/v1"\n'
SENT = Finding("The quote was sent", "The task is still open.", "Say that it is not sent yet.")
LINES = Claim("The quote was sent.", ("a",)), Claim("見積もりは送付済みです。", ("a",))
RYE, KEEP_ALL = "They bake rye bread.", '{"headline":1,"keep":[1,2]}'


def verdict(*findings, **extra):
    raised = [{"quote": f.quote, "problem": f.problem, "fix": f.fix, **extra} for f in findings]
    return json.dumps({"findings": raised})


def through_the_gate(said):
    grounds = Grounds([], " ".join(line.text for line in LINES))
    gate = review.Gate(LINES, grounds, Contract(600, 1000, 6, "English"))
    return [each.state for each in gate.judged(msgspec.json.decode(said, type=review.Response))]


def saying(*claims):
    return lambda prompt: reply(prompt, *claims)


def logged(world):
    return [finding.state for _, finding in world.vault.store.history.findings()]


def draft_of(asked):
    return asked.user.partition("<draft>")[2]


@pytest.fixture
def world(make_world):
    return make_world()


@pytest.mark.parametrize(
    ("problem", "fix"),
    [
        ("Too long.", "Cut it to 3 lines."),
        ("Too long.", "Rewrite as a single sentence."),
        ("Too long.", "Use no more than 50 words."),
        ("The request was for three short lines.", "Shorten it."),
        ("Too thin.", "Write at least 1,500 characters."),
        ("Too thin.", "Give 10 bullet points."),
        ("Cluttered.", "Remove the citations."),
        ("Hard to read.", "Format it as a table."),
        ("Wrong language.", "Translate it into French."),
    ],
)
def test_a_fix_that_contradicts_the_contract_is_dropped(problem, fix):
    said = verdict(Finding(SENT.quote, problem, fix))
    assert through_the_gate(said) == ["dropped: its fix contradicts the contract"]


@pytest.mark.parametrize(
    "fix",
    [
        "Add one sentence on the open task.",
        "Cut the headline to 10 words.",
        "Remove this from the headline.",
        "Say what is in the table.",
        "Write at least 2 sentences.",
        "Say that it is open, as table row 2 shows.",
        "Mark it as Pending, like source 37.",
        "",
    ],
)
def test_a_fix_that_the_contract_allows_stands(fix):
    assert through_the_gate(verdict(Finding(SENT.quote, "It is wrong.", fix))) == ["open"]


@pytest.mark.parametrize(
    ("quote", "stands"),
    [
        ("“the QUOTE was sent”", True),
        ("送付済み", True),
        ("The quote ... sent", True),
        ("The quote … signed", False),
        ("The quote was sent. 見積もりは送付済みです。", True),
        ("…", False),
        ("The deal", False),
        ("ote", False),
        ("", False),
    ],
)
def test_a_finding_must_quote_the_draft_however_severe_it_claims_to_be(quote, stands):
    said = verdict(Finding(quote, SENT.problem, SENT.fix), severity="critical")
    assert through_the_gate(said) == ["open" if stands else "dropped: it does not quote the draft"]


def test_a_finding_with_evidence_stands_however_slight_it_claims_to_be():
    assert through_the_gate(verdict(SENT, severity="nit")) == ["open"]


def test_the_reviewer_sees_the_request_contract_sources_cuts_and_whole_draft(make_world):
    long = {**BASE_VAULT, "Log.md": "[[Orlen Bakery]] " + "bakes and bakes " * 6000}
    world = make_world(long, settings='[kinds.client]\nrequest = "Say how they are."')
    world.model.script.append(saying("All is well.", "so " * 130 + "it ends."))
    assert world.run().writes[0] == CLIENT
    draft, check = world.model.prompts[0], world.model.reviews[0]
    assert sources_in(check) == sources_in(draft)
    for tag in ("request", "contract", "omitted"):
        assert re.search(f"<{tag}>.*</{tag}>", draft.user)[0] in check.user
    assert "so " * 130 + "it ends." in check.user


def test_an_objection_is_passed_on_mended_and_approved(world):
    world.model.script.extend([saying("The quote was sent."), saying("The quote is unsent.")])
    world.model.verdicts.append(verdict(SENT))
    assert world.run().writes == [CLIENT]
    assert SENT.fix in world.model.prompts[1].user
    assert "The quote is unsent." in draft_of(world.model.reviews[1]) + world.summary()
    assert world.restart() == NOTHING


@pytest.mark.parametrize("lines", [(RYE, "The quote was sent."), ("The quote was sent.", RYE)])
def test_after_one_repair_the_line_is_dropped_and_nothing_is_parked(world, lines):
    world.model.always, world.model.always_finds = saying(*lines), verdict(SENT)
    assert world.run(HOURS) == ([CLIENT, CLIENT], [CLIENT])
    assert f"**{RYE}**" in world.summary() and "was sent" not in world.summary()
    assert world.verdict().state == "fresh" and len(world.model.reviews) == 2
    assert SENT.problem[:-1] in world.why().last.call.detail


def test_kept_lines_are_reviewed_only_when_there_is_news(world):
    world.model.script.append(saying(RYE, "The rye is fine."))
    world.run()
    world.model.always = KEEP_ALL
    assert world.wait(days=8).calls == [CLIENT] and len(world.model.reviews) == 1
    world.append(DAILY, "\n[[Orlen Bakery]] gave up rye.\n")
    world.model.always_finds = verdict(Finding(RYE, "They gave it up.", "Drop it."))
    world.run()
    assert "gave up rye" in world.model.reviews[1].user and RYE not in world.summary()


@pytest.mark.parametrize("answer", [CallError("It did not answer in time."), "Looks good!", "{}"])
def test_a_review_that_fails_is_reported_and_is_no_approval(world, answer):
    world.model.always_finds = answer
    assert world.run(HOURS).writes == []
    assert "The review failed, which is no approval." in world.verdict().reason
    assert len(world.model.prompts) == 5


def test_a_budget_with_no_room_for_the_review_buys_no_draft(make_world):
    world = make_world(account=WITH_MODEL + "[budget]\ncalls = 1\n")
    assert world.run() == NOTHING
    assert "budget is too small" in world.verdict().reason


def test_a_demand_for_3_lines_against_600_characters_costs_one_attempt(make_world):
    world = make_world(settings="[kinds.client]\nmin_chars = 600")
    demand = Finding("All is well", "The user asked for a 3-line summary.", "Cut it to 3 lines.")
    world.model.always = saying("All is well.", "so " * 120, "on " * 120)
    world.model.always_finds = verdict(demand)
    assert world.run(HOURS) == ([CLIENT], [CLIENT])
    (row,) = [c for c in world.vault.store.ledger.latest(9) if c.outcome is Outcome.REVIEWED]
    assert row.detail == "approved; dropped: its fix contradicts the contract"


def test_an_invented_claim_is_dropped_and_never_reaches_the_writer(world):
    invented = Finding("Things stand thus", "It omits the Kubernetes move.", "Add the $40,000.")
    world.model.always_finds = verdict(invented)
    assert world.run() == ([CLIENT], [CLIENT])
    assert logged(world) == ["dropped: neither draft, sources nor request has 40,000, Kubernetes"]
    assert "Kubernetes" not in world.everything_sent()


def test_review_can_be_switched_off(make_world):
    world = make_world(settings="[kinds.client]\nreview = false\n")
    assert world.run().writes == [CLIENT] and world.model.reviews == []


def test_another_model_can_be_the_reviewer(make_world):
    world = make_world(account=WITH_MODEL + 'model = "small"\n[models]\nreviewer = "large"\n')
    world.run()
    assert [call.model for call in world.vault.store.ledger.latest(9)] == ["small", "large"]
    assert world.status().provider.unknown_kinds == []


@pytest.mark.parametrize("has_passed", [None, False, True])
def test_a_local_model_reviews_only_once_it_has_passed_the_probes(make_world, has_passed):
    world = make_world(account=LOCAL)
    if has_passed is not None:
        keep_fitness(world.vault.account, "small", Fitness(reviews=has_passed))
    assert world.run().writes == [CLIENT]
    said = " ".join(line.text for line in status_lines(world.status(), False))
    assert bool(world.model.reviews) == bool(has_passed) == ("not reviewed" not in said)


def test_a_model_that_misjudges_possible_sources_gets_none_and_no_call_for_one(make_world):
    world = make_world({**BASE_VAULT, "Log.md": "Orlen is a town.\n"}, account=LOCAL)
    keep_fitness(world.vault.account, "small", Fitness(False, judges_possible=False))
    world.run()
    before = world.summary().partition("\n")[2]
    world.append("Log.md", "\nOrlen has a harbour.\n")
    assert world.run().calls == [] and world.verdict().state == "fresh"
    assert "town" not in world.everything_sent() and world.summary().endswith(before)
    assert not world.status().provider.gets_possible_sources


def test_a_repair_does_not_quote_a_draft_of_a_source_that_is_gone(make_world):
    world = make_world({CLIENT: "Bakers.\n"}, account=WITH_MODEL + "[budget]\ncalls = 4\n")
    world.run()
    world.write("Log.md", "[[Orlen Bakery]] is closing.\n")
    world.model.script.append(saying("They are closing for good."))
    world.model.verdicts.append(verdict(Finding("closing for good", "Not said.", "Drop it.")))
    world.run(600)
    world.write("Log.md", "[[Orlen Bakery]] paid.\n")
    world.model.forget()
    assert world.wait(hours=25).calls and "closing" not in world.everything_sent()


def test_a_better_model_reads_the_possible_sources_at_its_first_call(make_world):
    log = "Orlen signed until June. " + "so on. " * 200
    world = make_world({CLIENT: "Bakers.\n", "Log.md": log}, account=LOCAL)
    keep_fitness(world.vault.account, "small", Fitness(False, judges_possible=False))
    world.run()
    assert "signed" not in world.everything_sent()
    world.set_account(WITH_MODEL)
    world.restart()
    world.append(CLIENT, "They rang.\n")
    world.run(4000)
    assert "signed" in world.everything_sent()
