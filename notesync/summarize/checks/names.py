"""Words that can only be names, and the spellings that one name can have."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from notesync.text import fold
from notesync.vocabulary import Usage, usage
from notesync.words import (
    CURRENCY_NAMES,
    FUNCTION_WORDS,
    LEGAL_FORMS,
)

_WORD = re.compile(r"[^\W\d_]+")
# What comes between two words when the second has its capital whatever it is.
_OPENING = re.compile(r"[.!?:;·•…–—(\"“„«‘¿¡。]| [-'/>→] ?\Z")
_LABEL = re.compile(r"(?:[^\W\d_]+[ &/-]+){0,3}[^\W\d_]+:")  # as in "Next Steps:"
_TITLES = frozenset("herr herrn frau dr firma mr mrs ms mme".split())
_SMALL_IN_A_HEADLINE = frozenset("a an the and or of to for in on at by with from is as s".split())

_ENGLISH = frozenset("the is and to of with for by has are".split())
_GERMAN = frozenset(
    """
    der die das den dem des und ist sind nicht wird werden wurde mit für auf bis zum zur vom im eine
    einen einem noch hat soll muss von zu nach über beim aus raus steht offen liegt keine kein neue
    """.split()
)
# After an article or an adjective, two capitals are two nouns: "weil der Kunde Rabatt will".
_BEFORE_A_GERMAN_NOUN = re.compile(
    r".*e[mnrs]?|.*ein|das|ihr|[aiu]m|zu[mr]|vom|beim|als|pro|laut|trotz|gemäss|ab|bis|seit|aus"
)
_GERMAN_NOUN = re.compile(r".{4,}(?:ung|heit|keit|schaft)(?:en)?")

_PLAIN_LETTERS = str.maketrans("øłđðıæœ", "olddiao")
_SPELLED_UMLAUT = re.compile("(?<=[aou])e")
_CASE_ENDINGS = frozenset(
    "a e i o u y em en om ow ie iej ej iego ego owi ovi ou ies n lle lla ssa sta".split()
)
_FLEETING_VOWEL = re.compile("(?<=...)[e\u0435](?=.$)")  # Paweł, but Pawła


@lru_cache(maxsize=4096)
def bare(word: str) -> str:
    """What is left of a word in any spelling: "Müller", "Mueller" and "MULLER" are one."""
    word = fold(word)
    if not word.isascii():
        letters = unicodedata.normalize("NFD", word.translate(_PLAIN_LETTERS))
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return _SPELLED_UMLAUT.sub("", word)


def bare_words(text: str) -> set[str]:
    return set(map(bare, _WORD.findall(" ".join(set(text.split())))))


NOT_NAMES = bare_words(
    " ".join([*FUNCTION_WORDS, *CURRENCY_NAMES])
    + """
    us mio mrd ok am pm tbd asap eta
    fyi active paused churned open overdue due cancelled client project pipeline status
    pending done closed completed todo next step steps
    american british english french german spanish italian dutch portuguese polish swiss european
    russian chinese japanese korean indian canadian australian brazilian
    """
)


def inflects(word: str, other: str) -> bool:
    """A plural, or a case ending: "Martas" and "Martę" are Marta, but "Martin" is not."""
    return _has_ending(word, other) or _has_ending(word, _FLEETING_VOWEL.sub("", other))


def _has_ending(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    if long in (short + "s", short + "es"):
        return True
    if not short.isascii():  # Cyrillic and Greek, whose endings are not listed
        shared = max(len(short) - 1, len(long) - 3, 3)
        return short[:shared] == long[:shared]
    stem = short.rstrip("aeiouy")
    endings = {long.removeprefix(stem), long.removeprefix(short)}
    return len(stem) > 3 and not endings.isdisjoint(_CASE_ENDINGS)


def is_ordinary(word: str) -> bool:
    return word.istitle() and usage(fold(word)) is Usage.COMMON


def shortens(short: str, word: str) -> bool:
    """As "Lindenstr." and "insta" do. With less missing, it is another name: Dan, Dana."""
    return word.startswith(short) and len(word) - len(short) > 2 and len(short) > 3


def around(word: str, line: str) -> tuple[str, bool]:
    """The run of capitalised words that a word stands in, and whether a small number follows."""
    run = re.search(rf"(?:[A-Z]\w{{0,30}} ){{0,3}}{word}(?: [A-Z]\w*){{0,3}}", line)
    return run[0] if run else word, bool(re.search(rf"{word} \d{{1,3}}\b(?![,.:]\d| ?%)", line))


def is_german(text: str) -> bool:
    words = _WORD.findall(fold(text))
    return sum(map(_GERMAN.__contains__, words)) > len(words) / 14


def is_english(text: str) -> bool:
    return not _ENGLISH.isdisjoint(_WORD.findall(fold(text)))


def names_in(line: str, german: bool) -> Iterator[tuple[str, ...]]:
    """Runs of words that can only be a name. A run is known if any of its words is."""
    words = _WORD.findall(line)
    gaps = _WORD.split(line)  # one before each word, and one after the last
    free_capitals = _words_in_title_case(line, words)
    for i, word in enumerate(words):
        if not _has_capital(word) or fold(word) in _TITLES | LEGAL_FORMS:
            continue
        before = fold(words[i - 1]) if i else ""
        after = words[i + 1] if i + 1 < len(words) and gaps[i + 1] == " " else ""
        is_titled = before in _TITLES and gaps[i] in (" ", ". ")
        if is_titled or _is_camel_case(word) or fold(after) in LEGAL_FORMS:
            yield (word,)
        elif i == 0 or i < free_capitals or _OPENING.search(gaps[i]):
            continue
        elif not german and not _GERMAN_NOUN.fullmatch(word):
            yield (word,)
        elif _has_capital(after) and not _BEFORE_A_GERMAN_NOUN.fullmatch(before):
            yield word, after


def _words_in_title_case(line: str, words: list[str]) -> int:
    """How many words, from the first, are set as a heading, where a capital shows nothing."""
    capitals = [word for word in words if word[0].isupper()]
    is_all_capitals = all(word[0].isupper() or word in _SMALL_IN_A_HEADLINE for word in words)
    # "Call Gregor Mann." is a sentence, and "Renewal Quote Pending" is a heading.
    if is_all_capitals and (len(capitals) > 3 or not line.rstrip().endswith(".")):
        return len(words)
    label = _LABEL.match(line)
    return len(_WORD.findall(label[0])) if label else 0


def _has_capital(word: str) -> bool:
    """First, or second as in eBay."""
    return len(word) > 1 and (word[0].isupper() or word[1:].istitle())


def _is_camel_case(word: str) -> bool:
    """Like "PayPal", and unlike "Paypal", "PDF" and "PDFs"."""
    return not word[1:].islower() and not word[:-1].isupper()
