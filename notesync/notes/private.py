"""The ways in which people say "private". A near miss counts, because a miss sends the text."""

import re

from notesync.model.sources import Cells
from notesync.notes import links
from notesync.text import fold, words
from notesync.words import (
    NO,
    YES,
)

_NO = rf"(?:{'|'.join(NO)})(?![\w-])"
_CLEAR_YES = rf"(?:{'|'.join(YES)})\b"
_TAG = r"[#＃](?:\[\[)?private(?![\w-])"
_YES = rf"[ \t\"'*\[]*+(?!{_NO})[^\s\])}},#]"
_MARK = re.compile(rf"{_TAG}|(?<![\w-])private ?::{_YES}|^\[!private\]", re.I)
# `private: true` where it is no property: below a title, or between mistyped rules.
_SAID_OUTRIGHT = rf"(?<![\w-])private[\"'*]*+ *+(?:::?|[=：])[ \"'*]*+{_CLEAR_YES}"
_STATEMENT = re.compile(rf"[\[( *\"']*+(?:{_SAID_OUTRIGHT}|{_TAG}(?:/[\w/-]*)?)[\])\"'. ]*", re.I)
_IN_PROPERTIES = re.compile(
    rf"{_TAG}|^[ \t\"'*{{-]*+private(?:[\"'*]*+ *+(?::++|[=：]){_YES}| +{_CLEAR_YES})"
    rf"|[{{,] *+[\"']?{_SAID_OUTRIGHT}"
    r"|^[\"']?tags?\b[^\n]*?(?<![\w/-])private(?![\w-])",
    re.I | re.M,
)
_LINK_TO_HEADING = re.compile(r"\[\[[^\[\]#]+#[^\[\]]*\]\]")
_IS_NO = re.compile(_NO, re.I)


def may_be_in(text: str | bytes) -> bool:
    """A quick test, which spares most notes all the others."""
    data = text.encode() if isinstance(text, str) else text  # bytes are lowered much faster
    return b"private" in data.lower()


def is_tag(tag: str) -> bool:
    return fold(tag).partition("/")[0] == "private"


def marks_passage(text: str) -> bool:
    """Whether it has the tag or the field. The `#private` of an address is neither."""
    if not may_be_in(text):
        return False
    return bool(_MARK.search(_LINK_TO_HEADING.sub("", links.URL.sub("", text))))


def is_statement(line: str) -> bool:
    """Whether the line says "private" and nothing else."""
    return bool(_STATEMENT.fullmatch(line))


def marks_properties(source: str) -> bool:
    """Judged on the text as typed, so that a slip that YAML accepts or refuses still hides."""
    return may_be_in(source) and bool(_IN_PROPERTIES.search(source))


def marks_row(cells: Cells) -> bool:
    for column, value in cells:
        if may_be_in(column) and words(column) == ["private"] and not _IS_NO.fullmatch(value):
            return True
        if may_be_in(value) and column.lower() in ("tag", "tags") and "private" in words(value):
            return True
        if marks_passage(column) or marks_passage(value):
            return True
    return False
