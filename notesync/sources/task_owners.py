"""Who owes a task: someone it names as "Ann:", "@ann" or "Ann to …", or else the user."""

import re
from collections.abc import Iterable

from notesync.model.sources import Source
from notesync.notes.links import unlinked
from notesync.notes.tasks import task_words
from notesync.sources.telling import READ_CHARS
from notesync.text import fold, words
from notesync.vocabulary import Usage, usage
from notesync.words import FUNCTION_WORDS

SOMEONE = "someone else"  # the owner of a waiting task that names nobody

_NAME = r"[^\W\d_][\w'’.&-]*+(?: (?!to\b|will\b)[\w'’.&-]++){0,3}"
_OPENING = re.compile(rf"\W*+(?P<name>{_NAME})[*_]*(?:(?P<colon>:)| (?:to|will) (?P<verb>\w+))")
_HANDLE = re.compile(r"(?:(?P<before>\w++) )?(?<![\w.])@(?P<name>[^\W\d_][\w.-]*+)(?!\()")
_WAITING = re.compile(r"\W*+(?:waiting (?:on|for)|awaiting)\b", re.I)
_MYSELF = frozenset(("i", "me", "we", "us", "myself", "self"))
_PARTIES = frozenset(
    "they he she client customer supplier legal finance accounts procurement hr board".split()
)
# After "to", these show a destination, as in "Samples to the lab".
_NO_VERBS = frozenset("the a an my our their his her them be".split())
# What people put before a colon, or after an @, that is no person.
_LABELS = frozenset(
    """urgent important asap fyi nb ps reminder optional blocked errand errands computer anywhere
    someday online high low""".split()
)


class Owners:
    def __init__(
        self, me: str, people: Iterable[str], others: Iterable[str], involved: Iterable[str] = ()
    ) -> None:
        """The names of all persons, of all other subjects, and of those whose initials will do."""
        self._me = _MYSELF | _forms([me])
        self._people, self._others = _forms(people), _forms(others)
        self._initials = {"".join(word[0] for word in words(name)).upper() for name in involved}

    def of(self, task: Source) -> str | None:
        """The name as it is written, or None for the user."""
        text = unlinked(task_words(task.text[:READ_CHARS]))
        if name := self._opening(text) or self._handle(text):
            return None if _key(name) in self._me else name
        is_waiting = (task.task and task.task.waiting) or _WAITING.match(text)
        return SOMEONE if is_waiting else None

    def _opening(self, text: str) -> str | None:
        found = _OPENING.match(text)
        if not found:
            return None
        name, verb = found["name"], found["verb"]
        if verb and (verb in _NO_VERBS or not verb.islower()):
            return None
        if _key(name) in self._people or _key(name) in self._me or name in self._initials:
            return name
        if _key(name) in self._others or _key(name) in _PARTIES:
            return name if verb else None  # "Tern: send the quote" only says what it is about
        return name if name.istitle() and _may_be_a_name(name) else None

    def _handle(self, text: str) -> str | None:
        for found in _HANDLE.finditer(text):
            name = found["name"].rstrip(".")
            is_addressed = fold(found["before"] or "") in FUNCTION_WORDS  # "Send it to @ann"
            is_known = any(_key(name) in names for names in (self._people, self._me))
            if not is_addressed and (is_known or _may_be_a_name(name)):
                return name
        return None


def _may_be_a_name(name: str) -> bool:
    return not any(
        form in _LABELS or usage(form) is Usage.COMMON
        for word in words(name)
        for form in (word, word.removesuffix("s"))
    )


def _key(name: str) -> str:
    return "".join(words(name))


def _forms(names: Iterable[str]) -> frozenset[str]:
    """Each name whole, and its first word."""
    parts = filter(None, map(words, names))
    return frozenset(form for each in parts for form in ("".join(each), each[0]))
