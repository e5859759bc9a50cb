"""Reads files in two steps, because sources can be found only when every subject is known."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from notesync.config.settings import Settings
from notesync.model import Subject
from notesync.plan.sources import Extractor
from notesync.plan.subjects import Recognizer
from notesync.watch.reading import Extract, Reading
from notesync.watch.scan import UNTRUSTED, Found, read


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


class Reader:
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
        self._readings: list[Reading] = []

    def glances(self) -> Iterator[Glance]:
        for path in self._paths:
            found = self._at_hand[path] if path in self._at_hand else read(f"{self._root}/{path}")
            reading = Reading.of(path, found.content, self._settings) if found else Reading(path)
            self._readings.append(reading)
            yield self._glance(reading, found) if found else Glance(path)

    def _glance(self, reading: Reading, found: Found) -> Glance:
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

    def extracts(self, extractor: Extractor) -> Iterator[Extract]:
        while self._readings:  # each is freed when it is done with
            yield self._readings.pop().extract(extractor)
