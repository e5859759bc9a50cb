"""The company read, the morning brief and the weekly review."""

import datetime as dt

import pytest

from notesync.health.audit import audit
from notesync.notes.block import lines_of
from tests.model import is_review, subject_of
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, Effect

COMPANY = '[kinds.company]\nnote = "Company.md"\n'
BRIEF = '[kinds.brief]\nnote = "Brief.md"\nat = "07:00"\n'
WEEKLY = '[kinds.weekly]\nnote = "Weekly.md"\nat = "fri 16:00"\n'
OTHER = "Clients/Tern Pottery.md"
FILES = {
    **BASE_VAULT,
    OTHER: "---\nstatus: active\n---\nThey make bowls.\n",
    "Pipeline.csv": "Client,Stage\nOrlen Bakery,Proposal\n",
}


def drafts(world, title):
    return [p for p in world.model.prompts if subject_of(p) == title and not is_review(p)]


def at(world, time):
    world.now = dt.datetime.fromisoformat(time).timestamp()
    return world.run(seconds=30)


def test_the_company_read_is_made_after_its_children(make_world):
    world = make_world(FILES, settings=COMPANY)
    assert world.run(seconds=300).calls == [CLIENT, OTHER, "Company.md"]
    assert len(world.model.reviews) == 3
    assert sorted(source.type for source in world.why("Company.md").sources) == [
        "row",
        "summary",
        "summary",
    ]
    assert world.restart() == NOTHING
    world.lose_state()
    assert world.run(seconds=300) == NOTHING


def test_a_child_that_was_checked_and_did_not_change_costs_the_company_nothing(make_world):
    world = make_world(FILES, settings=COMPANY)
    world.run(seconds=300)
    assert world.wait(days=8) == Effect([CLIENT, OTHER], [])


def test_a_run_of_changes_to_children_is_one_call(make_world):
    world = make_world(FILES, settings=COMPANY)
    world.run(seconds=300)
    for path in (CLIENT, OTHER, CLIENT):
        world.append(path, f"\nMore news at {world.now}.\n")
        world.run(seconds=45)
    world.run(seconds=300)
    assert len(drafts(world, "Company")) == 2


def test_the_company_read_does_not_wait_for_a_stuck_child_and_says_so(make_world):
    world = make_world(FILES, settings=COMPANY)
    world.run(seconds=300)
    world.model.always = lambda prompt: "no" if subject_of(prompt) == "Orlen Bakery" else None
    world.tick_task()
    world.append(OTHER, "\nThey want mugs.\n")
    assert "Company.md" in world.run(seconds=1200).writes
    assert 'stale="yes"' in drafts(world, "Company")[-1].user


def test_a_brief_has_what_is_due_what_moved_and_who_is_quiet(make_world):
    files = {
        **FILES,
        "Journal/2031-02-01.md": "Showed glazes to [[Tern Pottery]].\n",
        "Tasks.md": "- [ ] Pay the rent 📅 2031-03-01\n- [ ] Book a van 📅 2031-03-05\n",
    }
    world = make_world(files, settings=BRIEF, account="")
    world.run()
    world.edit("Pipeline.csv", "Proposal", "Won")
    assert "Brief.md" not in world.run().calls
    assert "Brief.md" not in at(world, "2031-03-05 06:59").calls
    assert at(world, "2031-03-05 07:00") == Effect(["Brief.md"], ["Brief.md"])
    brief = world.summary("Brief.md")
    assert "Overdue: Pay the rent" in brief
    assert "Due today: Book a van" in brief
    assert "from Proposal" in brief
    assert "Gone quiet: Tern Pottery since 2031-02-01" in brief
    assert world.restart() == NOTHING


def test_with_the_same_sources_a_brief_gets_the_new_date_with_no_call(make_world):
    world = make_world({"Tasks.md": "- [ ] Pay the rent 📅 2031-03-01\n"}, settings=BRIEF)
    world.run()
    for _ in range(5):
        assert world.wait(days=1) == Effect([], ["Brief.md"])
    assert "**2031-03-09: " in world.summary("Brief.md")


def test_runs_missed_in_sleep_happen_once(make_world):
    world = make_world(FILES, settings=BRIEF + WEEKLY, account="")
    world.run()
    world.tick_task()
    world.run()
    world.stop()
    calls = world.wait(days=5).calls
    assert (calls.count("Brief.md"), calls.count("Weekly.md")) == (1, 1)
    assert "Finished: Send quote" in world.summary("Weekly.md")
    assert world.run() == NOTHING


@pytest.mark.parametrize("day", ["2031-03-30", "2031-10-26"])
@pytest.mark.parametrize("time", ["07:00", "02:30"])
def test_a_brief_runs_once_on_the_day_the_clocks_change(make_world, day, time):
    eve = dt.date.fromisoformat(day) - dt.timedelta(1)
    settings = f'[kinds.brief]\nnote = "Briefs/{{date}}.md"\nat = "{time}"\n'
    files = {"Tasks.md": f"- [ ] Pay the rent 📅 {day}\n- [ ] Book a van 📅 {eve}\n"}
    world = make_world(files, settings=settings, account="", start=f"{eve} 22:00")
    world.run()
    ran = []
    for _ in range(24):
        world.now += 1800
        ran += [(path, dt.datetime.fromtimestamp(world.now)) for path in world.run(0).writes]
    ((path, when),) = ran
    assert path == f"Briefs/{day}.md"
    assert time <= f"{when:%H:%M}" < ("07:30" if time == "07:00" else "04:00")
    assert "Due today: Book a van" in world.summary(f"Briefs/{eve}.md")


def test_a_dated_brief_with_the_same_sources_is_written_with_no_call(make_world):
    settings = '[kinds.brief]\nnote = "Briefs/{date}.md"\n'
    world = make_world({"Tasks.md": "- [ ] Pay the rent 📅 2031-03-01\n"}, settings=settings)
    world.run()
    for day in range(5, 9):
        assert world.wait(days=1) == Effect([], [f"Briefs/2031-03-0{day}.md"])


def test_a_weekly_review_has_what_was_finished_what_moved_and_what_stalled(make_world):
    files = {**FILES, "Tasks.md": "- [ ] Mend the van 📅 2031-02-01\n"}
    world = make_world(files, settings=WEEKLY, account="")
    world.run()
    world.tick_task()
    world.edit("Pipeline.csv", "Proposal", "Won")
    assert "Weekly.md" not in at(world, "2031-03-07 15:00").calls
    assert "Weekly.md" in at(world, "2031-03-07 16:00").calls
    review = world.summary("Weekly.md")
    assert all(part in review for part in ("Finished: Send quote", "Won", "Stalled: Mend the van"))


def test_the_users_own_text_in_a_named_note_stays_and_is_no_source(make_world):
    world = make_world({**FILES, "Company.md": "# Us\n\nOur motto.\n"}, settings=COMPANY)
    world.run(seconds=300)
    assert world.read("Company.md").endswith("-->\n\nOur motto.\n")
    world.append("Company.md", "More of it.\n")
    assert world.run(seconds=300) == NOTHING
    assert DAILY not in world.summary("Company.md")


def test_a_kind_can_be_removed_while_its_note_is_missing(make_world):
    world = make_world({}, settings=COMPANY + BRIEF)
    world.run(seconds=300)
    world.stop()
    for note in world.root.glob("*.md"):
        note.unlink()
    world.vault.look()
    world.stop()
    world.write("notesync.toml", "")
    assert world.run() == NOTHING
    assert world.status().subjects == []


def test_an_empty_note_that_is_deleted_comes_back(make_world):
    world = make_world({}, settings=WEEKLY)
    world.run(seconds=300)
    world.delete("Weekly.md")
    assert world.run(seconds=300) == Effect([], ["Weekly.md"])


MESSY = {
    CLIENT: "---\nstatus: active\ntype: client\nrate: 4500\nrenewal: 2031-03-05\n---\n",
    OTHER: "---\nstatus: active\n---\nThey make bowls.\n",
    "Clients/Vole Cycles.md": "---\nstatus: churned\nrenewal: 2031-03-06\n---\n",
    "Clients/Quill Press.md": "A printer.\n",
    "Meetings/Price talk.md": "---\ndate: 2031-03-05\nclient: Orlen Bakery\n---\n- Bring figures\n",
    "Meetings/Summer plans.md": "---\ndate: 2031-06-05\nclient: Tern Pottery\n---\n- Glazes\n",
    "Mail/Ovens.md": (
        "---\ndate: 2031-03-03\nclient: Orlen Bakery\n---\nFrom: Ilse <ilse@example.com>\n"
        "To: me@example.com\nSubject: Ovens\n\nHello Sam,\n\nWe are unhappy with the late vans.\n\n"
        "Kind regards,\nIlse Varga\nHead of Ovens\n"
    ),
    "Journal/2031-02-01.md": "Showed glazes to [[Tern Pottery]].\n",
    "Journal/2031-03-03.md": (
        "- [ ] must call [[Tern Pottery]]\n- [ ] Return the keys to [[Vole Cycles]] 📅 2031-03-01\n"
        "- [ ] Book a van 📅 2031-03-07\n- [ ] File the taxes 📅 2031-03-20\n"
    ),
    "Pipeline.csv": (
        "Client,Stage,Next step,Next step date\nHazel Farm,Lead,Send the deck,2031-03-06\n"
        "Reed Dental,Proposal,Ask for a budget,\nMoss Inn,Lost,Forget it,2031-03-06\n"
    ),
}
NOT_FOR_A_BRIEF = ("4500", "Subject:", "regards", "Head of", "keys", "Vole", "taxes", "Moss")


def test_a_brief_looks_a_week_ahead_and_names_who_is_quiet(make_world):
    world = make_world(MESSY, settings=BRIEF, account="")
    world.run()
    assert lines_of(world.vault.store.subjects["Brief.md"].block.body)[1:] == [
        "Wed 2031-03-05: Orlen Bakery – Renewal.",
        "Wed 2031-03-05: Orlen Bakery – Price talk.",
        "Thu 2031-03-06: Hazel Farm – Send the deck.",
        "Fri 2031-03-07: Book a van.",
        "2031-03-03: Orlen Bakery – We are unhappy with the late vans.",
        "New: must call Tern Pottery.",
        "Next steps: Reed Dental – Ask for a budget.",
        "Gone quiet: Tern Pottery since 2031-02-01; Quill Press (no contact on record).",
    ]
    assert audit(world.vault).summaries.ungrounded == []


def test_a_next_step_whose_day_has_passed_is_overdue(make_world):
    rows = "Client,Stage,Next step,Next step date\nHazel Farm,Lead,Send the deck,2031-02-06\n"
    world = make_world({"Pipeline.csv": rows}, settings=BRIEF, account="")
    world.run()
    said = lines_of(world.vault.store.subjects["Brief.md"].block.body)
    assert said == ["2031-03-04: 1 overdue.", "Overdue: Hazel Farm – Send the deck."]
    assert audit(world.vault).summaries.ungrounded == []


def test_a_model_is_sent_the_week_ahead_and_none_of_the_clutter(make_world):
    world = make_world(MESSY, settings=BRIEF)
    world.run()
    sent = drafts(world, "Brief")[-1].user
    assert sent.count('flag="coming on 2031-03-05"') == 2
    assert "No contact with Quill Press" in sent
    assert [clutter for clutter in NOT_FOR_A_BRIEF if clutter in sent] == []


def test_a_crowded_brief_still_has_the_meeting_the_news_and_who_is_quiet(make_world):
    chores = "".join(f"- [ ] Chore {n} 📅 2031-03-0{n % 5 + 1}\n" for n in range(60))
    world = make_world({**MESSY, "Chores.md": chores}, settings=BRIEF, account="")
    world.run()
    brief = world.summary("Brief.md")
    wanted = ("Overdue", "Due today", "Price talk", "Renewal", "Also: ", "unhappy", "Gone quiet")
    assert [part for part in wanted if part not in brief] == []


def test_a_task_that_is_rolled_over_is_new_only_once(make_world):
    world = make_world(FILES, settings=BRIEF, account="")
    world.run()
    assert "Send quote" in world.summary("Brief.md")
    world.write("Journal/2031-03-05.md", "- [ ] Send quote to [[Orlen Bakery]]\n")
    at(world, "2031-03-05 07:00")
    assert "Send quote" not in world.summary("Brief.md")


def test_a_task_under_a_lead_in_names_its_client_in_the_brief(make_world):
    day = "Call with [[Marlow Dental]]\n- [ ] send the quote 📅 2031-03-01\n"
    files = {"Clients/Marlow Dental.md": "Dentists.\n", "Journal/2031-02-20.md": day}
    world = make_world(files, account="", settings='[kinds.brief]\nnote = "Brief.md"\n')
    world.run(400)
    assert world.summary("Brief.md").count("send the quote") == 1
    assert "Marlow Dental – send the quote" in world.summary("Brief.md")
