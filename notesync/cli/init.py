"""The conversation of `notesync init`."""

from contextlib import closing
from pathlib import Path

import tomlkit
import typer

from notesync.cli.init_overviews import choose_overviews, overview_settings
from notesync.cli.terminal import say, show
from notesync.config.commands import quoted
from notesync.config.editor import read_editor
from notesync.config.places import FILE
from notesync.config.settings import parse_settings
from notesync.index import moved
from notesync.report.survey import Survey, survey
from notesync.report.text import Line
from notesync.report.text.survey import survey_lines
from notesync.store.suggestions import KeptSuggestions
from notesync.vault import Vault

_SETTINGS = """\
# What notesync summarizes in this vault. Every setting is optional.
# The provider, key and budget are your own, and are never set here.

# Never read and never sent. The patterns are those of .gitignore.
ignore = []

# Clients, projects and people are found by type, tag or folder. To add a kind:
# [kinds.supplier]
# request = "Say what we buy from them, and what is open."
"""


class InitDialogue:
    def __init__(self, root: Path, asks: bool) -> None:
        self._root, self._file, self._asks = root, root / FILE, asks
        self._written = b""

    def set_up_vault(self) -> None:
        exists = self._file.exists()
        settings = self._file.read_bytes() if exists else _SETTINGS.encode()
        found = self._show(settings)
        if exists:
            say(f"{FILE} is already there, and stays as it is.")
            return
        if found.suggestions:
            settings += self._choose_kinds([each.word for each in found.suggestions], settings)
        if self._asks:
            typer.confirm(f"Write {FILE}?", default=True, abort=True)
        with self._file.open("xb") as file:
            file.write(settings + overview_settings(chosen=()))
        self._written = settings
        say(f"Wrote {self._file}")
        if found.unmatched:  # so that `status` has their count from the start
            KeptSuggestions(moved.register(self._root)).set_count(len(found.unmatched))

    def _show(self, settings: bytes) -> Survey:
        parsed = parse_settings(settings, read_editor(self._root))
        with closing(Vault(self._root, settings=parsed)) as vault:
            vault.look()
            found = survey(vault)
        show([*survey_lines(found), Line()])
        return found

    def _choose_kinds(self, suggested: list[str], settings: bytes) -> bytes:
        def table(word: str) -> str:
            return f"[kinds.{tomlkit.key(word).as_string()}]\n"

        question = "Which should get a summary? Separate them with commas"
        answer = typer.prompt(question, "", show_default=False) if self._asks else ""
        if chosen := dict.fromkeys(filter(None, map(str.strip, answer.lower().split(",")))):
            tables = "\n".join(["", *map(table, chosen)]).encode()
            self._show(settings + tables)
            return tables
        say(f"To summarize one of these, remove the # before it in {FILE}.")
        return "# ".join(
            ["\n", "Kinds that would fit this vault:\n", *map(table, suggested)]
        ).encode()

    def offer_overviews(self) -> None:
        """Only with settings that it has just written: the user's own are never changed."""
        if self._written and (chosen := choose_overviews(self._asks)):
            self._file.write_bytes(self._written + overview_settings(chosen))
            say(f"Added to {FILE}. The next run creates the notes.")

    def point_onward(self) -> None:
        is_here = self._root == Path.cwd().resolve()
        where = "" if is_here else f" --vault {quoted(str(self._root))}"
        show([Line(), Line("No note has been changed. Next:", "strong")])
        say(f"  notesync run --once{where}       writes the summaries")
        say(f"  notesync service install{where}  keeps them up to date")
        say(f"  notesync list{where}             shows last contacts and open tasks")
