"""The suggestions that the user has not dismissed, and the count of them that `status` shows."""

from pathlib import Path

from notesync.index.catalog import Catalog
from notesync.model.suggestions import Suggestion
from notesync.store.database import encode
from notesync.store.suggestions import KeptSuggestions, Tally
from notesync.text import content_hash


def open_suggestions(catalog: Catalog, state_folder: Path) -> list[Suggestion]:
    from notesync.index.suggestions import find_suggestions  # with the parsers

    dismissed = KeptSuggestions(state_folder).dismissed()
    return [each for each in find_suggestions(catalog) if each.id not in dismissed]


def keep_count(catalog: Catalog, state_folder: Path, count: int) -> None:
    KeptSuggestions(state_folder).set_tally(Tally(count, _files_now(catalog)))


def recount(catalog: Catalog, state_folder: Path) -> None:
    """Unless no file has changed since the last count."""
    if KeptSuggestions(state_folder).tally().files != _files_now(catalog):
        keep_count(catalog, state_folder, len(open_suggestions(catalog, state_folder)))


def _files_now(catalog: Catalog) -> str:
    return content_hash(encode(sorted(catalog.store.files.stamps.items()))).hex()
