"""`list` and `prep`."""

import datetime as dt
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from notesync.errors import UsageError
from notesync.report.listing import listing
from notesync.report.locate import locate_by_name
from notesync.report.prep import prep
from notesync.report.text.listing import listing_lines
from notesync.report.text.prep import prep_lines
from notesync.sources.task_owners import SOMEONE, Owners
from notesync.store.index import Sources
from tests.reading.shelf import sources_in
from tests.world import CLIENT, NOTHING

MARTA, CALL, DEALS = "People/Marta Voss.md", "Journal/2031-02-27.md", "Pipeline.csv"
FILES = {
    CLIENT: "---\nstatus: active\nrenewal: 2031-04-01\n---\nThey bake rye bread.\n",
    MARTA: '---\ncompany: "[[Orlen Bakery]]"\nrole: Owner\n---\nUp at three.\n',
    "Clients/Vole Cycles.md": "A lead.\n",
    CALL: "## Call with [[Orlen Bakery]]\n- they want a second oven, and vote on 20 March\n"
    "- [ ] Send the quote 📅 2031-03-04\n- [ ] Marta to measure the wall 📅 2031-03-10\n"
    "- [ ] Draw the plan\n",
    "Meetings/2031-03-12 Orlen Bakery tasting.md": "Agenda: rye.\n",
    DEALS: "Client,Deal,Stage,Value\nOrlen Bakery,Second oven,Proposal,$900\n",
}


@pytest.fixture
def world(make_world):
    world = make_world(FILES)
    world.run()
    return world


def titles(world, **options):
    return [subject.title for subject in listing(world.vault, **options).subjects]


def test_list_gives_the_fixed_fields_before_a_first_run(make_world):
    world = make_world(FILES)
    world.vault.look()
    assert msgspec.to_builtins(listing(world.vault))["subjects"][0] == {
        "path": CLIENT,
        "kind": "client",
        "status": "active",
        "last_contact": "2031-02-27",
        "open_tasks": 3,
        "overdue_tasks": 0,
        "next_due": "2031-03-04",
        "title": "Orlen Bakery",
        "next_date": "2031-03-04",
    }


def test_list_follows_the_calendar_and_reads_no_source(world, monkeypatch):
    world.now += dt.timedelta(days=1).total_seconds()
    monkeypatch.delattr(Sources, "of")
    client = listing(world.vault).subjects[0]
    assert (client.overdue_tasks, client.next_due) == (1, dt.date(2031, 3, 10))


def test_whoever_was_never_contacted_is_quiet_and_comes_first(world):
    assert titles(world, kind="clients", quiet=5) == ["Vole Cycles", "Orlen Bakery"]
    assert titles(world, kind="client", quiet=6) == ["Vole Cycles"]
    assert titles(world, kind="People") == ["Marta Voss"]
    with pytest.raises(UsageError, match="The kinds are: client, project, person"):
        titles(world, kind="supplier")


def test_the_table_fits_80_columns(world):
    world.write(f"Clients/{'Long name ' * 12}Ltd.md", f"---\nstatus: {'very ' * 9}new\n---\n")
    world.run()
    lines = [line.text for line in listing_lines(listing(world.vault), None)]
    assert max(map(len, lines)) < 80
    assert " ".join(lines[2].split()) == "Orlen Bakery client active 5 days ago 3 - Tue 4 Mar"


def test_prep_has_each_part_with_its_place_and_makes_no_call(world):
    world.edit(DEALS, "Proposal", "Negotiation")
    world.edit(CALL, "[ ] Draw the plan", "[x] Draw the plan ✅ 2031-03-03")
    world.vault.look()
    found = prep(world.vault, CLIENT)

    def places(items):
        return [(item.text, item.path, item.line) for item in items]

    deal = ("Second oven, Negotiation, $900", DEALS, 2)
    assert (bool(found.summary), found.current) == (True, False)
    assert found.last_contact == dt.date(2031, 2, 27)
    assert "second oven" in " ".join(item.text for item in found.last_contact_notes)
    assert places(found.since) == [deal, ("Done: Draw the plan", CALL, 5)]
    assert places(found.you_owe) == [("Send the quote", CALL, 3)]
    assert places(found.they_owe) == [("Marta to measure the wall", CALL, 4)]
    assert places(found.deals) == places(prep(world.vault, MARTA).deals) == [deal]
    assert [(person.name, person.role) for person in found.people] == [("Marta Voss", "Owner")]
    assert [f"{item.date:%d %b}" for item in found.coming] == ["12 Mar", "20 Mar", "01 Apr"]
    world.run()
    assert prep(world.vault, CLIENT).current
    assert world.run() == NOTHING


def test_prep_fits_one_screen_unless_all_is_asked_for(world):
    tasks = (f"- [ ] {who} job {n} {'word ' * 40}\n" for who in ("Do", "Marta:") for n in range(60))
    world.append(CLIENT, "\n" + "".join(tasks))
    world.run()
    found = prep(world.vault, CLIENT)
    lines = [line.text for line in prep_lines(found, everything=False)]
    assert len(lines) <= 38
    assert max(map(len, lines)) < 80
    assert sum("more (--all)" in line for line in lines) >= 2
    assert sum(" job " in line.text for line in prep_lines(found, everything=True)) >= 120


def test_prep_takes_a_part_of_a_name_that_only_one_subject_has(world):
    assert locate_by_name(world.vault, Path("marta")) == MARTA
    world.write("People/Marta Lind.md", "New.\n")
    world.run()
    with pytest.raises(UsageError, match=f"Did you mean People/Marta Lind.md, {MARTA}"):
        locate_by_name(world.vault, Path("marta"))


@pytest.mark.parametrize(
    ("task", "owner"),
    [
        ("Ann: send the figures", "Ann"),
        ("**Ann:** send the figures", "Ann"),
        ("[[Ann Lee]] to send the figures", "Ann Lee"),
        ("ann to send the figures", "ann"),
        ("Send the figures @ann", "ann"),
        ("AL: sign", "AL"),
        ("MH: sign", None),
        ("Legal to review", "Legal"),
        ("Mark will sign", "Mark"),
        ("Ingrid to sign", "Ingrid"),
        ("Orlen Bakery to sign", "Orlen Bakery"),
        ("Waiting for the figures", SOMEONE),
        ("Sam to send the figures", None),
        ("@me send the figures", None),
        ("Send the figures to @ann", None),
        ("Write to ann@example.org", None),
        ("Talk to Ann", None),
        ("Invoice to send", None),
        ("Samples to the lab", None),
        ("Orlen Bakery: send the quote", None),
        ("Urgent: send the quote", None),
        ("Buy stamps @errands", None),
    ],
)
def test_who_owes_a_task(task, owner):
    (source,) = sources_in(f"## [[Orlen Bakery]]\n\n- [ ] {task}\n")
    owners = Owners(
        "Sam Reed", people=["Ann Lee", "Mark Hall"], others=["Orlen Bakery"], involved=["Ann Lee"]
    )
    assert owners.of(source) == owner


def test_list_and_prep_load_neither_typer_nor_a_parser(make_world):
    world = make_world(FILES, account="", start=str(dt.datetime.now()))
    world.run()
    world.stop()
    script = (
        "import sys; from notesync.cli import main\n"
        "for sys.argv[1:] in (['list', '--quiet', '9'], ['prep', 'Orlen Bakery']): main()\n"
        "print({'typer', 'yaml', 'notesync.notes.markdown'} & {*sys.modules})"
    )
    said = subprocess.check_output([sys.executable, "-c", script], cwd=world.root, text=True)
    assert "You owe" in said
    assert said.endswith("set()\n")
