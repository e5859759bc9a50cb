"""The built-in summarizer. It uses no model: it picks lines from the sources, and counts."""

import time
from itertools import zip_longest

from msgspec.structs import replace

from notesync.config.kinds import CLAIM_CHARS, Kind
from notesync.model.calls import Call
from notesync.model.replies import Claim, Reply
from notesync.model.sources import sure
from notesync.sources.story import NO_STORY
from notesync.summarize.assignment import Assignment
from notesync.summarize.contract import RejectedError
from notesync.summarize.digest.agenda import agenda
from notesync.summarize.digest.phrases import Groups, plain, shortened
from notesync.summarize.digest.roll_up import roll_up
from notesync.summarize.digest.subject import summary
from notesync.summarize.result import Result


def attempt_digest(assignment: Assignment, call: Call) -> Result:
    started, result = time.perf_counter(), Result()
    try:
        # A digest says what there is to say, and cannot pad it to a least length.
        contract = replace(assignment.contract, min_chars=0)
        ids = {source.id for source in assignment.sources}
        reply = digest(assignment)
        result.reply = reply if reply == NO_STORY else contract.check(reply, ids)
    except RejectedError as error:
        result.error = error
    result.calls.append(replace(call, seconds=time.perf_counter() - started))
    return result


def digest(assignment: Assignment) -> Reply:
    kind = assignment.kind
    write = roll_up if kind.built_from else agenda if kind.at else summary
    headline, groups = write(replace(assignment, sources=sure(assignment.sources)))
    if not headline:
        return NO_STORY
    text = shortened(plain(headline.text), min(kind.max_chars, CLAIM_CHARS)) or "No news."
    return Reply(Claim(text, headline.sources), _points(groups, kind, kind.max_chars - len(text)))


def _points(groups: Groups, kind: Kind, room: int) -> tuple[Claim, ...]:
    """The groups take turns at the room, so that many tasks cannot push out the news."""
    kept: dict[str, tuple[int, Claim]] = {}
    for turn in zip_longest(*groups):
        for group, claim in enumerate(turn):
            if claim is None or len(kept) == kind.max_points:
                continue
            text = plain(claim.text)  # pieces that were harmless apart may be markup when joined
            if 0 < len(text) <= min(room, CLAIM_CHARS) and text not in kept:
                kept[text] = group, Claim(text, claim.sources)
                room -= len(text)
    return tuple(claim for _, claim in sorted(kept.values(), key=lambda point: point[0]))
