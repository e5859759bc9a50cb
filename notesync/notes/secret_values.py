"""Whether what follows a label is the secret itself, or only speaks of it."""

import re

from notesync.words import NO, YES

# Placeholders, links, code, dates and versions.
NO_VALUE = re.compile(
    r"\[\[|!?\[[^\]]*\]\(|\(\(|<[\w -]+>|\$[{(]|\$[A-Z_]+$|\{"
    r"|%\w+%|#[a-z/-]+$"
    r"|\w+://|www\.|[~.]?/\w+/|[\W_xX]+$|(?i:your)[_-]|[\w.]+[(\[]['\")]|(?:os|process)\.env"
    r"|(?i:1password|2fa|n/a|sha-?\d+|aes-?\d+|base64|oauth2)\b|[A-Z]+(?:_[A-Z]+)+$"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d+$|v?\d+(?:\.\d+)+$|\d+\+?-[a-z]+$|\d\d?\+?$"
)
# Words that speak of a password without being one.
_SMALL_WORDS = frozenset(
    "a an the this that these those my our your his her their its it they we you he she i is are "
    "was be has have not no in on at of to for from with by as and or but if so too very also "
    "only per via see ask use get got need needs must should will can next last now still same "
    "please thanks doesn't didn't isn't won't theirs "
    "ours mine yours over under about being case "
    "what which when how all any some every der die das nicht im le la el en".split()
)
STATES = frozenset(
    "wrong right correct incorrect invalid valid weak strong long short old new bad good fine ok "
    "okay broken unknown known lost forgotten stolen reset set sent kept blank empty none null "
    "optional mandatory necessary secure insecure safe unsafe private public different "
    "ready due overdue done here there below above elsewhere gone out down up back live dead "
    "active inactive tbd tbc todo string str text hidden visible case-sensitive sensitive simple "
    "easy hard enough important temporary default stale again today tomorrow yesterday soon "
    "bitwarden lastpass keepass keychain dashlane vault manager policy page "
    "key works fails falsch change changes issue issues problem problems prompt field rules "
    "request update rotation recovery requirements protection strength expiry".split()
).union(YES, NO)
_DESCRIBES = re.compile(r"[a-z-]{3,}(?:ed|ing|ly|[ai]ble|atic|ive|ous|less|['’]s)")
_ODD = re.compile(r"\d|[^\w\s'’.,/()-]|\w_\w|[a-z][A-Z]")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.~\\!@#$%^&*-]+")
_WORDS_AND_NUMBERS = re.compile(r"(?:(?:[A-Za-z][a-z]*+\d?|[A-Z]++\d?|\d++)(?:[-_./]|$))++")
_TICKET = re.compile(r"[A-Z]+-?\d+")


def is_prose(text: str, after_colon: bool = False) -> bool:
    if after_colon and text.isalpha():  # there, "lightning" describes nothing
        return text.lower() in STATES or text.lower() in _SMALL_WORDS or text.endswith("ed")
    words = [word.strip("*_.,!?()") for word in text.lower().split()]
    if not words or _SMALL_WORDS.intersection(words) or _DESCRIBES.fullmatch(words[0]):
        return True
    return words[0] in STATES and len(words) < 4


def is_odd(value: str) -> bool:
    """No word of a sentence is spelled so."""
    word = value.strip("*_!?")
    return len(word) > 2 and bool(_ODD.search(word)) and word.lower() not in STATES


def is_password(value: str) -> bool:
    """Enough like one to be taken for it with no "is" or colon."""
    has_digit = any(map(str.isdigit, value))
    is_other = " " in value or NO_VALUE.match(value) or _TICKET.fullmatch(value)
    return len(value) >= 6 and has_digit and not is_other


def is_random(value: str, label: str) -> bool:
    if label.lower().endswith("pass"):
        return is_password(value) and not value.isdigit()
    fewest = 20 if label.lower().endswith("key") else 8
    is_mixed = len(value) >= fewest and _RANDOM.fullmatch(value)
    return bool(is_mixed) and not _WORDS_AND_NUMBERS.fullmatch(value)
