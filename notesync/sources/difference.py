"""Two versions of a text, cut so that what differs can be seen."""

from os.path import commonprefix

from notesync.text import clip


def around_difference(before: str, after: str, limit: int) -> tuple[str, str]:
    """Each in at most `limit` characters, both from a little before where they first differ."""
    if max(len(before), len(after)) <= limit:
        return before, after
    shared = len(commonprefix([before, after])) if before != after else 0
    start = max(shared - limit // 4, 0) if shared > limit // 2 else 0
    start = before.find(" ", start, shared) + 1 or start if start else 0

    def cut(text: str) -> str:
        rest = ("…" if start else "") + text[start:]
        clipped = clip(rest, limit)
        # Cutting between words would lose a difference that lies within one very long word.
        return clipped if len(clipped) > shared - start + 2 else rest[: limit - 1] + clipped[-1:]

    return cut(before), cut(after)
