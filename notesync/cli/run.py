"""The three ways to run: dry, once, and until stopped."""

import gc
import signal
import sys
from collections import Counter
from pathlib import Path

from notesync.causes import Cause
from notesync.cli.progress import Pass, tell_log, tell_terminal
from notesync.cli.terminal import say, show, show_json
from notesync.config.places import find_vault
from notesync.errors import NotesyncError
from notesync.heartbeat.upkeep import catch_up
from notesync.plan.verdict import State
from notesync.report.text import Line
from notesync.summarize.providers import check_ready
from notesync.text import count
from notesync.vault import Vault, read_vault

_MOST_LISTED = 10


def dry_run(root: Path, json: bool) -> None:
    from notesync.report.estimate import estimate
    from notesync.report.text.calls import estimate_lines

    found = read_vault(root, estimate)
    show_json(found) if json else show(estimate_lines(found, itemised=True))


def _estimate_first(vault: Vault) -> list[Line]:
    if not vault.uses_model:
        return []
    if not any(verdict.wants_call for verdict in vault.verdicts(patient=False).values()):
        return []
    from notesync.report.estimate import estimate
    from notesync.report.text.calls import estimate_lines

    return list(estimate_lines(estimate(vault), itemised=False))


def show_outcome(vault: Vault, paths: list[str] | None, written: int | None = None) -> None:
    verdicts = vault.verdicts(paths, patient=False)
    unsettled = [(path, v) for path, v in sorted(verdicts.items()) if v.state is not State.FRESH]
    show(Line(f"{path}: {v.state}, {v.reason}", "warning") for path, v in unsettled[:_MOST_LISTED])
    states = Counter(verdict.state for verdict in verdicts.values())
    tally = ", ".join(f"{states[state]:,} {state}" for state in State if states[state])
    wrote = "" if written is None else f" {written:,} written."
    say(f"{count(len(verdicts), 'subject')}{tally and ': '}{tally}.{wrote}")
    if bare := sum(verdict.cause is Cause.NOTHING_TO_ADD for verdict in verdicts.values()):
        say(f"{count(bare, 'note has', 'notes have')} no block, which would only repeat the note.")
    if not verdicts:
        say("`notesync init` suggests kinds of notes to summarize.")


def run(folder: Path | None, once: bool, log_file: Path | None) -> None:
    from notesync.daemon.once import as_writer, run_once

    shown = Pass()
    is_watched = once and not log_file  # by someone who waits for it to end
    tell = shown.tell if is_watched else tell_log(log_file) if log_file else tell_terminal
    for number in () if once else (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))  # until the daemon takes them over

    def work(vault: Vault) -> bool:
        """Returns whether anything failed."""
        check_ready(vault.account)
        if vault.uses_model or not once:
            catch_up(vault)
            for line in _estimate_first(vault):
                tell("", line.text)
            gc.freeze()  # or loading the SDK would go through the whole index, again and again
            gc.enable()  # this may take hours
        if not once:
            from notesync.daemon.until_stopped import Daemon

            tell("", f"Watching {vault.root}")
            Daemon(vault, tell).run()
            tell("", "Stopped.")
            return False
        failed = run_once(vault, tell, shown.progress if is_watched else lambda left: None)
        if is_watched:
            show_outcome(vault, None, shown.told["written"])
        return bool(failed)

    try:
        failed = as_writer(find_vault(folder), tell, work)
    except Exception as error:
        if log_file:
            tell("", str(error) if isinstance(error, NotesyncError) else f"Failed: {error!r}")
        raise
    sys.exit(int(failed))
