"""The commands that are called all day, and which do not import Typer.

Typer takes longer to load than a quiet pass over 10,000 notes takes to run. It still parses every
other command and form, and gives all the help, completion and usage errors.
"""

import gc
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from notesync.config.places import find_vault
from notesync.errors import UsageError

_WATCH_SECONDS = 2


def run(
    vault: Path | None = None,
    once: bool = False,
    dry_run: bool = False,
    log_file: Path | None = None,
    json: bool = False,
) -> None:
    from notesync.cli import run as running

    if json and not dry_run:
        raise UsageError("--json goes with --dry-run.", "After a run, use `status --json`.")
    if dry_run:
        running.dry_run(find_vault(vault), json)
    else:
        running.run(vault, once, log_file)


def status(
    vault: Path | None = None, all: bool = False, watch: bool = False, json: bool = False
) -> None:
    root = find_vault(vault)
    from notesync.cli.terminal import clear, show, show_json
    from notesync.report.status import status
    from notesync.report.text.status import status_lines
    from notesync.vault import read_vault

    while True:
        found = read_vault(root, status)
        if watch and not json:
            clear()
        show_json(found) if json else show(status_lines(found, all))
        if not watch:
            return
        sys.stdout.flush()
        gc.collect()
        time.sleep(_WATCH_SECONDS)


def why(file: Path, vault: Path | None = None, sources: bool = False, json: bool = False) -> None:
    root = find_vault(vault, file)
    from notesync.cli.terminal import show, show_json
    from notesync.report.locate import locate
    from notesync.report.text.why import why_lines
    from notesync.report.why import why
    from notesync.vault import read_vault

    found = read_vault(root, lambda opened: why(opened, locate(opened, file)))
    show_json(found) if json else show(why_lines(found, time.time(), sources))


def list_subjects(
    vault: Path | None = None, kind: str | None = None, quiet: int | None = None, json: bool = False
) -> None:
    root = find_vault(vault)
    from notesync.cli.terminal import show, show_json
    from notesync.report.listing import listing
    from notesync.report.text.listing import listing_lines
    from notesync.vault import read_vault

    found = read_vault(root, lambda opened: listing(opened, kind, quiet))
    show_json(found) if json else show(listing_lines(found, quiet))


def prep(name: Path, vault: Path | None = None, all: bool = False, json: bool = False) -> None:
    root = find_vault(vault, name)
    from notesync.cli.terminal import show, show_json
    from notesync.report.locate import locate_by_name
    from notesync.report.prep import prep
    from notesync.report.text.prep import prep_lines
    from notesync.vault import read_vault

    found = read_vault(root, lambda opened: prep(opened, locate_by_name(opened, name)))
    show_json(found) if json else show(prep_lines(found, all))


# Each command's function, its options, and its number of arguments.
_PLAIN: dict[str, tuple[Callable[..., None], set[str], int]] = {
    "run": (run, {"--vault", "--once", "--log-file"}, 0),
    "status": (status, {"--vault", "--json", "--all"}, 0),
    "why": (why, {"--vault", "--json", "--sources"}, 1),
    "list": (list_subjects, {"--vault", "--json", "--kind", "--quiet"}, 0),
    "prep": (prep, {"--vault", "--json", "--all"}, 1),
}
# The options that take a value. The others are flags.
_VALUES: dict[str, Callable[[str], object]] = {
    "--vault": Path,
    "--log-file": Path,
    "--kind": str,
    "--quiet": lambda days: int(days) if days.isdecimal() and len(days) < 10 else None,
}


def plain_form(words: list[str]) -> Callable[[], None] | None:
    """The call that these words plainly mean, or None to leave them to Typer."""
    words = [*words[2:], *words[:2]] if words[:1] == ["--vault"] else words
    if not words or words[0] not in _PLAIN:
        return None
    command, known, wanted = _PLAIN[words[0]]
    files: list[Path] = []
    options: dict[str, Any] = {}
    rest = iter(words[1:])
    for word in rest:
        name = word[2:].replace("-", "_")
        if not word.startswith("-"):
            files.append(Path(word))
        elif word not in known:
            return None
        elif word not in _VALUES:
            options[name] = True
        elif name not in options and (value := next(rest, None)):
            options[name] = _VALUES[word](value)
        else:
            return None
    is_plain = len(files) == wanted and None not in options.values()
    return partial(command, *files, **options) if is_plain else None
