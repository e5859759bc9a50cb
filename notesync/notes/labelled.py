"""Secrets that only a label gives away: "the password is …", `api_key = …`, a Password column."""

import re
from collections.abc import Iterator
from functools import lru_cache

from notesync.model.withheld import Kept
from notesync.notes.regions import Span
from notesync.words import NO, YES

MASK = "[masked]"
Found = tuple[int, int, Kept]  # where a secret starts and ends

# A space in a label stands for any separator, or none.
_PASSWORDS = (
    "password, passwd, pass phrase, pass code, pwd, pw, passwort, kennwort, mot de passe, "
    "contraseña, senha, wachtwoord, hasło, wifi key, seed phrase, recovery phrase"
).split(", ")
_KEYS = (
    "api key, api token, api secret, access key, access token, auth token, refresh token, "
    "secret key, client secret, private key, license key, licence key, recovery key, "
    "recovery code, backup code, totp, otp auth"
).split(", ")
_CODES = "pin, pin code, cvv, cvc, security code, door code, alarm code".split(", ")
_ACCOUNTS = "card number, card no, credit card, iban".split(", ")
# These have everyday meanings too, so what follows must look the part.
_VAGUE = "token, secret, key, bearer, authorization, pass, passwords".split(", ")
_LOGINS = "login, credentials, creds".split(", ")
_LABELS = (*_PASSWORDS, *_KEYS, *_CODES, *_ACCOUNTS, *_VAGUE, *_LOGINS)
_FIRST_WORD = re.compile("|".join(re.split("[^a-z]", each)[0] for each in _LABELS).encode())
SIGNS = {label.replace(" ", gap) for label in _LABELS for gap in (" ", "", "_", "-", "\\_")}


def _any_of(labels: list[str]) -> str:
    return "|".join(label.replace(" ", r"(?:[ _-]|\\_)?") for label in sorted(labels)[::-1])


# A label may end a longer name, as in DB_PASSWORD and adminPassword. 1Password is a product.
_LABEL = (
    r"(?:(?<![^\W_])|(?-i:(?<=[a-z])(?=[A-Z]))|(?=passwor[dt]|kennwort)(?<!1))"
    rf"(?:(?P<password>{_any_of(_PASSWORDS)})|(?P<key>{_any_of(_KEYS)})|(?P<code>{_any_of(_CODES)})"
    rf"|(?P<account>{_any_of(_ACCOUNTS)})|(?P<login>{_any_of(_LOGINS)})|{_any_of(_VAGUE)})"
    r"(?![^\W_])"
)
_ANY_LABEL = re.compile(_LABEL, re.I)
_NAME = re.compile(rf"{_LABEL}(?: ?\d| ?\([^()]*\)| (?:for|of) .*)?[\W_]*$", re.I)
_GAP = r"[ \t\xa0]"
_WHOSE = r"(?: (?:for|of|to|on|at|für)(?: [^\s:=,;]{1,60}){1,5}?| ?\([^()\n]{1,40}\))"
_VERB = r"is|was|ist|lautet|est|es|now|still|(?:has been |been )?(?:changed|set|reset|updated) to"
_LEAD = re.compile(
    rf"[*_`\"'\]]{{0,3}}{_WHOSE}??"
    rf"(?:(?P<verb>(?:{_GAP}+(?:{_VERB})\b){{1,3}}:?|'s)"
    rf"|{_GAP}{{0,20}}(?:(?P<sign>=>|[:=：]{{1,2}})|(?P<dash>->|[→–—|]|-(?= )|to(?= ))))"
    rf"(?:[*_]{{1,3}}(?=\s))?{_GAP}*+(?P<below>(?:\r?\n[ \t>]*+){{1,2}}(?:[-*+] |```\w*\r?\n *)?)?"
    rf"|[*_]{{0,3}}{_GAP}++",
    re.I,
)
_QUOTED = re.compile(
    r"(?:`([^`\n]{1,200})`|\"([^\"\n]{1,200})\""
    r"|'([^'\n]{1,200})'|[“„]([^“”\n]{1,200})[“”])(?!\w)"
)
_IN_QUERY = re.compile(r"[?&]\w*$")
_WORD = re.compile(r"\S{1,4000}+")
_CLAUSE = re.compile(
    r"[^\n]{1,250}?(?=[.,;!?]?(?:[ \t\r]*$| +(?:[(#|]|[-–—] |\[\[))|[.,;!?] )", re.M
)
_DIGITS = re.compile(r"(?:[A-Z]{2})?\d(?:[ -]?\d){2,33}(?![\w/-]|[.,:]\d)")
_USER_THEN_PASSWORD = re.compile(r"[\w.@+-]{1,80}(?: ?/ ?|:)(?!/)(\S{1,200})")
_NO_VALUE = re.compile(
    rf"{re.escape(MASK[:-1])}|\[\[|!?\[[^\]]*\]\(|\(\(|<[\w -]+>|\$[{{(]|\$[A-Z_]+$|\{{"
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
    "what which when how all any some every der die das nicht im le la el en".split()
)
_STATES = frozenset(
    "wrong right correct incorrect invalid valid weak strong long short old new bad good fine ok "
    "okay broken unknown known lost forgotten stolen reset set sent kept blank empty none null "
    "optional mandatory necessary secure insecure safe unsafe secret private public different "
    "ready due overdue done here there below above elsewhere gone out down up back live dead "
    "active inactive tbd tbc todo string str text hidden visible case-sensitive sensitive simple "
    "easy hard enough important temporary default stale again today tomorrow yesterday soon "
    "bitwarden lastpass keepass keychain dashlane vault manager policy page reset falsch".split()
).union(YES, NO)
_DESCRIBES = re.compile(r"[a-z-]{3,}(?:ed|ing|ly|[ai]ble)")
_ODD = re.compile(r"\d|[^\w\s'’.,/()-]|\w_\w|[a-z][A-Z]")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.~\\!@#$%^&*-]+")
_WORDS_AND_NUMBERS = re.compile(r"(?:(?:[A-Za-z][a-z]*+\d?|[A-Z]++\d?|\d++)(?:[-_./]|$))++")


def after_labels(text: str) -> Iterator[Found]:
    end = 0
    for start in _FIRST_WORD.finditer(text.encode("ascii", "replace").lower()):
        label = _ANY_LABEL.match(text, start.start()) if start.start() >= end else None
        lead = label and _LEAD.match(text, label.end())
        if label and lead and (span := _value(text, label, lead)):
            end = span[1]
            yield *span, _sort(label)


@lru_cache(maxsize=1024)
def _label_of(name: str) -> re.Match[str] | None:
    return _NAME.search(name[-100:])


def under_name(name: str, value: str) -> Kept | None:
    """What a property or a cell holds, if its key or its column makes all of it a secret."""
    label = _label_of(name)
    if not label or not value or _NO_VALUE.match(value) or value.lower() in _STATES:
        return None
    if label.lastgroup in ("code", "account"):
        is_secret = bool(_DIGITS.match(value))
    elif label.lastgroup in ("password", "key") or name.lower() == "pass":
        is_secret = not (" " in value and _is_prose(value)) or _is_odd(value.split()[0])
    else:
        is_secret = label.lastgroup != "login" and _is_random(value, label[0])
    return _sort(label) if is_secret else None


def beside_name(name: str, value: str) -> Kept | None:
    """Likewise for a table that has its names down the side. "Forgot password" names a page."""
    is_plain_label = _ANY_LABEL.fullmatch(name.strip("*_: "))
    return under_name(name, value) if is_plain_label or _is_password(value) else None


def _sort(label: re.Match[str]) -> Kept:
    if label["account"]:
        return Kept.IBAN if label[0].lower().startswith("iban") else Kept.CARD
    is_password = label.lastgroup in ("password", "code", "login")
    return Kept.PASSWORD if is_password or label[0].lower().startswith("pass") else Kept.TOKEN


def _value(text: str, label: re.Match[str], lead: re.Match[str]) -> Span | None:
    quoted, word = _QUOTED.match(text, lead.end()), _WORD.match(text, lead.end())
    if not word or (lead["below"] and word[0].endswith(":")):
        return None
    if lead[0] == "=" and _IN_QUERY.search(text, max(label.start() - 25, 0), label.start()):
        return None  # an address has a rule of its own
    span = quoted.span(quoted.lastindex or 0) if quoted else _bare(word)
    value, is_stated = text[slice(*span)], bool(lead["sign"] or lead["verb"])
    if not value or _NO_VALUE.match(value):
        return None
    if label["code"] or label["account"]:
        digits = _DIGITS.match(text, span[0])
        fewest = 12 if label["account"] else 4 if label[0].lower() == "pin" else 3
        return digits.span() if digits and len(digits[0]) >= fewest else None
    if label["login"]:
        pair = _USER_THEN_PASSWORD.match(text, span[0])
        return _bare(pair, 1) if pair and _is_password(pair[1]) else None
    if label["password"]:
        if _is_password(value) or (is_stated and (quoted or _is_odd(value))):
            return span
        return _in_plain_words(text, lead) if is_stated else None
    if label["key"] and is_stated and len(value) >= 6 and _is_odd(value) and " " not in value:
        return span
    if value.lower() == "basic" and (word := _WORD.match(text, span[1] + 1)):
        span = _bare(word)  # an Authorization header names its scheme first
    return span if _is_random(text[slice(*span)], label[0] if is_stated else "key") else None


def _bare(word: re.Match[str], group: int = 0) -> Span:
    """Without the punctuation of the sentence around it."""
    return word.start(group), word.start(group) + len(word[group].rstrip(".,;:)]`\"'"))


def _in_plain_words(text: str, lead: re.Match[str]) -> Span | None:
    """As in "the password is sunshine", and not in "the password is wrong"."""
    clause = _CLAUSE.match(text, lead.end())
    if not clause or (lead["below"] and " " in clause[0]):
        return None
    words = re.split(" (?:and|but|so|for) ", clause[0])[0]
    return None if _is_prose(words) else (clause.start(), clause.start() + len(words))


def _is_prose(text: str) -> bool:
    words = [word.strip("*_.,!?()") for word in text.lower().split()]
    if not words or _SMALL_WORDS.intersection(words) or _DESCRIBES.fullmatch(words[0]):
        return True
    return words[0] in _STATES and len(words) < 4


def _is_odd(value: str) -> bool:
    """No word of a sentence is spelled so."""
    word = value.strip("*_!?")
    return len(word) > 2 and bool(_ODD.search(word)) and word.lower() not in _STATES


def _is_password(value: str) -> bool:
    """Enough like one to be taken for it with no "is" or colon."""
    has_digit = any(map(str.isdigit, value))
    return len(value) >= 6 and has_digit and " " not in value and not _NO_VALUE.match(value)


def _is_random(value: str, label: str) -> bool:
    if label.lower().endswith("pass"):
        return _is_password(value) and not value.isdigit()
    fewest = 20 if label.lower().endswith("key") else 8
    is_mixed = len(value) >= fewest and _RANDOM.fullmatch(value)
    return bool(is_mixed) and not _WORDS_AND_NUMBERS.fullmatch(value)
