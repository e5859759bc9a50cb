"""The ways in which people say "private". A near miss counts, because a miss sends the text."""

import re

from notesync.model.sources import Cells
from notesync.model.withheld import PRIVATE_STEMS
from notesync.notes import links
from notesync.notes.dates import STAMP
from notesync.notes.tasks import KEYWORDS
from notesync.text import fold, words
from notesync.words import NO, YES

_WORDS = ("private", "confidential", "privat", "vertraulich")
_STEMS = tuple(stem.encode() for stem in PRIVATE_STEMS)
# The properties, columns and header lines whose value can be one of those words.
_LABELS = "tags tag status visibility privacy access classification sensitivity".split()
# Under these it must be a tag, for a company's type can be private.
_TAGGED_LABELS = "type topic topics category categories labels keywords".split()

_WORD = rf"(?:{'|'.join(_WORDS)})"
_NO = rf"(?:{'|'.join(NO)})(?![\w-])"
_CLEAR_YES = rf"(?:{'|'.join(YES)})\b"
_LINK = rf"\[\[{_WORD}(?:\\?\|(?!dendron:)[^\[\]\n]*+)?\]\]"  # in Dendron, a label
_TAG = rf"(?:[#＃](?:\[\[)?{_WORD}(?![\w-])|{_LINK}|(?:%%|<!--) ?{_WORD} ?(?:%%|-->))"
_CALLOUT = rf"\[!{_WORD}(?:\|[^\[\]\n]*+)?\]"
_YES = rf"[ \t\"'*\[]*+(?!{_NO})[^\s\])}},#]"
_ASIDE = rf"[(\[]{_WORD}[)\]](?! (?:limited|ltd)\b)"
# Decoration: a mark still opens or closes its line with only these beside it.
_DATE = r"\[{0,2}\d{4}-\d\d-\d\d\]{0,2}"
_OPENING = rf"(?:{STAMP}|{_DATE}|\[#?.\]|(?-i:{'|'.join(KEYWORDS)}) |#[\w/-]++|[^\w\n\[(])*+"
_CLOSING = rf"[.=~ ]*+(?:$|[:#^@\u2190-\u2bff\U0001f000-\U0001faff]|[\[(]?[\w-]++::|{_DATE})"
_PREFIX = rf"{_WORD}[=~]*+:[=~]*+ (?!{_NO}\W*$)(?=\S)|(?-i:{_WORD.upper()}) [-–—] "
_MARK = re.compile(
    rf"{_TAG}|(?<![\w-]){_WORD} ?::{_YES}|^{_CALLOUT}"
    rf"|^{_OPENING}(?:{_ASIDE}|{_PREFIX})|{_ASIDE}{_CLOSING}",
    re.I | re.M,
)
# `private: true` where it is no property: below a title, or between mistyped rules.
_SAID_OUTRIGHT = rf"(?<![\w-]){_WORD}[\"'*]*+ *+(?:::?|[=：])[ \"'*]*+{_CLEAR_YES}"
_STATEMENT = re.compile(
    rf"[\[( *\"']{{0,9}}(?:{_SAID_OUTRIGHT}|{_TAG}(?:/[\w/-]*)?)[\])\"'. ]*", re.I
)
_IN_PROPERTIES = re.compile(
    rf"{_TAG}|^[ \t\"'*{{-]*+(?:is[_-]?)?{_WORD}(?:[\"'*]*+ *+(?::++|[=：]){_YES}| +{_CLEAR_YES})"
    rf"|[{{,] *+[\"']?{_SAID_OUTRIGHT}"
    rf"|^[\"']?tags?\b[^\n]*?(?<![\w/-]){_WORD}(?![\w-])",
    re.I | re.M,
)
_LINK_TO_HEADING = re.compile(r"\[\[[^\[\]#]+#[^\[\]]*\]\]")
_IS_NO = re.compile(_NO, re.I)
_AS_TYPED = re.compile(rf"{_TAG}|{_CALLOUT}|{_SAID_OUTRIGHT}", re.I)
_BARE_WORD = re.compile(rf"(?<![^\W_]){_WORD}(?![^\W_])", re.I)

# Titles: of a section, a callout, a file or a folder.
_TITLE = re.compile(
    rf"(?:(?:my|strictly|highly|personal|and) )*+{_WORD}(?: (?:and )?{_WORD})?"
    r"(?: (?:notes?|thoughts|stuff|journal|diary|section|comments?|remarks|only|notizen))?"
)
_TITLE_PARTS = re.compile(r"[()\[\]{}:|/.]| [-–—] |[–—]|--|__")
_COMPANY = re.compile(r"private\W+(?:limited|ltd)\b", re.I)
_SHOUTED = re.compile(rf"^\W*{_WORD.upper()} |[ _-]{_WORD.upper()}\W*$")
# With one of these, a name that ends in "private" is a phrase: "Going private".
_IN_A_PHRASE = frozenset(
    "go goes going gone went take takes taking taken keep keeping make making stay staying is are "
    "in to or vs versus and public semi non not".split()
)
_LONGEST_TITLE = 200


def may_be_in(text: str | bytes) -> bool:
    """A quick test, which spares most notes all the others."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    return any(map(data.lower().__contains__, _STEMS))  # bytes are lowered much faster


def is_tag(tag: str) -> bool:
    return fold(tag).partition("/")[0] in _WORDS


def marks_passage(text: str) -> bool:
    """Whether it has the tag or the field. The `#private` of an address is neither."""
    if not may_be_in(text):
        return False
    return bool(_MARK.search(_LINK_TO_HEADING.sub("", links.URL.sub("", text))))


def without_tags(line: str) -> str:
    return _AS_TYPED.sub("", line).strip()


def is_statement(line: str) -> bool:
    """Whether the line says "private" and nothing else."""
    return bool(_STATEMENT.fullmatch(line))


def is_only_the_word(line: str) -> bool:
    """Like "Private notes:", and unlike "Private equity"."""
    return bool(_TITLE.fullmatch(" ".join(_without_numbers(line))))


def marks_title(title: str) -> bool:
    """Whether the word stands apart in it, as in "Tern (private)" or "Private: health"."""
    if len(title) > _LONGEST_TITLE or not may_be_in(title) or _COMPANY.search(title):
        return False
    is_shouted = _SHOUTED.search(title) and not title.isupper()
    return bool(is_shouted) or any(map(is_only_the_word, _TITLE_PARTS.split(title)))


def marks_name(name: str) -> bool:
    """Of a file or a folder, where the word is also just put last: `tern-private`."""
    if not may_be_in(name):
        return False
    parts = _without_numbers(name)
    if _IN_A_PHRASE.isdisjoint(parts):
        endings = (" ".join(parts[first:]) for first in range(1, 4))
        if any(map(_TITLE.fullmatch, endings)):
            return True
    return marks_title(name) or marks_passage(name)


def _without_numbers(text: str) -> list[str]:
    return [word for word in words(text) if not word.isdigit()]


def marks_properties(source: str) -> bool:
    """Judged on the text as typed, so that a slip that YAML accepts or refuses still hides."""
    return may_be_in(source) and bool(_IN_PROPERTIES.search(source))


def marks_field(key: str, value: str) -> bool:
    """For a property, a cell, or a header line such as `Status: private`."""
    if may_be_in(key) and " ".join(words(key)).removeprefix("is ") in _WORDS:
        return bool(value) and not _IS_NO.fullmatch(value)
    if not may_be_in(value):
        return False
    if (label := fold(key).strip("*_ ")) == "title":
        return marks_passage(value)
    if label not in _LABELS:
        return label in _TAGGED_LABELS and bool(_AS_TYPED.search(value))
    items = re.split(r"[,;\s]+" if fold(key).startswith("tag") else "[,;]", value)
    return marks_passage(value) or any(is_tag(i) or is_only_the_word(i) for i in items)


def marks_row(cells: Cells) -> bool:
    return any(
        marks_field(column, value) or marks_passage(column) or marks_passage(value)
        for column, value in cells
    )


def mark_in(text: str) -> str:
    """The mark of a text that is known to be private, and nothing of what it hides."""
    found = _AS_TYPED.search(text) or _BARE_WORD.search(text)
    return found[0] if found else ""
