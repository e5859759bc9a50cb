"""A model's answer, read into claims. It may keep claims of the previous summary by number."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.notes import inert
from notesync.summarize.contract import Contract, RejectedError, as_text, decode, json_object
from notesync.summarize.previous import Previous
from notesync.text import clip

_SHOWN_CHARS = 600
_NUMBER = re.compile(r"\D{0,8}(\d{1,6})\]?")  # small models write "source 3" for "3"


class _Written(Struct):
    text: str
    sources: list[str | int] = []


class _Answer(Struct):
    headline: _Written | int  # the number of an old claim, or 0 for the first point
    points: list[_Written | int] = []
    keep: list[int | str] = []


def schema(contract: Contract, previous: Previous) -> dict[str, Any]:
    """The news comes first: a model that is first asked what still holds says that all does."""
    whole = contract.schema()
    if not previous.standing:
        return whole
    claim, points = whole["properties"]["headline"], whole["properties"]["points"]
    number = {"type": "integer"}
    keep = {"type": "array", "items": number, "maxItems": len(previous.standing)}
    points = {**points, "maxItems": contract.max_points + 1}  # one may be the headline
    return json_object(points=points, keep=keep, headline={"anyOf": [number, claim]})


def read(text: str, sent: Sequence[Source], previous: Previous) -> Reply:
    """Unchecked. A claim has no sources if it cites one that was not given."""
    try:
        answer = decode(text, _Answer)
    except RejectedError as error:
        shown = clip(inert.printable(text.strip()), _SHOWN_CHARS)
        raise RejectedError(error.problem, f"{error.fix} It was: {shown or 'empty'}") from None
    ids = {number: source.id for number, source in enumerate(sent, 1)}
    old = dict(enumerate(previous.standing, 1))
    by_text = {claim.text: claim for claim in previous.standing}

    def claim(said: _Written | int) -> Claim | None:
        if isinstance(said, int):
            return old.get(said)
        # Small models put words of the instructions, such as "id", beside the real ids.
        cited = dict.fromkeys(_number(each) for each in said.sources if not str(each).isalpha())
        sources = tuple(ids[number] for number in cited) if cited.keys() <= ids.keys() else ()
        plain = as_text(said.text, [str(number) for number in cited])
        return by_text.get(plain) or Claim(plain, sources)

    said = [answer.headline, *answer.points, *map(_number, answer.keep)]
    claims = [each for each in map(claim, said) if each]
    if not claims:
        raise RejectedError("The reply says nothing.", "Write a headline.")
    is_an_edit = bool(answer.keep)  # a whole reply has chosen its own order
    points = sorted(claims[1:], key=previous.place_of) if is_an_edit else claims[1:]
    return Reply(claims[0], tuple(points))


def _number(said: str | int) -> int:
    found = _NUMBER.fullmatch(str(said))
    return int(found[1]) if found else 0
