"""First passes, quiet passes and the daemon, on generated vaults of two sizes."""

import os
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.timing import (
    NOTESYNC,
    medians,
    notesync,
    peak_megabytes,
    row,
    script_command,
    timed,
)
from benchmarks.vault import generate
from notesync.config.places import vault_folder

SMALL, LARGE = 10_000, 100_000
IDLE_SECONDS = 120
NO_WAITS = "[timing]\nsettle_seconds = 0\ntyping_seconds = 0\nburst = 1000\n"


def measure(folder):
    small, large = {}, {}
    yield from _one_size(folder, SMALL, small, runs=5)
    yield from _one_size(folder, LARGE, large, runs=3)
    for name in ("cold", "quiet"):
        yield row(f"{name} pass, ten times the notes", large[name], small[name], "s", "10,000:")
        yield row("its memory", large[f"{name} MB"], small[f"{name} MB"], "MB", "10,000:")


def _one_size(folder, notes, results, runs):
    vault, kept, state = folder / f"vault{notes}", folder / "clients", folder / f"script{notes}"
    generate(vault, notes, seed=int(os.environ.get("SEED", 1)))
    shutil.rmtree(kept, ignore_errors=True)
    shutil.copytree(vault / "Clients", kept)
    client, size = min((vault / "Clients").iterdir()), f"{notes:,} notes"
    script, once = script_command(vault, state), [*NOTESYNC, "run", "--once", "--vault", vault]

    def from_scratch(measured, command):
        for old in (state, vault_folder(vault)):
            shutil.rmtree(old, ignore_errors=True)
        shutil.copytree(kept, vault / "Clients", dirs_exist_ok=True)
        os.sync()
        return measured(command)

    results |= medians(
        runs, script=lambda: from_scratch(timed, script), cold=lambda: from_scratch(timed, once)
    )
    yield row(f"first pass, {size}", results["cold"], results["script"])
    results["cold MB"] = from_scratch(peak_megabytes, once)
    yield row("its memory", results["cold MB"], peak_megabytes(script), "MB")
    reports = {
        "status": lambda: notesync(vault, "status"),
        "why": lambda: notesync(vault, "why", client),
    }
    results |= medians(runs * 3, script=lambda: timed(script), quiet=lambda: timed(once), **reports)
    yield row(f"`run --once`, nothing changed, {size}", results["quiet"], results["script"])
    results["quiet MB"] = peak_megabytes(once)
    yield row("its memory", results["quiet MB"], peak_megabytes(script), "MB")
    for name in reports:
        yield row(f"`{name}`, {size}", results[name], results["script"])
    yield from _with_daemon(vault, size, reports, results, idle=notes == SMALL)


def _with_daemon(vault, size, reports, without, idle):
    (vault / "notesync.toml").write_text(NO_WAITS)
    with subprocess.Popen(
        [*NOTESYNC, "run", "--vault", vault], stdout=subprocess.DEVNULL
    ) as daemon:
        try:
            delays = [
                _save_to_summary(vault, client)
                for client in sorted((vault / "Clients").iterdir())[:41]
            ]
            yield row(
                f"a save to its summary on disk, {size}", median(delays[1:]) * 1000, unit="ms"
            )
            for name, seconds in medians(11, **reports).items():
                yield row(
                    f"`{name}` with a daemon, {size}",
                    seconds,
                    without[name],
                    against="without:",
                )
            if idle:
                yield from _idle(psutil.Process(daemon.pid))
        finally:
            daemon.terminate()


def _save_to_summary(vault, client):
    time.sleep(0.2)
    before, stamp = client.read_bytes(), client.stat().st_mtime_ns
    with max((vault / "Journal").iterdir()).open("a") as daily:
        started = time.perf_counter()
        daily.write(f"\n- [ ] Ring [[{client.stem}]] 📅 2001-01-01\n")
    while client.stat().st_mtime_ns == stamp:  # not read, for an open file would refuse the lease
        time.sleep(0.0005)
    seconds = time.perf_counter() - started
    assert client.read_bytes() != before
    return seconds


def _idle(process):
    def busy_seconds():  # the scheduler's own count, because clock ticks are too coarse
        tasks = (f"/proc/{process.pid}/task/{thread.id}/schedstat" for thread in process.threads())
        return sum(int(Path(task).read_text().split()[0]) for task in tasks) / 1e9

    before = busy_seconds()
    time.sleep(IDLE_SECONDS)
    yield "idle daemon, share of a core", f"{(busy_seconds() - before) / IDLE_SECONDS:.3%}", "", ""
    yield row("idle daemon, memory", process.memory_info().rss / 2**20, unit="MB")
