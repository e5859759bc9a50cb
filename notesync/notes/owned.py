"""The text of ours in a note, found and cut even where the note cannot be read or is held."""

from collections.abc import Callable

from msgspec.structs import replace

from notesync.model.subjects import Block
from notesync.notes import block as syntax
from notesync.notes.regions import Span, cut, find_regions


def blocks_in(text: str) -> list[Block]:
    return [block for _, _, block in _owned(text)]


def without_blocks(text: str) -> str:
    regions = find_regions(text)
    return cut(text, 0, syntax.owned_spans(text, *syntax.find_places(text, regions)))[0]


def with_each_block(text: str, change: Callable[[Block], Block | None]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    for (start, end), place, block in reversed(_owned(text)):
        if (new := change(block)) == block:
            continue
        old = text[start:end]
        if place:
            lines = syntax.render(new, place.lead, place.fields, newline) if new else ""
        else:
            rows = [old.splitlines()[0], *(new.body.split("\n") if new and new.body else ())]
            lines = newline.join(rows)
        text = text[:start] + (lines and lines + old[len(old.rstrip("\r\n")) :]) + text[end:]
    return text


def _owned(text: str) -> list[tuple[Span, syntax.Place | None, Block]]:
    """What follows a start marker that has lost its end counts as a block that was edited."""
    places, strays = syntax.find_places(text, find_regions(text))
    owned: list[tuple[Span, syntax.Place | None, Block]] = [
        ((place.start, place.end), place, place.block) for place in places
    ]
    for start, end in syntax.owned_spans(text, [], strays):
        marker, _, body = text[start:end].replace("\r", "").partition("\n")
        block = replace(syntax.stamped_block(marker, body.rstrip("\n")), edited=True)
        owned.append(((start, end), None, block))
    return sorted(owned, key=lambda each: each[0])
