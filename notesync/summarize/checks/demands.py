"""Whether a reviewer asks for something that the contract forbids. It reads English only."""

import re

from notesync.config.kinds import CLAIM_CHARS
from notesync.model.replies import Finding
from notesync.summarize.checks.facts import ENGLISH_NUMBERS
from notesync.summarize.contract import Contract

_NUMBERS = {**ENGLISH_NUMBERS, "single": 1}
_LENGTH = re.compile(
    r"(?P<floor>at least |(?<!no )more than |minimum of |no fewer than )?"
    rf"\b(?P<number>\d{{1,3}}(?:,\d{{3}})+|\d{{1,6}}|{'|'.join(_NUMBERS)})"
    r"(?:[ -](?:short|brief|concise|bullet))*[ -]"
    r"(?P<unit>line|sentence|point|bullet|word|char)(?:acter)?s?\b",
    re.I,
)
_UNIT_CHARS = {"line": 100, "sentence": 150, "word": 6, "char": 1}
# "Add one sentence" and "Cut the headline to 10 words" set no length for the whole.
_OF_A_PART = re.compile(
    r"(?i)^(?:add|include|remove|drop|delete|merge)\b|\b(?:headline|(?:this|that|each) point)\b"
)
_STATES_A_RULE = re.compile(r"(?i)\b(?:should|must|ask(?:s|ed)|request(?:ed)?|required?|wanted)\b")
_NO_CITATIONS = re.compile(
    r"(?i)\b(?:remove|drop|omit|delete|without) (?:the |all |any |its )*"
    r"(?:citations|source ids|headline)(?= and | entirely| altogether|[.,;!]|$)"
)
_MARKUP = re.compile(
    r"(?i)\b(?:use|add|as|into) (?:an? )?(?:markdown|html|tables?|headings?|checkbox\w*|images?)\b"
    r"(?! (?:row|cell|show|say))|\bin (?:bold|markdown|html)\b"
)
_LANGUAGE = re.compile(
    r"(?i:translate|write).{0,30}\b(?:in|into|to) "
    r"(English|German|French|Spanish|Italian|Dutch|Portuguese|Polish|Russian|Chinese|Japanese)\b"
)


def contradicts(finding: Finding, contract: Contract) -> bool:
    fix = finding.fix
    # "The request was for 3 lines", with the fix "Shorten it", demands 3 lines all the same.
    demands = [fix, finding.problem] if _STATES_A_RULE.search(finding.problem) else [fix]
    return (
        any(_asks_for_another_length(demand, contract) for demand in demands)
        or _asks_for_another_language(fix, contract)
        or bool(_NO_CITATIONS.search(fix) or _MARKUP.search(fix))
    )


def without_lengths(text: str) -> str:
    return _LENGTH.sub("some length", text)


def _asks_for_another_length(demand: str, contract: Contract) -> bool:
    for length in _LENGTH.finditer(demand):
        typed, unit = length["number"].casefold(), length["unit"].casefold()
        number = int(typed.replace(",", "")) if typed[0].isdecimal() else _NUMBERS.get(typed, 1)
        if unit in _UNIT_CHARS:
            chars = number * _UNIT_CHARS[unit]
            too_long = chars > contract.max_chars
        else:
            chars = (number + 1) * CLAIM_CHARS  # the most that so many points and a headline hold
            too_long = number > contract.max_points
        limits_the_whole = not (length["floor"] or _OF_A_PART.search(demand))
        if too_long or (limits_the_whole and chars < contract.min_chars):
            return True
    return False


def _asks_for_another_language(fix: str, contract: Contract) -> bool:
    asked = _LANGUAGE.search(fix)
    return bool(asked and contract.language and asked[1].lower() not in contract.language.lower())
