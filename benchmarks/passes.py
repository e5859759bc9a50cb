"""First passes, quiet passes and the daemon, on a generated vault."""

import os
import shutil
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.stress.rig import daemon, until
from benchmarks.timing import (
    NOTESYNC,
    measured,
    medians,
    notesync,
    row,
    script_command,
    timed,
    use_model,
)
from benchmarks.vault import generate
from notesync.config.places import vault_folder
from tests.loopback import Loopback
from tests.model import reply

NO_WAITS = "[timing]\nsettle_seconds = 0\ntyping_seconds = 0\nburst = 1000\n"
_SAVES = 21


def measure(folder, short):
    yield from at_size(folder, 10_000, runs=1 if short else 5)
    yield from _daemon(folder / "vault", idle_seconds=10 if short else 120)
    yield from _ticks(folder / "vault")


def at_size(folder, notes, runs):
    vault, kept, state = folder / "vault", folder / "clients", folder / "script"
    generate(vault, notes, seed=int(os.environ.get("SEED", 1)))
    shutil.copytree(vault / "Clients", kept)
    client, size = min((vault / "Clients").iterdir()), f"{notes:,} notes"
    script, once = script_command(vault, state), [*NOTESYNC, "run", "--once", "--vault", vault]

    def from_scratch(command, its_state):
        shutil.rmtree(its_state, ignore_errors=True)
        shutil.copytree(kept, vault / "Clients", dirs_exist_ok=True)
        os.sync()
        return measured(command)

    theirs = [from_scratch(script, state) for _ in range(3)]
    ours = [from_scratch(once, vault_folder(vault)) for _ in range(runs)]
    yield from _time_and_memory(f"first pass, {size}", ours, theirs)
    timed(once)  # it reads the notes that were written too lately to be trusted
    theirs, ours = zip(*((measured(script), measured(once)) for _ in range(5)), strict=True)
    yield from _time_and_memory(f"`run --once`, nothing changed, {size}", ours, theirs)
    reports = {
        "status": lambda: notesync(vault, "status"),
        "why": lambda: notesync(vault, "why", client),
        "list": lambda: notesync(vault, "list"),
        "prep": lambda: notesync(vault, "prep", client.stem),
    }
    seconds = medians(runs + 4, script=lambda: timed(script), **reports)
    for name in reports:
        yield row(f"`{name}`, {size}", seconds[name], seconds["script"])


def _time_and_memory(name, ours, theirs):
    yield row(name, *(median(run.seconds for run in runs) for runs in (ours, theirs)))
    yield row("its memory", *(max(run.megabytes for run in runs) for runs in (ours, theirs)), "MB")


def _clients_and_daily_note(vault):
    """The clients whose tasks are saved, and the daily note that they are saved in."""
    return sorted((vault / "Clients").iterdir())[:_SAVES], max((vault / "Journal").iterdir())


def _task(client):
    return f"Ring [[{client.stem}]] 📅 2001-01-01\n"


def _daemon(vault, idle_seconds):
    (vault / "notesync.toml").write_text(NO_WAITS)
    clients, daily = _clients_and_daily_note(vault)
    with daemon(vault) as process:
        delays = [
            _until_written(client, daily, daily.read_text("utf-8") + f"\n- [ ] {_task(client)}")
            for client in clients
        ]
        yield row("a save to its digest on disk", median(delays[1:]) * 1000, unit="ms")
        seconds = medians(5, status=lambda: notesync(vault, "status"))
        yield row("`status` with a daemon", seconds["status"])
        yield from _idle(psutil.Process(process.pid), idle_seconds)


def _ticks(vault):
    """The tasks that `_daemon` wrote are ticked, in summaries that a model wrote."""
    clients, daily = _clients_and_daily_note(vault)
    with Loopback() as server:
        use_model(server)
        server.model.always = lambda prompt: reply(prompt, "Things stand thus.")
        notesync(vault, "run", "--once")  # or the daemon would be busy replacing digests
        calls = len(server.requests)
        with daemon(vault):
            delays = [_until_written(client, daily, _ticked(daily, client)) for client in clients]
    yield row("a tick to the block on disk, with a model", median(delays[1:]) * 1000, unit="ms")
    yield row("calls for those ticks", len(server.requests) - calls, unit="")


def _ticked(daily, client):
    return daily.read_text("utf-8").replace(f"[ ] {_task(client)}", f"[x] {_task(client)}")


def _until_written(client, daily, text):
    time.sleep(0.2)
    before, stamp = client.read_bytes(), client.stat().st_mtime_ns
    started = time.perf_counter()
    daily.write_text(text, encoding="utf-8")
    # It is not read, for an open file would refuse the lease.
    assert until(lambda: client.stat().st_mtime_ns != stamp, every=0.0005)
    seconds = time.perf_counter() - started
    assert client.read_bytes() != before
    return seconds


def _idle(process, seconds):
    def busy_seconds():  # the scheduler's own count, because clock ticks are too coarse
        tasks = (f"/proc/{process.pid}/task/{thread.id}/schedstat" for thread in process.threads())
        return sum(int(Path(task).read_text().split()[0]) for task in tasks) / 1e9

    before = busy_seconds()
    time.sleep(seconds)
    yield "idle daemon, share of a core", f"{(busy_seconds() - before) / seconds:.3%}", "", ""
    yield row("idle daemon, memory", process.memory_info().rss / 2**20, unit="MB")
