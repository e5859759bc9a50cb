"""A first reading that is shared among cores finds the same as one that is not."""

import os
import subprocess
import sys

import pytest

from benchmarks.vault import generate
from notesync.vault import reading
from notesync.watch import spread
from tests.process import notesync

DIES_IN_A_COPY = """
import os, sys
from contextlib import ExitStack
from notesync.watch.spread import Crew

class Doubler:
    def __init__(self, numbers):
        self.numbers, self.kept = numbers, []

    def first(self):
        for number in self.numbers:
            self.kept.append(2 * number)
            yield survive("first", number)

    def second(self):
        return (survive("second", number) for number in self.kept)

def survive(job, number):
    return os._exit(1) if os.getpid() != main and (job, number) == (sys.argv[1], 700) else number

main = os.getpid()
with ExitStack() as stack:
    crew = Crew(Doubler, list(range(2000)), stack)
    print(sum(crew.do(Doubler.first, int)), sum(crew.do(Doubler.second, int)))
"""


def test_the_fingerprints_are_the_same(tmp_path, monkeypatch):
    generate(tmp_path, 1001)
    assert spread.FEWEST_EACH <= 500
    assert "50 written" in notesync(tmp_path, "run", "--once")
    monkeypatch.setattr(spread, "FEWEST_EACH", 10**9)
    monkeypatch.setenv("XDG_STATE_HOME", os.fspath(tmp_path / ".elsewhere"))
    verdicts = reading(tmp_path, lambda vault: vault.verdicts())
    assert [verdict.state for verdict in verdicts.values()] == ["fresh"] * 50


@pytest.mark.parametrize("job", ["first", "second"])
def test_the_work_of_a_copy_that_dies_is_done_all_the_same(job):
    printed = subprocess.check_output([sys.executable, "-c", DIES_IN_A_COPY, job])
    assert list(map(int, printed.split())) == [sum(range(2000)), 2 * sum(range(2000))]
