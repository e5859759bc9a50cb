"""What the index holds of doubtful names, gathered by name and ranked. No file is read."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from notesync.index.catalog import Catalog
from notesync.model.sources import Doubt, Match, Source
from notesync.model.suggestions import Example, Suggestion
from notesync.notes import links
from notesync.sources.found import STRANGERS
from notesync.store.suggestions import KeptSuggestions
from notesync.text import clip, name_key, tidy

# What one passage is worth, by how often such a doubt turns out right, and how many it takes.
_WEIGHT_AND_LEAST = {
    Doubt.ROW: (4, 1),
    Doubt.NEAR_SPELLING: (4, 1),
    Doubt.SHORT_FORM: (3, 1),
    Doubt.FIRST_NAME: (3, 1),
    Doubt.SHARED_NAME: (2, 1),
    Doubt.INITIALS: (2, 1),
    Doubt.NO_NOTE: (2, 3),
    Doubt.FORMER_NAME: (1, 1),
    Doubt.WORD: (1, 1),
    Doubt.ORDINARY_WORD: (1, 1),
}
_UNDER = (Match.UNDER_MENTION, Match.UNDER_LEAD_IN)
_EXAMPLE_CHARS = 70
_CHARS_BEFORE = 24

_Seen = tuple[str, Doubt, Source]  # a name as it is typed there


def open_suggestions(catalog: Catalog, state_folder: Path) -> list[Suggestion]:
    """Those that the user has not dismissed, the most useful first."""
    by_name: dict[tuple[str, str | None], list[_Seen]] = {}
    for subject, seen in _doubtful_names(catalog):
        by_name.setdefault((name_key(seen[0]), subject), []).append(seen)
    dismissed = KeptSuggestions(state_folder).dismissed()
    found = (_suggestion(subject, seen) for (_, subject), seen in by_name.items())
    # An alias that two subjects have would settle nothing.
    sharing = Counter(key for key, subject in by_name if subject)
    found = (
        replace(each, doubt=Doubt.SHARED_NAME) if sharing[name_key(each.name)] > 1 else each
        for each in found
    )
    worthwhile = (each for each in found if each.count >= _WEIGHT_AND_LEAST[each.doubt][1])
    return sorted((each for each in worthwhile if each.id not in dismissed), key=_rank)


def _doubtful_names(catalog: Catalog) -> Iterator[tuple[str | None, _Seen]]:
    store = catalog.store
    for source in store.sources.of(STRANGERS):
        if source.via.doubt and not catalog.namesakes(name_key(source.via.clue)):
            yield None, (source.via.clue, source.via.doubt, source)
    for path, subject in store.subjects.items():
        former = [
            name for name in subject.identity.former_names if name not in subject.identity.names
        ]
        for source in () if subject.is_overview else store.sources.of(path):
            via = source.via
            is_its_own_name = via.match not in (Match.TIE, Match.NEARBY) and source.path != path
            if via.doubt in _WEIGHT_AND_LEAST and is_its_own_name and _has_clue(source):
                yield path, (via.clue, via.doubt, source)
            for name in former:
                if name_key(name) in name_key(source.text):
                    yield path, (name, Doubt.FORMER_NAME, source)


def _has_clue(source: Source) -> bool:
    """And does not only lie under a line that has."""
    return source.via.clue in source.text or source.via.match not in _UNDER


def _suggestion(subject: str | None, seen: list[_Seen]) -> Suggestion:
    # Of the strongest doubt, the last passage: daily notes sort by their dates.
    typed, doubt, source = max(seen[::-1], key=lambda each: _WEIGHT_AND_LEAST[each[1]])
    name = Counter(each[0] for each in seen).most_common(1)[0][0]
    example = Example(source.path, source.line, _around(typed, source.text))
    return Suggestion(doubt, name, subject, len(seen), len({s.path for *_, s in seen}), example)


def _rank(each: Suggestion) -> tuple[int, str, str]:
    return -_WEIGHT_AND_LEAST[each.doubt][0] * each.count, each.name, each.subject or ""


def _around(name: str, text: str) -> str:
    text = tidy(links.unlinked(text))
    found = re.search(rf"\b{re.escape(name)}\b", text, re.I)
    start = text.rfind(" ", 0, max(0, found.start() - _CHARS_BEFORE)) + 1 if found else 0
    return clip(("…" if start else "") + text[start:], _EXAMPLE_CHARS)
