"""Which sources a prompt has room for."""

import datetime as dt
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from notesync.model.sources import Source, SourceType
from notesync.sources.story import is_bare_task
from notesync.summarize.previous import Previous
from notesync.text import clip

FULL_TOKENS = 6000
UPDATE_TOKENS = 1200  # of what is new; with more, the pass is full
CONTEXT_TOKENS = 150  # that an update sends beside it
LITTLE_MORE_TOKENS = 100  # if the rest takes no more, it is sent too
MOST_TASKS = 10  # where code lists them, the model needs only enough to follow the story
FULL_EVERY = 8
_OVERHEAD_TOKENS = 20  # a source's tag and attributes


class Selection(Struct, frozen=True):
    sources: list[Source]
    left_out: int
    cut: frozenset[str]  # the ids of sources that are sent in part
    full: bool
    previous: Previous = Previous()

    @property
    def numbers(self) -> dict[str, int]:
        """The short id that each source has in the prompt."""
        return {source.id: number for number, source in enumerate(self.sources, 1)}


def tokens(text: str) -> int:
    """An estimate that also holds for scripts with a token or more to each character."""
    return len(text.encode()) // 3 + 1


def size(source: Source) -> int:
    return tokens(source.text) + sum(map(tokens, source.above)) + _OVERHEAD_TOKENS


def is_own_properties(source: Source) -> bool:
    return source.type is SourceType.NOTE and source.is_properties


def select(
    sources: Sequence[Source],
    previous: Previous,
    limit: int,
    full: bool,
    is_aged: bool,
    lists_tasks: bool,
) -> Selection:
    cited = previous.cited
    # An age-out asks whether the old claims still hold, so it needs what they rest on.
    needed = previous.news | previous.touched | previous.resend | (cited if is_aged else set())

    def rank(source: Source) -> tuple[object, ...]:
        is_open = source.type is SourceType.ROW or bool(source.task and source.task.open)
        is_own = source.type is SourceType.NOTE and not source.date
        is_churned = source.child and source.child.status == "churned"
        # Beside an update's news, the latest sources tell most. The old claims tell the rest.
        lasting = (source.id in cited, is_open and source.is_sure, is_own) if full else ()
        first = is_own_properties(source), source.id in needed
        return *first, *lasting, not is_churned, source.date or dt.date.min

    ranked = sorted(sources, key=rank, reverse=True)
    if lists_tasks:
        spare = {source.id for source in [s for s in ranked if is_bare_task(s)][MOST_TASKS:]}
        spare -= previous.resend
        ranked = [source for source in ranked if source.id not in spare]
    if not full:
        least = sum(size(s) for s in ranked if s.id in needed or is_own_properties(s))
        is_little_more = sum(map(size, ranked)) <= least + CONTEXT_TOKENS + LITTLE_MORE_TOKENS
        if is_little_more or least > UPDATE_TOKENS:
            return select(sources, previous, limit, True, is_aged, lists_tasks)
        limit = min(limit, least + CONTEXT_TOKENS)
    chosen, cut = _fitting(ranked, limit, full)
    # Read oldest first, so that the last word on anything comes last.
    chosen.sort(key=lambda s: (not is_own_properties(s), s.date or dt.date.min, s.path, s.line))
    return Selection(chosen, len(sources) - len(chosen), frozenset(cut), full, previous)


def _fitting(ranked: list[Source], budget: int, full: bool) -> tuple[list[Source], set[str]]:
    chosen, cut, room = [], set(), budget
    most = max(budget // 3, 100)  # so that one long source cannot push out all the others
    for whole in ranked:
        if room < _OVERHEAD_TOKENS:
            break
        source, cost = whole, size(whole)
        is_greedy = full and cost > most * 2 and len(ranked) > 2
        if room >= most and (cost > room or is_greedy):
            source = replace(whole, text=clip(whole.text, len(whole.text) * (most - 50) // cost))
            cost = size(source)
        if cost <= room:
            chosen.append(source)
            room -= cost
            if source is not whole:
                cut.add(source.id)
    return chosen, cut
