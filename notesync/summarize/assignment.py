"""Everything that one attempt at a summary needs, so that it can run without the store."""

import datetime as dt
from collections.abc import Sequence

from msgspec import Struct

from notesync.config.kinds import Kind
from notesync.model.calls import Trigger
from notesync.model.records import Record
from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.model.subjects import Subject
from notesync.sources.changes import Edit, diff
from notesync.summarize import selection
from notesync.summarize.contract import Contract
from notesync.summarize.selection import Selection
from notesync.text import words
from notesync.words import FUNCTION_WORDS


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
    def new(self) -> set[str]:
        return {after.id for _, after in self.edits if after}

    @property
    def gone_claims(self) -> list[Claim]:
        """What the previous summary said on the strength of words that are no more."""
        claims = self.previous.claims if self.previous else ()
        alive = {source.id for source in self.sources}
        edited = {old.id: (old, new) for old, new in self.edits if old and new}

        def stands(claim: Claim, cited: str) -> bool:
            return cited in alive or (cited in edited and not _lost_words(claim, *edited[cited]))

        return [claim for claim in claims if not all(stands(claim, each) for each in claim.sources)]

    @property
    def standing_claims(self) -> list[Claim]:
        gone = self.gone_claims
        claims = self.previous.claims if self.previous else ()
        return [claim for claim in claims if claim not in gone]

    def select(self, limit: int = selection.FULL_TOKENS) -> Selection:
        """The sources to send: many in a full pass, and few in an update."""
        new = self.new
        cited = {source for claim in self.standing_claims for source in claim.sources}
        needed = sum(selection.size(source) for source in self.sources if source.id in new)
        full = (
            self.trigger is not Trigger.SOURCES
            or not self.standing_claims
            or self.subject.is_overview  # it is about the whole, not about what is new
            or needed > selection.UPDATE_TOKENS
            or self.record.updates + 1 >= selection.FULL_EVERY
        )
        own = sum(selection.size(s) for s in self.sources if selection.is_own_properties(s))
        budget = limit if full else min(limit, own + needed + selection.CONTEXT_TOKENS)
        return selection.select(self.sources, new, cited, budget, full)


def _lost_words(claim: Claim, old: Source, new: Source) -> set[str]:
    """Those that a claim took from a source, and that an edit took out."""
    taken = set(words(claim.text)).intersection(words(old.text))
    return taken.difference(words(new.text), FUNCTION_WORDS)
