"""Lines that introduce or continue others, though markdown does not say so: "Call with Tern"."""

import re
from functools import lru_cache

from notesync.notes.dates import MONTHS, STAMP, WEEKDAYS
from notesync.notes.meeting_words import (
    ATTENDEE_KEYS,
    CLERICAL_KEYS,
    CONNECTIVES,
    MEETINGS,
    OUTCOMES,
    TOPIC_KEYS,
)
from notesync.text import fold, is_sentence, words
from notesync.words import FUNCTION_WORDS

NAME = "\0"  # stands for a name or a link
SAY_NO_NAME = {*FUNCTION_WORDS, *MONTHS, *WEEKDAYS, "will", "ok", "am", "pm"}  # nor capitalised

_TIME = re.compile(STAMP, re.I)
_LABEL = re.compile(r"((?:\[\[[^\[\]]*\]\]|[^:\[.!?]){1,60}+)(?:::? |::?$)")
_WITH = r"(?:with|w/?|mit|avec|con|z|from|von)"
_MEETING = "|".join(sorted(MEETINGS, key=len, reverse=True))
_SIGNS = r"[^\w\0]++"
_TITLE = re.compile(
    rf"(?:{STAMP})?[^\w\0]*+(?:(?:\S+ ){{0,3}}{_WITH} ?"
    # "Call Tern" is an order to oneself.
    rf"|(?!(?:call|update|review|visit) \0)(?:\S+ )?(?:{_MEETING}|re){_SIGNS})?"
    r"\0(?:(?: (?:and|und|x) |[ ,&+/;<>]*+)(?:\0|(?-i:[A-Z])\w++))*+(?:['’]s)?"
    rf"(?:{_SIGNS}(?:\S+ )?(?:{_MEETING}))?(?: (?:about|re|on|at|über|zum?)\b.*| \(.*\))?[: ]*+",
    re.I,
)
_SETS_OFF = re.compile(rf"(?:\S+ ){{1,3}}{_WITH} ", re.I)
PRONOUN = re.compile(r"(?:they|their|she|he|her|his|sie|er|ihre?|seine?|ils|elles?)\b", re.I)
_ELSEWHERE = re.compile(
    r"(?:my|later|afterwards|unrelated|separately|meanwhile|personal|evening|tonight"
    r"|später|danach|abends|meine?)\b",
    re.I,
)
_MOST_WORDS = 10


def is_title(shape: str) -> bool:
    """Of a line with `NAME` for each name: whether it is names alone, or a meeting with them."""
    return is_short(shape) and bool(_TITLE.fullmatch(shape))


def is_short(line: str) -> bool:
    return line.count(" ") < _MOST_WORDS + line.count("[[") and not is_sentence(line)


def opens_entry(line: str, is_bold: bool) -> bool:
    """Whether it starts something new, whoever that is about."""
    if refers_back(line) or follows_up(line):
        return False
    return bool(_TIME.match(line) or (is_short(line) and (is_bold or _SETS_OFF.match(line))))


def changes_topic(paragraph: str) -> bool:
    """For a paragraph below a lead-in: "Groceries", "Gym: leg day", "Later I…"."""
    label = label_of(paragraph) or ("" if is_sentence(paragraph) else paragraph[:200])
    is_label = bool(label) and label.count(" ") < 3 and not follows_up(paragraph)
    return is_aside(paragraph) or (is_label and not refers_back(paragraph))


def label_of(line: str) -> str:
    """The `Gym` of `Gym: leg day`."""
    label = _LABEL.match(line) if ":" in line[:200] else None
    return label[1] if label else ""


def key_of(line: str) -> str:
    """Of its label, or of all of a short line."""
    label = label_of(line) or (line if len(line) < 30 else "")
    return label and _key(label)


@lru_cache(maxsize=1024)
def _key(label: str) -> str:
    return " ".join(words(label))


def is_header_line(line: str) -> bool:
    """Such as `Attendees: Ann` or `Client: Tern`."""
    return (key := key_of(line)) in ATTENDEE_KEYS or key in TOPIC_KEYS


def is_clerical(line: str) -> bool:
    return key_of(line) in CLERICAL_KEYS


def follows_up(line: str) -> bool:
    """Such as "Next steps", whose topic is still the one above it."""
    return key_of(line) in OUTCOMES


def is_aside(text: str) -> bool:
    return bool(_ELSEWHERE.match(text))


def refers_back(text: str) -> bool:
    return bool(PRONOUN.match(text))


def breaks_off(line: str) -> bool:
    """Whether its sentence must go on in the next line."""
    last = fold(line.rpartition(" ")[2])
    return last.endswith(",") or last in CONNECTIVES
