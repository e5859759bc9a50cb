"""Doubtful claims go to the reviewer once. Whatever it says, the summary is written."""

from collections.abc import Sequence

from notesync.model.replies import Claim, Finding, Reply
from notesync.model.sources import Source
from notesync.sources.story import reply_of
from notesync.summarize import review
from notesync.summarize.checks.doubts import Doubt
from notesync.summarize.checks.judge import Doubtful, Dropped, Judgement
from notesync.summarize.contract import Contract, as_text
from notesync.text import clip

_QUOTED_CHARS = 200


def objected_to(doubtful: Sequence[Doubtful], findings: Sequence[Finding]) -> list[Dropped]:
    dropped = []
    for each in doubtful:
        about = (f for f in findings if review.is_quoted(f.quote, each.claim.text))
        if finding := next(about, None):
            why = f"the reviewer objects ({finding.problem.rstrip('.')})"
            dropped.append(Dropped(each.claim, why))
    return dropped


def unapproved(doubtful: Sequence[Doubtful], because: str) -> list[Dropped]:
    return [Dropped(each.claim, f"{each.doubt}, and {because}") for each in doubtful]


def without(
    judgement: Judgement, dropped: Sequence[Dropped], sent: Sequence[Source], contract: Contract
) -> Reply:
    """If the headline goes, the news that it left out leads, or else the first point."""
    gone = {each.claim for each in dropped}
    claims = [claim for claim in judgement.reply.claims if claim not in gone]
    if judgement.reply.headline not in gone:
        return reply_of(claims)
    doubtful = judgement.doubtful[0]
    if doubtful.doubt in (Doubt.NEWS, Doubt.OVERTAKEN):
        news = doubtful.against[-1]
    elif claims:
        return reply_of(claims)
    else:
        news = next((source for source in reversed(sent) if not source.task), sent[-1])
    # Where no claim tells of it, the source's own words cannot be false.
    quoted = clip(as_text(news.text), min(_QUOTED_CHARS, contract.max_chars - 1))
    fitting = [next((c for c in claims if news.id in c.sources), Claim(quoted, (news.id,)))]
    for claim in claims:
        if claim != fitting[0] and not contract.lack_of_room(fitting, claim):
            fitting.append(claim)
    return reply_of(fitting)
