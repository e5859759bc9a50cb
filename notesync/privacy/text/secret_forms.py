"""Secrets that need no label: long random tokens, private keys, IBANs and card numbers."""

import re
import string
from collections.abc import Callable, Iterator

from notesync.model.withheld import Kept

Found = tuple[int, int, Kept]  # where a secret starts and ends

_TOKEN = re.compile(r"(?:[A-Za-z0-9+=_-]|\\_|[./](?=[A-Za-z0-9+_-])){20,}+")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_PART = re.compile(r"[A-Za-z0-9]+")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_SHORTEST_PART = 12
_LONGEST_MEAN_PIECE = 3.5  # in characters. Words in camel case make longer ones.
_IN_COMMAND_OR_ADDRESS = re.compile(
    r"://[^\s:/]{0,200}+:(?!\d+[/?#])(?![\[<{$*])([^\s/]{1,200}|[^\s@]{1,200})@(?=[\w\[])"
    r"|\b(?:mysql|mariadb)\w* [^\n]{0,200}?(?<= )-p(?!\[)(\S{4,})"
    r"|\bcurl [^\n]{0,200}?-u +['\"]?[^\s:]+:(?!\[)([^\s'\"]+)|otpauth://(?!\[)(\S+)",
    re.I,
)
# With no last line, a key ends where its lines of base64 do.
_PRIVATE_KEY = re.compile(
    r"[-—–]{0,5}BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?[-—– ]*+"
    r"(?:(?:[\s>`]|\\n)*+(?:- )?(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n]*+"
    r"|[A-Za-z0-9+/=]{16,}+"
    r"|[A-Za-z0-9+/=]++(?=(?:[\s>]|\\n)*+(?:=\S{4}\s++)?[-—–]++ ?END )))++"
    r"(?:(?:[\s>]|\\n)*+[-—–]*+ ?END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?[-—–]*+)?"
)
_GAP = r"(?:[ \t]*+\r?\n[ \t>]*+|[ \xa0.-]|  )"  # a formatter may wrap a number at any space
_IBAN = re.compile(
    rf"(?<![^\W_])[A-Z]{{2}}\d\d(?:{_GAP}?[A-Z0-9]{{4}}){{2,7}}(?:{_GAP}?[A-Z0-9]{{1,3}})?", re.I
)
_CARD = re.compile(
    rf"(?<![\w/.+#-])(?=(\d{{14,16}}|\d{{4}}{_GAP}(?:\d{{4}}{_GAP}\d{{4}}{_GAP}\d{{4}}"
    rf"|\d{{6}}{_GAP}\d{{4,5}}))(?![\w-]))"
)
_ISSUED = re.compile(r"(?:4\d|5[0-8]|2[2-7]|6\d|35)\d{14}|3[47]\d{13}|3[068]\d{12}")

_DIGITS_ALIKE = bytes.maketrans(string.digits.encode(), b"0" * 10)
_ALL_ALIKE = bytes.maketrans(f"{string.ascii_letters}{string.digits}+=_-\\./".encode(), b"0" * 69)


def by_form(text: str) -> Iterator[Found]:
    for rule in _rules_for(text):
        yield from rule(text)


def _rules_for(text: str) -> Iterator[Callable[[str], Iterator[Found]]]:
    """The quick test in front of each slow pattern."""
    data = text.encode("ascii", "replace")
    if b"PRIVATE KEY" in data:
        yield _private_keys
    if b"0" * 20 in data.translate(_ALL_ALIKE):
        yield _random_tokens
    if any(map(data.lower().__contains__, (b"://", b" -p", b" -u"))):
        yield _in_commands_and_addresses
    if b"0" * 9 in data.translate(_DIGITS_ALIKE, b" \t\r\n>?.-"):
        yield from (_ibans, _cards)


def _random_tokens(text: str) -> Iterator[Found]:
    for token in _TOKEN.finditer(text):
        is_path = token[0][0] == "/" or ("/" in token[0] and "." in token[0].partition("/")[0])
        name = token[0].rstrip("=").find("=") + 1  # as in KEY=value
        name *= not any(map(_is_random, _PART.findall(token[0], 0, name)))
        value = token[0][name:]
        # A bare UUID is the id of a block or a page. Vendors put a prefix before theirs.
        rest = _UUID.sub(lambda uuid: "-" * len(uuid[0]), value)
        random = [part.start() for part in _PART.finditer(rest) if _is_random(part[0])]
        if random or (not is_path and _UUID.search(value, 3)):
            # Of an address or a path, only the random end goes.
            yield token.start() + name + (random[0] if is_path else 0), token.end(), Kept.TOKEN


def _is_random(part: str) -> bool:
    """Letters of either case and digits take turns in it, faster than in words."""
    if len(part) < _SHORTEST_PART:
        return False
    pieces = _PIECE.findall(part)
    has_both = len(part) >= 20 and sum(map(str.isdigit, pieces)) > 1
    is_code = part.isupper() and not part.isalpha() and len(part) >= 16
    return has_both or is_code or len(part) <= _LONGEST_MEAN_PIECE * (len(pieces) - 1)


def _in_commands_and_addresses(text: str) -> Iterator[Found]:
    for found in _IN_COMMAND_OR_ADDRESS.finditer(text):
        yield *found.span(found.lastindex or 0), Kept.PASSWORD


def _private_keys(text: str) -> Iterator[Found]:
    return ((*key.span(), Kept.PRIVATE_KEY) for key in _PRIVATE_KEY.finditer(text))


def _ibans(text: str) -> Iterator[Found]:
    at = 0
    while found := _IBAN.search(text, at):
        # The pattern may have taken in the next word.
        start, ends = found.start(), range(found.end(), found.start() + 14, -1)
        end = next((end for end in ends if _is_iban(text, start, end)), None)
        if end:
            yield start, end, Kept.IBAN
        at = end or start + 4


def _is_iban(text: str, start: int, end: int) -> bool:
    from stdnum import iban

    if not text[end - 1].isalnum() or text[end : end + 1].isalnum():
        return False
    return bool(iban.is_valid("".join(_PART.findall(text, start, end)), check_country=False))


def _cards(text: str) -> Iterator[Found]:
    for found in _CARD.finditer(text):
        from stdnum import luhn

        digits = "".join(_PART.findall(found[1]))
        if _ISSUED.fullmatch(digits) and luhn.is_valid(digits):
            yield *found.span(1), Kept.CARD
