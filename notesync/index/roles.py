"""What each changed file is to the others. That is settled before any sources are looked for."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from notesync.formats import is_note
from notesync.index.catalog import Catalog
from notesync.index.parsed_file import ParsedFile
from notesync.model.records import Cut
from notesync.model.subjects import Identity, Subject
from notesync.notes import links
from notesync.privacy.text.hiding import is_published
from notesync.sources.names import renamed
from notesync.sources.subjects import Recognizer
from notesync.text import fold
from notesync.watch.scan import Scan


class Role(Struct, frozen=True):
    subject: Subject | None = None
    anchors: dict[str, str] = {}  # the Logseq blocks that it gives an id
    refs: list[str] = []  # the blocks and notes that it draws on
    is_held: bool = False  # it cannot be read, so what it gave before stands
    is_away: bool = False  # not even its bytes can be had
    has_block: bool = False
    publishes_block: bool = False


_NO_ROLE = Role()


class Roles:
    def __init__(self, catalog: Catalog, scan: Scan) -> None:
        self._catalog, self._store, self._scan = catalog, catalog.store, scan
        self._recognizer = Recognizer(catalog.settings.kinds, catalog.overviews)

    def of(self, file: ParsedFile) -> Role:
        note = file.note
        role = Role(
            (note and self._recognizer.subject(note)) or self._unread_subject(file),
            # Any note can refer to an anchor, so a file that git ignores gives none.
            {} if self._catalog.git.ignored_by(file.path) else file.anchors(),
            file.refs,
            file.is_unreadable and not file.is_hidden,
            file.is_away,
            file.has_block,
            bool(note and (note.places or note.strays) and is_published(note.properties)),
        )
        return _NO_ROLE if role == _NO_ROLE else role  # most files have none, and share this

    def _unread_subject(self, file: ParsedFile) -> Subject | None:
        path, catalog = file.path, self._catalog
        named = catalog.overviews.get(path)
        if not file.is_unreadable or file.is_hidden:
            return catalog.missing_note(path) if named and path not in self._scan.changed else None
        old = self._store.subjects.get(path)
        if old and old.kind in catalog.settings.kinds:
            return old
        title = links.title_of(path)
        if named:
            return Subject(path, title, Identity(named))
        kind = is_note(path) and self._recognizer.kind_by_folder(path, title)
        name = self._recognizer.name_of(path)
        return Subject(path, title, Identity(kind, (name,))) if kind else None

    def update_subjects(self, roles: Mapping[str, Role]) -> set[str]:
        """Returns those that it touched."""
        store, touched = self._store, set()
        left: dict[str, Subject] = {}
        arrived: list[Subject] = []
        for path, role in roles.items():
            old, new = store.subjects.get(path), role.subject
            if new:
                store.subjects[path] = new = _with_memory(new, old)
                touched.add(path)
                arrived += [] if old or path in store.records else [new]
            elif old:
                self._catalog.drop(path)
                touched.add(path)
                left |= {path: old} if path not in self._scan.changed else {}
            if (old and old.identity) != (new and new.identity):
                self._catalog.regroup()
        self._follow_renames(left, arrived)
        return touched

    def _follow_renames(self, left: Mapping[str, Subject], arrived: list[Subject]) -> None:
        """A note that moved keeps its history. It is known by its block, or else by its name."""
        store = self._store
        by_sign = {sign: path for path, old in left.items() for sign in _signs(old)}
        for subject in arrived:
            old = next((by_sign[sign] for sign in _signs(subject) if sign in by_sign), None)
            if old and old in store.records:
                store.rename(old, subject.path)
                identity = renamed(left[old].identity, subject.identity)
                store.subjects[subject.path] = replace(subject, identity=identity)

    def update_blocks(self, roles: Mapping[str, Role]) -> None:
        """Whether it is a subject or not, a published note keeps no line of ours."""
        store = self._store
        for path, role in roles.items():
            if role.has_block:
                store.with_blocks[path] = True
            elif not role.is_away:
                store.with_blocks.pop(path, None)
            if role.publishes_block:
                store.cuts[path] = Cut(whole=True)


def _with_memory(new: Subject, old: Subject | None) -> Subject:
    """With what the note itself cannot tell."""
    if not old or old.kind != new.kind:
        return new
    identity = replace(new.identity, former_names=old.identity.former_names)
    return replace(new, identity=identity, fingerprint=old.fingerprint, slot=old.slot)


def _signs(subject: Subject) -> list[str]:
    block, name = subject.block, next(iter(subject.identity.names), subject.title)
    return [*([f"{block.inputs} {block.text}"] if block else []), fold(name)]
