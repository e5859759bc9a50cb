"""The parts of a name that people write for the whole. Each is only a possible mention."""

from collections.abc import Iterator
from functools import lru_cache

from notesync.model.sources import Doubt
from notesync.model.subjects import Identity
from notesync.sources.names import Origin, forms_of
from notesync.vocabulary import Usage, usage
from notesync.words import FUNCTION_WORDS, HONORIFICS, LEGAL_FORMS

_NO_PART = HONORIFICS | LEGAL_FORMS | {"and", "of", "the", "for", "project"}
_SHORTEST_HALF = 4


@lru_cache(maxsize=1 << 15)
def parts_of(identity: Identity) -> dict[str, Doubt]:
    """By their keys."""
    forms, parts = forms_of(identity), dict[str, Doubt]()
    for key, form in forms.items() if identity.match_plain else ():
        is_file_name = "." in form.text and " " not in form.text  # Dendron's, with its parents
        if form.origin is not Origin.SHORTENED and not is_file_name:
            of_kind = _of_a_person if identity.kind == "person" else _of_another
            # "Roy, Ann" has a form that is turned round.
            words = [] if identity.kind == "person" and "," in key else telling_words(key)
            parts = dict(of_kind(words, identity.kind) if words[1:] else ()) | parts
            parts |= dict.fromkeys(_in_two(form.full, key), Doubt.NEAR_SPELLING)
    return {key: doubt for key, doubt in parts.items() if key not in forms}


def telling_words(key: str) -> list[str]:
    said = (word.strip(",()\"“”'") for word in key.split())
    return [word for word in said if len(word) > 1 and word[0].isalpha() and word not in _NO_PART]


def _of_a_person(words: list[str], _: str) -> Iterator[tuple[str, Doubt]]:
    yield from ((word, Doubt.SHORT_FORM) for word in words[1:] if word not in FUNCTION_WORDS)
    yield words[0], Doubt.FIRST_NAME
    yield from _initials(words)


def _of_another(words: list[str], kind: str) -> Iterator[tuple[str, Doubt]]:
    yield from ((word, Doubt.WORD) for word in words if usage(word) <= Usage.RARE)
    # A client goes by its first word, whatever else that means.
    if usage(words[0]) < Usage.COMMON:
        yield words[0], Doubt.SHORT_FORM if kind == "client" else Doubt.WORD
    elif kind == "client" and words[0] not in FUNCTION_WORDS:
        yield words[0], Doubt.WORD
    if words[2:]:
        yield " ".join(words[:2]), Doubt.SHORT_FORM
        yield from _initials(words)


def _initials(words: list[str]) -> Iterator[tuple[str, Doubt]]:
    initials = "".join(word[0] for word in words)
    if initials.isascii() and usage(initials) <= Usage.RARE and initials != "pm":
        yield initials, Doubt.INITIALS


def _in_two(full: str, key: str) -> Iterator[str]:
    """As "wave cart" is written for Wavecart."""
    is_one_word = " " not in full and key.isalpha() and usage(key) is Usage.NONE
    for at in range(_SHORTEST_HALF, len(key) - _SHORTEST_HALF + 1) if is_one_word else ():
        if usage(key[:at]) and usage(key[at:]):
            yield f"{key[:at]} {key[at:]}"
