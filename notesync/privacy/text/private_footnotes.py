"""A footnote is as private as a passage that cites it, wherever in the note it is defined."""

from collections import defaultdict
from collections.abc import Iterator

from notesync.notes.node import Node
from notesync.privacy.text import hiding
from notesync.text import fold


def hidden_labels(nodes: list[Node]) -> set[str]:
    hidden: set[str] = set()
    waiting: list[str] = []
    cited_in: dict[str, list[str]] = defaultdict(list)  # a footnote may cite others
    for node, is_hidden in _judged(nodes, is_inside_hidden=False):
        cited = [fold(label) for _, label in node.extras.footnotes]
        (waiting if is_hidden else cited_in[fold(node.footnote)]).extend(cited)
    while waiting:
        hidden.add(label := waiting.pop())
        waiting += cited_in.pop(label, ())
    return hidden


def _judged(nodes: list[Node], is_inside_hidden: bool) -> Iterator[tuple[Node, bool]]:
    for node, is_marked in hiding.sort_out(nodes):
        is_hidden = is_marked or is_inside_hidden
        yield node, is_hidden
        yield from _judged(node.children, is_hidden)
