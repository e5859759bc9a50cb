"""What a change means for timing: how long to wait, and whether it only echoes our own write."""

from notesync.config.settings import Timing
from notesync.formats import is_note
from notesync.model import DAY, HOUR, MINUTE
from notesync.model.records import Echo, Record
from notesync.model.sources import SourceType
from notesync.sources.changes import Edit, source_of
from notesync.sources.exports import is_exported

ECHO_SECONDS = 10
ECHOES_HELD = 3
_RELIST_BURST = 100
_RELIST_EVERY = 10 * MINUTE


def wait_after(edits: list[Edit], timing: Timing) -> float:
    # A CSV file is saved whole. A table in a note is typed cell by cell, like its prose.
    typed = any(not is_exported(source_of(e)) and not _is_click(e) for e in edits)
    return max(timing.settle_seconds, timing.typing_seconds if typed else 0)


def burst_after_refresh(record: Record, now: float) -> float:
    """Each refresh uses up one of the burst, and each hour gives one back."""
    return max(record.burst_at, now) + HOUR


def burst_opens_at(record: Record, timing: Timing) -> float:
    return record.burst_at - (timing.burst - 1) * HOUR


def burst_after_relist(record: Record, now: float) -> float:
    """These cost nothing, so only a program that never stops can use up their burst."""
    return max(record.relist_at, now) + _RELIST_EVERY


def relist_opens_at(record: Record) -> float:
    return record.relist_at - (_RELIST_BURST - 1) * _RELIST_EVERY


def restore_opens_at(record: Record) -> float:
    """Each time that a restored block is replaced again, the next try waits much longer."""
    return record.written_at + 5 * MINUTE * 6.0 ** min(max(record.restores - 1, 0), 5)


def echo_ends_at(record: Record) -> float:
    """Quick edits by a person look like an echo, until the file rests. A true one comes again."""
    relapses = record.echo.count - ECHOES_HELD if record.echo else -1
    if relapses < 0:
        return 0.0
    return record.changed_at + (7 * DAY * 4.0 ** min(relapses - 1, 3) if relapses else MINUTE)


def _is_click(edit: Edit) -> bool:
    """A ticked task or a new status: the work of a person, and complete as it stands."""
    old, new = edit
    if old and new and old.task and new.task:
        return old.task.progress != new.task.progress
    if not (old and new):
        return False
    # A row that gains a cell is still being typed, and its last cell may say "private".
    is_growing = (
        new.type is SourceType.ROW and is_note(new.path) and len(new.cells) > len(old.cells)
    )
    return not is_growing and any(k.lower() in ("status", "stage") for k in _changed_cells(edit))


def _changed_cells(edit: Edit) -> list[str]:
    old, new = (set(source.cells if source else ()) for source in edit)
    return sorted({key for key, _ in old ^ new})


def echo_after(record: Record, edits: list[Edit], at: float) -> Echo | None:
    soon = -1 < at - record.written_at <= ECHO_SECONDS
    if not soon or not edits or any(map(_is_click, edits)):
        return None
    source = source_of(edits[0])
    key = ", ".join(_changed_cells(edits[0])) if source.is_properties else ""
    last = record.echo
    if not last or (last.path, last.property) != (source.path, key):
        return Echo(source.path, key, 1, record.written_at)
    return Echo(source.path, key, last.count + (last.write != record.written_at), record.written_at)


def echo_hold(echo: Echo | None) -> str:
    if not echo or echo.count < ECHOES_HELD:
        return ""
    what, setting = echo.path, f'"{echo.path}" to `ignore`'
    if echo.property:
        what = f"`{echo.property}` in {echo.path}"
        setting = f'"{echo.property}" to `ignore_properties`'
    return (
        f"{what} changed just after each of our last {echo.count} writes, like an echo from "
        f"another program. Add {setting} in notesync.toml. Any other change releases it"
    )
