"""Which sources a summary's story rests on, and whether it still stands when they change."""

import re
from collections.abc import Hashable, Sequence

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.sources.fingerprint import as_read, wording
from notesync.text import likeness, short_hash

NO_STORY = Reply(Claim("", ()), ())
_FIRST_BULLET = re.compile(r"\n *- ")


def is_bare_task(source: Source) -> bool:
    """Bullets under a task, such as what was said on a call, are news like any other."""
    return bool(source.task) and not _FIRST_BULLET.search(source.text)


def story_of(reply: Reply, sources: Sequence[Source]) -> Reply:
    """The reply without the claims that cite only tasks, which the open items state instead."""
    tasks = {source.id for source in sources if is_bare_task(source)}
    return reply_of([claim for claim in reply.claims if not tasks.issuperset(claim.sources)])


def reply_of(claims: Sequence[Claim]) -> Reply:
    """The first of the claims leads."""
    told = [claim for claim in claims if claim.text]
    return Reply(told[0], tuple(told[1:])) if told else NO_STORY


def new_ids(basis: Sequence[Source], sources: Sequence[Source]) -> dict[str, str]:
    """For each source of the basis that still says the same, the id that it has now."""
    alive = {source.id for source in sources}
    known = {source.id for source in basis}
    arrived = {_gist(source): source.id for source in sources if source.id not in known}
    moved = {s.id: arrived.get(_gist(s)) for s in basis if s.id not in alive}
    return {each: each for each in alive & known} | {old: new for old, new in moved.items() if new}


def cited_anew(claim: Claim, ids: dict[str, str]) -> Claim:
    return Claim(claim.text, tuple(ids.get(source, source) for source in claim.sources))


def stands(story: Reply, basis: Sequence[Source], sources: Sequence[Source]) -> bool:
    """Whether no words came or went but those of tasks, and no task changed that it cites."""
    before, after = {s.id for s in basis}, {s.id for s in sources}
    gone = {_news(source) for source in basis if source.id not in after}
    come = {_news(source) for source in sources if source.id not in before}
    if gone - {None} != come - {None}:
        return False
    ids = new_ids(basis, sources)
    return all(cited in ids for claim in story.claims for cited in claim.sources)


def without_struck(story: Reply, struck: Sequence[Claim]) -> Reply:
    """What the user took out stays out, also in other words."""

    def is_struck(claim: Claim, gone: Claim) -> bool:
        has_same_grounds = set(claim.sources) <= set(gone.sources)
        return likeness(claim.text, gone.text) >= (0.3 if has_same_grounds else 0.8)

    return reply_of([c for c in story.claims if not any(is_struck(c, gone) for gone in struck)])


def tasks_hash(sources: Sequence[Source]) -> str:
    """It changes whenever the open items may."""
    return short_hash("".join(sorted(s.id for s in sources if s.task and s.task.open)))


def _gist(source: Source) -> Hashable:
    """A task is the same one when it is rolled over to another day, and under another heading."""
    if source.task:
        return as_read(source.text), source.task, source.flag
    return wording(source), source.date


def _news(source: Source) -> Hashable:
    if source.task:
        bullet = _FIRST_BULLET.search(source.text)
        return as_read(source.text[bullet.start() :]) if bullet else None
    return _gist(source)
