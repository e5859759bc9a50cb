"""What probably belongs to a subject, and matches nothing."""

from enum import StrEnum

from msgspec import Struct

from notesync.text import name_key, short_hash


class Doubt(StrEnum):
    FIRST_NAME = "first name"
    SHORT_FORM = "short form"
    NEAR_SPELLING = "near spelling"
    FORMER_NAME = "former name"  # it matches, but only for as long as the state is kept
    ORDINARY_WORD = "ordinary word"
    SHARED_NAME = "shared name"
    ROW = "row with no subject"
    NO_NOTE = "no note"

    @property
    def is_met_by_alias(self) -> bool:
        return self in (Doubt.FIRST_NAME, Doubt.SHORT_FORM, Doubt.NEAR_SPELLING, Doubt.FORMER_NAME)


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
        """It quotes nothing, so it can be kept after the name has become private."""
        return short_hash(f"{name_key(self.name)}\n{(self.subject or '').rpartition('/')[2]}")
