"""A line of markdown as it reads: its words and signs, without what a formatter or a link adds."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from notesync.formats import without_suffix

STRUCK_OUT = re.compile(r"~~[^~]+~~")
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # in these scripts, each character counts
_TOKEN = re.compile(
    rf"(?P<word>\d+(?:[.,]\d+)+|(?:[^\W_{_UNSPACED}]|(?<=\w)['’](?=\w))+|[{_UNSPACED}])"
    r"|\[\[(?P<target>[^\[\]|]*)(?:\|(?P<shown>[^\[\]]*))?\]\]"
    r"|\[(?P<label>[^\[\]]*)\]\((?P<address>[^()]*)\)|<(?P<url>[^\s<>]+[:@][^\s<>]+)>"
    r"|(?P<times>(?<= )\\?\*(?= )|(?<=\d)\\?\*(?=\d))"
    rf"|{STRUCK_OUT.pattern}|</?(?:mark|span|u|b|i|em|strong|font)\b[^<>]*>"
    r"|(?<!\S)\^[\w-]+(?!\S)|==|[*_`\\\u200b\u00ad]|(?P<sign>[-–—]+|\S)"
)
_SIGNS = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "„": '"', "«": '"', "»": '"', "\\": ""}
    | {"→": "->", "←": "<-", "≥": ">=", "≤": "<="}
)


class Token(NamedTuple):
    text: str
    start: int
    end: int  # the words of a link all have its place


def tokens_in(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        for each in _as_read(found) if found.lastgroup else ():
            yield Token(each, *found.span())


def as_tokens(text: str) -> list[str]:
    return [each for found in _TOKEN.finditer(text) if found.lastgroup for each in _as_read(found)]


def _as_read(found: re.Match[str]) -> list[str]:
    typed = found[0]
    if found.lastgroup == "word":
        return [typed if typed.isascii() else _plain(typed)]
    if found.lastgroup in ("sign", "times"):
        return ["-"] if typed[0] in "-–—" else list(_plain(typed))
    if (address := found["address"]) is not None:
        is_news = "://" in address and found["label"] not in address
        return as_tokens(f"{found['label']} {address}" if is_news else found["label"])
    name = without_suffix((found["target"] or "").rpartition("/")[2])
    return as_tokens(found["shown"] or found["url"] or name)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)
