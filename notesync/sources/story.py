"""Which sources a summary's story rests on, and whether it still stands when they change."""

import re
from collections.abc import Hashable, Sequence

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Progress, Source, absent_from
from notesync.sources.fingerprint import as_read, wording
from notesync.sources.slips import slips
from notesync.text import likeness, short_hash, words

NO_STORY = Reply(Claim("", ()), ())
_UNDER_A_TASK = re.compile(
    r"\n(?: *- |(?![\w -]{1,40}: ))"
)  # the properties of a task note are not
# As in "Call Tern: they cancel the pilot". "Ann: send the quote" only says whose task it is.
_HOW_IT_WENT = re.compile(r"(?:\S+ ){2}\S+?(?:[:.]| [-–—→]| ->) (\S+ \S+ \S.*)")
_MOST_READ = 500


def is_bare_task(source: Source) -> bool:
    """What stands under a task, or tells how a finished one went, is news like any other."""
    return bool(source.task) and not (_UNDER_A_TASK.search(source.text) or _outcome(source))


def _outcome(source: Source) -> str:
    is_done = source.task and source.task.progress is Progress.DONE
    told = is_done and _HOW_IT_WENT.search(source.text[:_MOST_READ])
    return as_read(told[1]).partition("✅")[0].strip() if told else ""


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
    gone, come = absent_from(sources, basis), absent_from(basis, sources)
    arrived = {_gist(source): source.id for source in come}
    ids = {s.id: s.id for s in basis} | {s.id: arrived.get(_gist(s), "") for s in gone}
    ids |= {slip.old.id: slip.new.id for slip in slips(gone, come)}
    return {old: new for old, new in ids.items() if new}


def cited_anew(claim: Claim, ids: dict[str, str]) -> Claim:
    return Claim(claim.text, tuple(ids.get(source, source) for source in claim.sources))


def stands(story: Reply, basis: Sequence[Source], sources: Sequence[Source]) -> bool:
    """Whether no words came or went but those of tasks, and no task changed that it cites."""
    gone, come = absent_from(sources, basis), absent_from(basis, sources)
    said = {word for claim in story.claims for word in words(claim.text)}
    mended = {s.old.id: s.new for s in slips(gone, come) if s.misspelled not in said}
    was = {_news(mended.get(source.id, source)) for source in gone}
    if was - {None} != set(map(_news, come)) - {None}:
        return False
    outcomes = [_outcome(source) for source in come]
    tasks = "\n".join(as_read(source.text) for source in basis if source.task and any(outcomes))
    if any(outcome not in tasks for outcome in outcomes):
        return False
    ids = new_ids(basis, sources)
    return all(cited in ids for claim in story.claims for cited in claim.sources)


def without_struck(story: Reply, struck: Sequence[Claim]) -> Reply:
    """What the user took out stays out, also in other words."""

    def is_struck(claim: Claim, gone: Claim) -> bool:
        has_same_grounds = set(claim.sources) <= set(gone.sources)
        return claim.text == gone.text or (
            has_same_grounds and likeness(claim.text, gone.text) >= 0.3
        )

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
        bullet = _UNDER_A_TASK.search(source.text)
        return as_read(source.text[bullet.start() :]) if bullet else None
    return _gist(source)
