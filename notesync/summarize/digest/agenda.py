"""The digests of the morning brief and the weekly review."""

import datetime as dt
from collections.abc import Iterable

from notesync.model.replies import Claim
from notesync.model.sources import Flag, Progress, Source, SourceType
from notesync.sources import deals
from notesync.summarize.assignment import Assignment
from notesync.summarize.digest import news, phrases
from notesync.summarize.digest.phrases import Groups, by_date, by_due, on_one_line
from notesync.summarize.digest.weight import Weight

_MOST = 30  # of each group: no contract has room for more
_COUNTED = (
    Flag.OVERDUE,
    Flag.DUE_TODAY,
    Flag.COMING,
    Flag.FINISHED,
    Flag.MOVED,
    Flag.QUIET,
    Flag.STALLED,
)


def agenda(assignment: Assignment) -> tuple[Claim, Groups]:
    flagged = {flag: [s for s in assignment.sources if s.flag is flag] for flag in Flag}
    parts = [f"{len(flagged[flag]):,} {flag}" for flag in _COUNTED if flagged[flag]]
    headline = Claim(f"{', '.join(parts) or 'Nothing is due'}.", (assignment.sources[0].id,))
    moved, stalled = flagged[Flag.MOVED], flagged[Flag.STALLED]
    late = [source for source in stalled if source.task and not source.silent]
    silent = [source for source in stalled if source.silent or not source.task]
    short = [
        _ticked_and_new(moved),
        on_one_line("Next steps", [(row, _step(row)) for row in flagged[Flag.NEXT_STEP]]),
        _silence(flagged[Flag.QUIET], "Gone quiet") + _silence(silent, "No news"),
    ]
    overdue = [_task(source, "Overdue") for source in _worded(by_due(flagged[Flag.OVERDUE]))]
    told = _moved([source for source in moved if not source.task or news.is_prose(source)])
    # What is coming gets the room that is left once each other group has had its first turns.
    taken = sum(map(len, short)) + len(overdue[:2]) + len(told[:2])
    room = max(assignment.kind.max_points - taken, 3)
    return headline, [
        overdue[: max(room - len(flagged[Flag.DUE_TODAY] + flagged[Flag.COMING]), 0) + 2],
        *([claim] for claim in _ahead(flagged[Flag.DUE_TODAY] + flagged[Flag.COMING], room)),
        [_line(source, "Finished") for source in _worded(by_date(flagged[Flag.FINISHED]))],
        told,
        [_task(source, "Stalled") for source in _worded(by_due(late))],
        *short,
    ]


def _worded(sources: Iterable[Source]) -> list[Source]:
    return [source for source in list(sources)[:_MOST] if phrases.wording(source)]


def _named(source: Source, text: str) -> str:
    return f"{source.about} – {text}" if source.about else text


def _what(source: Source) -> str:
    return _named(source, phrases.undated(phrases.wording(source)))


def _line(source: Source, label: str) -> Claim:
    return Claim(f"{label}: {phrases.sentence(_what(source))}", (source.id,))


def _task(source: Source, label: str) -> Claim:
    if source.type is SourceType.ROW:
        return Claim(f"{label}: {_step(source)}.", (source.id,))
    due = f", due {source.task.due}" if source.task and source.task.due else ""
    text = _named(source, phrases.wording(source).rstrip("."))
    return Claim(f"{label}: {text}{due}.", (source.id,))


def _ahead(sources: list[Source], room: int) -> list[Claim]:
    """In order of their days. Where room is short, a meeting or a renewal outranks a task."""

    def day(source: Source) -> dt.date:
        return source.falls_on or dt.date.min  # a task that is due today has none

    others = sorted((s for s in sources if not s.task), key=day)
    tasks = sorted((s for s in sources if s.task), key=day)
    lines = room if len(sources) <= room else room - 1  # the last line then has the rest
    for_others = max(lines - len(tasks), lines - lines // 3)
    ranked = [s for s in (*others[:for_others], *tasks, *others[for_others:]) if phrases.wording(s)]
    rest = sorted(ranked[lines:], key=lambda source: (bool(source.task), day(source)))
    return [
        *(_line(source, _when(source)) for source in sorted(ranked[:lines], key=day)),
        *on_one_line("Also", [(s, f"{_what(s).rstrip('.')} ({_when(s)})") for s in rest]),
    ]


def _when(source: Source) -> str:
    return f"{source.falls_on:%a} {source.falls_on}" if source.falls_on else "Due today"


def _moved(sources: list[Source]) -> list[Claim]:
    def importance(source: Source) -> Weight:
        return max(news.weight_of(source), Weight.RISK if source.moved_from else Weight.LABEL)

    claims = []
    for source in sorted(by_date(sources), key=importance, reverse=True)[:_MOST]:
        if source.type is SourceType.ROW:
            claims.append(_line(source, source.flag_in_words[0].upper() + source.flag_in_words[1:]))
        elif importance(source) is not Weight.LABEL and news.says_something(source):
            parts = (str(source.date or ""), _named(source, phrases.telling(source)))
            claims.append(Claim(phrases.sentence(": ".join(filter(None, parts))), (source.id,)))
    return claims


def _ticked_and_new(moved: list[Source]) -> list[Claim]:
    labels = {Progress.DONE: "Done", Progress.CANCELLED: "Cancelled"}
    tasks: dict[str, list[tuple[Source, str]]] = {}
    for source in by_date(moved):
        if source.task and not news.is_prose(source):
            said = _named(source, phrases.wording(source).rstrip("."))
            tasks.setdefault(labels.get(source.task.progress, "New"), []).append((source, said))
    return [claim for label in sorted(tasks) for claim in on_one_line(label, tasks[label])]


def _step(row: Source) -> str:
    return " – ".join(filter(None, (deals.name(row), deals.next_step(row).rstrip("."))))


def _silence(sources: list[Source], label: str) -> list[Claim]:
    """Whoever fell silent last comes first, being the likeliest to have been forgotten."""
    heard = [(s, f"{s.silent} since {s.date}") for s in by_date(sources) if s.silent]
    never = [(s, f"{s.title} (no contact on record)") for s in sources if not s.silent]
    return on_one_line(label, heard + never)
