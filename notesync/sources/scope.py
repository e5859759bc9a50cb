"""The sources that one file holds, for each subject that it mentions."""

import re
from collections.abc import Callable
from functools import partial

from notesync.config.settings import Settings
from notesync.model.sources import Match, Source, SourceType, Via
from notesync.notes.node import Node, Shape
from notesync.notes.note import Note
from notesync.notes.outline import walk
from notesync.notes.tasks import KEYWORDS
from notesync.sources.directory import Directory, Mentions
from notesync.sources.found import AGENDA as AGENDA
from notesync.sources.found import PIPELINE as PIPELINE
from notesync.sources.found import Found
from notesync.sources.header import Header
from notesync.sources.passages import Anchor, Passages

# The note that a link's target means, given the path of the note that embeds it.
Embedded = Callable[[str, str], Note | None]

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

    def from_table(self, path: str, rows: list[Node]) -> dict[str, list[Source]]:
        found = Found(path, self.directory, self.settings)
        owners = dict.fromkeys(self.directory.folder_owners(path), Via(Match.FOLDER))
        Passages(found, None, self._anchor).read(rows, owners)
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
        header = Header(note, found)
        whole = header.read()
        wanted = partial(self._wanted, note.is_daily)
        outline = note.outline if whole or shown or note.groups else note.skim(wanted)
        if self.directory.first_names:
            values = (value for each in note.properties.values() for value in each.values)
            said = [note.title, *values, *(node.text for node in walk(outline.nodes))]
            found.directory = self.directory.within(note.path, "\n".join(said))
        passages = Passages(found, header, anchor, note.is_board)
        for part, readers in shown.items():
            for node in outline.part(part):
                passages.show(node, readers)
        nodes = outline.nodes
        for label in reversed(note.groups):
            nodes = [Node(Shape.SECTION, 0, label, nodes, level=2)]
        passages.read(nodes, whole)
        if whole and not found.is_subject and not any(map(found.sources.get, whole)):
            readers = found.with_ties(whole, whole, is_news=True)
            found.emit(readers, SourceType.PASSAGE, 1, note.title)  # its title is all that it says
        return found.sources, passages.embeds

    def _wanted(self, is_daily: bool, stretches: list[str]) -> set[int]:
        wanted = self.directory.clues.among(stretches)
        if is_daily or self.settings.overview_kinds:
            wanted.update(
                n for n, stretch in enumerate(stretches) if _MAY_BE_LISTED.search(stretch)
            )
        if is_daily and any(_MAY_BE_LISTED.search(stretches[n]) for n in wanted):
            wanted.update(range(max(wanted)))  # whose a task is depends on the lines above it
        return wanted
