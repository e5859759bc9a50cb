"""CSV and TSV files, as spreadsheets export them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from statistics import mode

from msgspec import Struct

from notesync.errors import UnreadableError
from notesync.model.withheld import Part
from notesync.notes.markdown import Node, row
from notesync.privacy.text import marks, withholding
from notesync.text import tidy
from notesync.words import (
    CLIENT_KEYS,
    DEAL_KEYS,
    STAGE_KEYS,
    VALUE_KEYS,
)

_SAMPLE_ROWS = 40
_OTHER_COLUMNS = "name contact status owner date notes tags private".split()
_USUAL_COLUMNS = frozenset((*CLIENT_KEYS, *DEAL_KEYS, *STAGE_KEYS, *VALUE_KEYS, *_OTHER_COLUMNS))

_Record = tuple[int, list[str]]  # a row's line and its cells


class Table(Struct):
    header_line: int
    columns: list[str]
    rows: list[Node] = []
    hidden: list[str] = []  # the text of the rows that are marked private
    withheld: list[Part] = []


def read_table(data: bytes) -> Table:
    import chardet

    try:
        text = data.decode(chardet.detect(data, max_bytes=len(data) or 1)["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise UnreadableError("It is not text.", "Export it again as CSV (UTF-8).") from None
    records = list(_records(text, _delimiter(text), strict=True))
    if not records:
        return Table(1, [])
    header = _header_index(records[:_SAMPLE_ROWS])
    table = Table(*records[header])
    may_hide = marks.may_be_in(text)
    columns = table.columns
    for before, (line, values) in pairwise(records[header:]):
        if values == columns or _opens_another_table(before, (line, values), columns):
            columns = values  # the same ones are repeated on each page of an export
            continue
        node = row(line, columns, values)
        if may_hide and marks.marks_row(node.cells):
            table.hidden.append(node.text)
            table.withheld.append(withholding.private_part(line, node.text))
        else:
            table.rows.append(withholding.masked_row(node, table.withheld))
    return table


def _records(text: str, delimiter: str, strict: bool = False) -> Iterator[_Record]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for record in reader:
            if any(values := [tidy(value) for value in record]):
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
