"""One file's bytes, understood or refused."""

from collections.abc import Mapping

from msgspec import Struct

from notesync.config.settings import Settings
from notesync.errors import UnreadableError
from notesync.formats import Format, format_of
from notesync.model.sources import Source
from notesync.model.subjects import Notice, Treatment
from notesync.model.withheld import Part
from notesync.notes import links
from notesync.notes.canvas import read_cards
from notesync.notes.note import Note
from notesync.notes.table import read_table
from notesync.notes.tasks import has_ambiguous_date
from notesync.privacy.text import marks, secrets, withholding
from notesync.sources.found import STRANGERS
from notesync.sources.passages import REFERENCE
from notesync.sources.rollover import is_key
from notesync.sources.scope import Extractor, KnownRows
from notesync.text import has_any
from notesync.watch.ignore import DRAWING

_AMBIGUOUS_DUE = "A due date could be day or month first. Write it like 2026-03-17."
_AMBIGUOUS_COLUMN = 'The dates in "{}" could be day or month first. Export them like 2026-03-17.'


class Extract(Struct, array_like=True):
    """What one file gives to the index."""

    path: str
    notice: Notice | None
    sources: dict[str, list[Source]] = {}  # by subject
    hidden_text: str = ""  # its comments, and what is private
    is_hidden: bool = False  # as a whole
    withheld: list[Part] = []

    @property
    def is_unreadable(self) -> bool:
        return _is_refusal(self.notice)


class ParsedFile(Struct):
    path: str
    note: Note | None = None
    table: bytes | None = None  # parsed when its turn comes, because rows take much room
    cards: list["ParsedFile"] = []  # of a canvas
    notice: Notice | None = None
    private_text: str = ""  # all of it, if it is or may be private
    is_away: bool = False  # its bytes cannot be had
    has_block: bool = False  # or may have, whatever else is wrong with it

    @classmethod
    def of(cls, path: str, content: bytes | UnreadableError, settings: Settings) -> "ParsedFile":
        if isinstance(content, UnreadableError):
            return cls(path, notice=_refusal(content), is_away=True)
        if format_of(path) is Format.TABLE:
            return cls(path, table=content)
        if format_of(path) is Format.CANVAS:
            return cls._of_canvas(path, content, settings)
        file = cls._of_note(path, content, settings)
        file.has_block = b"notesync:" in content
        return file

    @classmethod
    def _private(cls, path: str, text: str) -> "ParsedFile":
        notice = Notice(Treatment.PRIVATE, withholding.why_private(text))
        return cls(path, notice=notice, private_text=text)

    @classmethod
    def _of_canvas(cls, path: str, content: bytes, settings: Settings) -> "ParsedFile":
        try:
            cards = read_cards(content)
        except UnreadableError as error:
            return cls(path, notice=_refusal(error))
        texts = [text.strip() for _, text in cards]
        if any(map(marks.is_statement, texts)):  # a card that is only a mark
            return cls._private(path, "\n".join(texts))
        return cls(path, cards=[cls._of_card(path, *card, settings) for card in cards])

    @classmethod
    def _of_card(
        cls, path: str, groups: tuple[str, ...], text: str, settings: Settings
    ) -> "ParsedFile":
        for label in filter(marks.may_be_in, groups):
            if cls._of_note(path, f"# {label}".encode(), settings).is_hidden:
                return cls._private(path, f"{label}\n{text}")
        card = cls._of_note(path, text.encode(), settings)
        if card.note:
            card.note.groups = tuple(map(secrets.masked, groups))
        return card

    @classmethod
    def _of_note(cls, path: str, content: bytes, settings: Settings) -> "ParsedFile":
        try:
            note = Note(path, content, settings)
            if note.private:
                return cls._private(path, note.text)
        except UnreadableError as error:
            # What it said before must not outlive a mistyped attempt to hide it.
            text = content.decode(errors="replace")
            marked = marks.marks_properties(text)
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
    def is_readable(self) -> bool:
        """To its last line, which only parsing it can show."""
        try:
            return bool(self.note and self.note.outline)
        except UnreadableError:
            return False

    @property
    def is_hidden(self) -> bool:
        return bool(self.private_text)

    @property
    def hidden_text(self) -> str:
        """Its comments, and what is private."""
        if self.table is not None:
            return "\n".join(read_table(self.table).hidden)
        own = self.note.hidden_text if self.note else self.private_text
        return "\n".join(filter(None, (own, *(card.hidden_text for card in self.cards))))

    @property
    def refs(self) -> list[str]:
        """The Logseq blocks that it refers to, and the notes that it embeds."""
        text = "\n".join(file.note.text for file in (self, *self.cards) if file.note)
        blocks = REFERENCE.findall(text) if has_any(text, ("((",)) else []
        return [*blocks, *map(embed_ref, links.embedded_names(text))]

    def anchors(self) -> dict[str, str]:
        """The Logseq blocks that it gives an id."""
        if not self.note or not self.note.has_fields:
            return {}
        try:
            nodes = self.note.outline.anchors
        except UnreadableError:
            return {}  # `extract` reports it
        return {anchor: REFERENCE.sub("", node.text) for anchor, node in nodes.items()}

    def extract(self, extractor: Extractor, before: Mapping[str, list[Source]] = {}) -> Extract:
        """What goes wrong becomes its notice. `before` are the sources that its rows gave."""
        try:
            if self.table is not None:
                return self._from_table(self.table, extractor, before)
            if self.note:
                return self._from_note(self.note, extractor)
            if self.cards:
                return self._from_cards(extractor)
        except UnreadableError as error:
            return Extract(self.path, _refusal(error))
        return Extract(self.path, self.notice, {}, self.private_text, self.is_hidden)

    def _from_note(self, note: Note, extractor: Extractor) -> Extract:
        found = extractor.from_note(note)
        # A doubt about a date matters only in a note that some summary is built from.
        fed = {
            subject: sources
            for subject, sources in found.items()
            if not is_key(subject) and subject != STRANGERS
        }
        notice = note.open_comment or (_doubtful_date(note, fed) if fed else None)
        return Extract(self.path, notice, found, note.hidden_text, withheld=note.withheld)

    def _from_cards(self, extractor: Extractor) -> Extract:
        found: dict[str, list[Source]] = {}
        for card in self.cards:
            for subject, sources in extractor.from_note(card.note).items() if card.note else ():
                found.setdefault(subject, []).extend(sources)
        notice = next((card.notice for card in self.cards if card.is_unreadable), None)
        doubt = notice and Notice(Treatment.DOUBTFUL, f"A card is left out. {notice.message}")
        withheld = [part for card in self.cards if card.note for part in card.note.withheld]
        return Extract(self.path, doubt, found, self.hidden_text, withheld=withheld)

    def _from_table(
        self, data: bytes, extractor: Extractor, before: Mapping[str, list[Source]]
    ) -> Extract:
        known = _known_rows(before)
        table, notice = read_table(data, known), None
        if table.unclear_dates:
            message = _AMBIGUOUS_COLUMN.format(table.unclear_dates[0])
            notice = Notice(Treatment.DOUBTFUL, message, table.header_line)
        if name := next(filter(extractor.directory.whole_name, table.columns), None):
            message = f"The row with {name} is read as the column names. Add a header above it."
            notice = Notice(Treatment.DOUBTFUL, message, table.header_line)
        found = extractor.from_table(self.path, table, known)
        return Extract(self.path, notice, found, "\n".join(table.hidden), withheld=table.withheld)


def _known_rows(sources: Mapping[str, list[Source]]) -> KnownRows:
    known: KnownRows = {}
    for subject, rows in sources.items():
        for row in rows if subject != STRANGERS else ():
            known.setdefault(row.cells, {})[subject] = row
    return known


def embed_ref(path: str) -> str:
    """What the `refs` of a file that embeds this note hold."""
    return "!" + links.name_of(path)


def _doubtful_date(note: Note, found: dict[str, list[Source]]) -> Notice | None:
    tasks = (s for sources in found.values() for s in sources if s.task and s.task.open)
    lines = [s.line for s in tasks if s.task and not s.task.due and has_ambiguous_date(s.text)]
    return note.doubtful_date or (
        Notice(Treatment.DOUBTFUL, _AMBIGUOUS_DUE, min(lines)) if lines else None
    )


def _is_refusal(notice: Notice | None) -> bool:
    return notice is not None and notice.treatment is Treatment.UNREADABLE


def _refusal(error: UnreadableError) -> Notice:
    return Notice(Treatment.UNREADABLE, str(error), error.line)
