"""Secrets whose label is a line above them: a Password heading, or a parent bullet."""

import re
from collections.abc import Iterator

from notesync.notes.regions import Span
from notesync.privacy.text import secret_series
from notesync.privacy.text.labelled import Found
from notesync.privacy.text.labels import ANY_LABEL, label_starts, sort_of
from notesync.privacy.text.secret_values import is_password, is_prose, is_unmistakable

_LONGEST_START = 80  # of a title, up to its label
_BEFORE = re.compile(
    r"([ \t>]*+)([-*+] )?(#{1,6} )?[^\w\n]*+(?:(?i:wi-?fi|wlan|admin|root|router)[ -]?)?"
    r"(?P<words>(?:[\w\[\]'’-]++ ){0,3}[\w-]*)"
)
_AFTER = re.compile(r"s?[*_:\] \t\r]*+\n")
_LINE = re.compile(r"([ \t>]*+)([-*+] |\d\d?[.)] )?(.*)\n?")
_VALUE = re.compile(r"(?:(?P<name>.*)(?:[:=]| [-–/]) )?[`*]*+(?P<value>[^\s`]+?)[`*]*+\s*+")
_NAMES_NO_SECRET = re.compile(r"\b(?:user(?:name)?|login|ssid|network|host|id|ticket)\W*$", re.I)
_LONGEST_LINE = 200


def below_titles(text: str) -> Iterator[Found]:
    end = 0
    for start in label_starts(text):
        label = ANY_LABEL.match(text, start) if start >= end else None
        after = label and _names_secrets(label) and _AFTER.match(text, label.end())
        if not label or not after or not (title := _title(text, start, after)):
            continue
        # Only directly below "Password" is a single word the secret itself.
        is_named = bool(label["password"]) and not title["words"] and after[0][0] != "s"
        for line in _lines_below(title, after):
            if line.start() < end:
                continue
            span = secret_series.at(text, line.start(3), label[0], is_stated=False)
            span = span or _value_in(line, is_named)
            end, is_named = span[1] if span else line.start(), False
            if span:
                yield *span, sort_of(label)


def _title(text: str, start: int, after: re.Match[str]) -> re.Match[str] | None:
    """The line up to its label, unless it is a line of prose that happens to end in one."""
    earliest = max(start - _LONGEST_START, 0)
    title = _BEFORE.fullmatch(text, text.rfind("\n", earliest, start) + 1 or earliest, start)
    is_title = title and (title[2] or title[3] or after[0].strip() or not title[0])
    return title if is_title else None


def _names_secrets(label: re.Match[str]) -> bool:
    is_plural = label[0].lower() in ("passwords", "credentials", "creds")
    return is_plural or label.lastgroup in ("password", "key")


def _lines_below(title: re.Match[str], after: re.Match[str]) -> Iterator[re.Match[str]]:
    """A heading's section, a bullet's children, or what stands directly below a paragraph."""
    indent, bullet, heading = title.group(1, 2, 3)
    has_begun = False
    for line in _LINE.finditer(title.string, after.end()):
        if not line[3].strip():
            if has_begun and not (heading or bullet):
                return
        elif line[3].startswith(("# ", "##")) or (bullet and len(line[1]) <= len(indent)):
            return
        elif not line[3].startswith("```"):
            has_begun = True
            yield line


def _value_in(line: re.Match[str], is_named: bool) -> Span | None:
    found = _VALUE.fullmatch(line.string, *line.span(3)) if len(line[3]) <= _LONGEST_LINE else None
    if not found:
        return None
    name, value = found["name"] or "", found["value"]
    if is_named and not name:
        is_word = value.isalpha() and value.islower() and len(value) > 5 and not is_prose(value)
        is_secret = is_word or is_password(value)
    else:
        is_secret = is_unmistakable(value) and not _NAMES_NO_SECRET.search(name)
    return found.span("value") if is_secret else None
