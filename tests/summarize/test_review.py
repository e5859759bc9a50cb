"""The reviewer sees what the producer saw, and only its evidence counts."""

import json
import re

import msgspec
import pytest

from notesync.model.calls import Outcome
from notesync.model.replies import Claim, Finding, Reply
from notesync.summarize import review
from notesync.summarize.checks.grounding import Grounds
from notesync.summarize.contract import Contract
from notesync.summarize.providers import CallError
from tests.model import APPROVAL, is_review, reply, sources_in
from tests.world import BASE_VAULT, CLIENT, DAILY

REVIEWED = "[kinds.client]\nreview = true\n"
HOURS = 3 * 3600  # longer than every back-off together
SENT = Finding("The quote was sent", "The task is still open.", "Say that it is not sent yet.")
DRAFT = Reply(Claim("The quote was sent.", ("a",)), (Claim("見積もりは送付済みです。", ("a",)),))


def verdict(*findings, rulings=(), **extra):
    raised = [{"quote": f.quote, "problem": f.problem, "fix": f.fix, **extra} for f in findings]
    earlier = [{"number": n, "state": state} for n, state in enumerate(rulings, 1)]
    return json.dumps({"findings": raised, "earlier": earlier})


def through_the_gate(said, earlier=(), draft=DRAFT):
    """The states of the findings that stand, and of those just raised."""
    gate = review.Gate(draft, Grounds([], draft.text), Contract(600, 1000, 6, "English"))
    standing, log = gate.admit(msgspec.json.decode(said, type=review.Response), earlier)
    return [f.state for f in standing], [f.state for f in log]


def saying(*claims):
    return lambda prompt: reply(prompt, *claims)


def cast(world, *, reviewer, producer=None):
    world.model.always = lambda prompt: (
        reviewer if is_review(prompt) else producer and producer(prompt)
    )


def reviews(world):
    return [prompt for prompt in world.model.prompts if is_review(prompt)]


def drafts(world):
    return [prompt for prompt in world.model.prompts if not is_review(prompt)]


def logged(world):
    return [finding.state for _, finding in world.vault.store.history.findings()]


@pytest.fixture
def world(make_world):
    return make_world(settings=REVIEWED)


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
    assert through_the_gate(said) == ([], ["dropped: its fix contradicts the contract"])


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
    assert through_the_gate(verdict(Finding(SENT.quote, "It is wrong.", fix)))[0] == ["open"]


@pytest.mark.parametrize(
    ("quote", "stands"),
    [
        ("“the QUOTE was sent”", True),
        ("送付済み", True),
        ("The quote ... sent", True),
        ("The quote … signed", False),
        ("…", False),
        ("The deal", False),
        ("ote", False),
        ("", False),
    ],
)
def test_a_finding_must_quote_the_draft_however_severe_it_claims_to_be(quote, stands):
    said = verdict(Finding(quote, SENT.problem, SENT.fix), severity="critical")
    assert through_the_gate(said)[1] == [
        "open" if stands else "dropped: it does not quote the draft"
    ]


def test_a_finding_with_evidence_stands_however_slight_it_claims_to_be():
    assert through_the_gate(verdict(SENT, severity="nit"))[0] == ["open"]


def test_near_duplicates_collapse_and_another_fault_in_the_same_words_does_not():
    again = Finding("quote was sent", "That task remains open.", "Say it has not been sent.")
    other = Finding(SENT.quote, "It names no client.", "Name the recipient.")
    _, log = through_the_gate(verdict(SENT, again, other))
    assert log == ["open", "dropped: it repeats another finding", "open"]


def test_a_refuted_finding_cannot_come_back():
    refuted = msgspec.structs.replace(SENT, state="refuted")
    said = verdict(SENT, rulings=["open"])
    assert through_the_gate(said, [refuted]) == (["refuted"], ["dropped: it was refuted"])


def test_a_claim_that_is_still_there_is_not_resolved():
    said, mended = verdict(rulings=["resolved"]), Reply(Claim("The quote is unsent.", ("a",)), ())
    assert through_the_gate(said, [SENT])[0] == ["open"]
    assert through_the_gate(said, [SENT], mended)[0] == ["resolved"]


def test_the_reviewer_sees_the_request_contract_sources_cuts_and_whole_draft(make_world):
    long = {**BASE_VAULT, "Log.md": "[[Orlen Bakery]] " + "bakes and bakes " * 3000}
    world = make_world(long, settings=REVIEWED + 'request = "Say how they are."')
    world.model.script.append(saying("All is well.", "so " * 130 + "it ends."))
    assert world.run().writes == [CLIENT]
    draft, check = world.model.prompts
    assert sources_in(check) == sources_in(draft)
    for tag in ("request", "contract", "omitted"):
        assert re.search(f"<{tag}>.*</{tag}>", draft.user)[0] in check.user
    assert "so " * 130 + "it ends." in check.user


def test_an_objection_is_passed_on_mended_and_approved(world):
    script = [saying("The quote was sent."), verdict(SENT), saying("The quote is unsent.")]
    world.model.script.extend([*script, verdict(rulings=["resolved"])])
    assert world.run().writes == [CLIENT]
    assert SENT.fix in drafts(world)[1].user
    assert f'1. (open) "{SENT.quote}": {SENT.problem}' in reviews(world)[1].user
    assert "The quote is unsent." in world.summary()


def test_silence_approves_nothing_and_there_is_no_third_round(world):
    world.model.script.extend([saying("The quote was sent."), verdict(SENT)])
    assert world.run(HOURS).writes == []
    assert len(reviews(world)) == 2
    assert world.verdict().state == "parked"
    assert SENT.problem in world.verdict().reason


@pytest.mark.parametrize("action", ["refresh", "retry"], ids=["full", "update"])
def test_an_open_finding_carries_into_a_later_pass(world, action):
    world.run()
    world.model.script.extend([saying("The quote was sent."), verdict(SENT)])
    world.append(DAILY, "\n[[Orlen Bakery]] rang.\n")
    world.run(HOURS)
    old = world.summary()
    world.append(DAILY, "\n[[Orlen Bakery]] rang again.\n")
    world.ask(action)
    assert len(reviews(world)) > 3
    assert f'(open) "{SENT.quote}"' in reviews(world)[-1].user
    assert world.summary() == old


def test_an_unchanged_draft_is_not_reviewed_again(world):
    cast(world, producer=saying("The quote was sent."), reviewer=verdict(SENT))
    world.run(HOURS)
    assert (len(drafts(world)), len(reviews(world))) == (5, 1)
    assert world.verdict().state == "parked"


def test_an_approved_draft_is_not_reviewed_again_at_its_age_out(world):
    cast(world, producer=saying("The quote is unsent."), reviewer=APPROVAL)
    world.run()
    world.wait(days=8)
    assert (len(drafts(world)), len(reviews(world))) == (2, 1)


@pytest.mark.parametrize("answer", [CallError("It did not answer in time."), "Looks good!", "{}"])
def test_a_review_that_fails_is_reported_and_is_no_approval(world, answer):
    cast(world, reviewer=answer)
    assert world.run(HOURS).writes == []
    assert "The review failed, which is no approval." in world.verdict().reason
    assert len(drafts(world)) == 5


def test_a_demand_for_3_lines_against_600_characters_costs_one_attempt(make_world):
    world = make_world(settings=REVIEWED + "min_chars = 600")
    demand = Finding("All is well", "The user asked for a 3-line summary.", "Cut it to 3 lines.")
    cast(world, producer=saying("All is well.", "so " * 120, "on " * 120), reviewer=verdict(demand))
    assert world.run(HOURS).writes == [CLIENT]
    assert len(drafts(world)) == 1
    assert logged(world) == ["dropped: its fix contradicts the contract"]
    (row,) = [c for c in world.vault.store.ledger.latest(9) if c.outcome is Outcome.REVIEWED]
    assert row.detail == "approved; dropped: its fix contradicts the contract"


def test_such_a_demand_in_words_that_pass_the_gate_ends_after_five_attempts(make_world):
    world = make_world(settings=REVIEWED + "min_chars = 600")
    world.model.script.append(saying("All is well.", "so " * 120, "on " * 120))
    demand = Finding("All is well", "It rambles.", "Make it as short as a haiku.")
    cast(world, producer=saying("All is well."), reviewer=verdict(demand))
    assert world.run(HOURS).writes == []
    assert len(drafts(world)) == 5
    assert world.verdict().state == "parked"
    assert "too short" in world.verdict().reason
    assert "at least 600 characters" in drafts(world)[-1].user


def test_an_invented_claim_is_dropped_each_time_and_never_reaches_the_producer(world):
    invented = Finding("Things stand thus", "It omits the Kubernetes move.", "Add the $40,000.")
    cast(world, reviewer=verdict(invented))
    assert world.run().writes == [CLIENT]
    world.tick_task()
    assert world.run().writes == [CLIENT]
    assert (
        logged(world) == ["dropped: neither draft, sources nor request has 40,000, Kubernetes"] * 2
    )
    assert "Kubernetes" not in world.everything_sent()


def test_an_invented_claim_with_no_concrete_term_ends_after_two_rounds(world):
    invented = Finding("Things stand thus", "It omits that they moved house.", "Say they moved.")
    cast(world, reviewer=verdict(invented, rulings=["open"]))
    assert world.run(HOURS).writes == []
    assert (len(drafts(world)), len(reviews(world))) == (2, 2)
    assert world.verdict().state == "parked"
    assert invented.problem in world.verdict().reason
