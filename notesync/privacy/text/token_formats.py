"""Secrets that their form gives away: vendors' keys, private keys, IBANs and card numbers."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from notesync.model.withheld import Kept
from notesync.privacy.text.labelled import Found
from notesync.privacy.text.secret_values import is_placeholder

# Keys whose length has changed since detect-secrets described them, or that it lacks.
_PREFIXES = (
    "sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- "
    "xoxb- xoxp- xoxa- xapp- AIza ya29. GOCSPX- hf_ gsk_ xai- pplx- npm_ ntn_ secret_ shpat_ "
    "dop_v1_ lin_api_ tskey- AGE-SECRET-KEY-"
).split()
_PREFIX = "|".join(re.escape(prefix).replace("_", r"\\?_") for prefix in _PREFIXES)
PREFIX_SIGNS = {*_PREFIXES, *(prefix.replace("_", "\\_") for prefix in _PREFIXES)}
_PREFIXED = re.compile(rf"(?<![A-Za-z0-9/-])(?:{_PREFIX})((?:[\w-]|\\_){{16,}}+)")
_DETECTORS = (
    "aws.AWSKey azure_storage_key.AzureStorageKey discord.DiscordBotToken gitlab_token.GitLabToken "
    "jwt.JwtToken mailchimp.Mailchimp pypi_token.PypiToken sendgrid.SendGrid slack.Slack "
    "square_oauth.SquareOAuth telegram_token.TelegramBotToken twilio.TwilioKey"
).split()
LONG_RUN = 16  # letters and digits in a row, which each of their keys has
_CANDIDATE = re.compile(r"[\w.:/+=-]{20,2000}", re.A)
_RUN = re.compile(rf"[A-Za-z0-9]{{{LONG_RUN}}}")
_NO_PLAIN_HASH = re.compile(r"[A-Z]\d|\d[A-Z]|[A-Z]{4}|eyJ|-us\d|xox")
_REST_OF_KEY = re.compile(r"[\w.+/=-]*[\w=]|", re.A)
_IN_ADDRESS = re.compile(
    r"://[^\s:/]{0,200}+:(?!\d+[/?#])([^\s/]{1,200}|[^\s@]{1,200})@(?=[\w\[])"
    r"|[?&;](?:\w{0,20}[_-])?(?:sig|amz-signature)=([^\s&#)>\]\"']{6,})"
    r"|://((?=[\w-]*\d)[\w-]{20,200})@|\bmysql [^\n]{0,200}?(?<= )-p(\S{4,})"
    r"|/api/webhooks/\d+/([\w-]{20,})|otpauth://(\S+)"
    r"|\bcurl [^\n]{0,200}?-u +['\"]?[^\s:]+:([^\s'\"]+)",
    re.I,
)
ADDRESS_SIGNS = ("@", "/api/webhooks/", "otpauth:", "curl ", "mysql ", "sig=", "signature=")
# With no last line, a key ends where its lines of base64 do.
_PRIVATE_KEY = re.compile(
    r"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?[-—– ]*+"
    r"(?:(?:[\s>`]|\\n)*+(?:- )?(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n]*+"
    r"|[A-Za-z0-9+/=]{16,}+"
    r"|[A-Za-z0-9+/=]++(?=(?:[\s>]|\\n)*+(?:=\S{4}\s++)?[-—–]++ ?END )))++"
    r"(?:(?:[\s>]|\\n)*+[-—–]*+ ?END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?[-—–]*+)?"
)
_IBAN = re.compile(
    r"(?<![^\W_])[A-Z]{2}\d\d(?:[ \xa0-]?[A-Z0-9]{4}){2,7}(?:[ \xa0-]?[A-Z0-9]{1,3})?", re.I
)
_CARD = re.compile(
    r"(?<![\w/.+#-])(?<!\d{4}[ \xa0])"
    r"(?:\d{14,16}|\d{4}([ \xa0.-])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))"
    r"(?![\w-]|[.,]\d{1,2}\b(?!/)|\1\d{4}\b)"
)
_ISSUED = re.compile(r"(?:4\d|5[0-8]|2[2-7]|6\d|35)\d{14}|3[47]\d{13}|3[068]\d{12}")
_OTHER_NUMBER = re.compile(
    r"\b(?:order|invoice|tracking|ref|reference|serial|ticket|parcel|shipment|imei|po|id)"
    r"\W{0,3}(?:(?:number|no|nr|id|is)\W{1,4}){0,2}$",
    re.I,
)


def prefixed_keys(text: str) -> Iterator[Found]:
    for key in _PREFIXED.finditer(text):
        longest = max(re.split(r"[_\\-]", key[1]), key=len)
        is_words = len(longest) < 16 and (key[1].islower() or key[1].istitle() or key[1].isupper())
        if not is_words:
            yield *key.span(), Kept.TOKEN


def vendors_keys(text: str) -> Iterator[Found]:
    """The library sees one bounded word at a time, as some of its patterns backtrack."""
    for word in _CANDIDATE.finditer(text):
        if _RUN.search(word[0]) and _NO_PLAIN_HASH.search(word[0]):
            for pattern in _vendors_patterns():
                key = pattern.search(text, *word.span())
                if key and (key.start() == word.start() or not text[key.start() - 1].isalnum()):
                    rest = _REST_OF_KEY.match(text, key.end())
                    yield key.start(), (rest or key).end(), Kept.TOKEN


@cache
def _vendors_patterns() -> list[re.Pattern[str]]:
    detectors = (
        getattr(import_module(f"detect_secrets.plugins.{module}"), name + "Detector")
        for module, name in (each.split(".") for each in _DETECTORS)
    )
    return [pattern for detector in detectors for pattern in detector.denylist]


def in_addresses(text: str) -> Iterator[Found]:
    for found in _IN_ADDRESS.finditer(text):
        group = found.lastindex or 0
        if not is_placeholder(found[group]):
            yield *found.span(group), Kept.PASSWORD if group == 1 else Kept.TOKEN


def private_keys(text: str) -> Iterator[Found]:
    for key in _PRIVATE_KEY.finditer(text):
        dashes = text[max(key.start() - 5, 0) : key.start()]
        yield key.start() - len(dashes) + len(dashes.rstrip("-—–")), key.end(), Kept.PRIVATE_KEY


def ibans(text: str) -> Iterator[Found]:
    at = 0
    while found := _IBAN.search(text, at):
        from stdnum import iban

        # The pattern may have taken in the next word.
        ends = (end for end in range(found.end(), found.start() + 14, -1) if _ends_word(text, end))
        start = found.start()
        end = next((e for e in ends if iban.is_valid(text[start:e], check_country=False)), None)
        if end:
            yield start, end, Kept.IBAN
        at = end or start + 4


def _ends_word(text: str, at: int) -> bool:
    return text[at - 1].isalnum() and not text[at : at + 1].isalnum()


def cards(text: str) -> Iterator[Found]:
    for found in _CARD.finditer(text):
        from stdnum import luhn

        digits = re.sub(r"\D", "", found[0])
        is_card = _ISSUED.fullmatch(digits) and luhn.is_valid(digits)
        if is_card and not names_another_number(text[max(found.start() - 40, 0) : found.start()]):
            yield *found.span(), Kept.CARD


def names_another_number(before: str) -> bool:
    """One number in ten has a card's checksum by chance."""
    return bool(_OTHER_NUMBER.search(before))
