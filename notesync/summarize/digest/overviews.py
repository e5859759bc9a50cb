"""The digests of a roll-up, a morning brief and a weekly review."""

from collections import Counter
from collections.abc import Callable, Collection

from notesync.config.kinds import CLAIM_CHARS
from notesync.model.replies import Claim
from notesync.model.sources import Child, Flag, Progress, Source, SourceType
from notesync.summarize.assignment import Assignment
from notesync.summarize.digest import news, phrases
from notesync.summarize.digest.phrases import Groups, by_date, by_due, say, say_task
from notesync.text import count, words

_MOST = 30  # of each group: no contract has room for more
_CHILD_CHARS = 240
_CLOSED_STAGES = frozenset(["won", "lost"])


def roll_up(assignment: Assignment) -> tuple[Claim, Groups]:
    sources = assignment.sources
    live = [s for s in sources if s.child and s.child.status != "churned"]
    live.sort(key=lambda summary: _child(summary).status != "active")
    late = [summary for summary in live if _child(summary).overdue_tasks]
    rest = [summary for summary in live if not _child(summary).overdue_tasks]
    rows = [s for s in sources if s.type is SourceType.ROW]
    deals = [row for row in rows if _CLOSED_STAGES.isdisjoint(words(phrases.stage_of(row)))]

    kinds = Counter(child.kind for child in map(_child, live) if child.status in ("active", ""))
    parts = [count(number, f"active {kind}") for kind, number in kinds.items()]
    if late:
        parts.append(f"{len(late):,} with overdue tasks")
    if deals:
        parts.append(count(len(deals), "open deal"))

    late, rest = late[:_MOST], rest[:_MOST]
    lines = _a_line_each(late + rest, assignment.stale_children)
    groups = [[lines[child.id] for child in group] for group in (late, rest)]
    return _headline(parts or ["Nothing is active"], assignment), [*groups, _open_deals(deals)]


def _child(summary: Source) -> Child:
    assert summary.child
    return summary.child


def _a_line_each(children: list[Source], stale: Collection[str]) -> dict[str, Claim]:
    """Each child's most pressing point, which says more than its counts do."""
    lines, taken = {}, set[str]()
    # A project's tasks also show under its client, so projects choose first.
    for child in sorted(children, key=lambda child: _child(child).kind != "project"):
        headline, *points = child.text.split("\n")
        free = [
            point for point in points if point not in taken and not point.startswith("Pipeline")
        ]
        said = max(free, key=_urgency, default=headline)
        taken.add(said)
        notes = ["paused"] if _child(child).status == "paused" else []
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
    def flagged(flag: Flag) -> list[Source]:
        return [source for source in assignment.sources if source.flag is flag]

    moved = sorted(by_date(flagged(Flag.MOVED)), key=_importance, reverse=True)
    sections: list[tuple[str, list[Source], Callable[[Source], Claim]]] = [
        (Flag.OVERDUE, by_due(flagged(Flag.OVERDUE)), lambda source: say_task(source, "Overdue")),
        (Flag.DUE_TODAY, by_due(flagged(Flag.DUE_TODAY)), lambda source: say(source, "Due today")),
        (Flag.FINISHED, by_date(flagged(Flag.FINISHED)), lambda source: say(source, "Finished")),
        (Flag.MOVED, moved, _moved),
        (Flag.QUIET, flagged(Flag.QUIET), _silent),
        (Flag.STALLED, by_due(flagged(Flag.STALLED)), _silent),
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
        return say(source, source.flag_in_words[0].upper() + source.flag_in_words[1:])
    if source.task:
        labels = {Progress.DONE: "Done", Progress.CANCELLED: "Cancelled"}
        label = labels.get(source.task.progress)
        return say(source, label) if label else say_task(source, "New task")
    return say(source, str(source.date or source.title))


def _silent(source: Source) -> Claim:
    if not source.silent:
        return say_task(source, "Stalled")
    return say(source, f"{source.silent} has {source.flag_in_words}. Last")


def _headline(parts: list[str], assignment: Assignment) -> Claim:
    return Claim(", ".join(parts) + ".", (assignment.sources[0].id,))
