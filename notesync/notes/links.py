"""Links and tags in normalised text, and the note that a link leads to."""

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import unquote

from notesync.formats import without_suffix
from notesync.text import fold, has_any, name_key, tidy

WIKILINK = re.compile(r"\[\[([^\[\]|#]*)(#[^\[\]|]*)?(?:\|([^\[\]]*))?\]\]")
ANY_LINK = re.compile(r"\[\[[^\[\]]*\]\]")
URL = re.compile(r"\b(?:[a-z][a-z0-9+.-]{1,20}://|www\.)[^\s<>()\[\]]*[^\s<>()\[\].,;:!?'\"]", re.I)
CLOSED_TAG = r"#\w[\w/-]*+(?: [\w/-]++){1,5}#(?![\w#])"  # Bear's, which may have spaces
_TAG = re.compile(
    r"#(?<![^\s(,]#)(?!\d+(?![\w/-]))([\w/-]++(?:(?: [\w/-]{2,}+){1,5}(?=#(?![\w#])))?)"
)
_EMBED = re.compile(r"!\[\[([^\[\]|#\n]+)")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\(<?((?:[^()<>:]|\([^()<>:]*+\))++)>?\)")
_CODE = re.compile(r"`[^`]*`")
_MARKUP = re.compile(rf"{ANY_LINK.pattern}|<[a-zA-Z/][^<>]*>|{CLOSED_TAG}|#[\w/-]+")
_MARKUP_OR_ADDRESS = re.compile(
    rf"{_MARKUP.pattern}|{URL.pattern}|(?<![\w.+-])[\w.+-]+@\w[\w.-]*", re.I
)
_ATTACHMENT = re.compile(r"\.(png|jpe?g|gif|svg|webp|avif|bmp|mp[34]|mov|webm|base|canvas)$", re.I)


@lru_cache(maxsize=64)  # a file is asked about many times in a row
def title_of(path: str) -> str:
    """A file's name as a person reads it, with Logseq's encodings decoded."""
    return decoded(path.rpartition("/")[2].rpartition(".")[0])


def decoded(name: str) -> str:
    return tidy(unquote(name.replace("___", "/")))


def is_attachment(target: str) -> bool:
    return bool(_ATTACHMENT.search(target.partition("#")[0]))


def without_code(text: str) -> str:
    return _CODE.sub("|", text) if "`" in text else text


def as_wikilinks(value: str) -> str:
    """For a property's value, which the markdown parser never sees."""
    if "](" not in value:
        return value
    return _MARKDOWN_LINK.sub(lambda link: f"[[{unquote(link[2])}|{link[1]}]]", value)


def targets(text: str) -> list[str]:
    if "[[" not in text:
        return []
    return [without_suffix(name.strip()) for name, _, _ in WIKILINK.findall(text) if name]


def targets_and_labels(text: str) -> list[tuple[str, str]]:
    found = WIKILINK.findall(text) if "[[" in text else ()
    return [(without_suffix(name.strip()), shown) for name, _, shown in found if name]


def embedded_names(text: str) -> set[str]:
    """The keys of the file names of the notes that unparsed text may embed."""
    names = _EMBED.findall(text) if "![[" in text else []
    return {name_of(name) for name in names if not is_attachment(name)}


def name_of(target: str) -> str:
    """Of a path or a link's target, as files are looked up."""
    return name_key(decoded(without_suffix(target.strip().rpartition("/")[2])))


def tags(text: str) -> list[str]:
    return _TAG.findall(text) if "#" in text else []


def prose(text: str) -> str:
    """The text in which a plain name counts: no links, tags, markup or addresses."""
    may_have_address = "://" in text or "@" in text or "www." in text.lower()
    return (_MARKUP_OR_ADDRESS if may_have_address else _MARKUP).sub("|", text)


def tags_and_domains(text: str) -> str:
    """Of what `prose` leaves out. A web address most often names a tool, and not a subject."""
    if not has_any(text, ("#", "@")):
        return ""
    found = (each for each in _MARKUP_OR_ADDRESS.findall(text) if each[0] not in "[<")
    kept = (each for each in found if each[0] == "#" or ("@" in each and "/" not in each))
    return " | ".join(each.rpartition("@")[2] for each in kept)


def unlinked(text: str) -> str:
    """The text as it is read, with each link replaced by what it shows."""
    if "[[" not in text:
        return text
    return WIKILINK.sub(lambda link: link[3] or link[1] or (link[2] or "#")[1:], text)


def without_folders(text: str) -> str:
    """Links by name alone, so that moving a note changes no text that links to it."""
    if "[" in text and ("/" in text or "|" in text or ".m" in text):
        return WIKILINK.sub(_by_name, text)
    return text


def _by_name(link: re.Match[str]) -> str:
    name = without_suffix(link[1].strip().rpartition("/")[2])
    shown = f"|{link[3]}" if link[3] and fold(link[3].strip()) != fold(name) else ""
    return f"[[{name}{link[2] or ''}{shown}]]"


def resolve(target: str, origin: str, namesakes: Sequence[str]) -> str | None:
    """Which of the notes with the target's file name a link in `origin` means, as in Obsidian."""
    if len(namesakes) == 1 and "/" not in target:
        return namesakes[0]
    wanted, folder = fold(target), fold(posixpath.dirname(origin))
    paths = {fold(without_suffix(path)): path for path in sorted(namesakes, reverse=True)}
    relative = posixpath.normpath(posixpath.join(folder, wanted))
    for exact in (wanted.lstrip("/"), relative):
        if exact in paths:
            return paths[exact]
    matches = [path for path in paths if path.endswith("/" + wanted)]
    # Below the linking note's own folder first, and then the shortest path.
    matches.sort(key=lambda path: (not path.startswith(folder + "/"), len(path), path))
    return paths[matches[0]] if matches else None
