"""What is kept back from a file that is otherwise read. None of it quotes the file."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import astuple

# Every privacy mark has one of these, so a text without them needs no closer look.
PRIVATE_STEMS = ("privat", "confidential", "vertraulich")


class Kept(StrEnum):
    """The sorts of thing that are kept back."""

    PASSAGE = "private passage"
    COMMENT = "comment"
    PASSWORD = "password"
    TOKEN = "key or token"
    PRIVATE_KEY = "private key"
    IBAN = "IBAN"
    CARD = "card number"
    NUMBER = "code or ID number"

    @property
    def is_secret(self) -> bool:
        return self not in (Kept.PASSAGE, Kept.COMMENT)


class Part(Struct, frozen=True, order=True, array_like=True):
    line: int
    what: Kept
    mark: str = ""  # that made a passage private


class Withheld(Struct, frozen=True):
    parts: tuple[Part, ...] = ()
    ignored_by: str = ""  # the file of git's that has a pattern for it
    is_tracked: bool = False  # by git, in spite of that pattern
    kept_by: str = ""  # the folder of a nested repository, in which that pattern has no say
    hidden_hash: str = ""  # of its comments and private text

    @property
    def stays_out_of_git(self) -> bool:
        return bool(self.ignored_by) and not (self.is_tracked or self.kept_by)


class Withdrawn(Struct, frozen=True, array_like=True):
    """What went into hiding at one time, as hashes. By them a line that rests on it is known."""

    words: frozenset[int] = frozenset()
    names: frozenset[int] = frozenset()  # of the files that it stood in
    whole: frozenset[int] = frozenset()  # of those that are hidden as a whole
    lines: frozenset[tuple[int, ...]] = frozenset()  # of ours, token by token
    subjects: frozenset[str] = frozenset()  # that lost those lines

    def __or__(self, other: "Withdrawn") -> "Withdrawn":
        return Withdrawn(*map(frozenset.union, astuple(self), astuple(other)))
