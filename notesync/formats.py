"""The formats of the files that are read."""

from enum import Enum, auto
from functools import lru_cache


class Format(Enum):
    NOTE = auto()
    TABLE = auto()
    CANVAS = auto()


_BY_SUFFIX = {
    "md": Format.NOTE,
    "markdown": Format.NOTE,
    "csv": Format.TABLE,
    "tsv": Format.TABLE,
    "canvas": Format.CANVAS,
}
MAX_BYTES = {Format.NOTE: 5_000_000, Format.TABLE: 50_000_000, Format.CANVAS: 5_000_000}


def format_of(path: str) -> Format | None:
    _, dot, suffix = path.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower()) if dot else None


def is_note(path: str) -> bool:
    return format_of(path) is Format.NOTE


def without_suffix(path: str) -> str:
    """As in a link, where only a note leaves its suffix off."""
    return path.rpartition(".")[0] if is_note(path) else path


@lru_cache(maxsize=64)  # each of a table's rows asks
def is_table(path: str) -> bool:
    return format_of(path) is Format.TABLE
