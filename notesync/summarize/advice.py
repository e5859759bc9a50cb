"""What the model is told to do with the old lines. Each sentence is sent only where it applies."""

from collections.abc import Collection, Iterator

from notesync.model.calls import Trigger
from notesync.summarize.assignment import Assignment
from notesync.summarize.selection import Selection

_NEWS = "The news is in source {}. Keep each old line that it does not overturn."
_POSSIBLE_NEWS = "Source {} is new, and is news if it is about the subject."
_RETELL = "A line from source {} was removed as out of date. Tell what holds now."
_FINISHED = "Task {} is closed now. Rewrite an old line that this settles, citing the task too."
_UNREAD = (
    "These sources did not fit into earlier prompts. One may overturn an old line of an earlier "
    "date, and never a later one. Later notes may have settled what they leave open, so add only "
    "what lasts, such as terms, standing rules and who is who."
)
_IN_PART = 'To reword an old line, or save a part of it, write a point with the source "old N".'
_ROOM = (
    "If there is no room for all, drop what is finished or routine first. Keep open matters, "
    "risks, coming dates and standing terms, however old, and join related ones in one point."
)
_KEEP_ALL = 'reply {{"points":[],"keep":{},"headline":1}}'
_NO_NEWS = "There is no news. Unless an old line is untrue now, "
_IF_NO_NEWS = "If there is no news of the subject, and every old line still holds, "
_AGED = (
    "No source is new. Keep every old line, unless today's date has overtaken it: then say that "
    "the day has passed, or that nothing was noted since."
)


def on_old_lines(assignment: Assignment, chosen: Selection) -> Iterator[str]:
    previous, is_overview = chosen.previous, assignment.subject.is_overview
    if not previous.standing:
        return

    def numbers(ids: Collection[str]) -> str:
        return ", ".join(str(n) for id_, n in chosen.numbers.items() if id_ in ids)

    tasks = {source.id for source in chosen.sources if assignment.is_open_item(source)}
    possible = {source.id for source in chosen.sources if not source.is_sure}
    closed = {s.id for s in chosen.sources if s.task and not s.task.open and s.is_sure}
    news = "" if is_overview else numbers(previous.news - tasks - closed - possible)
    maybe, lost = numbers(previous.news & possible), numbers(previous.resend - tasks)
    finished, is_backfill = numbers(closed & previous.news), assignment.trigger is Trigger.BACKFILL
    said = {_NEWS: news, _POSSIBLE_NEWS: maybe, _RETELL: lost, _FINISHED: finished}
    yield from (sentence.format(which) for sentence, which in said.items() if which)
    if is_backfill:
        yield _UNREAD
    if not previous.cited <= chosen.numbers.keys():
        yield _IN_PART
    is_crowded = len(previous.standing) + len(previous.gone) >= assignment.contract.max_points
    if is_crowded and (news or maybe or is_backfill or is_overview):
        yield _ROOM
    if assignment.trigger is Trigger.AGE_OUT:
        yield _AGED
    elif not (news or lost or is_backfill or is_overview or assignment.record.fix):
        old = ",".join(map(str, range(1, len(previous.standing) + 1)))
        yield (_IF_NO_NEWS if maybe else _NO_NEWS) + _KEEP_ALL.format(f"[{old}]")
