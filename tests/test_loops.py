"""Nothing that reacts to our writes, and no second machine, can keep notesync busy."""

import pytest

from tests.world import (
    BASE_VAULT,
    CLIENT,
    DAILY,
    NOTHING,
    ONE_CALL_ONE_WRITE,
    WITH_MODEL,
    WRITE_ONLY,
    Effect,
)


def with_plugin(world, react, hours=6, rest=0):
    """Run beside a program that reacts a second after each write to the client."""
    total = Effect([], [])
    world.now += rest
    for _ in range(hours * 360):
        for step in range(10):
            calls, writes = world.run(seconds=1)
            total.calls.extend(calls)
            total.writes.extend(writes)
            if CLIENT in writes:
                react(f"{len(total.writes)}{step}")
        if not world.events and world.verdict().state in ("fresh", "held"):
            return total
    raise AssertionError("it never settles")


def stamp(world, key):
    def react(value):
        lines = [line for line in world.read(CLIENT).split("\n") if not line.startswith(key)]
        world.write(CLIENT, "\n".join([lines[0], f"{key}: {value}", *lines[1:]]))

    return react


def test_a_plugin_that_stamps_the_time_causes_nothing(world):
    world.tick_task()
    assert with_plugin(world, stamp(world, "updated")) == ONE_CALL_ONE_WRITE


def test_an_unknown_stamp_is_held_after_three_echoes_and_named(world):
    world.tick_task()
    assert len(with_plugin(world, stamp(world, "touched")).calls) == 3
    verdict = world.verdict()
    assert verdict.state == "held"
    assert f"`touched` in {CLIENT}" in verdict.reason
    assert "ignore_properties" in verdict.reason
    assert len(with_plugin(world, stamp(world, "touched"), rest=120).calls) == 1
    assert world.wait(days=3) == NOTHING

    world.write("notesync.toml", 'ignore_properties = ["touched"]\n')
    assert with_plugin(world, stamp(world, "touched")).calls == []
    assert world.verdict().state == "fresh"


@pytest.mark.parametrize("account", ["", WITH_MODEL])
def test_a_plugin_that_logs_our_writes_elsewhere_is_held_and_named(make_world, account):
    world = make_world({**BASE_VAULT, "Log.md": ""}, account=account)

    def log(time):
        world.append("Log.md", f"- [ ] 10:{time} look at [[Orlen Bakery]]\n")

    assert len(with_plugin(world, log).writes) == 3
    assert world.verdict().state == "held"
    assert '"Log.md" to `ignore`' in world.verdict().reason

    world.wait(minutes=5)
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE


def test_quick_edits_by_a_person_end_with_the_last_value(make_world):
    deal = "Client,Stage,Value\nOrlen Bakery,Won,{}\n"
    world = make_world({**BASE_VAULT, "Deals.csv": deal.format(1000)})
    world.run()
    world.wait(days=1)
    for value in (2000, 4000, 16000, 48000):
        world.write("Deals.csv", deal.format(value))
        world.run(seconds=6)
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "48000" in world.summary()


def test_ticking_tasks_just_after_each_write_is_no_echo(world):
    world.write(DAILY, "".join(f"- [ ] Job {job} for [[Orlen Bakery]]\n" for job in "abcd"))

    def tick(_):
        world.write(DAILY, world.read(DAILY).replace("[ ]", "[x]", 1))

    assert len(with_plugin(world, tick).calls) == 5
    assert world.verdict().state == "fresh"


def test_past_its_burst_a_subject_gets_one_refresh_an_hour(world):
    world.wait(days=1)
    calls = []
    for number in range(36):
        world.append(DAILY, f"\nNews {number} of [[Orlen Bakery]].\n")
        calls.append(len(world.run(seconds=300).calls))
    assert calls[:7] == [1, 1, 1, 1, 1, 1, 0]
    assert sum(calls) == 8
    assert "over its burst" in world.verdict().reason
    assert world.wait(hours=1) == ONE_CALL_ONE_WRITE


def test_a_stale_buffer_is_restored_at_once_and_then_ever_more_slowly(world):
    stale = world.read(CLIENT)
    world.tick_task()
    world.run()
    current = world.read(CLIENT)

    world.write(CLIENT, stale)
    assert world.run() == WRITE_ONLY
    assert world.read(CLIENT) == current

    world.write(CLIENT, stale)
    assert world.run() == NOTHING
    assert world.verdict().state == "held"
    assert world.wait(minutes=5) == WRITE_ONLY

    world.write(CLIENT, stale)
    assert world.wait(minutes=20) == NOTHING
    assert world.ask("refresh") == ONE_CALL_ONE_WRITE


def test_a_deleted_block_comes_back_with_no_call(world):
    whole = world.read(CLIENT)
    world.write(CLIENT, BASE_VAULT[CLIENT])
    assert world.run() == WRITE_ONLY
    assert world.read(CLIENT) == whole


def test_the_digest_costs_nothing_so_it_keeps_up_with_a_busy_day(make_world):
    world = make_world(account="")
    for number in range(12):
        world.write("Talks.md", f"2031-03-04: [[Orlen Bakery]] signed for ${number + 1},000.\n")
        assert world.run().writes == [CLIENT]
