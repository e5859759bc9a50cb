"""Links to the notes that a point rests on, written so that the person's editor can follow them."""

import datetime as dt
import posixpath
import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from notesync.config.editor import Editor
from notesync.formats import is_note, without_suffix
from notesync.notes import inert, links
from notesync.notes.dates import date_of_file
from notesync.text import fold, tidy

# In English whatever the locale, as Logseq has them.
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_ORDINALS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
_DEFAULT_JOURNAL_TITLE = "MMM do, yyyy"
_TOKEN = re.compile(r"'([^']*)'|do|y+|M+|d+|E+")
_UNSAFE_IN_WIKILINK = re.compile(r"[\[\]|#^<>`]|%%|::|\{\{|[^\S ]")


class Linker:
    def __init__(
        self, namesakes: Callable[[str], Sequence[str]], editor: Editor, has_wikilinks: bool
    ) -> None:
        self._namesakes, self._editor = namesakes, editor
        self._writes_wikilinks = editor.logseq or (has_wikilinks and not editor.markdown_links)

    def link(self, path: str, origin: str) -> str:
        name = without_suffix(path.rpartition("/")[2])
        target = self._target(path, name)
        if (
            self._writes_wikilinks
            and target.isprintable()
            and not _UNSAFE_IN_WIKILINK.search(target)
        ):
            return f"[[{tidy(target)}]]"
        relative = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{origin}"))
        return f"[{inert.escaped(inert.plain(name))}]({quote(relative)})"

    def _target(self, path: str, name: str) -> str:
        editor = self._editor
        if editor.logseq and is_note(path):
            date = date_of_file(path, editor.date_formats) if path.startswith("journals/") else None
            pattern = editor.journal_title_format or _DEFAULT_JOURNAL_TITLE
            return _journal_title(date, pattern) if date else links.title_of(path)
        has_namesakes = len(self._namesakes(fold(links.decoded(name)))) > 1
        return without_suffix(path) if has_namesakes else name


def _journal_title(date: dt.date, pattern: str) -> str:
    """The name of a day's page, for a pattern in Java's tokens."""
    month, weekday = _MONTHS.split()[date.month - 1], _WEEKDAYS.split()[date.weekday()]
    parts = {
        "yyyy": f"{date.year}",
        "yy": f"{date.year % 100:02}",
        "MMMM": month,
        "MMM": month[:3],
        "MM": f"{date.month:02}",
        "M": f"{date.month}",
        "do": f"{date.day}{_ORDINALS.get(date.day, 'th')}",
        "dd": f"{date.day:02}",
        "d": f"{date.day}",
        "EEEE": weekday,
        **dict.fromkeys(("E", "EE", "EEE"), weekday[:3]),
    }
    return _TOKEN.sub(lambda token: token[1] or parts.get(token[0], token[0]), pattern)
