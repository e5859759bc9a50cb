"""To CommonMark, a line just below a bullet is more of that bullet. People often mean a new one."""

import re

from notesync.notes.dates import STAMP
from notesync.notes.lead_ins import breaks_off, changes_topic, is_aside
from notesync.privacy.text import marks

_BULLET = r"[ \t]*+(?:[-*+]|\d{1,9}[.)]) "
_BELOW_A_BULLET = re.compile(
    rf"\n({_BULLET}(\[.\] )?.*+(?:\n(?!{_BULLET})[ \t]++\S.*+)*+)"
    rf"(?=\n(?!{_BULLET})((?:[\w\[]|\*\*).*+)(\n{_BULLET})?)"
)
_LEAD_IN = re.compile(
    r"(?:\*\*[^*]++\*\*:?|\[\[[^\[\]]*+\]\]:?|[\w ]{1,30}+:)\s*$"
    rf"|\**{STAMP}|(?:[\w-]++ ){{1,2}}(?:with|w/|mit) (?-i:[\[A-Z])",
    re.I,
)
_FARTHEST_MARK = 4000  # characters
_PART_OF_A_TASK = re.compile(r"\[?[\w-]++::|SCHEDULED:|DEADLINE:|(?i:due|by)\b")


def set_off_from_bullets(text: str) -> str:
    """Ends a list above a lead-in, and a task with its line.

    A lone CR is a blank line to the parser, and leaves the line numbers as they are.
    """
    return _BELOW_A_BULLET.sub(_ended, "\n" + text)[1:].replace("\0\n", "\n\r")


def _ended(found: re.Match[str]) -> str:
    bullet, box, below, next_bullet = found.groups()
    is_label = next_bullet and ":" not in below and changes_topic(below.rstrip())
    is_topic = below[0].isupper() and (is_label or is_aside(below))
    is_new = is_topic or _LEAD_IN.match(below) or (box and not _PART_OF_A_TASK.match(below))
    is_joined = not is_new or breaks_off(bullet.rstrip()) or _may_be_marked(found)
    return found[0] if is_joined else found[0] + "\0"  # no note holds a NUL


def _may_be_marked(found: re.Match[str]) -> bool:
    """A mark on either line, or on the paragraph above the list, hides both whatever they say."""
    text, start = found.string, found.start()
    above = text[max(start - _FARTHEST_MARK, 0) : start].rpartition("\n\n")[2].split("\n")
    heading = (line for line in above if line[:1] not in "-*+ \t")
    return any(map(marks.may_be_in, (found[1], found[3], *heading)))
