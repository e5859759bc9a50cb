"""Changes a note where it lies, so that it keeps its creation date, mode, links and attributes."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from notesync.errors import NotesyncError
from notesync.store.disk import open_existing
from notesync.write.lease import lease
from notesync.write.modified import just_after, set_modified


class ChangedError(Exception):
    """Someone else got to the note first."""


class TornError(NotesyncError):
    """A write failed, and so did undoing it. The run ends, and its record waits for the next."""

    def __init__(self, file: Path, cause: OSError) -> None:
        super().__init__(
            f"{file} is half written, and cannot be repaired now: {explain(cause)}.",
            "Put that right and run notesync again, which repairs the note.",
        )


def explain(error: Exception) -> str:
    if isinstance(error, BlockingIOError):
        return "it is open in another program"
    return str(error.strerror) if isinstance(error, OSError) else "it changed meanwhile"


class OpenNote:
    """Writing and syncing are two steps, so that many notes can share one wait for the disk.

    After an OSError from either, the note holds its old bytes.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        self._modified_before = 0
        self._left: tuple[bytes, int] | None = None  # the bytes and the time that we gave it
        try:
            _check_writable(file)
            self._descriptor = open_existing(file, os.O_RDWR)  # a removed note stays removed
        except FileNotFoundError:
            raise ChangedError from None

    def close(self) -> None:
        with suppress(OSError):  # `sync` has told of any error that matters
            os.close(self._descriptor)
        if self._left:
            data, modified_ns = self._left
            # Windows and network shares may date a write by the closing of its file.
            with suppress(OSError):
                if self._file.stat().st_mtime_ns != modified_ns:
                    set_modified(self._file, modified_ns, lambda: self._file.read_bytes() == data)

    @contextmanager
    def holding(self, expected: bytes) -> Iterator[None]:
        """The note has these bytes, and where there are leases, nobody else can change them."""
        with lease(self._descriptor):
            if not self._holds(expected):
                raise ChangedError
            yield

    def write(self, old: bytes, new: bytes) -> None:
        with self.holding(old):
            self._modified_before = os.fstat(self._descriptor).st_mtime_ns
            try:
                self._overwrite(old, new)
                self._date(new, just_after(self._modified_before))
            except (OSError, KeyboardInterrupt):
                with self._undoing():
                    self._put_back(old)
                    self._date(old, self._modified_before)
                raise

    def sync(self, old: bytes, new: bytes) -> None:
        try:
            flush(self._descriptor)
        except OSError:
            # What is on the disk is unknown now, and the record of this write is about to go.
            with self._undoing(), self.holding(new):
                self._overwrite(new, old)
                self._date(old, self._modified_before)
            raise
        if not self.is_in_place():
            raise ChangedError

    def is_in_place(self) -> bool:
        """False once an editor has removed the file, or put another in its place."""
        try:
            return os.path.samestat(os.fstat(self._descriptor), self._file.stat())
        except FileNotFoundError:
            return False

    @contextmanager
    def _undoing(self) -> Iterator[None]:
        try:
            yield
            flush(self._descriptor)
        except OSError as error:
            raise TornError(self._file, error) from None

    def _overwrite(self, old: bytes, new: bytes) -> None:
        # The file grows first, so a full disk is met before any byte of the user's has moved.
        self._write_at(len(old), new[len(old) :])
        self._write_at(0, new[: len(old)])
        if len(new) < len(old):
            os.ftruncate(self._descriptor, len(new))

    def _put_back(self, old: bytes) -> None:
        os.ftruncate(self._descriptor, len(old))
        if self._read(len(old)) != old:  # a disk that is full may refuse even the same bytes
            self._write_at(0, old)

    def _date(self, data: bytes, modified_ns: int) -> None:
        self._left = data, modified_ns
        file = self._descriptor if os.utime in os.supports_fd else self._file
        set_modified(file, modified_ns, lambda: self._holds(data))

    def _holds(self, data: bytes) -> bool:
        return self._read(len(data) + 1) == data

    def _read(self, most: int) -> bytes:
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        data = b""
        while len(data) < most and (more := os.read(self._descriptor, most - len(data))):
            data += more
        return data

    def _write_at(self, offset: int, data: bytes) -> None:
        os.lseek(self._descriptor, offset, os.SEEK_SET)
        while data:
            data = data[os.write(self._descriptor, data) :]


def flush(descriptor: int) -> None:
    """Wait until the file is on the disk."""
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some network shares have no sync
            raise
    if sys.platform == "darwin":  # where `fsync` stops at the drive's own cache
        import fcntl

        with suppress(OSError):  # not every file system can do more
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def rewrite(file: Path, old: bytes, new: bytes) -> None:
    """Make the file hold `new`, if it holds `old`."""
    with closing(OpenNote(file)) as note:
        note.write(old, new)
        note.sync(old, new)


def create(file: Path) -> None:
    """An empty note, where there is none."""
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.close(os.open(file, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666))
    except FileExistsError:
        raise ChangedError from None


def remove(file: Path, ours: bytes) -> None:
    """Delete a note that notesync created, unless someone has written in it."""
    with closing(OpenNote(file)) as note, note.holding(ours):
        if not note.is_in_place():
            raise ChangedError
        if os.name != "nt":
            return file.unlink()
    return file.unlink()  # Windows deletes no file that is open


def _check_writable(file: Path) -> None:
    """The mode is read too, because root may write to anything, and should not."""
    if not (file.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP) and os.access(file, os.W_OK)):
        raise PermissionError(errno.EACCES, "the note is read-only")
