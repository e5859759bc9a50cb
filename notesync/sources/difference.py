"""Two versions of a text, cut so that what differs can be seen."""

from itertools import zip_longest

from notesync.model.sources import Change, Source
from notesync.text import clip


def around_difference(before: str, after: str, limit: int) -> tuple[str, str]:
    """Each in at most `limit` characters, both from a little before where they first differ."""
    if max(len(before), len(after)) <= limit:
        return before, after
    pairs = enumerate(zip_longest(before, after))
    shared, start = next((at for at, (old, new) in pairs if old != new), 0), 0
    if shared > limit // 2:
        start = shared - limit // 4
        start = before.find(" ", start, shared) + 1 or start

    def cut(text: str) -> str:
        rest = ("…" if start else "") + text[start:]
        clipped = clip(rest, limit)
        # Cutting between words would lose a difference that lies within one very long word.
        return clipped if len(clipped) > shared - start + 2 else rest[: limit - 1] + clipped[-1:]

    return cut(before), cut(after)


def stands_in(change: Change, source: Source) -> bool:
    """Whether the source still says what the change made of it."""
    if source.path != change.path or not change.after:
        return False
    return all(line in source.text for line in change.after.strip("…").split("\n"))
