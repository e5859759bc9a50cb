"""First names, which count in a note that also has the full name."""

from collections.abc import Mapping

from notesync.model.subjects import Identity
from notesync.sources.lookalikes import may_be_a_name
from notesync.sources.names import Form, Origin, forms_of
from notesync.sources.plain_names import Entry, PlainNames
from notesync.text import name_key, words
from notesync.words import HONORIFICS


def first_name(identity: Identity) -> str:
    """Of a person with a full name, as it is written there."""
    if identity.kind != "person" or not identity.match_plain:
        return ""
    for form in forms_of(identity).values():
        first, *rest = form.text.split() or [""]
        is_name = first.replace("-", "").isalpha() and name_key(first) not in HONORIFICS
        if rest and is_name and len(first) > 1 and form.full != identity.heading:
            return first[0].upper() + first[1:]
    return ""


def usable_in(text: str, people: Mapping[str, Identity]) -> dict[str, Entry]:
    """The first names of the `people` in a note, but for those that someone else there has too."""
    entries: dict[str, Entry] = {}
    shared = set()
    for path, identity in people.items():
        name = first_name(identity)
        if (key := name_key(name)) in entries:
            shared.add(key)
        entries[key] = Entry(key, Form(name, Origin.DERIVED, name), "person", path)
    alone = set()
    for spot, entry in PlainNames(entries).spots(text):
        own = words(" ".join(forms_of(people[entry.subject or ""])))
        if not may_be_a_name(spot.after):
            alone.add(entry.key)
        elif words(name_key(spot.after))[0] not in own and spot.typed.istitle():
            shared.add(entry.key)
    return {key: entries[key] for key in alone - shared}
