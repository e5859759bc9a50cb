"""One file's bytes, understood or refused."""

from msgspec import Struct

from notesync.config.settings import Settings
from notesync.errors import UnreadableError
from notesync.formats import Format, format_of
from notesync.model.sources import Source
from notesync.model.subjects import Notice, Treatment
from notesync.notes import private
from notesync.notes.note import Note
from notesync.notes.table import read_table
from notesync.notes.tasks import has_ambiguous_date
from notesync.sources.scope import REFERENCE, Extractor
from notesync.store.index import Packed, pack
from notesync.text import has_any
from notesync.watch.ignore import DRAWING

_AMBIGUOUS_DUE = "A due date could be day or month first. Write it like 2026-03-17."
_PRIVATE = Notice(Treatment.PRIVATE, "It is marked private.")


class Extract(Struct, array_like=True):
    """What one file gives to the index."""

    path: str
    notice: Notice | None
    sources: dict[str, Packed] = {}  # by subject
    hidden_text: str = ""  # its comments, and what is private
    is_hidden: bool = False  # as a whole

    @property
    def is_unreadable(self) -> bool:
        return _is_refusal(self.notice)


class ParsedFile(Struct):
    path: str
    note: Note | None = None
    table: bytes | None = None  # parsed when its turn comes, because rows take much room
    notice: Notice | None = None
    private_text: str = ""  # all of it, if it is or may be private
    is_away: bool = False  # its bytes cannot be had

    @classmethod
    def of(cls, path: str, content: bytes | UnreadableError, settings: Settings) -> "ParsedFile":
        if isinstance(content, UnreadableError):
            return cls(path, notice=_refusal(content), is_away=True)
        if format_of(path) is Format.TABLE:
            return cls(path, table=content)
        try:
            note = Note(path, content, settings)
            if note.private:
                return cls(path, notice=_PRIVATE, private_text=note.text)
        except UnreadableError as error:
            # What it said before must not outlive a mistyped attempt to hide it.
            text = content.decode(errors="replace")
            marked = private.marks_properties(text)
            return cls(path, notice=_refusal(error), private_text=text if marked else "")
        if note.is_drawing:
            return cls(path, notice=Notice(Treatment.SKIPPED, DRAWING))
        if settings.editor.logseq and "template" in note.properties:
            return cls(path, notice=Notice(Treatment.SKIPPED, "It is a template."))
        return cls(path, note)

    @property
    def is_unreadable(self) -> bool:
        return _is_refusal(self.notice)

    @property
    def is_hidden(self) -> bool:
        return bool(self.private_text)

    @property
    def refs(self) -> list[str]:
        """The Logseq blocks that it refers to."""
        text = self.note.text if self.note else ""
        return REFERENCE.findall(text) if has_any(text, ("((",)) else []

    def anchors(self) -> dict[str, str]:
        """The Logseq blocks that it gives an id."""
        if not self.note or not self.note.has_fields:
            return {}
        try:
            nodes = self.note.outline.anchors
        except UnreadableError:
            return {}  # `extract` reports it
        return {anchor: REFERENCE.sub("", node.text) for anchor, node in nodes.items()}

    def extract(self, extractor: Extractor) -> Extract:
        """What goes wrong on the way becomes the file's notice."""
        try:
            if self.table is not None:
                return self._from_table(self.table, extractor)
            if self.note:
                return self._from_note(self.note, extractor)
        except UnreadableError as error:
            return Extract(self.path, _refusal(error))
        return Extract(self.path, self.notice, {}, self.private_text, self.is_hidden)

    def _from_note(self, note: Note, extractor: Extractor) -> Extract:
        found = extractor.from_note(note)
        # A doubt about a date matters only in a note that some summary is built from.
        notice = note.open_comment or (_doubtful_date(note, found) if found else None)
        return Extract(self.path, notice, _packed(found), note.hidden_text)

    def _from_table(self, data: bytes, extractor: Extractor) -> Extract:
        table, notice = read_table(data), None
        if name := next(filter(extractor.directory.whole_name, table.columns), None):
            message = f"The row with {name} is read as the column names. Add a header above it."
            notice = Notice(Treatment.DOUBTFUL, message, table.header_line)
        found = extractor.from_table(self.path, table.rows)
        return Extract(self.path, notice, _packed(found), "\n".join(table.hidden))


def _doubtful_date(note: Note, found: dict[str, list[Source]]) -> Notice | None:
    tasks = (s for sources in found.values() for s in sources if s.task and s.task.open)
    lines = [s.line for s in tasks if s.task and not s.task.due and has_ambiguous_date(s.text)]
    return note.doubtful_date or (
        Notice(Treatment.DOUBTFUL, _AMBIGUOUS_DUE, min(lines)) if lines else None
    )


def _packed(found: dict[str, list[Source]]) -> dict[str, Packed]:
    return {subject: pack(sources) for subject, sources in found.items()}


def _is_refusal(notice: Notice | None) -> bool:
    return notice is not None and notice.treatment is Treatment.UNREADABLE


def _refusal(error: UnreadableError) -> Notice:
    return Notice(Treatment.UNREADABLE, str(error), error.line)
