"""The digests of a roll-up, a morning brief and a weekly review."""

from collections import Counter
from collections.abc import Callable, Collection

from notesync.config.kinds import CLAIM_CHARS
from notesync.model import Claim, Progress, Source, SourceType
from notesync.sources.agenda import DUE_TODAY, FINISHED, MOVED, QUIET, STALLED
from notesync.sources.fingerprint import OVERDUE
from notesync.summarize.assignment import Assignment
from notesync.summarize.digest import news, phrases
from notesync.summarize.digest.phrases import Groups, by_date, by_due, say, say_task
from notesync.text import count, words

_MOST = 30  # of each group: no contract has room for more
_CHILD_CHARS = 240
_CLOSED_STAGES = frozenset(["won", "lost"])


def roll_up(assignment: Assignment) -> tuple[Claim, Groups]:
    sources = assignment.sources
    # A summary's `via` is its subject's status, and its kind is what stands above it.
    live = [s for s in sources if s.type is SourceType.SUMMARY and s.via != "churned"]
    live.sort(key=lambda child: child.via != "active")
    late = [child for child in live if _is_late(child)]
    rest = [child for child in live if not _is_late(child)]
    rows = [s for s in sources if s.type is SourceType.ROW]
    deals = [row for row in rows if _CLOSED_STAGES.isdisjoint(words(phrases.stage_of(row)))]

    kinds = Counter(child.above[0] for child in live if child.via in ("active", ""))
    parts = [count(number, f"active {kind}") for kind, number in kinds.items()]
    if late:
        parts.append(f"{len(late):,} with overdue tasks")
    if deals:
        parts.append(count(len(deals), "open deal"))

    late, rest = late[:_MOST], rest[:_MOST]
    lines = _a_line_each(late + rest, assignment.stale_children)
    groups = [[lines[child.id] for child in group] for group in (late, rest)]
    return _headline(parts or ["Nothing is active"], assignment), [*groups, _open_deals(deals)]


def _is_late(child: Source) -> bool:
    return OVERDUE in child.text.partition("\n")[0]


def _a_line_each(children: list[Source], stale: Collection[str]) -> dict[str, Claim]:
    """Each child's most pressing point, which says more than its counts do."""
    lines, taken = {}, set[str]()
    # A project's tasks also show under its client, so projects choose first.
    for child in sorted(children, key=lambda child: child.above[0] != "project"):
        headline, *points = child.text.split("\n")
        free = [
            point for point in points if point not in taken and not point.startswith("Pipeline")
        ]
        said = max(free, key=_urgency, default=headline)
        taken.add(said)
        notes = [child.via] if child.via == "paused" else []
        notes += ["not yet refreshed"] if child.path in stale else []
        name = f"{child.title} ({', '.join(notes)})" if notes else child.title
        lines[child.id] = Claim(phrases.shortened(f"{name} – {said}", _CHILD_CHARS), (child.id,))
    return lines


def _urgency(point: str) -> tuple[bool, bool]:
    """What is late, then money or a decision. Failing those, the child's own order holds."""
    label, _, said = point.partition(": ")
    return label == "Overdue", news.weight(said) > 2


def _open_deals(rows: list[Source]) -> list[Claim]:
    """On one line, so that they leave room for the clients."""
    staged = [row for row in rows if phrases.stage_of(row)][:8]
    while staged:
        text = f"Pipeline: {'; '.join(phrases.deal(row, with_title=False) for row in staged)}."
        if len(text) <= CLAIM_CHARS:
            return [Claim(text, tuple(row.id for row in staged))]
        staged.pop()
    return [say(row, "Pipeline") for row in rows[:_MOST]]


def agenda(assignment: Assignment) -> tuple[Claim, Groups]:
    def flagged(flag: str) -> list[Source]:
        return [source for source in assignment.sources if source.flag.startswith(flag)]

    moved = sorted(by_date(flagged(MOVED)), key=_importance, reverse=True)
    sections: list[tuple[str, list[Source], Callable[[Source], Claim]]] = [
        (OVERDUE, by_due(flagged(OVERDUE)), lambda source: say_task(source, "Overdue")),
        (DUE_TODAY, by_due(flagged(DUE_TODAY)), lambda source: say(source, "Due today")),
        (FINISHED, by_date(flagged(FINISHED)), lambda source: say(source, "Finished")),
        (MOVED, moved, _moved),
        (QUIET, flagged(QUIET), _silent),
        (STALLED, by_due(flagged(STALLED)), _silent),
    ]
    parts = [f"{len(sources):,} {flag}" for flag, sources, _ in sections if sources]
    groups = [
        [line(s) for s in sources[:_MOST] if phrases.wording(s)] for _, sources, line in sections
    ]
    return _headline(parts, assignment), groups


def _importance(source: Source) -> tuple[bool, int]:
    """News and deals come before ticked boxes."""
    return not source.task, news.weight(source.text)


def _moved(source: Source) -> Claim:
    if source.type is SourceType.ROW:
        return say(source, source.flag[0].upper() + source.flag[1:])
    if source.task:
        labels = {Progress.DONE: "Done", Progress.CANCELLED: "Cancelled"}
        label = labels.get(source.task.progress)
        return say(source, label) if label else say_task(source, "New task")
    return say(source, str(source.date or source.title))


def _silent(source: Source) -> Claim:
    if source.flag == STALLED:
        return say_task(source, "Stalled")
    return say(source, f"{source.above[0]} has {source.flag}. Last")


def _headline(parts: list[str], assignment: Assignment) -> Claim:
    return Claim(", ".join(parts) + ".", (assignment.sources[0].id,))
