"""How earlier releases stamped their blocks, so that those stay fresh when the state is lost.

To change `source_id`, first add its old form here. tests/test_upgrade.py fails until that is done.
"""

from collections.abc import Sequence

from notesync.config.kinds import Kind
from notesync.model.sources import Source, SourceType
from notesync.model.subjects import Block
from notesync.notes.links import ANY_LINK, WIKILINK
from notesync.sources.fingerprint import FINGERPRINT_CHARS, hash_of_inputs, whole_text
from notesync.text import fold, short_hash

_FIRST_STAMP_CHARS = 32


def is_from_earlier_release(block: Block) -> bool:
    return len(block.inputs) >= _FIRST_STAMP_CHARS


def was_written_for(block: Block, kind: Kind, sources: Sequence[Source]) -> bool:
    """Whether an earlier release wrote the block for sources that say what these do."""
    if is_from_earlier_release(block):
        return block.inputs.startswith(hash_of_inputs(kind, set(map(_id_in_0_1, sources))))
    stamp = hash_of_inputs(kind, set(map(_id_in_0_2, sources)))[:FINGERPRINT_CHARS]
    return block.inputs.startswith(stamp)


def _id_in_0_2(source: Source) -> str:
    said = WIKILINK.sub(lambda link: link[3] or link[1] + (link[2] or ""), fold(whole_text(source)))
    task = f"{source.task.progress}{source.task.due}" if source.task else ""
    place = f"{fold(source.title)}\x1e{source.date}"
    return short_hash("\x1e".join((place, said, task, source.flag_in_words)))


def _id_in_0_1(source: Source) -> str:
    place = fold(source.title)
    if source.type is not SourceType.SUMMARY:
        place += f"\x1e{None if source.dates_itself else source.date}"
    task = f"{source.task.progress}{source.task.due}" if source.task else ""
    whole = "\x1e".join((place, whole_text(source), task))
    plain = short_hash(ANY_LINK.sub(lambda link: fold(link[0]), whole))
    return short_hash(plain + source.flag) if source.flag else plain
