"""`eval`, a scenario at a time."""

from collections.abc import Iterator

from notesync.evaluation.run import Scorecard
from notesync.evaluation.scenarios import GOOD_ENOUGH
from notesync.model.replies import Score
from notesync.report.text import Line, money


def score_lines(score: Score) -> Iterator[Line]:
    yield Line(f"pass  {score.name}") if score.passed else Line(f"FAIL  {score.name}", "bad")
    if score.detail:
        yield Line(f"      {score.detail}", "faint")


def scorecard_lines(card: Scorecard) -> Iterator[Line]:
    verdict = "good enough" if card.good_enough else f"not good enough, which takes {GOOD_ENOUGH}"
    score = f"{card.model} passed {card.passed} of {card.total}"
    yield Line(f"{score}: {verdict}. Cost: {money(card.cost_usd)}.")
    if reviews := card.probes[:-1]:
        passed = sum(probe.passed for probe in reviews)
        yield Line(f"As a reviewer: {passed} of {len(reviews)}. A local model needs all to review.")
