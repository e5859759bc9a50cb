"""How much of a note a privacy mark hides, and whether a note is published."""

from itertools import takewhile

from notesync.notes import links, private
from notesync.notes.markdown import Node, Shape
from notesync.notes.properties import FIELD, ONLY_TAGS, Field, Properties


def says_private(properties: Properties) -> bool:
    tags = properties.plain("tags", "tag")
    return properties.says_yes("private") or any(map(private.is_tag, tags))


def is_published(properties: Properties) -> bool:
    """A summary in a published note would publish lines from other notes."""
    return properties.says_yes("publish", "public") and not properties.says_yes("notesync")


def hides_note(nodes: list[Node]) -> bool:
    if len(nodes) == 1 and nodes[0].level == 1 and is_private(nodes[0]):
        return True
    return _has_bare_mark(nodes) or any(map(_holds_private_property, nodes))


def _holds_private_property(node: Node) -> bool:
    """Headings too, for front matter that is not at the very top is parsed as one."""
    if not node.level and node.shape is not Shape.PARAGRAPH:
        return False
    return _has_private_field(node.text) or any(map(_holds_private_property, node.children))


def is_private(node: Node) -> bool:
    if node.cells:
        return private.marks_row(node.cells)
    text = node.text if node.shape is Shape.CODE else links.without_code(node.text)
    return private.marks_passage(text) or _has_private_field(text) or _has_bare_mark(node.children)


def _has_private_field(text: str) -> bool:
    if not private.may_be_in(text):
        return False
    lines = [line for line in text.split("\n") if ":" in line]
    fields = (Field(field[1], [field[2]], 0) for field in map(FIELD.match, lines) if field)
    return any(map(private.is_statement, lines)) or says_private(Properties().with_fields(fields))


def _has_bare_mark(nodes: list[Node]) -> bool:
    """A mark that stands by itself can only mean what it stands in."""
    return any(map(_is_bare_mark, nodes))


def _is_bare_mark(node: Node) -> bool:
    if not private.may_be_in(node.text):
        return False
    lines = node.text.split("\n")
    is_lone_bullet = node.shape is Shape.ITEM and len(lines) == 1 and not node.children
    if node.shape is not Shape.PARAGRAPH and not is_lone_bullet:
        return False
    # Below a line of prose, a mark closes that passage and is not bare.
    opening = takewhile(lambda line: not is_prose(line), lines)
    return any(not FIELD.match(line) and private.marks_passage(line) for line in opening)


def is_prose(line: str) -> bool:
    return not (ONLY_TAGS.fullmatch(line) or FIELD.match(line) or private.is_statement(line))
