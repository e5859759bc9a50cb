"""The sources that have been found in one file, and who else they reach through a tie."""

import datetime as dt

from msgspec import Struct
from msgspec.structs import replace

from notesync.config.settings import Settings
from notesync.model.sources import Cells, Match, Progress, Source, SourceType, Task, Via
from notesync.notes import links
from notesync.notes.dates import date_in
from notesync.notes.tasks import is_archive, linked_day, typed_deadline
from notesync.sources import rollover
from notesync.sources.copies import telling_place, wording
from notesync.sources.directory import Directory, Mentions
from notesync.sources.fingerprint import source_id

# What the overviews read, whoever it mentions. No path starts with a slash.
AGENDA = "/agenda"
PIPELINE = "/pipeline"

_NEED_THE_LEAD_IN = (Match.UNDER_LEAD_IN, Match.FOOTNOTE, Match.TIE)


class Above(Struct, frozen=True):
    """The headings and parents of a passage."""

    parents: tuple[str, ...] = ()
    with_lead_ins: tuple[str, ...] = ()  # for a subject that has the passage only through one

    def under(self, parent: str) -> "Above":
        return Above((*self.parents, parent), (*self.with_lead_ins, parent)) if parent else self

    def led_by(self, lead_in: str) -> "Above":
        return Above(self.parents, (*self.with_lead_ins, lead_in)) if lead_in else self


TOP = Above()


class Found:
    def __init__(self, path: str, directory: Directory, settings: Settings) -> None:
        self.path, self.title = path, links.title_of(path)
        self.directory, self.settings = directory, settings
        self.is_subject = path in directory.identities
        self.is_daily = False
        self.date: dt.date | None = None  # the note's
        self.created: dt.date | None = None
        self.written: dt.date | None = None  # the day from which its "by Friday" is counted
        self.sources: dict[str, list[Source]] = {}

    def spelled(self, text: str) -> str:
        # In Logseq a slash is part of a page's name.
        return text if self.settings.editor.logseq else links.without_folders(text)

    def with_ties(self, owners: Mentions, named: Mentions, is_news: bool) -> Mentions:
        """With their clients, unless the passage is about some other client."""
        clients = self.directory.clients
        if not is_news or clients.keys().isdisjoint(owners):
            return owners
        identities = self.directory.identities
        has_client = any(identities[s].kind == "client" for s in owners if s in identities)
        tied = {
            client: Via(Match.TIE, links.title_of(subject))
            for subject in owners
            if subject in clients
            and (
                not has_client
                or (
                    identities[subject].kind != "person"
                    and (subject in named or subject == self.path)
                )
            )
            for client in clients[subject]
            if client != self.path
        }
        return tied | owners

    def is_news(self, text: str, above: Above, task: Task | None) -> bool:
        """What a subject's own note says without a date describes it, and is not passed on."""
        return not self.is_subject or bool(task or self._own_date(text, above))

    def completed(self, task: Task, text: str, above: Above) -> Task:
        """With what only its place can say: which Friday is meant, and whether it is put away."""
        written = self._own_date(text, above) or self.written
        if not task.due and (deadline := typed_deadline(text, written)):
            task = replace(task, due=deadline.day)
        if not task.due and written and (day := linked_day(text)) and day > written:
            task = replace(task, due=day)
        # Daily notes are put away for their age, which says nothing of their tasks.
        folders = () if self.is_daily else self.path.split("/")[:-1]
        if task.open and any(map(is_archive, (*folders, *above.parents))):
            return replace(task, progress=Progress.ARCHIVED)
        return task

    def _own_date(self, text: str, above: Above) -> dt.date | None:
        """In a running log, the date that opens an entry or its heading."""
        opening = [text] if text.lstrip("[")[:1].isdigit() else []
        if not self.date:
            lines = [*opening, *reversed(above.parents)]
        else:
            lines = opening if self.is_subject else []
        return next(filter(None, (date_in(line[:40]) for line in lines)), None)

    def emit(
        self,
        readers: Mentions,
        kind: SourceType,
        line: int,
        text: str,
        above: Above = TOP,
        task: Task | None = None,
        cells: Cells = (),
    ) -> None:
        dated_by_lead_in = Above(above.with_lead_ins, above.with_lead_ins)
        made: dict[bool, Source] = {}
        has_lead_in = len(above.with_lead_ins) > len(above.parents)
        for subject, via in readers.items():
            is_led = has_lead_in and via.match in _NEED_THE_LEAD_IN
            if is_led not in made:
                place = dated_by_lead_in if is_led else above
                made[is_led] = self._source(kind, line, text, place, task, cells)
            own = subject == self.path and kind is SourceType.PASSAGE
            copy = replace(made[is_led], type=SourceType.NOTE if own else kind, via=via)
            self.sources.setdefault(subject, []).append(copy)

    def _source(
        self, kind: SourceType, line: int, text: str, above: Above, task: Task | None, cells: Cells
    ) -> Source:
        own_date = self._own_date(text, above)
        source = Source(
            "",
            kind,
            self.path,
            line,
            text,
            self.title,
            own_date or self.date or self.created,
            above.parents,
            task=task,
            cells=cells,
            dates_itself=bool(own_date),
        )
        return replace(source, id=source_id(source))

    def keep_for_rollover(
        self, owners: Mentions, line: int, text: str, above: Above, task: Task, lead: str
    ) -> None:
        """Of a task that names no subject. Under any other topic, it is not bare."""
        is_bare = self.is_daily and not telling_place(*above.with_lead_ins, lead)
        if owners or is_bare:
            source = self._source(SourceType.TASK, line, text, above, task, ())
            if source.date and wording(source):
                kept = self.sources.setdefault(rollover.key_of(source), [])
                kept.append(rollover.with_owners(source, owners))

    def with_agenda(self, readers: Mentions, task: Task) -> Mentions:
        is_listed = task.due or task.progress is Progress.DONE
        if is_listed and any(kind.at for kind in self.settings.kinds.values()):
            return {AGENDA: Via(Match.OVERVIEW)} | readers
        return readers


def without(mentions: Mentions, others: Mentions) -> Mentions:
    return {subject: how for subject, how in mentions.items() if subject not in others}
