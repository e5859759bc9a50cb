"""The sources that one file holds, for each subject that it mentions."""

import re
from collections.abc import Callable
from functools import partial
from operator import attrgetter

from msgspec.structs import replace

from notesync.config.settings import Settings
from notesync.model.sources import Cells, Match, Source, SourceType, Via
from notesync.notes import links
from notesync.notes.node import Node, Shape
from notesync.notes.note import Note
from notesync.notes.outline import walk
from notesync.notes.skim import NEIGHBOURS, Wanted
from notesync.notes.table import Table
from notesync.notes.tasks import KEYWORDS
from notesync.sources import strangers
from notesync.sources.directory import Directory
from notesync.sources.found import AGENDA as AGENDA
from notesync.sources.found import PIPELINE as PIPELINE
from notesync.sources.found import Found
from notesync.sources.header import Header
from notesync.sources.mentions import Mentions
from notesync.sources.passages import Anchor, Passages

# The note that a link's target means, given the path of the note that embeds it.
Embedded = Callable[[str, str], Note | None]
# What each row of a table gave to each subject when it was last read.
KnownRows = dict[Cells, dict[str, Source]]

_MAY_BE_LISTED = re.compile(rf"\||\[\\?.\\?\]|{'|'.join(KEYWORDS)}")  # a row or a task


class Extractor:
    def __init__(
        self,
        directory: Directory,
        settings: Settings,
        anchor: Anchor,
        embedded: Embedded = lambda *_: None,
    ) -> None:
        self.directory, self.settings = directory, settings
        self._anchor, self._embedded = anchor, embedded

    def from_table(self, path: str, table: Table, known: KnownRows) -> dict[str, list[Source]]:
        found = Found(path, self.directory, self.settings)
        owners = dict.fromkeys(self.directory.folder_owners(path), Via(Match.FOLDER))
        Passages(found, None, self._anchor, table.rows).read(owners)
        for line, cells in table.known:
            for subject, source in known[cells].items():
                same = source if source.line == line else replace(source, line=line)
                found.sources.setdefault(subject, []).append(same)
        if strangers.is_pipeline(table.columns):
            for line, cells in (*table.known, *((row.line, row.cells) for row in table.rows)):
                for stranger in strangers.in_row(cells, path, self.directory):
                    found.add_stranger(*stranger, line)
        for sources in found.sources.values() if table.known else ():
            sources.sort(key=attrgetter("line"))
        return found.sources

    def from_note(self, note: Note) -> dict[str, list[Source]]:
        sources, embeds = self._read(note, self._anchor, {})
        for name, parts in embeds.items():
            other = self._embedded(name, note.path)
            if other and other.path != note.path:
                for subject, theirs in self._from_embedded(other, parts).items():
                    sources.setdefault(subject, []).extend(theirs)
        return sources

    def _from_embedded(self, note: Note, parts: dict[str, Mentions]) -> dict[str, list[Source]]:
        """They stay that note's sources, so whatever holds for its lines holds for them."""
        sources, _ = self._read(note, lambda _: None, parts)
        embedded = {
            subject: [source for source in theirs if source.via.match is Match.EMBED]
            for subject, theirs in sources.items()
        }
        return {subject: theirs for subject, theirs in embedded.items() if theirs}

    def _read(
        self, note: Note, anchor: Anchor, shown: dict[str, Mentions]
    ) -> tuple[dict[str, list[Source]], dict[str, dict[str, Mentions]]]:
        """`shown` has who embeds each part of it. Returns its sources, and what it embeds."""
        found = Found(note.path, self.directory, self.settings)
        found.date, found.created = note.date, None if found.is_subject else note.created
        found.is_daily, found.written = note.is_daily, None if found.is_subject else note.written
        found.is_diary, found.is_named_for_date = note.is_diary, bool(note.date_in_name)
        header = Header(note, found)
        whole = header.read()
        is_all_wanted = whole or shown or note.groups
        outline = note.outline if is_all_wanted else note.skim(partial(self._want, note))
        nodes = outline.nodes
        for label in reversed(note.groups):
            nodes = [Node(Shape.SECTION, 0, label, nodes, level=2)]
        passages = Passages(found, header, anchor, nodes, note.is_board)
        for part, readers in shown.items():
            for node in outline.part(part):
                passages.show(node, readers)
        passages.read(whole)
        if whole and not found.is_subject and not any(map(found.sources.get, whole)):
            readers = found.with_ties(whole, whole, is_news=True)
            found.emit(readers, SourceType.PASSAGE, 1, note.title)  # its title is all that it says
        self._find_strangers(found, nodes)
        for line, stranger in strangers.in_properties(note.properties, self.directory):
            found.add_stranger(*stranger, line)
        return found.sources, passages.embeds

    def _find_strangers(self, found: Found, nodes: list[Node]) -> None:
        for node in walk(nodes):
            named = strangers.in_text(links.without_code(node.text), self.directory)
            in_row = strangers.in_row(node.cells, found.path, self.directory) if node.cells else ()
            for stranger in dict((*named, *in_row)).items():
                found.add_stranger(*stranger, node.line)

    def _want(self, note: Note, stretches: list[str]) -> Wanted:
        mentions, listed = self.directory.clues.among(stretches), set[int]()
        opener = next((n for n, each in enumerate(stretches) if each[:1] not in "#\n"), 0)
        if mentions and min(mentions) <= opener and not note.is_diary:  # all of it may be theirs
            return Wanted(mentions, 0, set(range(len(stretches))))
        if note.is_daily or self.settings.overview_kinds:
            listed = {n for n, stretch in enumerate(stretches) if _MAY_BE_LISTED.search(stretch)}
        for number in sorted(listed) if note.is_daily else ():
            # Whose a task is depends on the paragraph above its list.
            while number and stretches[number][:1] in "-*+" and number - 1 not in listed:
                listed.add(number := number - 1)
        listed.update(n for n, each in enumerate(stretches) if self._may_have_stranger(each))
        return Wanted(mentions, 0 if note.is_diary else NEIGHBOURS, listed)

    def _may_have_stranger(self, stretch: str) -> bool:
        is_pipeline = "|" in stretch and "stage" in stretch.lower()
        return is_pipeline or ("[[" in stretch and any(strangers.in_text(stretch, self.directory)))
