"""The page as HTML. Jinja escapes every value, so a note's text is only ever text."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from notesync.health.checkup import Trouble
from notesync.model.calls import Outcome
from notesync.model.sources import Change
from notesync.report import text
from notesync.report.page.data import Page
from notesync.text import clip, count, likeness

_LONGEST_LINE = 600
_MOST_LINES = 64  # the longest summary, replaced whole. Only a hand edit can have more.
_LIKE_ENOUGH = 0.3
_TOKEN = re.compile(r"\w+|\W")


class DiffLine(NamedTuple):
    sign: str  # +, - or a space
    start: str
    differs: str = ""  # from the line that it is paired with
    end: str = ""


def render(page: Page) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number="{:,}".format,
        counted=count,
        money=text.money,
        spend=lambda tally: text.money(tally.cost_usd, tally.unpriced),
        sentence=text.sentence,
        relative=lambda at: text.relative(at, page.at.timestamp()),
        call_in_words=text.call_in_words,
        clip=clip,
        percent=_percent,
        axis_top=_axis_top,
        tick=_tick,
        diff_lines=_diff_lines,
        change_lines=_change_lines,
    )
    anchors = {each.subject.path: f"s{n}" for n, each in enumerate(page.histories.shown)}
    suspects = {suspect.usage.path for suspect in page.suspects.shown}
    environment.globals.update(Trouble=Trouble, Outcome=Outcome)
    template = environment.get_template("page.html")
    return template.render(page=page, anchors=anchors, suspects=suspects)


def _percent(part: float, whole: float) -> str:
    """A length for CSS. A budget of nothing is full as soon as anything is spent."""
    share = min(part / whole, 1) if whole else float(part > 0)
    return f"{share:.1%}"


def _axis_top(highest: float, least: float) -> float:
    """The next round number whose half is round too."""
    highest = max(highest, least)
    unit = 10.0 ** math.floor(math.log10(highest))
    return next(step * unit for step in (1, 2, 4, 6, 8, 10) if step * unit >= highest * 0.999)


def _tick(usd: float) -> str:
    return "$" + f"{usd:,.4f}".removesuffix("00")


def _change_lines(change: Change) -> list[DiffLine]:
    _, *lines = text.changes([change])  # the first names the file
    return _diff_lines([line.text.lstrip() for line in lines])


def _diff_lines(diff: Sequence[str]) -> list[DiffLine]:
    lines = [DiffLine(line[0], clip(line[2:], _LONGEST_LINE)) for line in diff[:_MOST_LINES]]
    runs = [list(run) for _, run in groupby(lines, key=lambda line: line.sign)]
    for removed, added in pairwise(runs):
        if (removed[0].sign, added[0].sign) == ("-", "+"):
            for n, (old, new) in enumerate(zip(removed, added, strict=False)):
                if likeness(old.start, new.start) >= _LIKE_ENOUGH:
                    removed[n], added[n] = _marked(old, new)
    rest = len(diff) - len(lines)
    cut = [DiffLine(" ", f"… and {count(rest, 'more line')}")] if rest else []
    return [line for run in runs for line in run] + cut


def _marked(*pair: DiffLine) -> Iterator[DiffLine]:
    """Both lines, split around the words in which they differ."""
    tokens = [_TOKEN.findall(line.start) for line in pair]
    head = _shared(*tokens)
    tail = _shared(*(each[head:][::-1] for each in tokens))
    for line, each in zip(pair, tokens, strict=True):
        cuts = (0, head, len(each) - tail, len(each))
        yield DiffLine(line.sign, *("".join(each[start:end]) for start, end in pairwise(cuts)))


def _shared(one: list[str], other: list[str]) -> int:
    """How many tokens both start with."""
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
