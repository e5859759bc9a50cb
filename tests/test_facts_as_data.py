"""One fact gives one answer, however it is spelled and wherever it is asked for."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notesync.health.self_check import check
from notesync.mcp.disclosure import Disclosure
from notesync.report.page import gather
from notesync.sources.clues import Clues
from notesync.sources.near_words import NearWords
from notesync.summarize.providers import CallError
from tests.reading.shelf import Shelf, beside_client
from tests.world import CLIENT, DAILY

NAME = "Müller Bau"
SPELLINGS = [
    lambda letter: letter,
    lambda letter: letter.upper(),
    lambda letter: f"\\x{ord(letter):02X}",
    lambda letter: f"\\u{ord(letter):04x}",
    lambda letter: f"\\U{ord(letter):08x}",
    lambda letter: f"\\\n  {letter}" if letter != " " else letter,
]


@given(st.lists(st.sampled_from(SPELLINGS), min_size=len(NAME), max_size=len(NAME)))
def test_the_quick_look_for_a_new_name_never_hides_an_escaped_one(spellings):
    name = "".join(spell(letter) for spell, letter in zip(spellings, NAME, strict=True))
    meeting, client = f'---\nclient: "{name}"\n---\nThey signed.\n', f"Clients/{NAME}.md"
    assert Shelf({client: "", "Meeting.md": meeting}).elsewhere(client)
    assert Clues([NAME], NearWords([])).are_in(meeting.encode())


def test_a_new_subject_gets_a_meeting_that_escapes_its_name(make_world):
    world = make_world({"Meeting.md": '---\nclient: "M\\xFCller"\n---\nThey signed.\n'})
    world.run()
    world.write("Clients/Müller.md", "Builders.\n")
    world.run()
    assert "They signed." in world.sources("Clients/Müller.md")


def test_the_page_and_the_self_check_agree_on_a_source_that_changes_hourly(world):
    for hour in range(48):
        world.write("Log.md", f"[[Orlen Bakery]] sold {hour + 100} loaves.\n")
        world.wait(hours=1)
    assert gather(world.vault).suspects.total == 1
    assert CLIENT in check(world.vault).findings[0].message


def test_a_roll_up_counts_overdue_tasks_and_not_the_word(make_world):
    files = {CLIENT: "---\nrole: collects overdue invoices\n---\nAn agency for late payers.\n"}
    world = make_world(files, account="", settings='[kinds.company]\nnote = "Company.md"\n')
    world.run(400)
    assert "with overdue tasks" not in world.summary("Company.md")
    world.write(DAILY, "- [ ] Ring [[Orlen Bakery]] 📅 2031-03-01\n")
    world.run(400)
    assert "1 with overdue tasks" in world.summary("Company.md")


def test_mcp_gives_the_cause_of_the_verdict(world):
    world.model.script.append(CallError("Slow."))
    world.append(DAILY, "\n[[Orlen Bakery]] gave notice.\n")
    world.run(40)
    assert Disclosure(world.vault).why(CLIENT).reason == "the last call failed"
    world.vault.inbox.set_paused(True)
    assert Disclosure(world.vault).why(CLIENT).reason.startswith("notesync is paused")


@pytest.mark.parametrize("word", ["public", "private"])
@pytest.mark.parametrize(("whose", "warns"), [("[[Orlen Bakery]]", True), ("the vet", False)])
def test_a_doubtful_due_date_is_told_of_only_in_a_source(word, whose, warns):
    text = f"[[Orlen Bakery]] is a {word} company.\n\n- [ ] Ring {whose}, due 03/04/2031\n"
    assert bool(beside_client(text).notice()) == warns
