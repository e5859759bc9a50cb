"""Sources as a prompt shows them. What neighbours have in common is said once."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from notesync.model.sources import Match, Source
from notesync.notes import links
from notesync.sources.difference import around_difference
from notesync.summarize.assignment import Assignment
from notesync.summarize.checks.shorthand import in_words
from notesync.summarize.selection import Selection
from notesync.text import clip, count, tidy

_Tag = tuple[dict[str, object], str]  # attributes and text

_SHARED = (("note", "date"), ("under",))  # from the outermost group inwards
_WEEKDAYS = "Mon Tue Wed Thu Fri Sat Sun".split()  # in any locale
_WEB_ADDRESS = re.compile(r"\(?https?://\S+")  # in the lines above a source, it tells nothing
_MOST_RESOLVED = 6
_CONTEXT_CHARS = 200
_EARLIER_CHARS = 400


def tagged(name: str, text: str) -> str:
    return f"<{name}>{as_data(text)}</{name}>"


def as_data(text: str) -> str:
    return escape(text, quote=False)


def with_weekday(date: dt.date) -> str:
    return f"{_WEEKDAYS[date.weekday()]} {date}"


def sources_part(assignment: Assignment, chosen: Selection) -> str:
    tags = [_tag(source, n, assignment, chosen) for n, source in enumerate(chosen.sources, 1)]
    gaps = (tagged("omitted", gap) for gap in _gaps(assignment, chosen))
    return "\n".join((*_grouped(tags, _SHARED), *gaps))


def _gaps(assignment: Assignment, chosen: Selection) -> Iterator[str]:
    """Declared as ours, so that nobody takes a cut input for a thin one."""
    if chosen.left_out:
        yield f"We left out {count(chosen.left_out, 'source')} for length."
    if chosen.cut:
        yield "We shortened the sources marked cut."
    if assignment.stale_children:
        yield "Summaries marked stale have not caught up with their notes."
    if assignment.missing_children:
        yield f"{count(assignment.missing_children, 'summary', 'summaries')} could not be given."


def _grouped(tags: list[_Tag], levels: Sequence[Sequence[str]]) -> Iterator[str]:
    if not levels:
        yield from (f"<source {_shown(each)}>{as_data(text)}</source>" for each, text in tags)
        return
    for shared, run in groupby(tags, lambda tag: {key: tag[0][key] for key in levels[0]}):
        members = list(run)
        if len(members) > 1 and any(shared.values()):
            yield f"<group {_shown(shared)}>"
            rest = [(each | dict.fromkeys(shared), text) for each, text in members]
            yield from _grouped(rest, levels[1:])
            yield "</group>"
        else:
            yield from _grouped(members, levels[1:])


def _shown(attributes: dict[str, object]) -> str:
    given = {key: as_data(str(value)) for key, value in attributes.items() if value}
    return " ".join('{}="{}"'.format(key, v.replace('"', "&quot;")) for key, v in given.items())


def _tag(source: Source, number: int, assignment: Assignment, chosen: Selection) -> _Tag:
    task, previous = source.task, chosen.previous
    text = links.unlinked(source.text)
    title = source.title.removeprefix(str(source.date)).strip(" -_")
    above = [tidy(_WEB_ADDRESS.sub("", links.unlinked(line))) for line in source.above]
    was = links.unlinked(previous.before.get(source.id, "") if previous.standing else "")
    attributes: dict[str, object] = {
        "id": number,
        "note": source.path != assignment.subject.path and title,
        "date": source.date and with_weekday(source.date),
        "under": " > ".join(clip(line, _CONTEXT_CHARS) for line in above if line != source.title),
        "through": source.via.match is Match.TIE and source.via.detail,
        "possible": not source.is_sure and (source.via.clue or "yes"),
        "state": task and task.progress,
        "due": task and task.due,
        "flag": source.flag_in_words,
        "where": source.date
        and not (task and task.due)
        and "; ".join(_resolved(text, source.date)),
        "new": bool(previous.standing) and source.id in previous.news and "yes",
        "was": was and around_difference(was, text, _EARLIER_CHARS)[0],
        "cut": source.id in chosen.cut and "yes",
        "stale": source.path in assignment.stale_children and "yes",
    }
    return attributes, text


def _resolved(text: str, written: dt.date) -> list[str]:
    """Such as "this Friday = 2031-03-07". A bare weekday may be any, or every week's."""
    meanings = (
        f"{said} = {'from ' if relative.length > 1 else ''}{relative.date}"
        for said, relative in in_words(text, written)
        if relative.date not in (None, written)
    )
    return list(dict.fromkeys(meanings))[:_MOST_RESOLVED]
