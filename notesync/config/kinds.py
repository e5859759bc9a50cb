"""Kinds: which notes get a summary, and what it must be like."""

import re
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from notesync.config import toml
from notesync.config.places import FILE
from notesync.config.schedule import Schedule
from notesync.errors import UsageError
from notesync.formats import is_note

CLAIM_CHARS = 400  # the longest headline or point

# A request is part of the fingerprint: rewording one of these would re-bill every vault.
_ANY_REQUEST = "Say where this subject stands now, what changed last, and what is still open."
_ROLL_UP = {
    "request": "Give the overall picture: what needs attention first, then what is going well.",
    "max_points": 8,
    "max_chars": 1600,
}
_BRIEF = {
    **_ROLL_UP,
    "request": "Write a morning brief: tasks overdue and due, what moved, and who has gone quiet.",
    "max_points": 12,
    "max_chars": 2400,
}
_WEEKLY = {
    **_BRIEF,
    "request": "Review the week: what was finished, what moved in the pipeline, and what stalled.",
}
_BUILT_IN: dict[str, dict[str, Any]] = {
    "client": {
        "match": ["client", "customer"],
        "request": "Say where things stand with this client, the latest news, and what is open.",
    },
    "project": {
        "match": ["project"],
        "request": "Say where this project stands, what changed last, and what comes next.",
    },
    "person": {
        "match": ["person", "contact"],
        "request": "Say who this person is, the latest contact, and what is open with them.",
    },
}
_DEFAULT_SCHEDULES = {"brief": "07:00", "weekly": "fri 16:00"}
_READ_BY_NOTESYNC = (
    "type category categories tag tags status title name alias aliases date due "
    "private publish public notesync match_plain"
)


class Kind(Struct, frozen=True, forbid_unknown_fields=True):
    match: tuple[str, ...] = ()
    request: str = _ANY_REQUEST
    language: str = ""
    min_chars: Annotated[int, Meta(ge=0)] = 0
    max_chars: Annotated[int, Meta(ge=60, le=8000)] = 1000
    max_points: Annotated[int, Meta(ge=0, le=30)] = 6
    review: bool = True
    headline_property: str = field(default="", name="property")
    properties: tuple[Literal["last_contact", "open_tasks", "next_due"], ...] = ()
    note: str = ""  # a named kind has this one note, and matches none
    at: str = ""
    built_from: tuple[str, ...] = field(default=(), name="from")

    @property
    def schedule(self) -> Schedule | None:
        return Schedule.parse(self.at) if self.at else None

    @property
    def lists_open_items(self) -> bool:
        """Whether code states the tasks. Under any other request they are the model's to tell."""
        usual = (_ANY_REQUEST, *(table["request"] for table in _BUILT_IN.values()))
        return not self.note and self.request in usual

    def note_at(self, now: float) -> str:
        schedule = self.schedule
        return self.note.replace("{date}", str(schedule.latest(now).date()) if schedule else "")


def read_kinds(tables: Mapping[str, dict[str, Any]]) -> dict[str, Kind]:
    """The built-in kinds with the vault's on top, each after the kinds it is built from."""
    kinds = {}
    for name in {**_BUILT_IN, **tables}:
        table = tables.get(name, {})
        given = toml.convert(table, Kind, FILE, f"kinds.{name}")
        _check_schedule(name, given)
        kinds[name] = toml.convert({**_defaults(name, given), **table}, Kind, FILE)
    for name, kind in kinds.items():
        _check(name, kind, kinds)
    sorter = TopologicalSorter({name: kind.built_from for name, kind in kinds.items()})
    try:
        return {name: kinds[name] for name in sorter.static_order()}
    except CycleError as error:
        problem = f"{FILE}: kinds are built from each other ({' -> '.join(error.args[1])})."
        raise UsageError(problem, "Remove one of them from a `from` list.") from None


def _defaults(name: str, given: Kind) -> dict[str, Any]:
    if not given.note:
        return _BUILT_IN.get(name, {"match": [name]})
    at = given.at or _DEFAULT_SCHEDULES.get(name, "")
    if given.built_from or not at or name == "company":
        return {**_ROLL_UP, "from": ["client", "project"]}
    return {**(_BRIEF if Schedule.parse(at).weekday is None else _WEEKLY), "at": at}


def _refusal(name: str, problem: str, remedy: str) -> UsageError:
    return UsageError(f"{FILE}: [kinds.{name}] {problem}", remedy)


def _check_schedule(name: str, kind: Kind) -> None:
    try:
        _ = kind.schedule
    except ValueError:
        remedy = 'Write it like "07:00" or "fri 16:00".'
        raise _refusal(name, f"`at` is not a time: {kind.at!r}.", remedy) from None


def _check(name: str, kind: Kind, kinds: Mapping[str, Kind]) -> None:
    if not kind.request.strip():
        raise _refusal(name, "has an empty `request`.", "Say what to write, or remove the line.")
    most = min(kind.max_chars, (kind.max_points + 1) * CLAIM_CHARS)
    if kind.min_chars > most * 0.9:
        problem = f"needs {kind.min_chars} characters where at most {most} fit."
        raise _refusal(name, problem, "Lower `min_chars`, or raise `max_chars` and `max_points`.")
    key = kind.headline_property
    if key and (not re.fullmatch(r"\w[\w-]*", key) or key.lower() in _READ_BY_NOTESYNC.split()):
        raise _refusal(name, f"cannot write the property {key!r}.", 'Choose one like "summary".')
    if unknown := [child for child in kind.built_from if child not in kinds]:
        problem = f"is built from `{unknown[0]}`, which is no kind."
        raise _refusal(name, problem, f"The kinds are: {', '.join(kinds)}.")
    if kind.note:
        _check_note(name, kind, kinds)
    elif kind.at or kind.built_from:
        raise _refusal(name, "has no `note` to write to.", f'Add note = "{name.title()}.md".')


def _check_note(name: str, kind: Kind, kinds: Mapping[str, Kind]) -> None:
    steps = kind.note.split("/")
    strange = "\\" in kind.note or not kind.note.isprintable() or PureWindowsPath(kind.note).anchor
    if strange or not is_note(kind.note) or any(s[:1] in ("", ".") for s in steps):
        problem = f"`note` must be a .md file inside the vault, not {kind.note!r}."
        raise _refusal(name, problem, 'Write it like "Reports/Company.md".')
    if "{" in (kind.note.replace("{date}", "") if kind.at else kind.note):
        raise _refusal(name, "`note` has a placeholder.", "Only {date} works, together with `at`.")
    if kind.match:
        raise _refusal(name, "has both `note` and `match`.", "Keep one of them.")
    if sum(other.note.casefold() == kind.note.casefold() for other in kinds.values()) > 1:
        raise _refusal(name, f"shares {kind.note} with another kind.", "Give each its own note.")
