"""`suggest`, and its conversation in a terminal."""

import re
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
from notesync.report.text import Line
from notesync.store.inbox import Request
from notesync.store.suggestions import KeptSuggestions
from notesync.vault import Vault, read_vault

if TYPE_CHECKING:
    from notesync.report.suggest import Advice

Everything = Annotated[bool, typer.Option("--all", help="Every suggestion.")]

_QUESTION = "Add aliases (1 3-5, or all), dismiss for good (d2), or leave (Enter)"
_RANGE = re.compile(r"(d?)(\d{1,4})(?:-(\d{1,4}))?")


def suggest(vault: Folder = None, everything: Everything = False, json: Json = False) -> None:
    """Show the names that are in doubt, to accept them as aliases or dismiss them."""
    from notesync.report.suggest import Suggested, suggested
    from notesync.report.text.suggest import on_screen, suggest_lines

    def look(opened: Vault) -> Suggested:
        found = suggested(opened)
        KeptSuggestions(opened.folder).set_count(len(found.suggestions))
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
        for advice in (advice for advice, is_dismissed in choices if is_dismissed):
            _dismiss(root, advice)
        _accept(root, [advice for advice, is_dismissed in choices if not is_dismissed])
        show([Line()])


def _ask(found: Sequence["Advice"]) -> list[tuple["Advice", bool]]:
    """Each suggestion that the user chose, and whether to dismiss it: `1 3-5 d2`."""
    while True:
        typed = typer.prompt(f"\n{_QUESTION}", "", show_default=False).lower()
        answers = typed.replace(",", " ").replace("d ", "d").replace("all", f"1-{len(found)}")
        ranges = [_RANGE.fullmatch(answer) for answer in answers.split() if answer != "q"]
        chosen = {
            number: bool(each[1])
            for each in filter(None, ranges)
            for number in range(int(each[2]), int(each[3] or each[2]) + 1)
        }
        if all(ranges) and all(0 < number <= len(found) for number in chosen):
            return [(found[number - 1], is_dismissed) for number, is_dismissed in chosen.items()]
        say("Type numbers from the list, such as 1 or 3-5, or d2 to dismiss one.")


def _dismiss(root: Path, advice: "Advice") -> None:
    from notesync.index import moved

    KeptSuggestions(moved.register(root)).dismiss(advice.id)
    say(f'"{advice.name}" brings no more sources, and is not suggested again.')


def _accept(root: Path, chosen: list["Advice"]) -> None:
    aliases = [(each.subject, each.name) for each in chosen if each.subject and each.takes_alias]
    for each in (each for each in chosen if not each.takes_alias):
        say(f'An alias does not settle "{each.name}". {each.remedy}')
    if not aliases:
        return
    paths, names = zip(*aliases, strict=True)
    hand_over(root, Request("alias", paths, aliases=names))

    def look(opened: Vault) -> None:
        for path, alias in aliases:
            _say_if_added(opened, path, alias)

    read_vault(root, look)


def _say_if_added(vault: Vault, path: str, alias: str) -> None:
    from notesync.heartbeat.aliases import planned_write

    try:
        write = planned_write(vault, path, alias)
    except NotesyncError as error:
        return complain(f"{path}: {error}")
    if write.new == write.old:
        return say(f'Added the alias "{alias}" to {path}.')
    return complain(f"{path} could not be written. Close it elsewhere, or check its permissions.")
