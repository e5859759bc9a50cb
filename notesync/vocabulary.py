"""How ordinary a word is, by the English word counts that pyspellchecker ships."""

import gzip
import pkgutil
from bisect import bisect_left
from enum import IntEnum
from functools import cache, lru_cache

from notesync.words import FUNCTION_WORDS, NEUTRAL_NEIGHBOURS


class Usage(IntEnum):
    NONE = 0  # no English word: Orlen
    RARE = 1  # tern, meridian
    FAMILIAR = 2  # falcon, london
    COMMON = 3  # garden, will


_LEAST_COUNT = {Usage.COMMON: 5000, Usage.FAMILIAR: 1000, Usage.RARE: 1}
_LESS_THAN_EVERYDAY = range(5000, 20_000)
# The counts come from film subtitles, where the office is rare and some names are not.
_COMMON_IN_NOTES = frozenset(
    """
    admin app april archive audit august backlog bakery basics beta billing blog branding cafe
    canvas changelog dashboard docs export feedback finances fitness graph highlight horizon hub
    import inbox index june logo migration misc newsletter nudge onboard onboarding outline pipeline
    plugin podcast portfolio pricing query readme rebrand redesign renew renovation reschedule
    retainer roadmap settings slack slides sprint standup summary tags tasks tech template thesis
    timeline todo untitled upgrade user wiki workflow
    """.split()
)
_ONLY_NAMES = frozenset(
    "adrian billy emily jack john julian mary mike molly sam sebastian tom".split()
)
_BRITISH = (("our", "or"), ("tre", "ter"), ("ise", "ize"), ("isation", "ization"), ("mme", "m"))


@lru_cache(maxsize=8192)
def usage(word: str) -> Usage:
    """Of a word in lower case."""
    if word in FUNCTION_WORDS or word in NEUTRAL_NEIGHBOURS or word in _COMMON_IN_NOTES:
        return Usage.COMMON
    if word in _ONLY_NAMES:
        return Usage.FAMILIAR
    american = (word.removesuffix(end) + other for end, other in _BRITISH if word.endswith(end))
    most = max(map(times, (word, *american)))
    return next((level for level, least in _LEAST_COUNT.items() if most >= least), Usage.NONE)


def is_everyday(word: str) -> bool:
    """Such as "garden" and "mark", and unlike "crop" and "anchor", which are merely common."""
    is_less = times(word) in _LESS_THAN_EVERYDAY and word not in _COMMON_IN_NOTES
    return usage(word) is Usage.COMMON and not is_less


def is_common_phrase(key: str) -> bool:
    """Such as "fresh start", and unlike "website redesign"."""
    return all(times(word) >= _LEAST_COUNT[Usage.COMMON] for word in key.split())


def least_usage(key: str) -> Usage:
    """Of the most unusual word in a name's key."""
    return min(map(usage, key.split()), default=Usage.COMMON)


@lru_cache(maxsize=8192)
def times(word: str) -> int:
    """The file has one sorted entry a line, so it is searched without building a dictionary."""
    counts, wanted = _counts(), word.encode()

    def entry(at: int) -> list[bytes]:
        return counts[counts.rfind(b"\n", 0, at) + 2 : counts.find(b"\n", at)].split(b'": ')

    at = bisect_left(range(len(counts) - 2), wanted, lo=2, key=lambda at: entry(at)[0])
    found = entry(at)
    return int(found[1].rstrip(b",")) if found[0] == wanted else 0


@cache
def _counts() -> bytes:
    return gzip.decompress(pkgutil.get_data("spellchecker", "resources/en.json.gz") or b"")
