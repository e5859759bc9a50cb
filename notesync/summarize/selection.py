"""Which sources a prompt has room for. What does not fit stays unread, for a later call."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence, Set

from msgspec import Struct
from msgspec.structs import replace

from notesync.model.sources import Source, SourceType
from notesync.summarize.previous import Previous
from notesync.text import clip

FULL_TOKENS = 24_000
CONTEXT_TOKENS = 300  # of the latest sources, that an update sends beside what it is for
_OVERHEAD_TOKENS = 20  # a source's tag and attributes
_SHORTEST_PART = 100  # tokens of a source that is sent in part

Unread = Mapping[str, int]  # by a source's id, the character at which its unread part begins


class Selection(Struct, frozen=True):
    sources: list[Source]
    left_out: int
    cut: dict[str, int]  # by the id of each that is sent in part, the character that it ends at
    limit: int  # the tokens that there was room for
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
    sources: Sequence[Source], wanted: Unread, first: Set[str], limit: int, context: int
) -> Selection:
    """Of the `wanted`, the `first` and then the newest. Then `context` tokens of the others."""

    def rank(source: Source) -> tuple[object, ...]:
        is_open = source.type is SourceType.ROW or bool(source.task and source.task.open)
        is_own = source.type is SourceType.NOTE and not source.date
        is_churned = source.child and source.child.status == "churned"
        lasting = is_own_properties(source), source.id in first, is_open and source.is_sure, is_own
        return *lasting, not is_churned, source.date or dt.date.min

    ranked = sorted((source for source in sources if source.id in wanted), key=rank, reverse=True)
    chosen, cut = _fitting(ranked, wanted, limit)
    others = (source for source in sources if source.id not in wanted)
    room = min(context, limit - sum(map(size, chosen)))
    chosen += _whole(sorted(others, key=_latest, reverse=True), room)
    # Read oldest first, so that the last word on anything comes last.
    chosen.sort(key=lambda s: (not is_own_properties(s), s.date or dt.date.min, s.path, s.line))
    return Selection(chosen, len(sources) - len(chosen), cut, limit)


def left_unread(sources: Sequence[Source], wanted: Unread, chosen: Selection) -> dict[str, int]:
    sent = chosen.numbers
    starts = (
        (s, chosen.cut.get(s.id, len(s.text)) if s.id in sent else wanted[s.id])
        for s in sources
        if s.id in wanted
    )
    return {source.id: at for source, at in starts if at < len(source.text)}


def _latest(source: Source) -> tuple[bool, bool, dt.date]:
    return is_own_properties(source), source.is_sure, source.date or dt.date.min


def _fitting(
    ranked: list[Source], starts: Unread, room: int
) -> tuple[list[Source], dict[str, int]]:
    chosen, cut = list[Source](), dict[str, int]()
    most = max(room // 3, _SHORTEST_PART)  # so that one long source cannot push out the others
    is_crowded = len(ranked) > 2 and sum(map(size, ranked)) > room
    for whole in ranked:
        if room < _OVERHEAD_TOKENS:
            break
        start = starts[whole.id]
        source = replace(whole, text=whole.text[start:]) if start else whole
        share = min(room, most) if is_crowded and size(source) > 2 * most else room
        is_long = size(source) > most and share >= _SHORTEST_PART  # a short one can wait
        if size(source) > share and (is_long or not chosen):
            source = _start_of(source, share)
        if size(source) <= room or not chosen:  # the first always goes, or none might ever
            chosen.append(source)
            room -= size(source)
            if source is not whole:
                cut[source.id] = start + len(source.text)
    return chosen, cut


def _start_of(source: Source, room: int) -> Source:
    """As much as there is room for, and never nothing."""
    spare = max(room - size(replace(source, text="")) - 1, _SHORTEST_PART // 2)
    kept = source.text[: len(source.text) * spare // tokens(source.text)]
    at_a_space = clip(source.text, len(kept)).removesuffix("…")
    return replace(source, text=at_a_space if len(at_a_space) > len(kept) // 2 else kept)


def _whole(sources: Iterable[Source], room: int) -> list[Source]:
    chosen = []
    for source in sources:
        if room < _OVERHEAD_TOKENS:
            break
        if size(source) <= room:
            chosen.append(source)
            room -= size(source)
    return chosen
