"""notesync as a real process."""

import subprocess
import sys
import time
from contextlib import contextmanager

from tests.command import result_of

COMMAND = [sys.executable, "-m", "notesync"]
_LONGEST_WAIT = 120  # on a busy machine, or under Wine, an SDK is slow to load
_TEXT = {"encoding": "utf-8", "errors": "replace"}


def in_a_process(folder, *arguments, code=0, typed=""):
    """For where the process is the point. `tests.command` is much quicker."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=folder, input=typed, capture_output=True, **_TEXT
    )
    return result_of(arguments, code, done.returncode, done.stdout, done.stderr)


notesync = in_a_process


@contextmanager
def daemon(folder, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **_TEXT}
    with subprocess.Popen([*COMMAND, "run", *arguments], cwd=folder, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def until(condition, seconds=_LONGEST_WAIT):
    """Another process has its own clock, so this polls. The limit only ends a failing test."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result
