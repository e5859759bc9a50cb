"""A source as one line of plain words, with its file and line."""

import datetime as dt

from msgspec import Struct

from notesync.model.sources import Match, Source, SourceType
from notesync.notes.inert import plain
from notesync.notes.links import unlinked
from notesync.notes.tasks import task_words
from notesync.sources.coming import Event, Occasion, next_step
from notesync.text import clip
from notesync.words import DEAL_KEYS, STAGE_KEYS, VALUE_KEYS

_TEXT_CHARS = 500
_DEAL_NAME_KEYS = (*DEAL_KEYS, "deal name", "opportunity name")


class Item(Struct):
    text: str
    path: str
    line: int
    date: dt.date | None = None

    @classmethod
    def of(cls, source: Source, date: dt.date | None, text: str = "") -> "Item":
        return cls(one_line(text or _text(source)), source.path, source.line, date)


def is_deal(row: Source) -> bool:
    return bool(row.cell(*STAGE_KEYS) or (row.cell("status") and row.cell(*VALUE_KEYS)))


def _text(source: Source) -> str:
    if source.task:
        return f"{source.task.progress.capitalize()}: {task_words(source.text)}"
    if source.type is SourceType.ROW and is_deal(source):
        name = source.cell(*_DEAL_NAME_KEYS)
        facts = [name, source.cell(*STAGE_KEYS, "status"), source.cell(*VALUE_KEYS)]
        step = next_step(source)
        return ", ".join(filter(None, facts)) + (f". Next: {step}" if step else "")
    return source.title if source.is_properties else source.text


def event_text(event: Event) -> str:
    """The name of a column, or of another note's property, says little alone."""
    source = event.source
    if event.occasion is Occasion.DEAL and (deal := source.cell(*_DEAL_NAME_KEYS)):
        return f"{deal}: {event.what}"
    is_elsewhere = event.occasion is Occasion.PROPERTY and source.via.match is not Match.OWN
    return f"{source.title}: {event.what}" if is_elsewhere else event.what


def one_line(text: str) -> str:
    """One line, in which the items of a list are set apart."""
    first, *rest = text[: 2 * _TEXT_CHARS].split("\n")
    for line in rest:
        is_item = line.lstrip().startswith("- ")
        first += "; " if is_item and not first.endswith((".", ":", "?", "!")) else " "
        first += line.lstrip().removeprefix("- ")
    return clip(plain(unlinked(first)), _TEXT_CHARS)
