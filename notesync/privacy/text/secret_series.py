"""Secrets of several parts: a seed phrase, a passphrase, a list of recovery codes."""

import re

from notesync.notes.regions import Span
from notesync.privacy.text.secret_values import is_prose

# A comma or a space, or one line break. The next part may have a bullet or a number.
_BETWEEN = r"`?[,;]?(?:[ \t]*+\r?\n[ \t>]*+|[ \t]++)(?:[-*+] |\d\d?[.)] ?)?`?"
_SEED_WORD = r"(?!(?:the|and|for|was|with)\b)[a-z]{3,8}\b"
_SEED = re.compile(rf"(?:1[.)] ?)?{_SEED_WORD}(?:{_BETWEEN}{_SEED_WORD}){{11,24}}(?! ?\w)")
_CODE = (
    r"(?!\d{4}-\d\d-\d\d)(?:\d{4} \d{4}|(?=[A-Za-z-]{0,40}\d)[A-Za-z\d-]{6,60}+"
    r"|[A-Za-z]{4,5}+(?:-[A-Za-z]{4,5}+)++(?=`?(?:,|[ \t\r]*+$)))(?![\w/]|[.:]\w)"
)
_CODES = re.compile(rf"{_CODE}(?:{_BETWEEN}{_CODE})++", re.M)
_PHRASE = re.compile(r"[^\s.,;(\[]{1,40}+(?: [^\s.,;(\[#|]{1,40}+){2,11}+")
_TELLS = frozenset("is was are has have will can must should knows keeps ist hat".split())


def at(text: str, start: int, label: str, is_stated: bool = True) -> Span | None:
    """All the parts, if the label is one that has several and they start here.

    Any words can be a passphrase, so one counts only where it `is_stated`, by "is" or a colon.
    """
    start += text.startswith(("`", '"'), start)
    label = label.lower()
    if label.endswith(("code", "codes")) and label.startswith(("recovery", "backup")):
        found = _CODES.match(text, start)
    elif label.endswith(("phrase", "words")) and label != "passwords":
        found = _SEED.match(text, start) or (_passphrase(text, start) if is_stated else None)
    else:
        return None
    return found.span() if found else None


def _passphrase(text: str, start: int) -> re.Match[str] | None:
    """It may have small words in it, but does not open or read like a sentence."""
    found = _PHRASE.match(text, start) if text[start - 1 : start] not in ("`", '"') else None
    words = found[0].split() if found else []
    return found if words and not is_prose(words[0]) and _TELLS.isdisjoint(words) else None
