"""What changed between two lists of sources."""

from collections.abc import Callable, Hashable, Sequence

from notesync.model.sources import Change, Source
from notesync.sources.difference import around_difference
from notesync.text import likeness

Edit = tuple[Source | None, Source | None]  # before and after

_LIKE_ENOUGH = 0.3
_MOST_COMPARISONS = 2500
_SHOWN_CHARS = 1000


def diff(before: Sequence[Source], after: Sequence[Source]) -> list[Edit]:
    old_ids, new_ids = {s.id for s in before}, {s.id for s in after}
    removed = {s.id: s for s in before if s.id not in new_ids}
    added = {s.id: s for s in after if s.id not in old_ids}
    edits: list[Edit] = []

    def pair(old: Source, new: Source) -> None:
        edits.append((removed.pop(old.id), added.pop(new.id)))

    def pair_by(key: Callable[[Source], Hashable]) -> None:
        candidates = {key(source): source for source in removed.values()}
        for source in list(added.values()):
            if match := candidates.pop(key(source), None):
                pair(match, source)

    pair_by(lambda source: (source.path, source.text))
    pair_by(lambda source: source.text)
    pair_by(lambda source: (source.path, source.type) if source.is_properties else source.id)
    if len(removed) * len(added) <= _MOST_COMPARISONS:
        pairs = [(o, n) for o in removed.values() for n in added.values() if o.path == n.path]
        for score, old, new in sorted(((_score(*p), *p) for p in pairs), key=lambda p: -p[0]):
            if score >= _LIKE_ENOUGH and old.id in removed and new.id in added:
                pair(old, new)
    edits += [(None, source) for source in added.values()]
    edits += [(source, None) for source in removed.values()]
    return sorted(edits, key=lambda edit: (source_of(edit).path, source_of(edit).line))


def _score(old: Source, new: Source) -> float:
    return likeness(old.text, new.text) + (0.1 if old.line == new.line else 0)


def source_of(edit: Edit) -> Source:
    source = edit[1] or edit[0]
    assert source
    return source


def describe(edit: Edit) -> Change:
    old, new = edit
    before, after = (source.text if source else "" for source in edit)
    if old and new and before == after:
        before, after = _with_context(old, new), _with_context(new, old)
    elif old and new and new.is_properties:
        before, after = _own_cells(old, new), _own_cells(new, old)
    change = "edited" if old and new else "added" if new else "removed"
    source = source_of(edit)
    before, after = around_difference(before, after, _SHOWN_CHARS)
    return Change(change, source.path, source.line, before, after)


def _own_cells(source: Source, other: Source) -> str:
    return "\n".join(": ".join(cell) for cell in source.cells if cell not in other.cells)


def _with_context(source: Source, other: Source) -> str:
    """The words are the same, so say what differs around them."""
    notes = [
        source.flag_in_words if source.flag != other.flag else "",
        f"under {' > '.join(source.above)}" if source.above and source.above != other.above else "",
        ("sure" if source.is_sure else "possible") if source.is_sure != other.is_sure else "",
        f"in {source.title}" if source.title != other.title else "",
        f"dated {source.date}" if source.date and source.date != other.date else "",
    ]
    return source.text + "".join(f" ({note})" for note in notes if note)
