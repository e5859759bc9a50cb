"""A line that may be about a subject goes to the model alone, and causes no loop."""

import json

import pytest

from notesync.health.loops import find_loop
from notesync.report.prep import prep
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, Effect

GRACE = "People/Grace Lindqvist.md"
KEEP_ALL = json.dumps({"headline": 1, "keep": [1, 2], "points": []})


def test_the_model_gets_it_marked_and_with_what_it_continues(make_world):
    world = make_world({**BASE_VAULT, DAILY: "- Orlen paid at last\n- they want rye\n- gym\n"})
    assert world.run().calls[0] == CLIENT
    sent = world.everything_sent()
    assert 'possible="Orlen">Orlen paid at last<' in sent and "Leave out what is not" in sent
    assert 'under="Orlen paid at last"' in sent and "gym" not in sent
    assert [feed.sure for feed in world.why().sources if feed.path == DAILY] == [False, False]


def test_the_digest_the_open_items_and_prep_know_nothing_of_it(make_world):
    day = "Rang Orlen, they cancel.\n\n- [ ] Chase Orlen 📅 2031-03-01\n"
    world = make_world({**BASE_VAULT, DAILY: day}, account="")
    assert world.run().writes == []
    found = prep(world.vault, CLIENT)
    assert (found.last_contact, found.you_owe) == (None, [])


def test_a_diarys_other_entries_cost_no_call(make_world):
    world = make_world({**BASE_VAULT, DAILY: "Orlen paid.\n\nMy knee hurts.\n\n- gym\n"})
    world.run()
    world.append(DAILY, "\nSlept badly.\n")
    world.edit(DAILY, "knee", "hip")
    assert world.run() == NOTHING
    assert not any(word in world.everything_sent() for word in ("knee", "gym"))


def test_calls_that_find_it_irrelevant_are_no_loop(make_world):
    world = make_world({GRACE: "A buyer of rye.\n"})
    world.run()
    world.model.always = lambda _: KEEP_ALL
    for day in range(20):
        world.write(f"Notes/{day}.md", f"Grace period {day} for the parking fine.\n")
        assert world.wait(hours=5) == Effect([GRACE], [])
    assert not find_loop(world.vault) and world.restart() == NOTHING


def test_a_model_may_find_nothing_to_say_of_a_subject_that_has_only_such_lines(make_world):
    world = make_world({GRACE: "", "Notes/Tax.md": "Grace period for the fine.\n"})
    world.model.always = lambda _: '{"points":[],"headline":{"sources":["1"],"text":""}}'
    assert world.run(4000) == Effect([GRACE], [])
    assert world.verdict(GRACE).state == "fresh" and world.restart() == NOTHING


@pytest.mark.parametrize(("notes", "is_clue"), [(20, True), (40, False)])
def test_a_word_that_is_all_over_the_vault_is_no_clue(make_world, notes, is_clue):
    files = {f"Tips/{n}.md": f"Zettlo has shortcut {n}.\n" for n in range(notes)}
    world = make_world({**files, "Projects/Zettlo sync.md": "A plan.\n"}, account="")
    world.run()
    assert len(world.sources("Projects/Zettlo sync.md")) == 1 + notes * is_clue


def test_the_facts_of_the_labelled_stories_are_in_a_source_at_their_step(public_data, make_world):
    found = []
    for story in map(json.loads, (public_data / "cases/stories.jsonl").read_bytes().splitlines()):
        world = make_world(story["files"], account="", start="2028-01-01 09:00")
        for step in story["steps"]:
            for path, text in step["write"].items():
                world.delete(path) if text is None else world.write(path, text)
            world.vault.look(None)
            said = " ".join(world.sources(story["subject"]))
            found += [(each["quote"], each["quote"] in said) for each in step.get("must", ())]
        world.stop()
    missed = [quote for quote, is_there in found if not is_there]
    print(f"{len(found) - len(missed)} of {len(found)}; missed: {missed}")
    assert len(missed) <= len(found) * 0.05
