"""The part of `notesync init` that offers the brief, the weekly review and the company read."""

from collections.abc import Container
from typing import NamedTuple

import typer

from notesync.cli.terminal import is_interactive, say, show
from notesync.config.places import FILE
from notesync.report.text import Line
from notesync.text import words
from notesync.words import NO, YES


class _Offer(NamedTuple):
    note: str
    at: str
    what: str


_OFFERS = {
    "brief": _Offer("Brief.md", "07:00", "A morning brief of what is due and coming"),
    "weekly": _Offer("Weekly review.md", "fri 16:00", "A weekly review of what moved or stalled"),
    "company": _Offer("Company.md", "", "A company read: the whole business on one page"),
}


def choose_overviews(asks: bool) -> set[str]:
    show([Line(), Line("notesync can also write three notes of its own:", "strong")])
    for kind, offer in _OFFERS.items():
        say(f"  {kind:8} {offer.what} ({offer.note})")
    chosen = _ask() if asks else set()
    if not chosen:
        say(f"To get one later, remove the # before its lines in {FILE}.")
    return chosen


def _ask() -> set[str]:
    while True:
        try:
            answer = set(words(typer.prompt("Which do you want? Name them, or say all", "none")))
        except typer.Abort:
            if is_interactive():
                raise
            return set()  # a script has no more answers
        if answer & {"all", "y", *YES}:
            return set(_OFFERS)
        if answer & _OFFERS.keys() or answer <= {"none", *NO}:
            return answer & _OFFERS.keys()
        say(f"The names are {', '.join(_OFFERS)}.")


def overview_settings(chosen: Container[str]) -> bytes:
    """Those that are not chosen are there as comments."""
    lines = []
    for kind, offer in _OFFERS.items():
        table = [f"[kinds.{kind}]", f'note = "{offer.note}"']
        table += [f'at = "{offer.at}"'] if offer.at else []
        sign = "" if kind in chosen else "# "
        lines += ["", f"# {offer.what}.", *(sign + line for line in table)]
    return "\n".join([*lines, ""]).encode()
