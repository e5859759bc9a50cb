"""Ids and fingerprints. Before changing what goes into either, read `released.py`."""

from collections.abc import Iterable

import xxhash
from msgspec.structs import replace

from notesync.config.kinds import Kind
from notesync.model.sources import Flag, Source
from notesync.notes.links import WIKILINK
from notesync.sources.exports import place_of
from notesync.text import short_hash

FINGERPRINT_CHARS = 12


def whole_text(source: Source) -> str:
    text = "\x1f".join(map(": ".join, sorted(source.cells))) if source.cells else source.text
    return "\x1e".join((text, *source.above))


def wording(source: Source) -> str:
    """What a source says, wherever it stands, and whether or not a note's name is a link."""
    text = whole_text(source)
    return WIKILINK.sub(lambda link: link[0][2:-2], text) if "[[" in text else text


def source_id(source: Source) -> str:
    """It follows from the other fields alone, so an upgrade can work it out for a stored source."""
    task = f"{source.task.progress}{source.task.due}" if source.task else ""
    place = f"{place_of(source)}\x1e{source.date}{'?' if source.via.doubt else ''}"
    return short_hash("\x1e".join((place, wording(source), task, source.flag_in_words)))


def identified(source: Source) -> Source:
    return replace(source, id=source_id(source))


def flagged(source: Source, flag: Flag, moved_from: str = "", silent: str = "") -> Source:
    above = (silent, *source.above) if silent else source.above
    return identified(replace(source, flag=flag, moved_from=moved_from, silent=silent, above=above))


def fingerprint(kind: Kind, sources: Iterable[Source], slot: str = "") -> str:
    """A scheduled kind's block is dated, so the run that it is for is one of its inputs."""
    ids = [source.id for source in sources]
    return hash_of_inputs(kind, [*ids, slot] if slot else ids)[:FINGERPRINT_CHARS]


def hash_of_inputs(kind: Kind, ids: Iterable[str]) -> str:
    request = (" ".join(kind.request.split()), kind.language, kind.min_chars, kind.max_chars)
    parts = [*map(str, request), str(kind.max_points), *sorted(ids)]
    return xxhash.xxh3_128_hexdigest("\x1e".join(parts).encode())


def slot_tag(slot: str) -> str:
    """Ends a scheduled block's stamp, so that any machine can tell that the run has happened."""
    return slot and short_hash(slot)[:8]
