"""Text from a model or a note, made safe to put in a note: it shows, and does nothing."""

import re

from notesync.notes import links
from notesync.text import tidy

_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_TO_PLAIN = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"!\[\[", "[["),
        (r"!\[([^\[\]]*)\]\([^()]*\)", r"\1"),  # an image fetches its URL when it is shown
        (r"\[([^\[\]]*)\]\(([^()]*)\)", r"\1 (\2)"),
        (r"(?:^|(?<= ))\[.\](?= |$)", ""),  # a checkbox
        (r"(?<= )==+(?= )", "="),
        (r"`+|\*\*+|==+|~~+", ""),
        (r"(?<![\w/])#+(?=[^\s\d#]|\d+[^\W\d])", ""),  # a tag
        (r"<(?=[^\s\d$€£=-])", "‹"),  # HTML, and Templater, which ignores a backslash
        (r"([:%{}(])\1+", r"\1"),  # fields, comments, macros, block references
        (r"^(?:(?:[-+*>#]+|\d+[.)]) +)+", ""),  # what would start a list, quote or heading
    )
]
_SIGNS = re.compile(r"[\[\]`#<*=~%{}]")
_OPENS_A_BLOCK = re.compile(r"[-+>]|\d+[.)] ")
_BRACKETS = str.maketrans("[]", "()")
_NEEDS_ESCAPE = re.compile(r"\\|\*|\^|_(?<![^\W_]_)|_(?![^\W_])|\$(?=[$\\{a-zA-Z])")


def plain(text: str) -> str:
    """One line with no markup. Removing one piece of markup can form another, so it repeats."""
    before, text = "", tidy(text if text.isprintable() else _CONTROL.sub("", text))
    while text != before and _may_be_markup(text):
        before = text
        for pattern, replacement in _TO_PLAIN:
            text = pattern.sub(replacement, text)
        text = tidy(links.unlinked(text).translate(_BRACKETS))
    return text


def _may_be_markup(text: str) -> bool:
    """Most text is not, and one look is much faster than trying each rule."""
    return bool("::" in text or "((" in text or _SIGNS.search(text) or _OPENS_A_BLOCK.match(text))


def escaped(text: str) -> str:
    """Plain text as markdown."""
    text = _NEEDS_ESCAPE.sub(lambda sign: "\\" + sign[0], text)
    return "\\" + text if text.startswith(("-", "+", ">", "#")) else text


def printable(text: str) -> str:
    """One line for a terminal or a log: no escape sequences, and no change of direction."""
    return re.sub("[\t-\r]", " ", _CONTROL.sub("\ufffd", text))
