"""Which subject a form of a name belongs to, when several have it."""

from collections.abc import Mapping

from notesync.model.subjects import Identity
from notesync.sources.names import Form, Origin, forms_of
from notesync.text import name_key

Owners = dict[str, Form]  # the subjects that answer to one key, each with its own spelling


def owners_by_key(identities: Mapping[str, Identity]) -> dict[str, Owners]:
    owners: dict[str, Owners] = {}
    for path, identity in sorted(identities.items()):
        for key, form in forms_of(identity).items():
            owners.setdefault(key, {})[path] = form
    by_edge = _by_outer_word(identities)
    for key, forms in owners.items():
        best = min(form.origin for form in forms.values())
        if len(forms) > 1:
            owners[key] = forms = {p: form for p, form in forms.items() if form.origin is best}
        if best is Origin.SHORTENED:
            # Beside Meridian Health, "Meridian" is not Meridian Labs.
            path, form = next(iter(forms.items()))
            rivals = (identities[path].kind, "person")
            forms.update((p, form) for p in by_edge.get(key, ()) if identities[p].kind in rivals)
    return owners


def _by_outer_word(identities: Mapping[str, Identity]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path, identity in sorted(identities.items()):
        parts = name_key(identity.names[0]).split() if identity.names else []
        for word in {*parts[:1], *(parts[-1:] if identity.kind == "person" else ())}:
            found.setdefault(word, []).append(path)
    return found
