"""A call is skipped, and tasks are merged, only where the words are really the same."""

import textwrap

import pytest

from tests.model import reply
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE

NEWS = "Meetings/Kickoff.md"
TASK = "- [ ] Call [[Orlen Bakery]]"


@pytest.fixture
def summarized(make_world):
    def make(files):
        world = make_world({**BASE_VAULT, **files})
        world.model.always = lambda prompt: reply(prompt, "They bake rye bread.")
        world.run()
        world.wait(minutes=10)
        return world

    return make


@pytest.mark.parametrize(
    ("task", "is_news"),
    [
        *(
            (f"- [{box}] Call [[Orlen Bakery]]{more}", True)
            for box in "x- "
            for more in (": they left", ", left", " (left)", " => left", " [outcome:: left]")
        ),
        (f"{TASK}\n- [x] [[Orlen Bakery]] left", True),
        ("- [x] Call [[Orlen Bakery]] ✅ 2031-03-04", False),
        ("- [-] Call [[Orlen Bakery]] ^a1b2", False),
        (f"{TASK} 📅 2031-03-20 🆔 ab12cd ⛔ zz99xx", False),
        (f"{TASK} by Friday [id:: ab12cd]", False),
    ],
)
def test_any_change_to_a_tasks_words_is_news(summarized, task, is_news):
    world = summarized({DAILY: TASK})
    world.write(DAILY, task)
    assert world.run().calls[:1] == [CLIENT] * is_news
    assert not is_news or "left" in world.everything_sent()


def test_what_a_finished_task_says_can_lead_the_story(summarized):
    world = summarized({DAILY: TASK})
    world.model.always = None
    world.write(DAILY, "- [x] Call [[Orlen Bakery]], they cancelled")
    world.run()
    assert "they cancelled" in world.summary()


PHASE = "## [[Orlen Bakery]]\n### Phase {}\n- [{}] send the invoice\n"
INVOICE = "Call with [[Orlen Bakery]]\n- [ ] send the invoice\n"


@pytest.mark.parametrize(
    ("first", "later", "still_open"),
    [
        (INVOICE, "Call with the garage\n- [x] send the invoice\n", 1),
        (INVOICE, "Werkstatt\n\n- [x] send the invoice\n", 1),
        (INVOICE, "## Garage\n- [x] send the invoice\n", 1),
        (INVOICE, "Rain all day.\n\n- [x] send the invoice\n", 0),
        (INVOICE, "Meeting with [[Orlen Bakery]]\n- [x] send the invoice\n", 0),
        (PHASE.format(1, " "), PHASE.format(2, "x"), 1),
        (PHASE.format(1, " ") + PHASE.format(2, " "), PHASE.format(2, "x"), 1),
        (PHASE.format(1, " "), PHASE.format(1, "x"), 0),
        (PHASE.format("A", " "), PHASE.format("B", "x"), 1),
        (PHASE.format("I", " "), PHASE.format("II", "x"), 1),
        (PHASE.format("to 1 March", " "), PHASE.format("to 1 April", "x"), 1),
        (f"{TASK} 📅 2031-04-01", f"{TASK} 📅 2031-06-01", 2),
        (f"{TASK} by 1 April", f"{TASK} by 1 June", 2),
        (f"{TASK} by Friday", f"{TASK} by Friday", 1),
    ],
)
def test_only_true_copies_of_a_task_are_one(summarized, first, later, still_open):
    world = summarized({"Journal/2031-02-26.md": first, DAILY: later})
    assert sum(bool(s.task and s.task.open) for s in world.vault.sources(CLIENT)) == still_open


@pytest.mark.parametrize(
    ("old", "new", "is_news"),
    [
        ("united", "untied", True),
        ("mW", "MW", True),
        ("polish", "Polish", True),
        ("[[Quote A|the quote]]", "[[Quote B|the quote]]", True),
        ("[the quote](https://a.example)", "[the quote](https://b.example)", True),
        ("the quote", "[[Quote A|the quote]]", False),
        ("night shift", "[[Night Shift]]", False),
    ],
)
def test_a_small_edit_is_news_unless_it_only_makes_a_link(summarized, old, new, is_news):
    world = summarized({NEWS: f"Orlen Bakery spoke of {old} today.\n"})
    world.edit(NEWS, old, new)
    assert world.run().calls[:1] == [CLIENT] * is_news
    assert world.restart() == NOTHING


def test_an_age_out_that_turns_a_line_round_writes_nothing(make_world):
    world = make_world({**BASE_VAULT, NEWS: "Orlen Bakery owes Marta the trays.\n"})
    for line in ("Orlen Bakery owes Marta the trays.", "Marta owes Orlen Bakery the trays."):
        world.model.script.append(lambda p, line=line: reply(p, "They bake rye bread.", line))
    world.run()
    effect = world.wait(days=40)
    assert effect.calls[0] == CLIENT and effect.writes == []


@pytest.mark.parametrize(
    "title",
    [
        "Call: the renewal",
        "[Zoom] Renewal",
        '"Big" call',
        "@Ilse: hi",
        "Going public: next",
        "a\nmeeting-title: Call: a",
    ],
)
def test_a_title_that_yaml_refuses_is_read_as_it_was_meant(summarized, title):
    world = summarized({NEWS: "---\ntitle: Call\n---\n[[Orlen Bakery]] may renew.\n"})
    world.write(NEWS, f"---\ntitle: {title}\n---\n[[Orlen Bakery]] cancelled.\n")
    assert world.run().calls[0] == CLIENT and "cancelled" in world.everything_sent()


@pytest.mark.parametrize("line", ["title: Call private: true", "title: a: b\nprivate: true"])
def test_unless_a_privacy_key_is_in_doubt(summarized, line):
    world = summarized({NEWS: f"---\n{line}\n---\n[[Orlen Bakery]] cancelled.\n"})
    assert "cancelled" not in world.everything_sent()


MEETING = "---\nclient: Orlen Bakery\n---\nThey want a second oven.\n\n- [ ] Send the plan\n"


@pytest.mark.parametrize(
    "name", ["Meetings/Kickoff {}.md", "Meetings/Kickoff-{}.md", "Inbox/{}a.md"]
)
def test_copies_of_a_note_cost_no_call(summarized, name):
    world = summarized({NEWS: MEETING.replace("- [ ] Send the plan\n", "")})
    for number in range(1, 5):
        world.write(name.format(number), world.read(NEWS))
        assert world.run().calls == []


def test_nor_does_a_copy_of_the_subjects_own_note(summarized):
    world = summarized({})
    world.write("Clients/Orlen Bakery copy.md", world.read(CLIENT))
    assert world.run() == NOTHING


@pytest.mark.parametrize(
    ("line", "effect"),
    [
        ("seen: 2031-03-04T09:12:44.120Z", NOTHING),
        ("processedAt: 2031-03-04 09:12:00", NOTHING),
        ("rev: 9f8e7d6c5b4a39281706f5e4d3c2b1a0", NOTHING),
        ("ts: 1930377689878", NOTHING),
        ("next_call: 2031-03-09T10:00:00", ONE_CALL_ONE_WRITE),
        ("renewal: 2031-03-10T23:59:59", ONE_CALL_ONE_WRITE),
    ],
)
def test_a_tools_stamp_is_known_by_its_value(summarized, line, effect):
    world = summarized({NEWS: MEETING})
    world.model.always = None
    world.edit(NEWS, "client:", f"{line}\nclient:")
    assert world.run() == effect


def test_wrapping_the_lines_anew_costs_no_call(summarized):
    day = "09:15 invoices, coffee\n10:00 call w/ Orlen Bakery\nThe board votes on a second shop.\n"
    world = summarized({DAILY: day})
    sources = world.sources()
    world.write(DAILY, textwrap.fill(day, 40) + "\n")
    assert world.run() == NOTHING
    assert world.sources() != sources
    assert world.restart() == NOTHING


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "Spoke to [[Orlen Bakery]].\n\nThe retainer is cancelled.\n",
            "Spoke to [[Orlen Bakery]]. The retainer is cancelled.\n",
        ),
        (
            "- [[Orlen Bakery]] ordered trays. The gym is cancelled.\n",
            "- [[Orlen Bakery]] ordered trays.\n- The gym is cancelled.\n",
        ),
    ],
)
def test_joining_or_splitting_passages_is_news(summarized, before, after):
    world = summarized({DAILY: before})
    world.write(DAILY, after)
    assert world.run(4000).calls[:1] == [CLIENT]
