"""Whole processes, timed from outside."""

import os
import subprocess
import sys
import time
from statistics import median
from typing import NamedTuple

import psutil

from notesync.config.account import account_file

NOTESYNC = [sys.executable, "-m", "notesync"]


class Run(NamedTuple):
    seconds: float
    megabytes: float  # its peak resident set


def timed(command):
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def measured(command):
    """Its memory is sampled: the system's own peak for a child starts at that of its parent."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.002)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(time.perf_counter() - started, peak / 2**20)


def use_model(server, concurrency=4):
    """The processes that are started from now on call this loopback server."""
    os.environ["ANTHROPIC_API_KEY"] = server.key
    account_file().parent.mkdir(parents=True, exist_ok=True)
    account_file().write_text(
        f'provider = "anthropic"\nbase_url = "{server.url}"\nconcurrency = {concurrency}\n'
        "[budget]\nusd = 100\ncalls = 10000\n"
    )


def script_command(vault, state):
    return [sys.executable, "-m", "benchmarks.cocoindex_script", vault, state]


def notesync(vault, *arguments):
    return timed([*NOTESYNC, *arguments, "--vault", vault])


def medians(runs, **commands):
    """The commands take turns, so that a busy moment on the machine slows them all alike."""
    rounds = [{name: command() for name, command in commands.items()} for _ in range(runs)]
    return {name: median(each[name] for each in rounds) for name in commands}


def row(measure, ours, theirs=None, unit="s", against="script"):
    def shown(value):
        digits = 0 if unit not in ("s", "¢") else 3 if value < 1 else 2
        return f"{value:,.{digits}f} {unit}".strip()

    if theirs is None:
        return measure, shown(ours), "", ""
    ratio = f"{ours / theirs:.2f}x" if theirs else ""
    return measure, shown(ours), f"{against} {shown(theirs)}", ratio
