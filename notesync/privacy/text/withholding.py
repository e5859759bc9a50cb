"""Takes the secrets out of properties and rows, and lists what a note keeps back."""

from bisect import bisect_right
from collections.abc import Iterator

from notesync.model.withheld import Kept, Part
from notesync.notes.markdown import Node, cells_of, row
from notesync.notes.properties import Properties, Property
from notesync.notes.regions import Mark, Region
from notesync.privacy.text import marks, secrets


def masked_properties(properties: Properties, parts: list[Part]) -> Properties:
    """What it masks is added to `parts`."""
    masked = Properties()
    for key, found in properties.items():
        results = [secrets.masked_value(key, value) for value in found.values]
        parts += (Part(found.line, what) for _, each in results for what in each)
        masked[secrets.masked(key)] = Property(tuple(value for value, _ in results), found.line)
    return masked


def private_values(properties: Properties) -> list[tuple[int, str]]:
    """Each value that is marked as a passage would be, with its line and its key."""
    return [
        (found.line, f"{key}: {value}")
        for key, found in properties.items()
        for value in filter(marks.marks_passage, found.values)
    ]


def without_private_values(properties: Properties) -> Properties:
    kept = Properties()
    for key, found in properties.items():
        values = tuple(value for value in found.values if not marks.marks_passage(value))
        if values or not found.values:
            kept[key] = Property(values, found.line)
    return kept


def masked_row(node: Node, parts: list[Part]) -> Node:
    """What it masks is added to `parts`."""
    if not secrets.find(node.text):
        return node
    columns, values = zip(*node.cells, strict=True)
    results = list(secrets.masked_cells(columns, values))
    parts += (Part(node.line, what) for _, each in results for what in each)
    masked = [*map(secrets.masked, columns)], [value for value, _ in results]
    return row(node.line, cells_of(*masked))


def private_part(line: int, text: str) -> Part:
    return Part(line, Kept.PASSAGE, marks.mark_in(text))


def comments_and_secrets(text: str, body_start: int, regions: list[Region]) -> Iterator[Part]:
    places = [(region.start, Kept.COMMENT) for region in regions if region.mark is Mark.COMMENT]
    found = ((body_start + at, what) for at, _, what in secrets.find(text[body_start:]))
    places += (each for each in found if _is_read(each[0], regions))
    line, counted = 1, 0
    for at, what in sorted(places):
        line, counted = line + text.count("\n", counted, at), at
        yield Part(line, what)


def _is_read(at: int, regions: list[Region]) -> bool:
    """Not in a comment, and not in our own block."""
    before = bisect_right(regions, at, key=lambda region: region.start)
    last = regions[before - 1] if before else None
    return not last or (at >= last.end and last.mark is not Mark.START)


def why_private(text: str) -> str:
    mark = marks.mark_in(text)
    return f"It is marked private, by `{mark}`." if mark else "It is marked private."
