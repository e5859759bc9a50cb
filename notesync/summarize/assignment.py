"""Everything that one attempt at a summary needs, so that it can run without the store."""

import datetime as dt
from collections.abc import Sequence

from msgspec import Struct

from notesync.config.kinds import Kind
from notesync.model.calls import Trigger
from notesync.model.records import Record
from notesync.model.replies import Reply
from notesync.model.sources import Source, sure
from notesync.model.subjects import Subject
from notesync.sources.changes import Edit, diff
from notesync.sources.story import is_bare_task
from notesync.summarize import selection
from notesync.summarize.contract import Contract
from notesync.summarize.previous import Previous
from notesync.summarize.selection import Selection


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
    def may_say_nothing(self) -> bool:
        """Whether all that there is to tell may be about something else."""
        told = [s for s in self.sources if not (s.is_properties or self.is_open_item(s))]
        return bool(told) and not sure(told)

    def is_open_item(self, source: Source) -> bool:
        """Whether it is a task that code states, so that the model need not."""
        return is_bare_task(source) and self.kind.lists_open_items

    def select(self, limit: int = selection.FULL_TOKENS) -> Selection:
        """The sources to send: many in a full pass, and few in an update."""
        # Whoever asks for a refresh wants a fresh look, and not the old lines again.
        reply = None if self.trigger is Trigger.FORCED else self.previous
        story_only = self.kind.lists_open_items
        previous = Previous.of(reply, self.sources, self.edits, story_only)
        full = (
            self.trigger not in (Trigger.SOURCES, Trigger.AGE_OUT)
            or not previous.standing
            or self.subject.is_overview  # it is about the whole, not about what is new
            or self.record.updates + 1 >= selection.FULL_EVERY
        )
        is_aged = self.trigger is Trigger.AGE_OUT
        return selection.select(self.sources, previous, limit, full, is_aged, story_only)
