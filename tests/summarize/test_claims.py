"""Each claim is judged by its own sources, and a bad one is dropped."""

import json

import pytest

from notesync.health.audit import audit
from tests.model import sources_in
from tests.summarize.stand_in import play_reply
from tests.world import BASE_VAULT, ONE_CALL_ONE_WRITE

NOTES = {
    "Journal/2031-02-03.md": "[[Orlen Bakery]] oven install starts Mar 12\n",
    "Journal/2031-02-10.md": "[[Orlen Bakery]] mixer $4,200, proofer $1,900. lease not signed\n",
    "Journal/2031-02-17.md": "[[Orlen Bakery]] might add a second van. Marta orders flour weekly, "
    "Piet runs night shifts\n",
    "Journal/2031-02-24.md": "[[Orlen Bakery]] oven install pushed, fitter ill\n",
}
HEADLINE = ("The oven install is delayed.", "pushed")


def draft(*claims):
    """A claim is its text, and then a word of each source that it cites."""

    def answer(prompt):
        sources = sources_in(prompt)
        headline, *points = (
            {"text": text, "sources": [n for n in sources for word in cited if word in sources[n]]}
            for text, *cited in claims
        )
        return json.dumps({"headline": headline, "points": points})

    return answer


def logged(world):
    return " ".join(call.detail for call in world.vault.store.ledger.latest(9))


@pytest.fixture
def world(make_world):
    return make_world({**BASE_VAULT, **NOTES})


@pytest.mark.parametrize(
    ("point", "why"),
    [
        (("The mixer costs $4,700.", "mixer"), 'do not have "4,700"'),
        (("The mixer is for Gregor.", "mixer"), 'do not have "Gregor"'),
        (("The mixer is dear.",), "must cite sources"),
        (("The mixer <!-- notesync:end -->", "mixer"), "not plain text"),
        (("The mixer is " + "so " * 150, "mixer"), "longer than 400"),
    ],
)
def test_a_bad_point_is_dropped_and_logged_and_the_rest_is_written(world, point, why):
    world.model.script.append(draft(HEADLINE, point, ("The lease is unsigned.", "lease")))
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "The lease is unsigned." in world.summary()
    assert point[0][:9] not in world.summary()
    assert why in logged(world)


def test_points_that_there_is_no_room_for_are_dropped(world):
    world.model.script.append(draft(HEADLINE, *((f"So it is, {n}.", "van") for n in range(8))))
    assert world.run() == ONE_CALL_ONE_WRITE
    assert world.summary().count("So it is") == 6
    assert "room for 6 points" in logged(world)


def test_a_source_that_a_claim_forgot_is_cited_for_it(world):
    world.model.script.append(draft(HEADLINE, ("The 12 March install is pushed back.", "pushed")))
    world.run()
    assert "pushed back. ([[2031-02-24]], [[2031-02-03]])" in world.summary()
    assert audit(world.vault).summaries.ungrounded == []


@pytest.mark.parametrize("label", ["Orlen Bakery", "Update"])
def test_the_first_point_leads_where_the_headline_is_only_a_label(world, label):
    world.model.script.append(draft((label, "rye"), HEADLINE))
    assert world.run() == ONE_CALL_ONE_WRITE
    assert f"**{HEADLINE[0]}**" in world.summary()


def test_a_term_of_another_source_never_refuses_the_headline(world):
    world.model.script.append(draft(("They may add a van on 12 March.", "van")))
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "**They may add a van on 12 March.**" in world.summary()


def test_code_lets_the_true_replies_of_a_capable_model_through(public_data, tmp_path):
    cases = map(json.loads, (public_data / "cases/replies.jsonl").read_bytes().splitlines())
    played = (play_reply(case, "true", tmp_path / str(n), None) for n, case in enumerate(cases))
    written = [is_written for claims in played for is_written in claims.values()]
    assert sum(written) >= 0.98 * len(written)
