"""500 first summaries, through the real SDK, from a server that takes a second for each."""

import os
import time

from benchmarks.timing import notesync, row
from benchmarks.vault import generate
from notesync.config.account import Account, account_file
from tests.loopback import Loopback

SUBJECTS = 500


def measure(folder):
    for concurrency in (Account().concurrency, 16):
        vault = folder / f"vault{concurrency}"
        generate(vault, SUBJECTS * 20, seed=2)
        with Loopback() as server:
            server.model.always = lambda prompt: time.sleep(1)
            os.environ["ANTHROPIC_API_KEY"] = server.key
            account_file().parent.mkdir(parents=True, exist_ok=True)
            account_file().write_text(
                f'provider = "anthropic"\nbase_url = "{server.url}"\nconcurrency = {concurrency}\n'
                "[budget]\nusd = 100\ncalls = 10000\n"
            )
            seconds = notesync(vault, "run", "--once")
        assert len(server.requests) == SUBJECTS
        best = -(-SUBJECTS // concurrency)
        yield row(f"{SUBJECTS} subjects, {concurrency} at a time", seconds, best, against="at best")
