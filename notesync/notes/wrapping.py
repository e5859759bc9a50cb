"""Tells a note whose lines were only wrapped anew, from two small hashes of each version."""

import re

from notesync.text import content_hash

# A formatter puts blank lines around headings, rules, lists and code, and none between sentences.
_NEW_PASSAGE = re.compile(
    rb"\n(?:[ \t>]*+[-*+] |[ \t\r>]*+\n[\s>]*+(?![-*+] |\d++[.)] |#++ |[|`]|--))"
)
_SET_OFF = re.compile(rb"(\n(?:#++ |---|```).*+\n)\s++")
_LEAD_OR_RULE = re.compile(rb"\n[ \t\r\n>]*+|--+")
_STYLE = b" \t\r*_\\'\""
_BYTES = 8


def wrapping_of(data: bytes) -> bytes:
    """A hash of its words, and one of where its lines end."""
    passages = _NEW_PASSAGE.sub(b"\n\0", _SET_OFF.sub(rb"\1", b"\n" + data).rstrip())
    lines = _LEAD_OR_RULE.sub(b"\n", passages).translate(None, _STYLE)
    return content_hash(lines.replace(b"\n", b""))[:_BYTES] + content_hash(lines.strip())[:_BYTES]


def is_wrapped_anew(before: bytes, now: bytes) -> bool:
    """A new indent, bullet or paragraph is none: people move a line to another subject that way."""
    return before[:_BYTES] == now[:_BYTES] and before != now
