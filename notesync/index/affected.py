"""The files that did not change, and whose sources may have changed all the same."""

import os
from collections.abc import Collection, Mapping

from notesync.formats import is_note
from notesync.index.catalog import Catalog
from notesync.index.contents import Contents
from notesync.index.parsed_file import embed_ref
from notesync.index.roles import Role
from notesync.sources.directory import Directory
from notesync.store.index import Anchors


def update_anchors(anchors: Anchors, roles: Mapping[str, Role], known: Collection[str]) -> set[str]:
    """Returns the files that refer to a Logseq block that changed."""
    affected: set[str] = set()
    for path, role in roles.items():
        if role.is_away or not (role.anchors or role.refs or path in known):
            continue  # while a file is away, its blocks stand
        old = anchors.from_file(path)
        anchors.put(path, role.anchors, role.refs)
        changed = {anchor for anchor, _ in old.items() ^ role.anchors.items()}
        affected |= anchors.referring_to(changed)
    return affected


def by_embeds(anchors: Anchors, roles: Mapping[str, Role], affected: set[str]) -> set[str]:
    """The files that embed one of those that are about to be read."""
    # What was embedded of a note that cannot be read stands, as its own sources do.
    held = {path for path, role in roles.items() if role.is_held}
    return anchors.referring_to(map(embed_ref, {*roles, *affected} - held))


def by_names(
    catalog: Catalog, before: Directory, contents: Contents, done: Collection[str]
) -> set[str]:
    """A new alias or subject changes the sources in files that did not change."""
    store, names = catalog.store, before.differences(catalog.directory)
    if not names:
        return set()
    # A name that is only gained leaves alone what its subject already had.
    owners = {subject for name in names for subject in before.meant_by(name)}
    affected = {path for owner in owners for path in store.sources.files_of(owner)}
    clues = catalog.directory.clues_for(names)
    for path in store.files.stamps.keys() - affected - set(done):
        content = contents.quick_look(path)
        has_unknown_encoding = not is_note(path) and (not content.isascii() or 0 in content)
        if has_unknown_encoding or clues.are_in(b"%b\n%b" % (os.fsencode(path), content)):
            affected.add(path)
    return affected
