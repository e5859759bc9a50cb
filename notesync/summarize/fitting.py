"""Chooses sources so that the whole prompt fits the model's window before the first call."""

from msgspec.structs import replace

from notesync.summarize import prompt, selection
from notesync.summarize.assignment import Assignment
from notesync.summarize.providers import REPLY_ROOM
from notesync.summarize.selection import Selection

FEWEST_TOKENS = 150  # of sources; a summary of less is not worth a call
_REVIEW_TOKENS = 300  # by which a review's instructions are longer than a draft's


def select_to_fit(
    assignment: Assignment, window: int, limit: int = selection.FULL_TOKENS
) -> Selection:
    """`window` is for prompt and reply together, and 0 if the model has no known limit."""
    chosen, kind = assignment.select(limit), assignment.kind
    room = window - min(max(REPLY_ROOM, kind.max_chars // 2), window // 2)
    if assignment.reviewer:  # the reviewer reads the same sources, and the draft
        room -= kind.max_chars // 2 + _REVIEW_TOKENS
    while window and limit > FEWEST_TOKENS:
        excess = prompt.build(assignment, chosen).tokens_in - room
        used = min(limit, sum(map(selection.size, chosen.sources)))
        if excess <= 0:
            return replace(chosen, limit=min(limit, used - excess))  # the review may fill it
        limit = max(used - excess, FEWEST_TOKENS)
        chosen = assignment.select(limit)
    return chosen
