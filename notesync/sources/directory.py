"""Who is who: the subjects that a piece of text mentions."""

import posixpath
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from notesync.model.sources import Cells, Doubt, Match, Via
from notesync.model.subjects import Identity
from notesync.notes import links
from notesync.notes.lead_ins import NAME
from notesync.sources.addresses import AddressBook
from notesync.sources.children import Parents, is_dotted
from notesync.sources.clues import Clues
from notesync.sources.mentions import Mentions, doubted, merged
from notesync.sources.name_parts import parts_of, telling_words
from notesync.sources.names import Form, Origin, forms_of, name_in_columns
from notesync.sources.near_words import NearWords
from notesync.sources.plain_names import Entry, PlainNames, is_distinct
from notesync.sources.ties import tied
from notesync.text import fold, loose, name_key, words
from notesync.words import CLIENT_KEYS, FUNCTION_WORDS

_NAMING_KEYS = {*CLIENT_KEYS, "project", "person", "contact"}
_MOST_SHARING = 3  # a word that is in more names than this tells nothing of any
_DENDRON_VAULT = re.compile(r"^dendron://[^/]*/")
_LINKED = Via(Match.LINK)


class Directory:
    def __init__(
        self,
        identities: Mapping[str, Identity],
        namesakes: Callable[[str], Sequence[str]],
        dismissed: Container[str] = (),
    ) -> None:
        """`namesakes` gives every note, subject or not, whose file's name has a `name_key`."""
        self.identities, self._dismissed = identities, dismissed
        self._parents = Parents(identities)
        self._named = sorted(identities.keys() - self._parents.outranked)
        self._owners: dict[str, dict[str, Form]] = {}  # by key, each subject with its spelling
        for path in self._named:
            for key, form in forms_of(identities[path]).items():
                self._owners.setdefault(key, {})[path] = form
        for key, forms in self._owners.items():
            if len(forms) > 1:
                best = min(form.origin for form in forms.values())
                self._owners[key] = {p: form for p, form in forms.items() if form.origin is best}
        self._files = {key: tuple(sorted(namesakes(key))) for key in self._owners}
        # The names that a link can use, as only one note answers to each.
        self._sole = {
            key: next(iter(owners))
            for key, owners in self._owners.items()
            if len({*owners, *self._files[key]}) == 1
        }
        self._addresses = AddressBook(identities)
        self.clients = {path: self._clients_of(path) for path, c in identities.items() if c.clients}

    @cached_property
    def _tags(self) -> dict[str, set[str]]:
        tags: dict[str, set[str]] = {}
        for key, owners in self._owners.items():
            if next(iter(owners.values())).origin is Origin.DECLARED:
                tags.setdefault("".join(words(key)), set()).update(owners)
        return tags

    @cached_property
    def _entries(self) -> dict[str, list[Entry]]:
        """By key, all that a plain name can mean."""
        entries = self._parts()
        for key, owners in self._owners.items():
            # A whole name is no part of another, but beside Heron Labs "Heron" is not only theirs.
            is_short = next(iter(owners.values())).origin is Origin.SHORTENED
            others = [e for e in entries.get(key, ()) if is_short or e.kind == "person"]
            is_shared = len(owners) > 1 or (is_short and others)
            entries[key] = others
            for path, form in owners.items():
                identity = self.identities[path]
                subject = path if identity.match_plain else None
                doubt = Doubt.SHARED_NAME if is_shared else None
                others.insert(0, Entry(subject, identity.kind, form, doubt))
        return entries

    def _parts(self) -> dict[str, list[Entry]]:
        parts: dict[str, list[Entry]] = {}
        for path in self._named:
            identity = self.identities[path]
            clients = (self.identities[each] for each in self.clients.get(path, ()))
            taken = {key for each in clients if identity.kind != "person" for key in parts_of(each)}
            for key, doubt in parts_of(identity).items():
                if key not in taken:
                    form = Form(key, Origin.SHORTENED, identity.names[0])
                    parts.setdefault(key, []).append(Entry(path, identity.kind, form, doubt))
        return {
            key: kept
            for key, entries in parts.items()
            if (kept := entries if len(entries) <= _MOST_SHARING else _first_names(entries))
        }

    @cached_property
    def _projects(self) -> dict[str, list[tuple[str, set[str]]]]:
        """By client, each project with the words that only its own name has."""
        projects: dict[str, list[tuple[str, set[str]]]] = {}
        for path, clients in self.clients.items():
            identity = self.identities[path]
            for client in clients if identity.kind != "person" and identity.match_plain else ():
                theirs = words(" ".join(forms_of(self.identities[client])))
                own = set(telling_words(name_key(identity.names[0]))) - FUNCTION_WORDS
                projects.setdefault(client, []).append((path, own.difference(theirs)))
        return projects

    @cached_property
    def _plain(self) -> PlainNames:
        return PlainNames(self._entries, self._near, self._dismissed)

    @cached_property
    def _near(self) -> NearWords:
        return self._near_to(self._entries)

    def _near_to(self, keys: Iterable[str]) -> NearWords:
        return NearWords(key for key in keys if " " not in key)

    @cached_property
    def clues(self) -> Clues:
        return Clues([*self._entries, *self._addresses], self._near)

    def clues_for(self, names: set[str]) -> Clues:
        return Clues(names, self._near_to(names))

    def owners(self, name: str) -> list[str]:
        return list(self._owners.get(name_key(name), ()) or self._addresses.get(name, ()))

    def meant_by(self, name: str) -> set[str]:
        """Surely or possibly."""
        entries = self._entries.get(name, ())
        return {*self.owners(name), *(each.subject for each in entries if each.subject)}

    def mentions(self, text: str, origin: str) -> Mentions:
        if "[[" not in text and not self.clues.are_in(text.encode()):
            return {}
        text = links.without_code(text)
        prose, found = links.prose(text), self._addresses.find(text)
        if prose is text or self.clues.are_in(prose.encode()):
            found = merged(found, self._plain.find(prose))
        if rest := links.tags_and_domains(text):
            found = merged(doubted(self._plain.find(rest), Doubt.IN_PASSING), found)
        for tag in links.tags(text):
            if subject := self.tagged(tag):
                found[subject] = Via(Match.TAG, f"#{tag}")
        for target, shown in links.targets_and_labels(text):
            if subject := self.linked(target, origin) or self._linked_by_dendron(shown, origin):
                found[subject] = _LINKED
            elif not links.is_attachment(target):
                found = merged(self._in_link_elsewhere(target, shown), found)
        return merged(self._projects_in(text, found), found) if self._projects else found

    def _linked_by_dendron(self, shown: str, origin: str) -> str | None:
        """There the label comes first, and the target second."""
        target = _dendron_target(shown)
        return self.linked(target, origin) if target else None

    def _in_link_elsewhere(self, target: str, label: str) -> Mentions:
        """Its label is prose. Its target is another note, whatever that is called."""
        if _dendron_target(label):
            target, label = _dendron_target(label), target
        in_target = doubted(self._plain.find(target.rpartition("/")[2]), Doubt.IN_PASSING)
        return merged(in_target, self._plain.find(label))

    def _projects_in(self, text: str, named: Mentions) -> Mentions:
        """A client's line may call its project by any one word."""
        projects = [each for client in named for each in self._projects.get(client, ())]
        said = set(words(loose(text))) if projects else set()
        return {
            path: Via(Match.NAME, f'"{min(own & said)}"', Doubt.IN_PASSING)
            for path, own in projects
            if own & said
        }

    def shape_of(self, line: str) -> str:
        """With `NAME` for each name and link."""
        line = links.ANY_LINK.sub(NAME, line)
        names = {spot.typed for spot, _, _ in self._plain.spots(line)}
        for name in sorted(names, key=len, reverse=True):
            line = line.replace(name, NAME)
        return line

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
        key = name_key(value)
        if comma and key not in self._owners:
            key = name_key(f"{given} {family}")
        path = self._sole_owner(key)
        is_turned = bool(comma) and key != name_key(value)
        if not path or (is_turned and self.identities[path].kind != "person"):
            return None
        return path if is_distinct(key, self._owners[key][path]) else None

    def filed_under(self, key: str, value: str) -> str | None:
        """Under a key such as `client`, even an ordinary word is a name."""
        is_naming = key.lower().removesuffix("s") in _NAMING_KEYS
        return self._sole_owner(name_key(value)) if is_naming else None

    def _sole_owner(self, key: str) -> str | None:
        """A subject wins a name against a note that is no subject."""
        path, *others = self._owners.get(key) or [None]
        return path if path and not others and self.identities[path].match_plain else None

    def _form(self, key: str) -> Form:
        return next(iter(self._owners[key].values()))

    def linked(self, target: str, origin: str) -> str | None:
        """The subject that a link leads to, or to whose child page."""
        key = name_key(target)
        if key in self._sole and self._form(key).origin < Origin.SHORTENED:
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
            form = self._form(key)
            is_sure = form.origin < Origin.SHORTENED or is_distinct(key, form)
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
        return subject if subject and self._form(key).origin is Origin.DECLARED else None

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
        names = {*self._entries, *self._addresses, *other._entries, *other._addresses}
        return {name for name in names if self._meaning(name) != other._meaning(name)}

    def _meaning(self, name: str) -> object:
        """All that bears on a text with the name in it."""
        paths = sorted(self.meant_by(name))
        ties = [
            (self.identities[p].kind, self.clients.get(p), self._projects.get(p)) for p in paths
        ]
        return self._files.get(name), self._entries.get(name), paths, ties


def _dendron_target(label: str) -> str:
    target = _DENDRON_VAULT.sub("", label).partition("#")[0]
    return target if is_dotted(target) else ""


def _first_names(entries: list[Entry]) -> list[Entry]:
    """However many people have it, the note that it stands in may tell which is meant."""
    return [entry for entry in entries if entry.doubt is Doubt.FIRST_NAME]
