"""Which sources tell of a contact that took place, and on what day.

What a dated note says of a subject is a contact, unless it is a plan, a reminder, a remark on
silence or work done alone. Only English words for those are known.
"""

import datetime as dt
import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from notesync.model.sources import Match, Progress, Source, SourceType
from notesync.notes.dates import date_in, spelled_dates
from notesync.notes.relative_dates import resolve_relative
from notesync.notes.tasks import DECORATION, MARK
from notesync.text import fold, tidy, words

_READ_CHARS = 600  # of a passage: what it is shows in its opening
_LAST_CONTACT_KEYS = frozenset(
    f"last {word}"
    for word in "contact contacted activity touch touched call meeting met spoke seen".split()
)
_BY_NAME = (Match.NAME, Match.TAG, Match.TIE)
_UNDER = (Match.UNDER_HEADING, Match.UNDER_MENTION, Match.UNDER_LEAD_IN)
_NOT_HELD = frozenset("planned scheduled upcoming tentative cancelled canceled postponed".split())


def _any_of(phrases: str) -> str:
    return rf"(?:{'|'.join(phrase.strip() for phrase in phrases.split(','))})\b"


_MEETING = _any_of(
    """call, meeting, mtg, lunch, coffee, dinner, drinks, chat, catch-?up, check-?in, sync, demo,
    workshop, visit, interview, session, kick-?off, review, 1:1, 1-1"""
)
_REACH = _any_of(
    """call, ring, phone, e-?mail, mail, text, message, ping, chase, nudge, contact, ask, tell,
    send, invite, thank, remind, meet, see, visit, reply, answer, write to, talk, speak, follow up,
    follow-up, f/u, reach out, check in, catch up, get back"""
)
_HAPPENED = re.compile(
    r"\b"
    + _any_of(
        """called, rang, phoned, e-?mailed, mailed, texted, messaged, pinged, chased, met, saw,
        spoke, talked, chatted, visited, wrote, replied, answered, said, says, told, asked, sent,
        agreed, confirmed, discussed, signed, caught up, heard from, followed up, went"""
    )
)
_SILENCE = re.compile(
    r"\b"
    + _any_of(
        r"""no (?:reply|answer|response|word|news|contact), nothing (?:back |yet |new )?from,
        (?:not|never|\w+n'?t) (?:yet )?(?:heard|spoken|talked|called|replied|answered|seen|met),
        (?:not|\w+n'?t) (?:call|reach|reply|answer|ring|show|get hold), gone (?:quiet|silent|cold),
        voicemail, no[- ]show, tried (?:to )?(?:call|ring|reach|phon)\w*, forgot to, meant to,
        still waiting, waiting (?:on|for)"""
    )
)
_INTENT = re.compile(
    r"(?:(?:i|we|really|still|also|maybe|probably|so|and|then)\b ?)*+"
    + _any_of(
        """must, should, need, have to, ought to, want to, plan to, planning, going to, will, '?ll,
        gotta, remember, reminder, don'?t forget, note to self, to-? ?do, tbd, agenda, plan,
        tomorrow, next (?:week|month|steps?), idea, thinking, thought about, wonder, wondering,
        prep, prepare, prepped, prepared, preparing, draft, drafted, drafting, schedule, book,
        arrange, set up"""
    )
)
# "Call Tern" is an order to oneself. "Call with Tern" and "Mail from Tern" are records.
_ORDER = re.compile(rf"{_REACH}(?! ?[:(–—-]| (?:w/|(?:with|w|from|notes?|re)\b))|(?:follow|check) ")
_AHEAD = re.compile(
    r"\b"
    + _any_of(
        r"""tomorrow, tmrw?, next (?:week|month|year|mon|tue|wed|thu|fri)\w*, upcoming,
        (?:is|are) (?:booked|planned|scheduled), (?:booked|planned|scheduled) for"""
    )
)
_PLAN_HEADING = re.compile(
    _any_of(
        """to-? ?dos?, to (?:call|contact|chase), tasks, plans?, reminders?, tomorrow, upcoming,
        next (?:week|month), agenda, prep, ideas?, someday, backlog, goals, waiting"""
    )
)
MEETING = re.compile(rf"\b{_MEETING}")
_EXCHANGE = re.compile(rf"\b(?:{_MEETING}|{_REACH})")
_DEADLINE = re.compile(r"\b(?:by|until|before|due)\b")
CLAUSE_END = re.compile(r"(?:[.!?;:]|,(?! \d)) | [-–—] |\n")
_LEADING = re.compile(r"[\W\d_]*+(?:[ap]m\b\W*+)?")  # bullets, emphasis and a time of day


def contacts(
    sources: Sequence[Source], subjects: Container[str] = ()
) -> Iterator[tuple[dt.date, Source]]:
    """Each contact with its day, newest first. Those of notes dated ahead are among them.

    The date of one of the `subjects`' own notes says when it was made, and is no contact.
    """
    by_path = groupby(sorted(sources, key=attrgetter("path")), attrgetter("path"))
    files = {path: list(group) for path, group in by_path}
    stated = [(day, source, True) for source in sources if (day := _stated_day(source))]
    dated = [(day, source, False) for source in sources if (day := _day(source, subjects))]
    notes: dict[str, _Note] = {}
    for day, source, is_stated in sorted(stated + dated, key=lambda each: each[0], reverse=True):
        if source.path not in notes:
            notes[source.path] = _Note(files[source.path])
        if is_stated or notes[source.path].tells_of_contact(source, day):
            yield day, source


def task_words(task: Source) -> str:
    """Its first line, without its box, dates and priority."""
    line = task.text[:_READ_CHARS].partition("\n")[0]
    mark = MARK.match(line)
    return tidy(DECORATION.sub("", line[mark.end() if mark else 0 :]))


def is_last_contact(key: str) -> bool:
    """Whether a property or column is like "Last contacted" or "last_activity_date"."""
    return key[:4].lower() == "last" and " ".join(words(key)[:2]) in _LAST_CONTACT_KEYS


def _stated_day(source: Source) -> dt.date | None:
    days = [date_in(value) for key, value in source.cells if is_last_contact(key)]
    return max(filter(None, days), default=None)


def _day(source: Source, subjects: Container[str]) -> dt.date | None:
    if source.task and source.task.done:
        return source.task.done
    is_standing = source.via.match is Match.OWN or source.path in subjects
    return None if is_standing and not source.dates_itself else source.date


class _Note:
    """What one file says of the subject."""

    def __init__(self, sources: list[Source]) -> None:
        self._has_body = not all(source.is_properties for source in sources)
        self._is_called_off = any(
            source.is_properties and fold(source.cell("status")) in _NOT_HELD for source in sources
        )
        self._not_done = {
            source.text.partition("\n")[0]
            for source in sources
            if source.task and source.task.progress is not Progress.DONE
        }

    def tells_of_contact(self, source: Source, day: dt.date) -> bool:
        if self._is_called_off or not self._not_done.isdisjoint(source.above):
            return False
        if source.task and source.task.progress is Progress.DONE:
            text = _opening(task_words(source))
            is_exchange = _EXCHANGE.match(text) or _HAPPENED.search(text)
            if is_exchange and not _SILENCE.search(text):
                return True
            if day != source.date:
                return False
        if source.is_properties:
            return not self._has_body  # or else the body tells whether the meeting was held
        above = [_opening(line) for line in source.above]
        if any(map(_PLAN_HEADING.match, (_opening(source.title), *above))):
            return False
        if any(_is_plan(line, day) for line in above if _EXCHANGE.search(line)):
            return False
        # What is noted under "Call with Tern" shows that there was one, even if it is a task.
        if source.via.match in _UNDER and any(map(MEETING.match, above)):
            return True
        if source.task or source.type is SourceType.SUMMARY:
            return False
        return not all(_is_plan(clause, day) for clause in _clauses_about(source))


def _opening(text: str) -> str:
    text = fold(text[:_READ_CHARS])
    leading = _LEADING.match(text)
    return text[leading.end() :] if leading else text


def _clauses_about(source: Source) -> list[str]:
    """The clauses that name the subject. One that only labels the next goes with it."""
    text = fold(source.text[:_READ_CHARS])
    clauses = [clause for clause in CLAUSE_END.split(text) if _opening(clause)] or [text]
    name = fold(source.via.detail.strip('"')) if source.via.match in _BY_NAME else ""
    naming = [n for n, each in enumerate(clauses) if "[[" in each or (name and name in each)]
    if _INTENT.fullmatch(_opening(clauses[0])) or not naming:
        return [_opening(clauses[0])]
    told = [n + 1 if _is_label(clauses[n], name) and n + 1 < len(clauses) else n for n in naming]
    return [_opening(clauses[n]) for n in told]


def _is_label(clause: str, name: str) -> bool:
    """As in "[[Tern]]: must call"."""
    bare = clause.strip("*_- ")
    return bare == name or (bare.rfind("[[") == 0 and bare.endswith("]]"))


def _is_plan(clause: str, day: dt.date) -> bool:
    if _SILENCE.search(clause) or _INTENT.match(clause):
        return True
    if _HAPPENED.search(clause):
        return False
    if _ORDER.match(clause):
        return True
    return bool(MEETING.search(clause)) and bool(_AHEAD.search(clause) or announced(clause, day))


def announced(clause: str, written: dt.date) -> dt.date | None:
    """The later day on which a clause says that there will be a meeting."""
    if not MEETING.search(fold(clause)) or _DEADLINE.search(fold(clause)):
        return None
    return max((day for day in days_in(clause, written) if day > written), default=None)


def days_in(text: str, written: dt.date | None) -> Iterator[dt.date]:
    """The days that a text certainly means: "2031-03-04", and if it is dated also "by Friday"."""
    yield from (spelled.date for spelled in spelled_dates(text) if spelled.date)
    for relative in resolve_relative(text, written) if written else ():
        if relative.date and relative.length == 1:
            yield relative.date
