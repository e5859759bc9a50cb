"""The one loop detector, which the self-check and the page both ask."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import inf

from msgspec import Struct

from notesync.config.account import DIGEST
from notesync.model import DAY
from notesync.model.calls import Trigger
from notesync.model.sources import Change
from notesync.plan.pacing import echo_hold
from notesync.store.ledger import Tally
from notesync.vault import Vault

FEWEST_IDLE = 8  # fewer calls than this that changed nothing are no pattern
HIGH_SHARE = 0.6
CLIMB = 0.25
# Calls for one subject in two days. After its burst it gets one an hour, and people sleep.
ROUND_THE_CLOCK = 42
# One busy note in a quiet vault makes a few idle calls by chance, so it needs more than the vault.
FEWEST_IDLE_OF_ONE = 2 * FEWEST_IDLE
_FEWEST_IDLE_TO_NAME = 3  # once the vault as a whole shows a loop
_WINDOWS = (7, 2, 30)  # in days. A loop of one call a day shows only in the longest.
_OVER_AFTER = 7 * DAY  # with no idle call
_VERSIONS_SEARCHED = 20


class Loop(Struct):
    signs: list[str]  # of the vault as a whole
    suspects: dict[str, str]  # what gives each subject away, the busiest first


class Culprit(Struct):
    """The file behind most of a subject's latest versions."""

    latest: Change
    versions: int
    out_of: int


def find_loop(vault: Vault) -> Loop | None:
    store, now = vault.store, vault.clock()
    signs: list[str] = []
    suspects = dict(_echoes(vault))
    going_on = {path for path, t in calls_for_changes(vault, now - _OVER_AFTER).items() if t.idle}
    for days in _WINDOWS if going_on else ():
        since = now - days * DAY
        tallies = calls_for_changes(vault, since)
        sign = _sign_in_vault(vault, Tally.sum(tallies.values()), days)
        fewest = _FEWEST_IDLE_TO_NAME if sign else FEWEST_IDLE_OF_ONE
        named = [path for path in going_on & tallies.keys() if _is_idling(tallies[path], fewest)]
        suspects = {path: _idle_in_words(tallies[path], days) for path in named} | suspects
        # A long window also holds loops that have ended, so there it takes one that goes on.
        if sign and not signs and (named or days * DAY <= _OVER_AFTER):
            signs = [sign]
    recent = store.ledger.tally("subject", now - 2 * DAY)
    backfill = store.ledger.tally("subject", now - 2 * DAY, trigger=Trigger.BACKFILL)
    for path, tally in recent.items():
        calls = tally.accepted + tally.failed - backfill.get(path, Tally()).accepted
        if calls >= ROUND_THE_CLOCK and path in store.subjects:
            suspects.setdefault(path, f"{calls:,} calls in 2 days, round the clock")
    busiest = sorted(suspects, key=lambda path: (-recent.get(path, Tally()).total, path))
    return Loop(signs, {path: suspects[path] for path in busiest}) if signs or suspects else None


def calls_for_changes(vault: Vault, since: float, until: float = inf) -> dict[str, Tally]:
    """By subject. An age-out or a forced call is expected to change nothing, and so is a digest."""
    return vault.store.ledger.tally("subject", since, until, but=DIGEST, trigger=Trigger.SOURCES)


def _sign_in_vault(vault: Vault, total: Tally, days: int) -> str:
    if total.idle < FEWEST_IDLE:
        return ""
    since = vault.clock() - days * DAY
    before = Tally.sum(calls_for_changes(vault, since - 14 * DAY, since).values())
    if before.accepted >= FEWEST_IDLE and total.idle_share >= before.idle_share + CLIMB:
        return f"{_idle_in_words(total, days)}, climbing from {before.idle_share:.0%}"
    return _idle_in_words(total, days) if total.idle_share >= HIGH_SHARE else ""


def _echoes(vault: Vault) -> Iterator[tuple[str, str]]:
    for path in vault.store.subjects:
        if hold := echo_hold(vault.store.record(path).echo):
            yield path, f"It is held, because {hold}"


def _is_idling(tally: Tally, fewest: int) -> bool:
    return tally.idle >= fewest and tally.idle_share >= HIGH_SHARE


def _idle_in_words(tally: Tally, days: int) -> str:
    share = f"{tally.idle:,} of {tally.accepted:,}"
    return f"{share} calls in {days} days said nothing new"


def culprit(vault: Vault, path: str) -> Culprit | None:
    summaries = [s for _, s in islice(vault.store.history.of(path), _VERSIONS_SEARCHED)]
    caused = [summary.changes for summary in summaries if summary.trigger is not Trigger.FIRST]
    files = Counter(file for changes in caused for file in sorted({c.path for c in changes}))
    for file, versions in files.most_common(1):
        latest = next(change for changes in caused for change in changes if change.path == file)
        return Culprit(latest, versions, len(summaries))
    return None
