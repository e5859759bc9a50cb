"""What a call costs."""

import re

from notesync.config.account import Account
from notesync.summarize.providers import Answer

# Any other of OpenAI's names on this machine is a proxy for the hosted model.
_OPEN_WEIGHTS = re.compile("gpt-oss", re.I)


def price(account: Account, model: str, answer: Answer) -> float | None:
    """None if the price is unknown, which is not the same as free."""
    from genai_prices import Usage, calc_price

    if account.is_local and _OPEN_WEIGHTS.search(model):
        return None
    cached = min(answer.tokens_cached, answer.tokens_in)
    usage = Usage(
        input_tokens=answer.tokens_in,
        output_tokens=answer.tokens_out,
        cache_read_tokens=cached,
        cache_write_tokens=min(answer.tokens_to_cache, answer.tokens_in - cached),
    )
    try:
        return float(calc_price(usage, model, provider_api_url=account.base_url or "-").total_price)
    except LookupError:
        pass  # no known host, so it may be a proxy for the provider itself
    try:
        return float(calc_price(usage, model, provider_id=account.provider).total_price)
    except LookupError:
        return None
