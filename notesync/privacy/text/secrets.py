"""Masks passwords, keys and personal numbers, before a file's text becomes anything else."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from notesync.model.withheld import Kept
from notesync.privacy.text.labelled import by_label
from notesync.privacy.text.labels import Sort, labels_in
from notesync.privacy.text.secret_forms import Found, by_form

MASK = "[masked]"

_TABLE = re.compile(r"^(.*\|.*)\n[ \t>]*+(?=.*-)[|: \t-]++\r?\n((?:.*\|.*\n?)++)", re.M)
_CELL = re.compile(r"(?:\[\[[^\[\]\n]*\]\]|\\\||[^|\n])*+\|?")
_LINE_START = re.compile(r"\n[ \t>]*")
# What leads to another note or block. A name such as Notion gives has a long id in it.
_LINK = re.compile(r"\[\[[^\[\]\n]*\]\]|\]\([^():\n]*\)|\(\([\w-]+\)\)|\bid:: \S+")


@lru_cache(maxsize=4)  # a note is asked what it keeps back just after it is masked
def find(text: str) -> list[Found]:
    """In order, and with those that overlap joined."""
    found = sorted([*by_form(text), *by_label(text), *_in_tables(text)], key=lambda each: each[0])
    links = [link for link in _LINK.finditer(text) if not is_in_name(link[0])] if found else []
    joined: list[Found] = []
    for start, end, what in found:
        while links and links[0].end() <= start:
            del links[0]
        if (links and links[0].start() < end) or text.startswith(MASK, start):
            continue
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1]), joined[-1][2]
        else:
            joined.append((start, end, what))
    return joined


def is_in_name(name: str) -> bool:
    """Such a file is not read at all, so only a sure sign counts: no date, and no hex id."""
    is_labelled = any(label.sort is Sort.PASSWORD for label in labels_in(name))
    for start, end, what in (*by_form(name), *(by_label(name) if is_labelled else ())):
        value = name[start:end]
        if what is Kept.TOKEN:
            if not any(sign in value for sign in "./") and value not in (value.lower(), name):
                return True
        elif what is not Kept.PASSWORD or (value.isalnum() and _is_mixed(value)):
            return True
    return False


def _is_mixed(value: str) -> bool:
    return len(value) > 5 and not (value.isalpha() or value.isdigit())


def masked(text: str) -> str:
    """With the same line numbers."""
    kept, at = [], 0
    for start, end, _ in find(text):
        # An invisible character keeps each line of a private key in its paragraph or bullet.
        is_key = text.startswith("BEGIN", start + 5) or text.count("\n", start, end) > 1
        lines = (lead + "\u2060" * is_key for lead in _LINE_START.findall(text, start, end))
        kept += [text[at:start], MASK, *lines]
        at = end
    return "".join([*kept, text[at:]])


def masked_value(name: str, value: str) -> tuple[str, list[Kept]]:
    """A property or a cell, read as a sentence with its key or its column."""
    lead = f"{name}: " if _has_label(name) else ""
    found = [what for start, _, what in find(lead + value) if start >= len(lead)]
    return (masked(lead + value)[len(masked(lead)) :] if found else value), found


def masked_cells(columns: Sequence[str], values: Sequence[str]) -> Iterator[tuple[str, list[Kept]]]:
    """A table may also have its labels down the side."""
    for column, before, value in zip(columns, ["", *values], values, strict=False):
        is_beside = len(before) < 30 and not _has_label(column) and _has_label(before)
        yield masked_value(before if is_beside else column, value)


@lru_cache(maxsize=1024)
def _has_label(name: str) -> bool:
    return any(labels_in(name))


def _in_tables(text: str) -> Iterator[Found]:
    for table in _TABLE.finditer(text) if "-" in text and "|" in text else ():
        columns = [text[slice(*cell)] for cell in _cells(text, *table.span(1))]
        at = table.start(2)
        for line in table[2].split("\n") if any(map(_has_label, columns)) else ():
            for column, (start, end) in zip(
                columns, _cells(text, at, at + len(line)), strict=False
            ):
                lead = f"{column}: "
                for first, last, what in by_label(lead + text[start:end]):
                    if first >= len(lead):
                        yield start + first - len(lead), start + last - len(lead), what
            at += len(line) + 1


def _cells(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    start = end - len(text[start:end].lstrip(" \t>").removeprefix("|"))
    for cell in _CELL.finditer(text, start, end):
        value = cell[0].removesuffix("|")
        first = cell.start() + len(value) - len(value.lstrip())
        yield first, first + len(value.strip())
