"""What is hidden or masked, so that nobody has to guess whether a mark worked."""

from collections import Counter

from msgspec import Struct

from notesync.model.subjects import Treatment
from notesync.model.withheld import Kept
from notesync.privacy.places.git_boundary import withheld
from notesync.text import count
from notesync.vault import Vault


class HiddenCounts(Struct):
    notes: int = 0  # and tables, by a mark, a name, the editor or `ignore`
    passages: int = 0
    secrets: int = 0
    ignored_by_git: int = 0

    def __str__(self) -> str:
        also = [
            f"{count(self.passages, 'passage')} hidden" * bool(self.passages),
            f"{count(self.ignored_by_git, 'file')} that git ignores" * bool(self.ignored_by_git),
        ]
        always = f"{count(self.notes, 'note')} hidden", f"{count(self.secrets, 'secret')} masked"
        return ", ".join(filter(None, (*always, *also)))


class KeptBack(Struct):
    line: int | None
    what: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.what}" if self.line else self.what


def hidden_counts(vault: Vault) -> HiddenCounts:
    store = vault.store
    marked = sum(notice.treatment is Treatment.PRIVATE for notice in store.notices.values())
    parts = Counter(part.what for each in store.withheld.values() for part in each.parts)
    ignored = (path for path, each in store.withheld.items() if each.ignored_by)
    return HiddenCounts(
        marked + sum(1 for _ in vault.index.catalog.hidden_files(store.notices)),
        parts[Kept.PASSAGE],
        sum(number for what, number in parts.items() if what.is_secret),
        sum(path in store.files.stamps for path in ignored),
    )


def kept_back(vault: Vault, path: str) -> list[KeptBack]:
    """Of a file that is read."""
    found, kept = withheld(vault.store, path), []
    if found.ignored_by:
        what = f"Git ignores it, by {found.ignored_by}, so it feeds no note that git could commit."
        kept.append(KeptBack(None, f"{what} To let it, add it to `include` in notesync.toml."))
    for part in found.parts:
        if part.what is Kept.PASSAGE:
            what = f"A passage is hidden, because `{part.mark}` marks it private."
        elif part.what is Kept.COMMENT:
            what = "A comment is hidden."
        else:
            what = f"{'An' if part.what is Kept.IBAN else 'A'} {part.what} is masked."
        kept.append(KeptBack(part.line, what))
    return kept
