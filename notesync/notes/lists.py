"""Lists as outliners mean them, indented as CommonMark wants them.

Obsidian and Logseq nest a bullet under the last one that is indented less. CommonMark takes a
bullet that is indented too far for code, or for the rest of a sentence, and its task is lost.
"""

import re

from msgspec import Struct

from notesync.text import has_any

_LINE = re.compile(r"((?:> ?)*)([ \t]*)(?:([-*+]|\d{1,9}[.)])(?:[ \t]+|\r?$))?(.*)")
_ENDS_LIST = ("#", "```", "~~~")
_STEP = 2  # one stray space does not nest a bullet
_FILLER = "\u200b"  # or an empty bullet would underline the line above it as a heading
_HEADING_OF_OUTLINE = re.compile(r"\n(?=#+ .*\n(?:[ \t]*+[^\s#-].*\n){0,20}+[ \t]++- )")
_EMPTY_BULLET = re.compile(r"\n- ?(?=\r?\n)")
_MARK_AND_NO_BREAK = re.compile(r"^([ \t>]*+(?:[-*+]|\d{1,9}[.)]|#{1,6}))\xa0", re.M)
_MARKUP_IN_BOX = re.compile(r"(?<=[-*+.)] \[)(?=[*_`\\]\] )")


class _Item(Struct):
    typed: int  # the column of its bullet, as it was typed
    margin: str  # what its content is indented by from now on


def with_logseq_bullets(text: str) -> str:
    """Logseq saves some headings without their bullet. Only what is indented lies under one."""
    text = _EMPTY_BULLET.sub(f"\n- {_FILLER}", text)
    return _HEADING_OF_OUTLINE.sub("\n- ", "\n" + text)[1:]


def with_plain_spaces(text: str) -> str:
    """A no-break space after a bullet or a heading's mark looks like any other."""
    return _MARK_AND_NO_BREAK.sub(r"\1 ", text) if "\xa0" in text else text


def straightened(text: str) -> str:
    """The same lines with the same words, so that line numbers still hold."""
    if has_any(text, ("*]", "_]", "`]", "\\]")):
        text = _MARKUP_IN_BOX.sub(r"\\", text)
    if has_any(text, ("\t", "\n  ", ">  ")) or text.startswith(" "):
        return "\n".join(_reindent(text.split("\n")))
    return text


def _reindent(lines: list[str]) -> list[str]:
    items: list[_Item] = []
    depth, after_blank = 0, True
    for number, line in enumerate(lines):
        parts = _LINE.match(line)
        assert parts
        quote, indent, bullet, rest = parts.groups()
        if not bullet and not rest.strip():
            after_blank = True
            continue
        after_blank |= line.startswith("\r")  # as `set_off_from_bullets` marks one
        if quote.count(">") != depth and (quote or bullet or after_blank):
            items, depth = [], quote.count(">")
        typed = len(indent.expandtabs(4))
        if bullet or after_blank or rest.startswith(_ENDS_LIST):
            while items and typed < items[-1].typed + _STEP:
                items.pop()
        margin = items[-1].margin if items else ""
        if bullet:
            filler = _FILLER if indent and not rest.strip() else ""
            lines[number] = f"{'> ' * depth}{margin}{bullet} {filler}{rest}"
            items.append(_Item(typed, margin + " " * (len(bullet) + 1)))
        elif items:
            lines[number] = f"{'> ' * depth}{margin}{rest}"
        after_blank = False
    return lines
