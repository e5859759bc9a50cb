"""The text of ours in a note, found and cut even where the note cannot be read or is held."""

from collections.abc import Mapping

from notesync.model.subjects import Block
from notesync.notes import block as syntax
from notesync.notes import block_lines
from notesync.notes.block_lines import BlockLine
from notesync.notes.regions import cut, find_regions


def owned_blocks(text: str) -> list[Block]:
    """What follows a start marker that has lost its end counts as a block that was edited."""
    places, strays = syntax.find_places(text, find_regions(text))
    loose = [text[start:end] for start, end in syntax.owned_spans(text, [], strays)]
    return [place.block for place in places] + [Block("", "", body, edited=True) for body in loose]


def without_blocks(text: str) -> str:
    regions = find_regions(text)
    return cut(text, 0, syntax.owned_spans(text, *syntax.find_places(text, regions)))[0]


def without_lines(text: str, doomed: Mapping[str, str], whole: bool, stamp: str) -> str:
    """`doomed` has the user's words in each line, by its key. `whole` takes the markers too."""
    places, strays = syntax.find_places(text, find_regions(text))
    blocks = {(place.start, place.end): place for place in places}
    for start, end in sorted(syntax.owned_spans(text, places, strays), reverse=True):
        old, place = text[start:end], blocks.get((start, end))
        if place and not place.block.edited:
            new = _rewritten(old, place, doomed, whole, stamp)
        else:
            new = without_rows(old, doomed)
        text = text[:start] + new + text[end:]
    return text


def without_rows(text: str, doomed: Mapping[str, str]) -> str:
    """For text that the user has typed in, and whose first row stays: all else is left as it is."""
    for line in block_lines.split(text, doomed):
        if line.key in doomed:
            text = _replaced(text, line, doomed[line.key])
    return text


def _rewritten(
    old: str, place: syntax.Place, doomed: Mapping[str, str], whole: bool, stamp: str
) -> str:
    lines = block_lines.split(place.block.body)
    kept = [line for line in lines if line.key not in doomed]
    if whole or kept == lines:
        return "" if whole else old
    block = syntax.make_block(stamp, block_lines.joined(kept, place.block.digest))
    newline = "\r\n" if "\r\n" in old else "\n"
    return syntax.render(block, place.lead, place.fields, newline) + old[len(old.rstrip("\r\n")) :]


def _replaced(text: str, line: BlockLine, own_words: str) -> str:
    lead = line.typed[: len(line.typed) - len(line.typed.lstrip(" \t>-*"))].rstrip("*")
    ending = "\r" * line.typed.endswith("\r")
    if own_words:
        return text.replace(line.typed, lead + own_words + ending, 1)
    return text.replace(f"\n{line.typed}", "", 1)
