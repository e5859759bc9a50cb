"""The sources that have been found in one file, and who else they reach through a tie."""

import datetime as dt
from collections.abc import Container

from msgspec import Struct
from msgspec.structs import replace

from notesync.config.settings import Settings
from notesync.model.sources import Cells, Doubt, Match, Progress, Source, SourceType, Task, Via
from notesync.notes import links
from notesync.notes.dates import date_in, opens_with_date
from notesync.notes.tasks import is_archive, linked_day, typed_deadline
from notesync.sources import rollover
from notesync.sources.copies import telling_place, wording
from notesync.sources.directory import Directory
from notesync.sources.fingerprint import identified
from notesync.sources.mentions import Mentions, doubted, merged, only_sure, passed_on
from notesync.text import clip

# What the overviews read, whoever it mentions. No path starts with a slash.
AGENDA = "/agenda"
PIPELINE = "/pipeline"
STRANGERS = "/strangers"  # what `suggest` reads

ABOVE_CHARS = 200
_ANY = Via(Match.OVERVIEW)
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
        self.is_diary = False  # its entries are about unrelated things
        self.date: dt.date | None = None  # the note's
        self.is_named_for_date = False
        self.created: dt.date | None = None
        self.written: dt.date | None = None  # the day from which its "by Friday" is counted
        self.sources: dict[str, list[Source]] = {}

    def spelled(self, text: str) -> str:
        # In Logseq a slash is part of a page's name.
        return text if self.settings.editor.logseq else links.without_folders(text)

    def with_ties(self, owners: Mentions, heads: Container[str], is_news: bool) -> Mentions:
        """With their clients: surely, of those that head the entry and share it with no client."""
        clients = self.directory.clients
        if not is_news or clients.keys().isdisjoint(owners):
            return owners
        identities = self.directory.identities
        sure = (identities[s].kind for s in only_sure(owners) if s in identities)
        has_client, tied = "client" in sure, Mentions()
        for subject in sorted(owners.keys() & clients.keys()):
            is_apart = has_client and identities[subject].kind == "person"
            via = passed_on({subject: owners[subject]}, Match.TIE, links.title_of(subject))
            via = via if subject in heads and not is_apart else doubted(via, Doubt.IN_PASSING)
            tied = merged(tied, {c: via[subject] for c in clients[subject] if c != self.path})
        return merged(tied, owners)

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
            if not self.is_named_for_date:  # a `date` property is often that of the first entry
                lines += filter(opens_with_date, reversed(above.parents))
        return next(filter(None, (date_in(line[:40]) for line in lines)), None) if lines else None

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
        made: dict[tuple[object, ...], Source] = {}
        for subject, via in readers.items():
            parents = above.with_lead_ins if via.match in _NEED_THE_LEAD_IN else above.parents
            if via.match is Match.NEARBY:  # it is judged beside the passage that it may continue
                parents, via = (*parents, self.as_parent(via.detail)), replace(via, detail="")
            if not (source := made.get(key := (parents, not via.doubt))):
                place = Above(parents, parents)
                source = made[key] = self._source(kind, line, text, place, task, cells, via)
            is_own = subject == self.path and kind is SourceType.PASSAGE
            if is_own or source.via is not via:
                source = replace(source, type=SourceType.NOTE if is_own else kind, via=via)
            self.sources.setdefault(subject, []).append(source)

    def as_parent(self, text: str) -> str:
        return text and clip(self.spelled(text), ABOVE_CHARS)

    def _source(
        self,
        kind: SourceType,
        line: int,
        text: str,
        above: Above,
        task: Task | None,
        cells: Cells,
        via: Via,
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
            via,
            task=task,
            cells=cells,
            dates_itself=bool(own_date),
        )
        return identified(source)

    def add_stranger(self, name: str, doubt: Doubt, line: int) -> None:
        """Its line is no source, so the state keeps nothing else of it."""
        via = Via(Match.NAME, "", doubt, name)
        source = Source("", SourceType.PASSAGE, self.path, line, name, self.title, via=via)
        self.sources.setdefault(STRANGERS, []).append(identified(source))

    def keep_for_rollover(
        self, owners: Mentions, line: int, text: str, above: Above, task: Task, lead: str
    ) -> None:
        """Of a task that names no subject. Under any other topic, it is not bare."""
        is_bare = self.is_daily and not telling_place(*above.with_lead_ins, lead)
        if owners or is_bare:
            source = self._source(SourceType.TASK, line, text, above, task, (), _ANY)
            if source.date and wording(source):
                kept = self.sources.setdefault(rollover.key_of(source), [])
                kept.append(rollover.with_owners(source, owners))

    def with_agenda(self, readers: Mentions, task: Task) -> Mentions:
        is_listed = task.due or task.progress is Progress.DONE
        if is_listed and any(kind.at for kind in self.settings.kinds.values()):
            return {AGENDA: _ANY} | readers
        return readers
