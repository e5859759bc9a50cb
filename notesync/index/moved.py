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


class _File(NamedTuple):
    path: str
    stamp: int
    hash: bytes | None


def state_of(root: Path) -> Path:
    """The vault's state folder. If it has none, and has come from elsewhere, it takes that one."""
    own = places.vault_folder(root)
    if own.exists() or not (root / places.FILE).is_file():
        return own
    for folder, former in places.known_vaults().items():
        if _has_moved(former, root, _sample(folder)):
            places.assign(folder, root)
            Inbox(folder).wake()  # a daemon may be waiting at the former place
            return folder
    return own


def register(root: Path) -> Path:
    """As `state_of`, but the folder is made if there is none."""
    state_of(root)
    return places.register(root)


def _has_moved(former: Path, root: Path, files: list[_File]) -> bool:
    with suppress(OSError):
        if former.samefile(root):  # a link was left behind
            return True
    if _has_the_very_files(former, files):
        return False
    if _has_the_very_files(root, files):
        return True
    # Where the folder above is gone too, the drive may just be unplugged, and this be a copy.
    is_gone = not os.path.exists(former) and os.path.isdir(former.parent)
    return is_gone and _has_the_same_text(root, files)


def _has_the_very_files(root: Path, files: list[_File]) -> bool:
    """A rename keeps each file's stamp, and a copy keeps none."""
    for file in files:
        with suppress(OSError):
            if stamp_of(os.lstat(root / file.path)) == file.stamp:
                return True
    return False


def _has_the_same_text(root: Path, files: list[_File]) -> bool:
    same = [f for f in files if (found := read(str(root / f.path))) and found.hash == f.hash]
    return bool(same) and len(same) >= _ALIKE * len(files)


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
