"""`suggest`, and its conversation in a terminal."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from notesync.cli.options import Folder, Json
from notesync.cli.requests import hand_over
from notesync.cli.terminal import complain, is_interactive, say, show, show_json
from notesync.config.places import find_vault
from notesync.errors import NotesyncError
from notesync.index.open_suggestions import keep_count
from notesync.report.text import Line
from notesync.store.inbox import Request
from notesync.store.suggestions import KeptSuggestions
from notesync.vault import Vault, read_vault

if TYPE_CHECKING:
    from notesync.report.suggest import Advice

Everything = Annotated[bool, typer.Option("--all", help="Every suggestion.")]

_QUESTION = "Add an alias (1), dismiss for good (d1), or leave (Enter)"


def suggest(vault: Folder = None, everything: Everything = False, json: Json = False) -> None:
    """Show names that probably belong to a subject, and match nothing."""
    from notesync.report.suggest import Suggested, suggested
    from notesync.report.text.suggest import on_screen, suggest_lines

    def look(opened: Vault) -> Suggested:
        found = suggested(opened)
        keep_count(opened.index.catalog, opened.folder, len(found.suggestions))
        return found

    root = find_vault(vault)
    if json:
        return show_json(read_vault(root, look))
    while True:
        found = read_vault(root, look).suggestions
        show(suggest_lines(found, everything))
        if not (found and is_interactive() and sys.stdout.isatty()):
            return None
        if not (choices := _ask(on_screen(found, everything)[0])):
            return None
        for advice, is_dismissed in choices:
            (_dismiss if is_dismissed else _accept)(root, advice)
        show([Line()])


def _ask(found: Sequence["Advice"]) -> list[tuple["Advice", bool]]:
    """Each suggestion that the user chose, and whether to dismiss it: `1 3 d2`."""
    by_answer = {
        f"{sign}{number}": (each, bool(sign))
        for number, each in enumerate(found, 1)
        for sign in ("", "d")
    }
    while True:
        typed = typer.prompt(f"\n{_QUESTION}", "", show_default=False).lower()
        answers = list(dict.fromkeys(typed.replace(",", " ").replace("d ", "d").split()))
        if answers == ["q"]:
            return []
        if by_answer.keys() >= set(answers):
            return [by_answer[answer] for answer in answers]
        say(
            "Type a number from the list, such as 1, or d1 to dismiss it. Several can go on a line."
        )


def _dismiss(root: Path, advice: "Advice") -> None:
    from notesync.index import moved

    KeptSuggestions(moved.register(root)).dismiss(advice.id)
    say(f'"{advice.name}" will not be suggested again.')


def _accept(root: Path, advice: "Advice") -> None:
    from notesync.heartbeat.aliases import planned_write

    path, alias = advice.subject, advice.name
    if not (path and advice.doubt.is_met_by_alias):
        return say(f"An alias does not settle that one. {advice.remedy}")

    def is_there(opened: Vault) -> bool:
        write = planned_write(opened, path, alias)
        return write.new == write.old

    try:
        if not read_vault(root, is_there):
            hand_over(root, Request("alias", (path,), alias=alias))
        if read_vault(root, is_there):
            return say(f'Added the alias "{alias}" to {path}.')
        complain(f"{path} could not be written. Close it elsewhere, or check its permissions.")
    except NotesyncError as error:
        complain(f"{path}: {error}")
