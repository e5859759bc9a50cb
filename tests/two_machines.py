"""A seeded week of one person on two machines, whose sync lags, reorders, and lets the newer win.

Run many seeds with `python -m tests.two_machines FIRST LAST`.
"""

import os
import random
import sys
import time
from types import SimpleNamespace
from unittest.mock import patch

from tests.simulation import NAMES, OURS, Machine, main
from tests.world import NOTHING

FILES = {f"Clients/{name}.md": f"---\nstatus: active\n---\nAbout {name}.\n" for name in NAMES}
FILES |= {"Journal/2031-03-03.md": "", "Journal/2031-03-04.md": ""}
SECOND = 10**9
LONGEST_LAG = 1200


def script(seed):
    """What the person does: after how long, on which machine, in which note, and what they type."""
    chance = random.Random(seed)
    for number in range(chance.randint(4, 10)):
        name, due = chance.choice(NAMES), f"2031-03-0{chance.randint(4, 9)}"
        lines = [f"w{number}x met [[{name}]].", f"- [ ] w{number}x for [[{name}]] 📅 {due}", None]
        wait = chance.choice([60, 60, 900, 900, 7200, 86400])
        yield wait, chance.randrange(2), chance.choice(sorted(FILES)), chance.choice(lines)


def edited(text, line):
    """With a new line, or else with a task ticked."""
    return f"{text}\n{line}\n" if line else text.replace("\n- [ ]", "\n- [x]", 1)


class Week:
    def __init__(self, folder, seed, count):
        self.random, self.typed, self.in_transit, self.sent = random.Random(seed), {**FILES}, [], {}
        self.machines = [Machine(folder / f"{count}{n}", FILES) for n in range(count)]
        self.now = self.machines[0].now
        for number, machine in enumerate(self.machines):
            machine.is_slow, machine.model.voice = False, "z" * number
            for path in FILES:
                self.save(machine, path, FILES[path], self.now - 3600)

    def save(self, machine, path, text, at):
        machine.write(path, text)
        os.utime(machine.root / path, (at, at))

    def run(self, steps):
        """Returns the number of calls. The first machine has run before the second starts."""
        self.work(self.machines[:1], 100)
        self.now += 3600
        self.deliver()
        for wait, number, path, line in steps:
            self.let_pass(wait)
            self.type(self.machines[number % len(self.machines)], path, line)
        self.let_pass(8 * 3600)
        if self.is_near_midnight():  # a task turns overdue, and its note is still on its way
            self.let_pass(12 * 3600)
        for _ in range(3):
            self.let_pass(LONGEST_LAG + 60 if self.in_transit else 0)
        self.check()
        return sum(len(machine.model.prompts) for machine in self.machines)

    def is_near_midnight(self):
        return not 7 <= time.localtime(self.now).tm_hour < 22

    def type(self, machine, path, line):
        """Only where all their earlier text has arrived, so that any loss is notesync's doing."""
        has_it = [
            m for m in (machine, *self.machines) if OURS.sub("", m.read(path)) == self.typed[path]
        ]
        assert has_it, f"text was lost in {path}"
        self.typed[path] = edited(self.typed[path], line)
        self.save(has_it[0], path, edited(has_it[0].read(path), line), self.now)

    def let_pass(self, seconds):
        end = self.now + seconds
        while self.now < end:
            self.deliver()
            step = min(end - self.now, max(self.next_arrival() - self.now, 60), 6 * 3600)
            is_busy = any(machine.events for machine in self.machines)
            self.work(self.machines, min(step, 60) if is_busy else step)

    def work(self, machines, seconds):
        for machine in machines:
            machine.now = self.now
            with patch("notesync.write.modified.time", self.clock_of(machine)):
                machine.run(seconds)
        self.now += seconds
        self.send()

    def clock_of(self, machine):
        return SimpleNamespace(time_ns=lambda: int(machine.now * SECOND))

    def version(self, machine, path):
        return (machine.root / path).stat().st_mtime, machine.read(path)

    def send(self):
        for source, target in zip(self.machines, self.machines[::-1], strict=True):
            for path in FILES if source is not target else ():
                if self.sent.get((source, path)) != (version := self.version(source, path)):
                    self.sent[source, path] = version
                    lag = self.random.choice([1, 1, 30, 300, LONGEST_LAG])
                    self.in_transit.append((self.now + lag, target, path, version))

    def next_arrival(self):
        return min((at for at, *_ in self.in_transit), default=float("inf"))

    def deliver(self):
        arrived = [each for each in self.in_transit if each[0] <= self.now]
        self.in_transit = [each for each in self.in_transit if each[0] > self.now]
        for _, target, path, version in arrived:
            if version > self.version(target, path):
                self.save(target, path, version[1], version[0])
                self.sent[target, path] = self.version(target, path)

    def check(self):
        for machine in self.machines:
            notes = machine.notes()
            assert {path: OURS.sub("", text) for path, text in notes.items()} == self.typed
            assert notes == self.machines[0].notes()
        self.work(self.machines, 60)
        for machine in self.machines:
            assert machine.run(60) == NOTHING
            assert {subject.state for subject in machine.status().subjects} == {"fresh"}


def calls_of(folder, seed, count):
    week = Week(folder, seed, count)
    try:
        return week.run(script(seed))
    finally:
        for machine in week.machines:
            machine.stop()


if __name__ == "__main__":
    totals = [0, 0]

    def compare(folder, seed):
        for count, calls in enumerate([calls_of(folder, seed, 1), calls_of(folder, seed, 2)]):
            totals[count] += calls

    failed = main(*map(int, sys.argv[1:]), compare)
    print(f"{totals[1]} calls on two machines, {totals[0]} on one: {totals[1] / totals[0]:.2f}x")
    sys.exit(bool(failed))
