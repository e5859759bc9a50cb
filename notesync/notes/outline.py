"""A note's passages as they may be read: nothing private, no bookkeeping, tasks recognised."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from functools import cached_property
from itertools import takewhile
from operator import attrgetter

from msgspec import Struct

from notesync.config.task_plugins import TaskPlugins
from notesync.model.withheld import Kept, Part
from notesync.notes import markdown
from notesync.notes.lists import with_logseq_bullets
from notesync.notes.node import Line, Node, Shape
from notesync.notes.properties import FIELD, ONLY_TAGS, Field, field_in
from notesync.notes.regions import Shift, split_comments
from notesync.notes.skim import Want
from notesync.notes.tasks import ROAM_MARK, task_in
from notesync.privacy.text import hiding, marks, private_footnotes
from notesync.text import fold, tidy, words

_LOGBOOK = re.compile(r":LOGBOOK:.*?(?::END:|\Z)|CLOCK: \[\d{4}-[^\n]*", re.S)
_QUERY = re.compile(r"\{\{query[^{}]*\}\}")
_BLOCK_ID = re.compile(r"(?<!\S)(\^[\w-]+)$")
_SYNTAX = re.compile(
    r"^\[![\w-]+\][+-]?|(?<!\S)\^[\w-]+$|#\+(?:BEGIN|END)_\w+|\{:(?:height|width)[^{}]*\}"
)


class Dialect(Struct, frozen=True):
    """How one note is to be read."""

    bookkeeping: Container[str]
    logseq: bool
    diary: bool  # its sections are about unrelated things
    may_hide: bool  # it has the word "private"
    tasks: TaskPlugins


def walk(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.children)


class Outline:
    def __init__(self, text: str, shifts: list[Shift], dialect: Dialect, want: Want | None) -> None:
        self.fields: list[Field] = []  # the page's properties
        self.anchors: dict[str, Node] = {}  # what Logseq's ((references)) lead to
        self.hidden: list[str] = []
        self.withheld: list[Part] = []
        self._blocks: dict[str, Node] = {}  # by Obsidian's ^id
        self._shifts, self._dialect = shifts, dialect
        text = with_logseq_bullets(text) if dialect.logseq else text
        nodes = markdown.parse(text, None if dialect.may_hide else want)
        if dialect.logseq and nodes and all(map(FIELD.match, nodes[0].text.split("\n"))):
            nodes[0].shape = Shape.PARAGRAPH  # the first bullet holds the page's properties
        self.private = dialect.may_hide and hiding.hides_note(nodes)
        may_cite = dialect.may_hide and "[^" in text
        self._hidden_footnotes = private_footnotes.hidden_labels(nodes) if may_cite else set()
        self.nodes = [] if self.private else self._clean(nodes, in_list=False)

    @property
    def end_of_head(self) -> int:
        """The last line of the fields that stand above any text but the title."""
        end = 0
        for number, node in enumerate(walk(self.nodes)):
            fields = takewhile(attrgetter("is_field"), node.lines)
            end = max([end, *(line.number for line in fields)])
            if node.text and not (node.level == 1 or (node.level and not number)):
                break
        return end

    def part(self, name: str) -> list[Node]:
        """What an embed shows: a ^block, the section of a heading, or with no name all of it."""
        if not name:
            return self.nodes
        node = self._parts.get(name if name[0] == "^" else " ".join(words(name.rpartition("#")[2])))
        return [node] if node else []

    @cached_property
    def _parts(self) -> dict[str, Node]:
        headings = [node for node in walk(self.nodes) if node.shape is Shape.SECTION]
        return {" ".join(words(node.text)): node for node in reversed(headings)} | self._blocks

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
            for found in (node.extras.footnotes, node.extras.embeds):
                if found:
                    found[:] = [(self._line(at), name) for at, name in found]
            if node.children:
                is_bullet = node.shape is not Shape.PARAGRAPH and not node.level
                node.children = self._clean(node.children, in_list or is_bullet)
            if node.text or node.children or node.lines:
                kept.append(node)
        return kept

    def _without_private(self, nodes: list[Node]) -> Iterator[Node]:
        hidden_paragraphs = 0  # each may have been a lead-in, and so ends the one above it
        for node, is_hidden in hiding.sort_out(nodes):
            node.part += hidden_paragraphs
            if not is_hidden and fold(node.footnote) not in self._hidden_footnotes:
                yield node
                continue
            hidden_paragraphs += node.shape is not Shape.ITEM
            texts = [each.text for each in walk([node])]
            self.hidden += texts
            if mark := marks.mark_in("\n".join(texts)):  # else the one above has the mark
                self.withheld.append(Part(self._line(node.line), Kept.PASSAGE, mark))

    def _read_text(self, node: Node, in_list: bool) -> bool:
        """Normalise the node's text. False if it is a Logseq template."""
        if "%" in node.text or "<" in node.text:
            node.text, comments = split_comments(node.text)
            self.hidden += comments
        if "^" in node.text and (block := _BLOCK_ID.search(node.text)):
            self._blocks.setdefault(block[1], node)
        if "::" in node.text or node.text[:1] == "#":
            if node.shape is Shape.PARAGRAPH and not in_list:
                self._take_page_fields(node)
            elif "template" in self._take_block_fields(node):
                return False
        text = _without_syntax(node.text)
        if node.shape is Shape.PARAGRAPH and not node.lines and ("\n" in text or node.bold_lines):
            node.lines = self._lines(node, node.line, text.split("\n"), ())
        node.text = text = tidy(text)
        node.task = task_in(text, node.shape is Shape.ITEM, self._dialect.tasks)
        return True

    def _lines(
        self, node: Node, first: int, texts: list[str], fields: Container[int]
    ) -> list[Line]:
        bold = set(node.bold_lines)
        return [
            Line(self._line(first + at), text, at in bold, at in fields)
            for at, text in enumerate(map(tidy, texts))
            if text
        ]

    def _take_page_fields(self, node: Node) -> None:
        lines = node.text.split("\n")
        # Tags beside prose label that paragraph. Tags by themselves label the note.
        has_prose = any(map(hiding.is_prose, lines))
        prose: list[str] = []
        first, fields = node.line, set()
        for number, line in enumerate(lines, first):
            if not has_prose or FIELD.match(line):
                self.fields.append(field_in(line, self._line(number)))
                fields.add(number - first)
            else:
                node.line = node.line if prose else number
                prose.append(line)
        if fields:
            node.lines = self._lines(node, first, list(map(_without_syntax, lines)), fields)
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
        text = ROAM_MARK.sub(r"\1 ", _QUERY.sub("", text))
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
