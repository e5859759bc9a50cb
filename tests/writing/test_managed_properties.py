"""`last_contact`, `open_tasks` and `next_due`: kept with no call, and never a source."""

import pytest

from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, WRITE_ONLY
from tests.writing.test_clean import run_clean

SETTINGS = '[kinds.client]\nproperties = ["last_contact", "open_tasks", "next_due"]\n'
DAY = "Met [[Orlen Bakery]].\n\n- [ ] Ring [[Orlen Bakery]] 📅 2031-03-06\n"


@pytest.mark.parametrize("note", [BASE_VAULT[CLIENT], "Rye.\n", "---\nopen_tasks:\n---\nRye.\n"])
@pytest.mark.parametrize("loses_state", [False, True])
def test_they_follow_the_sources_and_come_out_again(make_world, note, loses_state):
    world = make_world({CLIENT: note, DAILY: DAY}, settings=SETTINGS)
    assert world.run().writes == [CLIENT]
    for line in ("last_contact: 2031-03-04", "open_tasks: 1", "next_due: 2031-03-06"):
        assert f"\n{line}" in world.read(CLIENT)
    if loses_state:
        world.lose_state()
    assert world.restart() == NOTHING
    world.tick_task()
    world.run()
    assert "open_tasks: 0" in world.read(CLIENT) and "next_due" not in world.read(CLIENT)
    assert "open_tasks" not in world.everything_sent()
    run_clean(world)
    assert world.read(CLIENT) == note


def test_switching_them_on_and_off_costs_no_call(world):
    before = world.read(CLIENT)
    world.write("notesync.toml", SETTINGS)
    assert world.run() == WRITE_ONLY
    assert "open_tasks: 1" in world.read(CLIENT)
    world.write("notesync.toml", "")
    assert world.run() == WRITE_ONLY
    assert world.read(CLIENT) == before


def test_a_value_that_the_user_wrote_stays(make_world):
    files = {CLIENT: "---\nlast_contact: at the fair\n---\nRye.\n", DAILY: DAY}
    world = make_world(files, settings=SETTINGS)
    world.run()
    world.edit(CLIENT, "open_tasks: 1", "open_tasks: many")
    world.tick_task()
    world.run()
    assert "last_contact: at the fair\nopen_tasks: many\n" in world.read(CLIENT)
    assert world.wait(hours=1) == NOTHING


def test_so_does_one_that_happens_to_be_what_notesync_would_write(make_world):
    files = {CLIENT: "---\nnext_due: 2031-03-06\n---\nRye.\n", DAILY: DAY}
    world = make_world(files, settings=SETTINGS)
    world.run()
    world.tick_task()
    world.run()
    assert "next_due: 2031-03-06\n" in world.read(CLIENT) and "open_tasks: 0" in world.read(CLIENT)
