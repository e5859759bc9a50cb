"""Child pages: the files that belong to a subject by their place or their name."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from notesync.formats import without_suffix
from notesync.notes import links
from notesync.text import fold, loose

_FOLDER_NOTES = ("index", "_index", "readme")
_SUFFIXES = set("ai com css edn html io js json net org py toml ts txt yaml yml".split())
_EXPORT_ID = re.compile(r" [0-9a-f]{32}(?![^/])")  # Notion's, on files and folders


def without_id(name: str) -> str:
    return _EXPORT_ID.sub("", name)


def is_dotted(name: str) -> bool:
    """Dendron steps down with a dot, but `export.css` and `tern.io` are plain names."""
    return " " not in name and "." in name and name.rpartition(".")[2].lower() not in _SUFFIXES


def is_folder_note(path: str) -> bool:
    """`Tern/Tern.md` or `Tern/index.md`."""
    folder, _, name = _place(path).rpartition("/")
    is_named_alike = loose(name) == loose(folder.rpartition("/")[2])
    return bool(folder) and (is_named_alike or name in _FOLDER_NOTES)


def is_index_note(path: str) -> bool:
    return _place(path).rpartition("/")[2] in _FOLDER_NOTES


class Parents:
    def __init__(self, subjects: Iterable[str]) -> None:
        self._at: dict[str, list[str]] = {}
        for path in subjects:
            place = _place(path)
            home = place.rpartition("/")[0] if is_folder_note(path) else place
            self._at.setdefault(home, []).append(path)
        self.outranked: set[str] = set()  # `Tern/index.md`, where there is a `Tern.md` too
        for home, paths in self._at.items():
            if len(paths) > 1 and (named := [path for path in paths if not is_index_note(path)]):
                self.outranked.update(set(paths) - set(named))
                self._at[home] = named

    def of(self, path: str) -> Iterator[str]:
        """The subjects that a file lies under, the nearest first."""
        place = _place(path)
        name_starts = place.rfind("/") + 1
        ends = [at for at, char in enumerate(place) if char == "/"]
        if is_dotted(place[name_starts:]):
            ends += [at for at in range(name_starts, len(place)) if place[at] == "."]
        for end in reversed(ends):
            if len(parents := self._at.get(place[:end], [])) == 1:
                yield parents[0]


@lru_cache(maxsize=1 << 14)
def _place(path: str) -> str:
    """A path without what tools add to it. Logseq's namespaces become folders."""
    return fold(without_id(links.decoded(without_suffix(path))))
