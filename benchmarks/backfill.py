"""First summaries, through the real SDK, from a server that takes a second for each."""

import time

from benchmarks.timing import notesync, row, use_model
from benchmarks.vault import generate
from notesync.config.account import Account
from tests.loopback import Loopback
from tests.model import subject_of


def measure(folder, short):
    subjects = 48 if short else 500
    for concurrency in (Account().concurrency, 16):
        vault = folder / f"vault{concurrency}"
        generate(vault, subjects * 20, seed=2)
        with Loopback() as server:
            server.model.always = server.model.always_finds = lambda prompt: time.sleep(1)
            use_model(server, concurrency)
            seconds = notesync(vault, "run", "--once")
        calls = len(server.requests)  # with reviews and retries
        assert len({subject_of(p) for p in server.model.prompts}) == subjects
        best = -(-calls // concurrency)
        yield row(f"{calls} calls, {concurrency} at a time", seconds, best, against="at best")
