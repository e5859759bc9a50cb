"""Commits one scan: the journal, the subjects, and the sources of every file that is affected."""

import time
from collections.abc import Mapping
from functools import cache

from notesync.formats import is_note, is_table
from notesync.index import affected
from notesync.index.assess import assess
from notesync.index.blocks import Blocks
from notesync.index.carry_over import follow_wrap
from notesync.index.catalog import Catalog
from notesync.index.contents import Contents
from notesync.index.embeds import Embeds
from notesync.index.parsed_file import Extract
from notesync.index.roles import Roles
from notesync.index.rollovers import Rollovers
from notesync.index.upgrade import READER, upgrade
from notesync.model.sources import Source
from notesync.model.subjects import Treatment
from notesync.notes.block import has_own_wikilink
from notesync.notes.wrapping import is_wrapped_anew, wrapping_of
from notesync.plan import record as transitions
from notesync.privacy.places.git_boundary import withheld
from notesync.privacy.withdrawal.discovery import Discovery
from notesync.privacy.withdrawal.hidden_files import HiddenFiles
from notesync.sources.changes import Edit, diff, source_of
from notesync.sources.found import STRANGERS
from notesync.sources.scope import Extractor
from notesync.watch.scan import Scan


class Commit:
    def __init__(
        self,
        catalog: Catalog,
        scan: Scan,
        hidden_files: HiddenFiles,
        now: float,
        own: Mapping[str, bytes],
    ) -> None:
        """`own` has the hashes of our own writes, which are indexed but are no change."""
        self.catalog, self.store, self.settings = catalog, catalog.store, catalog.settings
        self.scan, self.now, self.own = scan, now, own
        self.contents = Contents(catalog, scan)
        self.began = time.time()  # one instant, so that the order of reading dates no edit
        self.known = self.store.files.stamps.keys() & {*scan.changed, *scan.gone}
        # These may have missed a change of names.
        self.distrusted = {p for p in self.known if is_table(p) and not self.store.files.hash(p)}
        self.is_first = not self.store.files.stamps
        self.edited: dict[str, float] = {}  # when someone else changed each file
        self.touched: set[str] = set()
        self.edits: dict[str, tuple[float, list[Edit]]] = {}
        self.is_upgrade = self.store.meta.reader.get() != READER
        self.hidden = Discovery(catalog.store, hidden_files, self.is_upgrade)
        self.has_withdrawn = self.has_same_names = False
        self.rollovers = Rollovers(catalog.store)

    def commit(self, everything: bool) -> set[str]:
        """Returns the subjects that it touched. With `everything`, the scan has every file."""
        self._journal()
        paths = self._settle_roles(everything)  # sources need every subject to be known
        self._read_sources(paths)
        self._learn_link_style(everything)
        for path in self.contents.outdated & self.store.files.stamps.keys():
            self.store.files.distrust(path)
        for path, notice in self.scan.notices.items():
            if notice:
                self.store.notices[path] = notice
            elif path not in self.scan.changed:
                self.store.notices.pop(path, None)
        self._meet_blocks()
        self._assess()
        return self.touched

    def _meet_blocks(self) -> None:
        """What has become private is withdrawn before any block is judged or filed."""
        blocks = Blocks(self.catalog, self.now)
        if self.is_upgrade:
            blocks.take_over_cuts()
        unknown = blocks.with_no_history() if self.is_upgrade else {}  # or a first scan
        withdrawn = self.hidden.withdraw(unknown)
        self.has_withdrawn = bool(withdrawn or self.hidden.whole)
        self.touched |= blocks.sift(self.scan.changed, withdrawn)
        blocks.judge(self.touched, self.scan.changed)

    def _journal(self) -> None:
        for path, found in self.scan.changed.items():
            is_same = path in self.known and self.store.files.hash(path) == found.hash
            if not is_same and self.own.get(path) != found.hash:
                self.edited[path] = at = self.now - found.age(self.began)
                if not self.is_first:
                    self.store.journal.add(at, path, "edited" if path in self.known else "created")
        for path in self.scan.gone:
            if path not in self.hidden.whole:
                self.edited[path] = self.now
                self.store.journal.add(self.now, path, "deleted")

    def _settle_roles(self, everything: bool) -> list[str]:
        """Returns the files whose sources must be read."""
        catalog, scan, anchors = self.catalog, self.scan, self.store.anchors
        before, judge = None if everything else catalog.directory, Roles(catalog, scan)
        roles = {p: judge.of(self.contents.first_look(p)) for p in (*scan.gone, *scan.changed)}
        self.touched |= judge.update_subjects(roles)
        judge.update_blocks(roles)
        catalog.update_files(scan)
        for path in (path for path, role in roles.items() if role.is_held and not role.is_away):
            self.hidden.hide(anchors.from_file(path).values())  # its privacy is in doubt
        others = affected.update_anchors(anchors, roles, self.known)
        self.has_same_names = before is catalog.directory
        if before and not self.has_same_names:
            others |= affected.by_names(catalog, before, self.contents, roles)
        if not self.is_first:
            others |= affected.by_embeds(anchors, roles, others)
        self.known |= (others := others - roles.keys())
        return [*roles, *sorted(others)]

    def _read_sources(self, paths: list[str]) -> None:
        anchor = cache(self.store.anchors.text)
        embeds = Embeds(self.catalog.namesakes, self.contents.parsed)
        extractor = Extractor(self.catalog.directory, self.settings, anchor, embeds.note)
        for file in filter(None, map(self.contents.last_look, paths)):
            old = self.store.sources.from_file(file.path) if file.path in self.known else {}
            # A table's rows give what they gave, unless it was read for other names.
            is_current = self.has_same_names and file.path not in self.store.notices
            is_current &= file.path not in self.distrusted
            self._update_sources(file.extract(extractor, old if is_current else {}), old)
        for path, subject, before, after in self.rollovers.settle():
            self.touched.add(subject)
            if not self.is_first:
                self._collect_edits(path, subject, before, after)

    def _learn_link_style(self, everything: bool) -> None:
        """A vault in which nobody writes wikilinks is cited with markdown links."""
        if everything or not self.store.meta.has_wikilinks.get():
            texts = filter(None, map(self.contents.bytes_of, self.scan.changed))
            self.store.meta.has_wikilinks.set(any(map(has_own_wikilink, texts)))

    def _update_sources(self, extract: Extract, old: dict[str, list[Source]]) -> None:
        store, path, notice = self.store, extract.path, extract.notice
        new = self.catalog.git.admitted(path, extract.sources)
        if withheld(store, path).ignored_by:
            new.pop(STRANGERS, None)  # it may hold what was taken out of sight
        was = store.notices[path].treatment if path in store.notices else None
        if extract.is_hidden and path in self.known and was is not Treatment.PRIVATE:
            self.hidden.whole.add(path)
        self.hidden.collect(extract)
        if notice:
            store.notices[path] = notice
        elif was:
            del store.notices[path]
        if extract.is_unreadable and not extract.is_hidden:
            self.touched.update(old)
            return  # its sources stand, and hold their subjects, until it can be read again
        new = self.rollovers.kept(old, new)
        changed = {s for s in old.keys() | new.keys() if old.get(s) != new.get(s)}
        store.sources.put(path, {subject: new.get(subject, []) for subject in changed})
        self.touched.update(changed, old if was else ())  # it may have been holding them
        is_wrapped = bool(new or old) and self._is_wrapped_anew(path)
        if not self.is_first:
            changes = {s: (old.get(s, []), new.get(s, [])) for s in changed}
            self.hidden.compare(changes)
            for subject, (before, after) in changes.items():
                if is_wrapped and subject in store.subjects:
                    kind = self.settings.kinds[store.subjects[subject].kind]
                    follow_wrap(store, kind, subject, before, after)
                self._collect_edits(path, subject, before, after)

    def _is_wrapped_anew(self, path: str) -> bool:
        files, data = self.store.files, is_note(path) and self.contents.bytes_of(path)
        before, now = files.wrapping(path) if path in self.known else b"", wrapping_of(data or b"")
        files.set_wrapping(path, now)
        return is_wrapped_anew(before, now)

    def _collect_edits(self, path: str, subject: str, old: list[Source], new: list[Source]) -> None:
        if edits := diff(old, new):
            at, earlier = self.edits.get(subject, (0.0, []))
            # The words may have been typed in a note that this one embeds.
            typed_in = {path, *(source_of(edit).path for edit in edits)} & self.edited.keys()
            earlier += edits if typed_in else []
            latest = max((self.edited[file] for file in typed_in), default=self.now)
            self.edits[subject] = max(at, latest), earlier

    def _assess(self) -> None:
        store = self.store
        if self.is_upgrade:
            store.meta.reader.set(READER)
            store.history.forget_seen()  # by their ids, all sources would seem to have moved
        for path in self.touched & store.subjects.keys():
            before = store.subjects[path].fingerprint
            if self.is_upgrade:
                _, edits = self.edits.setdefault(path, (self.now, []))
                kind = self.settings.kinds[store.subjects[path].kind]
                upgrade(store, kind, path, bool(edits), self.now)
                if not edits:
                    del self.edits[path]
            assess(store, self.settings, path, self.now)
            if path in self.edits and store.subjects[path].fingerprint != before:
                at, edits = self.edits[path]
                edits.sort(key=lambda edit: source_of(edit).path)  # files come in no order
                store.update(path, transitions.after_change, edits, at, self.settings.timing)
            if path in self.edited:
                store.update(path, transitions.after_note_edit, self.edited[path])
