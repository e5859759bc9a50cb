"""What the user types in a block becomes a source, and the summary goes on."""

import re

import pytest

from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, WRITE_ONLY

END = "<!-- notesync:end -->"
INVOICE = "> - noted the invoice to orlen bakery is unpaid. ([[Books]])\n"
FILES = {**BASE_VAULT, "Books.md": "The invoice to [[Orlen Bakery]] is unpaid.\n"}


@pytest.fixture
def world(make_world):
    world = make_world(FILES)
    world.run()
    world.wait(minutes=10)
    return world


def below(world, path=CLIENT):
    return world.read(path).partition(END)[2]


def test_a_correction_and_later_news_are_both_in_the_note(world):
    world.edit(CLIENT, "is unpaid", "is paid")
    assert world.run(seconds=20) == NOTHING
    assert world.run().calls == [CLIENT]
    assert below(world) == (
        "\n\n2031-03-04: noted the invoice to orlen bakery is paid.\n\nThey bake rye bread.\n"
    )
    world.wait(days=1)
    world.write("Journal/2031-03-05.md", "[[Orlen Bakery]] gave notice.\n")
    world.run()
    world.ask("refresh")
    assert "gave notice" in world.summary() and "is paid" in world.summary()
    assert "unpaid" not in world.summary()
    assert world.restart() == NOTHING


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [
        (END, f"Ask Marta.\n{END}", "2031-03-04: Ask Marta."),
        (INVOICE, f"{INVOICE}> They pay **late**.\n", "2031-03-04: They pay **late**."),
        (INVOICE, f"{INVOICE}Ask [[Marta]]\n", "2031-03-04: Ask [[Marta]]"),
        (INVOICE, f"{INVOICE}> - [ ] Chase it\n", "- [ ] Chase it"),
        ("stand thus", "~~stand~~ fall", "2031-03-04: Things ~~stand~~ fall, in wording b."),
    ],
)
def test_each_line_that_is_added_or_changed_moves_below_the_block(world, old, new, moved):
    world.edit(CLIENT, old, new)
    world.run()
    assert below(world) == f"\n\n{moved}\n\nThey bake rye bread.\n"
    assert world.verdict().state == "fresh"
    assert world.run() == NOTHING


def test_a_deleted_point_stays_out_while_its_sources_stand(world):
    world.edit(CLIENT, INVOICE, "")
    assert world.run() == WRITE_ONLY
    assert below(world) == "\n\nThey bake rye bread.\n"
    assert world.restart() == NOTHING
    world.ask("refresh")
    assert "invoice" not in world.summary()
    world.edit("Books.md", "unpaid", "overdue")
    world.run()
    assert "invoice" in world.summary()


def test_a_correction_reaches_the_digest_in_logseq_and_keeps_crlf(make_world):
    page = "pages/Orlen Bakery.md"
    files = {"logseq/config.edn": "{}", page: "type:: client\r\n\r\n- Rye\r\n", DAILY: FILES[DAILY]}
    world = make_world(files, account="")
    world.run()
    world.edit(page, "  <!-- notesync:end", "  They cancelled the pilot.\r\n  <!-- notesync:end")
    world.run()
    assert below(world, page) == "\r\n- 2031-03-04: They cancelled the pilot.\r\n- Rye\r\n"
    assert not re.search("[^\r]\n", world.read(page))
    assert world.verdict(page).state == "fresh"


def test_an_edit_of_a_text_that_is_not_on_record_is_held(world):
    world.edit(CLIENT, "is unpaid", "is paid")
    world.lose_state()
    world.tick_task()
    assert world.run() == NOTHING
    assert "notesync refresh" in world.verdict().reason
