"""Whom a note is about as a whole: by its title, its folder and the properties at its head."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from notesync.model.sources import Cells, Doubt, Match, SourceType, Via
from notesync.notes import links
from notesync.notes.block import headline_of
from notesync.notes.lead_ins import is_header_line, key_of
from notesync.notes.meeting_words import CLERICAL_KEYS
from notesync.notes.node import Line
from notesync.notes.note import Note
from notesync.notes.properties import Field, Properties, field_in
from notesync.notes.tasks import task_of_note
from notesync.sources.found import TOP, Above, Found
from notesync.sources.mentions import Mentions, doubted, merged, only_sure, passed_on, without
from notesync.text import fold

_LABEL_KEYS = ("type", "category", "categories", "status", "aliases", "alias")
_NAMING_KEYS = ("title", "from", "sender")  # any mention there is the note's subject
_ASIDE_KEYS = (
    *("previous", "prev", "next", "description", "summary", "note", "notes", "comment"),
    *("related", "related to", "related notes", "similar", "references"),
)
# Who looks after a note is not its topic. A task is theirs, though.
_KEEPER_KEYS = ("owner", "owners", "maintainer", "maintainers", "reviewer", "reviewers", "approver")


class _Property(Struct, frozen=True):
    key: str
    values: tuple[str, ...]
    line: int


class Header:
    def __init__(self, note: Note, found: Found) -> None:
        self._note, self._found, self._directory = note, found, found.directory
        identity = self._directory.identities.get(note.path)
        kind = note.settings.kinds[identity.kind] if identity else None
        self._managed = (fold(kind.headline_property), *kind.properties) if kind else ()
        fields = note.fields
        self.lines = {field.line for field in self._at_the_head(fields)}
        self._head = note.properties
        if len(self.lines) < len(fields):
            at_the_head = (field for field in fields if field.line in self.lines)
            self._head = note.front_properties.with_fields(at_the_head)
        self.has_all_fields: Mentions = {}  # whom `read` gave those of the body too

    def _at_the_head(self, fields: Sequence[Field]) -> Sequence[Field]:
        """A line of tags counts anywhere. A key that names again further down is no header."""
        note = self._note
        if not fields or self._found.is_subject or note.is_task:
            return fields
        if note.is_daily:
            return []
        end = note.outline.end_of_head
        naming = [f for f in fields if self._outright(self._content(Properties().with_fields([f])))]
        later = [fold(field.key) for field in naming if field.line > end]
        tags = [field.line for field in naming if field.key == "tags"]
        repeated = {key for key in later if key != "tags" or tags[-1] - tags[0] >= len(tags)}
        return [
            f for f in fields if fold(f.key) not in repeated and (f.line <= end or f.key == "tags")
        ]

    def read(self) -> Mentions:
        """Emit what the properties hold, and return the subjects that the whole note is about."""
        note, found = self._note, self._found
        properties = self._content(self._head)
        status = [each for each in properties if each.key == "status"]
        whole = dict.fromkeys(self._directory.folder_owners(note.path), Via(Match.FOLDER))
        if found.is_subject:
            whole[note.path] = Via(Match.OWN)
        elif not note.is_daily:
            titled = self._directory.mentions(note.title, note.path)
            whole = merged(merged(self._by_folder(), whole), self._outright(properties))
            whole = merged(whole, passed_on(titled, Match.TITLE))
        for each in properties:
            named, in_passing = self._in_property(each)
            if found.is_subject:
                # Of another subject, only the tie and its status count.
                self._emit(merged(in_passing, named), [each, *(s for s in status if s != each)])
            else:
                self._emit(without(merged(in_passing, named), whole), [each])
        if len(only_sure(whole)) == 1 and self._head is not note.properties:
            self.has_all_fields, properties = only_sure(whole), self._content(note.properties)
        if note.is_task:
            self._emit_task(whole, properties)
        else:
            self._emit(found.with_ties(whole, whole, not found.is_subject), properties)
        return whole

    @property
    def texts(self) -> list[str]:
        return [
            self._note.title,
            *(v for each in self._note.properties.values() for v in each.values),
        ]

    def _by_folder(self) -> Mentions:
        """One that is named for a subject, as "Tern notes" is."""
        folder = links.decoded(self._note.path.rpartition("/")[0].rpartition("/")[2])
        named = self._directory.mentions(folder, self._note.path)
        return doubted(passed_on(named, Match.FOLDER), Doubt.NEARBY)

    def mentions(self, line: Line) -> Mentions:
        """Of a field in the body."""
        found: Mentions = {}
        for each in self._of_lines([line]):
            named, in_passing = self._in_property(each)
            found = merged(found, merged(in_passing, named))
        return found

    def emit_fields(self, readers: Mentions, lines: Iterable[Line], above: Above) -> None:
        self._emit(without(readers, self.has_all_fields), self._of_lines(lines), above)

    def _of_lines(self, lines: Iterable[Line]) -> list[_Property]:
        fields = (field_in(line.text, line.number) for line in lines)
        return self._content(Properties().with_fields(fields))

    def _content(self, properties: Properties) -> list[_Property]:
        """Without bookkeeping, and without what we wrote ourselves."""
        ours, skipped = (headline_of(self._note.block),), self._note.bookkeeping
        return [
            _Property(key, each.values, each.line)
            for key, each in sorted(properties.items())
            if each.values and each.values != ours and not (key in self._managed or key in skipped)
        ]

    def _outright(self, properties: list[_Property]) -> Mentions:
        named: Mentions = {}
        for each in reversed(properties):
            named = merged(named, self._in_property(each)[0])
        return named

    def _in_property(self, each: _Property) -> tuple[Mentions, Mentions]:
        """The subjects that it names outright, and those that it mentions in passing."""
        directory, path, key = self._directory, self._note.path, each.key
        named: set[str | None] = set()
        said = directory.mentions(key, path) if " " in key else {}
        for value in dict.fromkeys(each.values):
            if key in ("tags", "tag"):
                named.add(directory.tagged(value))
            if key not in _LABEL_KEYS or "[[" in value:
                named.update(directory.named_by(key, value, path))
                said = merged(said, directory.mentions(value, path))
        outright = dict.fromkeys(sorted(filter(None, named - {path})), Via(Match.PROPERTY, key))
        passing = passed_on({s: said[s] for s in sorted(said) if s != path}, Match.PROPERTY, key)
        if key in _NAMING_KEYS:
            outright = merged(passing, outright)
        elif passing and is_header_line(key):
            outright = merged(doubted(passing, Doubt.IN_PASSING), outright)
        return ({}, merged(passing, outright)) if self._is_aside(key) else (outright, passing)

    def _is_aside(self, key: str) -> bool:
        key = key_of(key)
        is_keeper = key in _KEEPER_KEYS and not self._note.is_task
        return is_keeper or key in CLERICAL_KEYS or key in _ASIDE_KEYS

    def _emit(self, readers: Mentions, properties: list[_Property], above: Above = TOP) -> None:
        if readers and properties:
            cells = self._cells(properties)
            text = "\n".join(map(": ".join, cells))
            line = min(each.line for each in properties)
            self._found.emit(readers, SourceType.PASSAGE, line, text, above, cells=cells)

    def _cells(self, properties: list[_Property]) -> Cells:
        return tuple(
            (each.key, ", ".join(sorted(map(self._found.spelled, each.values), key=fold)))
            for each in properties
        )

    def _emit_task(self, owners: Mentions, properties: list[_Property]) -> None:
        note, found = self._note, self._found
        title = note.properties.first(note.settings.editor.tasks.key("title")) or note.title
        task = found.completed(
            task_of_note(note.properties, note.settings.editor.tasks), title, TOP
        )
        readers = found.with_agenda(found.with_ties(owners, owners, is_news=True), task)
        text = "\n".join([title, *map(": ".join, self._cells(properties))])
        found.emit(readers, SourceType.TASK, 1, text, task=task)
