"""Whatever the user does to a note, and however it is written, its text survives."""

import os
import re
import stat

import pytest

from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE, Effect

START, END = "<!-- notesync:start", "<!-- notesync:end -->"
BLOCK = re.compile(f"{START}.*?{END}(?:\r?\n)?", re.S)
LOGSEQ = {"logseq/config.edn": "{}", DAILY: BASE_VAULT[DAILY]}


def block_in(world):
    return BLOCK.search(world.read(CLIENT))[0]


def outside(world, path=CLIENT):
    return BLOCK.sub("", world.read(path))


def test_a_formatted_block_is_left_alone_until_a_source_changes(world):
    old = block_in(world)
    new = old.replace("<!-- notesync:", "<!--  notesync: ").replace(" -->\n", "-->\n\n", 1)
    new = new.replace("> - ", ">\n> *   ").replace("**", "__").replace(" stand ", "\n> stand ")
    world.edit(CLIENT, old, new)
    assert world.run() == NOTHING
    assert world.restart() == NOTHING

    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE
    assert outside(world) == BASE_VAULT[CLIENT]


def test_a_line_added_during_a_call_survives(world):
    world.model.script.append(lambda _: world.append(CLIENT, "\nThey want seeds.\n"))
    world.tick_task()
    world.run()
    assert outside(world) == BASE_VAULT[CLIENT] + "\nThey want seeds.\n"
    assert "seeds" in world.summary()


@pytest.mark.parametrize("event_arrives", [True, False])
def test_a_note_deleted_during_a_call_is_not_recreated(world, event_arrives):
    delete = world.delete if event_arrives else lambda path: (world.root / path).unlink()
    world.model.script.append(lambda _: delete(CLIENT))
    world.tick_task()
    world.run()
    assert world.restart() == NOTHING
    assert not (world.root / CLIENT).exists()


def test_a_note_moved_during_a_call_is_written_where_it_went(world):
    moved = "Customers/Orlen Bakery.md"
    world.model.script.append(lambda _: world.rename(CLIENT, moved))
    world.tick_task()
    world.run()
    assert not (world.root / CLIENT).exists()
    assert outside(world, moved) == BASE_VAULT[CLIENT]
    assert "Send quote" not in world.summary(moved)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        (END, "My own line.", 6),
        (START, f"{END}\n{START}", 6),
        (START, f"{START} -->\nMine.\n{END}\n{START}", 9),
        (END, f"{END} My own words.", 6),
    ],
)
def test_a_note_with_ambiguous_markers_is_held_and_untouched(world, old, new, line):
    world.edit(CLIENT, old, new)
    before = world.read(CLIENT)
    world.tick_task()
    assert world.run() == world.restart() == NOTHING
    assert world.read(CLIENT) == before
    assert world.verdict().state == "held"
    assert f"line {line}" in world.verdict().reason


@pytest.mark.parametrize("quoted", [f"```\n{START} -->\nMine\n{END}\n```\n", f"Use `{END}`.\n"])
def test_markers_in_code_are_plain_text(make_world, quoted):
    world = make_world({**BASE_VAULT, CLIENT: f"# Orlen Bakery\n\n{quoted}"})
    assert world.run() == ONE_CALL_ONE_WRITE
    assert world.read(CLIENT).endswith(f"{END}\n\n{quoted}")


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ('---\n# why\ncode: "007"\nactive: yes\nsince: 2029-06-01\n---\n', "Rye.\n"),
        ("", "Rye.\n"),
        ("---\n---\n", "Rye.\n"),
        ("\n---\nstatus: active\n---\n", "Rye.\n"),
        ("---\nSome words.\n\n---\n", "Rye.\n"),
        ("---\n", "Rye.\n"),
        ("\ufeff---\r\nstatus: active\r\n---\r\n# Orlen\r\n", "\r\nRye."),
        ("Orlen\n=====\n", "Rye.\n"),
        ("# Orlen\n\nstatus:: active\n", "\nRye.\n"),
        ("# Orlen\n", "status:: active\nand rye.\n"),
        ("# Orlen\n", "status:: active\n---\n"),
        ("", "- Rye\n===\n"),
        ("", "```\n===\n```\nRye.\n"),
        ("", "# Orlen %% a comment\nthat goes on %%\nRye.\n"),
    ],
)
def test_the_block_goes_after_the_properties_and_title_and_splits_nothing(make_world, above, below):
    world = make_world({**BASE_VAULT, CLIENT: above + below})
    assert world.run() == ONE_CALL_ONE_WRITE
    world.append(DAILY, "\n[[Orlen Bakery]] wants spelt rolls.\n")
    assert world.run() == ONE_CALL_ONE_WRITE
    assert BLOCK.split(world.read(CLIENT)) == [above, below]


def test_a_bom_crlf_and_the_lack_of_a_final_newline_are_kept(make_world):
    text = "\ufeff---\r\ntype: client\r\n---\r\n# Orlen Bakery"
    world = make_world({"Orlen Bakery.md": text, DAILY: BASE_VAULT[DAILY]})
    world.run()
    written = world.read("Orlen Bakery.md")
    assert written.startswith(f"{text}\r\n{START}")
    assert written.endswith(END)
    assert written.count("\n") == written.count("\r\n")


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="no extended attributes")
def test_the_note_stays_the_same_file_with_its_mode_links_and_attributes(world, tmp_path):
    file, link = world.root / CLIENT, tmp_path / "link.md"
    file.chmod(0o664)
    os.link(file, link)
    os.setxattr(file, "user.colour", b"red")
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE
    assert file.samefile(link)  # the creation date belongs to the inode
    assert stat.S_IMODE(file.stat().st_mode) == 0o664
    assert os.getxattr(file, "user.colour") == b"red"


def test_a_note_that_stops_being_a_subject_stays_as_it_is(world):
    world.edit(CLIENT, "status: active", "notesync: false")
    before = world.read(CLIENT)
    world.tick_task()
    assert world.run() == world.restart() == NOTHING
    assert world.read(CLIENT) == before


@pytest.mark.parametrize("lead", ["", "> "])
def test_a_moved_block_stays_where_the_user_put_it(world, lead):
    moved = "".join(lead + line for line in block_in(world).splitlines(keepends=True))
    world.write(CLIENT, f"{outside(world)}\n{moved}")
    assert world.run() == NOTHING
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE
    above, _, below = world.read(CLIENT).partition(f"\n{lead}{START}")
    assert above == BASE_VAULT[CLIENT]
    assert all(line.startswith(lead) for line in below.splitlines()[1:])


def test_empty_markers_choose_the_place_of_the_first_block(make_world):
    world = make_world({**BASE_VAULT, CLIENT: f"Rye.\n{START} -->\n{END}\nSpelt.\n"})
    assert world.run() == ONE_CALL_ONE_WRITE
    assert BLOCK.split(world.read(CLIENT)) == ["Rye.\n", "Spelt.\n"]


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("type:: client\n\n", "- Rye\n\t- and spelt"),
        ("- type:: client\n  status:: active\n\t- a child of the properties\n", "- Rye\n"),
        ("type:: client\nWords that belong to no bullet.\n", "- Rye\n"),
    ],
)
def test_in_logseq_the_block_is_one_bullet_that_adopts_no_line(make_world, above, below):
    page = "pages/Orlen Bakery.md"
    world = make_world({**LOGSEQ, page: above + below})
    assert world.run() == Effect([page], [page])
    first, *rest = world.read(page).removeprefix(above).removesuffix(below).splitlines()
    assert first.startswith(f"- {START}")
    assert all(line.startswith("  ") for line in rest)
    assert rest[-1] == f"  {END}"


def test_the_id_that_logseq_gives_the_bullet_is_no_edit_and_is_kept(make_world):
    world = make_world({**LOGSEQ, CLIENT: "- Rye\n"})
    world.run()
    field = "  id:: 65a1f0c2-0000-4000-8000-000000000001\n"
    world.edit(CLIENT, "-->\n  >", f"-->\n{field}  >")
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE
    assert f"-->\n{field}  >" in world.read(CLIENT)
