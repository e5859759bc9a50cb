"""Secrets that only a label gives away: "the password is …", `api_key = …`, a Password column."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from notesync.model.withheld import Kept
from notesync.notes.regions import Span
from notesync.notes.secret_values import NO_VALUE, STATES, is_odd, is_password, is_prose, is_random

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
    "recovery code, recovery codes, backup code, backup codes, totp, otp auth"
).split(", ")
_CODES = "pin, pin code, cvv, cvc, security code, door code, alarm code".split(", ")
_ACCOUNTS = "card number, card no, credit card, iban".split(", ")
# These have everyday meanings too, so what follows must look the part.
_VAGUE = "token, secret, key, bearer, authorization, pass, passwords".split(", ")
_LOGINS = "login, credentials, creds".split(", ")
_LABELS = (*_PASSWORDS, *_KEYS, *_CODES, *_ACCOUNTS, *_VAGUE, *_LOGINS)
_WORDS_ONLY = bytes(ord(chr(n).lower()) if n < 128 and chr(n).isalnum() else 32 for n in range(256))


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
_VERB = (
    r"is|was|ist|lautet|est|es|now|still|just|probably|apparently|currently|actually"
    r"|(?:has been |been )?(?:changed|set|reset|updated) to"
)
_LEAD = re.compile(
    rf"[*_`\"'\]]{{0,3}}{_WHOSE}??"
    rf"(?:(?P<verb>(?:{_GAP}+(?:{_VERB})\b){{1,3}}:?|'s)"
    rf"|{_GAP}{{0,20}}(?:(?P<sign>=>|[:=：]{{1,2}}(?!//))|(?P<dash>->|[→–—|]|-(?= ))))"
    rf"(?:[*_]{{1,3}}(?=\s))?{_GAP}*+(?P<below>(?:\r?\n[ \t>]*+){{1,2}}(?:[-*+] |```\w*\r?\n *)?)?"
    rf"|[*_]{{0,3}}(?:,| to)?{_GAP}++",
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
_USER = re.compile(r"\b(?:user|login)", re.I)
# After these, even a plain word needs no "is": "user ann password sunshine".
_BEFORE_A_PASSWORD = re.compile(
    r"\b(?:(?:user(?:name)?|login):? \S{1,80}(?<!\band)(?: /| and| with)?|wi-?fi|wlan) $", re.I
)
_BEFORE_A_FIGURE_OF_SPEECH = re.compile(
    r"(?:\b(?:the|a|my|our|your|his|her|their|open|trade|top|real|big|little)|['’]s) $", re.I
)
_USER_THEN_PASSWORD = re.compile(r"[a-z][\w.@+-]{0,80}(?: ?/ ?|:)(?!/)(\S{1,200})")


@lru_cache(maxsize=1)  # the rule asks just after its guard
def label_starts(text: str) -> list[int]:
    """The quick guard: where a label may begin."""
    return sorted({start for _, start, _ in _finder()(_as_words(text), overlapping=True)})


def _as_words(text: str) -> bytes:
    """One byte for each character, in lower case, with a space after every word."""
    return text.encode("ascii", "replace").translate(_WORDS_ONLY) + b" "


@cache
def _finder() -> Callable[..., list[tuple[int, int, int]]]:
    from ahocorasick_rs import BytesAhoCorasick, Implementation

    spellings = {label.replace(" ", gap) for label in _LABELS for gap in ("", " ", "  ")}
    finder = BytesAhoCorasick([*map(_as_words, spellings)], implementation=Implementation.DFA)
    return finder.find_matches_as_indexes


def after_labels(text: str) -> Iterator[Found]:
    end = 0
    for start in label_starts(text):
        label = _ANY_LABEL.match(text, start) if start >= end else None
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
    if not label or not value or _is_no_value(value) or value.lower() in STATES:
        return None
    if label.lastgroup in ("code", "account"):
        is_secret = bool(_DIGITS.match(value))
    elif label.lastgroup in ("password", "key") or name.lower() == "pass":
        is_secret = not (" " in value and is_prose(value)) or is_odd(value.split()[0])
    elif name.lower() == "secret" and " " not in value:
        is_secret = not is_prose(value, after_colon=True)
    else:
        is_secret = label.lastgroup != "login" and is_random(value, label[0])
    return _sort(label) if is_secret else None


def beside_name(name: str, value: str) -> Kept | None:
    """Likewise for a table that has its names down the side. "Forgot password" names a page."""
    is_plain_label = _ANY_LABEL.fullmatch(name.strip("*_: "))
    return under_name(name, value) if is_plain_label or is_password(value) else None


def _sort(label: re.Match[str]) -> Kept:
    if label["account"]:
        return Kept.IBAN if label[0].lower().startswith("iban") else Kept.CARD
    is_login = label.lastgroup in ("password", "code", "login")
    return Kept.PASSWORD if is_login or label[0].lower().startswith("pass") else Kept.TOKEN


def _value(text: str, label: re.Match[str], lead: re.Match[str]) -> Span | None:
    quoted, word = _QUOTED.match(text, lead.end()), _WORD.match(text, lead.end())
    if not word or (lead["below"] and word[0].endswith(":")):
        return None
    if lead[0] == "=" and _IN_QUERY.search(text, max(label.start() - 25, 0), label.start()):
        return None  # an address has a rule of its own
    span = quoted.span(quoted.lastindex or 0) if quoted else _bare(word)
    value, is_stated = text[slice(*span)], bool(lead["sign"] or lead["verb"])
    if not value or _is_no_value(value):
        return None
    if label["code"] or label["account"]:
        digits = _DIGITS.match(text, span[0])
        fewest = 12 if label["account"] else 4 if label[0].lower() == "pin" else 3
        return digits.span() if digits and len(digits[0]) >= fewest else None
    if label["login"]:
        pair = _USER_THEN_PASSWORD.match(text, span[0])
        is_pair = pair and (is_password(pair[1]) or (" " in pair[0] and not is_prose(pair[1])))
        return _bare(pair, 1) if pair and is_pair and not _is_no_value(pair[1]) else None
    is_expected = _follows(_BEFORE_A_PASSWORD, label)
    is_login = is_expected or (lead["sign"] and _follows(_USER, label))
    if label["password"] or (label[0].lower() == "pass" and is_login):
        stands_out = is_odd(value) and (is_stated or (lead["dash"] and len(value) > 4))
        if is_password(value) or stands_out or (is_stated and quoted):
            return span
        if is_stated:
            return _in_plain_words(text, lead)
        is_likely = is_expected or label[0].lower() in ("pw", "pwd") or quoted or is_odd(value)
        return span if is_likely and _is_last_word(text, lead, value) else None
    is_named = label[0].lower() == "secret" and not _follows(_BEFORE_A_FIGURE_OF_SPEECH, label)
    if is_named and lead["sign"] and _is_last_word(text, lead, value):
        return span
    if label["key"] and is_stated and len(value) >= 6 and " " not in value:
        is_all = lead["sign"] and len(value) >= 8 and _in_plain_words(text, lead) == span
        return span if is_all or is_odd(value) else None
    if value.lower() == "basic" and (word := _WORD.match(text, span[1] + 1)):
        span = _bare(word)  # an Authorization header names its scheme first
    return span if is_random(text[slice(*span)], label[0] if is_stated else "key") else None


def _follows(words: re.Pattern[str], label: re.Match[str]) -> bool:
    return bool(words.search(label.string, max(label.start() - 80, 0), label.start()))


def _is_last_word(text: str, lead: re.Match[str], value: str) -> bool:
    """Whether the value is one word that ends its clause, and none that speaks of passwords."""
    rest = _in_plain_words(text, lead)
    is_all = rest and text[slice(*rest)].strip("`\"'“”„)!") == value.rstrip("!")
    return bool(is_all) and len(value) > 4 and " " not in value


def _is_no_value(value: str) -> bool:
    return value.startswith(MASK[:-1]) or bool(NO_VALUE.match(value))


def _bare(word: re.Match[str], group: int = 0) -> Span:
    """Without the punctuation of the sentence around it."""
    return word.start(group), word.start(group) + len(word[group].rstrip(".,;:)]`\"'"))


def _in_plain_words(text: str, lead: re.Match[str]) -> Span | None:
    """As in "the password is sunshine", and not in "the password is wrong"."""
    clause = _CLAUSE.match(text, lead.end())
    if not clause or (lead["below"] and " " in clause[0]):
        return None
    words = re.split(" (?:and|but|so|for) ", clause[0])[0]
    is_talk = is_prose(words, after_colon=bool(lead["sign"]))
    return None if is_talk else (clause.start(), clause.start() + len(words))
