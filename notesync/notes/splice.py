"""A note's bytes with the block, and the managed properties, put in or taken out."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

import pyromark

from notesync.config.settings import Settings
from notesync.errors import UnreadableError
from notesync.model.subjects import Block
from notesync.notes import block as syntax
from notesync.notes.links import title_of
from notesync.notes.note import BOM, Note
from notesync.text import tidy

# These say how much to take out again, so that `clean` needs no state.
_MADE = " # notesync added this front matter"
_FILLED = " # notesync filled this in"

_TITLE = re.compile(r"(?:[ \t\r]*\n)*(?:# [^\n]*|(?![-*+] |>)[^\n]+\n=+[ \t\r]*)(?:\n|\Z)")
_FIELD_LINES = re.compile(r"(?:[ \t\r]*\n)*(?:- )?(?:[ \t]*[\w*-]+::(?: [^\n]*|\r)?(?:\n|\Z))+")
_OUTLINE_ROOT = re.compile(r"^(?:-|#+)(?: |\r?$)", re.M)
_MOST_ROOTS_TRIED = 5
_NUMBER_OR_DATE = re.compile(r"0|[1-9]\d*|\d{4}-\d\d-\d\d")  # unquoted, so that they sort
_PROBE = "<!-- probe -->\n> probe\n\n<!-- probe -->\n"  # a block, as a markdown parser sees it
_VALUE_AND_COMMENT = re.compile(
    r"""[ \t]*(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|.*?)([ \t]+#.*|\s*)"""
)


def blank(path: str, settings: Settings) -> bytes:
    """A note that notesync creates, before its block goes in."""
    return b"" if settings.editor.logseq else f"# {title_of(path)}\n".encode()


def with_block(note: Note, block: Block | None) -> Note:
    """The note with that block, or with none. Every other byte stays."""
    newline = _newline(note)
    for start, end, lead, fields in _sites(note):
        lines = syntax.render(block, lead, fields, newline) if block else ""
        spliced = _reread(note, _replace_lines(note.original, start, end, lines, newline))
        found = spliced.block
        if not spliced.marker_problem and (found and found.text) == (block and block.text):
            return spliced
    problem = "The block would land inside a comment or code."
    raise UnreadableError(problem, "Close the comment or code at the top of the note.")


def with_first_block_only(note: Note) -> Note:
    text = note.original
    for place in reversed(note.places[1:]):
        text = _replace_lines(text, place.start, place.end, "", _newline(note))
    return _reread(note, text)


def with_passages_below_block(note: Note, passages: list[str]) -> Note:
    """They stay in the quote or bullet that holds the block, and take in nothing that follows."""
    place, at = note.places[0], note.places[0].end
    indent, rows = syntax.indent_of(place.lead), list[str]()
    if note.settings.editor.logseq and place.lead.rstrip().endswith("-"):
        children = re.compile(rf"(?:{re.escape(place.lead.partition('-')[0])}[ \t].*(?:\n|\Z))+")
        at = found.end() if (found := children.match(note.text, at)) else at
        for passage in passages:
            first, *rest = passage.removeprefix("- ").split("\n")
            rows += [(indent if first.startswith(">") else place.lead) + first]
            rows += [indent + row for row in rest]
    else:
        rows = [
            (indent + row).rstrip() for passage in passages for row in ("", *passage.split("\n"))
        ]
        if rows and note.text[at:].partition("\n")[0].strip(" \t\r>"):
            rows.append(indent.rstrip())
    newline = _newline(note)
    return _reread(note, _replace_lines(note.original, at, at, newline.join(rows), newline))


def _sites(note: Note) -> Iterator[tuple[int, int, str, str]]:
    """Where the block may go, best first, with the lead and the fields that it has there."""
    text, top = note.text, note.front.top
    if note.places:
        place = note.places[0]
        yield place.start, place.end, place.lead, place.fields
    elif note.settings.editor.logseq:
        # Anywhere but before a bullet of the first level, ours would adopt the lines below it.
        roots = _OUTLINE_ROOT.finditer(text, _after_fields(text, top))
        for at in (*(root.start() for root in islice(roots, _MOST_ROOTS_TRIED)), len(text), top):
            yield at, at, "- ", ""
    else:
        fields = _after_fields(text, top)
        title = found.end() if (found := _TITLE.match(text, fields)) else fields
        for at in (_after_fields(text, title), title, fields, top, len(text)):
            if _lies_between_passages(text[note.front.body_start : at], text[at:]):
                yield at, at, "", ""


def _after_fields(text: str, at: int) -> int:
    """Past the `key:: value` lines that open a page."""
    fields = _FIELD_LINES.match(text, at)
    return fields.end() if fields else at


def _lies_between_passages(before: str, after: str) -> bool:
    """Whether a block here shows as one, and splits no paragraph, list, table or heading."""
    before += "\n" if before[-1:] not in ("", "\n") else ""
    above, probe, below = _html(before + _PROBE + after).partition(_html(_PROBE))
    return bool(probe) and above + below == _html(before + after)


def _html(text: str) -> str:
    return pyromark.html(text, options=pyromark.Options.ENABLE_TABLES)


def value_of(note: Note, key: str) -> str:
    return " ".join(_values(note).get(key.casefold(), ()))


def with_property(note: Note, key: str, wanted: str, ours: Collection[str]) -> Note:
    """The note with that value for the property, or with none, unless the user wrote its value."""
    value = value_of(note, key)
    if value not in ("", *ours) or value == tidy(wanted):
        return note
    # Properties can be written in ways that a line edit breaks, so the result is read back.
    expected = {k: values for k, values in _values(note).items() if k != key.casefold()}
    expected |= {key.casefold(): (tidy(wanted),)} if wanted else {}
    with suppress(UnreadableError):
        spliced = _reread(note, _splice_property(note, key, wanted, is_blank=not value))
        if _values(spliced) == expected and spliced.block == note.block:
            return spliced
    return with_property(note, key, "", ours) if wanted else note  # none, rather than a stale one


def _values(note: Note) -> dict[str, tuple[str, ...]]:
    return {key: found.values for key, found in note.properties.items() if found.values}


def encode(note: Note) -> bytes:
    return ((BOM if note.has_bom else "") + note.original).encode()


def _splice_property(note: Note, key: str, wanted: str, is_blank: bool) -> str:
    text, newline, closer = note.original, _newline(note), note.front.closer
    if closer is None and note.settings.editor.logseq:
        return _splice_field(note, key, wanted, is_blank)
    value = wanted if _NUMBER_OR_DATE.fullmatch(wanted) else json.dumps(wanted, ensure_ascii=False)
    if closer is None:
        made = newline.join(["---", f"{key}: {value}{_MADE}", "---", ""])
        return made + text if wanted and not note.front.top else text
    entry = rf"^({re.escape(key)}:)([^\r\n]*)((?:\r?\n[ \t]+[^\s#][^\r\n]*)*)\r?\n"
    found = re.compile(entry, re.M | re.I).search(note.text, 0, closer)
    if not found:
        comment = _MADE if _MADE in text[:closer] else ""  # whichever goes last takes it along
        return _replace_lines(text, closer, closer, wanted and f"{key}: {value}{comment}", newline)
    name, rest, more_lines = found.groups()
    if is_blank and more_lines:
        return text  # the user's, and more than a comment could bring back
    comment = _FILLED + rest if is_blank else _comment_in(rest)
    above = text[: found.start()]
    if wanted:
        return f"{above}{name} {value}{comment}{text[found.end(3) :]}"
    if comment == _MADE and note.text.count("\n", 0, closer) == 2:
        return text[note.front.body_start :]
    if comment in ("", _MADE):
        return above + text[found.end() :]
    return f"{above}{name}{comment.removeprefix(_FILLED)}{text[found.end(3) :]}"


def _comment_in(rest: str) -> str:
    parts = _VALUE_AND_COMMENT.fullmatch(rest)
    return parts[1] if parts and parts[1].strip() else ""


def _splice_field(note: Note, key: str, wanted: str, is_blank: bool) -> str:
    """Logseq reads a page's properties from its first lines, which front matter would displace."""
    start = end = _after_fields(note.text, 0)
    entry = re.compile(rf"^[ \t]*{re.escape(key)}::[^\n]*\n?", re.M | re.I)
    if found := entry.search(note.text, 0, end):
        start, end = found.span()
    # A field has no room for a comment, so `clean` could not tell that the user had begun it.
    if note.front.top or (is_blank and key.casefold() in note.properties):
        return note.original
    indent = "  " if start and note.text.lstrip().startswith("- ") else ""
    line = wanted and f"{indent}{key}:: {wanted}"
    return _replace_lines(note.original, start, end, line, _newline(note))


def _replace_lines(text: str, start: int, end: int, lines: str, newline: str) -> str:
    """Replace whole lines. A note that had no final newline gains none."""
    before, old, after = text[:start], text[start:end], text[end:]
    if after or not text or text.endswith(("\n", "\r")):
        return before + (lines and lines + newline) + after
    if not old:
        return before + (lines and newline + lines)
    return before + lines if lines else re.sub(r"(?:\r\n|\r|\n)\Z", "", before)


def _newline(note: Note) -> str:
    # A lone CR comes last, because before one of the user's LFs it would become a CRLF.
    first = re.search(r"\r?\n", note.original) or re.search(r"\r", note.original)
    return first[0] if first else "\n"


def _reread(note: Note, text: str) -> Note:
    return Note(note.path, ((BOM if note.has_bom else "") + text).encode(), note.settings)
