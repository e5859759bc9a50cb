"""Reads the whole vault for what probably belongs to a subject, and ranks it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from notesync.errors import UnreadableError
from notesync.index.catalog import Catalog
from notesync.index.parsed_file import ParsedFile
from notesync.model.suggestions import Doubt, Example, Suggestion
from notesync.notes import links
from notesync.notes.markdown import Node
from notesync.notes.table import read_table
from notesync.privacy.text import secrets
from notesync.privacy.text.secrets import MASK
from notesync.sources.doubts import Doubts, Sighting
from notesync.text import clip, name_key, tidy
from notesync.watch.scan import read

# What one passage is worth, by how often such a doubt turns out right, and how many it takes.
_WEIGHT_AND_LEAST = {
    Doubt.ROW: (4, 1),
    Doubt.NEAR_SPELLING: (4, 1),
    Doubt.SHORT_FORM: (3, 1),
    Doubt.FIRST_NAME: (3, 1),
    Doubt.SHARED_NAME: (2, 1),
    Doubt.NO_NOTE: (2, 3),
    Doubt.FORMER_NAME: (1, 1),
    Doubt.ORDINARY_WORD: (1, 3),
}
_EXAMPLE_CHARS = 70
_CHARS_BEFORE = 24

_Seen = tuple[Sighting, str, int, str]  # with its file, its line and the text there


def find_suggestions(catalog: Catalog) -> list[Suggestion]:
    """The most useful first."""
    doubts = Doubts(catalog.directory, catalog.namesakes)
    by_name: dict[tuple[str, str | None], list[_Seen]] = {}
    for path in sorted(catalog.store.files.stamps.keys() - catalog.overviews.keys()):
        with suppress(UnreadableError):  # `status` reports it
            for seen in _missed_in(catalog, doubts, path):
                by_name.setdefault((name_key(seen[0].name), seen[0].subject), []).append(seen)
    unsettled = (seen for (key, its), seen in by_name.items() if its or key not in doubts.aliases)
    found = filter(None, map(_suggestion, unsettled))
    return sorted(found, key=lambda s: (-s.count * _WEIGHT_AND_LEAST[s.doubt][0], s.name))


def _missed_in(catalog: Catalog, doubts: Doubts, path: str) -> Iterator[_Seen]:
    """Without what is a source of the subject already, as a first name beside the full one is."""
    lines: dict[str, set[int | str]] = {}
    for sighting, line, text in _sightings(catalog, doubts, path):
        subject = sighting.subject
        if subject and subject not in lines:
            sources = catalog.store.sources.from_file(path).get(subject, [])
            lines[subject] = {source.line for source in sources}
            for text_of_source in (each for s in sources for each in (s.text, *s.above)):
                lines[subject].update(line.lstrip(" -") for line in text_of_source.split("\n"))
        is_known = subject and not lines[subject].isdisjoint((line, text.partition("\n")[0]))
        is_missed = subject != path and (not is_known or sighting.doubt is Doubt.FORMER_NAME)
        if is_missed and MASK not in sighting.name:
            yield sighting, path, line, text


def _sightings(catalog: Catalog, doubts: Doubts, path: str) -> Iterator[tuple[Sighting, int, str]]:
    """It reads what sources are made from, which holds nothing private."""
    if not (found := read(f"{catalog.root}/{path}")):
        return
    file = ParsedFile.of(path, found.content, catalog.settings)
    nodes = read_table(file.table).rows if file.table is not None else []
    if note := file.note:
        nodes = note.outline.nodes
        for key, each in note.properties.items():
            for sighting in dict.fromkeys(doubts.in_property(key, each.values, path)):
                yield sighting, each.line, f"{key}: {', '.join(each.values)}"
    for node in _all(nodes):
        seen = list(doubts.in_row(node.cells, path)) if node.cells else []
        text = " | ".join(value for _, value in node.cells) or node.text
        seen += doubts.in_text(text, path)
        for sighting in {name_key(each.name): each for each in reversed(seen)}.values():
            yield sighting, node.line, text


def _all(nodes: list[Node]) -> Iterator[Node]:
    waiting = nodes[::-1]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def _suggestion(seen: list[_Seen]) -> Suggestion | None:
    telling = [each for each in seen if each[0].is_telling]
    if not telling:
        return None
    # Of the strongest doubt, the last passage: daily notes sort by their dates.
    sighting, path, line, text = max(telling[::-1], key=lambda s: _WEIGHT_AND_LEAST[s[0].doubt])
    if len(seen) < _WEIGHT_AND_LEAST[sighting.doubt][1]:
        return None
    name = Counter(each[0].name for each in seen).most_common(1)[0][0]
    example = Example(path, line, _around(sighting.name, text))
    files = len({each[1] for each in seen})
    return Suggestion(sighting.doubt, name, sighting.subject, len(seen), files, example)


def _around(name: str, text: str) -> str:
    text = tidy(links.unlinked(secrets.masked(text)))
    found = re.search(rf"\b{re.escape(name)}\b", text, re.I)
    start = text.rfind(" ", 0, max(0, found.start() - _CHARS_BEFORE)) + 1 if found else 0
    return clip(("…" if start else "") + text[start:], _EXAMPLE_CHARS)
