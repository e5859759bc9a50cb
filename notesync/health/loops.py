"""Signs of a regeneration loop. They are read from the ledger now, however old the self-check."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from notesync.config.account import DIGEST
from notesync.health.self_check import FEWEST_IDLE, HIGH_SHARE
from notesync.model import DAY, Change, Trigger
from notesync.plan.pacing import echo_hold
from notesync.store.ledger import Tally
from notesync.vault import Vault

# Calls for one subject in two days. After its burst it gets one an hour, and people sleep.
ROUND_THE_CLOCK = 42
# One busy note in a quiet vault makes a few idle calls by chance, so it needs more than the vault.
FEWEST_IDLE_OF_ONE = 2 * FEWEST_IDLE
_MOST_NAMED = 3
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
    for days in (7, 2):
        # An age-out or a forced call is expected to change nothing, and so is a digest.
        tallies = store.ledger.tally(
            "subject", now - days * DAY, but=DIGEST, trigger=Trigger.SOURCES
        )
        idlest = sorted(tallies, key=lambda path: -tallies[path].idle)
        named = [path for path in idlest if _is_idling(tallies[path], FEWEST_IDLE_OF_ONE)]
        if _is_idling(total := Tally.sum(tallies.values()), FEWEST_IDLE):
            signs = signs or [_idle_in_words(total, days)]
            named = named or [path for path in idlest[:_MOST_NAMED] if tallies[path].idle]
        suspects = {path: _idle_in_words(tallies[path], days) for path in named} | suspects
    recent = store.ledger.tally("subject", now - 2 * DAY)
    for path, tally in recent.items():
        if (calls := tally.total - tally.other) >= ROUND_THE_CLOCK and path in store.subjects:
            suspects.setdefault(path, f"{calls:,} calls in 2 days: it runs round the clock")
    busiest = sorted(suspects, key=lambda path: (-recent.get(path, Tally()).total, path))
    return Loop(signs, {path: suspects[path] for path in busiest}) if suspects else None


def _echoes(vault: Vault) -> Iterator[tuple[str, str]]:
    for path in vault.store.subjects:
        if hold := echo_hold(vault.store.record(path).echo):
            yield path, f"It is held, because {hold}"


def _is_idling(tally: Tally, fewest: int) -> bool:
    return tally.idle >= fewest and tally.idle_share >= HIGH_SHARE


def _idle_in_words(tally: Tally, days: int) -> str:
    share = f"{tally.idle:,} of {tally.accepted:,}"
    return f"{share} calls for changed sources in {days} days said nothing new"


def culprit(vault: Vault, path: str) -> Culprit | None:
    summaries = [s for _, s in islice(vault.store.history.of(path), _VERSIONS_SEARCHED)]
    caused = [summary.changes for summary in summaries if summary.trigger is not Trigger.FIRST]
    files = Counter(file for changes in caused for file in sorted({c.path for c in changes}))
    for file, versions in files.most_common(1):
        latest = next(change for changes in caused for change in changes if change.path == file)
        return Culprit(latest, versions, len(summaries))
    return None
