"""What the model is told to do with the old lines. Each sentence is sent only where it applies."""

import datetime as dt
from collections.abc import Collection, Iterator

from notesync.model.calls import Trigger
from notesync.summarize.assignment import Assignment
from notesync.summarize.checks.clauses import Clause
from notesync.summarize.selection import Selection

_NEWS = "The news is in source {}. Of the old lines {}, keep all that it does not overturn."
_NEWS_WITHOUT_ROOM = "The news is in source {}. Keep no old line that it overturns."
_ROOM = (
    "Only {} lines fit, new and kept together, so list keep by weight: unanswered questions, risks "
    "and coming dates first, however old, and finished things last."
)
_RETELL = "A line from source {} was removed as out of date. Tell what holds now."
_CORRECTED = "Source {} corrects an older note, so it makes a point and not the headline."
_FINISHED = "Task {} is closed now. Rewrite an old line that this settles, citing the task too."
_IN_PART = 'To save the true part of a line, write it as a point with the source "old N".'
_LAPSED = "A date in old line {} has passed. Tell it as past, or drop it."
_LEFT_OUT = "Add any open matter of the sources that no old line has."
_POSSIBLE_NEWS = "Source {} is new, and is news if it is about the subject."
_NO_NEWS = "There is no news. Unless an old line is untrue now, "
_UNLESS = "If it is not, "
_KEEP_ALL = 'reply {{"points":[],"keep":{},"headline":1}}'
_AGED = (
    "No source is new. Keep every old line, unless today's date has overtaken it: then say that "
    "the day has passed, or that nothing was noted since."
)
_LONGEST_SILENCE = 366  # days


def on_old_lines(assignment: Assignment, chosen: Selection) -> Iterator[str]:
    previous, is_overview = chosen.previous, assignment.subject.is_overview
    if not previous.standing:
        return

    def numbers(ids: Collection[str]) -> str:
        return ", ".join(str(n) for id_, n in chosen.numbers.items() if id_ in ids)

    old = str(list(range(1, len(previous.standing) + 1))).replace(" ", "")
    tasks = {source.id for source in chosen.sources if assignment.is_open_item(source)}
    closed = {source.id for source in chosen.sources if source.task and not source.task.open}
    possible = {source.id for source in chosen.sources if not source.is_sure}
    told = previous.news - tasks - closed - previous.corrected - possible
    news, maybe = "" if is_overview else numbers(told), numbers(previous.news & possible)
    lost, corrected = numbers(previous.resend - tasks), numbers(previous.corrected - tasks)
    finished, lapsed = numbers((closed - possible) & previous.news), _lapsed(assignment, chosen)
    room = assignment.contract.max_points + 1
    is_crowded = len(previous.lines) + 1 >= room and bool(news or is_overview)
    if news:
        yield _NEWS_WITHOUT_ROOM.format(news) if is_crowded else _NEWS.format(news, old)
    for sentence, which in (
        (_POSSIBLE_NEWS, maybe),
        (_RETELL, lost),
        (_CORRECTED, corrected),
        (_FINISHED, finished),
        (_LAPSED, lapsed),
    ):
        if which:
            yield sentence.format(which)
    if (news or maybe or finished or lapsed) and not previous.cited <= chosen.numbers.keys():
        yield _IN_PART
    if is_crowded:
        yield _ROOM.format(room)
        if chosen.full:
            yield _LEFT_OUT
    if assignment.trigger is Trigger.AGE_OUT:
        yield _AGED
    elif not (news or lost or corrected or lapsed or is_overview):
        yield (_UNLESS if maybe else _NO_NEWS) + _KEEP_ALL.format(old)


def _lapsed(assignment: Assignment, chosen: Selection) -> str:
    """The old lines that look ahead to a day, or a month, that has ended since the last call."""
    if not assignment.record.verified_at:
        return ""
    today, one_day = assignment.today, dt.timedelta(1)
    silence = (today - dt.date.fromtimestamp(assignment.record.verified_at)).days
    passed = [today - one_day * back for back in range(1, min(silence, _LONGEST_SILENCE) + 1)]
    written = {source.id: source.date or dt.date.min for source in assignment.sources}
    lapsed = []
    for number, line in enumerate(chosen.previous.standing, 1):
        days = [day for day in passed if day > max(written[source] for source in line.sources)]
        ended = {(day.month, day.day) for day in days}
        ended |= {(day.month, 0) for day in days if (day + one_day).day == 1}
        if not ended.isdisjoint(Clause(line.text).figures):
            lapsed.append(str(number))
    return ", ".join(lapsed)
