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
    assert world.run().calls[0] == CLIENT
    assert below(world) == ("\n\n2031-03-04: … paid\n\nThey bake rye bread.\n")
    assert "✎ 2031-03-04: noted the invoice to orlen bakery is paid. ([[Books]])" in world.summary()
    assert "orlen bakery is paid" in world.model.prompts[-1].user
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
        ("stand thus", "~~stand~~ fall", "2031-03-04: … fall"),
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


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (
            "> - Signed ([contract](https://example.com/c))\n",
            "Signed ([contract](https://example.com/c))",
        ),
        ("> - Ask them ([[Marta]]) first\n", "Ask them ([[Marta]]) first"),
        ("> - **Paid** on Monday by **Marta**\n", "**Paid** on Monday by **Marta**"),
        ("> 15. März ist der Termin\n", ": 15. März ist der Termin"),
        ("\n```\nif due:\n\n    pay()\n```\n", "> ```\n> if due:\n>\n>     pay()\n> ```"),
        ("> | a | b |\n> |---|---|\n> | 1 | 2 |\n", "> | a | b |\n> |---|---|\n> | 1 | 2 |"),
    ],
)
def test_every_byte_of_it_moves(world, typed, kept):
    world.edit(CLIENT, INVOICE, INVOICE + typed)
    world.run()
    assert kept in below(world)
    assert world.verdict().state == "fresh"


def test_so_does_a_link_that_was_added_to_a_point(world):
    world.edit(CLIENT, "[[Books]])", "[[Books]], [[Reminder 2]])")
    world.run()
    assert "[[Reminder 2]]" in below(world)


@pytest.mark.parametrize(
    "typed",
    [
        "> - Call with Ilse #private\n>   - she is unwell\n",
        "> - Private: she is unwell\n",
        "> - she is unwell ([[private]])\n",
        "\n## Private\nshe is unwell\n",
        "\n> [!private]\n> - she is unwell\n",
        "\n[//]: # (she is unwell)\n",
        "\n%%\nshe is unwell\n\nand more\n%%\n",
    ],
)
def test_a_private_correction_stays_private_and_hides_nothing_else(world, typed):
    world.edit(CLIENT, INVOICE, INVOICE + typed)
    world.run()
    assert "unwell" in below(world) and "unwell" not in world.everything_sent()
    assert "They bake rye bread." in world.sources()


def test_it_does_not_split_a_private_callout_that_holds_the_block(world):
    block = re.search(f"<!-- notesync:start.*{END}\n", world.read(CLIENT), re.S)[0]
    inside = "".join(f"> {row}" for row in block.splitlines(keepends=True))
    world.edit(CLIENT, block, f"\n> [!private]\n{inside}> She is unwell.\n")
    world.run()
    world.edit(CLIENT, "is unpaid", "is paid")
    world.run()
    assert "… paid" in below(world) and "unwell" not in world.everything_sent()


def test_in_logseq_it_adopts_no_child_of_the_block(make_world):
    world = make_world({**FILES, "logseq/config.edn": "{}", CLIENT: "- Rye\n"})
    world.run()
    world.edit(CLIENT, END, f"{END}\n\t- my child")
    world.edit(CLIENT, "is unpaid", "is paid")
    world.run()
    assert below(world).startswith("\n\t- my child\n- 2031-03-04: … paid")


@pytest.mark.parametrize(
    ("old", "new"), [("> **Things", "> Ring Marta.\n> **Things"), ("is unpaid", "is\n>   unpaid")]
)
def test_no_line_of_ours_is_taken_for_the_users(world, old, new):
    world.edit(CLIENT, old, new)
    world.edit(CLIENT, END, f"Ask Ilse.\n{END}")
    world.run()
    assert "Things" not in below(world) and "unpaid" not in below(world)


def test_a_deleted_point_does_not_come_back_with_an_earlier_summary(world):
    world.write("Tea.md", "[[Orlen Bakery]] likes tea.\n")
    world.run()
    world.edit(CLIENT, INVOICE, "")
    world.run()
    world.delete("Tea.md")
    world.run()
    assert "invoice" not in world.summary() and world.verdict().state == "fresh"


def test_a_point_deleted_from_a_block_that_was_only_found_stays_out_too(world):
    world.lose_state()
    world.run()
    world.edit(CLIENT, INVOICE, "")
    world.run()
    world.ask("refresh")
    assert "invoice" not in world.summary()
    world.edit("Books.md", "is unpaid", "is still unpaid")
    world.run()
    assert "invoice" in world.summary()
