"""The names in one passage that probably belong to a subject, or deserve a note."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from notesync.model.sources import Cells
from notesync.model.suggestions import Doubt
from notesync.notes import links
from notesync.sources.directory import Directory
from notesync.sources.lookalikes import Spot, is_in_a_longer_name, means_it
from notesync.sources.names import Form, Origin
from notesync.sources.near_names import NearNames
from notesync.text import name_key
from notesync.vocabulary import Usage, least_usage, usage
from notesync.words import (
    CLIENT_KEYS,
    FUNCTION_WORDS,
    HONORIFICS,
    LEGAL_FORMS,
    NEUTRAL_NEIGHBOURS,
    STAGE_KEYS,
)

_CAPITALISED = r"(?<![\w'’])[^\W\d_a-z]\w{1,30}+(?:['’-][A-Z]\w{1,30}+)?"
_RUN = re.compile(rf"{_CAPITALISED}(?: {_CAPITALISED}){{0,5}}")
_BEFORE_SOMEONE = re.compile(
    r"\b(?:call|called|rang|met|ask|asked|emailed|invoiced?|"
    r"(?:call|meeting|lunch|coffee|dinner|spoke|talked|chat|sync) (?:with|to)) \Z",
    re.I,
)
_KEYS_OF_SOMEONE = {*CLIENT_KEYS, "contact", "person", "people", "attendee", "participant", "with"}
_MOST_WORDS = 4
_LONGEST_NAME = 60


class Sighting(NamedTuple):
    doubt: Doubt
    name: str
    subject: str | None = None
    is_telling: bool = True  # by itself it suggests a person or a client


class Doubts:
    def __init__(self, directory: Directory, namesakes: Callable[[str], Sequence[str]]) -> None:
        self._directory, self._namesakes = directory, namesakes
        self._guess = cache(NearNames(directory).guess)
        self.aliases: set[str] = set()  # the keys of those met so far, of any note

    def in_text(self, text: str, origin: str) -> Iterator[Sighting]:
        text = links.without_code(text)
        for link in links.WIKILINK.finditer(text):
            is_someone = _BEFORE_SOMEONE.search(text, max(0, link.start() - 20), link.start())
            yield from self._in_link(link[1].strip(), origin, bool(is_someone))
        prose = links.prose(text)
        unmatched = list(prose)
        for spot, entry in self._directory.plain.spots(prose):
            is_meant = means_it(spot, entry.key, entry.form, entry.kind)
            yield from self._of_known_name(spot, entry.key, entry.form, entry.subject, is_meant)
            if is_meant and len(prose) == len(spot.text):
                unmatched[spot.start : spot.end] = "|" * len(spot.typed)
        rest = "".join(unmatched)
        for run in _RUN.finditer(rest):
            yield from self._in_run(rest, run)

    def in_property(self, key: str, values: Sequence[str], origin: str) -> Iterator[Sighting]:
        if key in ("alias", "aliases", "title"):
            self.aliases.update(name_key(links.unlinked(value)) for value in values)
            return
        names_someone = key.removesuffix("s") in _KEYS_OF_SOMEONE
        for value in values:
            if names_someone and not self._directory.named_by(key, value, origin):
                for name in links.targets(value) or [value]:
                    yield from self._in_link(name, origin, is_someone=True)
            elif "[[" in value:
                yield from self.in_text(value, origin)

    def in_row(self, cells: Cells, origin: str) -> Iterator[Sighting]:
        """A pipeline's row whose client is no subject."""
        by_column = {column.lower(): value for column, value in cells}
        column = next((key for key in (*CLIENT_KEYS, "name") if by_column.get(key)), "")
        if not column or by_column.keys().isdisjoint(STAGE_KEYS):
            return
        value, directory = by_column[column], self._directory
        if directory.named_by(column, value, origin) or directory.mentions(value, origin):
            return
        name = links.unlinked(value)
        if len(name) <= _LONGEST_NAME and any(map(str.isalpha, name)):
            yield self._near(name) or Sighting(Doubt.ROW, name)

    def _in_link(self, name: str, origin: str, is_someone: bool) -> Iterator[Sighting]:
        key = name_key(name)
        if not name or len(name) > _LONGEST_NAME or "/" in name or self._namesakes(key):
            return
        if self._directory.owners(key):
            if subject := self._directory.linked(name, origin):
                yield from self._if_former(name, subject)
        elif near := self._near(name):
            yield near
        elif any(map(str.isalpha, name)) and not links.is_attachment(name):
            yield Sighting(Doubt.NO_NOTE, name, None, is_someone or _looks_like_someone(name))

    def _of_known_name(
        self, spot: Spot, key: str, form: Form, subject: str | None, is_meant: bool
    ) -> Iterator[Sighting]:
        owners = self._directory.owners(key)
        if is_meant and subject:
            yield from self._if_former(form.full, subject)
        elif not all(self._directory.identities[path].match_plain for path in owners):
            return
        elif is_meant and form.origin is Origin.DECLARED:
            yield Sighting(Doubt.SHARED_NAME, form.text, owners[0])
        elif subject and _may_be_meant(spot, key):
            is_declared = form.origin is Origin.DECLARED
            doubt = Doubt.ORDINARY_WORD if is_declared else Doubt.SHORT_FORM
            yield Sighting(doubt, spot.typed, subject)

    def _if_former(self, name: str, subject: str) -> Iterator[Sighting]:
        identity = self._directory.identities[subject]
        if name in identity.former_names and name not in identity.names:
            yield Sighting(Doubt.FORMER_NAME, name, subject)

    def _in_run(self, text: str, run: re.Match[str]) -> Iterator[Sighting]:
        """Capitalised words in a row. The first may only open the sentence."""
        parts = run[0].split()
        while len(parts) > 1 and name_key(parts[-1]) in NEUTRAL_NEIGHBOURS:
            parts.pop()
        end = run.start() + len(" ".join(parts))
        for name in (" ".join(parts[skipped:]) for skipped in range(min(2, len(parts)))):
            spot, near = Spot(text, end - len(name), end), self._near(name)
            if not near or not name[0].isupper() or is_in_a_longer_name(spot):
                continue
            key, form = name_key(name), Form(name, Origin.DECLARED, name)
            if usage(key) < Usage.COMMON or means_it(spot, key, form, "person"):
                yield near
                return

    def _near(self, name: str) -> Sighting | None:
        key = name_key(name)
        guess = self._guess(key)
        if not guess or self._directory.owners(key) or self._namesakes(key):
            return None
        return Sighting(guess[0], name, guess[1])


def _may_be_meant(spot: Spot, key: str) -> bool:
    """A name that was refused only for being an ordinary word."""
    if " " in key:
        return spot.typed.islower()
    is_a_word = len(key) > 2 and key not in FUNCTION_WORDS and key not in NEUTRAL_NEIGHBOURS
    return is_a_word and spot.typed.istitle() and not is_in_a_longer_name(spot)


def _looks_like_someone(name: str) -> bool:
    key = name_key(name)
    parts = key.split()
    if name.startswith("@") or (len(parts) > 1 and parts[-1] in LEGAL_FORMS):
        return True
    if not name.istitle() or not 1 < len(parts) <= _MOST_WORDS or not all(map(str.isalpha, parts)):
        return False
    is_unusual = least_usage(key) is Usage.NONE and max(map(usage, parts)) < Usage.COMMON
    return parts[0] in HONORIFICS or is_unusual
