"""Finds the state of a vault that has been renamed or moved. The vault holds no mark of ours."""

import os
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from notesync.config import places
from notesync.errors import UsageError
from notesync.store.database import is_damage
from notesync.store.inbox import Inbox
from notesync.store.state import STATE_FILE, Store
from notesync.watch.scan import read, stamp_of

_SAMPLED = 40  # files
_ALIKE = 0.75  # the share of them that a move to another disk is known by
_AKIN = 0.5  # and the share that a vault which was restored in its place still has
_INODE = "inode"  # in a state folder: that of its vault's folder, which a rename keeps


class _File(NamedTuple):
    path: str
    stamp: int
    hash: bytes | None


def state_of(root: Path) -> Path:
    """The vault's state folder. If it has none, and has come from elsewhere, it takes that one."""
    own = places.vault_folder(root)
    if not (root / places.FILE).is_file():
        return own
    if own.exists():
        if not _was_replaced(own, root):
            return own
        places.assign(own, root.with_name(f"{root.name} (moved)"))  # until its vault turns up
    for folder, former in places.known_vaults().items():
        if _has_moved(folder, former, root):
            places.assign(folder, root)
            Inbox(folder).wake()  # a daemon may be waiting at the former place
            return folder
    return places.vault_folder(root)


def register(root: Path) -> Path:
    """As `state_of`, but the folder is made if there is none."""
    state_of(root)
    folder = places.register(root)
    if (inode := _inode_of(root)) and inode != _known_inode(folder):
        (folder / _INODE).write_bytes(inode)
    return folder


def _was_replaced(folder: Path, root: Path) -> bool:
    """Whether another vault now stands where that of this state folder stood."""
    if _known_inode(folder) in (b"", _inode_of(root)) or not (files := _sample(folder)):
        return False
    return _is_beside(folder, root, files) or not _has_the_same_text(root, files, _AKIN)


def _has_moved(folder: Path, former: Path, root: Path) -> bool:
    with suppress(OSError):
        if former.samefile(root):  # a link was left behind
            return True
    files = _sample(folder)
    if _has_the_very_files(former, files):
        return False
    # Where the folder above is gone too, the drive may just be unplugged, and this be a copy.
    is_gone = not os.path.exists(former) and os.path.isdir(former.parent)
    is_alike = is_gone and _has_the_same_text(root, files, _ALIKE)
    if not is_alike and not _has_the_very_files(root, files):
        return False
    return _inode_of(root) == _known_inode(folder) or not _is_beside(folder, former, files)


def _is_beside(folder: Path, former: Path, files: list[_File]) -> bool:
    """Whether the vault of this state folder was only renamed. An inode alone may be reused."""
    inode = _known_inode(folder)
    with suppress(OSError):
        renamed = (each for each in former.parent.iterdir() if inode and _inode_of(each) == inode)
        return any(_has_the_same_text(each, files, _AKIN) for each in renamed)
    return False


def _inode_of(root: Path) -> bytes:
    with suppress(OSError):
        return str(root.stat().st_ino or "").encode()
    return b""


def _known_inode(folder: Path) -> bytes:
    with suppress(OSError):
        return (folder / _INODE).read_bytes()
    return b""


def _has_the_very_files(root: Path, files: list[_File]) -> bool:
    """A rename keeps each file's stamp. A copy keeps none, except with some tools on Windows."""
    for file in files:
        with suppress(OSError):
            if stamp_of(os.lstat(root / file.path)) == file.stamp:
                return True
    return False


def _has_the_same_text(root: Path, files: list[_File], share: float) -> bool:
    same = [f for f in files if (found := read(str(root / f.path))) and found.hash == f.hash]
    return bool(same) and len(same) >= share * len(files)


def _sample(folder: Path) -> list[_File]:
    if not (folder / STATE_FILE).exists():
        return []
    try:
        store = Store(folder / STATE_FILE, owns=False)
        with closing(store.database):
            stamps = list(store.files.stamps.items())
            spread = stamps[:: len(stamps) // _SAMPLED + 1]
            return [_File(path, stamp, store.files.hash(path)) for path, stamp in spread]
    except Exception as error:
        if is_damage(error) or isinstance(error, UsageError):  # or written by a newer release
            return []
        raise
