"""Finds the secrets that reached the state before they could be known for what they are."""

from collections.abc import Iterator
from typing import NamedTuple

from notesync.model.sources import Source
from notesync.privacy.text import secrets
from notesync.privacy.text.labelled import MASK
from notesync.store.state import Store


class Exposure(NamedTuple):
    subject: str
    path: str  # of the file that the text came from
    text: str


def typed_over(before: list[Source], after: list[Source]) -> list[Source]:
    """The sources that gave way to a masked one. They may hold it half typed, or unlabelled."""

    def masks(sources: list[Source]) -> int:
        return sum(text.count(MASK) for s in sources for text in (s.text, *s.above))

    if masks(after) <= masks(before):
        return []
    staying = {source.id for source in after}
    return [source for source in before if source.id not in staying]


def exposures(store: Store) -> Iterator[Exposure]:
    """An earlier release masked less, and the line may be long gone from the notes."""
    for subject in store.records:
        for path, text in _past(store, subject):
            if secrets.find(text):
                yield Exposure(subject, path, text)


def _past(store: Store, subject: str) -> Iterator[tuple[str, str]]:
    for source in store.history.basis(subject):
        yield from ((source.path, text) for text in (source.text, source.title, *source.above))
    for _, summary in store.history.of(subject):
        if not summary.block.edited:
            yield subject, summary.block.body
            for change in summary.changes:
                yield from ((change.path, change.before), (change.path, change.after))
