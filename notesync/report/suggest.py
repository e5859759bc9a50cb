"""What `suggest` shows: each doubt with its remedy."""

from msgspec import Struct

from notesync.index.suggestions import open_suggestions
from notesync.model.sources import Doubt
from notesync.model.suggestions import Example, Suggestion
from notesync.vault import Vault

_ALIAS = "Add the alias {name} to {subject}."
_REMEDIES = {
    Doubt.FORMER_NAME: "Add the alias {name} to {subject}, so that every machine knows it.",
    Doubt.ORDINARY_WORD: "Make it a link where you mean {subject}, or dismiss it.",
    Doubt.SHARED_NAME: "Link to the note that you mean, or dismiss it for {subject}.",
    Doubt.ROW: "Create a client note {name}, or give that alias to one that you have.",
    Doubt.NO_NOTE: "Create a note {name} among your people or clients.",
}


class Advice(Struct):
    id: str
    doubt: Doubt
    name: str
    subject: str | None
    count: int
    files: int
    example: Example
    remedy: str

    @property
    def takes_alias(self) -> bool:
        return self.doubt is Doubt.FORMER_NAME or self.doubt not in _REMEDIES


class Suggested(Struct):
    suggestions: list[Advice]


def suggested(vault: Vault) -> Suggested:
    return Suggested(list(map(_advice, open_suggestions(vault.index.catalog, vault.folder))))


def _advice(each: Suggestion) -> Advice:
    remedy = _REMEDIES.get(each.doubt, _ALIAS).format(name=f'"{each.name}"', subject=each.subject)
    return Advice(
        each.id, each.doubt, each.name, each.subject, each.count, each.files, each.example, remedy
    )
