"""What keeps the state sound: recovery at start-up, the daily self-check, and retention."""

from collections.abc import Callable

from msgspec.structs import replace

from notesync.health.checkup import last_checkup
from notesync.model import DAY, HOUR, MINUTE
from notesync.plan import record as transitions
from notesync.summarize.billing import Billing
from notesync.text import content_hash
from notesync.vault import Vault

GRACE = 10 * MINUTE  # how long the self-check lets a run catch up first


def billing(vault: Vault) -> Billing:
    return Billing(vault.spend, vault.store.ledger, vault.folder.name)


def start_up(vault: Vault) -> None:
    store = vault.store
    vault.inbox.take_stop()  # meant for a run that has ended
    billing(vault).write_off_interrupted()
    _recover_writes(vault)
    # Whoever starts a run may just have mended the key or the disk, so each gets one more try.
    if pause := vault.pause:
        store.meta.pause.set(replace(pause, until=0))
    for path in [path for path, record in store.records.items() if record.write_problem]:
        store.update(path, transitions.released)


def catch_up(vault: Vault) -> None:
    """Bring the index up to date, for work that comes before any heartbeat."""
    _recover_writes(vault)  # a torn note must be mended before it is read
    vault.look()


def _recover_writes(vault: Vault) -> None:
    store = vault.store
    if not (pending := store.writes.pending()):
        return
    from notesync.write.recovery import recover

    rescued = store.meta.rescued.get() or {}
    for write in pending:
        if copy := recover(vault.root, write, vault.folder / "rescued"):
            rescued[str(copy)] = write.path
    store.meta.rescued.set(rescued or None)
    own = {write.path: content_hash(write.new) for write in pending}
    vault.index.take_in(own.keys(), vault.clock(), own)
    store.writes.clear(own)


def unwind_clock(vault: Vault) -> None:
    """After the clock is set back, no wait may last longer than it was meant to."""
    store, now = vault.store, vault.clock()
    for path in list(store.records):
        store.update(path, transitions.after_clock_set_back, now)
    if (pause := vault.pause) and pause.until > now + HOUR:
        store.meta.pause.set(replace(pause, until=now + HOUR))


def is_check_due(vault: Vault) -> bool:
    """A check that failed is repeated hourly, so that `status` soon shows a recovery."""
    last = last_checkup(vault)
    return not (last and 0 <= vault.clock() - last.at < (DAY if last.healthy else HOUR))


def daily(vault: Vault, tell: Callable[[str, str], None]) -> None:
    from notesync.health.self_check import check

    vault.store.prune(vault.clock())
    for concern in check(vault).findings:
        tell("", f"Self-check: {concern.message} {concern.remedy}")
