"""`list`, as a table that fits 80 columns."""

import datetime as dt
import unicodedata
from collections.abc import Iterator

from notesync.report.listing import Listed, Listing
from notesync.report.text import COLUMNS, Line, day_in_words, days_ago
from notesync.text import count

_MOST_WIDTH = 12  # of a kind or a status
_GAP = "  "
_HEAD = ("Name", "Kind", "Status", "Last contact", "Open", "Overdue", "Next")
_NUMBERS = (4, 5)


def listing_lines(listing: Listing, quiet: int | None) -> Iterator[Line]:
    if not listing.subjects:
        yield Line(
            "There is no subject to list. `notesync init` suggests kinds."
            if quiet is None
            else f"Nobody has been quiet for {count(quiet, 'day')}."
        )
        return
    rows = [_cells(subject, listing.today) for subject in listing.subjects]
    widths = [max(map(_width, column)) for column in zip(_HEAD, *rows, strict=True)]
    widths[1:3] = (min(width, _MOST_WIDTH) for width in widths[1:3])
    widths[0] = min(widths[0], COLUMNS - sum(width + len(_GAP) for width in widths[1:]))
    yield Line(_row(_HEAD, widths), "strong")
    for subject, cells in zip(listing.subjects, rows, strict=True):
        yield Line(_row(cells, widths), "warning" if subject.overdue_tasks else "")


def _cells(subject: Listed, today: dt.date) -> tuple[str, ...]:
    last, ahead = subject.last_contact, subject.next_date
    return (
        subject.title,
        subject.kind,
        subject.status,
        days_ago(last, today) if last else "never",
        f"{subject.open_tasks or '-'}",
        f"{subject.overdue_tasks or '-'}",
        day_in_words(ahead, today) if ahead else "",
    )


def _row(cells: tuple[str, ...], widths: list[int]) -> str:
    padded = []
    for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
        cell = cell[: 2 * width]
        while _width(cell) > width:
            cell = cell[:-2] + "…"
        gap = " " * (width - _width(cell))
        padded.append(gap + cell if column in _NUMBERS else cell + gap)
    return _GAP.join(padded).rstrip()


def _width(text: str) -> int:
    """A Chinese character or an emoji takes two columns."""
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(char) in "WF" for char in text)
