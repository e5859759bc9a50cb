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
    state: str = "open"  # open, resolved or refuted
    ungrounded: tuple[str, ...] = ()  # of a dropped finding: the terms that its inputs lacked


MAX_ROUNDS = 2


class Review(Struct, frozen=True):
    """Where the review of a subject stands."""

    findings: tuple[Finding, ...] = ()
    fingerprint: str = ""
    rounds: int = 0  # spent on that fingerprint
    draft: str = ""  # hash of the last draft reviewed

    @property
    def open(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.state == "open"]

    @property
    def is_deadlocked(self) -> bool:
        """Findings are open and no round is left, so no further draft could be approved."""
        return bool(self.open) and self.rounds >= MAX_ROUNDS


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
