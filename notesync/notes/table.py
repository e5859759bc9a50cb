"""CSV and TSV files, as spreadsheets export them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import islice, pairwise
from statistics import mode

from msgspec import Struct

from notesync.errors import UnreadableError
from notesync.model.sources import Cells
from notesync.model.withheld import Part
from notesync.notes import column_dates
from notesync.notes.markdown import Node, cells_of, row
from notesync.privacy.text import marks, withholding
from notesync.text import tidy
from notesync.words import (
    CLIENT_KEYS,
    DEAL_KEYS,
    STAGE_KEYS,
    VALUE_KEYS,
)

_SAMPLE_ROWS = 40
# A letter or two fit many code pages about as well, and most exports are in this one.
_ODDS = {"Windows-1252": 1.15}
_OTHER_COLUMNS = "name contact status owner date notes tags private".split()
_USUAL_COLUMNS = frozenset((*CLIENT_KEYS, *DEAL_KEYS, *STAGE_KEYS, *VALUE_KEYS, *_OTHER_COLUMNS))

_Record = tuple[int, list[str]]  # a row's line and its cells


class Table(Struct):
    header_line: int
    columns: list[str]
    rows: list[Node] = []
    known: list[tuple[int, Cells]] = []  # the rows that were read before, each with its line
    hidden: list[str] = []  # the text of the rows that are marked private
    withheld: list[Part] = []
    unclear_dates: list[str] = []  # columns


def read_table(data: bytes, known: Container[Cells] = ()) -> Table:
    text = _decoded(data)
    records = list(_records(text, _delimiter(text), strict=True))
    if not records:
        return Table(1, [])
    header = _header_index(records[:_SAMPLE_ROWS])
    table = Table(*records[header])
    may_hide = marks.may_be_in(text)
    for columns, rows in _parts(records[header:]):
        table.unclear_dates += column_dates.spell_out(columns, [values for _, values in rows])
        for line, values in rows:
            cells = cells_of(columns, values)
            if cells in known:
                table.known.append((line, cells))
            elif may_hide and marks.marks_row(cells):
                table.hidden.append(row(line, cells).text)
                table.withheld.append(withholding.private_part(line, table.hidden[-1]))
            else:
                table.rows.append(withholding.masked_row(row(line, cells), table.withheld))
    return table


def _decoded(data: bytes) -> str:
    import chardet

    guesses = chardet.detect_all(data, ignore_threshold=True, max_bytes=len(data) or 1)
    best = max(guesses, key=lambda each: each["confidence"] * _ODDS.get(each["encoding"] or "", 1))
    try:
        return data.decode(best["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise UnreadableError("It is not text.", "Export it again as CSV (UTF-8).") from None


def _parts(records: list[_Record]) -> Iterator[tuple[list[str], list[_Record]]]:
    """The column names of each table in the file, or of each page of an export, and its rows."""
    columns, rows = records[0][1], list[_Record]()
    for before, record in pairwise(records):
        if record[1] == columns:
            continue
        if _opens_another_table(before, record, columns):
            yield columns, rows
            columns, rows = record[1], []
        else:
            rows.append(record)
    yield columns, rows


def _records(text: str, delimiter: str, strict: bool = False) -> Iterator[_Record]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for record in reader:
            if any(values := list(map(tidy, record))):
                yield line, values
            line = reader.line_num + 1
    except csv.Error as error:
        if "expected after" in str(error):  # a space or a word after a closing quote does no harm
            yield from (each for each in _records(text, delimiter) if each[0] >= line)
        elif strict:
            problem = f"A quote is never closed, or a cell is too long ({error})."
            raise UnreadableError(problem, "Correct the row, or export it again.", line) from None


def _delimiter(text: str) -> str:
    """The one that gives the most rows one width. `csv.Sniffer` is misled by a title row."""
    if declared := re.match(r'"?sep=(.)', text):
        return declared[1]

    def agreement(delimiter: str) -> tuple[int, int]:
        sample = islice(_records(text[:65536], delimiter), _SAMPLE_ROWS)
        widths = Counter(len(values) for _, values in sample if len(values) > 1)
        return max(((rows, width) for width, rows in widths.items()), default=(0, 0))

    return max("\t;,|", key=agreement) if re.search("[\t;,|]", text) else ","


def _header_index(records: list[_Record]) -> int:
    """The first full row, unless it is a wide title with the column names just below."""
    first = _first_full(records)
    if _usual_columns(records[first][1]):
        return first
    below = range(first, min(first + 4, len(records)))
    return next((index for index in below if _usual_columns(records[index][1]) > 1), first)


def _first_full(records: list[_Record]) -> int:
    """The first row that is about as full as the fullest: those above it are titles."""
    filled = [sum(map(bool, values)) for _, values in records]
    # A row with unquoted commas is wider than the table.
    fullest = min(max(filled), mode([len(values) for _, values in records if values[1:]] or [1]))
    for index, ((line, values), (next_line, _)) in enumerate(pairwise(records)):
        # A header may leave a column unnamed. A title of several cells has a date or a gap.
        like_title = next_line > line + 1 or any(value[:1].isdigit() for value in values)
        if filled[index] > fullest * 0.6 and not (like_title and filled[index] < filled[index + 1]):
            return index
    return filled.index(max(filled))


def _opens_another_table(before: _Record, record: _Record, columns: list[str]) -> bool:
    line, values = record
    is_set_off = line > before[0] + 1 or not any(before[1][1:]) or values[0] == columns[0]
    return is_set_off and _usual_columns(values) > 1


def _usual_columns(values: list[str]) -> int:
    return len(_USUAL_COLUMNS.intersection(map(str.lower, values)))
