"""The lines at a note's top or foot that label it and say nothing: tags, a date, `Status: done`."""

import re

from notesync.notes import links
from notesync.notes.node import Node, Shape
from notesync.notes.properties import FIELD
from notesync.privacy.text import marks

_LABELLED = re.compile(r"\W{0,3}([^\W\d][\w ]{0,30}): *(.*)")
_TIME_STAMP = re.compile(
    r"(?:[\W\d_]|(?<![a-z])(?:[ap]m|t|z|at|st|nd|rd|th|(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar"
    r"|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,3}day|r?uary|ch|il|[ey]|ust|t?[eo]m?ber)?)"
    r"(?![a-z]))*+",
    re.I,
)
TAGS_AND_LINKS = re.compile(rf"#?{links.ANY_LINK.pattern}|#[\w/-]+")
_MOST_WORDS_IN_A_HEADER = 4


def is_without_prose(node: Node) -> bool:
    """A paragraph of only tags, time stamps and short lines such as `Author: Ilse`."""

    def is_header(line: str) -> bool:
        rest = TAGS_AND_LINKS.sub("", line)
        labelled = _LABELLED.fullmatch(rest)
        is_short = labelled and len(labelled[2].split()) <= _MOST_WORDS_IN_A_HEADER
        return bool(is_short or FIELD.match(line) or marks.is_statement(line) or _is_stamp(line))

    return node.shape is Shape.PARAGRAPH and all(map(is_header, node.text.split("\n")))


def _is_stamp(line: str) -> bool:
    """Tags, with at most a date or a time. A link to another note makes it a passage."""
    rest = TAGS_AND_LINKS.sub(lambda tag: "" if _is_tag(tag[0]) else tag[0], line)
    return bool(_TIME_STAMP.fullmatch(rest))


def _is_tag(text: str) -> bool:
    return text[0] == "#" or marks.is_statement(text)


def is_marked_stamp(line: str) -> bool:
    is_bare = marks.is_statement(line) or _is_stamp(line)
    return is_bare and marks.marks_passage(line)


def is_marked_header(line: str) -> bool:
    """`Tags: #private`. What follows "Private:" is a passage, and no value."""
    labelled = None if FIELD.match(line) else _LABELLED.fullmatch(line)
    if not labelled or marks.may_be_in(labelled[1]):
        return False
    return marks.marks_field(labelled[1], labelled[2])
