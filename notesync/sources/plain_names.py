"""Finds names in plain text, and grades each by its letters and how rare they are."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping

from ahocorasick_rs import AhoCorasick
from msgspec import Struct

from notesync.model.sources import Doubt, Match, Via
from notesync.model.suggestions import suggestion_id
from notesync.notes.lead_ins import SAY_NO_NAME
from notesync.sources.mentions import Mentions
from notesync.sources.names import Form, Origin
from notesync.sources.near_words import NearWords
from notesync.text import fold, is_unspaced, loose
from notesync.vocabulary import Usage, is_common_phrase, is_everyday, least_usage, usage
from notesync.words import NEUTRAL_NEIGHBOURS

_WORD = re.compile(r"[^\W\d_]{3,}")
_WORD_AFTER = re.compile(r"[ -](\w[\w'’]{0,40})")
_WORD_BEFORE = re.compile(r"(\w+)[ -]\Z")
_MIDDLE_INITIAL = re.compile(r" [A-Z]\.? ")
_PADDING = "\u200b"
_KATAKANA = range(0x30A1, 0x30FB)


class Entry(Struct, frozen=True, gc=False):
    """One way to name a subject."""

    subject: str | None  # none if it needs a link; it still hides a shorter name
    kind: str
    form: Form
    doubt: Doubt | None = None  # however it is typed


class Spot(Struct, frozen=True, gc=False):
    """A stretch of a text that spells a key."""

    text: str
    start: int
    end: int
    key: str

    @property
    def typed(self) -> str:
        return self.text[self.start : self.end].replace(_PADDING, "")

    @property
    def before(self) -> str:
        found = _WORD_BEFORE.search(self.text, max(0, self.start - 30), self.start)
        return found[1] if found else ""

    @property
    def after(self) -> str:
        return found[1] if (found := _WORD_AFTER.match(self.text, self.end)) else ""


class PlainNames:
    def __init__(
        self, entries: Mapping[str, list[Entry]], near: NearWords, dismissed: Container[str]
    ) -> None:
        self._entries, self._near, self._dismissed = entries, near, dismissed
        # "St. Ives" keeps its two separators here, so that "Tern. Logistics" is no name.
        keys = {loose(each[0].form.text).strip(): key for key, each in entries.items()}
        keys |= {key: key for key in entries}
        keys.pop("", None)
        self._keys = list(keys.values())
        self._find = AhoCorasick(list(keys)).find_matches_as_indexes

    def find(self, text: str) -> Mentions:
        found: Mentions = {}
        last: dict[str, Spot] = {}
        for spot, subject, how in self.spots(text):
            if (
                how.doubt
                and subject in last
                and _is_whole_name(last[subject], found[subject], spot)
            ):
                how = Via(Match.NAME, f'"{spot.text[last[subject].start : spot.end]}"')
            if subject not in found or (found[subject].doubt and not how.doubt):
                found[subject], last[subject] = how, spot
        return found

    def spots(self, text: str) -> Iterator[tuple[Spot, str, Via]]:
        folded = loose(text)
        if len(folded) != len(text):  # ß folds to ss, which would shift the offsets
            text = "".join(char.ljust(len(loose(char)), _PADDING) for char in text)
        for spot, is_exact in self._spelled(text, folded):
            for entry in self._entries.get(spot.key, ()):
                if not entry.subject or (is_exact and not _can_be(spot, entry)):
                    continue
                doubt = _doubt(spot, entry) if is_exact else Doubt.NEAR_SPELLING
                clue = spot.typed if doubt else ""
                if not (clue and suggestion_id(clue, entry.subject) in self._dismissed):
                    how = Via(Match.NAME, f'"{clue or entry.form.text}"', doubt, clue)
                    yield spot, entry.subject, how

    def _spelled(self, text: str, folded: str) -> Iterator[tuple[Spot, bool]]:
        """The longest name at a place hides the shorter ones in it."""
        taken = 0
        hits = self._find(folded, overlapping=True)
        for number, start, end in sorted(hits, key=lambda hit: (hit[1], -hit[2])):
            is_whole = not (_joins(text, start - 1, start) or _joins(text, end, end - 1))
            if start >= taken and is_whole:
                taken = end
                yield Spot(text, start, end, self._keys[number]), True
        if any(map(self._near.meant_by, _WORD.findall(folded))):
            for word in _WORD.finditer(folded):
                meant = () if word[0] in self._entries else self._near.meant_by(word[0])
                if meant and text[word.start()].islower() and usage(word[0]):
                    continue  # a word of its own
                yield from ((Spot(text, *word.span(), key), False) for key in sorted(meant))


def is_distinct(key: str, form: Form) -> bool:
    """Whether a value that is only this form names the subject, with no more to go by."""
    if is_unspaced(key[0]):
        return len(key) > 1
    if not any(map(str.isalpha, key)) or len(key) < (2 if form.origin is Origin.DECLARED else 3):
        return False
    if form.origin is Origin.SHORTENED:
        return least_usage(key) < Usage.FAMILIAR
    return " " in key or usage(key) < Usage.COMMON


def _is_whole_name(first: Spot, how: Via, second: Spot) -> bool:
    """A first name and a surname, with a middle initial between them."""
    is_first_name = how.doubt in (Doubt.FIRST_NAME, Doubt.WORD) and first.key != second.key
    return is_first_name and bool(_MIDDLE_INITIAL.fullmatch(first.text, first.end, second.start))


def _can_be(spot: Spot, entry: Entry) -> bool:
    """Whether it is worth a model's look. A common word needs its capital, but for an alias."""
    typed, key, form = spot.typed, spot.key, entry.form
    if len(key) < 2 or not any(map(str.isalpha, key)):
        return False
    if entry.doubt is Doubt.INITIALS:
        return typed.isupper()
    if key in SAY_NO_NAME and (spot.before[:1].isdigit() or spot.after[:1].isdigit()):
        return False  # 15 April, 4 PM
    is_also_a_name = entry.kind == "person" and key not in SAY_NO_NAME
    if (
        form.origin is Origin.SHORTENED
        and is_everyday(key)
        and not (is_also_a_name or spot.before.islower())
    ):
        return False  # only a part of the name, with the capital that opens a sentence
    if not typed.islower() or " " in key:
        return True
    is_alias = _is_alias(form) and not form.text.isupper() and key not in SAY_NO_NAME
    return is_alias or (usage(key) < Usage.COMMON if entry.doubt else not is_everyday(key))


def _doubt(spot: Spot, entry: Entry) -> Doubt | None:
    typed, key, form = spot.typed, spot.key, entry.form
    is_someone_else = entry.kind == "person" and _may_be_a_name(spot.after)
    if entry.doubt:
        return Doubt.WORD if is_someone_else and entry.doubt is Doubt.FIRST_NAME else entry.doubt
    if form.origin is Origin.SHORTENED and (typed.islower() or not is_distinct(key, form)):
        is_rare = least_usage(key) is Usage.NONE and len(key) > 3 and key[-2] != " "
        is_initial = entry.kind == "person" and typed[-1].isupper()
        return None if is_rare or is_initial else Doubt.SHORT_FORM
    if " " in key:
        is_a_phrase = typed.islower() and is_common_phrase(key)
        is_double_name = is_someone_else and spot.text[spot.end] == "-"
        return Doubt.ORDINARY_WORD if is_a_phrase or is_double_name else None
    return None if not is_someone_else and _is_the_name(spot, form) else Doubt.ORDINARY_WORD


def _is_the_name(spot: Spot, form: Form) -> bool:
    """Of a name that is one word."""
    typed, key = spot.typed, spot.key
    if len(key) < 4 and form.text.isupper():
        return typed.isupper() and key not in SAY_NO_NAME
    if typed.islower():
        return usage(key) <= Usage.RARE and len(key) > 3
    if key in SAY_NO_NAME or not is_everyday(key):
        return key not in SAY_NO_NAME
    # The capital of an everyday word tells only where nothing else explains it.
    if _may_be_a_name(spot.after):
        return False
    return spot.before.islower() or (_is_alias(form) and not _may_be_a_name(spot.before))


def _is_alias(form: Form) -> bool:
    return form.origin is Origin.DECLARED and not form.is_title


def _may_be_a_name(word: str) -> bool:
    is_acronym = word.isupper() and len(word) < 5
    is_neutral = fold(word) in NEUTRAL_NEIGHBOURS or word.endswith("ed")
    return word[:1].isupper() and not (is_acronym or is_neutral)


def _joins(text: str, outside: int, inside: int) -> bool:
    """Whether the word goes on past the edge of the name."""
    if not 0 <= outside < len(text) or text[outside] == " ":
        return False
    char = text[outside]
    if not (char.isalnum() or unicodedata.category(char)[0] == "M"):
        return False
    is_one_loanword = ord(char) in _KATAKANA and ord(text[inside]) in _KATAKANA
    return is_one_loanword or not (is_unspaced(char) or is_unspaced(text[inside]))
