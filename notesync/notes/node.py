"""The pieces that a note is read into."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from operator import itemgetter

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


class Extras(Struct, frozen=True):
    """What few passages have. Each footnote and embed comes with its line."""

    bold_lines: list[int] = []  # counted from the passage's first
    footnotes: list[tuple[int, str]] = []  # their labels
    embeds: list[tuple[int, str]] = []  # their targets

    def between(self, first: int, last: int) -> "Extras":
        def of(found: list[tuple[int, str]]) -> list[tuple[int, str]]:
            line = itemgetter(0)
            return found[bisect_left(found, first, key=line) : bisect_right(found, last, key=line)]

        return Extras([], of(self.footnotes), of(self.embeds))


NO_EXTRAS = Extras()


class Node(Struct):
    shape: Shape
    line: int
    text: str = ""
    children: list["Node"] = []
    cells: Cells = ()
    level: int = 0  # of a heading
    task: Task | None = None
    lines: Sequence[Line] = ()  # of a paragraph, if they say more than its text does
    part: int = 0  # of the note, which rules divide
    is_set_off: bool = False  # by a blank line above it
    is_quoted: bool = False
    footnote: str = ""  # the label of the footnote that it is in
    extras: Extras = NO_EXTRAS

    @property
    def bold_lines(self) -> list[int]:
        return self.extras.bold_lines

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
            extras=self.extras.between(first, last),
        )
