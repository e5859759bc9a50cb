"""What counts as a contact, and what is coming."""

import datetime as dt

import pytest

from notesync.model.activity import Activity
from notesync.sources.activity import activity, timeline
from notesync.sources.coming import coming
from tests.reading.shelf import TODAY, Shelf
from tests.world import CLIENT

MONDAY = dt.date(2031, 3, 3)


def last_contact(files):
    shelf = Shelf({CLIENT: "", **files})
    return activity(shelf.sources(), TODAY, shelf.subjects).last_contact


def on_monday(text):
    return last_contact({"Journal/2031-03-03.md": text.replace("@", "[[Orlen Bakery]]")})


@pytest.mark.parametrize(
    "text",
    [
        "Call with @.",
        "call w/ @ re ovens",
        "10:30 @ rang",
        "@ paid the invoice. Must thank them.",
        "@ need the logs by Thursday",
        "Call with @: need to send the quote",
        "Rang @, next call on 20 March",
        "Spoke to @ about the meeting next week",
        "Mail from @",
        "Heute @ angerufen",
        "@ will den Vertrag schicken",
        "@ hat noch Fragen",
        "Appelé @ ce matin",
        "- [x] @ anrufen",
        "@: happy with the rye",
        "Need to buy flour. Lunch with @.",
        "- [x] Call @",
        "- [x] really must call @",
        "@ said that they have not heard from the bank",
        "Went through the figures with @",
        "Call with @\n- need to send the quote",
        "Sync with @. No reply from the bank yet.",
        "- [x] Send the quote to @",
        "## Call with @\n\n- [ ] Send the quote",
    ],
)
def test_what_happened_is_a_contact(text):
    assert on_monday(text) == MONDAY


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] must call @",
        "- [-] Call @",
        "Heute @ anrufen",
        "@ anrufen wegen der Rechnung",
        "Muss @ das Angebot schicken",
        "Morgen Termin mit @",
        "Keine Antwort von @",
        "Rappeler @",
        "Il faut relancer @",
        "Hoy llamar a @",
        "Tengo que escribir a @",
        "- [x] Draft the quote for @",
        "- [x] Call @, no answer",
        "- [ ] Call with @\n  - [ ] print the prices",
        "really must call @",
        "Fine weather. I should ring Orlen Bakery.",
        "Call @ about the ovens",
        "Follow up with @",
        "Reminder: @ renewal",
        "@: need to chase",
        "Remember to thank @",
        "I'll write to @",
        "Meeting with @ tomorrow",
        "Lunch with @ on 20 March",
        "Still no reply from @.",
        "Haven’t heard from @ in ages",
        "Left a voicemail for @",
        "Called @, no answer",
        "@ portal login: sam",
        "# Weekly review\n\n## @\n\n- [ ] Send the quote",
        "Worked on the @ slides",
        "Read about @ in the paper",
        "Meeting with @ tomorrow\n- bring the prices",
        "Thinking about what to charge @",
        "## Tomorrow\n\n- @ at ten",
        "## To do\n\n- quote for @",
    ],
)
def test_a_plan_a_reminder_or_silence_is_none(text):
    assert on_monday(text) is None


@pytest.mark.parametrize(
    ("files", "day"),
    [
        ({"2031-04-01 Orlen Bakery.md": "Prices.\n"}, None),
        ({"2031-03-03 Orlen Bakery.md": "Agenda: prices.\n"}, None),
        ({"2031-03-03 Orlen Bakery.md": "Agenda: prices.\n\nThey want less rye.\n"}, MONDAY),
        ({"2031-03-03 Orlen Bakery.md": "---\nstatus: cancelled\n---\nPrices.\n"}, None),
        ({"Talk.md": "---\ndate: 2031-03-03\nclient: Orlen Bakery\n---\n"}, MONDAY),
        ({CLIENT: "---\ndate: 2031-03-03\n---\nThey bake.\n"}, None),
        ({CLIENT: "## 2031-03-03\n\nThey want less rye.\n"}, MONDAY),
        ({"Projects/Oven.md": "---\ndate: 2031-03-03\n---\nFor [[Orlen Bakery]].\n"}, None),
        ({"CRM.csv": "Company,Last Activity Date\nOrlen Bakery,2031-03-03 10:00\n"}, MONDAY),
        ({"2031-02-01.md": "- [x] Ring [[Orlen Bakery]] ✅ 2031-03-03\n"}, MONDAY),
    ],
)
def test_the_day_of_a_contact(files, day):
    assert last_contact(files) == day


def test_a_name_is_never_taken_for_a_word_of_intent():
    shelf = Shelf({"People/Will Book.md": "", "2031-03-03.md": "[[Will Book]] paid.\n"})
    assert activity(shelf.sources("People/Will Book.md"), TODAY).last_contact == MONDAY


def test_work_counts_for_a_project_and_not_for_its_client():
    project = "Projects/Oven Swap.md"
    files = {
        project: "---\nclient: Orlen Bakery\n---\n",
        "2031-03-03.md": "Worked on [[Oven Swap]]",
    }
    assert activity(Shelf(files).sources(project), TODAY, kind="project").last_contact == MONDAY
    assert last_contact(files) is None


def test_a_timeline_gives_the_same_as_reading_again_on_any_later_day():
    files = {
        CLIENT: "- [ ] Quote 📅 2031-03-04\n- [ ] Visit 📅 2031-03-07\n- [ ] Think\n- [x] Bill\n",
        "2031-03-01.md": "[[Orlen Bakery]] rang.\n",
        "2031-03-06.md": "Lunch with [[Orlen Bakery]].\n",
    }
    sources = Shelf(files).sources()
    stored = timeline(sources, TODAY)
    assert stored.on(TODAY) == Activity(dt.date(2031, 3, 1), 3, 0, TODAY)
    for day in (TODAY + dt.timedelta(days) for days in range(-1, 6)):
        assert stored.on(day) == activity(sources, day)
    assert stored.on(dt.date(2031, 3, 8)) == Activity(dt.date(2031, 3, 6), 3, 2, None)


def test_what_is_coming():
    files = {
        CLIENT: "---\nrenewal: 2031-03-09\nbirthday: 1980-03-10\nsince: 2029-03-05\n---\n"
        "- [ ] Quote 📅 2031-03-05\n- [x] Bill 📅 2031-03-05\n- [ ] Far off 📅 2031-05-01\n",
        "2031-03-03.md": "Lunch with [[Orlen Bakery]] on 7 March.\n",
        "2031-03-06 Orlen Bakery review.md": "Prices.\n\nOvens.\n",
        "Deals.csv": "Client,Stage,Next step,Next step date\n"
        "Orlen Bakery,Proposal,Show the board,2031-03-08\n"
        "Orlen Bakery,Lead,Visit on 11 March,\n"
        "Orlen Bakery,Closed Lost,Ask why,2031-03-08\n",
    }
    events = coming(Shelf(files).sources(), TODAY, days=7)
    assert [(event.day.day, event.occasion, event.what) for event in events] == [
        (5, "task", "Quote"),
        (6, "meeting", "2031-03-06 Orlen Bakery review"),
        (7, "meeting", "Lunch with [[Orlen Bakery]] on 7 March."),
        (8, "deal", "Show the board"),
        (9, "property", "renewal"),
        (10, "property", "birthday"),
        (11, "deal", "Visit on 11 March"),
    ]
