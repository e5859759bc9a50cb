"""A model's answer, read into claims. It may keep claims of the previous summary by number."""

import re
from collections.abc import Sequence
from itertools import chain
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
    after: int | str | None = 0  # the old line that it follows


class _Answer(Struct):
    headline: _Written | int  # the number of an old claim, or 0 for the first point
    points: list[_Written | int] = []
    keep: list[int | str] = []


def schema(contract: Contract, previous: Previous) -> dict[str, Any]:
    """The news comes first: a model that is first asked what still holds says that all does."""
    whole = contract.schema()
    if not previous.standing:
        return whole
    points, number = whole["properties"]["points"], {"type": "integer"}
    keep = {"type": "array", "items": number, "maxItems": len(previous.standing)}
    point = json_object(**points["items"]["properties"], after=number)
    points = {**points, "items": point, "maxItems": contract.max_points + 1}  # with the headline
    return json_object(points=points, keep=keep, headline=number)


def read(text: str, sent: Sequence[Source], previous: Previous) -> Reply:
    """Unchecked. A claim has no sources if it cites one that was not given."""
    try:
        answer = decode(text, _Answer)
    except RejectedError as error:
        shown = clip(inert.printable(text.strip()), _SHOWN_CHARS)
        raise RejectedError(error.problem, f"{error.fix} It was: {shown or 'empty'}") from None
    old = dict(enumerate(previous.standing, 1))
    by_text = {claim.text: claim for claim in previous.standing}
    ids = {number: (source.id,) for number, source in enumerate(sent, 1)}

    def behind(cited: str | int) -> tuple[str, ...]:
        if not str(cited).lower().startswith("old"):
            return ids.get(_number(cited), ())
        return old[_number(cited)].sources if _number(cited) in old else ()

    def claim(said: _Written | int) -> Claim | None:
        if isinstance(said, int):
            return old.get(said)
        # Small models put words of the instructions, such as "id", beside the real ids.
        cited = [each for each in said.sources if not str(each).isalpha()]
        found = list(map(behind, cited))
        sources = tuple(dict.fromkeys(chain.from_iterable(found))) if all(found) else ()
        plain = as_text(said.text, [str(_number(each)) for each in cited])
        return by_text.get(plain) or Claim(plain, sources)

    def after(number: int) -> list[_Written | int]:
        return [each for each in points if _place_of(each, kept) == number]

    first, points = answer.headline, answer.points
    if not isinstance(first, _Written) and first not in old and points:
        first, *points = points
    leading = [first] if isinstance(first, int) else []
    kept = [n for n in dict.fromkeys([*leading, *map(_number, answer.keep)]) if n in old]
    lines = [first, *after(0), *(each for number in kept for each in (number, *after(number)))]
    if not (claims := list(dict.fromkeys(filter(None, map(claim, lines))))):
        raise RejectedError("The reply says nothing.", "Write a headline.")
    return Reply(claims[0], tuple(claims[1:]))


def _place_of(point: _Written | int, kept: list[int]) -> int:
    """The kept line that it follows, or 0 for the headline."""
    number = _number(point.after or 0) if isinstance(point, _Written) else 0
    return number if number in kept else 0


def _number(said: str | int) -> int:
    found = _NUMBER.fullmatch(str(said))
    return int(found[1]) if found else 0
