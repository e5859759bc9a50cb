"""The pieces that a note is read into."""

from collections.abc import Sequence
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from notesync.model.sources import Cells, Task


class Shape(Enum):
    SECTION = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()
    CODE = auto()
    MAIL = auto()  # its cells are its headers and signature


class Line(Struct, frozen=True, gc=False):
    number: int
    text: str
    is_bold: bool = False  # from end to end
    is_field: bool = False  # `key:: value` or only tags, and so no part of its paragraph's text


class Node(Struct):
    shape: Shape
    line: int
    text: str = ""
    children: list["Node"] = []
    cells: Cells = ()
    level: int = 0  # of a heading
    task: Task | None = None
    lines: Sequence[Line] = ()  # of a paragraph, if they say more than its text does
    bold_lines: tuple[int, ...] = ()  # counted from its first
    part: int = 0  # of the note, which rules divide
    is_set_off: bool = False  # by a blank line above it
    is_quoted: bool = False
    footnote: str = ""  # the label of the footnote that it is in
    footnotes: tuple[tuple[int, str], ...] = ()  # that it refers to, each with its line
    embeds: tuple[tuple[int, str], ...] = ()  # their targets, each with its line

    @property
    def paragraph_lines(self) -> list[Line]:
        is_one_line = self.shape is Shape.PARAGRAPH and self.text and not self.lines
        return [Line(self.line, self.text)] if is_one_line else list(self.lines)

    def cut_to(self, lines: Sequence[Line], children: Sequence["Node"] = ()) -> "Node":
        """A paragraph of some of its lines."""
        first, last = (lines[0].number, lines[-1].number) if lines else (self.line, 0)
        return replace(
            self,
            line=first,
            text=" ".join(line.text for line in lines if not line.is_field),
            lines=lines,
            children=list(children),
            task=self.task if first == self.line else None,
            footnotes=tuple(each for each in self.footnotes if first <= each[0] <= last),
            embeds=tuple(each for each in self.embeds if first <= each[0] <= last),
        )
