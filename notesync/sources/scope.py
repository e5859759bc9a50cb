"""The sources that one file holds, for each subject that it mentions."""

import datetime as dt
import re
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from notesync.config.settings import Settings
from notesync.model.sources import Cells, Match, Progress, Source, SourceType, Task, Via
from notesync.notes import links
from notesync.notes.block import headline_of
from notesync.notes.dates import date_in
from notesync.notes.markdown import Node, Shape
from notesync.notes.note import Note
from notesync.notes.tasks import KEYWORDS, progress_of
from notesync.sources.directory import Directory, Mentions
from notesync.sources.fingerprint import source_id
from notesync.text import clip, fold
from notesync.words import (
    STAGE_KEYS,
    YES,
)

# What the overviews read, whoever it mentions. No path starts with a slash.
AGENDA = "/agenda"
PIPELINE = "/pipeline"

REFERENCE = re.compile(r"(?:\{\{embed \(|\()\(([0-9a-f-]{36})\)\)(?: ?\}\})?")
_WHOLE_CHARS = 600  # a longer passage is split, so that an edit does not send all of it again
_ABOVE_CHARS = 200
_MAY_BE_LISTED = re.compile(rf"\||\[\\?.\\?\]|{'|'.join(KEYWORDS)}")  # a row or a task
_LABEL_KEYS = ("type", "category", "categories", "status", "aliases", "alias")


class _Property(Struct, frozen=True):
    key: str
    values: tuple[str, ...]
    line: int


class Extractor:
    def __init__(
        self, directory: Directory, settings: Settings, anchor: Callable[[str], str | None]
    ) -> None:
        self.directory, self.settings, self.anchor = directory, settings, anchor
        self.keeps_agenda = any(kind.at for kind in settings.kinds.values())
        self.keeps_pipeline = bool(settings.overview_kinds)

    def from_table(self, path: str, rows: list[Node]) -> dict[str, list[Source]]:
        file = _File(self, path, links.title_of(path), None)
        file.visit(rows, (), file.folder_owners(), {})
        return file.found

    def from_note(self, note: Note) -> dict[str, list[Source]]:
        file = _File(self, note.path, note.title, note.date)
        file.is_board, file.columns_mention = note.is_board, True
        whole = file.read_properties(note)
        for node in (note.outline if whole else note.skim(self._wanted)).nodes:
            is_title = node.level == 1 and fold(node.text) == fold(note.title)
            file.visit(node.children if is_title else [node], (), whole, {})
        if whole and not file.is_subject and not any(map(file.found.get, whole)):
            file.emit(whole, SourceType.PASSAGE, 1, note.title, ())  # its title is all that it says
        return file.found

    def _wanted(self, stretches: list[str]) -> set[int]:
        wanted = self.directory.clues.among(stretches)
        if self.keeps_pipeline:
            wanted.update(
                n for n, stretch in enumerate(stretches) if _MAY_BE_LISTED.search(stretch)
            )
        return wanted


class _File:
    def __init__(self, extractor: Extractor, path: str, title: str, date: dt.date | None) -> None:
        self.extractor, self.directory = extractor, extractor.directory
        self.path, self.title, self.date = path, title, date
        identity = self.directory.identities.get(path)
        self.is_subject = bool(identity)
        self.is_board = False
        self.columns_mention = False  # not in a CSV file, whose first row may be no header
        self.found: dict[str, list[Source]] = {}

    def folder_owners(self) -> Mentions:
        return dict.fromkeys(self.directory.folder_owners(self.path), Via(Match.FOLDER))

    def read_properties(self, note: Note) -> Mentions:
        """Emit what the properties hold, and return the subjects that the whole note is about."""
        properties = self._content_properties(note)
        whole = {} if self.is_subject else self._about_by_title(note)
        status = [each for each in properties if each.key == "status"]
        for each in properties:
            named, in_passing = self._in_property(each.key, each.values)
            if not (named or in_passing):
                continue
            if self.is_subject:
                # Of another subject, only the tie and its status count.
                self._emit_properties(named | in_passing, [each, *(s for s in status if s != each)])
            else:
                whole = named | whole
                self._emit_properties(_without(in_passing, whole), [each])
        whole = self.folder_owners() | whole
        if self.is_subject:
            whole[self.path] = Via(Match.OWN)
        if note.is_task:
            self._emit_task_note(note, whole, properties)
        else:
            self._emit_properties(whole, properties)
        return whole

    def _content_properties(self, note: Note) -> list[_Property]:
        """Without bookkeeping, and without the headline that we wrote ourselves."""
        ours = (headline_of(note.block),)
        identity = self.directory.identities.get(self.path)
        managed = fold(note.settings.kinds[identity.kind].headline_property) if identity else ""
        skipped = note.bookkeeping
        return [
            _Property(key, found.values, found.line)
            for key, found in sorted(note.properties.items())
            if found.values and key not in skipped and key != managed and found.values != ours
        ]

    def _about_by_title(self, note: Note) -> Mentions:
        return dict.fromkeys(self.directory.mentions(note.title, self.path), Via(Match.TITLE))

    def _in_property(self, key: str, values: tuple[str, ...]) -> tuple[Mentions, Mentions]:
        """The subjects that it names outright, and those that it mentions in passing."""
        named: set[str | None] = set()
        in_passing = self.directory.mentions(key, self.path) if " " in key else {}
        for value in dict.fromkeys(values):
            if key in ("tags", "tag"):
                named.add(self.directory.tagged(value))
            if key not in _LABEL_KEYS or "[[" in value:
                named.update(self.directory.named_by(key, value, self.path))
                in_passing |= self.directory.mentions(value, self.path)
        if key == "title":
            named.update(in_passing)
        how = Via(Match.PROPERTY, key)
        return (
            {subject: how for subject in named if subject and subject != self.path},
            {subject: how for subject in in_passing if subject != self.path},
        )

    def _emit_properties(self, subjects: Mentions, properties: list[_Property]) -> None:
        if subjects and properties:
            cells = self._cells(properties)
            text = "\n".join(map(": ".join, cells))
            line = min(each.line for each in properties)
            self.emit(subjects, SourceType.PASSAGE, line, text, (), cells=cells)

    def _cells(self, properties: list[_Property]) -> Cells:
        return tuple(
            (each.key, ", ".join(sorted(map(self._spelled, each.values), key=fold)))
            for each in properties
        )

    def _emit_task_note(self, note: Note, subjects: Mentions, properties: list[_Property]) -> None:
        first = note.properties.first
        done = date_in(first("completed", "completeddate", "completion", "done"))
        ticked = done or first("done", "completed").lower() in YES
        progress = Progress.DONE if ticked else progress_of(first("status"))
        task = Task(progress, date_in(first("due", "deadline", "due_date", "scheduled")), done)
        text = "\n".join([first("title") or note.title, *map(": ".join, self._cells(properties))])
        self.emit(self._with_task_readers(subjects, task), SourceType.TASK, 1, text, (), task)

    def visit(
        self, nodes: list[Node], above: tuple[str, ...], inherited: Mentions, covered: Mentions
    ) -> None:
        """`inherited` subjects get every node. `covered` ones have it already, in its parent."""
        for node in nodes:
            if "((" in node.text:
                node.text = REFERENCE.sub(self._referenced, node.text)
            subjects = self._mentions(node, above)
            if inherited:
                subjects = subjects | inherited
            task = self._task(node, above)
            if task:
                readers = self._with_task_readers(subjects, task)
            elif covered:
                readers = _without(subjects, covered)
            else:
                readers = subjects
            whole = bool(readers) and self._emit_node(node, readers, above, task)
            if node.children:
                heading = clip(self._spelled(node.text), _ABOVE_CHARS)
                path = (*above, heading) if heading else above
                how = Via(
                    Match.UNDER_HEADING if node.shape is Shape.SECTION else Match.UNDER_MENTION
                )
                # A parent's text stops at a task, so what lies below one is not covered by it.
                told = (readers if whole else {}) | ({} if task else covered)
                self.visit(node.children, path, dict.fromkeys(subjects, how) | inherited, told)

    def _referenced(self, reference: re.Match[str]) -> str:
        return self.extractor.anchor(reference[1]) or ""

    def _mentions(self, node: Node, above: tuple[str, ...]) -> Mentions:
        if not node.cells:
            return self.directory.mentions(node.text, self.path)
        values = [value for _, value in node.cells]
        found = self.directory.mentions(" | ".join(values), self.path)
        for column, value in node.cells:
            subject = self.directory.whole_name(value) or self.directory.filed_under(column, value)
            if subject:
                found.setdefault(subject, Via(Match.NAME))
        if self.columns_mention:
            columns = " | ".join(column for column, _ in node.cells)
            found = (
                dict.fromkeys(self.directory.mentions(columns, self.path), Via(Match.COLUMN))
                | found
            )
        if self.extractor.keeps_pipeline and self._is_pipeline(node, above):
            found[PIPELINE] = Via(Match.OVERVIEW)
        return found

    def _is_pipeline(self, node: Node, above: tuple[str, ...]) -> bool:
        titled = any("pipeline" in name.lower() for name in (self.title, *above[-1:]))
        return titled or any(column.lower() in STAGE_KEYS for column, _ in node.cells)

    def _task(self, node: Node, above: tuple[str, ...]) -> Task | None:
        if self.is_board and node.task and node.task.progress is Progress.OPEN and above:
            return replace(node.task, progress=progress_of(above[0]))
        return node.task

    def _with_task_readers(self, subjects: Mentions, task: Task) -> Mentions:
        readers = {
            client: Via(Match.TIE, links.title_of(project))
            for project in subjects
            for client in self.directory.clients.get(project, ())
        }
        if self.extractor.keeps_agenda and (task.due or task.progress is Progress.DONE):
            readers[AGENDA] = Via(Match.OVERVIEW)
        return readers | subjects

    def _emit_node(
        self, node: Node, subjects: Mentions, above: tuple[str, ...], task: Task | None
    ) -> bool:
        """Returns whether the source took the node's children in."""
        text, whole = node.text, False
        if node.shape is Shape.SECTION and not task and not _is_sentence(text):
            # A heading travels with what is under it. With nothing there, only a mention counts.
            named = {} if node.children else self.directory.mentions(text, self.path)
            subjects = {s: how for s, how in subjects.items() if s in named and s != self.path}
        elif node.children and not node.level:
            family = "\n".join([text, *_child_lines(node.children, "")]).strip()
            family = REFERENCE.sub(self._referenced, family)
            if whole := len(self._spelled(family)) <= _WHOLE_CHARS:
                text = family
        if text and subjects:
            kind = SourceType.TASK if task else SourceType.ROW if node.cells else SourceType.PASSAGE
            cells = tuple([(column, self._spelled(value)) for column, value in node.cells])
            self.emit(subjects, kind, node.line, self._spelled(text), above, task, cells)
        return whole

    def _spelled(self, text: str) -> str:
        # In Logseq a slash is part of a page's name.
        return text if self.extractor.settings.editor.logseq else links.without_folders(text)

    def emit(
        self,
        subjects: Mentions,
        kind: SourceType,
        line: int,
        text: str,
        above: tuple[str, ...],
        task: Task | None = None,
        cells: Cells = (),
    ) -> None:
        date = self.date or _date_from_context(text, above)
        source = Source(
            "",
            kind,
            self.path,
            line,
            text,
            self.title,
            date,
            above,
            task=task,
            cells=cells,
            dates_itself=date != self.date,
        )
        its_id = source_id(source)
        for subject, via in subjects.items():
            own = subject == self.path and kind is SourceType.PASSAGE
            copy = replace(source, id=its_id, type=SourceType.NOTE if own else kind, via=via)
            self.found.setdefault(subject, []).append(copy)


def _without(mentions: Mentions, others: Mentions) -> Mentions:
    return {subject: how for subject, how in mentions.items() if subject not in others}


def _is_sentence(heading: str) -> bool:
    """A paragraph becomes a heading when a `---` rule follows it closely, and is still prose."""
    return len(heading) > _ABOVE_CHARS or heading.endswith((".", "!", "。"))


def _child_lines(nodes: list[Node], indent: str) -> Iterator[str]:
    """Tasks are left out, because each is a source of its own."""
    for node in nodes:
        if not node.task:
            if node.text:
                yield indent + ("- " if node.shape is Shape.ITEM else "") + node.text
            yield from _child_lines(node.children, indent + "  ")


def _date_from_context(text: str, above: tuple[str, ...]) -> dt.date | None:
    """In a running log, the date that opens an entry or its heading."""
    lines = [text] if text.lstrip("[")[:1].isdigit() else []
    for line in (*lines, *reversed(above)):
        if date := date_in(line[:40]):
            return date
    return None
