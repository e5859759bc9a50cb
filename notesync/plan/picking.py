"""The order in which queued work runs, so that no kind starves."""

from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest

from notesync.model import DAY
from notesync.model.calls import Trigger
from notesync.model.records import Turn
from notesync.model.subjects import Subject
from notesync.plan.verdict import Verdict

Work = tuple[Subject, Verdict]

_WAIT_REMEMBERED = 30 * DAY


def in_turn(queue: list[Work], turns: Mapping[str, Turn]) -> Iterator[Work]:
    """Kinds take turns, oldest first within each. Fresh edits go ahead of a first backfill."""

    def rounds(work: list[Work]) -> Iterator[Work]:
        by_kind: dict[str, list[Work]] = {}
        for item in sorted(work, key=lambda item: (item[1].since, item[0].path)):
            by_kind.setdefault(item[0].kind, []).append(item)
        kinds = sorted(by_kind, key=lambda kind: turns.get(kind, Turn()).last_run)
        return filter(None, chain.from_iterable(zip_longest(*(by_kind[kind] for kind in kinds))))

    yield from rounds([item for item in queue if not is_backfill(*item)])
    backfill = [item for item in queue if is_backfill(*item)]
    yield from rounds([item for item in backfill if item[1].trigger is not Trigger.BACKFILL])
    yield from rounds([item for item in backfill if item[1].trigger is Trigger.BACKFILL])


def is_backfill(subject: Subject, verdict: Verdict) -> bool:
    unasked = Trigger.FIRST, Trigger.UPGRADE, Trigger.BACKFILL
    return verdict.trigger in unasked and not subject.is_overview


def after_turn(turns: Mapping[str, Turn], kind: str, waited: float, now: float) -> Turn:
    turn = turns.get(kind, Turn())
    # Later than every other turn, also where the clock is too coarse to tell them apart.
    last_run = max(
        [now, *(other.last_run + 1e-6 for other in turns.values() if other.last_run < now + 1)]
    )
    if waited >= turn.longest_wait or now - turn.longest_at > _WAIT_REMEMBERED:
        return Turn(last_run, waited, now)
    return Turn(last_run, turn.longest_wait, turn.longest_at)
