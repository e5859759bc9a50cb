"""`status`, on one screen however many subjects there are."""

from collections import Counter
from collections.abc import Iterator

from notesync.config.account import DIGEST, REVIEWER
from notesync.health.checkup import Checkup
from notesync.plan.verdict import State
from notesync.report.status import (
    DaemonStatus,
    FileStatus,
    Status,
    SubjectStatus,
)
from notesync.report.text import Line, Tone, money, relative, some, span
from notesync.text import count, listed

_HINT = "--all"
_TONES: dict[State, Tone] = {State.HELD: "bad", State.PARKED: "bad", State.WAITING: "warning"}


def status_lines(status: Status, everything: bool) -> Iterator[Line]:
    yield from _head(status)
    yield Line()
    yield from _kinds(status)
    stuck = [s for s in status.subjects if s.state in (State.HELD, State.PARKED)]
    queue = [s for s in status.subjects if s.state in (State.QUEUED, State.WAITING)]
    queue.sort(key=lambda s: (s.state is State.WAITING, s.next_at or status.at))
    fresh = [s for s in status.subjects if s.state is State.FRESH and everything]
    # The sections share the screen.
    most = None if everything else 6 // max(sum(map(bool, (stuck, queue, status.problems))), 1) - 1
    for title, subjects in (("Needs you", stuck), ("Queue", queue), ("Fresh", fresh)):
        if subjects:
            shown, rest = some(subjects, most, _HINT)
            yield Line(f"{title}:", "strong")
            yield from (*(_subject(subject, status) for subject in shown), *rest)
    yield from file_lines("Problems", status.problems, most)
    if everything:
        yield from file_lines("Skipped", status.skipped, None)
        yield from _rescans(status)
    elif skipped := [file.path for file in status.skipped]:
        yield Line(f"Skipped: {listed(skipped, 2)} ({_HINT})", "faint")
    if status.suggestions:
        names = count(status.suggestions, "name")
        yield Line(f"Suggestions: {names} to look at. Run `notesync suggest`", "faint")
    if unknown := status.unknown_statuses:
        yield Line(f"Statuses with the default age-out: {listed(unknown, 8)}", "faint")


def _head(status: Status) -> Iterator[Line]:
    now = status.at.timestamp()
    yield from _headline(status)
    yield Line(f"Vault       {status.vault}")
    yield _daemon(status.daemon)
    yield _self_check(status, now)
    yield from _provider(status, now)
    yield Line(f"Privacy     {status.hidden}")
    calls = status.calls
    total = f"{calls.total:,} in all, {money(calls.cost_usd, calls.unpriced)}"
    failed = f", {calls.failed:,} failed" if calls.failed else ""
    yield Line(f"Calls       {total}, {calls.idle_share:.0%} changed nothing{failed}")
    if calls.no_call:
        yield Line(f"            {count(calls.no_call, 'refresh', 'refreshes')} needed no call")


def _headline(status: Status) -> Iterator[Line]:
    if not status.troubles:
        yield _untroubled(status)
        return
    worst, *others = status.troubles
    tone: Tone = "bad" if worst.is_fault else "warning"
    yield Line(f"{worst.title or worst.message.rstrip('.')}.", tone)
    yield Line(f"  {worst.message} {worst.remedy}" if worst.title else f"  {worst.remedy}")
    if others:
        titles = dict.fromkeys(other.title or str(other.check) for other in others)
        yield Line(f"Also: {'. '.join(titles)}.", tone)


def _untroubled(status: Status) -> Line:
    if not status.subjects:
        return Line("No note is a subject. `notesync init` suggests kinds.", "warning")
    if stale := sum(subject.state is not State.FRESH for subject in status.subjects):
        return Line(f"{count(stale, 'summary is', 'summaries are')} waiting to be refreshed.")
    return Line("Every summary is current.", "good")


def _self_check(status: Status, now: float) -> Line:
    """It may be days old, so it says "healthy" only while nothing speaks against that."""
    check = status.check
    if not check:
        return Line("Self-check  has not run yet", "faint")
    when = relative(check.at, now)
    if check.healthy:
        is_outdated = any(trouble.is_fault for trouble in status.troubles)
        return Line(
            f"Self-check  last ran {when}" if is_outdated else f"Self-check  healthy, {when}"
        )
    about = ", ".join(dict.fromkeys(finding.check for finding in check.findings))
    return Line(f"Self-check  unhealthy {when}: {about}. Run `notesync check`", "bad")


def _daemon(daemon: DaemonStatus) -> Line:
    state = "running" if daemon.running else "not running"
    if daemon.paused:
        return Line(f"Daemon      {state}, and paused. Run `notesync resume`", "warning")
    if daemon.standing_by:
        return Line(f"Daemon      standing by. {daemon.standing_by}", "bad")
    polling = f", polling because {daemon.polling}" if daemon.polling else ""
    return Line(f"Daemon      {state}{polling}")


def _provider(status: Status, now: float) -> Iterator[Line]:
    provider, budget = status.provider, status.budget
    if provider.name == DIGEST:
        yield Line("Provider    the built-in digest: nothing leaves this machine")
        return
    yield Line(f"Provider    {provider.name}, {provider.model}")
    for kind, model in provider.models.items():
        stray = "" if kind not in provider.unknown_kinds else ", which is no kind of this vault"
        task = "reviews" if kind == REVIEWER else kind
        yield Line(f"            {model} for {task}{stray}", "warning" if stray else "")
    if provider.unreviewed_kinds:
        why = "the model has not passed the probes of `notesync eval`"
        yield Line(f"            Summaries are not reviewed: {why}", "warning")
        for model in sorted({provider.models.get(kind, "") for kind in provider.unreviewed_kinds}):
            if model and REVIEWER not in provider.models:
                yield Line(f"            To probe {model}, run it with NOTESYNC_MODEL={model}")
    if not provider.gets_possible_sources:
        yield Line("            It gets only the sure sources: it misjudged others", "warning")
    if provider.paused:
        until = provider.paused_until
        again = f" Next try {relative(until, now)}." if until else ""
        yield Line(f"            paused. {provider.paused}{again}", "bad")
    spent = f"{money(budget.spent_usd, budget.unpriced_calls)} of {money(budget.usd)}"
    yield Line(f"Budget      {spent}, {budget.spent_calls:,} of {budget.calls:,} calls in 24 h")


def _kinds(status: Status) -> Iterator[Line]:
    if not status.subjects:
        return
    states = Counter(subject.state for subject in status.subjects)
    tally = ", ".join(f"{states[state]:,} {state}" for state in State if states[state])
    yield Line(f"{count(len(status.subjects), 'subject')}: {tally}", "strong")
    if unread := [subject.unread for subject in status.subjects if subject.unread]:
        sources, subjects = count(sum(unread), "source"), count(len(unread), "subject")
        yield Line(f"  Still unread: {sources} of {subjects}")
    width = max(len(kind.kind) for kind in status.kinds)
    for kind in status.kinds:
        ran = "has not run"
        if kind.last_run:
            ago = relative(kind.last_run, status.at.timestamp())
            ran = f"last ran {ago}, longest wait {span(kind.longest_wait_seconds)}"
        yield Line(f"  {kind.kind:{width}} {kind.subjects:5,}  {ran}")


def _subject(subject: SubjectStatus, status: Status) -> Line:
    when = ""
    if subject.state is State.QUEUED:
        when = " (now)" if status.daemon.running else " (next run)"
    elif subject.state is State.WAITING and subject.next_at:
        when = f" ({relative(subject.next_at, status.at.timestamp() - 1)})"
    text = f"  {subject.path}  {subject.state}{when}: {subject.reason}"
    return Line(text, _TONES.get(subject.state, ""))


def file_lines(title: str, files: list[FileStatus], most: int | None) -> Iterator[Line]:
    if files:
        shown, rest = some(files, most, "`notesync status --all`")
        yield Line(f"{title}:", "strong")
        for file in shown:
            yield Line(f"  {file.path}{f':{file.line}' if file.line else ''}  {file.message}")
        yield from rest


def _rescans(status: Status) -> Iterator[Line]:
    if status.rescans:
        yield Line("Rescans:", "strong")
    for rescan in status.rescans:
        last = relative(rescan.at, status.at.timestamp())
        yield Line(f"  {rescan.reason}: {count(rescan.count, 'time')}, last {last}")


def checkup_lines(checkup: Checkup) -> Iterator[Line]:
    if checkup.healthy:
        yield Line("Healthy.", "good")
    for finding in checkup.findings:
        yield Line(finding.message, "bad")
        yield Line(f"  {finding.remedy}")
    if any(tally.accepted for tally in checkup.by_trigger.values()):
        yield Line("Model calls that changed nothing in the last 7 days:", "strong")
    for trigger, tally in checkup.by_trigger.items():
        if tally.accepted:
            share = f"{tally.idle:,} of {tally.accepted:,} ({tally.idle_share:.0%})"
            yield Line(f"  {trigger:8} {share}")
