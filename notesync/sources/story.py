"""Which sources a summary's story rests on, and whether it still stands when they change."""

import re
from collections.abc import Hashable, Iterator, Sequence

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source, absent_from, sure
from notesync.notes import links
from notesync.sources.changes import Edit
from notesync.sources.fingerprint import whole_text
from notesync.text import fold, likeness, short_hash, words

NO_STORY = Reply(Claim("", ()), ())
_UNDER_A_TASK = re.compile(
    r"\n(?: *- |(?![\w -]{1,40}: ))"
)  # the properties of a task note are not


def has_notes(task: Source) -> bool:
    return bool(_UNDER_A_TASK.search(task.text))


def is_bare_task(source: Source) -> bool:
    """An open item says all there is of it. What stands under a task, or is done, may be news."""
    return bool(source.task and source.task.open) and source.is_sure and not has_notes(source)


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
    gone = absent_from(sources, basis)
    ids = {source.id: source.id for source in basis}
    alike = _by_gist(sources) if gone else {}
    for old in gone:
        same = (new for new in alike.get(_gist(old), ()) if _is_only_linked(old, new))
        ids[old.id] = next((new.id for new in same if _state(new) == _state(old)), "")
    return {old: new for old, new in ids.items() if new}


def cited_anew(claim: Claim, ids: dict[str, str]) -> Claim:
    return Claim(claim.text, tuple(ids.get(source, source) for source in claim.sources))


def stands(story: Reply, basis: Sequence[Source], sources: Sequence[Source]) -> bool:
    """Whether no words came or went but whole open items, and nothing changed that it cites."""
    gone = list(_unlike(absent_from(sources, basis), sources))
    come = list(_unlike(absent_from(basis, sources), basis))
    # Where one task has gone and another come, its words may have been changed.
    if (gone and come) or not all(map(is_bare_task, come)):
        return False
    if not all(source.task and not has_notes(source) for source in gone):
        return False
    ids = new_ids(basis, sources)
    return all(cited in ids for claim in story.claims for cited in claim.sources)


def orphans(story: Reply, edits: Sequence[Edit]) -> list[Claim]:
    """The claims of which every source has been deleted."""
    deleted = {old.id for old, new in edits if old and not new}
    return [claim for claim in story.claims if claim.sources and deleted.issuperset(claim.sources)]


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
    return short_hash("".join(sorted(s.id for s in sure(sources) if s.task and s.task.open)))


def _unlike(some: Sequence[Source], others: Sequence[Source]) -> Iterator[Source]:
    """Those whose words none of the others has."""
    alike = _by_gist(others) if some else {}
    return (s for s in some if not any(_is_only_linked(s, o) for o in alike.get(_gist(s), ())))


def _by_gist(sources: Sequence[Source]) -> dict[Hashable, list[Source]]:
    found: dict[Hashable, list[Source]] = {}
    for source in sources:
        found.setdefault(_gist(source), []).append(source)
    return found


def _gist(source: Source) -> Hashable:
    return (
        fold(links.unlinked(_words(source))),
        source.is_sure,
        None if source.task else source.date,
    )


def _words(source: Source) -> str:
    """A task is the same one in another state, on another day and under another heading."""
    if not source.task:
        return whole_text(source)
    from notesync.notes.tasks import own_words  # with patterns that a quiet run never needs

    return own_words(source.text, source.date)


def _state(source: Source) -> Hashable:
    return source.task, source.flag


def _is_only_linked(old: Source, new: Source) -> bool:
    """Of two with the same gist. A word that is made a link may take its note's capitals."""
    was, now = (links.WIKILINK.findall(_words(each)) for each in (old, new))
    targets = {fold(shown or name): fold(name) for name, _, shown in was}
    if any(targets.get(fold(shown or name), fold(name)) != fold(name) for name, _, shown in now):
        return False
    linked = {word for name, _, shown in (*was, *now) for word in words(shown or name)}
    pairs = zip(*(links.unlinked(_words(each)).split() for each in (old, new)), strict=False)
    return all(one == other or linked.issuperset(words(one)) for one, other in pairs)
