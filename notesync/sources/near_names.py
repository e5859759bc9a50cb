"""The subject that a name which matches nothing may stand for."""

from collections.abc import Iterator

from notesync.model.suggestions import Doubt
from notesync.sources.directory import Directory
from notesync.sources.lookalikes import PROPERLY_NAMED
from notesync.sources.names import Origin, forms_of
from notesync.text import name_key
from notesync.vocabulary import Usage, least_usage, usage
from notesync.words import FUNCTION_WORDS, HONORIFICS, LEGAL_FORMS

_MISSPELLABLE = range(5, 41)  # letters; a shorter name is one slip away from too many others
_NO_PART_OF_A_NAME = FUNCTION_WORDS | HONORIFICS | LEGAL_FORMS | {"&"}


class NearNames:
    def __init__(self, directory: Directory) -> None:
        self._parts: dict[str, dict[str, Doubt]] = {}
        self._slips: dict[str, set[tuple[str, str]]] = {}
        for path, identity in directory.identities.items():
            if not identity.match_plain:
                continue
            for part, doubt in _parts(name_key(identity.names[0]), identity.kind):
                self._parts.setdefault(part, {})[path] = doubt
            if first := directory.first_names.get(path):
                self._parts.setdefault(name_key(first), {})[path] = Doubt.FIRST_NAME
            for key, form in forms_of(identity).items():
                for slip in _slips(key) if form.origin < Origin.SHORTENED else ():
                    self._slips.setdefault(slip, set()).add((path, key))

    def guess(self, key: str) -> tuple[Doubt, str] | None:
        """The doubt and the subject, if only one subject is near."""
        found = self._parts.get(key) or {
            path: Doubt.NEAR_SPELLING
            for slip in _slips(key)
            for path, name in self._slips.get(slip, ())
            if _is_misspelling(key, name)
        }
        return next(((doubt, path) for path, doubt in found.items() if len(found) == 1), None)


def _parts(key: str, kind: str) -> Iterator[tuple[str, Doubt]]:
    """A person's surname, or the first words and the initials of another name."""
    parts = [part for part in key.replace(",", " ").split() if part not in _NO_PART_OF_A_NAME]
    if len(parts) < 2 or kind not in PROPERLY_NAMED:
        return
    short = [parts[-1]] if kind == "person" else [parts[0], " ".join(parts[:2])]
    if kind != "person" and len(parts) > 2:
        short.append("".join(part[0] for part in parts))
    too_ordinary = Usage.COMMON if kind == "person" else Usage.FAMILIAR
    for each in short:
        if len(each) > 2 and each[0].isalpha() and least_usage(each) < too_ordinary:
            yield each, Doubt.SHORT_FORM


def _slips(key: str) -> set[str]:
    """Two spellings that are one slip apart are the same with at most a letter left out of each."""
    if len(key) not in _MISSPELLABLE:
        return set()
    return {key, *(key[:at] + key[at + 1 :] for at in range(len(key)))}


def _is_misspelling(typed: str, name: str) -> bool:
    """`Median` is another word than `Meridian`, and `Phase 2` another thing than `Phase 3`."""
    changed = set(typed.split()) - set(name.split())
    if not changed or not all(word.isalpha() and len(word) > 2 for word in changed):
        return False
    return " " in typed or (usage(typed) is Usage.NONE and typed[0] == name[0])
