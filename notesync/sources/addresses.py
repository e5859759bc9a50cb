"""A subject's own mail addresses, handles and domains, and where a text has them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from notesync.model.sources import Match, Via
from notesync.model.subjects import Identity
from notesync.notes import links
from notesync.notes.properties import Properties
from notesync.text import name_key, words

_MAIL_KEYS = {"email", "emails", "e", "mail"}  # a key's first word: `e-mail`, `EMAIL[WORK]`
_HANDLE_KEYS = set(
    "handle username github gitlab twitter x slack discord telegram instagram mastodon".split()
)
_SITE_KEYS = {"domain", "domains", "website", "web", "site", "homepage", "url"}
_SHARED_HOSTS = frozenset(
    """
    gmail googlemail google outlook hotmail live yahoo icloud me aol gmx web proton protonmail
    fastmail mail github gitlab linkedin facebook instagram twitter x youtube medium notion etsy
    """.split()
)
_HOST = r"(?:[\w-]++\.)++[^\W\d_]{2,}+"
_MAIL = re.compile(rf"(?<![\w.+-])[\w.+-]++@({_HOST})")
_SITE = re.compile(rf"(?:https?://)?(?:www\.)?({_HOST})/?")  # with a path, the host is another's
_HANDLE = re.compile(r"(?:https?://[^/]+/)?@?(\w[\w.-]*\w)/?")
_ANY = re.compile(rf"{_MAIL.pattern}|(?<![\w.+-])(@\w++(?:[.-]\w++)*+)|(?<![\w.-])({_HOST})")


def own_addresses(properties: Properties, kind: str, names: Sequence[str]) -> tuple[str, ...]:
    found = [name.lower() for name in names if name.startswith("@") and " " not in name]
    for key, each in properties.items():
        for value in each.values:
            found += _in_property(next(iter(words(key)), ""), key, value.lower(), kind, names[0])
    return tuple(dict.fromkeys(found))


def _in_property(first_word: str, key: str, value: str, kind: str, name: str) -> Iterator[str]:
    if first_word in _MAIL_KEYS:
        for mail in _MAIL.finditer(value):
            yield mail[0]
            if kind != "person" and _is_named_for(mail[1], name):
                yield mail[1]
    elif key in _HANDLE_KEYS and (handle := _HANDLE.fullmatch(value)):
        yield f"@{handle[1]}"
    elif key in _SITE_KEYS and (site := _SITE.fullmatch(value.lstrip("@"))):
        # A person's or a project's site is as often the employer's or the client's.
        is_own = kind == "client" and site[1].partition(".")[0] not in _SHARED_HOSTS
        if is_own or _is_named_for(site[1], name):
            yield site[1]


def _is_named_for(host: str, name: str) -> bool:
    label, parts = host.partition(".")[0].replace("-", ""), words(name_key(name))
    starts = {"".join(parts[:length]) for length in range(1, len(parts) + 1)}
    return label in starts and label not in _SHARED_HOSTS


class AddressBook(dict[str, list[str]]):
    """The subjects that have each address."""

    def __init__(self, identities: Mapping[str, Identity]) -> None:
        for path, identity in sorted(identities.items()):
            for address in identity.addresses if identity.match_plain else ():
                self.setdefault(address, []).append(path)

    def find(self, text: str) -> dict[str, Via]:
        if not self:
            return {}
        return {
            owners[0]: Via(Match.NAME, f'"{address}"')
            for address in _addresses_in(links.without_code(text))
            if len(owners := self.get(address, [])) == 1
        }


def _addresses_in(text: str) -> Iterator[str]:
    """Each address and handle, and each host with the domains above it."""
    candidates = " ".join(word for word in text.split() if "@" in word or "." in word[:-1])
    for found in _ANY.finditer(candidates.lower()):
        yield found[0]
        labels = (found[1] or found[3] or "").split(".")[-5:]
        yield from (".".join(labels[at:]) for at in range(len(labels) - 1))
