"""File events, as paths to look at, and the knowledge of when events were lost."""

import errno
import logging
import os
import queue
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from notesync.config.places import FILE
from notesync.formats import format_of
from notesync.model.withheld import PRIVATE_STEMS
from notesync.text import has_any

POLL_SECONDS = 5
# Every pass reads these, so a change to one only has to wake it.
_HIDING_RULES = (".gitignore", ".git/info/exclude", "app.json", "logseq/config.edn")
_MOST_PATHS = 2000  # past this, one scan is quicker than looking at each
# The filter goes by exact class, and drops the overflow event unless it is listed.
_WANTED = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]


class _Folder(NamedTuple):
    """What the vault's path leads to. No event tells when that changes."""

    real_path: str
    device: int
    inode: int


class Watcher(events.FileSystemEventHandler):
    def __init__(self, root: Path, inbox: Path, wake: Callable[[], None]) -> None:
        self._root, self._inbox, self._wake = root, inbox, wake
        self._prefix = ""
        self._lock = threading.Lock()
        self._paths: set[str] = set()
        self._lost: str | None = None
        self._observer: BaseObserver | None = None
        self._folder: _Folder | None = None
        self._alarm = _LimitAlarm(wake)
        self.polling = ""  # why, if it has had to fall back to that

    def start(self) -> None:
        logging.getLogger("watchdog").addHandler(self._alarm)
        self._folder = _folder_at(self._root)
        try:
            self._watch(PollingObserver(timeout=POLL_SECONDS) if self.polling else Observer())
        except OSError as error:
            self._stop_observer()
            # If the folder has just gone, or even polling fails, the next `take` tries again.
            if not self.polling and _folder_at(self._root) == self._folder:
                self.polling = f"the system will not watch the vault ({error.strerror})"
                self.start()

    def _watch(self, observer: BaseObserver) -> None:
        self._observer = observer
        self._inbox.mkdir(mode=0o700, parents=True, exist_ok=True)
        observer.schedule(self, str(self._inbox), event_filter=_WANTED)
        if self._folder:
            real_path = self._folder.real_path  # a watch on a link misses the top level
            self._prefix = os.path.join(real_path, "")
            observer.schedule(self, real_path, recursive=True, event_filter=_WANTED)
        try:
            observer.start()
        except queue.Empty:  # how watchdog tells, on Windows, of a folder that it cannot open
            raise OSError(errno.EIO, "its folder cannot be opened") from None

    def stop(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._alarm)
        self._stop_observer()

    def _stop_observer(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer = None

    @property
    def has_news(self) -> bool:
        return bool(self._paths or self._lost)

    def take(self) -> tuple[set[str], str | None]:
        """The paths to look at, and a reason to look at everything, if there is one."""
        if trouble := self._trouble():
            # Watching resumes before the rescan, so that no change falls between the two.
            self.stop()
            self.start()
        with self._lock:
            taken = self._paths, trouble or self._lost
            self._paths, self._lost = set(), None
        return taken

    def _trouble(self) -> str | None:
        if _folder_at(self._root) != self._folder:
            return "the vault's folder was moved, replaced or mounted"
        if self._alarm.rang and not self.polling:
            self.polling = "the system's limit on watched folders was reached"
            return self.polling
        if not (self._observer and _is_alive(self._observer)):
            return "the watcher had stopped"
        return None

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        with self._lock:
            if isinstance(event, events.EventsLostEvent):
                self._lost = "the system's event queue overflowed"
            elif not self._collect(event):
                return
            if len(self._paths) > _MOST_PATHS:
                self._paths.clear()
                self._lost = self._lost or "many files changed at once"
        self._wake()

    def _collect(self, event: events.FileSystemEvent) -> bool:
        """Returns whether the event is worth waking for."""
        files = [os.fsdecode(file) for file in (event.src_path, event.dest_path) if file]
        paths = [
            f[len(self._prefix) :].replace(os.sep, "/") for f in files if f.startswith(self._prefix)
        ]
        # Windows reports a removed folder as a removed file.
        may_be_folder = event.is_directory or (
            sys.platform == "win32" and event.event_type == "deleted"
        )
        worth = not paths or FILE in paths or any(path.endswith(_HIDING_RULES) for path in paths)
        for path in paths:
            folder, slash, name = path.rpartition("/")
            if name.startswith(".") and name.endswith(".icloud"):
                path = folder + slash + name[1:].removesuffix(".icloud")
            if "/." in f"/{path}" and not has_any(path.lower(), PRIVATE_STEMS):
                continue
            looks = [path] * bool(format_of(path)) + [path + "/"] * may_be_folder
            self._paths.update(looks)
            worth = worth or bool(looks)
        return worth


class _LimitAlarm(logging.Handler):
    """For a folder made after the start, watchdog tells of the watch limit only in its log."""

    def __init__(self, wake: Callable[[], None]) -> None:
        super().__init__(logging.WARNING)
        self._wake = wake
        self.rang = False

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith("Unable to"):
            self.rang = True
            self._wake()


def _is_alive(observer: BaseObserver) -> bool:
    # On Linux the emitters share one more thread, which reads for them all, and can die alone.
    readers = [getattr(emitter, "_inotify_fd", emitter) for emitter in observer.emitters]
    return all(thread.is_alive() for thread in (observer, *observer.emitters, *readers))


def _folder_at(root: Path) -> _Folder | None:
    try:
        info = root.stat()
    except OSError:
        return None
    return _Folder(os.path.realpath(root), info.st_dev, info.st_ino)
