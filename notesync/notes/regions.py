"""The parts of a note that are not its prose: comments, our markers, and merge conflicts."""

import re
from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct

from notesync.text import has_any

Span = tuple[int, int]
Shift = tuple[int, int]  # from this line on, the original lies so many lines further down


class Mark(Enum):
    COMMENT = auto()
    START = auto()
    END = auto()
    CONFLICT = auto()


class Region(Struct, frozen=True):
    mark: Mark
    start: int
    end: int
    closed: bool = True


_SIGNS = ("%%", "<!--", "<<<<<<<", "#+", "]: #", "]: <>")
_LEAD = r"[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]++)?"
_ONLY_LEAD = re.compile(_LEAD)
_MAX_LEAD = 500
_OPENER = re.compile(
    rf"^(?P<lead>{_LEAD})(?P<fence>`{{3,}}+(?![^\n`]*`)|~{{3,}})"
    r"|(?<![`\\])(?P<code>`{1,3})(?!`)[^\n]*?(?<!`)(?P=code)(?!`)"
    r"|(?P<comment>%%|<!--|(?i:#\+BEGIN_(?:COMMENT|QUERY|PRIVATE)))"
    r"|^(?P<definition>[ \t]*+\[[^\[\]\n]*\]: (?:#|<>)[ \t].*)"  # as in `[//]: # (a comment)`
    r"|^(?P<conflict><{7})(?: |\r?$)",
    re.M,
)
_IN_EVERY_OPENER = re.compile(r"`|~~~|%%|<!--|<<<|#\+|\]: ")
_CLOSERS = {"%%": re.compile("%%"), "<!--": re.compile("-->")}
_ORG_CLOSER = re.compile(r"#\+END_(?:COMMENT|QUERY|PRIVATE)", re.I)
_CODE_OR_COMMENT = re.compile(r"(`[^`]*`)|%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)", re.S)
_WHOLE_COMMENT = re.compile(r"(?:%%|<!--)\s*+(.{7,40}?)\s*+(?:%%|-->)")
MARKER_WORDS = r"notesync\s*:\s*(start|end)"
MARKER = re.compile(rf"<!--\s*{MARKER_WORDS}\b")
_REST_OF_LINE = re.compile(r"[ \t]*(?:\r?\n|\Z)")


def line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def line_number(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def line_end(text: str, at: int) -> int | None:
    """The start of the next line, if only white space lies before it."""
    rest = _REST_OF_LINE.match(text, at)
    return rest.end() if rest else None


def _lead(text: str, at: int) -> str | None:
    """What precedes `at` on its line. None if that is long: a line may hold many comments."""
    nearby = max(0, at - _MAX_LEAD)
    _, newline, lead = text[nearby:at].rpartition("\n")
    return lead if newline or not nearby else None


def find_regions(text: str, at: int = 0) -> list[Region]:
    """In order, and outside code."""
    if not has_any(text, _SIGNS):
        return []
    finder, last = _Finder(text), max(map(text.rfind, _SIGNS))
    while at <= last and (opener := _next_opener(text, at)):
        at = finder.take(opener)
    return finder.regions


def _next_opener(text: str, at: int) -> re.Match[str] | None:
    """The lines before the first that could hold one are passed over, which is much faster."""
    sign = _IN_EVERY_OPENER.search(text, at)
    return sign and _OPENER.search(text, max(at, text.rfind("\n", at, sign.start()) + 1))


class _Finder:
    def __init__(self, text: str) -> None:
        self.text = text
        self.regions: list[Region] = []
        self._last_found: dict[re.Pattern[str], re.Match[str] | None] = {}

    def take(self, opener: re.Match[str]) -> int:
        """Returns where to search on."""
        if opener["fence"]:
            # A fence that never ends is not one, so that it cannot expose the comments below it.
            end = self._next(_fence_end(opener["lead"], opener["fence"]), opener.end())
            return (end or opener).end()
        if opener["comment"]:
            region = self._comment(opener)
            self.regions.append(region)
            return region.end if region.closed else opener.end()  # our block may lie further down
        if not opener["code"]:
            mark = Mark.CONFLICT if opener["conflict"] else Mark.COMMENT
            self.regions.append(Region(mark, *opener.span()))
        return opener.end()

    def _comment(self, opener: re.Match[str]) -> Region:
        text, start = self.text, opener.start()
        closer = self._next(_CLOSERS.get(opener[0], _ORG_CLOSER), opener.end())
        if marker := self._marker(start):
            if not closer or text.find("<!--", opener.end(), closer.start()) >= 0:
                return Region(Mark.END, start, marker.end())  # a damaged marker pairs with nothing
            return Region(Mark[marker[1].upper()], start, closer.end())
        if closer:
            return Region(Mark.COMMENT, start, closer.end())
        # Privacy fails closed: a comment that is still being typed runs to the end of the note.
        # A stray sign earlier on the line may have taken its opener, so it starts from there.
        earlier = self.regions[-1].end if self.regions else 0
        on_same_line = earlier and text.find("\n", earlier, start) < 0
        return Region(
            Mark.COMMENT, min(earlier, start) if on_same_line else start, len(text), False
        )

    def _marker(self, at: int) -> re.Match[str] | None:
        marker = MARKER.match(self.text, at)
        lead = _lead(self.text, at) if marker else None
        return marker if lead is not None and _ONLY_LEAD.fullmatch(lead) else None

    def _next(self, pattern: re.Pattern[str], at: int) -> re.Match[str] | None:
        """The last search is kept, or each of many openers would search the same stretch."""
        last = self._last_found.get(pattern)
        if pattern not in self._last_found or (last and last.start() < at):
            self._last_found[pattern] = pattern.search(self.text, at)
        return self._last_found[pattern]


@lru_cache(maxsize=64)
def _fence_end(lead: str, fence: str) -> re.Pattern[str]:
    """A fence ends at its closer, or else where the quote or the bullet that holds it ends."""
    closer = rf"\n[ \t>]*+{fence[0]}{{{min(len(fence), 10)},}}+[ \t\r]*$"
    if ">" in lead:
        return re.compile(rf"{closer}|(?=\n(?![ \t]*>))", re.M)
    if lead in ("", " "):
        return re.compile(closer, re.M)
    indent = max(1, min(len(lead) - 1, 20))
    return re.compile(rf"{closer}|(?=\n[ \t]{{0,{indent - 1}}}\S)", re.M)


def comment_spans(text: str, regions: list[Region]) -> list[Span]:
    """What to cut. A comment that only says "private" stays, to hide what it stands in."""
    from notesync.privacy.text import marks  # a quiet run loads this module, and needs no mark

    spans = []
    for region in regions:
        if region.mark is Mark.COMMENT:
            whole = _WHOLE_COMMENT.fullmatch(text, region.start, region.end)
            if whole and marks.is_statement(whole[1]):
                spans += [(region.start, whole.start(1)), (whole.end(1), region.end)]
            elif not (whole and marks.is_statement(whole[0])):  # which is a mark as it stands
                spans.append((region.start, region.end))
    return spans


def split_comments(passage: str) -> tuple[str, list[str]]:
    """A second net, for a comment that a stray backtick made look like code before parsing."""
    comments = [found[0] for found in _CODE_OR_COMMENT.finditer(passage) if not found[1]]
    return _CODE_OR_COMMENT.sub(r"\1", passage), comments


def cut(text: str, at: int, spans: list[Span]) -> tuple[str, list[Shift]]:
    """The text from `at` on, as if the spans had never been typed, and how its lines have moved."""
    kept, shifts = [], [(0, text.count("\n", 0, at))]
    line = 1
    for start, end in sorted(spans):
        if end <= at:
            continue
        lead, next_line = _lead(text, start), line_end(text, end)
        if next_line and lead is not None and not lead.strip(" \t>") and start - len(lead) >= at:
            start, end, lead = start - len(lead), next_line, ""  # it has its lines to itself
        start = max(start, at)
        kept.append(text[at:start])
        line += kept[-1].count("\n")
        first_moved = line if lead == "" else line + 1
        shifts.append((first_moved, shifts[-1][1] + text.count("\n", start, end)))
        at = end
    return "".join([*kept, text[at:]]), shifts
