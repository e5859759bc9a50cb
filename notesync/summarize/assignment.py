"""Everything that one attempt at a summary needs, so that it can run without the store."""

import datetime as dt
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from notesync.config.kinds import Kind
from notesync.model.calls import Trigger
from notesync.model.records import Record
from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source, sure
from notesync.model.subjects import Subject
from notesync.sources.changes import Edit, diff
from notesync.sources.story import is_bare_task
from notesync.summarize import selection
from notesync.summarize.contract import Contract
from notesync.summarize.previous import Previous
from notesync.summarize.selection import Selection, Unread


class Assignment(Struct, frozen=True):
    subject: Subject
    record: Record  # as it was before the call
    kind: Kind
    sources: list[Source]
    edits: list[Edit]
    previous: Reply | None
    trigger: Trigger
    stale_children: frozenset[str] = frozenset()
    missing_children: int = 0
    today: dt.date = dt.date.min
    me: str = ""  # whose notes they are
    reviewer: str = ""  # the model that checks the draft, if any does
    gets_possible: bool = True  # whether its model can judge the possible sources

    @classmethod
    def of(
        cls,
        subject: Subject,
        record: Record,
        kind: Kind,
        sources: list[Source],
        basis: Sequence[Source],
        previous: Reply | None,
        trigger: Trigger,
    ) -> "Assignment":
        edits = diff(basis, sources) if basis else []
        return cls(subject, record, kind, sources, edits, previous, trigger)

    @property
    def contract(self) -> Contract:
        return Contract.of(self.kind)

    @property
    def readable(self) -> list[Source]:
        return self.sources if self.gets_possible else sure(self.sources)

    @property
    def may_say_nothing(self) -> bool:
        """Whether all that there is to tell may be about something else."""
        told = [s for s in self.readable if not (s.is_properties or self.is_open_item(s))]
        return bool(told) and not sure(told)

    @property
    def has_nothing_to_read(self) -> bool:
        """For a model that gets no possible sources: whether there is nothing else to tell it."""
        if self.gets_possible or self.trigger is Trigger.FORCED:
            return False
        if not self.previous or self.trigger not in (Trigger.SOURCES, Trigger.UPGRADE):
            return not self.record.recorded and all(s.is_properties for s in self.readable)
        cited = {each for claim in self.previous.claims for each in claim.sources}
        changed = [source for edit in self.edits for source in edit if source]
        return bool(changed) and not any(s.is_sure or s.id in cited for s in changed)

    def as_repair(self) -> "Assignment":
        """For a single draft: a line that the reviewer objects to is dropped at once."""
        return replace(self, record=replace(self.record, is_repair=True))

    def is_open_item(self, source: Source) -> bool:
        """Whether it is a task that code states, so that the model need not."""
        return is_bare_task(source) and self.kind.lists_open_items

    def select(self, limit: int = selection.FULL_TOKENS) -> Selection:
        """The sources to send: all that fit in a full pass, and few in an update."""
        story_only, sources = self.kind.lists_open_items, self.readable
        previous = Previous.of(self.previous, sources, self.edits, story_only, bool(self.reviewer))
        # An age-out asks whether the old lines still hold, so it needs what they rest on.
        is_aged = self.trigger is Trigger.AGE_OUT
        needed = previous.news | previous.resend | (previous.cited if is_aged else set())
        wanted, first = dict.fromkeys(needed, 0), needed
        if self.trigger is Trigger.BACKFILL:
            wanted = {**(self.record.unread or {}), **wanted}
        elif self._starts_afresh or not (previous.standing or self.may_say_nothing):
            wanted = dict.fromkeys((source.id for source in sources), 0)
            first = needed | previous.cited
        context = 0 if self.trigger is Trigger.BACKFILL else selection.CONTEXT_TOKENS
        chosen = selection.select(sources, wanted, first, limit, context)
        # Whoever asks for a refresh wants a fresh look, and not the old lines again.
        return replace(chosen, previous=Previous() if self.trigger is Trigger.FORCED else previous)

    @property
    def _starts_afresh(self) -> bool:
        """Whether what was read before counts as unread."""
        record = self.record
        if self.trigger is Trigger.BACKFILL:
            return False
        if self.trigger in (Trigger.FIRST, Trigger.FORCED) or self.subject.is_overview:
            return True
        has_lost_story = record.tainted or not (self.previous or self.may_say_nothing)
        has_new_model = record.is_sure_only and self.gets_possible
        return record.unread is None or has_lost_story or has_new_model

    def unread_after(self, chosen: Selection) -> dict[str, int]:
        """An overview is about the whole, and is made anew each time from what fits."""
        sources, previous = self.readable, chosen.previous
        if self.subject.is_overview:
            return {}
        due: Unread = {**(self.record.unread or {}), **dict.fromkeys(previous.news, 0)}
        if self._starts_afresh:
            due = dict.fromkeys((source.id for source in sources), 0)
        return selection.left_unread(sources, due, chosen)

    def date_of(self, claim: Claim) -> dt.date | None:
        days = (source.date for source in self.sources if source.id in claim.sources)
        return max(filter(None, days), default=None)

    def late_news(self, chosen: Selection) -> set[str]:
        """Of a backfill's sources, those that are later than an old line, and may overturn it."""
        if self.trigger is not Trigger.BACKFILL:
            return set()
        cited = chosen.previous.cited
        days = (source.date for source in self.sources if source.date and source.id in cited)
        earliest = min(days, default=dt.date.max)
        return {source.id for source in chosen.sources if source.date and source.date > earliest}

    def for_review(self, chosen: Selection, lines: Sequence[Claim]) -> Selection:
        """What the new lines cite, and what may have overtaken any line."""
        previous, is_backfill = chosen.previous, self.trigger is Trigger.BACKFILL
        cited = {each for line in lines if line not in previous.standing for each in line.sources}
        days = (source.date or dt.date.min for source in self.sources if source.id in cited)
        since = min(days, default=dt.date.max)
        later = {source.id for source in chosen.sources if (source.date or since) >= since}
        first = cited | (previous.news & chosen.numbers.keys())
        # Most of a backfill's sources are older than the rest, so the latest take their place.
        wanted = dict.fromkeys(first | (self.late_news(chosen) if is_backfill else later), 0)
        as_sent = {source.id: source for source in chosen.sources}
        sources = [as_sent.get(source.id, source) for source in self.readable]
        shown = selection.select(sources, wanted, first, chosen.limit, chosen.limit * is_backfill)
        cut = {id_: at for id_, at in chosen.cut.items() if id_ in shown.numbers}
        return replace(shown, cut=cut | shown.cut, previous=previous)
