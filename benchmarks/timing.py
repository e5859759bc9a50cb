"""Whole processes, timed from outside."""

import subprocess
import sys
import time
from contextlib import suppress
from statistics import median

import psutil

NOTESYNC = [sys.executable, "-m", "notesync"]


def timed(command):
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def peak_megabytes(command):
    """Of a process and its children together, with shared pages counted once. It slows them."""
    peak = 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children()]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            time.sleep(0.002)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak / 2**20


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
