"""`why` and `history`."""

from collections.abc import Iterator

from notesync.model.calls import Outcome, Trigger
from notesync.report.history import Version
from notesync.report.text import Line, Tone, call_in_words, changes, relative, sentence, some
from notesync.report.why import Feed, Last, Why
from notesync.text import clip, count, tidy

_MOST_CHANGES = 5
_CAUSES = {
    Trigger.FIRST: "as its first summary",
    Trigger.SOURCES: "because its sources changed",
    Trigger.BACKFILL: "from sources that had not been read yet",
    Trigger.AGE_OUT: "because its age-out had passed",
    Trigger.UPGRADE: "because its sources differ since the upgrade of notesync",
    Trigger.FORCED: "because a refresh was asked for",
    Trigger.RESTORED: "from the text on record for its sources",
    Trigger.UNDO: "by an undo",
    Trigger.FOUND: "found in the note",
    Trigger.HAND_EDIT: "as edited by hand",
    Trigger.CORRECTION: "because you edited the block, and your words were moved below it",
}
_DIFF_TONES: dict[str, Tone] = {"+": "good", "-": "bad"}


def why_lines(why: Why, now: float, with_sources: bool) -> Iterator[Line]:
    yield Line(f"{why.path}  {why.state}", "strong")
    if why.state != "fresh" or not why.last:
        yield Line(sentence(why.reason))
    if why.failure and why.state != "parked":
        yield Line(f"The last attempt failed. {why.failure}", "bad")
    if why.unread:
        yield Line(f"Still unread: {why.unread:,} of {count(len(why.sources), 'source')}.")
    if why.pending:
        shown, rest = some(why.pending, _MOST_CHANGES, "--json")
        yield from (Line(), Line(f"Pending, {count(len(why.pending), 'change')}:"))
        yield from (*changes(shown), *rest)
    if why.last:
        yield Line()
        yield from _last(why.last, now)
    if why.next:
        yield Line(f"Next: {why.next}.")
    if why.kept_back:
        kept, rest = some(why.kept_back, None if with_sources else 10, "--sources")
        yield from (Line(), Line("Kept back:"), *(Line(f"  {each}") for each in kept), *rest)
    if why.fingerprint is None or with_sources:
        for subject, feeds in why.feeds.items():
            yield from (Line(), Line(f"It feeds {subject}:"), *_feeds(feeds, with_sources))
    if with_sources and why.fingerprint:
        yield from (Line(), Line(f"Built from {count(len(why.sources), 'source')}:"))
        yield from _feeds(why.sources, True)


def _last(last: Last, now: float) -> Iterator[Line]:
    verb = "Rewritten" if last.changed else "Checked"
    verb = {Trigger.FIRST: "Written", Trigger.RESTORED: "Restored"}.get(last.trigger, verb)
    cause = _CAUSES[Trigger.UNDO if last.undone else last.trigger]
    if last.change_count and last.trigger in (Trigger.SOURCES, Trigger.RESTORED):
        total = count(max(last.source_count, last.change_count), "source")
        cause = f"because {last.change_count:,} of {total} changed"
    elif last.trigger is Trigger.FIRST:
        cause += f", from {count(last.source_count, 'source')}"
    yield Line(f"{verb} {relative(last.at, now)}, {cause}{':' if last.changes else '.'}")
    yield from changes(last.changes[:_MOST_CHANGES])
    if last.change_count > _MOST_CHANGES:
        yield Line(f"  and {last.change_count - _MOST_CHANGES:,} more", "faint")
    yield Line(f"{call_in_words(last.call)}.{_effect(last)}" if last.call else "No call was made.")
    if last.left_out or last.cut:
        yield Line(f"The prompt left out {count(last.left_out, 'source')}, and cut {last.cut:,}.")


def _effect(last: Last) -> str:
    if last.call and last.call.outcome is Outcome.REWORDED:
        return " It was only reworded" + ("." if last.changed else ", so it was not written.")
    if not last.changed:
        return " Nothing changed."
    if last.trigger is Trigger.FIRST:
        return ""
    return " The headline changed." if last.headline_changed else " The headline stayed."


def _feeds(feeds: list[Feed], everything: bool) -> Iterator[Line]:
    shown, rest = some(feeds, None if everything else 3, "--sources")
    for feed in shown:
        how = ", ".join(filter(None, [feed.type, feed.matched, feed.flag]))
        yield Line(f"  {feed.path}:{feed.line}  ({how})")
        yield Line(f"    {clip(tidy(feed.text), 220)}", "faint")
    yield from rest


def history_lines(path: str, versions: list[Version]) -> Iterator[Line]:
    yield Line(path if versions else f"{path} has no past summaries.", "strong")
    for version in versions:
        yield Line()
        yield Line(f"{version.at:%Y-%m-%d %H:%M:%S}  {_CAUSES[version.trigger]}", "strong")
        yield from changes(version.changes[:_MOST_CHANGES])
        if version.call:
            outcome = version.call.outcome
            ending = "" if outcome is Outcome.NO_CALL else f": {outcome}"
            yield Line(f"  {call_in_words(version.call)}{ending}.", "faint")
        if version.changed:
            yield from (Line(line, _DIFF_TONES.get(line[0], "")) for line in version.diff)
