"""Secrets that only a label gives away: "the password is …", `api_key = …`, a Password column."""

import re
from collections.abc import Iterator
from functools import lru_cache

from notesync.model.withheld import Kept
from notesync.notes.regions import Span
from notesync.privacy.text import secret_series
from notesync.privacy.text.labels import ANY_LABEL, LABEL, label_starts, sort_of
from notesync.privacy.text.secret_values import (
    NO_VALUE,
    STATES,
    is_odd,
    is_password,
    is_placeholder,
    is_prose,
    is_random,
    is_unmistakable,
)

MASK = "[masked]"
Found = tuple[int, int, Kept]  # where a secret starts and ends

# Whose it is. Any other word after a label may change its sense, as in "password hint".
_OWNER = (
    r"[ _-](?:wi-?fi|wlan|router|admin|root|guest|gast|db|vpn|ftp|ssh|e?mail|server|old|new|alt|neu"
    r"|prod|production|live|staging|test|dev)(?![^\W_])"
)
_NAME = re.compile(rf"{LABEL}(?:{_OWNER}| ?\d| ?\([^()]*\)| (?:for|of) .*)?[\W_]*$", re.I)
_GAP = r"[ \t\xa0]"
_WRAPPED = rf"{_GAP}*+\r?\n[ \t>]*+(?=(?-i:is|was|ist|lautet)\b)"
_WHOSE = r"(?: (?:for|of|to|on|at|für)(?: [^\s:=,;]{1,60}){1,5}?| ?\([^()\n]{1,40}\))"
_VERB = (
    r"is|was|ist|lautet|est|es|now|still|just|probably|apparently|currently|actually"
    r"|(?:has been |been )?(?:changed|set|reset|updated) (?:to|from)|will be"
)
_LEAD = re.compile(
    rf"(?:{_OWNER}(?=\W{{0,3}}[:=]))?(?:==(?=:| is ))?[*_`\"'\]]{{0,3}}{_WHOSE}??"
    rf"(?:(?P<verb>(?:(?:{_WRAPPED}|{_GAP}++)(?:{_VERB})\b){{1,3}}:?|'s)"
    rf"|{_GAP}{{0,20}}(?:(?P<sign>=>|>(?=[^<\n]{{1,200}}</)|[:=：]{{1,2}}(?!//))"
    r"|(?P<dash>->|[→–—|]|-(?= ))))"
    rf"(?:[*_=]{{1,3}}(?=\s))?{_GAP}*+"
    rf"(?P<below>(?:\r?\n[ \t>]*+){{1,2}}(?:[-*+] |1[.)] |```\w*\r?\n *)?)?"
    rf"|[*_]{{0,3}}(?:,| to)?{_GAP}++",
    re.I,
)
# After any other word, it is "password reset" or some such thing.
_REST_OF_SENTENCE = re.compile(
    r"(?= (?:that|which|i|we|you|he|she|they|for|of|to|on|at|from|für|von) )"
    r"(?:(?![.!?;] ).){1,120}",
    re.I,
)
_STATED = re.compile(r"(?: (?:is|was|be|now|ist|lautet|jetzt)|:) [`\"']?(?!#)", re.I)
_CHANGED = re.compile(r"\b(?:chang|set|reset|updat)\w* (?:\S+ ){0,3}$", re.I)
_FROM_OR_TO = re.compile(rf"{_STATED.pattern}| (?:from|to) [`\"']?(?!#)", re.I)
_QUALIFIER = re.compile(
    r"(?!.(?i:manager|policy|hash|hint|library|algorithm|header|standard))"
    r"(?:(?:\\?_|-)[^\W_]{1,20}+|(?P<spaced> [^\W_][\w.-]{0,30}+)){1,3}"
    r"[*_`\"']{0,3} ?(?:=|::?(?!//))[*_]{0,3}[ \t]*+"
)
_ANOTHER = re.compile(
    r"[`\"']?,? \(?(?:was|to|now|or|old|new|previously|before|vorher|->|→):? [`\"']?(\S{1,200}+)"
)
_QUOTED = re.compile(
    r"(?:`([^`\n]{1,200})`|\"([^\"\n]{1,200})\""
    r"|'([^'\n]{1,200})'|[“„]([^“”\n]{1,200})[“”]|(?<=>)([^<\n]{1,200})<(?=/))(?!\w)"
)
_IN_QUERY = re.compile(r"(?:[?&]|://\S*[;#])[\w.-]*$")
_PARAMETER = re.compile(r"=([^\s&#)>\]\"']{4,4000}+)")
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
_USER_THEN_PASSWORD = re.compile(r"[A-Za-z][\w.@+-]{0,80}(?: ?/ ?|:)(?!/)(\S{1,200})")


def after_labels(text: str) -> Iterator[Found]:
    end = 0
    for start in label_starts(text):
        label = ANY_LABEL.match(text, start) if start >= end else None
        span = label and _after(text, label)
        while label and span:
            end = span[1]
            yield *span, sort_of(label)
            another = _ANOTHER.match(text, end)  # "changed from … to …"
            span = _bare(another, 1) if another and is_unmistakable(another[1]) else None


def _after(text: str, label: re.Match[str]) -> Span | None:
    if text.startswith("=", label.end()) and _follows(_IN_QUERY, label):
        return _in_address(text, label)
    lead = _LEAD.match(text, label.end())
    span = (lead and _value(text, label, lead)) or _after_qualifier(text, label)
    return span or _in_sentence(text, label)


def _in_sentence(text: str, label: re.Match[str]) -> Span | None:
    """Any wording may lie between, as in "the password they gave me is …"."""
    sentence = label["password"] and _REST_OF_SENTENCE.match(text, label.end())
    if not sentence:
        return None
    cue = _FROM_OR_TO if _follows(_CHANGED, label) else _STATED
    for stated in cue.finditer(text, *sentence.span()):
        word = _WORD.match(text, stated.end())
        if word and is_unmistakable(word[0].strip("*_")):
            return _bare(word)
    return None


def _in_address(text: str, label: re.Match[str]) -> Span | None:
    found = _PARAMETER.match(text, label.end())
    if not found or is_placeholder(found[1]) or found[1].lower() in STATES or label["login"]:
        return None
    if label[0].lower() == "key":
        return found.span(1) if is_random(found[1], "key") else None
    return found.span(1) if label.lastgroup or len(found[1]) >= 6 else None


def _after_qualifier(text: str, label: re.Match[str]) -> Span | None:
    """As in `API_KEY_EU=…` and "Password Shopify: …". The value must look the part."""
    qualifier = _QUALIFIER.match(text, label.end())
    word = qualifier and (
        _QUOTED.match(text, qualifier.end()) or _WORD.match(text, qualifier.end())
    )
    if not qualifier or not word:
        return None
    span = _bare(word, word.lastindex or 0)
    value = text[slice(*span)]
    if label["password"] or label["key"]:
        return span if is_unmistakable(value) else None
    is_name = not (qualifier["spaced"] or label.lastgroup or NO_VALUE.match(value))
    return span if is_name and is_random(value, label[0]) else None


@lru_cache(maxsize=1024)
def _label_of(name: str) -> re.Match[str] | None:
    return _NAME.search(name[-100:])


@lru_cache(maxsize=1024)
def _label_within(name: str) -> re.Match[str] | None:
    labels = ANY_LABEL.finditer(name[-100:])
    return next((label for label in labels if label["password"] or label["key"]), None)


def under_name(name: str, value: str) -> Kept | None:
    """What a property or a cell holds, if its key or its column makes all of it a secret."""
    label = _label_of(name)
    if not label:
        label = _label_within(name)
        return sort_of(label) if label and is_unmistakable(value) else None
    if not value or NO_VALUE.match(value) or value.lower() in STATES:
        return None
    if label.lastgroup in ("code", "account"):
        is_secret = bool(_DIGITS.match(value))
    elif label.lastgroup in ("password", "key") or name.lower() == "pass":
        is_secret = not (" " in value and is_prose(value)) or is_odd(value.split()[0])
        is_secret = is_secret or bool(secret_series.at(value, 0, label[0]))
    elif name.lower() == "secret" and " " not in value:
        is_secret = not is_prose(value, after_colon=True)
    elif label["login"]:
        pair = _USER_THEN_PASSWORD.fullmatch(value)
        is_secret = bool(pair and is_password(pair[1]))
    else:
        is_secret = is_random(value, label[0])
    return sort_of(label) if is_secret else None


def beside_name(name: str, value: str) -> Kept | None:
    """Likewise for a table that has its names down the side. "Forgot password" names a page."""
    is_plain_label = ANY_LABEL.fullmatch(name.strip("*_: "))
    return under_name(name, value) if is_plain_label or is_password(value) else None


def _value(text: str, label: re.Match[str], lead: re.Match[str]) -> Span | None:
    quoted, word = _QUOTED.match(text, lead.end()), _WORD.match(text, lead.end())
    if not word or (lead["below"] and word[0].endswith(":")):
        return None
    is_stated = bool(lead["sign"] or lead["verb"])
    if is_stated and (series := secret_series.at(text, lead.end(), label[0])):
        return series
    span = quoted.span(quoted.lastindex or 0) if quoted else _bare(word)
    value = text[slice(*span)]
    if not value or NO_VALUE.match(value):
        return None
    if label["code"] or label["account"]:
        digits = _DIGITS.match(text, span[0])
        fewest = 12 if label["account"] else 4 if label[0].lower() == "pin" else 3
        return digits.span() if digits and len(digits[0]) >= fewest else None
    if label["login"]:
        pair = _USER_THEN_PASSWORD.match(text, span[0])
        is_spaced = pair and " " in pair[0] and pair[0][0].islower()
        is_pair = pair and (is_password(pair[1]) or (is_spaced and not is_prose(pair[1])))
        return _bare(pair, 1) if pair and is_pair and not NO_VALUE.match(pair[1]) else None
    is_expected = _follows(_BEFORE_A_PASSWORD, label)
    is_login = is_expected or (lead["sign"] and _follows(_USER, label))
    if label["password"] or (label[0].lower() == "pass" and is_login):
        stands_out = is_odd(value) and (is_stated or (lead["dash"] and len(value) > 4))
        if is_password(value) or stands_out or (is_stated and quoted):
            return span
        if is_stated and label[0] != "PW":  # which may be someone's initials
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
