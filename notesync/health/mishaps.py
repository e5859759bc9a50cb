"""What was set aside after a crash or damage."""

from collections.abc import Iterator
from pathlib import Path

from notesync.config import places
from notesync.vault import Vault


def mishaps(vault: Vault) -> Iterator[tuple[str, str, str]]:
    """Each with a path, what happened, and what to do."""
    for copy, path in (vault.store.meta.rescued.get() or {}).items():
        if Path(copy).exists():
            what = "A write to it was interrupted, and it has changed since, so it was left alone."
            yield path, what, f"Compare it with {copy}, then delete that copy."
    for folder in (vault.folder, places.state_folder()):
        for file in folder.glob("*.damaged"):
            yield str(file), "The state was damaged, and has been rebuilt.", "Delete this file."
    if vault.is_damaged:
        yield str(vault.folder), "The state is damaged.", "`notesync run` rebuilds it."
