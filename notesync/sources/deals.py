"""What a row of the pipeline says of its deal."""

from notesync.model.sources import Source
from notesync.sources import coming
from notesync.text import fold, short_hash, words
from notesync.words import CLIENT_KEYS, DEAL_KEYS, STAGE_KEYS

_NAME_COLUMNS = (*CLIENT_KEYS, *DEAL_KEYS, "name")
_CLOSED_STAGES = frozenset(["won", "lost"])
_NO_STEP = ("", "-", "–", "none", "n/a")


def name(row: Source) -> str:
    """Its client's, or else its own."""
    return row.cell(*CLIENT_KEYS, "name", *DEAL_KEYS)


def stage(row: Source) -> str:
    return row.cell(*STAGE_KEYS)


def is_closed(row: Source) -> bool:
    return not _CLOSED_STAGES.isdisjoint(words(stage(row)))


def next_step(row: Source) -> str:
    step = coming.next_step(row)
    return "" if fold(step) in _NO_STEP else step


def key(row: Source) -> str:
    """It stays the same while the deal moves."""
    names = [value for column, value in sorted(row.cells) if column.lower() in _NAME_COLUMNS]
    return short_hash(fold("\n".join([row.title, *(names or [row.cells[0][1]])])))
