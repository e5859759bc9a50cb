"""The forms of a subject's name: those that its note declares, and those that follow from them."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from notesync.errors import UnreadableError
from notesync.model.sources import Cells
from notesync.model.subjects import Identity
from notesync.notes.note import Note
from notesync.text import name_key, tidy, words
from notesync.vocabulary import Usage, least_usage
from notesync.words import HONORIFICS, LEGAL_FORMS


class Origin(IntEnum):
    """Where two subjects have one form, the earlier origin wins."""

    DECLARED = 0
    DERIVED = 1  # the same name, written another way
    SHORTENED = 2  # a part of the name, which may well mean something else


class Form(Struct, frozen=True, gc=False):
    text: str
    origin: Origin
    full: str  # the declared name that it comes from
    is_title: bool = False  # it is what the note's file is called, and no alias


_NAME_KEYS = ("name", "aliases", "alias", "fn", "full name", "full_name", "fullname", "nickname")
_GIVEN_NAME_KEYS = ("first name", "first_name", "firstname", "given name", "n[gn]", "vorname")
_FAMILY_NAME_KEYS = (
    *("last name", "last_name", "lastname", "family name", "surname", "n[fn]", "nachname"),
)
_GENERIC = """
    project studio studios group lab labs holding holdings partners associates consulting agency
    consultants solutions systems technologies technology software services industries company
    international enterprises ventures logistics media foods
    """.split()
_LEGAL = "|".join(r"\.?".join(form) for form in sorted(LEGAL_FORMS))
_LEGAL += r"|(?-i:AS|A/S|SE|S\.?p\.?A)"  # in another case these are words
_TITLES = "|".join(sorted(HONORIFICS))

_ANYONE, _PEOPLE, _OTHERS = (True, False), (True,), (False,)
# Whom a rule is for, what it looks for, what it makes of that, and how sure the result is.
# Each is applied to the results of those above it too.
_RULES = [
    (whom, re.compile(pattern, re.I), result, origin)
    for whom, pattern, result, origin in (
        (_ANYONE, r"^\d{12,14}[ _-]+|[ _-]+\d{12,14}$", "", Origin.DERIVED),  # a Zettelkasten id
        (_ANYONE, r"^(?:[^\w(\"“]+|\d{1,3}(?:\.\d+)? ?[-.)] )(?=\w)", "", Origin.DERIVED),  # @, 🚀
        (_PEOPLE, r"^\S+ [\"“(](\w+)[\"”)] (?=\w)", r"\1 ", Origin.DERIVED),  # Robert "Bob" Roy
        (_PEOPLE, r" (?:[\"“(]\w+[\"”)]|\w\.) (?=\w)", " ", Origin.DERIVED),  # Ann B. Roy
        (_ANYONE, r" \([^()]*\)$", "", Origin.DERIVED),  # Tern (UK)
        (_PEOPLE, rf"^(?:(?:{_TITLES})\.? )+(?=\S+ )|,? (?:jr|sr|phd|md)\.?$", "", Origin.DERIVED),
        (_PEOPLE, r"^([^,]+), ([^,]+)$", r"\2 \1", Origin.DERIVED),  # Roy, Ann
        (_PEOPLE, r"^(\w{2,}) ([^\W\dAI])\w+$", r"\1 \2", Origin.SHORTENED),  # Ann R
        (_OTHERS, rf",( (?:{_LEGAL})\.?)$", r"\1", Origin.DERIVED),  # Tern, Ltd.
        (_OTHERS, rf"(?:,? (?:& )?(?:{_LEGAL}|sp\. z o\.o)\.?){{1,3}}$", "", Origin.DERIVED),
        (_OTHERS, r"^株式会社 ?| ?(?:株式会社|有限公司)$|^\(주\) ?", "", Origin.DERIVED),
        (_OTHERS, r"^the (?=\S+ )", "", Origin.DERIVED),
        (_OTHERS, rf"^proje[ck]t:? (?:- )?|(?: (?:{'|'.join(_GENERIC)}))+$", "", Origin.SHORTENED),
        (_ANYONE, r"\b(\w)\. ?(\w)\.", r"\1\2", Origin.DERIVED),  # J.P. Roy
        (_ANYONE, r" & ", " and ", Origin.DERIVED),
        (_OTHERS, r" and ", " & ", Origin.DERIVED),
        (_ANYONE, r"(?<=\w)['’](?=\w)", "", Origin.DERIVED),  # O'Neil
        (_OTHERS, r"^(\w+)[ _-](\w+)$", r"\1\2", Origin.DERIVED),  # OrlenBakery
    )
]
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "æ": "ae"})
_BRACKETED = re.compile(r"([^()]+) \(([^()]+)\)")
_ZETTEL_ID = re.compile(r"\d{12,14}")
_LONGEST_NAME = 100
_MOST_HEADING_WORDS = 6
_MOST_FORMER_NAMES = 3


def declared_names(note: Note, kind: str, name: str) -> tuple[str, ...]:
    """`name` is the one that the note's place gives it, and stays the first."""
    properties = note.properties
    names = [name, *properties.plain(*_NAME_KEYS)]
    if name in note.title:
        names.append(note.title)  # as links have it: with an export's id, or Dendron's dots
    if " " not in name:
        names.append(tidy(re.sub("[-_]", " ", name)))  # orlen-bakery.md
    names += filter(_ZETTEL_ID.fullmatch, properties.plain("id"))  # Zettlr links by it
    given, family = properties.first(*_GIVEN_NAME_KEYS), properties.first(*_FAMILY_NAME_KEYS)
    if kind == "person" and given and family:
        names.append(f"{given} {family}")
    title = properties.first("title")
    # A person's `title` is as often their job, which must not become their name.
    if kind != "person" or _share_a_word(title, name) or not _is_written_out(names):
        names.append(title)
    return tuple(dict.fromkeys(filter(None, names))) or (note.path,)


def name_in_columns(cells: Cells) -> tuple[str, str]:
    """The given name and the family name of a row in a contact export."""
    given = (value for column, value in cells if column.lower() in _GIVEN_NAME_KEYS)
    family = (value for column, value in cells if column.lower() in _FAMILY_NAME_KEYS)
    return next(given, ""), next(family, "")


def _is_written_out(names: Sequence[str]) -> bool:
    return names[0].istitle() or any(" " in name and name.istitle() for name in names)


def heading_name(note: Note, names: Sequence[str]) -> str:
    """The heading that opens the note, unless it is one such as "Background"."""
    if note.text.startswith(f"# {names[0]}\n", note.front.body_start):
        return ""  # as most do, and it need not be parsed
    try:
        first = next(iter(note.outline.nodes), None)
    except UnreadableError:
        return ""  # reported when its sources are read
    if not first or first.level != 1 or re.search(r"[\[#{:]", first.text):
        return ""
    key = name_key(first.text)
    is_long = len(key.split()) > _MOST_HEADING_WORDS and not any(_acronym(first.text))
    if is_long or key in map(name_key, names):
        return ""
    is_numbered = not any(map(str.isalpha, names[0]))  # the file's name says nothing
    is_name = is_numbered or _share_a_word(key, names[0]) or least_usage(key) < Usage.FAMILIAR
    return first.text if is_name else ""


def _share_a_word(one: str, other: str) -> bool:
    return not set(words(name_key(one))).isdisjoint(words(name_key(other)))


def renamed(old: Identity, new: Identity) -> Identity:
    """The new identity, which remembers what it was called: most notes will still say that."""
    former = [name for name in (*old.names[:1], *old.former_names) if name not in new.names]
    kept = [name for name in former if not name_key(name).startswith("untitled")]
    return replace(new, former_names=tuple(kept[:_MOST_FORMER_NAMES]) if new.names else ())


@lru_cache(maxsize=1 << 15)  # the directory is built again whenever one subject changes
def forms_of(identity: Identity) -> dict[str, Form]:
    """By their keys."""
    forms = [Form(name, Origin.DECLARED, name, n == 0) for n, name in enumerate(identity.names)]
    forms += [
        Form(part, Origin.DECLARED, name) for name in identity.names for part in _acronym(name)
    ]
    others = filter(None, (identity.heading, *identity.former_names))
    forms += [
        Form(part, Origin.DERIVED, name) for name in others for part in (name, *_acronym(name))
    ]
    is_person = identity.kind == "person"
    derived = [each for form in forms for each in _derived(form, is_person)]
    by_key: dict[str, Form] = {}
    for form in sorted(forms + derived, key=lambda form: form.origin):
        by_key.setdefault(name_key(form.text), form)
    return by_key


def _derived(form: Form, is_person: bool) -> list[Form]:
    if len(form.text) > _LONGEST_NAME:
        return []
    found = {form.text: form.origin}
    for whom, pattern, result, origin in _RULES:
        if is_person in whom:
            for text, known in list(found.items()):
                if pattern.search(text) and (made := pattern.sub(result, text).strip(" ,&-")):
                    found.setdefault(made, max(known, origin))
    for text, known in list(found.items()):
        found.setdefault(text.translate(_SPELLED_OUT), max(known, Origin.DERIVED))
    return [Form(text, origin, form.full) for text, origin in found.items()][1:]


def _acronym(name: str) -> Iterator[str]:
    """Both halves of `Northern Transit Authority (NTA)`, in any order, but not of `Tern (UK)`."""
    if halves := _BRACKETED.fullmatch(name):
        short, full = sorted(halves.groups(), key=len)
        letters = iter(name_key(full))
        is_made_of_it = all(letter in letters for letter in name_key(short) if letter.isalpha())
        if short.isupper() and short[0] == full.removeprefix("The ")[0] and is_made_of_it:
            yield from (short, full)
