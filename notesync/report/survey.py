"""A first look at a folder, for `init`."""

from collections import Counter

from msgspec import Struct

from notesync.config.account import DEFAULT_ANTHROPIC_MODEL, Account
from notesync.formats import is_note
from notesync.index.parsed_file import ParsedFile
from notesync.model.calls import Trigger
from notesync.model.subjects import Subject
from notesync.report.estimate import Estimate, estimate
from notesync.report.status import Status, status
from notesync.report.suggest import Advice, suggested
from notesync.sources.subjects import label
from notesync.summarize.digest import digest
from notesync.summarize.open_items import shown
from notesync.vault import Vault
from notesync.watch.scan import read

_MOST_PREVIEWS = 10
_MOST_SUGGESTIONS = 6
_NO_KINDS = {"", "journal", "journals", "daily", "daily notes", "pages", "notes", "assets"}


class Suggestion(Struct):
    word: str
    notes: int
    place: str  # folder or type


class Survey(Struct):
    status: Status
    files: int
    empty: int  # subjects with nothing to summarize yet
    preview: tuple[str, list[str]] | None  # a subject, and the lines of its digest
    estimate: Estimate
    suggestions: list[Suggestion]
    unmatched: list[Advice]


def survey(vault: Vault) -> Survey:
    subjects = [subject for subject in vault.store.subjects.values() if not subject.is_overview]
    full = [subject for subject in subjects if not subject.empty]
    priced = vault.account if vault.uses_model else Account("anthropic", DEFAULT_ANTHROPIC_MODEL)
    return Survey(
        status(vault),
        len(vault.store.files.stamps),
        len(subjects) - len(full),
        _preview(vault, full),
        estimate(vault, account=priced),
        [] if subjects else _suggestions(vault),
        suggested(vault).suggestions if subjects else [],
    )


def _preview(vault: Vault, subjects: list[Subject]) -> tuple[str, list[str]] | None:
    """Of the subject that most files feed, among those whose digest says anything."""
    richest = sorted(subjects, key=lambda each: -len(vault.store.sources.files_of(each.path)))
    for subject in richest[:_MOST_PREVIEWS]:
        assignment = vault.assignment(subject, Trigger.FIRST)
        reply = shown(digest(assignment), assignment, is_digest=True)
        if reply.headline.text:
            return subject.path, [claim.text for claim in reply.claims]
    return None


def _suggestions(vault: Vault) -> list[Suggestion]:
    """The types and folders that most notes share."""
    seen: Counter[tuple[str, str]] = Counter()
    for path in vault.store.files.stamps:
        found = read(f"{vault.root}/{path}") if is_note(path) else None
        if found and (note := ParsedFile.of(path, found.content, vault.settings).note):
            types = note.properties.plain("type", "category", "categories")
            seen.update({(label(name), "type") for name in types})
            seen.update((label(folder), "folder") for folder in path.split("/")[-2:-1])
    best: dict[str, Suggestion] = {}
    for (word, place), notes in seen.most_common():
        if word not in _NO_KINDS:
            best.setdefault(word, Suggestion(word, notes, place))
    return list(best.values())[:_MOST_SUGGESTIONS]
