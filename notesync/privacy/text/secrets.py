"""Masks passwords, keys and account numbers, before a file's text becomes anything else."""

import re
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache

from notesync.model.withheld import Kept
from notesync.privacy.text import labelled, labels, titled_secrets, token_formats
from notesync.privacy.text.labelled import MASK, Found

Rule = Callable[[str], Iterable[Found]]

_TABLE = re.compile(r"^(.*\|.*)\n[ \t>]*+(?=.*-)[|: \t-]++\r?\n((?:.*\|.*\n?)++)", re.M)
_LINE_START = re.compile(r"\n[ \t>]*")
_CELL = re.compile(r"(?:\[\[[^\[\]\n]*\]\]|\\\||[^|\n])*+\|?")


def _in_tables(text: str) -> Iterator[Found]:
    for table in _TABLE.finditer(text) if "-" in text and "|" in text else ():
        columns = [text[slice(*cell)] for cell in _cells(text, *table.span(1))]
        at = table.start(2)
        for line in table[2].split("\n"):
            cells = list(_cells(text, at, at + len(line)))
            values = [text[slice(*cell)] for cell in cells]
            for cell, what in zip(cells, in_row(columns, values), strict=False):
                if what:
                    yield *cell, what
            at += len(line) + 1


def in_row(columns: Sequence[str], values: Sequence[str]) -> Iterator[Kept | None]:
    """For each cell, the secret that it is by its column or by the cell before it."""
    for column, before, value in zip(columns, ["", *values], values, strict=False):
        yield labelled.under_name(column, value) or labelled.beside_name(before, value)


def _cells(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    start = end - len(text[start:end].lstrip(" \t>").removeprefix("|"))
    for cell in _CELL.finditer(text, start, end):
        value = cell[0].removesuffix("|")
        first = cell.start() + len(value) - len(value.lstrip())
        yield first, first + len(value.strip())


# Each rule, with its quick guard: it runs only on a text that has one of these signs. They are
# looked for in lower case, and with 0 for every digit.
_NUMBERS = ("0000000", "0000 00", "0000-0000", "0000.0000", "0000\xa0")
RULES: dict[Rule, Iterable[str]] = {
    token_formats.private_keys: ("private key",),
    token_formats.prefixed_keys: token_formats.PREFIX_SIGNS,
    token_formats.in_addresses: token_formats.ADDRESS_SIGNS,
    token_formats.ibans: _NUMBERS,
    token_formats.cards: _NUMBERS,
}
BY_LABEL: tuple[Rule, ...] = (labelled.after_labels, titled_secrets.below_titles, _in_tables)
_PLAIN = bytes.maketrans(
    (string.ascii_uppercase + string.digits).encode(), string.ascii_lowercase.encode() + b"0" * 10
)
_ALIKE = bytes.maketrans((string.ascii_letters + string.digits).encode(), b"0" * 62)


def _as_bytes(text: str) -> bytes:
    return text.encode("ascii", "replace")


@cache
def _guard() -> Callable[[bytes], set[Rule]]:
    from ahocorasick_rs import BytesAhoCorasick

    signs = [(_as_bytes(sign).translate(_PLAIN), rule) for rule in RULES for sign in RULES[rule]]
    search = BytesAhoCorasick([sign for sign, _ in signs]).find_matches_as_indexes
    return lambda data: {signs[hit[0]][1] for hit in search(data, overlapping=True)}


def rules_for(text: str) -> list[Rule]:
    data = _as_bytes(text)
    wanted = _guard()(data.translate(_PLAIN))
    rules = [rule for rule in RULES if rule in wanted] if wanted else []
    rules += BY_LABEL if labels.label_starts(text) else ()
    has_long_run = b"0" * token_formats.LONG_RUN in data.translate(_ALIKE)
    return [token_formats.vendors_keys, *rules] if has_long_run else rules


@lru_cache(maxsize=4)  # a note is asked what it keeps back just after it is masked
def find(text: str) -> list[Found]:
    """In order, and with those that overlap joined."""
    joined: list[Found] = []
    found = (each for rule in rules_for(text) for each in rule(text))
    for start, end, what in sorted(found, key=lambda each: each[0]):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1]), joined[-1][2]
        else:
            joined.append((start, end, what))
    return joined


def masked(text: str) -> str:
    """With the same line numbers."""
    kept, at = [], 0
    for start, end, _ in find(text):
        # An invisible character keeps each line of a private key in its paragraph or bullet.
        lines = (lead + "\u2060" for lead in _LINE_START.findall(text, start, end))
        kept += [text[at:start], MASK, *lines]
        at = end
    return "".join([*kept, text[at:]])


def masked_value(name: str, value: str) -> tuple[str, list[Kept]]:
    """A property or a cell, by its key or its column, and what was masked in it."""
    if what := labelled.under_name(name, value):
        return MASK, [what]
    found = [what for *_, what in find(value)]
    if not found or (found == [Kept.CARD] and token_formats.names_another_number(name + " ")):
        return value, []
    return masked(value), found
