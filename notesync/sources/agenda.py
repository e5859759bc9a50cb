"""The sources of the morning brief and the weekly review, picked from everyone else's."""

import datetime as dt
from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from notesync.model.sources import Flag, Progress, Seen, Source, SourceType
from notesync.model.subjects import Subject
from notesync.sources.fingerprint import flagged
from notesync.text import fold, short_hash
from notesync.words import (
    CLIENT_KEYS,
    DEAL_KEYS,
    STAGE_KEYS,
)

QUIET_AFTER = dt.timedelta(days=14)
STALLED_AFTER = dt.timedelta(days=7)
_NAME_COLUMNS = (*CLIENT_KEYS, *DEAL_KEYS, "name")


class Agenda(Struct, dict=True):
    today: dt.date
    since: dt.date  # the day of the run before
    before: Seen | None  # what that run saw
    subjects: list[tuple[Subject, list[Source]]]
    changed_on: Mapping[str, dt.date]  # when each subject's sources were last seen to change
    tasks: list[Source]
    pipeline: list[Source]

    def seen(self) -> Seen:
        stages = {_row_key(row): _stage(row) for row in self.pipeline}
        return Seen(frozenset(self._everything), stages)

    def brief(self) -> list[Source]:
        picked: dict[str, Source] = {}
        for source in self.tasks:
            if (
                source.task
                and source.task.open
                and source.task.due
                and source.task.due <= self.today
            ):
                flag = Flag.DUE_TODAY if source.task.due == self.today else Flag.OVERDUE
                picked[source.id] = flagged(source, flag)
        for source in self._moved():
            picked.setdefault(source.id, self._flagged_as_moved(source))
        return [*picked.values(), *self._silent("client", Flag.QUIET)]

    def weekly_review(self) -> list[Source]:
        picked = []
        for source in self._moved():
            if source.task and source.task.progress is Progress.DONE:
                picked.append(flagged(source, Flag.FINISHED))
            elif source.type is SourceType.ROW:
                picked.append(self._flagged_as_moved(source))
        limit = self.today - STALLED_AFTER
        late = [s for s in self.tasks if s.task and s.task.open and (s.task.due or limit) < limit]
        picked += [flagged(source, Flag.STALLED) for source in late]
        return [
            *picked,
            *self._silent("project", Flag.STALLED),
            *self._silent("client", Flag.STALLED),
        ]

    @cached_property
    def _everything(self) -> dict[str, Source]:
        of_subjects = (source for _, sources in self.subjects for source in sources)
        return {source.id: source for source in (*of_subjects, *self.tasks, *self.pipeline)}

    def _moved(self) -> Iterator[Source]:
        for source in self._everything.values():
            date = (source.task and source.task.done) or source.date
            if self.before is None:
                # With no run to compare with, only a date can show that something is recent.
                if date and self.since <= date <= self.today and not source.is_properties:
                    yield source
            elif source.id not in self.before.ids:
                # An old passage can become a source through a new alias, and is no news.
                is_old = date and date < self.since - STALLED_AFTER
                if not is_old or (source.task and not source.task.done and not source.task.open):
                    yield source

    def _flagged_as_moved(self, source: Source) -> Source:
        was = self.before.stages.get(_row_key(source), "") if self.before and source.cells else ""
        return flagged(source, Flag.MOVED, moved_from=was if was != _stage(source) else "")

    def _silent(self, kind: str, flag: Flag) -> Iterator[Source]:
        """For each active subject with no recent news, the last news that it had."""
        for subject, sources in self.subjects:
            if subject.kind != kind or subject.status != "active":
                continue
            dated = [s for s in sources if s.date and s.date <= self.today and not s.is_properties]
            last = max(dated, key=lambda source: (source.date, source.id), default=None)
            if last and last.date:
                heard = max(last.date, self.changed_on.get(subject.path, dt.date.min))
                if self.today - heard >= QUIET_AFTER:
                    yield flagged(last, flag, silent=subject.title)


def _stage(row: Source) -> str:
    return row.cell(*STAGE_KEYS, "status")


def _row_key(row: Source) -> str:
    names = [value for column, value in sorted(row.cells) if column.lower() in _NAME_COLUMNS]
    return short_hash(fold("\n".join([row.title, *(names or [row.cells[0][1]])])))
