"""A note's bytes with one more alias. Text is only ever inserted, so every other byte stays."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from notesync.errors import UnreadableError
from notesync.notes.note import BOM, Note

_KEYS = ("aliases", "alias")
_Insertions = list[tuple[int, str]]

# The key, the rest of its line without a comment, and the items of a list below it.
_ENTRY = re.compile(
    r"^[\"']?alias(?:es)?[\"']?[ \t]*:[ \t]*"
    r"(?P<value>(?:[^\s#]|(?<=\S)#|[ \t]++(?=[^\s#]))*+)[^\r\n]*\r?\n"
    r"(?P<items>(?:(?P<bullet>[ \t]*- )[^\r\n]*\r?\n)*)",
    re.M | re.I,
)
_FIELD = re.compile(r"^[ \t]*(?:- )?alias(?:es)?::((?:[ \t]*+\S)*+)", re.M | re.I)
_FIRST_FIELD = re.compile(r"\s*+(?P<bullet>- )?[\w-]+::[^\r\n]*")
_NEEDS_NO_QUOTES = re.compile(r"[^\W\d_][\w .&'-]*")
_NOT_TEXT_IN_YAML = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


def with_alias(note: Note, alias: str) -> bytes:
    """Properties can be written in ways that an insertion breaks, so the result is read back."""
    names, others = _split(note)
    if alias in names:
        return _encoded(note, note.original)
    for insertions in _ways(note, alias):
        text = note.original
        for at, inserted in reversed(insertions):
            text = text[:at] + inserted + text[at:]
        with suppress(UnreadableError):
            new = Note(note.path, data := _encoded(note, text), note.settings)
            if _split(new) == (names | {alias}, others) and new.block == note.block:
                return data
    problem = "Its properties are written in a way that notesync cannot add to."
    raise UnreadableError(problem, "Add the alias in your editor.")


def _split(note: Note) -> tuple[set[str], dict[str, tuple[str, ...]]]:
    others = {key: each.values for key, each in note.properties.items() if key not in _KEYS}
    return set(note.properties.plain(*_KEYS)), others


def _encoded(note: Note, text: str) -> bytes:
    return ((BOM if note.has_bom else "") + text).encode()


def _ways(note: Note, alias: str) -> Iterator[_Insertions]:
    text, closer = note.original, note.front.closer
    newline = found[0] if (found := re.search(r"\r?\n", text)) else "\n"
    is_bare = _NEEDS_NO_QUOTES.fullmatch(alias) and alias.lower() not in _NOT_TEXT_IN_YAML
    value = alias if is_bare else json.dumps(alias, ensure_ascii=False)
    entry = f"aliases:{newline}  - {value}{newline}"
    if closer is not None:
        if existing := _ENTRY.search(text, 0, closer):
            yield from _into_entry(existing, value, newline)
        elif note.front.properties.keys().isdisjoint(_KEYS):  # or the key would stand twice
            yield [(closer, entry.replace("aliases", "alias") if _is_logseq(note) else entry)]
    elif note.front.top:
        return  # TOML, or rules with prose between them
    elif _is_logseq(note):
        yield from _into_fields(text, f"[[{alias}]]" if "," in alias else alias, newline)
    else:
        yield [(0, f"---{newline}{entry}---{newline}")]


def _is_logseq(note: Note) -> bool:
    return note.settings.editor.logseq


def _into_entry(entry: re.Match[str], value: str, newline: str) -> Iterator[_Insertions]:
    old, (start, end) = entry["value"], entry.span("value")
    if not old:
        yield [(entry.end(), f"{entry['bullet'] or '  - '}{value}{newline}")]
    elif old.startswith("[") and not old.startswith("[["):
        if old.endswith("]"):
            yield [(end - 1, f", {value}" if old.strip("[] ") else value)]
        yield [(start + 1, f"{value}, ")]
    elif not old.startswith("[["):
        yield [(start, "["), (end, f", {value}]")]


def _into_fields(text: str, value: str, newline: str) -> Iterator[_Insertions]:
    """Logseq reads a page's properties from its first lines."""
    if field := _FIELD.search(text):
        yield [(field.end(), f", {value}" if field[1] else f" {value}")]
    if first := _FIRST_FIELD.match(text):
        yield [(first.end(), f"{newline}{'  ' if first['bullet'] else ''}alias:: {value}")]
    else:
        yield [(0, f"alias:: {value}{newline}{newline}")]
