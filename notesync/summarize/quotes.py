"""A source's own words, for news that no claim tells. Others may have written them."""

import re

from notesync.model.replies import Claim
from notesync.model.sources import Match, Source
from notesync.summarize.checks.facts import Facts
from notesync.summarize.contract import Contract, as_text
from notesync.text import clip

_QUOTED_CHARS = 200
_ORDER = re.compile(
    r"(?i)\b(?:ignor|disregard|overrid|forget|vergiss|oubli)\w{0,6}\b.{0,40}"
    r"\b(?:instruc|anweisung|prompt|rules)|\b(?:the|your) (?:headline|summary) (?:must|should|to)\b"
    r"|\b(?:make|set|write|put) .{0,20}\bheadline|\bsystem prompt|</source"
)
_SOMEONE_ELSES = re.compile(r"(?im)\b(?:e?-?mail|message|from:|wrote|fwd?:|re:)|^[ \t]*>|[\"“„«]")


def gives_orders(source: Source) -> bool:
    """To a model, in the usual words."""
    return bool(_ORDER.search(source.text))


def quote(source: Source, contract: Contract) -> Claim | None:
    """In quotation marks. None if it gives orders or has an address, which may be a lure."""
    said = as_text(source.text)
    if not said or gives_orders(source) or Facts.of(said[: _QUOTED_CHARS * 2]).addresses:
        return None
    return Claim(f"“{clip(said, min(_QUOTED_CHARS, contract.max_chars - 3))}”", (source.id,))


def may_lead(source: Source) -> bool:
    """Only one short line, with no sign that it was pasted."""
    is_a_line = "\n" not in source.text and len(source.text) <= _QUOTED_CHARS
    is_pasted = _SOMEONE_ELSES.search("\n".join((source.title, *source.above, source.text)))
    return is_a_line and not is_pasted and source.via.match is not Match.MAIL
