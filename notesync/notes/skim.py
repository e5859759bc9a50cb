"""Blanks the stretches of a note that cannot become a source, so that they are never parsed.

It only saves time: wherever a stretch could bear on another, both stay. tests/reading/test_skim.py
holds that the sources are the same with it and without.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from notesync.notes.lead_ins import PRONOUN
from notesync.notes.mail import FROM
from notesync.notes.meeting_words import ATTENDEE_KEYS
from notesync.text import has_any, is_sentence

NEIGHBOURS = 2  # the blocks after a mention that may continue it


class Wanted(NamedTuple):
    """What a reader needs of a note, each by the numbers of its stretches."""

    mentions: set[int]
    neighbours: int  # after each of those
    alone: set[int]  # of which nothing follows


Want = Callable[[list[str]], Wanted]

# A stretch starts after a blank line, or at a bullet. What is indented goes with what is above it,
# and so does `- | -`, which underlines the header of a table.
_GAP = re.compile(r"(\n(?<!\n\n)\n*+)(?=[-*+] [^\s|]|(?<=\n\n)\S)")
_SPANS_BLANK_LINES = ("```", "~~~", "<", "%%")  # code, HTML and comments
_HEADING = re.compile(r"(?:^|\n) {0,3}(?:#|(?:=+|-+)[ \t]*$)", re.M)
_MAY_LEAD_INTO_LIST = re.compile(
    r":(?![ *_]*+(?:[^\W_]|/))|(?:^|\n)[ \r>*_!]*+\[(?!\[[\w ]*\]\] [^\W_])"  # or a link alone
)
_PLAIN_LINE = re.compile(r"(?:[A-Za-z]|\[\[)[^:\n]*[\w \]),%-]{6}.")
_PLAIN_BULLET = re.compile(r"[-*+] \S.*(?:\n+  .*)*+")
_BEARS_ON_ALL = re.compile(  # names below it, even in a signature, bear on what is around them
    rf"\n[^\w\n]*+_*+(?:{'|'.join([*ATTENDEE_KEYS, *FROM])})[ *_]*+(?:[:\n]|\Z)", re.I
)
_LEFT_OUT = "***"  # a rule, so that what it parts does not come to stand side by side


def skimmed(text: str, want: Want) -> str:
    """The text with the same line numbers."""
    parts = _GAP.split(text.replace("\r\n", "\n") if "\r" in text else text)
    stretches = parts[::2]
    mentions, neighbours, alone = want(stretches)
    if not (mentions or alone):
        return ""
    # A link's definition bears on all of it, and an entity may be a colon.
    if has_any(text, ("]:", "&#", "&colon")) or _BEARS_ON_ALL.search("\n" + text):
        return text
    last, has_long_block = max(mentions | alone), has_any(text, _SPANS_BLANK_LINES)
    needed = 0  # more stretches, whatever they say
    follows = in_list = is_introduced = is_parted = False
    for number, stretch in enumerate(stretches):
        is_bullet = stretch[1:2] == " " and stretch[0] in "-*+"
        in_list &= is_bullet or not stretch[:1].isalpha()
        follows = follows and bool(PRONOUN.match(stretch.lstrip("-*+>_ \t0123456789.)")))
        is_needed = bool(needed) or follows or in_list or is_introduced
        if number > last and not is_needed:
            del parts[2 * number :]
            break
        is_heading = ("#" in stretch or "\n" in stretch) and _HEADING.search(stretch)
        if number in mentions and (is_heading or _may_lead_in(stretch.rstrip())):
            break  # all that follows it may be a source
        if has_long_block and has_any(stretch, _SPANS_BLANK_LINES):
            break  # only the parser knows where that ends
        introduces = (":" in stretch or "[" in stretch) and _MAY_LEAD_INTO_LIST.search(stretch)
        is_introduced = bool(introduces) or (is_introduced and not _is_prose(stretch))
        needed -= bool(needed) and not (follows or in_list or is_introduced)
        if number in mentions:
            needed, follows, in_list = neighbours, True, in_list or not is_bullet
        elif not (is_needed or is_heading or introduces or number in alone):
            parts[2 * number] = ("" if is_parted else _LEFT_OUT) + "\n" * stretch.count("\n")
            is_parted = True
            continue
        is_parted = False
    return "".join(parts)


def _is_prose(stretch: str) -> bool:
    return stretch[:1].isalpha() and "|" not in stretch


def _may_lead_in(stretch: str) -> bool:
    is_plain = is_sentence(stretch) and _PLAIN_LINE.fullmatch(stretch)
    return not (is_plain or _PLAIN_BULLET.fullmatch(stretch))
