"""Which sources a prompt has room for."""

import datetime as dt
from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from notesync.model.sources import Source, SourceType
from notesync.text import clip

FULL_TOKENS = 6000
UPDATE_TOKENS = 1200  # of what is new; with more, the pass is full
CONTEXT_TOKENS = 250  # that an update sends beside it
FULL_EVERY = 8
_OVERHEAD_TOKENS = 20  # a source's tag and attributes


class Selection(Struct, frozen=True):
    sources: list[Source]
    left_out: int
    cut: frozenset[str]  # the ids of sources that are sent in part
    full: bool


def tokens(text: str) -> int:
    """An estimate that also holds for scripts with a token or more to each character."""
    return len(text.encode()) // 3 + 1


def size(source: Source) -> int:
    return tokens(source.text) + sum(map(tokens, source.above)) + _OVERHEAD_TOKENS


def is_own_properties(source: Source) -> bool:
    return source.type is SourceType.NOTE and source.is_properties


def select(
    sources: Sequence[Source], new: Collection[str], cited: Collection[str], budget: int, full: bool
) -> Selection:
    def rank(source: Source) -> tuple[bool, ...]:
        still_open = source.type is SourceType.ROW or bool(source.task and source.task.open)
        is_own = source.type is SourceType.NOTE and not source.date
        return is_own_properties(source), source.id in new, source.id in cited, still_open, is_own

    def recency(source: Source) -> tuple[int, dt.date]:
        is_churned = source.child and source.child.status == "churned"
        return (not is_churned, source.date or dt.date.min)

    chosen, cut, room = [], set(), budget
    most = max(budget // 3, 100)  # so that one long source cannot push out all the others
    for source in sorted(sources, key=lambda s: (rank(s), recency(s)), reverse=True):
        if room < _OVERHEAD_TOKENS:
            break
        cost = size(source)
        is_greedy = full and cost > most * 2 and len(sources) > 2
        if room >= most and (cost > room or is_greedy):
            source = replace(source, text=clip(source.text, len(source.text) * (most - 50) // cost))
            cost = size(source)
            cut.add(source.id)
        if cost <= room:
            chosen.append(source)
            room -= cost
    # Read oldest first, so that the last word on anything comes last.
    chosen.sort(key=lambda s: (not is_own_properties(s), s.date or dt.date.min, s.path, s.line))
    return Selection(
        chosen, len(sources) - len(chosen), frozenset(cut & {s.id for s in chosen}), full
    )
