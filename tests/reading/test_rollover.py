"""A task that is rolled over without the lead-in that said whose it is."""

import random

import pytest

from tests.git import repository
from tests.reading.test_changing_names import all_sources, from_scratch
from tests.world import CLIENT, NOTHING

TERN, ADA = "Clients/Tern.md", "People/Ada Brell.md"
CAST = {CLIENT: "Bread.\n", TERN: "Mugs.\n", ADA: "---\ncompany: '[[Orlen Bakery]]'\n---\nCFO.\n"}
OPEN, DONE = "- [ ] send SOW\n", "- [x] send SOW\n"
LED = "call w/ Orlen Bakery\n" + OPEN
BRIEF = '[kinds.brief]\nnote = "Brief.md"\nat = "07:00"\n'


def day(number):
    return f"Journal/2031-03-0{number}.md"


def states(world, subject=CLIENT):
    world.vault.look(None)
    return [source.task.progress for source in world.vault.sources(subject) if source.task]


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ([LED, OPEN, DONE], ["done"]),
        ([LED, "## Tasks\n- [x] Send SOW ✅ 2031-03-02"], ["done"]),
        (["## [[Orlen Bakery]]\n- [>] send SOW", OPEN], ["open"]),
        (["Call with [[Ada Brell]]\n" + OPEN, DONE], ["done"]),
        ([LED, DONE, OPEN], ["done"]),
        ([DONE, LED], ["open"]),
        ([LED, "## [[Tern]]\n" + OPEN, DONE], ["open"]),
        ([LED, "## [[Tern]]\n" + OPEN, "## [[Tern]]\n" + DONE, DONE], ["done"]),
        ([LED, "## [[Garden shed]]\n" + DONE], ["open"]),
        ([LED, DONE + OPEN], ["open"]),
        ([LED, "- [x] send SOW to the bank"], ["open"]),
    ],
)
def test_a_bare_copy_belongs_to_the_only_task_that_it_can_be(make_world, days, expected):
    world = make_world(CAST | {day(n): text for n, text in enumerate(days, 1)}, account="")
    assert states(world) == expected


def test_months_later_the_same_words_are_another_task(make_world):
    world = make_world(CAST | {"Journal/2030-11-01.md": LED, day(1): DONE}, account="")
    assert states(world) == ["open"]


def test_rolling_over_costs_nothing_and_the_tick_reaches_the_block(make_world):
    world = make_world(CAST | {day(1): LED})
    world.run()
    assert "send SOW" in world.summary()
    world.write(day(2), OPEN)
    assert world.run() == NOTHING
    world.write(day(2), DONE)
    assert world.run().writes == [CLIENT]
    assert states(world) == ["done"]
    assert world.run() == NOTHING


def test_the_brief_does_not_call_it_overdue(make_world):
    led = "## [[Orlen Bakery]]\n- [ ] send SOW 📅 2031-03-02\n"
    world = make_world(CAST | {day(1): led, day(3): DONE}, settings=BRIEF, account="")
    world.run()
    assert "Overdue" not in world.summary("Brief.md")
    assert "send SOW" in world.summary("Brief.md")


def test_a_file_that_git_ignores_gives_no_task_away(make_world):
    git = {**repository(), ".gitignore": day(1)}
    assert states(make_world(CAST | git | {day(1): LED, day(2): DONE}, account="")) == []


@pytest.mark.parametrize("seed", range(3))
def test_edits_in_any_order_leave_what_a_first_reading_finds(make_world, seed):
    chance, world = random.Random(seed), make_world(CAST, account="")
    texts = [LED, LED, OPEN, DONE, "\n" + DONE, DONE + OPEN, "## Tern\n" + OPEN, "Nothing.\n"]
    texts += ["Call with Ada Brell\n" + OPEN, "- [x] send SOW #private\n"]
    for _ in range(15):
        for _ in range(chance.randint(1, 2)):
            world.write(day(chance.randint(1, 4)), chance.choice(texts))
        if chance.random() < 0.2:
            world.write(TERN, chance.choice(["Mugs.\n", "---\nnotesync: false\n---\n"]))
        world.vault.look(None)
        assert all_sources(world.vault) == from_scratch(world)
