"""Compares the disk with the index. One routine serves start-up, events and rescans."""

import errno
import math
import os
import stat
import sys
import time
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from notesync.errors import UnreadableError
from notesync.formats import MAX_BYTES, Format, format_of
from notesync.model.subjects import Notice, Treatment
from notesync.store.disk import is_link, open_existing, patiently
from notesync.store.state import Store
from notesync.text import content_hash, fold
from notesync.watch.ignore import IgnoreRules

UNTRUSTED = 0  # a stamp that matches no file, so that the file is hashed again
# On Windows a folder's listing gives no inode, and `st_ctime` is the time of creation.
_HAS_FULL_STAMPS = sys.platform != "win32"
_EVICTED = ("It is in iCloud only.", "Download it.")
KEPT_BYTES = 24_000_000  # of changed files. Parsed, they take five times as much
_BY_PATH = (Treatment.IGNORED, Treatment.STRAY)


class Found(Struct, frozen=True):
    content: bytes | UnreadableError
    hash: bytes
    stamp: int = UNTRUSTED
    changed_at: float = math.inf  # by the system's clock, which may not be the vault's
    is_kept: bool = True  # or a large scan had no room for its content, which must be read again

    @classmethod
    def of(cls, error: UnreadableError) -> "Found":
        return cls(error, content_hash(b"\0" + str(error).encode()))

    def age(self, now: float) -> float:
        return max(now - self.changed_at, 0.0)


class Scan(Struct):
    """What differs from the index."""

    changed: dict[str, Found] = {}
    same: dict[str, Found] = {}  # read again, and found to be as they were
    gone: list[str] = []
    notices: dict[str, Notice | None] = {}  # of what is never read; a folder's path ends in /

    @property
    def has_news(self) -> bool:
        return bool(self.changed or self.gone or self.notices)


class Scanner:
    def __init__(self, root: Path, rules: IgnoreRules, store: Store, reread: bool = False) -> None:
        self._root, self._base = root, os.path.join(root, "")
        self._rules, self._store = rules, store
        self._known = store.files.stamps
        self._trusted = {} if reread else self._known
        self._scan, self._room = Scan(), KEPT_BYTES
        self._seen: list[str] = []
        self._notices: dict[str, Notice] = {}
        self._is_entered: dict[str, bool] = {}  # by folder

    def scan(self, paths: Collection[str] | None) -> Scan:
        """Look at these files and folders, or at everything. A folder's path ends in /."""
        if paths and len(set(map(fold, paths))) < len(set(paths)):
            paths = None  # a name changed its case, and on many disks the old one still answers
        if paths is None:
            self._walk("")
        else:
            for path in paths:
                self._look_at(path.removesuffix("/"))
        if paths is not None or len(self._seen) != len(self._known) or self._scan.has_news:
            self._scan.gone = sorted(_within(self._known, paths).difference(self._seen))
        earlier = {p: n for p, n in self._store.notices.items() if n.treatment in _BY_PATH}
        self._scan.notices = {
            **dict.fromkeys(_within(earlier, paths).difference(self._notices)),
            **{
                path: notice
                for path, notice in self._notices.items()
                if earlier.get(path) != notice
            },
        }
        return self._scan

    def _look_at(self, path: str) -> None:
        folder, slash, name = path.rpartition("/")
        if folder not in self._is_entered:
            closed = self._rules.for_path(path)
            self._is_entered[folder] = not (closed or self._is_link(folder))
            if closed and os.path.isdir(self._base + closed[0]):
                self._note_if_hidden(closed[0] + "/")
        if not self._is_entered[folder]:
            return None
        for candidate in (name, f".{name}.icloud"):
            try:
                info = os.lstat(self._base + folder + slash + candidate)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                return self._cannot_enter(path, error)
            return self._visit(folder + slash, candidate, info)
        return None

    def _is_link(self, folder: str) -> bool:
        """Or lies behind one."""
        return bool(folder) and (self._root / folder).resolve() != self._root.resolve() / folder

    def _walk(self, prefix: str) -> None:
        try:
            entries = list(os.scandir(self._base + prefix))
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self._cannot_enter(prefix.rstrip("/"), error)
            return
        trusted, seen = self._trusted, self._seen.append
        for entry in entries:
            path = prefix + entry.name
            stamp = trusted.get(path)
            try:
                if stamp is None and entry.name[0] != "." and entry.is_file(follow_symlinks=False):
                    self._visit_file(path)
                    continue
                info = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            except OSError as error:
                self._cannot_enter(path, error)
                continue
            if stamp == stamp_of(info):
                seen(path)
            else:
                self._visit(prefix, entry.name, info)

    def _visit(self, prefix: str, name: str, info: os.stat_result) -> None:
        path = prefix + name
        if name.startswith("."):
            evicted = prefix + name[1:].removesuffix(".icloud")
            is_stub = name.endswith(".icloud") and not os.path.lexists(self._base + evicted)
            if is_stub and format_of(evicted) and self._admits(evicted):
                self._compare(evicted, Found.of(UnreadableError(*_EVICTED)))
            elif stat.S_ISDIR(info.st_mode):
                self._note_if_hidden(path + "/")
        elif is_link(info):
            self._report_link(path)
        elif stat.S_ISDIR(info.st_mode):
            if self._admits(path + "/"):
                self._walk(path + "/")
        elif stat.S_ISREG(info.st_mode):
            # A lesser stamp can outlast a change, so it does not overrule an event.
            self._visit_file(path, info if _HAS_FULL_STAMPS else None)

    def _visit_file(self, path: str, info: os.stat_result | None = None) -> None:
        if not (format_of(path) and self._admits(path)):
            return
        if info and self._trusted.get(path) == stamp_of(info):
            self._seen.append(path)
        elif found := read(self._base + path, info):
            self._compare(path, found)

    def _admits(self, path: str) -> bool:
        if not path.isascii() and (shown := path.encode(errors="replace").decode()) != path:
            self._notices[shown] = Notice(Treatment.STRAY, "Its name is not UTF-8. Rename it.")
            return False
        rules = self._rules
        if notice := rules.for_folder(path[:-1]) if path.endswith("/") else rules.for_file(path):
            self._notices[path] = notice
        return notice is None

    def _note_if_hidden(self, folder: str) -> None:
        """It is never entered, but a source may be moved there."""
        if self._rules.hidden.hides(folder):
            self._admits(folder)

    def _report_link(self, path: str) -> None:
        target = Path(os.path.realpath(self._base + path))
        if (format_of(path) or os.path.isdir(target)) and self._admits(path):
            inside = target.is_relative_to(self._root)
            where = "a place that is read in its own right" if inside else "outside the vault"
            self._notices[path] = Notice(Treatment.IGNORED, f"It is a link to {where}.")

    def _cannot_enter(self, path: str, error: OSError) -> None:
        """Unreadable is not empty: what was known to be there is not taken for deleted."""
        problem = _cannot_read(error)
        known = _within(self._known, [path, path + "/"] if path else None)
        for inside in known:
            self._compare(inside, Found.of(problem))
        if not known and self._admits(path + "/"):
            self._notices[path + "/"] = Notice(Treatment.STRAY, str(problem))

    def _compare(self, path: str, found: Found) -> None:
        self._seen.append(path)
        if path in self._trusted and self._store.files.hash(path) == found.hash:
            self._scan.same[path] = Found(b"", found.hash, found.stamp)
            return
        if isinstance(found.content, bytes):
            self._room -= len(found.content)
            if self._room < 0:
                found = replace(found, content=b"", is_kept=False)
        self._scan.changed[path] = found


def read(file: str, info: os.stat_result | None = None) -> Found | None:
    """None if the file is gone."""
    now = time.time_ns()
    try:
        with open(file, "rb", buffering=0, opener=_open) as opened:
            info = info or os.fstat(opened.fileno())
            limit = MAX_BYTES[format_of(file) or Format.NOTE]
            if info.st_size > limit:
                remedy = "Split it, or add it to `ignore`."
                return Found.of(UnreadableError(f"It is larger than {limit // 10**6} MB.", remedy))
            data = opened.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return Found.of(_cannot_read(error))
    # A file that is changed twice within one tick of its clock keeps its stamp.
    tick = 2 * 10**9 if info.st_mtime_ns % 10**9 == 0 else 5 * 10**7
    age = min(abs(now - info.st_mtime_ns), abs(now - info.st_ctime_ns))
    stamp = stamp_of(info) if age > tick else UNTRUSTED
    return Found(data, content_hash(data), stamp, (now - age) / 1e9)


def _open(file: str, flags: int) -> int:
    return patiently(lambda: open_existing(file, flags), BlockingIOError)


def stamp_of(info: os.stat_result) -> int:
    inode = info.st_ino if _HAS_FULL_STAMPS else 0
    return hash((info.st_mtime_ns, info.st_ctime_ns, info.st_size, inode))


def _cannot_read(error: OSError) -> UnreadableError:
    if error.errno == errno.EDEADLK:  # macOS will not fetch it for this process
        return UnreadableError(*_EVICTED)
    remedy = "Close it there." if isinstance(error, BlockingIOError) else "Check its permissions."
    return UnreadableError(f"It cannot be read: {error.strerror}.", remedy)


def _within(known: Collection[str], paths: Collection[str] | None) -> set[str]:
    """The known paths that are among `paths`, or lie below one of its folders."""
    if paths is None:
        return set(known)
    named = {path for path in paths if path in known}
    if folders := tuple(path for path in paths if path.endswith("/")):
        named.update(path for path in known if path.startswith(folders))
    return named
