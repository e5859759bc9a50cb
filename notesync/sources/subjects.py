"""Which notes are subjects, and of what kind."""

import re
from collections.abc import Mapping

from notesync.causes import Cause, Hold
from notesync.config import statuses
from notesync.config.kinds import Kind
from notesync.model.subjects import Identity, Subject
from notesync.notes import links
from notesync.notes.note import Note
from notesync.privacy.text.hiding import is_published
from notesync.sources.addresses import own_addresses
from notesync.sources.children import is_dotted, is_folder_note, is_index_note, without_id
from notesync.sources.names import declared_names, heading_name
from notesync.sources.ties import client_values
from notesync.text import fold, words
from notesync.vocabulary import Usage, usage

_BUILT_IN = ("client", "project", "person")
_INDEX_NOTES = {"index", "readme", "moc", "overview", "dashboard", "about"}
_ARCHIVES = {"archive", "archives", "archived"}
_SHELVES = {*_ARCHIVES, "inactive", "prospects", "on hold"}
_SHORT_FOR = {"proj": "project", "prj": "project", "ppl": "people"}  # in Dendron's names
_NUMBERING = re.compile(r"^[\W\d_]+")


def _forms(word: str) -> set[str]:
    """A match word in the singular and the plural, whichever it was given in."""
    if word in ("person", "people"):
        return {"person", "persons", "people"}
    singulars = {word, word.removesuffix("s"), re.sub("ies$", "y", word)}
    plurals = {re.sub("(?<![aeou])y$", "ie", singular) + "s" for singular in singulars}
    return {*singulars, *plurals, word + "es"}


def label(text: str) -> str:
    """A folder, type or tag without its ordering, as in `02 - Clients`."""
    return " ".join(words(_NUMBERING.sub("", without_id(text))))


class Recognizer:
    def __init__(self, kinds: Mapping[str, Kind], named: Mapping[str, str]) -> None:
        """`named` gives the kind of each note that a kind names."""
        self._kinds, self._named = kinds, named
        self._words: dict[str, str] = {}  # the kind that each word stands for
        # The user's own kinds come last, so that they can take a word from a built-in one.
        for name in sorted(kinds, key=lambda name: name not in _BUILT_IN):
            for word in kinds[name].match:
                self._words.update(dict.fromkeys(_forms(label(word)), name))
        self._folders: dict[str, str | None] = {}

    def subject(self, note: Note) -> Subject | None:
        named = self._named.get(note.path)
        kind = named or self._kind(note)
        properties = note.properties
        if not kind or note.is_board or properties.says_no("notesync"):
            return None
        identity = Identity(kind) if named else _identity(note, kind, self.name_of(note.path))
        key = fold(self._kinds[kind].headline_property)
        lacks_property = bool(key) and not properties.plain(key)
        return Subject(
            note.path,
            note.title,
            identity,
            status_of(note),
            note.block,
            _hold(note),
            lacks_property,
        )

    def _kind(self, note: Note) -> str | None:
        for name in note.properties.plain("type", "category", "categories", "tags", "tag"):
            if kind := self._words.get(label(name.rpartition("/")[2])):
                return None if fold(note.title) in self._words else kind  # `People`, tagged #people
        kind = self.kind_by_folder(note.path, note.title)
        return None if kind and note.is_task else kind

    def kind_by_folder(self, path: str, title: str) -> str | None:
        *_, outer, folder, _ = ("", "", *path.split("/"))
        kind = self._of_folder(folder) or self._of_dotted(title)
        if not kind and self._of_folder(outer) and is_folder_note(path):
            is_own = not is_index_note(path) or _is_index_of_a_subject(title, folder)
            kind, title = self._of_folder(outer) if is_own else None, folder
        return None if kind and self._is_index(without_id(title)) else kind

    def name_of(self, path: str) -> str:
        """What a subject's place calls it: `Tern` of `Tern/index.md` or `clients.tern.md`."""
        *_, folder, _ = ("", *path.split("/"))
        title = links.title_of(path)
        if self._of_dotted(title):
            return title.partition(".")[2]
        is_named_for_folder = is_folder_note(path) and not self._of_folder(folder)
        return without_id(links.decoded(folder) if is_named_for_folder else title)

    def _of_dotted(self, title: str) -> str | None:
        """Dendron writes `clients/tern` as `clients.tern`."""
        top, _, name = title.partition(".")
        if not is_dotted(title) or "." in name or not top.islower():
            return None
        return self._words.get(_SHORT_FOR.get(top, top))

    def _of_folder(self, folder: str) -> str | None:
        if folder not in self._folders:
            self._folders[folder] = self._words.get(label(folder))
        return self._folders[folder]

    def _is_index(self, title: str) -> bool:
        """`People`, `README` or `Clients MOC`."""
        rest = " ".join(word for word in words(title) if word not in _INDEX_NOTES)
        return not rest or rest in self._words


def _is_index_of_a_subject(title: str, folder: str) -> bool:
    """`Clients/Tern/index.md` is, but not a README, nor the index of `Clients/Active`."""
    name = label(folder)
    is_a_shelf = not name or (" " not in name and usage(name) is Usage.COMMON) or name in _SHELVES
    return fold(title) != "readme" and not is_a_shelf


def status_of(note: Note) -> str:
    if any(label(folder) in _ARCHIVES for folder in note.path.split("/")[:-1]):
        return "churned"
    tagged = [tag for tag in note.properties.plain("tags") if tag.startswith("status/")]
    return statuses.meaning(note.properties.first("status") or next(iter(tagged), ""))


def _identity(note: Note, kind: str, name: str) -> Identity:
    properties = note.properties
    names = declared_names(note, kind, name)
    return Identity(
        kind,
        names,
        not properties.says_no("match_plain"),
        client_values(properties, kind),
        own_addresses(properties, kind, names),
        heading_name(note, names),
    )


def _hold(note: Note) -> Hold | None:
    if is_published(note.properties):
        return Hold(Cause.PUBLISHED)
    return Hold(Cause.BROKEN_MARKERS, note.marker_problem) if note.marker_problem else None
