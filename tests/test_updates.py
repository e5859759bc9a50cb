"""An update sends what is new. A full pass sends all that fits."""

import json

import pytest

from notesync.summarize.providers import ProviderError
from tests.model import reply, sources_in
from tests.world import BASE_VAULT, CLIENT, DAILY, ONE_CALL_ONE_WRITE

DAYS = {
    f"Journal/2031-01-{day:02}.md": f"On day {day} [[Orlen Bakery]] " + "baked and baked. " * 12
    for day in range(1, 31)
}


@pytest.fixture
def world(make_world):
    world = make_world({**BASE_VAULT, **DAYS})
    world.run()
    return world


def sent(world):
    return list(sources_in(world.model.prompts[-1]).values())


def test_an_update_sends_little_and_declares_the_rest(world):
    assert len(sent(world)) == 33
    world.append(DAILY, "\n[[Orlen Bakery]] bought an oven.\n")
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "Orlen Bakery bought an oven." in sent(world)
    assert len(sent(world)) < 12
    left_out = 34 - len(sent(world))
    assert f"left out {left_out} sources" in world.model.prompts[-1].user
    assert world.why().last.left_out == left_out


def test_an_update_never_keeps_a_claim_whose_source_is_gone(world):
    def stubborn(prompt):
        return reply(
            prompt,
            "They bought a mixer." if "mixer" in prompt.user else "All is well.",
            "They bought a mixer.",
        )

    world.append(DAILY, "\n[[Orlen Bakery]] bought a mixer.\n")
    world.model.script.append(stubborn)
    world.run()
    world.model.script.append(stubborn)
    world.edit(DAILY, "bought a mixer", "rang")
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "mixer" not in world.model.prompts[-1].user
    assert "mixer" not in world.summary()


def test_nor_one_whose_sentence_is_cut_out_of_a_passage(world):
    def keeps_the_lawsuit(prompt):
        return reply(prompt, "The landlord is suing them.")

    world.append(DAILY, "\nQuoted [[Orlen Bakery]] for an oven. The landlord is suing them.\n")
    world.model.script.append(keeps_the_lawsuit)
    world.run()
    assert "landlord" in world.summary()
    world.edit(DAILY, " The landlord is suing them.", "")
    world.model.script.append(keeps_the_lawsuit)
    assert world.run().calls == [CLIENT, CLIENT]
    assert "landlord" not in world.model.prompts[-2].user
    assert "landlord" not in world.summary()


def answer(headline, keep=(), points=()):
    """An update. A headline or point in words cites the last source."""

    def answering(prompt):
        def claim(said):
            return said if isinstance(said, int) else {"text": said, "sources": [last]}

        last = list(sources_in(prompt))[-1]
        return json.dumps(
            {"headline": claim(headline), "keep": keep, "points": [*map(claim, points)]}
        )

    return answering


def lines(world):
    return world.summary().splitlines()[1:]


def test_lines_kept_by_number_stay_the_same_to_the_byte(world):
    before = lines(world)
    world.append(DAILY, "\n[[Orlen Bakery]] bought an oven.\n")
    world.model.script.append(answer("They bought an oven.", keep=[4, 2, 99]))
    assert world.run() == ONE_CALL_ONE_WRITE
    assert lines(world)[:3] == ["> **They bought an oven.**", before[3], before[1]]


def test_every_source_behind_a_removed_claim_is_sent_again(make_world):
    rent, opening = "Journal/2030-12-01.md", "Journal/2030-12-02.md"
    old = {rent: "[[Orlen Bakery]] rent is $900.\n", opening: "[[Orlen Bakery]] opens 3 May.\n"}
    world = make_world({**BASE_VAULT, **DAYS, **old})
    both = {"text": "The rent is $900, and it opens 3 May.", "sources": ["3", "4"]}
    headline = {"text": "They bake rye bread.", "sources": ["2"]}
    world.model.script.append(json.dumps({"headline": headline, "points": [both]}))
    world.run()
    assert both["text"] in world.summary()
    world.edit(rent, "900", "950")
    world.run()
    assert "Orlen Bakery opens 3 May." in sent(world)
    assert len(sent(world)) < 12


def test_a_claim_that_calls_a_ticked_task_open_is_not_offered_or_accepted(make_world):
    world = make_world()
    said = {
        "text": "They bake rye bread, and the quote is still to be sent.",
        "sources": ["2", "3"],
    }
    draft = json.dumps({"headline": {"text": "All is well.", "sources": ["2"]}, "points": [said]})
    world.model.script.append(draft)
    world.run()
    world.model.script.append(draft)
    assert "still to be sent" in world.summary()
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "still to be sent" not in world.model.prompts[-1].user + world.summary()


def test_an_age_out_that_keeps_everything_writes_nothing(world):
    world.model.script.append(answer(1, keep=[2, 3, 4, 5, 6]))
    assert world.wait(days=8) == ([CLIENT], [])
    assert "Today is Wed 2031-03-12" in world.model.prompts[-1].user


def test_an_age_out_that_adds_a_negation_is_written(make_world):
    world = make_world({**BASE_VAULT, DAILY: "[[Orlen Bakery]] asked about the quote.\n"})
    world.model.script.append(lambda prompt: reply(prompt, "The quote has been sent."))
    world.run()
    world.model.script.append(lambda prompt: reply(prompt, "The quote has not been sent."))
    assert world.wait(days=8).writes == [CLIENT]
    assert "has not been sent" in world.summary()


def test_the_first_new_point_can_be_the_headline(world):
    old = lines(world)[0].strip("> *")
    world.append(DAILY, "\n[[Orlen Bakery]] bought an oven.\n")
    world.model.script.append(answer(0, keep=[1], points=["They bought an oven."]))
    assert world.run() == ONE_CALL_ONE_WRITE
    assert lines(world)[0] == "> **They bought an oven.**"
    assert old in lines(world)[1]


@pytest.mark.parametrize(("old", "new", "kept"), [("18.5k", "18.7k", 1), ("3/14", "4/14", 0)])
def test_a_corrected_figure_takes_away_only_the_claim_that_had_it(make_world, old, new, kept):
    claims = "The quote is 18,500.", "It is due on March 14."
    world = make_world({**BASE_VAULT, DAILY: "[[Orlen Bakery]] quote 18.5k, due 3/14 sharp\n"})
    world.model.script.append(lambda prompt: reply(prompt, *claims))
    world.run()
    world.edit(DAILY, old, new)
    world.run()
    asked = world.model.prompts[1].user
    assert claims[kept] in asked
    assert claims[1 - kept] not in asked
    assert 'was="Orlen Bakery quote 18.5k, due 3/14 sharp"' in asked


SEVEN = (
    "The oven arrived.",
    "The shelves are painted.",
    "The sign hangs outside.",
    "Their old miller retires on 20 March.",
    "The van costs $9,000.",
    "Piet runs the night shift, and the flour is organic.",
    "Nobody knows who owns the recipes.",
)


@pytest.fixture
def crowded(make_world):
    """A summary with no room left, of notes that an update does not send again."""
    notes = {f"Journal/2030-12-{20 - n}.md": f"[[Orlen Bakery]] {s}\n" for n, s in enumerate(SEVEN)}
    world = make_world({**BASE_VAULT, **DAYS, **notes})
    world.model.script.append(lambda prompt: reply(prompt, *SEVEN))
    world.run()
    return world


def told(world):
    return [line.strip(">*- ").partition(" ([[")[0] for line in lines(world) if "." in line]


def after_news(world, reply):
    world.append(DAILY, "\n[[Orlen Bakery]] bought a mixer.\n")
    world.model.script.append(reply)
    world.run()
    return world.model.prompts[1].user


def test_the_model_ranks_what_it_keeps_and_the_last_makes_room(crowded):
    asked = after_news(crowded, answer("They bought a mixer.", keep=[7, 4, 6, 5, 1, 3, 2]))
    assert "If there is no room for all" in asked
    assert told(crowded)[1:] == [SEVEN[n - 1] for n in (7, 4, 6, 5, 1, 3)]


@pytest.mark.parametrize(("line", "is_saved"), [(6, True), (5, False), (9, False)])
def test_a_part_of_an_old_line_is_checked_by_that_lines_sources(crowded, line, is_saved):
    text = "Piet runs the night shift." if is_saved else "Piet is 41."
    part = {"text": text, "sources": [f"old {line}"]}
    asked = after_news(crowded, json.dumps({"headline": 1, "points": [part], "keep": [2]}))
    assert '"old N"' in asked
    assert asked.count("Piet") == 1
    assert (f"{part['text']} ([[2030-12-15]])" in crowded.summary()) == is_saved
    assert ("Piet" in crowded.summary()) == is_saved


def test_the_next_call_is_told_of_a_tick(crowded):
    crowded.tick_task()
    assert crowded.run().calls == []
    assert "is closed now" in after_news(crowded, None)


@pytest.mark.parametrize("is_reviewed", [True, False])
def test_a_line_outlasts_an_edit_of_its_source_only_where_a_reviewer_checks(
    make_world, is_reviewed
):
    files = {**BASE_VAULT, DAILY: "[[Orlen Bakery]] has paid the bill.\n"}
    world = make_world(files, settings=f"[kinds.client]\nreview = {str(is_reviewed).lower()}\n")
    world.model.script.append(lambda prompt: reply(prompt, "The bill is settled."))
    world.run()
    world.edit(DAILY, "has paid", "has not paid")
    world.run()
    assert ("settled" in world.model.prompts[1].user) == is_reviewed


def test_old_lines_carry_their_dates_and_a_new_point_can_stand_among_them(crowded):
    def between_them(prompt):
        point = {"text": "They bought a mixer.", "sources": [*sources_in(prompt)][-1:], "after": 2}
        return json.dumps({"points": [point], "keep": [2, 3], "headline": 1})

    assert f'<old n="2" date="2030-12-19">{SEVEN[1]}<' in after_news(crowded, between_them)
    assert told(crowded) == [*SEVEN[:2], "They bought a mixer.", SEVEN[2]]


def test_a_line_whose_only_source_is_deleted_leaves_while_no_call_can_be_made(crowded):
    crowded.model.always = ProviderError("Down.")
    crowded.delete("Journal/2030-12-16.md")
    assert crowded.run(4000).writes == [CLIENT]
    assert told(crowded) == [line for line in SEVEN if "van" not in line]
