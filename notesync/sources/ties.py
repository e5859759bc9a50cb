"""Ties: the client that a project is for, or that a contact works at."""

from collections.abc import Mapping

from notesync.notes import links
from notesync.notes.properties import Properties
from notesync.text import words
from notesync.words import CLIENT_KEYS

_OF_A_CONTACT = {
    *CLIENT_KEYS,
    *"organization, organisation, employer, works at, works for, firm, firma".split(", "),
}
_OF_A_PROJECT = {*CLIENT_KEYS, "organization", "organisation", "clients", "customers", "for"}
_ENDED = {"ex", "former", "formerly", "previously", "was", "left", "until"}


def client_values(properties: Properties, kind: str) -> tuple[str, ...]:
    """The values that may name the subject's client."""
    if kind == "client":
        return ()
    keys = _OF_A_CONTACT if kind == "person" else _OF_A_PROJECT
    return tuple(
        value
        for key, found in properties.items()
        if " ".join(words(key)) in keys
        for value in found.values
        if _ENDED.isdisjoint(words(links.ANY_LINK.sub(" ", value)))
    )


def tied(kind: str, named: Mapping[str, str]) -> tuple[str, ...]:
    """The clients among the `named` subjects, which are given with their kinds."""
    clients = sorted(path for path, its in named.items() if its not in (kind, "person", "project"))
    # News of someone who works for two companies could be about either.
    return () if kind == "person" and len(clients) > 1 else tuple(clients)
