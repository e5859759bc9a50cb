"""What a reply must be like. The producer, the checker and the reviewer all read this one."""

import re
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from notesync.config.kinds import CLAIM_CHARS, Kind
from notesync.model.replies import Claim, Reply
from notesync.notes import inert
from notesync.notes.regions import MARKER_WORDS
from notesync.text import count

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
            f"A headline and at most {self.max_points} points, new and kept together, "
            f"{least}at most {self.max_chars} characters in all. "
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
        """For a reply that code wrote, which must be right as a whole. Returns it as plain text."""
        claims: list[Claim] = []
        for said in reply.claims:
            claim = Claim(as_text(said.text), tuple(filter(ids.__contains__, said.sources)))
            if fault := self.fault_of(claim) or self.lack_of_room(claims, claim):
                raise RejectedError(f"A part of the reply cannot stand: {fault}.", "")
            claims.append(Claim(claim.text, tuple(dict.fromkeys(claim.sources))))
        return Reply(claims[0], tuple(claims[1:]))

    def fault_of(self, claim: Claim) -> str:
        if not claim.text:
            return "it is empty, or not plain text"
        if len(claim.text) > min(CLAIM_CHARS, self.max_chars):
            return f"it is longer than {min(CLAIM_CHARS, self.max_chars)} characters"
        return "" if claim.sources else "it must cite sources, and only ids that were given"

    def lack_of_room(self, claims: Sequence[Claim], point: Claim) -> str:
        """Why the point cannot follow those claims, if it cannot."""
        if len(claims) > self.max_points:
            return f"there is room for {count(self.max_points, 'point')}"
        is_too_long = sum(len(claim.text) for claim in (*claims, point)) > self.max_chars
        return f"there is room for {self.max_chars} characters" if is_too_long else ""

    def check_least(self, draft: Reply) -> None:
        if (total := sum(len(claim.text) for claim in draft.claims)) < self.min_chars:
            fix = f"Write at least {self.min_chars} characters in all. It was:\n{draft.text}"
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
