"""The notes that others embed. They are read from the disk when they are asked for."""

from collections.abc import Callable, Sequence

from notesync.index.parsed_file import ParsedFile
from notesync.notes import links
from notesync.notes.note import Note
from notesync.text import fold


class Embeds:
    def __init__(
        self, namesakes: Callable[[str], Sequence[str]], parse: Callable[[str], ParsedFile | None]
    ) -> None:
        self._namesakes, self._parse = namesakes, parse
        self._files: dict[str, ParsedFile | None] = {}

    def note(self, target: str, origin: str) -> Note | None:
        """None if it is private, unreadable, ignored or missing."""
        name = fold(links.decoded(target.rpartition("/")[2]))
        alike = self._namesakes(links.name_of(target))
        path = links.resolve(target, origin, [p for p in alike if fold(links.title_of(p)) == name])
        if path and path not in self._files:
            self._files[path] = self._parse(path)
        file = self._files[path] if path else None
        return file.note if file and file.is_readable else None
