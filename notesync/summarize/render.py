"""An accepted reply as the body of a block."""

import datetime as dt
import re
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import quote

from notesync.formats import is_note, without_suffix
from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.notes import inert, links
from notesync.notes.block import DIGEST_FOOTER
from notesync.notes.dates import date_in
from notesync.text import fold, tidy

NOTHING_TO_REPORT = "> **Nothing to report.**"
_MOST_LINKS = 3
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # in any locale
_ORDINALS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
_UNSAFE_IN_WIKILINK = re.compile(r"[\[\]|#^<>`]|%%|::|\{\{|[^\S ]")


class Linker:
    """Writes links that the person's editor can follow."""

    def __init__(self, namesakes: Callable[[str], Sequence[str]], logseq: bool) -> None:
        self._namesakes, self._logseq = namesakes, logseq

    def link(self, path: str, origin: str) -> str:
        name = without_suffix(path.rpartition("/")[2])
        if self._logseq and is_note(path):
            date = date_in(name) if path.startswith("journals/") else None
            target = _journal_title(date) if date else links.title_of(path)
        elif len(self._namesakes(fold(links.decoded(name)))) > 1:
            target = without_suffix(path)
        else:
            target = name
        if _UNSAFE_IN_WIKILINK.search(target) or not target.isprintable():
            relative = quote("../" * origin.count("/") + path)
            return f"[{inert.escaped(inert.plain(name))}]({relative})"
        return f"[[{tidy(target)}]]"


def _journal_title(date: dt.date) -> str:
    """Logseq's default name for a day's page."""
    return f"{_MONTHS[date.month - 1]} {date.day}{_ORDINALS.get(date.day, 'th')}, {date.year}"


def render(
    reply: Reply, sources: Mapping[str, Source], origin: str, linker: Linker, is_digest: bool
) -> str:
    def point(claim: Claim) -> str:
        paths = list(dict.fromkeys(sources[cited].path for cited in claim.sources))[:_MOST_LINKS]
        cited = ", ".join(linker.link(path, origin) for path in paths)
        return f"> - {inert.escaped(claim.text)} ({cited})"

    lines = [f"> **{inert.escaped(reply.headline.text)}**", *map(point, reply.points)]
    return "\n".join([*lines, ">", f"> *{DIGEST_FOOTER}*"] if is_digest else lines)
