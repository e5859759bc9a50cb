"""Reads files in two steps, because sources can be found only when every subject is known."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from msgspec import Struct

from notesync.config.settings import Settings
from notesync.index.parsed_file import Extract, ParsedFile
from notesync.index.spread import Crew
from notesync.model import Subject
from notesync.sources.scope import Extractor
from notesync.sources.subjects import Recognizer
from notesync.watch.scan import UNTRUSTED, Found, Scan, read


class Glance(Struct, array_like=True, gc=False):
    """What a file is, apart from all the others."""

    path: str
    hash: bytes = b""  # none, if it is gone
    stamp: int = UNTRUSTED
    changed_at: float = 0.0
    is_away: bool = False  # its bytes cannot be had
    is_unreadable: bool = False  # and not for being private
    subject: Subject | None = None
    anchors: dict[str, str] = {}
    refs: list[str] = []


class Readers(ExitStack):
    """All the files of one intake, shared among the cores."""

    def __init__(self, root: Path, settings: Settings, recognizer: Recognizer) -> None:
        super().__init__()
        self._reader = partial(Reader, root, settings, recognizer)
        self._crews: list[Crew[Reader]] = []

    def begin(self, scan: Scan, known: Container[str]) -> dict[str, Glance]:
        """It completes the scan: each of its unread files turns out to be changed, or gone."""
        unread = sorted(scan.unread)
        glances = self.add(dict.fromkeys(scan.gone) | scan.changed, unread)
        for path in unread:
            if (glance := glances[path]).hash:
                scan.changed[path] = Found(b"", glance.hash, glance.stamp, glance.changed_at)
            elif path in known:
                scan.gone.append(path)
        return glances

    def add(
        self, at_hand: Mapping[str, Found | None], unread: Sequence[str] = ()
    ) -> dict[str, Glance]:
        paths = [*at_hand, *unread]
        self._crews.append(crew := Crew(partial(self._reader, at_hand), paths, self))
        glances = {glance.path: glance for glance in crew.do(Reader.glances, Glance)}
        return {path: glances[path] for path in paths}  # in the same order on any machine

    def extracts(self, extractor: Extractor) -> Iterator[tuple[Extract, bytes]]:
        """Each with the hash of what it was read from."""
        for crew in self._crews:
            yield from crew.do(partial(Reader.extracts, extractor=extractor), tuple[Extract, bytes])


class Reader:
    """One share of the files. It keeps what it parsed in the first step for the second."""

    def __init__(
        self,
        root: Path,
        settings: Settings,
        recognizer: Recognizer,
        at_hand: Mapping[str, Found | None],
        paths: list[str],
    ) -> None:
        """What is `at_hand` is not read from the disk again."""
        self._root, self._settings, self._recognizer = str(root), settings, recognizer
        self._at_hand, self._paths = at_hand, paths
        self._readings: list[tuple[ParsedFile, bytes]] = []

    def glances(self) -> Iterator[Glance]:
        for path in self._paths:
            found = self._at_hand[path] if path in self._at_hand else read(f"{self._root}/{path}")
            reading = (
                ParsedFile.of(path, found.content, self._settings) if found else ParsedFile(path)
            )
            glance = self._glance(reading, found) if found else Glance(path)
            self._readings.append((reading, glance.hash))
            yield glance

    def _glance(self, reading: ParsedFile, found: Found) -> Glance:
        return Glance(
            reading.path,
            found.hash,
            found.stamp,
            found.changed_at,
            is_away=not isinstance(found.content, bytes),
            is_unreadable=reading.is_unreadable and not reading.is_hidden,
            subject=self._recognizer.subject(reading.note) if reading.note else None,
            anchors=reading.anchors(),
            refs=reading.refs,
        )

    def extracts(self, extractor: Extractor) -> Iterator[tuple[Extract, bytes]]:
        while self._readings:  # each is freed when it is done with
            reading, content_hash = self._readings.pop()
            yield reading.extract(extractor), content_hash
