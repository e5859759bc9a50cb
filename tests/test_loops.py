"""Nothing that reacts to our writes, and no second machine, can keep notesync busy."""

import shutil

import pytest

from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE, WITH_MODEL, Effect

WRITE_ONLY = Effect([], [CLIENT])


def with_plugin(world, react, hours=6):
    """Run beside a program that reacts a second after each write to the client."""
    total = Effect([], [])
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
    assert world.wait(days=3) == NOTHING

    world.write("notesync.toml", 'ignore_properties = ["touched"]\n')
    assert with_plugin(world, stamp(world, "touched")).calls == []
    assert world.verdict().state == "fresh"


@pytest.mark.parametrize("account", ["", WITH_MODEL])
def test_a_plugin_that_logs_our_writes_elsewhere_is_held_and_named(make_world, account):
    world = make_world({**BASE_VAULT, "Log.md": ""}, account=account)

    def log(time):
        world.append("Log.md", f"- [ ] 10:{time} look at [[Orlen Bakery]]\n")

    assert len(with_plugin(world, log).calls) == 3
    assert world.verdict().state == "held"
    assert '"Log.md" to `ignore`' in world.verdict().reason

    world.wait(minutes=5)
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE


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


def test_a_stale_buffer_is_restored_once_and_then_held(world):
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
    assert world.ask("refresh") == ONE_CALL_ONE_WRITE


def test_a_deleted_block_comes_back_with_no_call(world):
    whole = world.read(CLIENT)
    world.write(CLIENT, BASE_VAULT[CLIENT])
    assert world.run() == WRITE_ONLY
    assert world.read(CLIENT) == whole


class Pair:
    """Two machines, and a slow copier that carries the newer file of each pair across."""

    def __init__(self, make_world, extra=None):
        self.one, self.other = make_world({**BASE_VAULT, **(extra or {})}), make_world()
        self.other.model.voice = "z"
        self.carried = dict(BASE_VAULT)
        self.calls = self.writes = 0

    def carry(self, *paths):
        for path in paths:
            for source, target in ((self.one, self.other), (self.other, self.one)):
                if source.read(path) != self.carried[path]:
                    self.carried[path] = source.read(path)
                    shutil.copy(source.root / path, target.root / path)
                    target.events.add(path)

    def run(self, rounds, *paths):
        for _ in range(rounds):
            self.carry(*paths)
            for world in (self.one, self.other):
                calls, writes = world.run(seconds=600)
                self.calls, self.writes = self.calls + len(calls), self.writes + len(writes)


@pytest.mark.parametrize("first", [(), (CLIENT,), (DAILY,)])
def test_two_machines_settle_whatever_arrives_first(make_world, first):
    pair = Pair(make_world)
    pair.run(3, CLIENT, DAILY)
    pair.calls = 0
    pair.one.tick_task()
    pair.run(2, *first)
    pair.run(4, CLIENT, DAILY)
    assert pair.calls <= 2
    assert pair.one.read(CLIENT) == pair.other.read(CLIENT)
    assert (pair.one.verdict().state, pair.other.verdict().state) == ("fresh", "fresh")
    before = pair.calls, pair.writes
    pair.run(10, CLIENT, DAILY)
    assert (pair.calls, pair.writes) == before


def test_two_machines_with_different_sources_do_not_play_ping_pong(make_world):
    pair = Pair(make_world, {"Deals.csv": "Client,Stage\nOrlen Bakery,Won\n"})
    pair.run(30, CLIENT, DAILY)
    assert pair.calls == 2
    assert pair.writes <= 4
    held = [v for v in (pair.one.verdict(), pair.other.verdict()) if v.state == "held"]
    assert len(held) == 1
    assert "a machine with other sources" in held[0].reason
