"""In a sentence that has a label, whatever could be the value is a secret.

A word that is masked wrongly costs a summary little, so no wording is needed between the two.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from notesync.model.withheld import Kept
from notesync.notes.regions import Span, line_start
from notesync.privacy.text.labels import Label, Sort, labels_in
from notesync.privacy.text.secret_forms import Found
from notesync.vocabulary import Usage, usage
from notesync.words import CURRENCY, FUNCTION_WORDS

_REACH = 400  # characters, on either side of a label
# A line break ends a sentence only above a new bullet, heading, row or `Key: value`.
_SENTENCE_END = re.compile(
    r"[.!?] +(?=[A-ZÀ-ÞА-Я][a-zß-ÿа-я ])|[。！？]|(?<=[.!?|])\r?\n"
    r"|\n(?=[ \t>]*+(?:\r?\n|\Z|[-*+] |\d\d?[.)] |#+ |\||```|[\w ]{1,30}: ))"
)
_ENDS_A_TITLE = re.compile(r"(?:[^\n.!?]{0,60}[:：]|\w{0,2}(?: \([^()\n]*\))?)[*_\] \t\r]*+\n")
# The first line below a title, and those that follow with no gap. A heading ends them.
_BELOW_A_TITLE = re.compile(r"(?:[ \t\r>]*+\n|[ \t>]*+```.*\n)*+((?:(?!#+ )[ \t>]*+\S.*\n?){1,30})")
_LEAD = re.compile(r"[ \t>]*+(?:[-*+] |\d\d?[.)] )?")
# What says that the value comes next. The verbs are each language's "is".
_STATES = re.compile(
    r"(?:[:=：|→>)]++|\s[-–—/]\s|['’]s\b|[是为は]"
    r"|\s(?:is|was|to|now|ist|lautet|est|es|è|é|är|er|jest|je)\b)"
    r"(?:[\s:=*_>]|now\b|still\b)*+",
    re.I,
)
_QUOTED = re.compile(r"(?<!\w)[`\"'“„«]((?<=`)[^`\n]{3,80}|[^`\"'“”„«»\n]{3,80})[`\"'“”»](?![\w:])")
_WORD = r"[^\s\u2e80-\uffef\"`=|]"  # scripts without spaces hold no value, and so end one
_VALUE = re.compile(
    r"\[\[[^\[\]\n]*\]\]|\(\([^()\n]*\)\)|\]\([^()\n]*\)|\[masked\]|</?\w+>|https?://[^\s?#]*+"
    r"|(?P<number>(?:\b[A-Z]{2} )?(?<![\w$€£])\d++(?:(?:[ .-]|\r?\n)\d++)++(?: [A-Z]\b)?(?![\w:]))"
    r"|(?P<groups>\b[A-Z\d]{4,5}(?: [A-Z\d]{4,5}\b){3,})"
    rf"|(?P<word>(?:(?!</|\[\[|\]\(|&\w+=){_WORD})++)"
)
_DIGIT = re.compile(r"\d")
_AROUND = ".,;:()[]{}'’“”„«»*_?"
_IS_A_TIME = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?[:.]\d\d(?:[-–]\d\d?[:.]\d\d)?(?:[ap]m)?|[QH]\d\W\d+"
)
_IS_NO_VALUE = re.compile(
    rf"{_IS_A_TIME.pattern}|(?:19|20)\d\d"
    rf"|{CURRENCY}[\d.,]+[km]?|[\d.,]+(?:{CURRENCY}|%|k|st|nd|rd|th|\+|-[a-z]+)|\d+,\d{{3}}"
    r"|[\w.+-]+@[\w.-]+\.[a-z]{2,}|#[a-z/-]+|#\d+|\$\{?[A-Z_]+|1password|(?-i:[A-Z]+)-\d+|v?\d+\.\d\d?(?:\.\d\d?)?",
    re.I,
)
_HAS_A_SIGN_INSIDE = re.compile(r"\w[!@#$%^&*+]+\w|\w[@#$%^&]$|(?:[a-zA-Z]{3,}[-.]){2}[a-zA-Z]{3}")
_PLAIN_WORDS = re.compile(r"\w++(?:(?:[,-]|\s++(?:[-*+>] |\d\d?[.)] ?)?){1,2}+\w++){0,30}+")
_CLAUSE_END = re.compile(
    r"[*_]*+(?:[ \t\r]*+(?:[^\w\s'’:?*/\[-]|\n|\Z|\[\[|- )"
    r"| (?:and|but|for|because|since|und) )"
)
_DIRECTLY = re.compile(r"[ *_]*+(?:[:=]++|is|ist|lautet)[ *_]*+", re.I)
_KEPT = {Sort.PASSWORD: Kept.PASSWORD, Sort.PHRASE: Kept.PASSWORD, Sort.NUMBER: Kept.NUMBER}


def by_label(text: str) -> Iterator[Found]:
    for label in labels_in(text):
        for span in _values_of(label, text):
            yield *span, _KEPT.get(label.sort, Kept.TOKEN)


def _values_of(label: Label, text: str) -> Iterator[Span]:
    start, end = _sentence_around(label, text)
    stated = [sign.end() for sign in _STATES.finditer(text, label.end, end)][:3]
    if title := _ENDS_A_TITLE.match(text, label.end):
        start_below, end = _lines_below(title) or (title.end(), end)
        stated.append(start_below)
    follows = label.end + text.startswith(" ", label.end)
    needs_digit = label.sort not in (Sort.PASSWORD, Sort.PHRASE, Sort.KEY)
    has_none = needs_digit and not _DIGIT.search(text, start, end)
    for value in () if has_none else _VALUE.finditer(text, start, end):
        is_plain = needs_digit and value[0].isalpha()
        first, last = _bare(value, label) if value.lastgroup and not is_plain else (0, 0)
        if first < last and _could_be(text[first:last], label.sort, first in (follows, *stated)):
            yield first, last
    if label.sort in (Sort.PASSWORD, Sort.PHRASE):
        yield from (quoted.span(1) for quoted in _QUOTED.finditer(text, label.end, end))
    for at in (*stated, follows) if follows > label.end else stated:
        yield from _plain_words(text, at, label)


def _sentence_around(label: Label, text: str) -> Span:
    earliest, latest = max(label.start - _REACH, 0), min(label.end + _REACH, len(text))
    before = [earliest, *(e.end() for e in _SENTENCE_END.finditer(text, earliest, label.end + 40))]
    after = _SENTENCE_END.search(text, label.end, latest)
    return max(at for at in before if at <= label.start), after.start() if after else latest


def _lines_below(title: re.Match[str]) -> Span | None:
    """From the first word. Below a bullet, only its children."""
    text = title.string
    if not (below := _BELOW_A_TITLE.match(text, title.end())):
        return None
    start, end = below.span(1)
    lead = _lead_at(text, line_start(text, title.start()))
    if lead.strip(" \t>") and ":" not in title[0]:
        sibling = text.find(f"\n{lead}", start - 1, end)
        end = end if sibling < 0 else sibling
    return (start + len(_lead_at(text, start)), end) if start < end else None


def _lead_at(text: str, at: int) -> str:
    lead = _LEAD.match(text, at)
    return lead[0] if lead else ""


def _bare(value: re.Match[str], label: Label) -> Span:
    """Without the punctuation around it, and without the label or the name that it is glued to."""
    text, (start, end) = value.string, value.span()
    if start < label.end and label.start < end:
        glued = text.find(":", label.end, end) + 1
        start = glued or (label.end if text[label.end : label.end + 1].isdigit() else end)
    elif text.startswith("=", end) and text[start:end].replace("-", "_").isidentifier():
        return end, end
    word = text[start:end]
    return end - len(word.lstrip(_AROUND)), start + len(word.rstrip(_AROUND))


def _could_be(value: str, sort: Sort, is_stated: bool) -> bool:
    digits, letters = sum(map(str.isdigit, value)), sum(map(str.isalpha, value))
    is_vague = sort in (Sort.MAYBE_KEY, Sort.MAYBE_NUMBER)
    if _IS_NO_VALUE.fullmatch(value):
        is_meant = is_stated or (sort is Sort.NUMBER and value[0] == "#")
        fits = digits > 3 or (sort is Sort.PASSWORD and letters > 2 and value[0] not in "#$")
        return is_meant and fits and not is_vague and not _IS_A_TIME.fullmatch(value)
    if sort is Sort.MAYBE_NUMBER:
        return digits > 3 and letters < 3
    if sort is Sort.MAYBE_KEY:
        is_mixed = digits and letters and not (value.isupper() and len(value) < 12)
        return len(value) >= (6 if is_stated else 8) and bool(is_mixed or (is_stated and digits))
    if digits:
        return len(value) > 3 or digits > 2
    if sort is Sort.NUMBER:
        return False
    is_odd = value[1:] != value[1:].lower() and not value.isupper()
    is_long = sort is Sort.KEY and len(value) > 9 and usage(value.lower()) is Usage.NONE
    return bool(_HAS_A_SIGN_INSIDE.search(value)) or (is_stated and (is_odd or is_long))


def _plain_words(text: str, at: int, label: Label) -> Iterator[Span]:
    """Those that fill a clause and do not read as talk: "sunshine", and not "in the safe"."""
    if not (found := _PLAIN_WORDS.match(text, at)):
        return
    between = text[label.end : at]
    has_sign = any(sign in between[-9:] for sign in ":=|/\n")
    if label.sort is Sort.PHRASE and between.strip() and len(found[0].split()) > 2:
        yield found.span()
    # Just after "password:" or "password is", the value is there however the line goes on.
    is_direct = label.sort is Sort.PASSWORD and bool(_DIRECTLY.fullmatch(between))
    has_sign |= is_direct
    end = _CLAUSE_END.search(text, at, found.end() + 9)
    stop = min(end.start(), found.end()) if end else found.end()
    clause = text[at:stop].lower().split()
    words = list(takewhile(_is_no_function_word, clause)) if is_direct else clause
    is_whole = bool(end and end.start() <= found.end()) or is_direct
    is_known = is_direct or "".join(words).isascii()  # talk in other languages is not recognised
    is_bare = is_direct and ":" in between and words == clause
    if not (is_whole and words and is_known) or (not is_bare and any(map(_is_talk, words))):
        return
    is_word = len(words) == 1 and words[0].isalpha()
    is_rare = is_word and usage(words[0]) < Usage.COMMON
    if label.sort in (Sort.PASSWORD, Sort.PHRASE):
        is_near = len(between.split()) < 2 and not words[0].endswith("ing") and words == clause
        is_value = is_rare or (is_word and is_near) or (has_sign and words == clause)
    else:
        is_value = is_rare and has_sign and label.sort is Sort.MAYBE_KEY
    if is_value:
        yield at, stop if words == clause else at + len(" ".join(words))


def _is_no_function_word(word: str) -> bool:
    return word not in FUNCTION_WORDS


def _is_talk(word: str) -> bool:
    is_participle = word.endswith("ed") and usage(word) is not Usage.NONE
    return len(word) < 4 or word in FUNCTION_WORDS or is_participle
