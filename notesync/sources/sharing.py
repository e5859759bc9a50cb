"""Of several subjects of one kind that share a passage, a line that names some is only theirs."""

from functools import cached_property

from notesync.model.sources import Match
from notesync.sources.directory import Directory, Mentions


class Shared:
    def __init__(self, directory: Directory, owners: Mentions) -> None:
        self._directory, self.owners = directory, owners

    @cached_property
    def _by_kind(self) -> dict[str | None, Mentions]:
        """A subject never loses a line of its own note, and so is under no kind."""
        by_kind: dict[str | None, Mentions] = {}
        for subject, how in self.owners.items():
            kind = None if how.match is Match.OWN else self._directory.identities[subject].kind
            by_kind.setdefault(kind, {})[subject] = how
        return by_kind

    def narrowed(self, named: Mentions, is_title: bool = False) -> Mentions:
        """A title, such as "Call with Tern", takes its section even from a sole owner."""
        owners, directory = self.owners, self._directory
        if not named or len(owners) < (1 if is_title else 2):
            return owners
        clients = (client for each in named for client in directory.clients.get(each, ()))
        kept = {each: owners[each] for each in (*named, *clients) if each in owners}
        kinds = {directory.identities[each].kind for each in (*kept, *(named if is_title else ()))}
        for kind, theirs in self._by_kind.items():
            if kind not in kinds:
                kept |= theirs
        return kept
