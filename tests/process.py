"""notesync as a real process."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "notesync"]
_LONGEST_WAIT = 120 if sys.platform == "win32" else 30  # under Wine, an SDK is slow to load
_TEXT = {"encoding": "utf-8", "errors": "replace"}


def notesync(folder, *arguments, code=0, typed=""):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=folder, input=typed, capture_output=True, **_TEXT
    )
    said = done.stdout + done.stderr
    assert "Traceback" not in said, said
    assert done.returncode == code, said
    return json.loads(done.stdout) if "--json" in arguments and code != 2 else said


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
