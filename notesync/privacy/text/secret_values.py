"""Whether what follows a label is the secret itself, or only speaks of it."""

import re

from notesync.words import CURRENCY, NO, YES

# Placeholders, links, code, dates, times and versions.
NO_VALUE = re.compile(
    r"\[masked|\[\[|!?\[[^\]]*\]\(|\(\(|<[\w -]+>|\$[{(]|\$[A-Z_]+$|\{(?:[{\"']|$|.*\})"
    r"|%\w+%|#[a-z/-]+$"
    r"|\w+://|www\.|[~.]?/\w+/|[\W_xX]+$|(?i:your)[_-]\D*$|[\w.]+[(\[]['\")]|(?:os|process)\.env"
    r"|(?i:1password|2fa|n/a|sha-?\d+|aes-?\d+|base64|oauth2)\b"
    r"|(?=.*(?:PASS|PW|KEY|TOKEN|SECRET|HERE|_ME))[A-Z]+(?:_[A-Z]+)+$"
    r"|\d\d?:\d\d(?:[-–]\d\d?:\d\d)?$|[QH][1-4][/-]\d+$"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d+$|v?\d+(?:\.\d+)+$|\d+\+?-[a-z]+$|\d\d?\+?$"
)
_PLACEHOLDER = re.compile(r"\[masked|[<{$*]|(?:pass(?:word)?|x+)$|your", re.I)
# Words that speak of a password without being one.
_SMALL_WORDS = frozenset(
    "a an the this that these those my our your his her their its it they we you he she i is are "
    "was be has have not no in on at of to for from with by as and or but if so too very also "
    "only per via see ask use get got need needs must should will can next last now still same "
    "please thanks doesn't didn't isn't won't theirs "
    "ours mine yours over under about being case "
    "never always already often nowhere somewhere everywhere characters chars digits "
    "noch schon nie zu bei wird wurde "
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
    "longer shorter stronger vergessen unbekannt bekannt ungültig abgelaufen leer neu weg "
    "geändert gesperrt gesetzt zurückgesetzt gespeichert hinterlegt random unique "
    "request update rotation recovery requirements protection strength expiry".split()
).union(YES, NO)
_DESCRIBES = re.compile(
    r"[a-z-]{3,}(?:ed|ing|ly|[ai]ble|atic|ive|ous|less|['’]s|-(?:wide|specific|free|proof))"
)
_ODD = re.compile(r"\d|[^\w\s'’.,/()-]|\w_\w|[a-z][A-Z]")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.~\\!@#$%^&*-]+")
_WORDS_AND_NUMBERS = re.compile(r"(?:(?:[A-Za-z][a-z]*+\d?|[A-Z]++\d?|\d++)(?:[-_./]|$))++")
_ADDRESS = re.compile(r"[\w.+-]++@[\w.-]+\.[a-z]{2,}|[a-z\d-]++(?:\.[a-z\d-]++)++")
_AMOUNT = re.compile(rf"\d[\d.,]*+{CURRENCY}?", re.I)
_TICKET = re.compile(r"[A-Z]+-?\d+")


def is_prose(text: str, after_colon: bool = False) -> bool:
    if after_colon and text.isalpha():  # there, "lightning" describes nothing
        return text.lower() in STATES or text.lower() in _SMALL_WORDS or text.endswith("ed")
    words = [word.strip("*_.,!?()") for word in text.lower().split()]
    if not words or _SMALL_WORDS.intersection(words) or _DESCRIBES.fullmatch(words[0]):
        return True
    ends_in_talk = words[-1] in STATES or (len(words[-1]) > 5 and words[-1].endswith("ed"))
    return len(words) < 4 and (words[0] in STATES or ends_in_talk)


def is_placeholder(value: str) -> bool:
    """In an address, where no prose stands."""
    return bool(_PLACEHOLDER.match(value))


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
        return is_password(value) and not _AMOUNT.fullmatch(value)
    fewest = 20 if label.lower().endswith("key") else 8
    is_mixed = len(value) >= fewest and _RANDOM.fullmatch(value)
    is_words = _WORDS_AND_NUMBERS.fullmatch(value) or _DESCRIBES.fullmatch(value.rpartition("-")[2])
    return bool(is_mixed) and not is_words


def is_unmistakable(value: str) -> bool:
    """Enough like a secret to be taken for one where a label is only near."""
    value = value.rstrip(".,;)`\"'")
    return is_password(value) and is_random(value, "password") and not _ADDRESS.fullmatch(value)
