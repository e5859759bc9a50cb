"""Doubtful claims go to the reviewer once. Whatever it says, the summary is written."""

from collections.abc import Sequence

from notesync.model.replies import Claim, Finding, Reply
from notesync.model.sources import Source
from notesync.sources.story import reply_of
from notesync.summarize import quotes, review
from notesync.summarize.checks.doubts import Doubt
from notesync.summarize.checks.judge import Doubtful, Dropped, Judgement
from notesync.summarize.contract import Contract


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
    is_outdated = doubtful.doubt in (Doubt.NEWS, Doubt.OVERTAKEN)
    story = [source for source in sent if not (source.task or source.is_properties)]
    if not (news := doubtful.against if is_outdated else [] if claims else story):
        return reply_of(claims)
    fitting: list[Claim] = []
    for claim in _led_by(news[-1], claims, contract):
        if not contract.lack_of_room(fitting, claim):
            fitting.append(claim)
    return reply_of(fitting)


def _led_by(news: Source, claims: list[Claim], contract: Contract) -> list[Claim]:
    if told := next((claim for claim in claims if news.id in claim.sources), None):
        return [told, *(claim for claim in claims if claim != told)]
    if not (quoted := quotes.quote(news, contract)):
        return claims
    if quotes.may_lead(news):
        return [quoted, *claims]
    return [claims[0], quoted, *claims[1:]] if claims else []
