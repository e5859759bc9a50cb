"""Lines that introduce what follows them, though markdown does not say so: "Call with Tern"."""

import re
from collections.abc import Callable
from enum import IntEnum

from notesync.notes.dates import STAMP
from notesync.notes.links import ANY_LINK
from notesync.notes.meeting_words import (
    ATTENDEE_KEYS,
    CLERICAL_KEYS,
    CONNECTIVES,
    MEALS,
    MEETINGS,
    NEVER_VERBS,
    OUTCOMES,
    PARTS_OF_A_MEETING,
    SORTS_OF_MEETING,
    TASK_LISTS,
    TOPIC_KEYS,
)
from notesync.text import fold, is_sentence, words

_TIME = re.compile(rf"{STAMP}[ :|–—-]*", re.I)
_ORNAMENT = re.compile(r"[^\w\[#@]*")  # such as an emoji
_ASIDE = re.compile(r" \([^()]*\)$")
_LABEL = re.compile(r"((?:\[\[[^\[\]]*\]\]|[^:\[.!?]){1,60}+)(?:::? |::?$)")
_DASHED = re.compile(r" [-–—|] |: |, ")
_TOPIC = re.compile(r" (?:about|re|on|über|zum?) ")
_OCCASION = re.compile(rf"{_TOPIC.pattern}| (?:at|@|re:|[-–—]) ")
_AND = re.compile(r" ?[,&+/;] ?| (?:and|und|x|<>) ")
_MEETING = "|".join(sorted(MEETINGS | MEALS, key=len, reverse=True))
_SORT = "|".join(SORTS_OF_MEETING)
_WITH = r"(?: (?:with|w/|mit|avec|con|met|com|z|at|bei|from|von|on|re)[ :]| ?[:–—] | - )"
_MEETING_WITH = re.compile(
    rf"(?:(?:{_SORT}|{_MEETING}|notes from(?: the)?) ){{0,3}}(?:{_MEETING}){_WITH}"
    rf"|(?:(?:{_SORT}) (?:{_MEETING})|{'|'.join(NEVER_VERBS)}),? (?=[\[#]|(?-i:[A-Z]))|re:? ",
    re.I,
)
_IN_COMPANY = re.compile(r"(?:w/ ?|(?:w|with|mit|avec|con) )(.+)", re.I)
_NAMED_MEETING = re.compile(rf"(?:['’]s)?(?: (?:{_SORT}|{_MEETING})){{0,2}} (?:{_MEETING})$", re.I)
_ENCOUNTER = re.compile(
    rf"(?:had an? )?(?:[\w-]+ ){{0,2}}(?:{_MEETING}){_WITH}"
    r"|(?:met|spoke|talked|chatted|caught up|visited|(?P<briefly>called|rang|phoned|saw)) ",
    re.I,
)
_NOT_HELD = re.compile(
    r"(?:no|missed|cancell?ed|skipped|(?:re)?scheduled?|book|booked|plan|prep\w*|arrange|need) ",
    re.I,
)
# A line with one of these says something by itself, though it has no full stop.
_STATES = re.compile(
    r" (?:is|was|were|has|had|went|will|ran|took|got|rang|paid|sent|says|said|wants|\w+n['’]t"
    r"|[a-z]{3,}ed|tomorrow|next \w+|war|ist|wurde|hat|morgen)\b"
)
_PRONOUN = re.compile(r"(?:they|their|she|he|her|his|sie|er|ihre?|seine?|ils|elles?)\b", re.I)
_ELSEWHERE = re.compile(
    r"(?:my|later|afterwards|after (?:that|work|lunch)|unrelated|separately|meanwhile|personal"
    r"|in other news|on another note|(?:in the|this) (?:evening|afternoon)|evening|tonight|went"
    r"|bought|note to self|später|danach|abends|am abend|meine?)\b",
    re.I,
)
_LONGEST = 2000  # characters: an attendee line may be long
_MOST_WORDS = 10

# Guards for the skim, on text that is not parsed yet.
_PLAIN_LINE = re.compile(r"(?:[A-Za-z]|\[\[).*[\w \]),%-]{6}.")
_PLAIN_BULLET = re.compile(r"[-*+] \S.*(?:\n+  .*)*+")
MAY_LIST_ATTENDEES = re.compile(
    rf"\n[^\w\n]*+_*+(?:{'|'.join(ATTENDEE_KEYS)})[^\w\n]*+_*+:?$", re.I | re.M
)

IsName = Callable[[str], object]


class Reach(IntEnum):
    """How much of what follows a line it introduces."""

    NOTHING = 0
    ATTACHED = 1  # the bullets directly below: "Rang Tern"
    LIST = 2  # the next list: "Met Ann"
    NEXT = 3  # the next list or paragraph: "Tern wrote:"
    SECTION = 4  # as a heading would: "Call with Tern"


def reach_of(line: str, is_bold: bool, is_name: IsName) -> Reach:
    if len(line) > _LONGEST:
        return Reach.NOTHING
    stamp = _TIME.match(line)
    line = line[stamp.end() :] if stamp else line
    if is_sentence(line):
        return Reach.LIST if stamp else Reach.NOTHING
    key = key_of(label_of(line))
    if key in CLERICAL_KEYS:
        return Reach.NOTHING
    if is_bold or key in ATTENDEE_KEYS or is_title(line, is_name):
        return Reach.SECTION
    if key in TOPIC_KEYS and are_names(line.partition(":")[2].strip(": "), is_name):
        return Reach.SECTION
    if line.endswith(":"):
        return Reach.NEXT
    if stamp:
        return Reach.LIST if _states(line) or _length(line) > _MOST_WORDS else Reach.SECTION
    if line[:1] == "#" and all(word[0] == "#" for word in line.split()):
        return Reach.LIST
    if _length(line) > _MOST_WORDS or _NOT_HELD.match(line):
        return Reach.NOTHING
    if encounter := _ENCOUNTER.match(line):
        return Reach.ATTACHED if encounter["briefly"] or _states(line) else Reach.LIST
    opening = ANY_LINK.match(line)
    is_topic = are_names(_DASHED.split(line)[0], is_name) or (opening and _length(line) <= 4)
    return Reach.ATTACHED if is_topic else Reach.NOTHING


def may_lead_in(stretch: str) -> bool:
    is_prose = is_sentence(stretch) and _PLAIN_LINE.fullmatch(stretch)
    return not (is_prose or _PLAIN_BULLET.fullmatch(stretch))


def is_title(line: str, is_name: IsName) -> bool:
    """Names alone, or a meeting with them."""
    ornament = _ORNAMENT.match(line)
    line = _ASIDE.sub("", line[ornament.end() if ornament else 0 :].rstrip(": "))
    if are_names(line, is_name) or names_company(line, is_name):
        return True
    if _length(line) > _MOST_WORDS or _states(line):
        return False
    names = _NAMED_MEETING.sub("", line).rstrip(" :–—-")
    return bool(_MEETING_WITH.match(line)) or are_names(names, is_name)


def names_company(line: str, is_name: IsName) -> bool:
    """As "w/ Ann and Bo at Joe's" does, though Bo be no subject."""
    company = _IN_COMPANY.match(line[:_LONGEST])
    if not company or _states(line):
        return False
    parts = _AND.split(ANY_LINK.sub("\0", _OCCASION.split(company[1])[0]))
    strangers = [part for part in parts if part.strip("\0 ") and not is_name(part)]
    return len(strangers) < len(parts) and all(map(str.istitle, strangers))


def are_names(text: str, is_name: IsName) -> bool:
    parts = _AND.split(ANY_LINK.sub("\0", text))
    return any(parts) and all(not part.strip("\0 ") or is_name(part) for part in parts)


def opens_entry(line: str, is_bold: bool) -> bool:
    """Whether it starts something new, whoever that is about."""
    if _TIME.match(line):
        return True
    if len(line) > _LONGEST or is_sentence(line) or _is_part(line) or refers_back(line):
        return False
    return is_bold or bool(_MEETING_WITH.match(line) or _ENCOUNTER.match(line))


def changes_topic(paragraph: str, is_awaited: bool = False) -> bool:
    """For a paragraph below a lead-in: "Groceries", "Gym: leg day", "Later I…".

    Where something `is_awaited` below the lead-in, a few words are that and no new topic.
    """
    if refers_back(paragraph) or _is_part(label_of(paragraph) or paragraph):
        return False
    says_something = is_sentence(paragraph) or (is_awaited and " " in paragraph)
    label = label_of(paragraph) or ("" if says_something else paragraph[:200])
    return is_aside(paragraph) or 0 < _length(label) <= 3


def label_of(line: str) -> str:
    """The `Gym` of `Gym: leg day`."""
    label = _LABEL.match(line) if ":" in line[:200] else None
    return label[1] if label else ""


def key_of(label: str) -> str:
    return " ".join(words(label))


def is_header_line(line: str) -> bool:
    """Such as `Attendees: Ann` or `Client: Tern`."""
    key = key_of(label_of(line))
    return key in ATTENDEE_KEYS or key in TOPIC_KEYS


def follows_up(heading: str, loosely: bool) -> bool:
    """Loosely, also by a word that a diary might use for something else."""
    key = key_of(heading[:60])
    return key in OUTCOMES or (loosely and (key in PARTS_OF_A_MEETING or key in TASK_LISTS))


def _is_part(label: str) -> bool:
    return follows_up(label, loosely=True) and key_of(label) not in TASK_LISTS


def is_aside(text: str) -> bool:
    return bool(_ELSEWHERE.match(text))


def refers_back(text: str) -> bool:
    return bool(_PRONOUN.match(text))


def runs_on(line: str, following: str) -> bool:
    """Whether a sentence was wrapped between the two."""
    if is_sentence(line):
        return False
    last = fold(line.rpartition(" ")[2])
    is_lower = following[:1].islower() and not label_of(following)
    return is_lower or last.endswith(",") or last in CONNECTIVES


def _states(line: str) -> bool:
    return bool(_STATES.search(_TOPIC.split(ANY_LINK.sub("_", line))[0]))


def _length(line: str) -> int:
    """In words, where a link is one."""
    return len(ANY_LINK.sub("_", line).split())
