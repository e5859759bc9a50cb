"""A note's passages as they may be read: nothing private, no bookkeeping, tasks recognised."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator

from msgspec import Struct

from notesync.notes import hiding, markdown
from notesync.notes.lists import with_headings_as_bullets
from notesync.notes.markdown import Node, Shape
from notesync.notes.properties import FIELD, ONLY_TAGS, Field
from notesync.notes.regions import Shift, split_comments
from notesync.notes.skim import Wanted
from notesync.notes.tasks import task_in
from notesync.text import fold, tidy

_LOGBOOK = re.compile(r":LOGBOOK:.*?(?::END:|\Z)", re.S)
_QUERY = re.compile(r"\{\{query[^{}]*\}\}")
_SYNTAX = re.compile(
    r"^\[![\w-]+\][+-]?|(?<!\S)\^[\w-]+$|#\+(?:BEGIN|END)_\w+|\{:(?:height|width)[^{}]*\}"
)


class Dialect(Struct, frozen=True):
    """How one note is to be read."""

    bookkeeping: Collection[str]
    logseq: bool
    diary: bool  # its sections are about unrelated things
    may_hide: bool  # it has the word "private"


def walk(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.children)


class Outline:
    def __init__(
        self, text: str, shifts: list[Shift], dialect: Dialect, wanted: Wanted | None
    ) -> None:
        self.fields: list[Field] = []  # the page's properties
        self.anchors: dict[str, Node] = {}  # what Logseq's ((references)) lead to
        self.hidden: list[str] = []
        self._shifts, self._dialect = shifts, dialect
        text = with_headings_as_bullets(text) if dialect.logseq else text
        nodes = markdown.parse(text, None if dialect.may_hide else wanted)
        if dialect.logseq and nodes and all(map(FIELD.match, nodes[0].text.split("\n"))):
            nodes[0].shape = Shape.PARAGRAPH  # the first bullet holds the page's properties
        self.private = dialect.may_hide and hiding.hides_note(nodes)
        self.nodes = [] if self.private else self._clean(nodes, in_list=False)

    def _clean(self, nodes: list[Node], in_list: bool) -> list[Node]:
        kept = []
        for node in self._without_private(nodes) if self._dialect.may_hide else nodes:
            if node.level > 1 and self._dialect.diary:
                _move_tags_into_heading(node)
            if node.shape is Shape.CODE:
                node.text = node.text and markdown.as_code(tidy(node.text))
            elif node.shape is not Shape.ROW and not self._read_text(node, in_list):
                continue
            node.line = self._line(node.line)
            if node.children:
                is_bullet = node.shape is not Shape.PARAGRAPH and not node.level
                node.children = self._clean(node.children, in_list or is_bullet)
            if node.text or node.children:
                kept.append(node)
        return kept

    def _without_private(self, nodes: list[Node]) -> Iterator[Node]:
        list_line = 0  # a list that starts on this line belongs to the private paragraph above it
        in_private_list = False
        for node in nodes:
            in_private_list = node.shape is Shape.ITEM and (
                in_private_list or node.line == list_line
            )
            if not in_private_list and not hiding.is_private(node):
                yield node
                continue
            self.hidden += (each.text for each in walk([node]))
            if node.shape is Shape.PARAGRAPH:
                list_line = node.line + node.text.count("\n") + 1

    def _read_text(self, node: Node, in_list: bool) -> bool:
        """Normalise the node's text. False if it is a Logseq template."""
        if "%" in node.text or "<" in node.text:
            node.text, comments = split_comments(node.text)
            self.hidden += comments
        if "::" in node.text or node.text[:1] == "#":
            if node.shape is Shape.PARAGRAPH and not in_list:
                self._take_page_fields(node)
            elif "template" in self._take_block_fields(node):
                return False
        node.text = text = tidy(_without_syntax(node.text))
        node.task = task_in(text, node.shape is Shape.ITEM)
        return True

    def _take_page_fields(self, node: Node) -> None:
        lines = node.text.split("\n")
        # Tags beside prose label that paragraph. Tags by themselves label the note.
        has_prose = any(map(hiding.is_prose, lines))
        prose: list[str] = []
        for number, line in enumerate(lines, node.line):
            if field := FIELD.match(line):
                self.fields.append(Field(field[1], [field[2]], self._line(number)))
            elif not has_prose:
                self.fields.append(Field("tags", [line], self._line(number)))
            else:
                node.line = node.line if prose else number
                prose.append(line)
        node.text = "\n".join(prose)

    def _take_block_fields(self, node: Node) -> set[str]:
        """A bullet's fields stay in its text, all but the bookkeeping. Returns their keys."""
        keys, kept = set(), []
        for line in node.text.split("\n"):
            field = FIELD.match(line)
            key = fold(field[1]) if field else ""
            keys.add(key)
            if field and key == "id":
                self.anchors[field[2].strip()] = node
            if not field or key not in self._dialect.bookkeeping:
                kept.append(line)
        node.text = "\n".join(kept)
        return keys

    def _line(self, line: int) -> int:
        """The line of the file, for a line of the text from which comments were cut."""
        shifts = self._shifts
        return line + shifts[bisect_right(shifts, (line, 1 << 62)) - 1][1]


def _without_syntax(text: str) -> str:
    if ":" in text:
        text = _LOGBOOK.sub("", text)
    if "{" in text:
        text = _QUERY.sub("", text)
    if text[:3] == "[X]":
        text = "[x]" + text[3:]
    if text[:2] == "[!" or "^" in text or "+" in text or "{" in text:
        text = _SYNTAX.sub("", text)
    return text


def _move_tags_into_heading(section: Node) -> None:
    """So that a tag under one entry's heading does not hand over the whole day."""
    tags = []
    for node in section.children:
        may_be_tags = node.text[:1] == "#" and node.shape is Shape.PARAGRAPH
        if may_be_tags and ONLY_TAGS.fullmatch(node.text.replace("\n", " ")):
            tags.append(node.text)
            node.text = ""
    section.text = " ".join([section.text, *tags])
