"""What a reply must be like. The producer, the checker and the reviewer all read this one."""

import re
from collections.abc import Collection
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from notesync.config.kinds import CLAIM_CHARS, Kind
from notesync.model.replies import Claim, Reply
from notesync.notes import inert
from notesync.notes.regions import MARKER_WORDS

T = TypeVar("T")

_SEND_JSON = "Reply with one JSON object of the given shape."
_THINKING = re.compile(r"\A.*</think(?:ing)?>", re.S)
_MARKER = re.compile(rf"{MARKER_WORDS}|</?think")
_TAG = re.compile(r"<!--.*?-->|<%.*?%>|</?[a-zA-Z][\w-]*(?:\s[^<>=]*=[^<>]*|\s*)/?>", re.S)
_INLINE_IDS = re.compile(r"(?:\[|\((?=source|id))(?:(?:source|id)s?:? ?)?(\d+)(?:, ?\d+)*[\])]")
_SPACE_BEFORE_A_STOP = re.compile(r" +(?=[.,;](?: |$))")


class RejectedError(Exception):
    """A reply that cannot be used, and what the next must do differently."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem)
        self.problem, self.fix = problem, fix


class Contract(Struct, frozen=True):
    min_chars: int
    max_chars: int
    max_points: int
    language: str

    @classmethod
    def of(cls, kind: Kind) -> "Contract":
        return cls(kind.min_chars, kind.max_chars, kind.max_points, kind.language)

    def describe(self) -> str:
        least = f"at least {self.min_chars} and " if self.min_chars else ""
        return (
            f"At most {self.max_points} points, {least}at most {self.max_chars} characters in all. "
            f"Plain text, in {self.language or 'the language of the sources'}."
        )

    def schema(self, ids: Collection[str] = ()) -> dict[str, Any]:
        """The order is for small models, which write better once they have picked their sources."""
        one_id = {"type": "string", "enum": list(ids)} if ids else {"type": "string"}
        cited = {"type": "array", "items": one_id, "minItems": 1, "maxItems": 8}
        claim = json_object(sources=cited, text={"type": "string"})
        points = {"type": "array", "items": claim, "maxItems": self.max_points}
        return json_object(points=points, headline=claim)

    def check(self, reply: Reply, ids: Collection[str]) -> Reply:
        """Returns the reply as plain text."""
        claims = [Claim(as_text(c.text), tuple(dict.fromkeys(c.sources))) for c in reply.claims]
        if not all(claim.text for claim in claims):
            raise RejectedError("The reply has an empty part.", "Give each part its text.")
        claims[1:] = {point.text: point for point in claims[1:]}.values()  # small models repeat
        self._check_length(claims)
        if unknown := [cited for claim in claims for cited in claim.sources if cited not in ids]:
            problem = f"The reply cites {inert.plain(unknown[0])[:40]!r}, which is no source."
            raise RejectedError(problem, "Cite only the ids of the sources given.")
        if not all(claim.sources for claim in claims):
            fix = "List at least one source id for the headline and for each point."
            raise RejectedError("A part of the reply cites no source.", fix)
        return Reply(claims[0], tuple(claims[1:]))

    def _check_length(self, claims: list[Claim]) -> None:
        lengths = [len(claim.text) for claim in claims]
        total, points = sum(lengths), len(claims) - 1
        if points > self.max_points:
            raise RejectedError(
                f"The reply has {points} points.", f"Give at most {self.max_points}."
            )
        if total > self.max_chars:
            fix = f"Write at most {self.max_chars} characters in all."
            raise RejectedError(f"The reply is too long, at {total} characters.", fix)
        if max(lengths) > CLAIM_CHARS:
            fix = f"Write at most {CLAIM_CHARS} characters in the headline, and in each point."
            raise RejectedError(f"A part is too long, at {max(lengths)} characters.", fix)
        if total < self.min_chars:
            fix = f"Write at least {self.min_chars} characters in all."
            raise RejectedError(f"The reply is too short, at {total} characters.", fix)


def json_object(**properties: dict[str, Any]) -> dict[str, Any]:
    shape = {"type": "object", "properties": properties, "required": list(properties)}
    return {**shape, "additionalProperties": False}


def decode(text: str, shape: type[T]) -> T:
    """The JSON object in a reply, without the thinking or the code fence that some models add."""
    if not text.lstrip().startswith("{"):
        text = _THINKING.sub("", text)
    if not text.strip():
        raise RejectedError("The reply is empty.", _SEND_JSON)
    if "{" not in text:
        raise RejectedError("The reply is not the JSON asked for.", _SEND_JSON)
    try:
        data = text[text.find("{") : text.rfind("}") + 1].encode(errors="replace")
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RejectedError(f"The reply is not the JSON asked for ({error}).", _SEND_JSON) from None


def as_text(said: str, ids: Collection[str] = ()) -> str:
    """Also drops the ids that some models repeat in the text. Empty if it forges our markup."""
    if _MARKER.search(said.lower()):
        return ""
    text = _INLINE_IDS.sub(lambda cited: "" if cited[1] in ids else cited[0], said)
    if text != said:
        text = _SPACE_BEFORE_A_STOP.sub("", text)
    return inert.plain(_TAG.sub("", text))
