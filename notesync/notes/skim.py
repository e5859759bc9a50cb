"""Blanks the stretches of a note that cannot become a source, so that they are never parsed.

It only saves time: wherever a stretch could bear on another, both stay. tests/reading/test_skim.py
holds that the sources are the same with it and without.
"""

import re
from collections.abc import Callable

from notesync.notes.lead_ins import MAY_LIST_ATTENDEES, may_lead_in
from notesync.notes.mail import MAY_BE_MAIL
from notesync.text import has_any

# Given a note's stretches, the numbers of those that may hold something wanted.
Wanted = Callable[[list[str]], set[int]]

# A stretch starts after a blank line, or at a bullet. What is indented goes with what is above it,
# and so does `- | -`, which underlines the header of a table.
_GAP = re.compile(r"(\n(?<!\n\n)\n*+)(?=[-*+] [^\s|]|(?<=\n\n)\S)")
_SPANS_BLANK_LINES = ("```", "~~~", "<", "%%")  # code, HTML and comments
_HEADING = re.compile(r"\n {0,3}(?:#|(?:=+|-+)[ \t]*$)", re.M)
_MAY_LEAD_INTO_LIST = re.compile(r":(?![ *_]*+(?:[^\W_]|/))")
_MAY_BE_A_LABEL = re.compile(r"\n[ \r>*_!]*+\[(?!\[[\w ]*\]\] [^\W_])")  # a link by itself


def skimmed(text: str, wanted: Wanted) -> str:
    """The text with the same line numbers."""
    parts = _GAP.split(text.replace("\r\n", "\n") if "\r" in text else text)
    stretches = parts[::2]
    hits = wanted(stretches)
    if not hits:
        return ""
    if has_any(text, ("]:", "&#", "&colon")):
        return text  # a link's definition bears on all of it, and an entity may be a colon
    if MAY_LIST_ATTENDEES.search(lines := "\n" + text) or MAY_BE_MAIL.search(lines):
        return text  # names below it, even in a signature, bear on what is around them
    last, has_long_block = max(hits), has_any(text, _SPANS_BLANK_LINES)
    is_introduced = False  # by a paragraph that may be its parent
    for number, stretch in enumerate(stretches):
        if number > last and not is_introduced:
            del parts[2 * number :]
            break
        breaks = stretch.count("\n") if "\n" in stretch else 0
        is_heading = "#" in stretch[:4] or (breaks and _HEADING.search("\n" + stretch))
        if number in hits and (is_heading or may_lead_in(stretch.rstrip())):
            break  # what follows it may be a source
        if has_long_block and has_any(stretch, _SPANS_BLANK_LINES):
            break  # only the parser knows where that ends
        introduces = (":" in stretch and _MAY_LEAD_INTO_LIST.search(stretch)) or (
            "[" in stretch and _MAY_BE_A_LABEL.search("\n" + stretch)
        )
        if introduces or is_introduced:
            is_introduced = bool(introduces) or not stretch[:1].isalpha() or "|" in stretch
        elif not (is_heading or number in hits):
            parts[2 * number] = "\n" * breaks
    return "".join(parts)
