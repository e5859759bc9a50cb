"""How much of the budget a kind may use."""

from notesync.config.account import Account, Budget
from notesync.config.kinds import Kind
from notesync.config.settings import Settings
from notesync.model.calls import Spent

_RESERVE = 0.1


def allowance(account: Account, settings: Settings, kind: Kind) -> Budget:
    """A tenth is kept for scheduled work and a tenth for roll-ups, so that neither can starve."""
    budget, named = account.budget, settings.overview_kinds.values()
    for_scheduled = not kind.at and (bool(account.eval_at) or any(other.at for other in named))
    for_roll_ups = not kind.note and any(not other.at for other in named)
    share = 1 - _RESERVE * (for_scheduled + for_roll_ups)
    return Budget(budget.usd * share, max(round(budget.calls * share), min(budget.calls, 1)))


def fits(allowed: Budget, spent: Spent, usd: float, calls: int) -> bool:
    return spent.calls + calls <= allowed.calls and (not usd or spent.usd + usd <= allowed.usd)
