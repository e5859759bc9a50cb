"""Who is who: the subjects that a piece of text mentions."""

import copy
import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from notesync.model.sources import Cells, Match, Via
from notesync.model.subjects import Identity
from notesync.notes import links
from notesync.sources import first_names
from notesync.sources.addresses import AddressBook
from notesync.sources.children import Parents, is_dotted
from notesync.sources.clues import Clues
from notesync.sources.lookalikes import is_distinct
from notesync.sources.names import Origin, name_in_columns
from notesync.sources.owners import owners_by_key
from notesync.sources.plain_names import Entry, PlainNames
from notesync.sources.ties import tied
from notesync.text import fold, name_key, words
from notesync.words import CLIENT_KEYS

Mentions = dict[str, Via]  # how each subject was mentioned, by its path

_NAMING_KEYS = {*CLIENT_KEYS, "project", "person", "contact"}


class Directory:
    def __init__(
        self, identities: Mapping[str, Identity], namesakes: Callable[[str], Sequence[str]]
    ) -> None:
        """`namesakes` gives every note, subject or not, whose file's name has a `name_key`."""
        self.identities = identities
        self._parents = Parents(identities)
        named = identities.keys() - self._parents.outranked
        self._owners = owners_by_key({path: identities[path] for path in named})
        self._files = {key: tuple(sorted(namesakes(key))) for key in self._owners}
        # A name that two notes answer to needs a link.
        self._sole = {
            key: next(iter(owners))
            for key, owners in self._owners.items()
            if len({*owners, *self._files[key]}) == 1
        }
        self._addresses = AddressBook(identities)
        self._first_names: PlainNames | None = None  # within one note
        self.clients = {path: self._clients_of(path) for path, c in identities.items() if c.clients}

    @cached_property
    def _tags(self) -> dict[str, set[str]]:
        tags: dict[str, set[str]] = {}
        for key, owners in self._owners.items():
            if next(iter(owners.values())).origin is Origin.DECLARED:
                tags.setdefault("".join(words(key)), set()).update(owners)
        return tags

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        entries = {}
        for key, owners in self._owners.items():
            path, form = next(iter(owners.items()))
            identity = self.identities[path]
            is_plain = key in self._sole and identity.match_plain
            entries[key] = Entry(key, form, identity.kind, path if is_plain else None)
        return entries

    @cached_property
    def plain(self) -> PlainNames:
        return PlainNames(self._entries)

    @cached_property
    def first_names(self) -> dict[str, str]:
        """By the person's path. One that is another subject's whole name is left out."""
        names = {path: first_names.first_name(each) for path, each in self.identities.items()}
        return {path: name for path, name in names.items() if name and not self.owners(name)}

    @cached_property
    def clues(self) -> Clues:
        return Clues([*self._owners, *self._addresses, *self.first_names.values()])

    def owners(self, name: str) -> list[str]:
        return list(self._owners.get(name_key(name), ()) or self._addresses.get(name, ()))

    def within(self, origin: str, text: str) -> "Directory":
        """For one note, where a person who is named in full is also known by their first name.

        `text` must be free of our block and of private lines, which may not bear on a source.
        """
        named = self.mentions(text, origin) if self.first_names else {}
        people = {path: self.identities[path] for path in named if path in self.first_names}
        usable = first_names.usable_in(links.unlinked(text), people) if people else {}
        if not usable:
            return self
        local = copy.copy(self)
        local._first_names = PlainNames(usable)
        return local

    def mentions(self, text: str, origin: str) -> Mentions:
        found = self._addresses.find(text)
        if not ("[[" in text or "#" in text or self._first_names or self.plain.may_find(text)):
            return found
        text = links.without_code(text)
        prose = links.prose(text)
        if self._first_names:
            found |= self._first_names.find(prose)
        found |= self.plain.find(prose)
        for tag in links.tags(text):
            if subject := self.tagged(tag):
                found[subject] = Via(Match.TAG, f"#{tag}")
        for target in links.targets(text):
            if subject := self.linked(target, origin):
                found[subject] = Via(Match.LINK)
        return found

    def named_by(self, key: str, value: str, origin: str) -> set[str]:
        """The subjects that a property or cell names outright, rather than in passing."""
        items = {item.strip() for item in {value, *value.split(",")}}
        named = {*map(self.whole_name, items), self.filed_under(key, value)}
        mailed = (item for item in items if "@" in item and " " not in item)
        named.update(each for item in mailed for each in self._addresses.find(item))
        linked = {self.linked(each, origin) for each in links.targets(links.without_code(value))}
        return set(filter(None, named | linked))

    def in_row(self, cells: Cells) -> Mentions:
        """The subjects that a row's cells name, alone or as a first and a last name."""
        named = [self.whole_name(value) or self.filed_under(key, value) for key, value in cells]
        given, family = name_in_columns(cells)
        if given and family:  # the first name alone is then no one else's whole name
            halves = self.whole_name(given), self.whole_name(family)
            named = [each for each in named if each not in halves]
            named.append(self.whole_name(f"{given} {family}"))
        return dict.fromkeys(filter(None, named), Via(Match.NAME))

    def whole_name(self, value: str) -> str | None:
        """The subject whose name is all of a value, in any case."""
        family, comma, given = value.partition(",")
        entry = self._entries.get(name_key(value))
        if not entry and comma:
            turned = self._entries.get(name_key(f"{given} {family}"))
            entry = turned if turned and turned.kind == "person" else None
        return entry.subject if entry and is_distinct(entry.key, entry.form) else None

    def filed_under(self, key: str, value: str) -> str | None:
        """Under a key such as `client`, even an ordinary word is a name."""
        if key.lower().removesuffix("s") not in _NAMING_KEYS:
            return None
        entry = self._entries.get(name_key(value))
        return entry.subject if entry else None

    def linked(self, target: str, origin: str) -> str | None:
        """The subject that a link leads to, or to whose child page."""
        key = name_key(target)
        if key in self._sole and self._entries[key].form.origin < Origin.SHORTENED:
            return self._sole[key]
        if key in self._owners and "/" in key:  # a Logseq namespace, not a folder
            return next(iter(self._owners[key]))
        name = links.decoded(target.rpartition("/")[2])
        key = name_key(name)
        # A file's name wins over another note's alias.
        files = self._files.get(key, ())
        exact = [f for f in files if fold(links.title_of(f)) == fold(name)]
        if exact and (path := links.resolve(target, origin, exact)):
            return path if path in self.identities else self._parent_of_link(target, origin)
        if key in self._sole and "/" not in target:
            entry = self._entries[key]
            is_sure = entry.form.origin < Origin.SHORTENED or is_distinct(key, entry.form)
            return self._sole[key] if is_sure else None
        return self._parent_of_link(target, origin)

    def _parent_of_link(self, target: str, origin: str) -> str | None:
        if "/" not in target and not is_dotted(target):
            return None
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(origin), target))
        for path in (target.lstrip("/"), beside):
            if parent := next(self._parents.of(path), None):
                return parent
        # A link may leave out the folders above the subject.
        parts = target.split("/") if "/" in target else target.split(".")
        above = (
            ("/" if "/" in target else ".").join(parts[:n]) for n in range(len(parts[:9]), 0, -1)
        )
        return next(filter(None, map(self._declared, above)), None)

    def _declared(self, name: str) -> str | None:
        subject = self._sole.get(key := name_key(name))
        return subject if subject and self._entries[key].form.origin is Origin.DECLARED else None

    def tagged(self, tag: str) -> str | None:
        """`#tern`, `#clients/tern`, or a tag below one of these."""
        first, *middle, last = (tag.partition("/")[0], *tag.split("/"))
        for name in (tag, last, first):
            owners = self._tags.get("".join(words(name_key(name))), ()) if " " not in name else ()
            if len(owners) == 1:
                return next(iter(owners))
        return next(filter(None, map(self.whole_name, (last, *middle))), None)

    def folder_owners(self, path: str) -> Iterator[str]:
        """The subjects whose child page this is."""
        return self._parents.of(path)

    def _clients_of(self, path: str) -> tuple[str, ...]:
        identity = self.identities[path]
        named = {
            each for value in identity.clients for each in self.named_by("client", value, path)
        }
        return tied(identity.kind, {each: self.identities[each].kind for each in named})

    def differences(self, other: "Directory") -> set[str]:
        """The names and addresses that mean something else in the other directory."""
        names = {*self._owners, *self._addresses, *other._owners, *other._addresses}
        return {name for name in names if self._meaning(name) != other._meaning(name)}

    def _meaning(self, name: str) -> object:
        """All that bears on a text with the name in it."""
        forms = self._owners.get(name, {})
        return self._files.get(name), [
            (
                path,
                forms.get(path),
                self.identities[path].kind,
                self.identities[path].match_plain,
                self.clients.get(path),
                self.first_names.get(path),
            )
            for path in (*forms, *self._addresses.get(name, ()))
        ]
