"""`suggest`, on one screen."""

from collections.abc import Iterator, Sequence

from notesync.model.sources import Doubt
from notesync.notes.links import title_of
from notesync.report.suggest import Advice
from notesync.report.text import Line, some
from notesync.text import count

_ON_ONE_SCREEN = 5
_IN_A_GLANCE = 3
_MEANINGS = {
    Doubt.FIRST_NAME: "may be {subject}",
    Doubt.SHORT_FORM: "may be short for {subject}",
    Doubt.WORD: "is a word of {subject}",
    Doubt.INITIALS: "may be the initials of {subject}",
    Doubt.NEAR_SPELLING: "may be a spelling of {subject}",
    Doubt.FORMER_NAME: "is what {subject} was called",
    Doubt.ORDINARY_WORD: "may be {subject}, or ordinary English",
    Doubt.SHARED_NAME: "may be {subject}, or a namesake",
    Doubt.ROW: "is in a pipeline, and is no subject",
    Doubt.NO_NOTE: "has no note",
}


def on_screen(found: Sequence[Advice], everything: bool) -> tuple[Sequence[Advice], list[Line]]:
    return some(found, None if everything else _ON_ONE_SCREEN, "--all")


def suggest_lines(found: Sequence[Advice], everything: bool) -> Iterator[Line]:
    if not found:
        yield Line("Nothing to suggest: no name is in doubt.", "good")
    shown, rest = on_screen(found, everything)
    for number, each in enumerate(shown, 1):
        yield from _advice_lines(each, f"{number}. ")
    yield from rest


def _advice_lines(advice: Advice, lead: str) -> Iterator[Line]:
    example = advice.example
    yield Line(lead + _headline(advice), "strong")
    yield Line(f"   {example.path}:{example.line}  {example.text}", "faint")
    yield Line(f"   {advice.remedy}")


def glance_lines(found: Sequence[Advice]) -> Iterator[Line]:
    """The top few, for `init`."""
    if found:
        yield from (Line(), Line("These names are in doubt (`notesync suggest`):", "strong"))
        shown, rest = some(found, _IN_A_GLANCE)
        yield from (*(Line(f"  {_headline(each)}") for each in shown), *rest)


def _headline(advice: Advice) -> str:
    subject = title_of(advice.subject or "")
    meaning = _MEANINGS[advice.doubt].format(subject=subject)
    times = f"{count(advice.count, 'time')} in {count(advice.files, 'file')}"
    return f'"{advice.name}" {meaning}: {times}'
