"""Who is who: the subjects that a piece of text mentions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from notesync.model.sources import Match, Via
from notesync.model.subjects import Identity
from notesync.notes import links
from notesync.sources.clues import Clues
from notesync.sources.plain_names import PlainNames
from notesync.sources.ties import tied
from notesync.text import fold, words
from notesync.words import (
    CLIENT_KEYS,
)

Mentions = dict[str, Via]  # how each subject was mentioned, by its path

_NAMING_KEYS = {*CLIENT_KEYS, "project", "person", "contact"}


class Directory:
    def __init__(
        self, identities: Mapping[str, Identity], namesakes: Callable[[str], Sequence[str]]
    ) -> None:
        """`namesakes` gives every note, subject or not, whose file has a folded name."""
        self.identities = identities
        self._owners: dict[str, list[str]] = {}  # the subjects that answer to each folded name
        self._spellings: dict[str, str] = {}
        for path, identity in sorted(identities.items()):
            for key, name in {fold(name): name for name in reversed(identity.names)}.items():
                self._owners.setdefault(key, []).append(path)
                self._spellings[key] = name
        self._files = {key: tuple(sorted(namesakes(key))) for key in self._owners}
        # A name that two notes answer to needs a link.
        self._sole = {
            key: owners[0]
            for key, owners in self._owners.items()
            if len({*owners, *self._files[key]}) == 1
        }
        self._folders = {fold(folder): path for path in identities if (folder := own_folder(path))}
        self.clients = {path: self._clients_of(path) for path, c in identities.items() if c.clients}

    @cached_property
    def _tags(self) -> dict[str, set[str]]:
        tags: dict[str, set[str]] = {}
        for key, owners in self._owners.items():
            tags.setdefault(_squashed(key), set()).update(owners)
        return tags

    @cached_property
    def _plain(self) -> PlainNames:
        plain = {key: path for key, path in self._sole.items() if self.identities[path].match_plain}
        return PlainNames(list(self._spellings.values()), plain)

    @cached_property
    def clues(self) -> Clues:
        return Clues(self._owners)

    def owners(self, name: str) -> list[str]:
        return self._owners.get(name, [])

    def mentions(self, text: str, origin: str) -> Mentions:
        if "[" not in text and "#" not in text and not self._plain.may_find(text):
            return {}
        text = links.without_code(text)
        found = self._plain.find(links.prose(text))
        for tag in links.tags(text):
            if subject := self.tagged(tag):
                found[subject] = Via(Match.TAG, f"#{tag}")
        for target in links.targets(text):
            if subject := self.linked(target, origin):
                found[subject] = Via(Match.LINK)
        return found

    def named_by(self, key: str, value: str, origin: str) -> set[str]:
        """The subjects that a property or cell names outright, rather than in passing."""
        named = {self.whole_name(item.strip()) for item in {value, *value.split(",")}}
        linked = {self.linked(each, origin) for each in links.targets(links.without_code(value))}
        return set(filter(None, {*named, *linked, self.filed_under(key, value)}))

    def whole_name(self, value: str) -> str | None:
        return self._plain.whole(fold(value))

    def filed_under(self, key: str, value: str) -> str | None:
        """Under a key such as `client`, even an ordinary word is a name."""
        if key.lower().removesuffix("s") not in _NAMING_KEYS:
            return None
        subject = self._sole.get(fold(value))
        return subject if subject and self.identities[subject].match_plain else None

    def linked(self, target: str, origin: str) -> str | None:
        """The subject that a link leads to. A file's name wins over another note's alias."""
        key = fold(target)
        if key in self._sole:
            return self._sole[key]
        if key not in self._owners:
            key = fold(links.decoded(target.rpartition("/")[2]))
        elif "/" in key:  # a Logseq namespace, not a folder
            return self._owners[key][0]
        if files := self._files.get(key):
            path = links.resolve(target, origin, files)
            return path if path in self.identities else None
        return self._sole.get(key) if "/" not in target else None

    def tagged(self, tag: str) -> str | None:
        for name in (tag, tag.rpartition("/")[2]):
            if len(owners := self._tags.get(_squashed(name), set())) == 1:
                return next(iter(owners))
        return None

    def folder_owners(self, path: str) -> Iterator[str]:
        folder = fold(path) if self._folders else ""
        while folder := folder.rpartition("/")[0]:
            if folder in self._folders:
                yield self._folders[folder]

    def _clients_of(self, path: str) -> tuple[str, ...]:
        identity = self.identities[path]
        named = {
            each for value in identity.clients for each in self.named_by("client", value, path)
        }
        return tied(identity.kind, {each: self.identities[each].kind for each in named})

    def differences(self, other: "Directory") -> set[str]:
        """The folded names that mean something else in the other directory."""
        names = self._owners.keys() | other._owners.keys()
        return {name for name in names if self._meaning(name) != other._meaning(name)}

    def _meaning(self, key: str) -> object:
        """All that the name's owners say of themselves, but for their other names."""
        identities = {path: self.identities[path] for path in self.owners(key)}
        return self._files.get(key), [
            (path, replace(identity, names=_spellings(identity, key)), self.clients.get(path))
            for path, identity in identities.items()
        ]


def own_folder(path: str) -> str | None:
    """`Clients/Acme` of `Clients/Acme/Acme.md`."""
    folder = path.rpartition("/")[0]
    name = links.decoded(folder.rpartition("/")[2])
    return folder if fold(name) == fold(links.title_of(path)) else None


def _spellings(identity: Identity, key: str) -> tuple[str, ...]:
    return tuple(name for name in identity.names if fold(name) == key)


@lru_cache(maxsize=4096)
def _squashed(name: str) -> str:
    return "".join(words(name))
