"""A block's stamp: its fingerprint, the machine that keeps it, and the run of a scheduled kind."""

from msgspec.structs import replace

from notesync.model.records import Record
from notesync.model.subjects import Block, Subject
from notesync.notes.block import make_block
from notesync.sources.fingerprint import FINGERPRINT_CHARS, slot_tag
from notesync.sources.released import is_from_earlier_release

MACHINE_CHARS = 4


def stamp(subject: Subject, record: Record, machine: str) -> str:
    """While sources are unread, no other machine may take the block for fresh."""
    if record.unread_count:
        return stale_stamp(machine)
    return subject.fingerprint + machine + slot_tag(subject.slot)


def stale_stamp(machine: str) -> str:
    """For a text that is no summary of any set of sources, such as what a purge left of one."""
    return "0" * FINGERPRINT_CHARS + machine


def keeper_of(block: Block | None) -> str:
    if not block or is_from_earlier_release(block):
        return ""
    return block.inputs[FINGERPRINT_CHARS:][:MACHINE_CHARS]


def as_stale(block: Block, body: str) -> Block:
    """The block with a body that is ours, and was not written as it stands."""
    return replace(make_block(stale_stamp(keeper_of(block)), body, block.digest), keeps=block.keeps)
