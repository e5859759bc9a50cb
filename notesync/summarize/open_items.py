"""The open items: the part of a summary that code states, so that it cannot be false."""

import datetime as dt
from typing import NamedTuple

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Flag, Progress, Source, sure
from notesync.notes.block import OPEN_ITEM
from notesync.sources.story import reply_of, story_of
from notesync.summarize.assignment import Assignment
from notesync.summarize.digest.phrases import wording
from notesync.summarize.languages import TELLING_WORDS
from notesync.text import words

MOST_LISTED = 3


class _Language(NamedTuple):
    names: str  # as the `language` setting may give it
    due: str
    overdue: str
    started: str
    waiting: str
    more: str
    total: str


_LANGUAGES = [
    _Language(*row.split("|"))
    for row in (
        "english en|due|overdue since|in progress|waiting|and {} more|Open tasks: {}",
        "german deutsch de|fällig am|überfällig seit"
        "|in Arbeit|wartet|und {} weitere|Offene Aufgaben: {}",
        "french français fr|pour le|en retard depuis le|en cours"
        "|en attente|et {} de plus|Tâches ouvertes : {}",
        "spanish español es|para el|vencida desde el|en curso"
        "|en espera|y {} más|Tareas abiertas: {}",
        "italian italiano it|entro il|scaduta dal|in corso"
        "|in attesa|e altre {}|Attività aperte: {}",
        "dutch nederlands nl|uiterlijk|te laat sinds|bezig|wacht|en nog {}|Open taken: {}",
        "portuguese português pt|até|em atraso desde|em curso"
        "|em espera|e mais {}|Tarefas abertas: {}",
    )
]
_SIGNS_ONLY = _Language("", "→", "⚠", "▶", "⏸", "+{}", "{}")


def shown(reply: Reply, assignment: Assignment, is_digest: bool = False) -> Reply:
    """What the block says: the reply's story, and then the open items."""
    if assignment.kind.at and reply.headline.text:  # a brief may be read days later
        dated = f"{assignment.today}: {reply.headline.text}"
        return Reply(Claim(dated, reply.headline.sources), reply.points)
    if not assignment.kind.lists_open_items:
        return reply
    story = story_of(reply, assignment.sources)
    return reply_of([*story.claims, *open_items(assignment, story.text, is_digest)])


def open_items(assignment: Assignment, story: str, is_digest: bool) -> list[Claim]:
    """The next few tasks, and a count of the rest. With no story, a count of all leads them."""
    tasks = [source for source in sure(assignment.sources) if source.task and source.task.open]
    tasks.sort(key=_soonest_then_newest)
    listed = tasks
    if is_digest:  # it is worth its room only for what the note does not show already
        listed = [task for task in tasks if task.path != assignment.subject.path or task.flag]
    if not listed:
        return []
    listed = listed[:MOST_LISTED] if assignment.kind.max_points else []
    language = _language(assignment.kind.language, story or " ".join(s.text for s in listed))
    items = [_item(task, language) for task in listed]
    if not story:
        return [Claim(f"{OPEN_ITEM} {language.total.format(f'{len(tasks):,}')}", ()), *items]
    if items and (rest := len(tasks) - len(items)):
        items.append(Claim(f"{OPEN_ITEM} {language.more.format(f'{rest:,}')}", ()))
    return items


def _soonest_then_newest(source: Source) -> tuple[dt.date, int]:
    due = source.task and source.task.due
    return due or dt.date.max, -(source.date or dt.date.min).toordinal()


def _item(source: Source, language: _Language) -> Claim:
    task, parts = source.task, [f"{OPEN_ITEM} {wording(source).rstrip('.')}"]
    assert task
    if task.progress is Progress.STARTED:
        parts.append(language.started)
    if task.waiting:
        parts.append(language.waiting)
    if task.due:
        parts.append(
            f"{language.overdue if source.flag is Flag.OVERDUE else language.due} {task.due}"
        )
    return Claim(" · ".join(parts), (source.id,))


def _language(setting: str, text: str) -> _Language:
    """The one that is set, or else the one that the summary is written in."""
    if named := set(words(setting)):
        return next((each for each in _LANGUAGES if named & set(each.names.split())), _SIGNS_ONLY)
    said = words(text)

    def share(language: _Language) -> int:
        return sum(map(set(TELLING_WORDS[language.names.split()[0]].split()).__contains__, said))

    best = max(_LANGUAGES, key=share)
    is_plain = sum(map(str.isascii, said)) >= 0.9 * len(said)
    return best if share(best) > len(said) / 20 else _LANGUAGES[0] if is_plain else _SIGNS_ONLY
