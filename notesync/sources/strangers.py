"""Names that look like someone's and are no subject's, for `suggest`."""

import re
from collections.abc import Iterable, Iterator

from notesync.model.sources import Cells, Doubt
from notesync.notes import links
from notesync.notes.properties import Properties
from notesync.sources.directory import Directory
from notesync.text import name_key
from notesync.vocabulary import Usage, least_usage
from notesync.words import CLIENT_KEYS, HONORIFICS, LEGAL_FORMS, STAGE_KEYS

Stranger = tuple[str, Doubt]

_KEYS_OF_SOMEONE = {*CLIENT_KEYS, "contact", "person", "people", "attendee", "participant", "with"}
_LINK = re.compile(r"\[\[([^\W\d][^\[\]|#/\n]{1,59}|@\w[\w ]{1,59})[\]|#]")
_BEFORE_SOMEONE = ("with ", "w/ ", "met ", "mit ")


def in_text(text: str, directory: Directory) -> Iterator[Stranger]:
    for link in _LINK.finditer(text) if "[[" in text else ():
        name, before = link[1].strip(), text[max(link.start() - 5, 0) : link.start()].lower()
        if not directory.owners(name) and (before.endswith(_BEFORE_SOMEONE) or _is_a_name(name)):
            yield name, Doubt.NO_NOTE


def in_properties(properties: Properties, directory: Directory) -> Iterator[tuple[int, Stranger]]:
    """Each with its line."""
    for key, each in properties.items():
        for value in each.values if key.removesuffix("s") in _KEYS_OF_SOMEONE else ():
            for name in links.targets(value) or [value]:
                if _may_be_a_title(name) and not directory.mentions(name, ""):
                    yield each.line, (name, Doubt.NO_NOTE)


def in_row(cells: Cells, origin: str, directory: Directory) -> Iterator[Stranger]:
    """A pipeline's row whose client is no subject."""
    by_column = {column.lower(): value for column, value in cells}
    column = next((key for key in (*CLIENT_KEYS, "name") if by_column.get(key)), "")
    if column and is_pipeline(by_column):
        value, name = by_column[column], links.unlinked(by_column[column])
        is_known = directory.named_by(column, value, origin) or directory.mentions(value, origin)
        if _may_be_a_title(name) and not is_known:
            yield name, Doubt.ROW


def is_pipeline(columns: Iterable[str]) -> bool:
    return any(column.lower() in STAGE_KEYS for column in columns)


def _may_be_a_title(name: str) -> bool:
    return len(name) <= 60 and any(map(str.isalpha, name)) and "[masked]" not in name


def _is_a_name(name: str) -> bool:
    first, *rest = name_key(name).split()
    if first[0] == "@" or (rest and (rest[-1] in LEGAL_FORMS or first in HONORIFICS)):
        return True
    return name.istitle() and 0 < len(rest) < 4 and least_usage(name_key(name)) is Usage.NONE
