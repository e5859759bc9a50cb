"""Mends a block after a git conflict or a merge of two notes, if only our own text is at stake."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from notesync.errors import UnreadableError, UsageError
from notesync.heartbeat import properties
from notesync.heartbeat.write_back import rewrite
from notesync.notes import block_lines, splice
from notesync.notes.block import owned_spans
from notesync.notes.note import BOM, Note
from notesync.notes.regions import Mark, line_number
from notesync.privacy.places.git import ask_git
from notesync.sources.stamp import as_stale
from notesync.store.writes import Write
from notesync.vault import Vault
from notesync.watch.rebase import is_rebasing
from notesync.watch.scan import read

_CONFLICT = re.compile(
    rb"^<{7}[^\n]*\n(.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*(?:\n|\Z)", re.M | re.S
)
_MOST_CONFLICTS = 50


class Mender:
    def __init__(self, vault: Vault, tell: Callable[[str, str], None]) -> None:
        self._vault, self._tell = vault, tell
        self._tried: dict[str, bytes | None] = {}  # each version of a note is tried once

    def mend(self, paths: list[str], patient: bool, is_asked_for: bool) -> float | None:
        """Returns when the next note that was just edited will have rested."""
        vault = self._vault
        if is_rebasing(vault.root) and not is_asked_for:
            return None
        typing = vault.settings.timing.typing_seconds * patient
        rests_at = {path: vault.store.record(path).edited_at + typing for path in paths}
        for path in paths:
            version = vault.store.files.hash(path)
            if rests_at[path] <= vault.clock() and self._tried.get(path) != version:
                self._tried[path] = version
                self._write(path)
        return min((at for at in rests_at.values() if at > vault.clock()), default=None)

    def _write(self, path: str) -> None:
        found = read(f"{self._vault.root}/{path}")
        old = found.content if found and isinstance(found.content, bytes) else b""
        new = mended(self._vault, path, old)
        if new and not rewrite(self._vault, [Write(path, old, new)]):
            self._tell(path, "its block was mended")


def mended(vault: Vault, path: str, data: bytes) -> bytes | None:
    """None if there is nothing to mend, or if the user must decide."""
    with suppress(UnreadableError):
        if 0 < data.count(b"\n<<<<<<<") + data.startswith(b"<<<<<<<") <= _MOST_CONFLICTS:
            return _without_conflict(vault, path, data)
        note = Note(path, data, vault.settings)
        if merged := _without_second_marker(vault, note):
            return merged
        if note.places[1:] and not note.strays and not any(p.block.edited for p in note.places):
            return splice.encode(splice.with_first_block_only(note))
    return None


def _without_second_marker(vault: Vault, note: Note) -> bytes | None:
    """A merge of lines has kept two start markers. The one whose text is on record stays."""
    if len(note.places) != 1 or len(note.strays) != 1:
        return None
    place, stray = note.places[0], note.strays[0]
    end = owned_spans(note.text, [], [stray])[0][1]
    if stray.mark is not Mark.START or end > place.start or note.text[end : place.start].strip():
        return None
    rows = note.original.split("\n")
    first, second = (line_number(note.original, at) - 1 for at in (stray.start, place.start))
    if vault.store.history.has_text(note.path, place.block.text):
        rows[first] = rows[second]
    mended = BOM * note.has_bom + "\n".join(rows[:second] + rows[second + 1 :])
    return mended.encode() if first < second else None


def _without_conflict(vault: Vault, path: str, data: bytes) -> bytes | None:
    sides = [Note(path, _CONFLICT.sub(side, data), vault.settings) for side in (rb"\1", rb"\2")]
    known = properties.ours(vault, sides[0])
    for key, values in properties.ours(vault, sides[1]).items():
        known[key] |= values
    if any(side.marker_problem for side in sides):
        return None
    if any(side.block and side.block.edited for side in sides):
        # Git may have merged some lines of the block, so that neither side is as it was written.
        written = {line.key for note in _as_committed(vault, path) for line in _lines(note)}
        if not all(line.key in written for side in sides for line in _lines(side)):
            return None
        sides = list(map(_restamped, sides))
    ours, theirs = (properties.without_ours(side, known).original for side in sides)
    return splice.encode(sides[0]) if ours == theirs else None


def _as_committed(vault: Vault, path: str) -> Iterator[Note]:
    """Each side of the merge whose block is untouched."""
    for stage in (2, 3):
        with suppress(UsageError):
            shown = ask_git(vault.root, "cat-file", "blob", f":{stage}:./{path}")
            note = Note(path, shown, vault.settings)
            if note.block and not note.block.edited:
                yield note


def _lines(note: Note) -> list[block_lines.BlockLine]:
    return block_lines.split(note.block.body) if note.block else []


def _restamped(note: Note) -> Note:
    return splice.with_block(note, note.block and as_stale(note.block, note.block.body))
