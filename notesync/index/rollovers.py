"""Gives each bare copy of a task to the subjects of the task that it was rolled over from."""

import datetime as dt
from collections.abc import Iterator

from msgspec.structs import replace

from notesync.model.sources import Match, Source
from notesync.privacy.places.git_boundary import may_feed
from notesync.sources.rollover import day_of, inherited, is_bare, is_key, key_of, owners_of
from notesync.store.state import Store

BySubject = dict[str, list[Source]]


class Rollovers:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._since: dict[str, dt.date] = {}  # the earliest copy that was read, by its key

    def kept(self, old: BySubject, new: BySubject) -> BySubject:
        """A file's new sources. Until `settle`, its bare tasks stay with those who had them."""
        for key in filter(is_key, {*old, *new}):
            copies = (*old.get(key, ()), *new.get(key, ()))
            self._since[key] = min(self._since.get(key, dt.date.max), *map(day_of, copies))
        kept = dict(new)
        for subject, sources in old.items():
            for source in filter(_is_inherited, sources):
                copies_now = filter(is_bare, new.get(key_of(source), ()))
                if (copy := next(copies_now, None)) and may_feed(self._store, copy.path, subject):
                    theirs = [*kept.get(subject, ()), replace(copy, via=source.via)]
                    kept[subject] = _in_order(theirs)
        return kept

    def settle(self) -> Iterator[tuple[str, str, list[Source], list[Source]]]:
        """Once all files are stored. Yields each path and subject that changed, old and new."""
        sources = self._store.sources
        for path, by_key in self._decided().items():
            old = sources.from_file(path)
            new = {
                subject: [s for s in theirs if not (_is_inherited(s) and key_of(s) in by_key)]
                for subject, theirs in old.items()
            }
            for subject, source in (each for found in by_key.values() for each in found):
                new.setdefault(subject, []).append(source)
            for subject, theirs in new.items():
                if set(theirs) != set(old.get(subject, ())):
                    sources.put(path, {subject: _in_order(theirs)})
                    yield path, subject, old.get(subject, []), _in_order(theirs)

    def _decided(self) -> dict[str, dict[str, list[tuple[str, Source]]]]:
        """By file and key, who inherits the bare copies that may have changed hands."""
        store = self._store
        decided: dict[str, dict[str, list[tuple[str, Source]]]] = {}
        for key, since in self._since.items():
            copies = store.sources.of(key)
            for copy in copies:
                if is_bare(copy) and day_of(copy) >= since:
                    decided.setdefault(copy.path, {})[key] = []
            for subject, copy in inherited(filter(self._may_be_known, copies)):
                is_fed = subject in store.subjects and may_feed(store, copy.path, subject)
                if is_fed and day_of(copy) >= since:
                    decided[copy.path][key].append((subject, copy))
        return decided

    def _may_be_known(self, copy: Source) -> bool:
        """Whose a task is may be all that a file which git ignores has to hide."""
        return all(may_feed(self._store, copy.path, subject) for subject, _ in owners_of(copy))


def _is_inherited(source: Source) -> bool:
    return source.via.match is Match.ROLLED_OVER


def _in_order(sources: list[Source]) -> list[Source]:
    return sorted(sources, key=lambda source: source.line)
