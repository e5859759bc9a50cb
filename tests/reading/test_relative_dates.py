"""Dates that are read from the day a note was written."""

import datetime as dt

import pytest

from notesync.notes.relative_dates import resolve_relative

TUESDAY = dt.date(2031, 3, 4)


@pytest.mark.parametrize(
    ("text", "words", "days"),
    [
        ("We retry this Saturday.", "this Saturday", "03-08"),
        ("They asked for it by Friday", "Friday", "03-07"),
        ("due Fri", "Fri", "03-07"),
        ("She will ring on Monday", "Monday", "03-10"),
        ("Call on Friday", "Friday", "02-28 03-07"),
        ("Paid last Tuesday", "last Tuesday", "02-25"),
        ("next Friday", "next Friday", "03-07 03-14"),
        ("next Monday", "next Monday", "03-10"),
        ("Friday next week", "Friday next week", "03-14"),
        ("Ship tomorrow", "tomorrow", "03-05"),
        ("in two weeks", "in two weeks", "03-18"),
        ("by the end of the month", "end of the month", "03-31"),
        ("next week", "next week", "03-10"),
        ("Friday, 21 March", "21 March", "03-21"),
        ("opened 12 Jan", "12 Jan", "01-12"),
        ("Angebot bis Donnerstag", "Donnerstag", "03-06"),
        ("Sie zahlt übermorgen", "übermorgen", "03-06"),
        ("Abgabe am 15.5. geplant", "15.5.", "05-15"),
    ],
)
def test_a_relative_date_has_its_place_and_its_readings(text, words, days):
    (found,) = resolve_relative(text, TUESDAY)
    assert text[found.start : found.end] == words
    assert " ".join(f"{day:%m-%d}" for day in found.readings) == days


def test_a_date_with_no_year_is_the_near_one():
    (found,) = resolve_relative("due 12 Jan", dt.date(2030, 12, 20))
    assert found.date == dt.date(2031, 1, 12)


@pytest.mark.parametrize(
    "text",
    [
        "We sat in the sun",
        "every Friday",
        "on Fridays",
        "Guten Morgen",
        "over the last week",
        "Friday 7 March 2031",
        "version 1.2.3",
        "FRİDAY",
    ],
)
def test_a_lookalike_is_no_relative_date(text):
    assert resolve_relative(text, TUESDAY) == []
