"""Code states the tasks, so they are true with no call, budget or provider."""

import pytest

from notesync.causes import Cause
from notesync.summarize.providers import ProviderError
from tests.model import reply
from tests.reading.shelf import Shelf
from tests.world import (
    BASE_VAULT,
    CLIENT,
    DAILY,
    NOTHING,
    ONE_CALL_ONE_WRITE,
    WITH_MODEL,
    WRITE_ONLY,
)

NEWS = "Meetings/Kickoff.md"
ITEM = "> - ☐ Send quote to Orlen Bakery ([[2031-03-04]])"


def telling(headline="Orlen Bakery wants a second oven.", *points):
    return lambda prompt: reply(prompt, headline, *points)


@pytest.fixture
def summarized(make_world):
    def make(files=(), says=None, **options):
        news = {NEWS: "Orlen Bakery wants a second oven.\n"}
        world = make_world({**BASE_VAULT, **news, **dict(files)}, **options)
        world.model.always = says or telling("They bake rye bread.", "They want a second oven.")
        assert world.run() == ONE_CALL_ONE_WRITE
        return world

    return make


def test_a_tick_rewrites_the_items_with_no_call_and_the_next_call_sees_it(summarized):
    world = summarized()
    story = world.summary().partition("-->")[2].partition(ITEM)[0]
    assert "second oven" in story and ITEM in world.summary()
    world.tick_task()
    assert world.run() == WRITE_ONLY
    assert story in world.summary() and "☐" not in world.summary()
    assert world.outcomes() == ["changed", "no call"]
    assert world.why().last.call.outcome == "no call"
    assert world.status().calls.total == 2
    assert world.restart() == NOTHING
    world.append(NEWS, "\nOrlen Bakery gave notice.\n")
    assert world.run().calls[0] == CLIENT
    assert 'state="done"' in world.model.prompts[1].user


def test_the_state_can_be_lost_after_a_tick(summarized):
    world = summarized()
    world.tick_task()
    world.run()
    world.lose_state()
    assert world.run() == NOTHING


WORDLESS = {
    "a word made a link": lambda world: world.edit(NEWS, "Orlen Bakery", "[[Orlen Bakery]]"),
    "a task rolled over": lambda world: world.rename(DAILY, "Journal/2031-03-05.md"),
    "a task copied": lambda world: world.write("Journal/2031-03-05.md", BASE_VAULT[DAILY]),
    "a note renamed": lambda world: world.rename(NEWS, "Meetings/First talk.md"),
    "a new task": lambda world: world.append(DAILY, "\n- [ ] Ring [[Orlen Bakery]]\n"),
}


@pytest.mark.parametrize("change", WORDLESS)
def test_a_change_that_leaves_the_story_alone_costs_no_call(summarized, change):
    world = summarized()
    WORDLESS[change](world)
    assert world.run().calls == []
    assert world.verdict().state == "fresh"
    assert ("[[First talk]]" in world.summary()) == (change == "a note renamed")
    assert world.restart() == NOTHING


@pytest.mark.parametrize(
    "said",
    ["\n    - they cancel the pilot", "\n\n    They cancel the pilot.", ": they cancel the pilot"],
)
def test_what_was_said_under_a_task_or_came_of_it_is_news(summarized, said):
    world = summarized()
    world.tick_task()
    world.edit(DAILY, "Bakery]]", f"Bakery]]{said}")
    assert world.run().calls[0] == CLIENT


def test_a_task_with_a_second_clause_is_ticked_for_free_too(summarized):
    world = summarized({DAILY: "- [ ] Ring [[Orlen Bakery]] - ask about the flour\n"})
    world.tick_task()
    assert world.run() == WRITE_ONLY


def test_a_citation_follows_a_note_that_gets_its_old_name_back(summarized):
    world = summarized()
    for old, new in (("Kickoff", "Talk"), ("Talk", "Kickoff")):
        world.rename(f"Meetings/{old}.md", f"Meetings/{new}.md")
        assert world.run() == WRITE_ONLY
        assert f"[[{new}]]" in world.summary()


def test_a_kind_with_its_own_request_calls_on_every_change(summarized):
    world = summarized(settings='[kinds.client]\nrequest = "List what is open."\n')
    assert "☐" not in world.summary()
    world.tick_task()
    assert world.run().calls == [CLIENT]


@pytest.mark.parametrize("trouble", ["no budget", "provider down"])
def test_items_stay_true_while_the_story_waits_for_a_call(summarized, trouble):
    world = summarized()
    if trouble == "no budget":
        world.set_account(WITH_MODEL + "[budget]\ncalls = 2\n")
    else:
        world.model.always = ProviderError("Down.")
    world.append(NEWS, "\nOrlen Bakery gave notice.\n")
    world.run()
    world.tick_task()
    assert world.run().writes == [CLIENT]
    assert "☐" not in world.summary() and "second oven" in world.summary()
    assert world.verdict().cause in (Cause.BUDGET_SPENT, Cause.PROVIDER_PAUSED)
    world.edit(DAILY, "[x]", "[ ]")
    assert world.run().writes == [CLIENT]
    assert ITEM in world.summary()


def test_a_claim_on_a_task_that_was_ticked_goes_before_the_call(world):
    world.set_account(WITH_MODEL + "[budget]\ncalls = 1\n")
    world.tick_task()
    assert world.run() == WRITE_ONLY
    assert "Things stand" not in world.summary() and "rye bread" in world.summary()


def test_the_next_few_are_listed_by_due_date_and_are_no_tasks_of_the_note(summarized):
    tasks = "".join(f"- [ ] Job {n} for [[Orlen Bakery]] 📅 2031-03-0{n}\n" for n in (9, 2, 6, 8))
    world = summarized({"Plan.md": tasks})
    assert [line for line in world.summary().split("\n") if "☐" in line] == [
        "> - ☐ Job 2 for Orlen Bakery · overdue since 2031-03-02 ([[Plan]])",
        "> - ☐ Job 6 for Orlen Bakery · due 2031-03-06 ([[Plan]])",
        "> - ☐ Job 8 for Orlen Bakery · due 2031-03-08 ([[Plan]])",
        "> - ☐ and 2 more",
    ]
    unmarked = world.read(CLIENT).replace("notesync:", "")
    assert not any(source.task for source in Shelf({CLIENT: unmarked}).sources())


@pytest.mark.parametrize(
    ("said", "due"),
    [
        ("Die Bäckerei ist mit dem Ofen nicht zufrieden.", "fällig am 2031-04-01"),
        ("You met the owner, met her son and met their cook.", "due 2031-04-01"),
        ("ベーカリーは二台目のオーブンを希望。", "→ 2031-04-01"),
    ],
)
def test_items_are_in_the_language_of_the_story(summarized, said, due):
    files = {CLIENT: said, DAILY: "- [ ] [[Orlen Bakery]] 📅 2031-04-01\n"}
    assert due in summarized(files, telling(said)).summary()


def test_a_brief_with_the_same_sources_gets_the_new_date_with_no_call(make_world):
    files = {CLIENT: "Bakers.\n", "Plan.md": "- [ ] Ring [[Orlen Bakery]] 📅 2031-03-01\n"}
    world = make_world(files, settings='[kinds.brief]\nnote = "Brief.md"\n')
    world.run()
    assert "**2031-03-04: " in world.summary("Brief.md")
    assert world.wait(days=1) == ([], ["Brief.md"])
    assert "**2031-03-05: " in world.summary("Brief.md")
