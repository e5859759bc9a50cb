"""Commits one scan: the journal, the subjects, and the sources of every file that is affected."""

import time
from collections.abc import Collection, Mapping
from functools import cache

from msgspec.structs import replace

from notesync.formats import is_note
from notesync.index.assess import assess
from notesync.index.catalog import Catalog
from notesync.index.embeds import Embeds
from notesync.index.parsed_file import Extract, ParsedFile, embed_ref
from notesync.index.purge import Purge
from notesync.index.upgrade import READER, carry_over
from notesync.index.withdraw import withdraw_from_published
from notesync.model.sources import Source
from notesync.model.subjects import Identity, Subject, Treatment
from notesync.notes import links
from notesync.plan import record as transitions
from notesync.sources.changes import Edit, diff, source_of
from notesync.sources.clues import Clues
from notesync.sources.directory import Directory
from notesync.sources.names import renamed
from notesync.sources.scope import Extractor
from notesync.sources.subjects import Recognizer
from notesync.text import fold
from notesync.watch.scan import Found, Scan, read


class Commit:
    def __init__(self, catalog: Catalog, scan: Scan, now: float, own: Mapping[str, bytes]) -> None:
        """`own` has the hashes of our own writes, which are indexed but are no change."""
        self.catalog, self.store, self.settings = catalog, catalog.store, catalog.settings
        self.recognizer = Recognizer(catalog.settings.kinds, catalog.overviews)
        self.scan, self.now, self.own = scan, now, own
        self.began = time.time()  # one instant, so that the order of reading dates no edit
        self.known = self.store.files.stamps.keys() & {*scan.changed, *scan.gone}
        self.is_first = not self.store.files.stamps
        self.edited: dict[str, float] = {}  # when someone else changed each file
        self.touched: set[str] = set()
        self.edits: dict[str, tuple[float, list[Edit]]] = {}
        self.hidden = Purge(catalog.store)

    def commit(self, everything: bool) -> set[str]:
        """Returns the subjects that it touched. With `everything`, the scan has every file."""
        before = None if everything else self.catalog.directory
        files = {path: ParsedFile(path) for path in self.scan.gone}
        files |= {path: self._parsed(path, found) for path, found in self.scan.changed.items()}
        self._journal()
        self._update_subjects(files)  # sources can be found only when every subject is known
        withdraw_from_published(self.store, (file.note for file in files.values()))
        self.catalog.update_files(self.scan)
        affected = self._update_anchors(files)
        if before and before is not self.catalog.directory:
            affected |= self._affected_by_names(before, files)
        affected |= self._embedding(files, affected)
        for path in sorted(affected - files.keys()):
            if found := self._as_indexed(path):
                files[path] = self._parsed(path, found)
                self.known.add(path)
        anchor, embeds = cache(self.store.anchors.text), Embeds(self.catalog.namesakes, self._again)
        extractor = Extractor(self.catalog.directory, self.settings, anchor, embeds.note)
        while files:  # each is freed when it is done with
            self._update_sources(files.popitem()[1].extract(extractor))
        for path, notice in self.scan.notices.items():
            if notice:
                self.store.notices[path] = notice
            elif path not in self.scan.changed:
                self.store.notices.pop(path, None)
        self.hidden.follow_moves()
        if self.hidden:
            self.touched |= self.hidden.purge(self.catalog.root, self.now)
        self._assess()
        return self.touched

    def _parsed(self, path: str, found: Found) -> ParsedFile:
        return ParsedFile.of(path, found.content, self.settings)

    def _again(self, path: str) -> ParsedFile | None:
        found = self.scan.changed.get(path) or self._as_indexed(path)
        return self._parsed(path, found) if found else None

    def _journal(self) -> None:
        for path, found in self.scan.changed.items():
            is_same = path in self.known and self.store.files.hash(path) == found.hash
            if not is_same and self.own.get(path) != found.hash:
                self.edited[path] = at = self.now - found.age(self.began)
                if not self.is_first:
                    self.store.journal.add(at, path, "edited" if path in self.known else "created")
        ignored = self.catalog.now_ignored(self.scan)
        for path in self.scan.gone:
            if path in ignored:
                self.hidden.files.add(path)
            else:
                self.edited[path] = self.now
                self.store.journal.add(self.now, path, "deleted")

    def _update_subjects(self, files: Mapping[str, ParsedFile]) -> None:
        subjects = self.store.subjects
        left: dict[str, Subject] = {}
        arrived: list[Subject] = []
        for path, file in files.items():
            old = subjects.get(path)
            new = (file.note and self.recognizer.subject(file.note)) or self._unread_subject(
                file, old
            )
            if new:
                subjects[path] = new = _with_memory(new, old)
                self.touched.add(path)
                arrived += [] if old or path in self.store.records else [new]
            elif old:
                self.catalog.drop(path)
                self.touched.add(path)
                left |= {path: old} if path not in self.scan.changed else {}
            if (old and old.identity) != (new and new.identity):
                self.catalog.regroup()
        self._follow_renames(left, arrived)

    def _unread_subject(self, file: ParsedFile, old: Subject | None) -> Subject | None:
        path, named = file.path, self.catalog.overviews.get(file.path)
        if not file.is_unreadable or file.is_hidden:
            return (
                self.catalog.missing_note(path) if named and path not in self.scan.changed else None
            )
        if old and old.kind in self.settings.kinds:
            return old
        title = links.title_of(path)
        if named:
            return Subject(path, title, Identity(named))
        kind = is_note(path) and self.recognizer.kind_by_folder(path, title)
        name = self.recognizer.name_of(path)
        return Subject(path, title, Identity(kind, (name,))) if kind else None

    def _follow_renames(self, left: Mapping[str, Subject], arrived: list[Subject]) -> None:
        """A note that moved keeps its history. It is known by its block, or else by its name."""
        by_sign = {sign: path for path, old in left.items() for sign in _signs(old)}
        for subject in arrived:
            old = next((by_sign[sign] for sign in _signs(subject) if sign in by_sign), None)
            if old and old in self.store.records:
                self.store.rename(old, subject.path)
                identity = renamed(left[old].identity, subject.identity)
                self.store.subjects[subject.path] = replace(subject, identity=identity)

    def _update_anchors(self, files: Mapping[str, ParsedFile]) -> set[str]:
        """Returns the files that refer to a Logseq block that changed."""
        anchors = self.store.anchors
        affected: set[str] = set()
        for path, file in files.items():
            # Any note can refer to an anchor, so a file that git ignores gives none.
            texts, refs = {} if self.catalog.git.ignored_by(path) else file.anchors(), file.refs
            if file.is_away or not (texts or refs or path in self.known):
                continue  # while a file is away, its blocks stand
            old = anchors.from_file(path)
            anchors.put(path, texts, refs)
            changed = {anchor for anchor, _ in old.items() ^ texts.items()}
            affected |= anchors.referring_to(changed)
            self.hidden.collect_lost_anchors(path, anchors.referring_to(changed - texts.keys()))
        return affected

    def _embedding(self, files: Mapping[str, ParsedFile], affected: set[str]) -> set[str]:
        """The files that embed one of those that are about to be read."""
        if self.is_first:
            return set()
        # What was embedded of a note that cannot be read stands, as its own sources do.
        held = {path for path, file in files.items() if file.is_unreadable and not file.is_hidden}
        return self.store.anchors.referring_to(map(embed_ref, {*files, *affected} - held))

    def _affected_by_names(self, before: Directory, done: Collection[str]) -> set[str]:
        """A new alias or subject changes the sources in files that did not change."""
        after = self.catalog.directory
        names = before.differences(after)
        if not names:
            return set()
        # A name that is only gained leaves alone what its subject already had.
        owners = {subject for name in names for subject in before.owners(name)}
        affected = {path for owner in owners for path in self.store.sources.files_of(owner)}
        clues = Clues(names), Clues(names, shortest=True)  # either word alone may be a common one
        for path in self.store.files.stamps.keys() - affected - set(done):
            found = self._as_indexed(path)
            content = found.content if found and isinstance(found.content, bytes) else b""
            has_unknown_encoding = not is_note(path) and (not content.isascii() or 0 in content)
            texts = [path, *content.decode(errors="replace").split("\n\n")]
            if has_unknown_encoding or all(each.among(texts) for each in clues):
                affected.add(path)
        return affected

    def _as_indexed(self, path: str) -> Found | None:
        """A file, unless it has changed: then a scan is about to bring it anyway."""
        found = read(f"{self.catalog.root}/{path}")
        if found and isinstance(found.content, bytes) and found.hash == self.store.files.hash(path):
            return found
        if path in self.store.files.stamps:
            self.store.files.distrust(path)
        return None

    def _update_sources(self, extract: Extract) -> None:
        store, path, notice = self.store, extract.path, extract.notice
        new = self.catalog.git.admitted(path, extract.sources)
        old = store.sources.from_file(path) if path in self.known else {}
        was = store.notices[path].treatment if path in store.notices else None
        if extract.is_hidden and path in self.known and was is not Treatment.PRIVATE:
            self.hidden.files.add(path)
        self.hidden.collect(extract)
        if notice:
            store.notices[path] = notice
        elif was:
            del store.notices[path]
        if extract.is_unreadable and not extract.is_hidden:
            self.touched.update(old)
            return  # its sources stand, and hold their subjects, until it can be read again
        changed = {s for s in old.keys() | new.keys() if old.get(s) != new.get(s)}
        store.sources.put(path, {subject: new.get(subject, []) for subject in changed})
        self.touched.update(changed, old if was else ())  # it may have been holding them
        if not self.is_first:
            changes = {s: (old.get(s, []), new.get(s, [])) for s in changed}
            self.hidden.compare(extract, changes)
            for subject, (before, after) in changes.items():
                self._collect_edits(path, subject, before, after)
        self.hidden.compare_for_former_subjects(extract)

    def _collect_edits(self, path: str, subject: str, old: list[Source], new: list[Source]) -> None:
        if edits := diff(old, new):
            at, earlier = self.edits.get(subject, (0.0, []))
            earlier += edits if path in self.edited else []
            self.edits[subject] = max(at, self.edited.get(path, self.now)), earlier

    def _assess(self) -> None:
        store = self.store
        if is_upgrade := store.meta.reader.get() != READER:
            store.meta.reader.set(READER)
            store.history.forget_seen()  # by their ids, all sources would seem to have moved
        for path in self.touched & store.subjects.keys():
            before = store.subjects[path].fingerprint
            if is_upgrade:
                _, edits = self.edits.setdefault(path, (self.now, []))
                carry_over(store, self.settings.kinds[store.subjects[path].kind], path, bool(edits))
                if not edits:
                    del self.edits[path]
            assess(store, self.settings, path, self.now)
            if path in self.edits and store.subjects[path].fingerprint != before:
                at, edits = self.edits[path]
                edits.sort(key=lambda edit: source_of(edit).path)  # files come in no order
                store.update(path, transitions.after_change, edits, at, self.settings.timing)
            if path in self.edited:
                store.update(path, transitions.after_note_edit, self.edited[path])


def _with_memory(new: Subject, old: Subject | None) -> Subject:
    """With what the note itself cannot tell."""
    if not old or old.kind != new.kind:
        return new
    identity = replace(new.identity, former_names=old.identity.former_names)
    return replace(new, identity=identity, fingerprint=old.fingerprint, slot=old.slot)


def _signs(subject: Subject) -> list[str]:
    block, name = subject.block, next(iter(subject.identity.names), subject.title)
    return [*([f"{block.inputs} {block.text}"] if block else []), fold(name)]
