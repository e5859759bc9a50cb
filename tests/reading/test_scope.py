"""How far a mention reaches. A line says YES if it is a sure source, MAY if a possible one."""

import itertools
import json
import re

import pytest

from tests.reading.shelf import Shelf
from tests.world import CLIENT, DAILY

ADA, BEN, TERN = "People/Ada Brell.md", "People/Ben Ortiz.md", "Clients/Tern Pottery.md"
CAST = {
    CLIENT: "---\nwebsite: orlen.example\n---\n",
    TERN: "",
    ADA: "---\ncompany: '[[Orlen Bakery]]'\n---\n",
    BEN: "---\ncompany: '[[Tern Pottery]]'\n---\n",
    "People/Cy Moss.md": "",
    "Projects/Ovens.md": "---\nclient: '[[Orlen Bakery]]'\n---\n",
}
LINKS = {"@O": "Orlen Bakery", "@T": "Tern Pottery", "@A": "Ada Brell", "@B": "Ben Ortiz"}


def shelf_of(files):
    def linked(text):
        return re.sub("@[OTAB]", lambda short: f"[[{LINKS[short[0]]}]]", text)

    return Shelf(CAST | {path: linked(text) for path, text in files.items()})


def assert_owns(text, path=DAILY, subject=CLIENT, **others):
    files = {path: text} | {f"{name}.md": text for name, text in others.items()}
    number = itertools.count()  # or equal lines would be one source
    files = {p: re.sub("YES|MAY", lambda w: f"{w[0]}{next(number)}", t) for p, t in files.items()}
    sources = shelf_of(files).all_sources(subject)
    said = {grade: " ".join(s.text for s in sources if s.is_sure == grade) for grade in (1, 0)}
    found = [*re.findall(r"(YES|MAY|NOT)(\d*)", said[1]), *re.findall("NOT", said[0])]
    found += re.findall(r"(MAY)(\d+)", said[0])
    wanted = re.findall(r"(YES|MAY)(\d+)", "".join(files.values()))
    assert (sorted(map(str, found)), "MAY" in said[1]) == (sorted(map(str, wanted)), False), said


@pytest.mark.parametrize(
    "text",
    [
        "Call with @O\n- YES\n- [ ] YES\n\nIt is NOT so.",
        "Call with @O\n\n- YES\n\n- YES\n\nIt is NOT so.",
        "Call with @O\n- YES\n\n- [ ] NOT",
        "Call with @O\n- YES\nCall with @T\n- NOT",
        "Call with @O\n- YES\n\nNext steps:\n- [ ] YES\n\nShopping:\n- NOT",
        "Call with @O\n\nIt is YES.\n\nAnd MAY.\n\n---\n\nIt is NOT.",
        "Call with @O\n\nIt is YES.\n---\nIt is NOT.",
        "Call with @O\n\nIt is YES.\n\n## Home\nIt is NOT.",
        "Call with @O\n\nIt is YES.\n\nCall with the plumber\n\nIt is NOT.",
        "Call with @O\n\nIt is YES.\n\nGym\n\nIt is NOT.",
        "Call with @O\n\nThey prefer @T, YES.\n\n@T paid, NOT.\n\nIt is NOT.",
        "Call with @O\n\nIt is YES.\n\nCall with Jo #private\n\nIt is NOT.",
        "Call with @O\nAttendees: @A, [[Cy Moss]]\n\nIt is YES.",
        "Call with @O\n[[Cy Moss]] says YES\n- YES",
        "Call with @O\n\n| A |\n|-|\n| YES |\n| YES |",
        "> Call with @O\n>\n> It is YES.\n\nIt is NOT.",
        "📞 Weekly sync with Orlen Bakery (Zoom)\n\nIt is YES.",
        "Orlen Bakery kickoff\n- YES",
        "Telefonat mit @O\n- YES",
        "@O\n\nIt is YES.\n\n@T\n\nIt is NOT.",
        "**Orlen Bakery**\n- YES\n**Tern Pottery**\n- NOT",
        "**Tern Pottery**\nNOT\n**Pricing for Orlen Bakery**\nYES\n**Gym**\nNOT",
        "09:10 NOT\n09:40 @O rang\nYES\n11:00 NOT",
        "9am @O\n\nIt is YES.\n\n2pm dentist\n\nIt is NOT.",
        "10:00 Rang @O.\n- YES\n11:00 Gym\n- NOT",
        "Met @O\n- YES",
        "Met @O\n\nThey said MAY.\n\nThe knee is NOT well.",
        "@O wrote:\n\nIt is YES.\n\nIt is NOT.",
        "Sent the invoice to @O.\n- YES\n\nIt is NOT.",
        "Sent the invoice to @O.\n\n- NOT",
        "Sent the invoice to @O\n\nThe knee is NOT well.",
        "Need to book a call with @O\n\nIt is NOT.",
        "Call @O\n\nThe knee is NOT well.",
        "- Call with @O\n- NOT",
        "- @O rang\n- they say MAY\n- she says MAY\n- NOT\n- they are NOT",
        "- Orlen says MAY\n  - and MAY\n- NOT",
        "Call with Orlen\n- MAY\n\nIt is NOT.",
        "Call with @O went well\n\nThe knee is NOT well.",
        "Call with @O about the delayed order\n\nIt is YES.",
        "Site visit @O\n- YES\n  and YES\nGroceries\n- NOT",
        "10.30 @O on the phone\nYES\n11.15 NOT",
        "- [ ] Ring @O, YES\nand NOT",
        "- [ ] Ring @O about\nYES",
        "- [ ] Ring Jo #private\n@O is NOT",
    ],
)
def test_a_lead_in_owns_what_it_introduces(text):
    assert_owns(text)


def test_a_lead_in_travels_with_its_lines_and_leaves_the_own_note_as_it_was():
    shelf = shelf_of({DAILY: "Call with @O\n- They cancel", TERN: "Call with @T\n- They pay"})
    assert shelf.elsewhere()[1].above == ("Call with [[Orlen Bakery]]",)
    assert [source.above for source in shelf.sources(TERN) if source.path == TERN] == [(), ()]


@pytest.mark.parametrize(
    "text",
    [
        "client:: @O\n\nIt is YES.\n\n## More\nYES",
        "# Kickoff\nclient:: @O\n\nIt is YES.",
        "It is NOT.\n\nclient:: @O\nfee:: YES\nYES\n\nIt is MAY.",
        "client:: @O\nYES\n\nclient:: @T\nNOT\n\nIt is NOT.",
        "client:: @O\nYES\nclient:: @T\nNOT",
        "## One\n#orlen-bakery\n\nYES.\n\n## Two\n#tern-pottery\n\nNOT.",
        "YES\n\n#clients/orlen bakery#",
        "**Client:** @O\n\n## Scope\nYES\n\n## Terms\nYES",
        "## Review with @O\nYES\n\n## Action items\n- [ ] YES\n\n## Hiring\nNOT",
        "## Call with @O\nYES\n## Call with @T\nNOT\n## Action items\n- [ ] MAY",
        "## Attendees\n- @A\n\n## Notes\nYES",
        "Attendees:\n- @A\n\nIt is YES.",
        "---\nnotetaker: '@A'\n---\nNOT",
        "Notetaker: @A\n\n- MAY",
        "---\nfrom: Jo <jo@orlen.example>\n---\nYES",
    ],
)
def test_only_the_head_of_a_note_hands_over_all_of_it(text):
    assert_owns(text, "Notes/Talk.md")


@pytest.mark.parametrize("path", [DAILY, "2031-03-04 Tue.md", "March 4th, 2031.md", "2031-W10.md"])
@pytest.mark.parametrize("head", ["---\nmet: '@O'\n---", "met:: @O\n", "#orlen-bakery\n"])
def test_a_daily_note_is_never_about_one_subject(path, head):
    assert_owns(f"{head}\nThe knee is NOT well.\n\n## Action items\n- [ ] NOT", path)


@pytest.mark.parametrize("path", ["Meetings/2031-03-04.md", "2031-03-04 1400.md"])
def test_a_meeting_that_is_named_for_its_day_is_no_daily_note(path):
    assert_owns("---\nclient: '@O'\n---\nYES", path)


@pytest.mark.parametrize(
    "text",
    [
        "---\nclients: ['@O', '@T']\n---\nYES\n\n## @O\nYES\n\n## Tern Pottery\nNOT",
        "---\nclients: ['@O', '@T']\n---\n@B is NOT\n\n@A is YES\n\n[[Cy Moss]] is YES",
        "---\nclient: '@O'\n---\n@T is cheaper, YES\n\n## Call with @T\nNOT",
        "---\nattendees: ['@A', '@B']\n---\n- YES\n- @B is NOT\n  - NOT\n- @A and @B are YES",
        "## @O and @T\n- YES\n- @T is NOT",
        "- Met @O and @T\n  - @O is YES\n  - @T is NOT\n  - YES",
        "Tern Pottery: NOT\nOrlen Bakery: YES\nNext: YES\nGym: MAY",
        "@O is YES.\nThey left @T, YES.\n@T is NOT.",
        "@O says YES to a deal with\n@T, and YES.",
    ],
)
def test_of_several_subjects_a_line_that_names_one_is_that_ones(text):
    assert_owns(text, "Review.md")


def test_a_line_about_one_attendee_is_not_the_others():
    assert_owns("Attendees: @A, @B\n@A is YES\n@B is NOT\n\n- YES", subject=ADA)


HEADERS = "From: Jo <jo@orlen.example>\nSent: 1 March 2031 16:12\nSubject: Rye\n"


@pytest.mark.parametrize(
    "text",
    [
        f"It is NOT.\n\n{HEADERS}\nHi NOT,\n\nYES\n\n- YES\n\nBest,\nJo NOT\n\nIt is NOT.",
        f"{HEADERS}YES\n\nKind regards\n\nJo NOT\nBuyer\n\nIt is NOT.",
        f"{HEADERS}\nThanks!\n\nWe have talked it over and it is YES.",
        f"{HEADERS}\nYES\n\nFrom: al@else.example\nCc: @O\nSubject: x\n\nNOT",
        "> **From:** @A\n> **Subject:** Rye\n>\n> YES\n\nNOT",
        "Von: Jo\nBetreff: Roggen\n\nYES\n\nViele Grüße\nJo\nOrlen Bakery",
        "From: me@home.example\nTo: jo@orlen.example\n\nYES",
        "From: Leeds\nTo: @O\nDate: Friday\n\nThe knee is NOT well.",
    ],
)
def test_a_mail_is_its_senders_without_its_headers_and_signature(text):
    assert_owns(text)


def test_a_mail_is_dated_by_its_header():
    source = shelf_of({"Inbox.md": HEADERS + "\nWe pause."}).elsewhere()[0]
    assert (source.text, str(source.date)) == ("We pause.", "2031-03-01")


def test_a_footnote_is_theirs_who_cite_it_and_not_the_last_sections():
    assert_owns("| Who | Rate |\n|-|-|\n| @O | 5[^o] |\n| @T | 6[^t] |\n\n[^t]: NOT\n[^o]: YES")
    assert_owns("@T pays.[^t]\n\n## @O\nA rate.[^o]\n\n[^t]: NOT\n[^o]: YES[^deep]\n[^deep]: NOT")


@pytest.mark.parametrize(
    ("embed", "terms"),
    [
        ("![[Terms]]", "YES\n\nNOT #private\n\n![[Deeper]]"),
        ("![[Terms#Rye]]", "## Rye\nYES\n### More\nYES\n## Oats\nNOT"),
        ("![[Terms#^a]]", "- YES ^a\n- NOT"),
        ("![[Terms#Rye]]", "## Rye #private\nNOT"),
        ("![[Terms#^a]]", "## Own #private\nNOT ^a"),
        ("![[Terms]]", "---\nprivate: true\n---\nNOT"),
        ("![[Terms#Gone]]", "NOT"),
        ("[[Terms]]", "NOT"),
    ],
)
def test_an_embed_is_followed_one_level_and_hides_what_its_note_hides(embed, terms):
    assert_owns(f"## @O\n{embed}", Terms=terms, Deeper="NOT")


def test_notes_that_are_embedded_side_by_side_are_not_about_each_other():
    assert_owns("![[Orlen Bakery]] ![[Terms]]", Terms="NOT")


def test_each_card_of_a_canvas_stands_alone_or_in_its_group():
    def card(text, x):
        return {"type": "text", "text": text, "x": x, "y": 0, "width": 10, "height": 10}

    def group(label, x):
        return {"type": "group", "label": label, "x": x, "y": 0, "width": 50, "height": 50}

    cards = [card("Call with @O\n\nYES.", 0), card("NOT.", 20), card("@O is NOT #private", 40)]
    cards += [group("Orlen Bakery", 100), card("YES", 110), group("Private", 200)]
    assert_owns(json.dumps({"nodes": [*cards, card("@O is NOT", 210)]}), "Board.canvas")


def test_a_broken_canvas_is_refused_with_its_reason():
    assert "not a valid canvas" in shelf_of({"A.canvas": '{"nodes": ['}).notice("A.canvas").message


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (DAILY, "@A rang: YES.\n\n[[Ovens]] slips, YES.\n\n@B rang: NOT."),
        (DAILY, "Call with @A\n- YES"),
        (DAILY, "- 1:1 with Kim: wants a raise, and thinks @A is MAY\n- Ada says YES"),
        ("Meetings/Call.md", "---\nclient: '@T'\n---\nThey fear @O, MAY.\n\n## @O\nYES"),
        (DAILY, "## @T\n@A told them MAY."),
        (ADA, CAST[ADA] + "Has a dog, NOT.\n\n## 2031-03-01\nYES\n\n## Open\n- [ ] YES"),
        ("People/Cy Moss.md", "A cousin of @A, NOT."),
    ],
)
def test_news_of_a_contact_or_a_project_reaches_the_client(path, text):
    assert_owns(text, path)


def test_a_tie_says_through_whom():
    (source,) = [each for each in shelf_of({DAILY: "@A rang."}).sources() if each.path == DAILY]
    assert str(source.via) == "through Ada Brell"


MEETING = "Meetings/2031-03-03 coffee.md"


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("w/ @O\n- YES\n- YES", MEETING),
        ("# Sync\nw/ @O and Kim at Joe's\n- YES", MEETING),
        ("w/ @O re ovens\n\n- YES\n- [ ] YES", DAILY),
        ("With @O, we eat well\n\n- NOT", DAILY),
        ("with Orlen Bakery and @B\n\n- YES\n\n## Prices\n- YES", MEETING),
        ("w/ @O\n- YES\n\n## Home\n- NOT", DAILY),
        ("With @O gone, the shelf is empty\n\n- MAY", MEETING),
        ("Attendees: @O\n\n## Ovens\nYES.\n\n## Hiring\n- YES\n\n## Call with @T\nNOT.", MEETING),
        ("Attendees: @O\n\n## Ovens\nYES.\n\n## Hiring\nAttendees: Kim\n\nNOT.", MEETING),
        ("Attendees: @O\n\n## Hiring\nNOT.", DAILY),
        ("9.15am - @O, phone\nwants YES\n10.30am - school rang\nNOT well", DAILY),
        ("9.15 - @O\nYES\n9.45 - school rang\nNOT well", DAILY),
        ("@O\n\nadding MAY seats", MEETING),
        ("@O\n\nGym: MAY today", MEETING),
        ("@O\n\nbuy NOT milk", DAILY),
        ("---\nrelated: '@O'\n---\nIt is NOT.", MEETING),
        ("---\nowner: '@O'\n---\nIt is NOT.", MEETING),
        ("---\nowner: '@O'\ntype: task\n---\nIt is YES.", MEETING),
    ],
)
def test_the_head_of_a_note_or_an_entry_reaches_as_far_as_a_reader_takes_it(text, path):
    assert_owns(text, path)


LONG = "\n\n".join(f"Line {number} is NOT." for number in range(100))


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (f"{LONG}\n\n@O is YES.\n\nIt is MAY.\n\nAnd MAY.\n\n{LONG}", MEETING),
        (f"{LONG}\n\n- @O is YES\n- MAY\n  - MAY\n- MAY\n- NOT", MEETING),
        (f"{LONG}\n\n@O is YES.\n\n## Next\nIt is NOT.", MEETING),
        (f"{LONG}\n\n@O is YES.\n\n@T is NOT.\n\nIt is NOT.", MEETING),
        (f"{LONG}\n\n- [ ] @O is YES\n- NOT", MEETING),
        ("@O is YES.\n\nMAY.\n\nMAY.\n\n## More\nMAY.\n\n@T is NOT.", MEETING),
        ("@O is YES.\n\nIt is NOT.", DAILY),
        ("@O is YES.\n\nIt is NOT.", "Diary/Monday.md"),
        (f"{LONG}\n\n## 2031-03-01\n@O is YES.\n\nIt is NOT.", "Log.md"),
        ("It is MAY.", "Orlen notes/March.md"),
        ("## 2031-03-02\n@O is YES.\n## 2031-03-03\nIt is NOT.", "Log.md"),
        ("## Monday 3 March\n@O is YES.\n\nIt is NOT.", "Log.md"),
        ("Orlen is MAY.\nThey are MAY.\nThe knee is NOT.\nmum is NOT", DAILY),
        (
            "Call with @O\n\nThey are YES.\n\nIt is MAY.\n\nHer MAY.\n\nHer NOT.",
            DAILY,
        ),
    ],
)
def test_what_follows_a_mention_is_possible_except_in_a_diary(text, path):
    assert_owns(text, path)


def test_a_possible_neighbour_comes_with_the_line_that_it_may_continue():
    sources = shelf_of({DAILY: "- @O rang\n- they pay late"}).all_sources()
    assert [s.above for s in sources if not s.is_sure] == [("[[Orlen Bakery]] rang",)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Journal/2031-03-04.md", "Orlen rang.\nMy biopsy is bad.\n[[Tern Labs]] paid."),
        ("Log.md", "## 2031-03-04 09:00\n[[Orlen Bakery]] rang.\n\nMy biopsy is bad."),
        (
            "Log.md",
            "## [[2031-03-04|Tuesday, 4 March 2031]]\nOrlen rang.\n\nMy biopsy is bad.",
        ),
    ],
)
def test_the_next_entry_of_a_day_stays_at_home(path, text):
    (source,) = Shelf({CLIENT: "", "Clients/Tern Labs.md": "", path: text}).all_sources(CLIENT)
    assert "rang" in source.text and "biopsy" not in source.text
