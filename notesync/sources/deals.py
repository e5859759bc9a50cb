"""What a row of the pipeline says of its deal."""

from notesync.model.sources import Source
from notesync.sources import coming
from notesync.sources.exports import place_of
from notesync.text import fold, short_hash, words
from notesync.words import CLIENT_KEYS, DEAL_KEYS, STAGE_KEYS

# With the names that the exports of common CRMs give them.
_CLIENT_COLUMNS = (
    *CLIENT_KEYS,
    *(f"{key} name" for key in CLIENT_KEYS),
    *("associated company", "organization", "organisation", "name"),
)
_TITLE_COLUMNS = (*DEAL_KEYS, *(f"{key} name" for key in DEAL_KEYS), "title")
_NAME_COLUMNS = (*_CLIENT_COLUMNS, *_TITLE_COLUMNS)
_CLOSED_STAGES = frozenset(["won", "lost"])
_NO_STEP = ("", "-", "–", "none", "n/a")


def client(row: Source) -> str:
    return row.cell(*_CLIENT_COLUMNS)


def title(row: Source) -> str:
    return row.cell(*_TITLE_COLUMNS)


def name(row: Source) -> str:
    """Under columns that we do not know, a row opens with its name."""
    first = row.cells[0][1]
    return client(row) or title(row) or (first if first != stage(row) else "")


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
    return short_hash(fold("\n".join([place_of(row), *(names or [row.cells[0][1]])])))
