"""Markdown as a tree of passages, in one spelling whatever the style it was typed in."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

import pyromark

from notesync.errors import UnreadableError
from notesync.model.sources import Cells
from notesync.notes.lazy_lines import set_off_from_bullets
from notesync.notes.links import WIKILINK, is_attachment
from notesync.notes.lists import straightened, with_plain_spaces
from notesync.notes.node import NO_EXTRAS, Extras, Node, Shape
from notesync.notes.skim import Want, skimmed
from notesync.text import tidy

__all__ = ["Node", "Shape", "as_code", "cells_of", "parse", "row"]

MAX_NESTING = 50  # lists, quotes and headings inside each other

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_WIKILINKS
)
_INLINE = frozenset(("Link", "Image", "Emphasis", "Strong"))
_QUERY_LANGUAGES = ("dataview", "tasks", "query", "base", "button", "meta-bind", "compressed-json")
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|//|\(\(", re.I)  # an address, or a Logseq block
_END_OF_LINE = re.compile(rb":?[ \t\r]*(?:\n|\Z)")
_HTML_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def parse(text: str, want: Want | None = None) -> list[Node]:
    """Links become wikilinks, emphasis is dropped, and a passage keeps its line breaks."""
    text = straightened(set_off_from_bullets(with_plain_spaces(text)))
    text = skimmed(text, want) if want else text
    try:
        return _Builder(text).build() if text else []
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # how a fault in the Rust parser arrives
            raise
        remedy = "Look for a broken link, or add the note to `ignore`."
        raise UnreadableError("The markdown parser failed on it.", remedy) from None


def as_code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"


def cells_of(columns: Sequence[str], values: Sequence[str]) -> Cells:
    if len(values) <= len(columns) and all(values) and all(columns):
        return tuple(zip(columns, values, strict=False))
    named = (columns[at] if at < len(columns) else "" for at in range(len(values)))
    pairs = enumerate(zip(named, values, strict=True), 1)
    return tuple((column or f"column {n}", value) for n, (column, value) in pairs if value)


def row(line: int, cells: Cells) -> Node:
    return Node(Shape.ROW, line, "; ".join(map(": ".join, cells)), cells=cells)


class _Builder:
    """Turns the parser's stream of events into nodes."""

    def __init__(self, text: str) -> None:
        self.text, self.data = text, text.encode()
        self.line, self.offset = 1, 0
        self.open = [Node(Shape.SECTION, 1)]  # what new passages go under
        self.floors = [1]  # for each open container, how much of `open` lies outside it
        self.leaf: Node | None = None  # what `parts` will be the text of
        self.parts: list[str] = []
        self.link_starts: list[tuple[int, dict[str, Any]]] = []
        self.columns: list[str] = []
        self.values: list[str] = []
        self.language = ""  # of the open code block
        self.quote_opener: Node | None = None
        self.in_new_quote = False
        self.ended = {"end": 0}  # the range of the last block
        self.part = self.quotes = 0
        self.footnote = ""  # the label of the open definition

    def build(self) -> list[Node]:
        text, parts = self.text, self.parts
        events: Any = _PARSER.events_with_range(text, merge_text=True)
        for event, span in events:
            if "Text" in event:
                parts.append(event["Text"])
            elif "Start" in event:
                tag = event["Start"]
                name, detail = (tag, None) if type(tag) is str else tag.popitem()
                if name not in _INLINE:
                    self.start(name, detail, span["start"])
                elif detail:
                    self.link_starts.append((len(parts), detail))
                    if name == "Image" and "WikiLink" in detail["link_type"]:
                        self.note_embed(detail["dest_url"], span["start"])
                elif name == "Strong":
                    self.note_bold(span)
            elif "End" in event:
                tag = event["End"]
                name = tag if type(tag) is str else tag.popitem()[0]
                if name not in _INLINE:
                    self.end(name)
                    self.ended = span
                elif name in ("Link", "Image"):
                    self.end_link(name == "Image")
            elif isinstance(event, str):
                parts.append("\n")
                self.part += event == "Rule"
            elif "Code" in event:
                parts.append(as_code(event["Code"]))
            elif "FootnoteReference" in event:
                self.note_footnote(event["FootnoteReference"], span["start"])
            elif html := event.get("Html") or event.get("InlineHtml"):
                parts.append(" " if html.lower().startswith("<br") else html)
        return self.open[0].children

    def extras(self) -> Extras:
        assert self.leaf
        if self.leaf.extras is NO_EXTRAS:
            self.leaf.extras = Extras()
        return self.leaf.extras

    def note_bold(self, span: dict[str, int]) -> None:
        opens_line = not self.parts or self.parts[-1] == "\n"
        if self.leaf and opens_line and _END_OF_LINE.match(self.data, span["end"]):
            self.extras().bold_lines.append(self.advance(span["start"]) - self.leaf.line)

    def note_footnote(self, label: str, offset: int) -> None:
        if self.leaf:
            self.extras().footnotes.append((self.advance(offset), label))

    def note_embed(self, target: str, offset: int) -> None:
        if self.leaf and not is_attachment(target):
            self.extras().embeds.append((self.advance(offset), target))

    def start(self, name: str, detail: Any, offset: int) -> None:
        if name == "Paragraph":
            self.start_paragraph(offset)
        elif name == "Heading":
            self.start_heading(int(detail["level"][1]), offset)
        elif name == "Item":
            self.enter(self.add(Shape.ITEM, offset))
        elif name in ("List", "Table", "BlockQuote"):
            self.flush()
            self.enter(self.introduction(of_list=name == "List"))
            self.in_new_quote |= name == "BlockQuote"
            self.quotes += name == "BlockQuote"
        elif name == "TableRow":
            self.leaf = Node(Shape.ROW, self.advance(offset))  # to gather its footnotes
        elif name == "FootnoteDefinition":
            self.flush()
            self.footnote = detail
        elif name == "HtmlBlock":
            self.add(Shape.PARAGRAPH, offset)
        elif name == "CodeBlock":
            self.add(Shape.CODE, offset)
            self.language = "" if detail == "Indented" else detail["Fenced"]

    def end(self, name: str) -> None:
        if name in ("Paragraph", "Heading"):
            leaf = self.flush()
            if leaf and leaf is self.quote_opener and leaf.text.startswith("[!"):
                self.open.append(leaf)  # a callout's title governs the rest of it
        elif name in ("Item", "List", "BlockQuote", "Table"):
            self.flush()
            del self.open[self.floors.pop() :]
            self.in_new_quote = False
            self.quotes -= name == "BlockQuote"
        elif name == "FootnoteDefinition":
            self.footnote = ""
        elif name == "TableCell":
            self.values.append(tidy("".join(self.parts)))
            self.parts.clear()
        elif name == "TableHead":
            self.columns, self.values = self.values, []
        elif name == "TableRow":
            assert self.leaf
            cells = cells_of(self.columns, self.values)
            self.place(row(self.leaf.line, cells)).extras = self.leaf.extras
            self.values, self.leaf = [], None
        elif name == "HtmlBlock":
            self.parts[:] = [_HTML_TAG.sub(" ", "".join(self.parts))]
            self.flush()
        elif name == "CodeBlock":
            if self.language.startswith(_QUERY_LANGUAGES):
                self.parts.clear()  # a query says nothing of the subject
            self.flush()

    def is_blank_item(self) -> bool:
        return self.leaf is not None and self.leaf.shape is Shape.ITEM and not self.parts

    def introduction(self, of_list: bool) -> Node | None:
        """The paragraph that leads into a list, quote or table, and so is its parent."""
        last = next(reversed(self.open[-1].children), None)
        if not last or last.shape is not Shape.PARAGRAPH or (last.children and not of_list):
            return None
        is_label = of_list and last.text[:2] == "[[" and WIKILINK.fullmatch(last.text)
        return last if is_label or last.text.endswith(":") else None

    def start_paragraph(self, offset: int) -> None:
        if not self.is_blank_item():  # else it is the bullet's own text
            opens_quote = self.in_new_quote
            paragraph = self.add(Shape.PARAGRAPH, offset)
            self.quote_opener = paragraph if opens_quote else None

    def start_heading(self, level: int, offset: int) -> None:
        if self.leaf and self.is_blank_item():
            self.leaf.shape = Shape.SECTION  # Logseq's `- ## Heading`
            return
        self.flush()
        while len(self.open) > self.floors[-1] and self.open[-1].level >= level:
            self.open.pop()
        heading = self.add(Shape.SECTION, offset)
        heading.level = level
        self.open.append(heading)

    def end_link(self, embed: bool) -> None:
        first, link = self.link_starts.pop()
        self.parts[first:] = [_spelled_link(link, "".join(self.parts[first:]), embed)]

    def advance(self, offset: int) -> int:
        if offset >= self.offset:
            self.line += self.data.count(b"\n", self.offset, offset + 1)
            self.offset = offset + 1
        return self.line

    def add(self, shape: Shape, offset: int) -> Node:
        self.flush()
        self.in_new_quote = False
        self.leaf = node = Node(shape, self.advance(offset))
        node.is_set_off = self.is_below_a_blank_line(offset)
        return self.place(node)

    def is_below_a_blank_line(self, offset: int) -> bool:
        end = self.data.rfind(b"\n", 0, offset)
        above = self.data[self.data.rfind(b"\n", 0, max(end, 0)) + 1 : end + 1]
        return not above.strip(b" \t\r\n>") or self.data[end + 1] == ord("\r")

    def place(self, node: Node) -> Node:
        node.part, node.is_quoted, node.footnote = self.part, self.quotes > 0, self.footnote
        self.open[-1].children.append(node)
        return node

    def enter(self, parent: Node | None) -> None:
        if len(self.open) > MAX_NESTING or len(self.floors) > 2 * MAX_NESTING:
            problem = f"It nests more than {MAX_NESTING} levels deep."
            raise UnreadableError(problem, "Flatten it, or add it to `ignore`.", self.line)
        self.floors.append(len(self.open))
        if parent:
            self.open.append(parent)

    def flush(self) -> Node | None:
        leaf, self.leaf = self.leaf, None
        if self.parts:
            text = "".join(self.parts).strip()
            self.parts.clear()
            if leaf:
                leaf.text = text
            elif text:  # a tight item goes on after its heading or its code
                line = self.advance(self.ended["end"])
                self.place(Node(Shape.PARAGRAPH, line, text))
        return leaf


def _spelled_link(link: dict[str, Any], shown: str, embed: bool) -> str:
    """A wikilink for what leads to a note, and plain text for what leads elsewhere."""
    target, sort = link["dest_url"], link["link_type"]
    if "WikiLink" in sort:
        target = target.removesuffix("\\")  # the pipe is escaped in a table
        shown = shown if sort["WikiLink"]["has_pothole"] else ""
    elif sort == "Email" or not target or _ELSEWHERE.match(target):
        if embed:
            return ""
        return shown if shown in target else f"{shown} ({target})"
    else:
        target = unquote(target).strip("[]")  # Logseq has `[label]([[page]])`
    if embed and is_attachment(target):
        return ""
    shown = shown.replace("[", "").replace("]", "")
    return (f"[[{target}|{shown}]]" if shown else f"[[{target}]]").replace("\n", " ")
