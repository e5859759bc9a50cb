"""`log`, `cost`, `audit`, and the estimate of calls to come."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from notesync.config.account import DIGEST
from notesync.model.calls import Call, Outcome
from notesync.report.cost import Cost
from notesync.report.status import moment
from notesync.report.text import Line, call_in_words, money, some
from notesync.store.ledger import Tally
from notesync.text import count

if TYPE_CHECKING:
    from notesync.health.audit import Audit
    from notesync.report.estimate import Estimate

_MOST_ROWS = 10


def log_lines(calls: list[Call]) -> Iterator[Line]:
    if not calls:
        yield Line("No calls yet.")
    for call in calls:
        went_wrong = call.outcome in (Outcome.FAILED, Outcome.REJECTED)
        when = f"{moment(call.at):%Y-%m-%d %H:%M:%S}"
        head = f"{when}  {call.outcome:9} {call.trigger:8} {call.subject}"
        yield Line(head, "bad" if went_wrong else "")
        if call.model != DIGEST and call.outcome is not Outcome.NO_CALL:
            yield Line(
                f"  {call_in_words(call)}, {call.seconds:.1f} s. {call.detail}".rstrip(), "faint"
            )


def cost_lines(cost: Cost) -> Iterator[Line]:
    total = cost.total
    spent = f"{count(total.total, 'call')}, {money(total.cost_usd, total.unpriced)}"
    yield Line(f"The last {count(cost.days, 'day')}: {spent}.", "strong")
    if total.no_call:
        yield Line(f"{count(total.no_call, 'refresh', 'refreshes')} needed no call.")
    if not total.total:
        return
    yield Line(
        f"Of the replies accepted, {cost.unchanged_share:.0%} were unchanged "
        f"and {cost.reworded_share:.0%} reworded."
    )
    groups = {
        "Day": list(reversed(cost.by_day.items())),
        "Kind": list(cost.by_kind.items()),
        "Trigger": list(cost.by_trigger.items()),
        "Subject": list(cost.by_subject.items()),
    }
    for title, rows in groups.items():
        shown, rest = some([row for row in rows if row[1].total], _MOST_ROWS, "--json")
        yield Line()
        yield Line(f"  calls unchanged reworded failed {'cost':>9}  {title}", "strong")
        yield from (*(_row(name, tally) for name, tally in shown), *rest)


def _row(name: str, tally: Tally) -> Line:
    unchanged, reworded = (n / (tally.accepted or 1) for n in (tally.unchanged, tally.reworded))
    spent = money(tally.cost_usd, tally.unpriced)
    return Line(
        f"{tally.total:7,} {unchanged:9.0%} {reworded:8.0%} {tally.failed:6,} {spent:>9}  {name}"
    )


def audit_lines(audit: "Audit") -> Iterator[Line]:
    for what, rate in (("Summaries", audit.summaries), ("Review findings", audit.findings)):
        found = f"{len(rate.ungrounded):,} of {rate.checked:,} ({rate.rate:.1%})"
        yield Line(f"{what} with terms that their inputs lack: {found}", "strong")
        yield from (
            Line(f"  {item.path}: {', '.join(item.terms)}", "bad") for item in rate.ungrounded
        )


def estimate_lines(estimate: "Estimate", itemised: bool) -> Iterator[Line]:
    for each in estimate.planned if itemised else ():
        cost = (
            ""
            if each.model == DIGEST
            else f" (about {each.tokens_in:,} tokens, {money(each.cost_usd)})"
        )
        yield Line(f"{each.path}: {each.reason}{cost}")
    models = ", ".join(sorted({each.model for each in estimate.planned}))
    calls = count(estimate.calls, "call")
    if not estimate.calls:
        yield Line("Nothing would be called. Estimated cost: $0.00.")
    elif models == DIGEST:
        yield Line(f"Estimate: {calls} to the built-in digest, $0.00.", "strong")
    else:
        about = "" if estimate.cost_usd is None else "about "
        yield Line(f"Estimate: {calls} to {models}, {about}{money(estimate.cost_usd)}.", "strong")
        if estimate.calls > estimate.budget_calls or (estimate.cost_usd or 0) > estimate.budget_usd:
            cap = f"{money(estimate.budget_usd)} and {count(estimate.budget_calls, 'call')}"
            yield Line(f"The budget is {cap} in 24 hours, so the rest will wait.", "warning")
