"""Which models think before they reply. Thinking is billed as output, and counts to the limit."""

import re

# An allowance for one call at low effort. Only estimates use it: the ledger has the real count.
USUAL_TOKENS = 500
_OPENAI_ROOM = 25_000  # what OpenAI advises

_OPENAI = re.compile(r"\b(?:o[1-9]\b|gpt-[5-9](?!.{0,3}-chat))", re.I)
_OTHERS = re.compile(
    r"claude-[a-z]{1,12}-[5-9]|gemini-(?:2\.5|[3-9])|gpt-oss|grok-[4-9]|qwen-?3|qwq|magistral"
    r"|deepseek-(?:r|v[4-9])|think|reason",
    re.I,
)


def thinks(model: str) -> bool:
    return bool(_OPENAI.search(model) or _OTHERS.search(model))


def advised_room(model: str) -> int:
    return _OPENAI_ROOM if _OPENAI.search(model) else 0
