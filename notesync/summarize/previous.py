"""What the edits since the previous summary leave of it, and which of them are news."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.notes import links
from notesync.sources.changes import Edit
from notesync.sources.story import is_bare_task
from notesync.summarize.checks.facts import Facts
from notesync.summarize.checks.shorthand import days_meant
from notesync.text import words
from notesync.words import FUNCTION_WORDS

_COMPARED_CHARS = 20_000


class Previous(Struct, frozen=True):
    standing: tuple[Claim, ...] = ()  # under the ids that their sources have now
    gone: tuple[Claim, ...] = ()  # they rested on words that are no more
    resend: frozenset[str] = frozenset()  # the sources that are left of those
    news: frozenset[str] = frozenset()  # the sources that were added, or say something else now
    before: dict[str, str] = {}  # what each of those that were edited said

    @classmethod
    def of(
        cls,
        reply: Reply | None,
        sources: Sequence[Source],
        edits: Sequence[Edit],
        story_only: bool,
        is_reviewed: bool,
    ) -> "Previous":
        """With `story_only`, claims that cite only tasks are code's to state, and are left out."""
        edited = {old.id: (old, new) for old, new in edits if old and new}
        alive = {source.id for source in sources}
        tasks = {s.id for s in (*sources, *(old for old, _ in edits)) if s and is_bare_task(s)}
        standing, gone, resend = [], [], set[str]()
        for claim in reply.claims if reply else ():
            if not claim.sources or (story_only and tasks.issuperset(claim.sources)):
                continue
            now = tuple(edited[old][1].id if old in edited else old for old in claim.sources)
            changes = [edited[old] for old in claim.sources if old in edited]
            # Only a reader can tell whether an edit turns a line round.
            is_undone = any(not is_reviewed or _undoes(*change, claim) for change in changes)
            if alive.issuperset(now) and not is_undone:
                standing.append(Claim(claim.text, now))
            else:
                gone.append(claim)
                resend |= alive.intersection(now)
        news = frozenset(new.id for _, new in edits if new and new.id in alive)
        before = {new.id: old.text for old, new in edited.values() if old.text != new.text}
        return cls(tuple(standing), tuple(gone), frozenset(resend), news, before)

    @property
    def cited(self) -> set[str]:
        return {source for claim in self.standing for source in claim.sources}


def _undoes(old: Source, new: Source, claim: Claim) -> bool:
    """Whether the source has lost a word or a figure of the claim, or a task has changed state."""
    if (old.task, old.flag) != (new.task, new.flag):
        return True
    was, now = (links.unlinked(" ".join((*s.above, s.text))) for s in (old, new))
    lost = set(words(was)).difference(words(now), FUNCTION_WORDS)
    removed = " ".join(set(was.split()) - set(now.split())) if words(was) != words(now) else ""
    has_lost_figure = _numbers_in(removed[:_COMPARED_CHARS]) & _numbers_in(claim.text)
    return bool(has_lost_figure) or not lost.isdisjoint(words(claim.text))


def _numbers_in(text: str) -> set[Decimal | int]:
    """A claim may spell "4/14" and "18.5k" quite otherwise."""
    found = Facts.of(text)
    days = {day for _, readings in found.dates for _, _, day in readings}
    days |= {day for _, _, day in days_meant(text, None, ())}
    return {*days, *(value for amount in found.amounts for value in amount.values)}
