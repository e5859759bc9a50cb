"""Obsidian's canvases. Each text card is read as a note, under the labels of its groups."""

import msgspec
from msgspec import Struct

from notesync.errors import UnreadableError
from notesync.text import tidy


class _Card(Struct):
    type: str = ""
    text: str = ""
    label: str = ""
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0

    def holds(self, other: "_Card") -> bool:
        across = self.x <= other.x + other.width / 2 <= self.x + self.width
        return across and self.y <= other.y + other.height / 2 <= self.y + self.height


class _Canvas(Struct):
    nodes: list[_Card] = []


def read_cards(data: bytes) -> list[tuple[tuple[str, ...], str]]:
    """The labels of each card's groups, outermost first, and its markdown."""
    try:
        nodes = msgspec.json.decode(data.decode("utf-8-sig").strip() or "{}", type=_Canvas).nodes
    except (ValueError, RecursionError) as error:
        remedy = "Open it in Obsidian and save it, or add it to `ignore`."
        raise UnreadableError(f"It is not a valid canvas: {error}.", remedy) from None
    groups = [node for node in nodes if node.type == "group" and node.label.strip()]
    groups.sort(key=lambda group: (-group.width * group.height, group.label))
    return [
        (tuple(tidy(group.label) for group in groups if group.holds(card)), card.text)
        for card in nodes
        if card.type == "text"
    ]
