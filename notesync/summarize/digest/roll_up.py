"""The digest of a roll-up: a line for each subject, the most pressing first, and the deals."""

from collections import Counter
from collections.abc import Collection

from notesync.model.replies import Claim
from notesync.model.sources import Child, Source, SourceType
from notesync.notes.block import OPEN_ITEM
from notesync.sources import deals
from notesync.summarize.assignment import Assignment
from notesync.summarize.digest import phrases
from notesync.summarize.digest.phrases import Groups
from notesync.summarize.digest.weight import Weight, weight
from notesync.text import count

_MOST = 30  # no contract has room for more
_CHILD_CHARS = 260


def roll_up(assignment: Assignment) -> tuple[Claim, Groups]:
    sources = assignment.sources
    live = [s for s in sources if s.child and s.child.status != "churned"]
    rows = [s for s in sources if s.type is SourceType.ROW and not deals.is_closed(s)]

    kinds = Counter(child.kind for child in map(_child, live) if child.status in ("active", ""))
    parts = [count(number, f"active {kind}") for kind, number in kinds.items()]
    if late := sum(bool(_child(summary).overdue_tasks) for summary in live):
        parts.append(f"{late:,} with overdue tasks")
    if rows:
        parts.append(count(len(rows), "open deal"))
    headline = Claim(f"{', '.join(parts) or 'Nothing is active'}.", (sources[0].id,))

    told = sorted((s for s in live if s.text), key=_urgency, reverse=True)
    return headline, [_a_line_each(told[:_MOST], assignment.stale_children), _pipeline(rows)]


def _child(summary: Source) -> Child:
    assert summary.child
    return summary.child


def _urgency(summary: Source) -> tuple[bool, ...]:
    child, how = _child(summary), weight(summary.text.partition("\n")[0])
    is_late, is_active = bool(child.overdue_tasks), child.status == "active"
    return how is Weight.ENDING, is_late, is_active, how is Weight.RISK, how >= Weight.MONEY


def _a_line_each(children: list[Source], stale: Collection[str]) -> list[Claim]:
    lines, taken = {}, set[str]()
    # A project's news and tasks also show under its client, so projects choose first.
    for summary in sorted(children, key=lambda summary: _child(summary).kind != "project"):
        child = _child(summary)
        if said := next((line for line in _best_first(summary) if line not in taken), ""):
            taken.add(said)
            notes = ["paused"] if child.status == "paused" else []
            notes += [f"{child.overdue_tasks:,} overdue"] if child.overdue_tasks else []
            notes += ["not yet refreshed"] if summary.path in stale else []
            name = f"{summary.title} ({', '.join(notes)})" if notes else summary.title
            text = f"{name} – {phrases.sentence(said.removeprefix(OPEN_ITEM).strip())}"
            lines[summary.id] = Claim(phrases.shortened(text, _CHILD_CHARS), (summary.id,))
    return [lines[summary.id] for summary in children if summary.id in lines]


def _best_first(summary: Source) -> list[str]:
    """Its next task says more than a headline that tells of nothing weighty."""
    lines = summary.text.split("\n")
    story = [line for line in lines if not line.startswith(OPEN_ITEM)]
    next_task = [line for line in lines if line.startswith(OPEN_ITEM)][:1]
    least = Weight.ENDING if _child(summary).overdue_tasks else Weight.MONEY
    return story + next_task if weight(lines[0]) >= least else next_task + story


def _pipeline(rows: list[Source]) -> list[Claim]:
    staged = [(row, phrases.deal(row, with_title=False)) for row in rows if deals.stage(row)]
    return phrases.on_one_line("Pipeline", staged) or [
        phrases.say(row, "Pipeline") for row in rows[:_MOST]
    ]
