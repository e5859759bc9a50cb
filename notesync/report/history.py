"""A subject's past summaries."""

import datetime as dt
from itertools import islice, pairwise

from msgspec import Struct

from notesync.model.calls import Call, Trigger
from notesync.model.records import Summary
from notesync.model.sources import Change
from notesync.notes.block import lines_of
from notesync.report.status import moment
from notesync.vault import Vault


class Version(Struct):
    at: dt.datetime
    trigger: Trigger
    changed: bool
    text: str  # the block's body
    diff: list[str]  # against the version before: each line opens with "+ ", "- " or two spaces
    changes: tuple[Change, ...]
    change_count: int
    call: Call | None


def versions(vault: Vault, path: str, most: int | None = None) -> list[Version]:
    """Newest first."""
    summaries = [s for _, s in islice(vault.store.history.of(path), most and most + 1)]
    return [
        Version(
            moment(new.at),
            new.trigger,
            new.changed,
            new.block.body,
            _diff(_lines(old) if old else [], _lines(new)),
            new.changes,
            new.change_count,
            new.call,
        )
        for new, old in pairwise([*summaries, None])
        if new
    ][:most]


def _lines(summary: Summary) -> list[str]:
    """What the user typed is shown as they typed it."""
    block = summary.block
    return block.body.split("\n") if block.edited else lines_of(block.body)


def _diff(old: list[str], new: list[str]) -> list[str]:
    from difflib import SequenceMatcher

    lines = []
    for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        lines += [f"- {line}" for line in old[old_from:old_to] if tag != "equal"]
        lines += [("  " if tag == "equal" else "+ ") + line for line in new[new_from:new_to]]
    return lines
