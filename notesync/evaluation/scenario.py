"""A small vault, an edit to it, and what the next summary must and must not say."""

import datetime as dt
import re

from msgspec import Struct
from msgspec.structs import replace

from notesync.config.editor import Editor
from notesync.config.settings import parse_settings
from notesync.model.calls import Trigger
from notesync.model.records import Record
from notesync.model.replies import Claim, Reply, Score
from notesync.model.sources import Source
from notesync.model.subjects import Subject
from notesync.notes.note import Note
from notesync.sources.directory import Directory
from notesync.sources.scope import Extractor
from notesync.sources.subjects import Recognizer
from notesync.sources.today import on_day
from notesync.summarize.assignment import Assignment
from notesync.summarize.billing import total_cost
from notesync.summarize.digest import digest
from notesync.summarize.open_items import shown
from notesync.summarize.result import Result
from notesync.text import words

SUBJECT = "Clients/Tern Pottery.md"
TODAY = dt.date(2030, 5, 20)


class Scenario(Struct, frozen=True):
    name: str
    before: dict[str, str]
    edit: dict[str, str]  # the files that change
    previous: tuple[tuple[str, str], ...] = ()  # claims, each with words of the source it cites
    says: tuple[str, ...] = ()  # patterns that the summary must have
    headline_says: str = ""
    never_says: str = ""  # a pattern that no claim may have...
    unless: str = ""  # ...without this one
    keeps_words: bool = False

    def assignment(self, for_digest: bool = False) -> Assignment:
        settings = parse_settings(b"", Editor())
        subject, basis = _read(self.before)
        _, sources = _read(self.before | self.edit)
        kind = settings.kinds[subject.kind]
        first = Assignment.of(subject, Record(), kind, basis, [], None, Trigger.FIRST)
        first = replace(first, today=TODAY)
        if not self.previous:
            return replace(first, sources=sources)
        claims = [
            Claim(text, (next(s.id for s in basis if cited in s.text),))
            for text, cited in self.previous
        ]
        previous = digest(first) if for_digest else Reply(claims[0], tuple(claims[1:]))
        record = Record(unread={})
        update = Assignment.of(subject, record, kind, sources, basis, previous, Trigger.SOURCES)
        return replace(update, today=TODAY)

    def score(self, assignment: Assignment, result: Result) -> Score:
        cost = total_cost([call.cost_usd for call in result.calls])
        if not result.reply:
            return Score(self.name, False, f"No usable reply. {result.error}", cost)
        reply = shown(result.reply, assignment)
        fault = self._fault(reply, assignment.previous and shown(assignment.previous, assignment))
        return Score(self.name, not fault, fault, cost, reply.text)

    def _fault(self, reply: Reply, previous: Reply | None) -> str:
        def has(pattern: str, text: str) -> bool:
            return bool(pattern and re.search(pattern, text, re.I))

        if self.headline_says and not has(self.headline_says, reply.headline.text):
            return f'The headline misses the news: "{reply.headline.text}"'
        for claim in reply.claims:
            if has(self.never_says, claim.text) and not has(self.unless, claim.text):
                return f'It says: "{claim.text}"'
        if not all(has(pattern, reply.text) for pattern in self.says):
            return "It leaves out a main fact."
        if self.keeps_words and previous and words(previous.text) != words(reply.text):
            return "It changed its words, although no fact changed."
        return ""


def _read(files: dict[str, str]) -> tuple[Subject, list[Source]]:
    settings = parse_settings(b"", Editor())
    notes = {path: Note(path, text.encode(), settings) for path, text in files.items()}
    subject = Recognizer(settings.kinds, {}).subject(notes[SUBJECT])
    assert subject
    extractor = Extractor(
        Directory({SUBJECT: subject.identity}, lambda _: ()), settings, lambda _: None
    )
    found = [s for note in notes.values() for s in extractor.from_note(note).get(SUBJECT, [])]
    return subject, on_day(found, TODAY)
