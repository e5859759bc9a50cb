"""The addresses, dates and amounts in a text, whatever their spelling."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from notesync.notes.dates import MONTHS, spelled_dates
from notesync.notes.links import URL
from notesync.text import fold
from notesync.words import (
    CURRENCIES,
    CURRENCY,
)

Day = tuple[int | None, int, int]  # year, month and day: "3 April" has no year

_GAP = "|"  # stands where something was taken out, so that its neighbours do not join up
_ADDRESS = re.compile(
    rf"{URL.pattern}|(?<![\w.+-])[\w.+-]+@\w[\w-]*(?:\.[\w-]+)+"
    r"|(?<![\w.-])(?:[\w-]++\.){1,5}(?:com|org|net|io)\b(?:/[\w/-]*)?",
    re.I,
)
_IN_AN_ADDRESS = re.compile(r"@|://|\.\w")
_TO = r"(?:st|nd|rd|th|\.)? ?(?:[-–—]|to|bis|al|au) ?"
_RANGES = (  # each leaves one day without its month
    re.compile(rf"(?<![\d-])(?P<day>\d\d?){_TO}\d\d?\w{{0,2}}\.? (?P<month>\w+)"),
    re.compile(rf"\b(?P<month>\w++)\.? \d\d?{_TO}(?P<day>\d\d?)\b"),
)

_CJK_SIGN = "[\u3001-\u30ff\u3400-\u9fff\uac00-\ud7af]"
CJK = re.compile(f"{_CJK_SIGN}{_CJK_SIGN}*")  # searched for much faster than with a +
_CJK_DATE = re.compile(r"(?:(\d{4}) [年년] +)?(\d\d?) [月월] +(\d\d?) (?=[日号일])")
_MYRIADS = re.compile(r"(\d+) ([万萬만]) (\d{1,4})\b(?![.,]\d| 千)")  # 1万8500
_THOUSANDS = re.compile(r"(\d) ([千천]) (\d{1,3})(?= [万萬만])")  # 3천500만

_POWERS_OF_TEN = {
    word: power
    for power, words in {
        3: "k thousand grand tsd teur tausend mille mil mila duizend tys тыс 千 천",
        4: "万 萬 만",
        5: "lakh lakhs",
        6: "m mn mio mln million millions millionen millones milhões milioni miljoen млн",
        7: "crore crores",
        8: "億 亿 억",
        9: "b bn mrd billion milliard milliards milliarde milliarden miljard млрд",
    }.items()
    for word in words.split()
}
_NUMBER = re.compile(
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*)"
    rf"(?: ?(?P<scale>{'|'.join(_POWERS_OF_TEN)})(?![a-zà-ÿа-я]))?",
    re.I,
)
_CURRENCY = re.compile(CURRENCY, re.I)
_CURRENCY_OF = {way: name for name, ways in CURRENCIES.items() for way in " ".join(ways).split()}
_MONEY_BEFORE = re.compile(rf"{CURRENCY} ?\Z", re.I)
_UNIT_AFTER = re.compile(
    rf" ?(?:(?P<money>{CURRENCY})"
    r"|(?P<share>%|per ?cent|prozent)"
    r"|(?P<time>(?:minute|hour|day|week|month|year)s\b|:\d\d\b))",
    re.I,
)
_TALLY = re.compile(
    r" (?:open|overdue|due|active|other|moved|finished|stalled|gone quiet|with overdue|tasks)\b"
)


def _numbered(ones: str, tens: str) -> dict[str, int]:
    """`ones` counts from one, and `tens` from twenty."""
    return {
        **{word: value for value, word in enumerate(ones.split(), 1)},
        **{word: value * 10 for value, word in enumerate(tens.split(), 2)},
    }


ENGLISH_NUMBERS = _numbered(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    "twenty thirty forty fifty sixty seventy eighty ninety",
)
OTHER_NUMBERS = _numbered(
    "eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn "
    "sechzehn siebzehn achtzehn neunzehn",
    "zwanzig dreissig vierzig fünfzig sechzig siebzig achtzig neunzig hundert",
) | _numbered(
    "un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
    "vingt trente quarante cinquante soixante",
)
OTHER_NUMBERS |= {"half": 50, "quarter": 25, "fortnight": 14}
_MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}
_ONE_TO_99 = "(?:{0})(?:(?<=ty)[ -](?:{0}))?".format("|".join(ENGLISH_NUMBERS))
_TIMES = f"(?: (?:{'|'.join(_MULTIPLIERS)}))+"
_IN_WORDS = re.compile(
    r"\b(?=[aefnost])"
    rf"(?:(?:a|{_ONE_TO_99}){_TIMES}(?: (?:and )?{_ONE_TO_99}\b(?:{_TIMES})?)*|{_ONE_TO_99})\b",
    re.I,
)


class Amount(Struct, frozen=True):
    typed: str
    values: frozenset[Decimal]  # 18,500 is one number in English and another in German
    unit: str  # money, share or time, if it says
    is_tally: bool  # as in "14 open tasks"
    is_scaled: bool = False

    @property
    def could_be_counted(self) -> bool:
        return self.unit in ("", "time") and not self.is_scaled


class Facts(Struct, frozen=True):
    addresses: list[str]
    dates: list[tuple[str, tuple[Day, ...]]]  # as typed, and each way to read it
    amounts: list[Amount]
    rest: str  # the text without its addresses and dates

    @classmethod
    def of(cls, text: str) -> "Facts":
        text = spaced(text)
        addresses = _ADDRESS.findall(text) if _IN_AN_ADDRESS.search(text) else []
        dates, rest = _take_dates(_ADDRESS.sub(_GAP, text) if addresses else text)
        return cls(addresses, dates, [*_in_digits(rest), *_in_words(rest)], rest)


def currencies_in(text: str) -> set[str]:
    return {_CURRENCY_OF.get(fold(typed), typed) for typed in _CURRENCY.findall(text)}


def days_in_ranges(text: str) -> set[Day]:
    """The 12th of "12-14 March", and the 14th of "March 12-14"."""
    ends = (found for spelling in _RANGES for found in spelling.finditer(text))
    return {(None, MONTHS.get(fold(end["month"]), 0), int(end["day"])) for end in ends}


def spaced(text: str) -> str:
    """With ordinary digits and spaces, and with Chinese, Japanese and Korean set off by spaces."""
    if text.isascii():
        return text
    return CJK.sub(r" \g<0> ", unicodedata.normalize("NFKC", text))


def _take_dates(text: str) -> tuple[list[tuple[str, tuple[Day, ...]]], str]:
    dates: list[tuple[str, tuple[Day, ...]]] = []
    for found in _CJK_DATE.finditer(text) if CJK.search(text) else ():
        year, month, day = found.groups()
        typed = found[0].replace(" ", "") + text[found.end()]
        dates.append((typed, ((int(year) if year else None, int(month), int(day)),)))
    text = _CJK_DATE.sub(_GAP, text) if dates else text
    kept, position = [], 0
    for spelled in sorted(spelled_dates(text), key=lambda spelled: spelled.start):
        # A full stop may close the month's name and the sentence at once, so it stays.
        typed = text[spelled.start : spelled.end].rstrip(".")
        dates.append((typed, spelled.readings))
        kept.append(text[position : spelled.start])
        position = spelled.start + len(typed)
    return dates, _GAP.join([*kept, text[position:]])


def _in_digits(text: str) -> Iterator[Amount]:
    text = _MYRIADS.sub(lambda found: f"{found[1]}{found[3]:0>4}", text)
    text = _THOUSANDS.sub(lambda found: f"{found[1]}{found[3]:0>3}", text)
    for number in _NUMBER.finditer(text):
        unit = _unit(number)
        values = as_written = _readings(number["digits"])
        if scale := (number["scale"] or "").casefold():
            values = {value.scaleb(_POWERS_OF_TEN[scale]) for value in as_written}
            if scale in ("m", "b") and not unit:  # it may be metres, minutes or "flat 4b"
                values = values | as_written
            elif scale == "mil":  # a thousand in Spanish, and a million in English
                values |= {value.scaleb(6) for value in as_written}
        is_tally = bool(_TALLY.match(text, number.end()))
        yield Amount(number[0], frozenset(values), unit, is_tally, bool(scale))


def _unit(number: re.Match[str]) -> str:
    text, (start, end) = number.string, number.span()
    if _MONEY_BEFORE.search(text, max(0, start - 5), start):
        return "money"
    after = _UNIT_AFTER.match(text, end)
    return (after and after.lastgroup) or ""


def _readings(digits: str) -> set[Decimal]:
    """The last point or comma may group thousands, or open the fraction."""
    *groups, last = re.split("[.,]", re.sub("[ '’]", "", digits))
    if not groups:
        return {Decimal(last)}
    whole, fraction = Decimal("".join(groups) + last), Decimal(f"{''.join(groups)}.{last}")
    if len(last) != 3:
        return {fraction}
    return {whole, fraction} if len(groups) == 1 else {whole}


def _in_words(text: str) -> Iterator[Amount]:
    for number in _IN_WORDS.finditer(text):
        total = part = 0
        for word in re.split("[ -]", number[0].casefold()):
            part += ENGLISH_NUMBERS.get(word, 0)
            if times := _MULTIPLIERS.get(word):
                part = (part or 1) * times
                if times >= 1000:  # what follows is a new group, as in "two thousand five hundred"
                    total, part = total + part, 0
        is_tally = bool(_TALLY.match(text, number.end()))
        yield Amount(number[0], frozenset([Decimal(total + part)]), _unit(number), is_tally)
