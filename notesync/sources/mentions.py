"""The subjects that a passage belongs to, each surely or possibly."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from notesync.model.sources import Doubt, Match, Via

if TYPE_CHECKING:
    from notesync.sources.directory import Directory

Mentions = dict[str, Via]  # how each subject was found, by its path


def merged(first: Mentions, second: Mentions) -> Mentions:
    """The surer way wins, and of two alike the second."""
    if not (first and second):
        return first or second
    return first | {s: how for s, how in second.items() if _is_as_sure(how, first.get(s))}


def all_of(mentions: Iterable[Mentions]) -> Mentions:
    found: Mentions = {}
    for each in mentions:
        found.update({s: how for s, how in each.items() if _is_as_sure(how, found.get(s))})
    return found


def without(mentions: Mentions, others: Mentions) -> Mentions:
    """But for those that are less sure in the others."""
    return {s: h for s, h in mentions.items() if s not in others or not _is_as_sure(others[s], h)}


def _is_as_sure(how: Via, other: Via | None) -> bool:
    return not how.doubt or not other or bool(other.doubt)


def only_sure(mentions: Mentions) -> Mentions:
    return {subject: how for subject, how in mentions.items() if not how.doubt}


def doubted(mentions: Mentions, doubt: Doubt) -> Mentions:
    return {s: how if how.doubt else replace(how, doubt=doubt) for s, how in mentions.items()}


def passed_on(mentions: Mentions, match: Match, detail: str = "") -> Mentions:
    """To what a mention owns, which is no surer than the mention."""
    return {s: Via(match, detail, how.doubt, how.clue) for s, how in mentions.items()}


class Shared:
    """Of several subjects of a kind that share a passage, a line that names some is only theirs."""

    def __init__(self, directory: "Directory", owners: Mentions) -> None:
        self._directory, self.owners = directory, owners

    @cached_property
    def _groups(self) -> dict[tuple[str, bool], Mentions]:
        """By kind and grade. A subject never loses a line of its own note, and has no kind here."""
        groups: dict[tuple[str, bool], Mentions] = {}
        for subject, how in self.owners.items():
            kind = "" if how.match is Match.OWN else self._directory.identities[subject].kind
            groups.setdefault((kind, not how.doubt), {})[subject] = how
        return groups

    def narrowed(self, named: Mentions, is_title: bool = False) -> Mentions:
        """A title, such as "Call with Tern", takes its section even from a sole owner."""
        owners, identities = self.owners, self._directory.identities
        if not (owners and (named := named and only_sure(named))):
            return owners
        clients = (client for each in named for client in self._directory.clients.get(each, ()))
        kept = {each: owners[each] for each in (*named, *clients) if each in owners}
        shared = {identities[each].kind for each in only_sure(kept)}
        rivals = {identities[each].kind for each in named}
        for (kind, is_sure), theirs in self._groups.items():
            yields = is_title or not (is_sure or kind == "person")
            if kind not in shared and not (yields and kind in rivals):
                kept |= theirs
        return kept
