"""Properties: front matter and `key:: value` fields, as text that was never reinterpreted."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler
from msgspec import Struct

from notesync.errors import UnreadableError
from notesync.formats import without_suffix
from notesync.notes import links
from notesync.notes.regions import line_number
from notesync.privacy.text import marks
from notesync.text import fold, tidy
from notesync.words import (
    NO,
)

MAX_FRONT_MATTER = 256_000
MAX_DEPTH = 30
MAX_VALUES = 20_000

_YAML = YAMLHandler()
_OPENER = re.compile(r"(?:[ \t\r]*+\n)*+(-{3,}|\+\+\+)[ \t\r]*\n")
_CLOSERS = {
    "-": re.compile(r"^(?:-{3,}|\.\.\.)[ \t\r]*(?:\n|\Z)", re.M),
    "+": re.compile(r"^\+\+\+[ \t\r]*(?:\n|\Z)", re.M),
}
_LOOKS_LIKE_PROPERTIES = re.compile(
    r"\A(?:[ \t]*+(?:#.*+)?\r?\n)*+[ \t]*[\w\"'][^:\n]{0,40}:(?:\s|$)"
    r"|^[^\w\n]*+(?:private|tags)[^\w\n:=]*+[:=]",
    re.M | re.I,
)
# YAML would take `[[A]], [[B]]` for broken lists and `#private` for a comment.
_BARE_LINK = re.compile(r"^([ \t]*+(?:- ++|[^\s:#-][^:\n]*+: ++))(\[\[[^\[\n].*)", re.M)
_BARE_TAGS = re.compile(r"^(tags?: ++(?=[^\[\"'\n]*#\w)|[ \t]*+- ++(?=#\w))(.*)", re.M | re.I)
# A value that is meant as text. A list or quote that is left open may hide what comes after it.
_PLAIN_PAIR = re.compile(
    r"^([\w -]{1,40}+: ++| *+- (?=.*: .*: ))"
    r"(?!- |[\[{][^\]}\n]*$|\"[^\"\n]*$|'[^'\n]*$"
    r"|.*(?i:private|publish|public)\W*:\W*(?i:true|yes|on|1)\b)(.{1,900})$",
    re.M,
)
_INVISIBLE_IN_SYNTAX = re.compile(
    r"^(?:[\w -]{1,40}+:| *+-?)[\xa0\u2000-\u200f\u202f\u2060\u3000\ufeff]"
    r"|\A[\w -]{1,40}+:(?s:.*?)[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]",
    re.M,
)
_LIST_KEYS = {"tags", "tag", "aliases", "alias", "type", "category", "categories"}
_LIST_ITEM = re.compile(r"(?:\[\[[^\[\]]*\]\]|[^,])++")
_TAG_ITEM = re.compile(rf"{links.CLOSED_TAG}|(?:\[\[[^\[\]]*\]\]|[^\s,])++")
# Without the space, only a key of one word counts: "see std::vector" is a sentence.
FIELD = re.compile(r"([^\W\d][\w.-]{0,40}(?=::[^:])|[^\W\d][\w. -]{0,40}(?=::(?:\s|$)))::\s*(.*)")
ONLY_TAGS = re.compile(rf"(?:(?:{links.CLOSED_TAG}|#\[\[[^\[\]]+\]\]|#[\w/-]+)[ ,]*)++")
_NOTHING = {"", "~", "null"}


_Pair = tuple[Any, Any, int]  # a key and a value as the parser gives them, and their line


class Property(Struct, frozen=True, gc=False):
    values: tuple[str, ...]
    line: int


class Field(Struct, frozen=True):
    """A key and its values as they were typed."""

    key: str
    values: list[str]
    line: int


def field_in(line: str, number: int) -> Field:
    """Of a line that is a `key:: value` field, or else only tags."""
    field = FIELD.match(line)
    return Field(field[1], [field[2]], number) if field else Field("tags", [line], number)


class Properties(dict[str, Property]):
    """By key, in lower case and without bold."""

    def with_fields(self, fields: Iterable[Field]) -> "Properties":
        """A key that is repeated keeps all its values, and its first line."""
        merged = {key: ([*known.values], known.line) for key, known in self.items()}
        for field in fields:
            key = fold(tidy(field.key.strip("*_ ")))
            merged.setdefault(key, ([], field.line))[0].extend(_items(key, field.values))
        return Properties({key: Property(tuple(v), line) for key, (v, line) in merged.items()})

    def plain(self, *keys: str) -> list[str]:
        """The values of these keys, unwrapped from lists and links."""
        if self.keys().isdisjoint(keys):
            return []
        return [_unwrapped(value) for key in keys if key in self for value in self[key].values]

    def first(self, *keys: str) -> str:
        return next(iter(self.plain(*keys)), "")

    def says_yes(self, *keys: str) -> bool:
        """Anything but a clear no is a yes, because the keys asked about guard privacy."""
        return any(value.lower() not in NO for value in self.plain(*keys))

    def says_no(self, key: str) -> bool:
        return self.first(key).lower() in NO


def _items(key: str, values: list[str]) -> list[str]:
    """`tags: a b` and `aliases: A, B` are lists too."""
    is_tags = key in ("tags", "tag")
    if key in _LIST_KEYS and len(values) == 1:
        spaced = is_tags and ("," not in values[0] or "#" in values[0])
        values = (_TAG_ITEM if spaced else _LIST_ITEM).findall(values[0])
    values = [links.as_wikilinks(value) for value in map(tidy, values) if value not in _NOTHING]
    return [value.strip("#") for value in values] if is_tags else values


def _unwrapped(value: str) -> str:
    link = links.WIKILINK.fullmatch(value.lstrip("#")) if "[[" in value else None
    return without_suffix(link[1].strip()) if link else links.unlinked(value)


class FrontMatter(Struct, frozen=True):
    properties: Properties
    body_start: int = 0  # where the text begins
    top: int = 0  # nothing may be put above this, for an editor could take it for front matter
    closer: int | None = None  # where a YAML property can be added
    private: bool = False


def read_front_matter(text: str) -> FrontMatter:
    opener = _OPENER.match(text)
    if not opener:
        return FrontMatter(Properties())
    closer = _CLOSERS[opener[1][0]].search(text, opener.end())
    first_line = line_number(text, opener.end())
    if not closer:
        if _LOOKS_LIKE_PROPERTIES.search(text[opener.end() :].strip().partition("\n\n")[0]):
            remedy = f"End them with a line of {opener[1]}."
            raise UnreadableError("Its properties are never closed.", remedy, first_line - 1)
        return FrontMatter(Properties(), top=opener.end())
    source = text[opener.end() : closer.start()]
    is_yaml = opener[1] != "+++"
    properties = _properties(source, is_yaml, first_line)
    end, is_private = closer.end(), marks.marks_properties(source)
    if properties is None:
        return FrontMatter(Properties(), top=end, private=is_private)
    return FrontMatter(properties, end, end, closer.start() if is_yaml else None, is_private)


@lru_cache(maxsize=512)  # a note is read again around each write
def _properties(source: str, is_yaml: bool, first_line: int) -> Properties | None:
    pairs = _load_yaml(source, first_line) if is_yaml else _load_toml(source, first_line)
    if pairs is None:
        return None
    flatten = _Flattener()
    return Properties().with_fields(
        Field(", ".join(flatten(key)), flatten(value), first_line + line)
        for key, value, line in pairs
    )


class _NodeLoader(yaml.CBaseLoader):
    """Stops at YAML's nodes: `007` stays text, a repeated key is kept, and lines are known."""

    def construct_document(self, node: yaml.Node) -> yaml.Node:
        return node

    def resolve(self, *_: object) -> str:
        return ""  # no node needs a type


def _load_yaml(source: str, first_line: int) -> list[_Pair] | None:
    """None when the lines between the rules are prose."""
    repaired = _BARE_LINK.sub(_quoted, source) if " [[" in source else source
    repaired = _BARE_TAGS.sub(_quoted, repaired) if "#" in source else repaired
    try:
        if len(source) > 1000:  # a shorter one cannot nest deep enough to do harm
            _check_size(repaired, first_line)
        node = _YAML.load(repaired, Loader=_NodeLoader)
    except yaml.YAMLError as error:
        if not _LOOKS_LIKE_PROPERTIES.search(source):
            return None
        _refuse_invisible(source, first_line)
        if (mended := _PLAIN_PAIR.sub(_quoted_if_invalid, repaired)) != repaired:
            return _load_yaml(mended, first_line)
        mark = getattr(error, "problem_mark", None)
        line = first_line + min(mark.line if mark else 0, source.count("\n") - 1)
        cause = getattr(error, "problem", "bad character")
        problem = f"Its properties are not valid YAML: {cause}."
        raise UnreadableError(problem, "Correct the line, or quote the value.", line) from None
    if isinstance(node, yaml.MappingNode):
        return [(key, value, key.start_mark.line) for key, value in node.value]
    if _LOOKS_LIKE_PROPERTIES.search(source):
        _refuse_invisible(source, first_line)
    return None if source.strip() else []


def _quoted_if_invalid(pair: re.Match[str]) -> str:
    """As `title: Call: Tern` is. No mark is lost, for those are also looked for as typed."""
    try:
        _YAML.load(pair[0], Loader=_NodeLoader)
    except yaml.YAMLError:
        return _quoted(pair)
    return pair[0]


def _quoted(pair: re.Match[str]) -> str:
    return "{}'{}'".format(pair[1], pair[2].rstrip().replace("'", "''"))


def _refuse_invisible(source: str, first_line: int) -> None:
    """YAML's own message would point at a line that looks right."""
    if found := _INVISIBLE_IN_SYNTAX.search(source):
        character = found[0][-1]
        name = unicodedata.name(character, "control character").lower()
        problem = f"Its properties hold an invisible {name} (U+{ord(character):04X})."
        line = first_line + source.count("\n", 0, found.end())
        raise UnreadableError(problem, "Delete it, or type a plain space in its place.", line)


def _check_size(source: str, first_line: int) -> None:
    """The C composer recurses without a limit, so depth is measured before it runs."""
    depth = 0
    for event in yaml.parse(source, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or (depth and len(source) > MAX_FRONT_MATTER):
            raise _too_complex(first_line)


def _load_toml(source: str, first_line: int) -> list[_Pair]:
    if len(source) > MAX_FRONT_MATTER:
        raise _too_complex(first_line)
    try:
        return [(key, value, 0) for key, value in tomllib.loads(source).items()]
    except (ValueError, RecursionError) as error:
        problem = f"Its properties are not valid TOML: {error}."
        raise UnreadableError(problem, "Correct them.", first_line) from None


class _Flattener:
    """Nested values as a list of texts. It keeps count, because YAML aliases can multiply them."""

    def __init__(self) -> None:
        self._values = self._size = 0

    def __call__(self, node: Any, depth: int = 0) -> list[str]:
        self._values += 1
        if depth > MAX_DEPTH or self._values > MAX_VALUES or self._size > MAX_FRONT_MATTER:
            raise _too_complex(1)
        value = getattr(node, "value", node)
        if not isinstance(value, list | dict):
            self._size += len(text := str(value))
            return [text]
        texts = []
        for item in value.items() if isinstance(value, dict) else value:
            if isinstance(item, tuple):
                texts.append(": ".join(", ".join(self(part, depth + 1)) for part in item))
            else:
                texts += self(item, depth + 1)
        return texts


def _too_complex(line: int) -> UnreadableError:
    limits = f"{MAX_FRONT_MATTER // 1000} kB, {MAX_DEPTH} levels or {MAX_VALUES:,} values"
    return UnreadableError(f"Its properties exceed {limits}.", "Simplify them.", line)
