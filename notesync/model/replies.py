"""What a model says, and how it is judged."""

from msgspec import Struct


class Claim(Struct, frozen=True):
    text: str
    sources: tuple[str, ...]


class Reply(Struct, frozen=True):
    headline: Claim
    points: tuple[Claim, ...]

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (self.headline, *self.points)

    @property
    def text(self) -> str:
        return "\n".join(claim.text for claim in self.claims)


class Finding(Struct, frozen=True):
    """A reviewer's objection to a draft."""

    quote: str
    problem: str
    fix: str
    state: str = "open"  # or why it was dropped
    ungrounded: tuple[str, ...] = ()  # of a dropped finding: the terms that its inputs lacked


class Score(Struct, frozen=True):
    """How one scenario of `eval` went."""

    name: str
    passed: bool
    detail: str
    cost_usd: float | None
    summary: str = ""


class Evaluation(Struct):
    """The scheduled `eval`, as far as it has come."""

    slot: str
    model: str
    scores: list[Score] = []
