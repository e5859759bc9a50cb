"""The copies that iCloud, OneDrive and Google Drive leave beside a file that was edited twice."""

import filecmp
import os
import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from notesync.text import words

_NUMBERED = re.compile(r"(.+?)(?: [2-9]| ?\([1-9]\))(\.\w+)")
_COPIED = re.compile(r"(.+?)(?:[ _-]+\(?(?:copy|kopie|copie|\d\d?)\)?){1,2}(\.\w+)", re.I)
_WINDOWS_NAME = re.compile(r"-(?:DESKTOP|LAPTOP|TABLET|WIN)-[A-Z0-9]{5,11}(?:-\d+)?\.\w+$")
_DEVICE = re.compile(
    r"(?<![a-z])(?:mac ?book|imac|mac[ -]?(?:mini|studio|pro)|mbp|iphone|ipad|surface|thinkpad"
    r"|desktop|laptop|tablet|win|pc)(?![a-z])",
    re.I,
)
_NOT_THE_USERS = re.compile(
    r"\A---.*?\n---|<!-- notesync:start.*?(?:notesync:end -->|\Z)|^#.*?$", re.S | re.M
)
_COMPARED_BYTES = 100_000
_SHARED = 0.6


def originals_of(path: str) -> list[str]:
    """The files that it would be a copy of, going by its name."""
    if numbered := _NUMBERED.fullmatch(path) or _COPIED.fullmatch(path):
        return [numbered[1] + numbered[2]]
    stem, suffix = os.path.splitext(path)
    start = stem.rfind("/") + 1
    device = _DEVICE.search(stem, start) if "-" in stem else None
    dashes = range(start + 1, device.start()) if device else ()
    return [stem[:at] + suffix for at in dashes if stem[at] == "-"]


def original_beside(root: Path, path: str) -> str | None:
    """People number notes too, so `Phase 2.md` is a copy only if it reads like `Phase.md`."""
    for original in originals_of(path):
        if not os.path.isfile(root / original):
            continue
        if _is_same(root / path, root / original):
            return original
        if _COPIED.fullmatch(path) and not _NUMBERED.fullmatch(path):
            continue
        if _NUMBERED.fullmatch(path):
            stem, suffix = os.path.splitext(original)
            is_copy = not os.path.exists(root / f"{stem} 1{suffix}")  # no service starts at 1
        elif _WINDOWS_NAME.search(path):
            return original
        else:
            is_copy = True
        if is_copy and _read_alike(root / path, root / original):
            return original
    return None


def _is_same(copy: Path, original: Path) -> bool:
    with suppress(OSError):
        return filecmp.cmp(copy, original, shallow=False) and copy.stat().st_size > 0
    return False


def _read_alike(copy: Path, original: Path) -> bool:
    try:
        texts = _opening(copy), _opening(original)
    except OSError:
        return False
    one, other = (set(pairwise(words(_NOT_THE_USERS.sub("", text)))) for text in texts)
    if not (one and other):
        return texts[0] == texts[1]
    return len(one & other) >= _SHARED * min(len(one), len(other))


def _opening(file: Path) -> str:
    with file.open("rb") as opened:
        return opened.read(_COMPARED_BYTES).decode(errors="replace")
