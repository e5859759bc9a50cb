"""Names that probably belong to a subject, or deserve a note."""

from msgspec import Struct

from notesync.model.sources import Doubt
from notesync.text import name_key, short_hash


class Example(Struct, frozen=True):
    path: str
    line: int
    text: str


class Suggestion(Struct, frozen=True):
    doubt: Doubt
    name: str  # as it is typed
    subject: str | None
    count: int  # of passages
    files: int
    example: Example

    @property
    def id(self) -> str:
        return suggestion_id(self.name, self.subject)


def suggestion_id(name: str, subject: str | None) -> str:
    """It quotes nothing, so it can be kept after the name has become private."""
    return short_hash(f"{name_key(name)}\n{(subject or '').rpartition('/')[2]}")
