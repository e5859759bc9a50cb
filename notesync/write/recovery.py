"""Writes that are recorded first, so that a crash in the middle of one loses nothing."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from notesync.store.disk import is_link
from notesync.store.writes import Write, Writes
from notesync.text import content_hash
from notesync.write.in_place import (
    ChangedError,
    OpenNote,
    TornError,
    create,
    flush,
    remove,
    rewrite,
)
from notesync.write.modified import just_after, set_modified
from notesync.write.torn import is_torn

# Notes that wait for the disk together. macOS allows a process 256 open files, and on Windows an
# editor cannot save a note while we have it open.
_MOST_OPEN = 1 if sys.platform == "win32" else 32


def write_all(root: Path, record: Writes, writes: list[Write]) -> dict[str, Exception]:
    """Returns the errors, by path. The caller clears the record when it has noted the results."""
    record.begin([replace(write, modified_ns=_modified(root / write.path)) for write in writes])
    errors: dict[str, Exception] = {}
    for at in range(0, len(writes), _MOST_OPEN):
        errors |= _write_together(root, writes[at : at + _MOST_OPEN])
    for write in writes:
        if write.old is None and isinstance(errors.get(write.path), OSError):
            with suppress(OSError, ChangedError):
                remove(_inside(root, write.path), b"")
    return errors


def _modified(file: Path) -> int | None:
    try:
        return file.stat().st_mtime_ns
    except OSError:
        return None


def _write_together(root: Path, writes: list[Write]) -> dict[str, Exception]:
    """All are written before any is synced, so that the file system can commit them at once."""
    errors: dict[str, Exception] = {}

    @contextmanager
    def attempt(write: Write) -> Iterator[None]:
        try:
            yield
        except (OSError, ChangedError) as error:
            errors[write.path] = error

    with ExitStack() as opened:
        written = []
        for write in writes:
            with attempt(write):
                file = _inside(root, write.path)
                if write.old is None:
                    create(file)
                note = opened.enter_context(closing(OpenNote(file)))
                note.write(write.old or b"", write.new)
                written.append((write, note))
        for write, note in written:
            with attempt(write):
                note.sync(write.old or b"", write.new)
    return errors


def _inside(root: Path, path: str) -> Path:
    """A shared vault could name a note in a folder that is a link to anywhere."""
    folder = root
    for name in path.split("/")[:-1]:
        folder /= name
        if os.path.lexists(folder) and is_link(folder.lstat()):
            raise OSError(errno.ELOOP, f"its folder {name} is a link")
    return root / path


def recover(root: Path, write: Write, rescue_folder: Path) -> Path | None:
    """Undo an interrupted write. If the note cannot be vouched for, returns a copy of its past."""
    file = root / write.path
    try:
        found = file.read_bytes()
    except OSError:
        found = None
    if found in (write.old, write.new):
        with suppress(OSError), file.open("r+b") as whole:
            flush(whole.fileno())  # it may be whole only in memory, and its record is to go
        _redate(file, found, write)
        return None
    old = write.old or b""
    if found is not None and (found == old or is_torn(found, old, write.new)):
        with suppress(ChangedError):
            _repair(file, found, write.old)
            _redate(file, old, write)
            return None
    return _rescue(file, old, rescue_folder) if old else None


def _redate(file: Path, ours: bytes | None, write: Write) -> None:
    """The crash may have left the note with the time of our write."""
    if write.modified_ns is not None:
        with suppress(OSError):
            if file.stat().st_mtime_ns != write.modified_ns:
                set_modified(file, just_after(write.modified_ns), lambda: file.read_bytes() == ours)


def _repair(file: Path, found: bytes, old: bytes | None) -> None:
    try:
        if old is None:
            remove(file, found)
        else:
            rewrite(file, found, old)
    except OSError as error:
        raise TornError(file, error) from None


def _rescue(file: Path, old: bytes, folder: Path) -> Path:
    folder.mkdir(mode=0o700, exist_ok=True)
    copy = folder / f"{content_hash(old).hex()[:8]}-{file.name[-60:]}"  # names end at 255 bytes
    with copy.open("wb") as rescued:
        rescued.write(old)
        rescued.flush()
        flush(rescued.fileno())
    return copy
