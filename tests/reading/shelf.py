"""A vault held in memory and read once: what is a subject, and what its sources are."""

import datetime as dt
from collections import defaultdict

from notesync.config.editor import Editor
from notesync.config.settings import parse_settings
from notesync.index.embeds import Embeds
from notesync.index.parsed_file import ParsedFile
from notesync.model.sources import sure
from notesync.notes.links import title_of
from notesync.sources.directory import Directory
from notesync.sources.fingerprint import fingerprint
from notesync.sources.scope import Extractor
from notesync.sources.subjects import Recognizer
from notesync.sources.today import on_day
from notesync.text import name_key
from tests.world import CLIENT, DAILY

TODAY = dt.date(2031, 3, 4)
OBSIDIAN, LOGSEQ = Editor(), Editor(logseq=True)


class Shelf:
    def __init__(self, files, editor=OBSIDIAN, settings=""):
        self.settings = parse_settings(settings.encode(), editor)
        files = {p: text.encode() if isinstance(text, str) else text for p, text in files.items()}
        self.readings = {p: ParsedFile.of(p, data, self.settings) for p, data in files.items()}
        readings, recognizer = self.readings.values(), Recognizer(self.settings.kinds, {})
        subjects = (recognizer.subject(reading.note) for reading in readings if reading.note)
        self.subjects = {subject.path: subject for subject in subjects if subject}
        by_name = defaultdict(list)
        for path in files:
            by_name[name_key(title_of(path))].append(path)
        namesakes = by_name.__getitem__
        identities = {path: subject.identity for path, subject in self.subjects.items()}
        self.directory = Directory(identities, namesakes)
        embeds = Embeds(namesakes, lambda path: ParsedFile.of(path, files[path], self.settings))
        anchors = {key: text for each in readings for key, text in each.anchors().items()}
        extractor = Extractor(self.directory, self.settings, anchors.get, embeds.note)
        self.extracts = {each.path: each.extract(extractor) for each in readings}
        self.found = [extract.sources for extract in self.extracts.values()]

    def all_sources(self, subject=CLIENT):
        return on_day((s for file in self.found for s in file.get(subject, ())), TODAY)

    def sources(self, subject=CLIENT):
        """The sure ones."""
        return sure(self.all_sources(subject))

    def elsewhere(self, subject=CLIENT):
        return [source for source in self.sources(subject) if source.path != subject]

    def fingerprint(self, subject=CLIENT):
        return fingerprint(
            self.settings.kinds[self.subjects[subject].kind], self.all_sources(subject)
        )

    def notice(self, path=DAILY):
        return self.extracts[path].notice


def beside_client(text, path=DAILY, **options):
    """One file, next to an empty client note."""
    return Shelf({CLIENT: "", path: text}, **options)


def sources_in(text, path=DAILY, **options):
    return beside_client(text, path, **options).elsewhere()


def texts_in(text, path=DAILY, **options):
    return [source.text for source in sources_in(text, path, **options)]
