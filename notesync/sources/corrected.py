"""The lines of a block that the user has corrected. Nothing else in a block is ever a source."""

from msgspec.structs import replace

from notesync.model.sources import Match, Source, SourceType, Via
from notesync.model.subjects import Subject
from notesync.notes.block import CORRECTED
from notesync.sources.fingerprint import identified

CORRECTED_LINE = 1  # the block moves about, so its lines are given as the note's first


def corrected_sources(subject: Subject) -> list[Source]:
    if subject.is_overview or not subject.block or CORRECTED not in subject.block.body:
        return []
    from notesync.notes import block_lines, inert
    from notesync.notes.dates import date_in
    from notesync.notes.moved_words import hides_text
    from notesync.privacy.text.secrets import masked

    lines = (line for line in block_lines.split(subject.block.body) if line.is_corrected)
    texts = (line.text[1:].replace("\\", "") for line in lines if not hides_text(line.text))
    source = Source(
        "",
        SourceType.NOTE,
        subject.path,
        CORRECTED_LINE,
        "",
        subject.title,
        via=Via(Match.CORRECTED),
    )
    return [
        identified(replace(source, text=inert.plain(masked(text)), date=date_in(text[:12])))
        for text in texts
    ]


def is_corrected(source: Source) -> bool:
    return source.via.match is Match.CORRECTED
