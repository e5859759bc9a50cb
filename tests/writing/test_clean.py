"""`notesync clean` leaves each note as it would be without notesync."""

import shutil
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from notesync.config.editor import Editor
from notesync.config.settings import parse_settings
from notesync.errors import UnreadableError
from notesync.heartbeat import clean, properties
from notesync.notes import splice
from notesync.notes.block import headline_of, make_block
from notesync.notes.note import Note
from tests.command import notesync
from tests.world import BASE_VAULT, CLIENT, Effect

COMPANY = "Reports/Company.md"
WITH_COMPANY = f'[kinds.company]\nnote = "{COMPANY}"\n'
SETTINGS = {logseq: parse_settings(b"", Editor(logseq=logseq)) for logseq in (False, True)}
FIRST = make_block("0a", '> **Marta said: "soon" # maybe.**\n> - Rye ([[Monday]])')
SECOND = make_block("0b", "> **Done.**")

FRONT_MATTER = ["a: 1", "summary:", "Summary: ~", "summary: mine", "# why", "b:", "  - c", ""]
LINES = [
    *("", "", " ", "Words", "é  ", "# Title", "## Part", "===", "---", "...", "***", "[a]: b"),
    *("- item", "-", "  - child", "\t- child", "2. item", "    code", "> quote", "```", "<div>"),
    *("a | b", "--|--", "key:: value", "- key:: value", "  key:: value", "summary::", "%%"),
    *("<!--", "-->"),
]


@st.composite
def notes(draw, line_ends=(["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\r"])):
    front = draw(st.none() | st.lists(st.sampled_from(FRONT_MATTER), max_size=3, unique=True))
    lines = [] if front is None else ["---", *front, "---"]
    lines += draw(st.lists(st.sampled_from(LINES), max_size=6))
    ends = st.sampled_from(draw(st.sampled_from(line_ends)))
    text = "".join(line + draw(ends) for line in lines) + draw(st.sampled_from(["", "", *LINES]))
    return draw(st.sampled_from(["", "", "\ufeff"])) + text


def read(text, logseq=False):
    try:
        return Note(CLIENT, text.encode(), SETTINGS[logseq])
    except UnreadableError:
        return None


def run_clean(world):
    plan = clean.plan(world.vault)
    assert clean.carry_out(world.vault, plan) == {}
    return plan


def files_in(root):
    return {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


@settings(max_examples=200)
@given(notes(), st.booleans(), st.booleans())
def test_writing_twice_and_cleaning_gives_back_any_note(text, logseq, with_property):
    if not (note := read(text, logseq)):
        return
    ours = {headline_of(FIRST), headline_of(SECOND)}
    for block in (FIRST, SECOND):
        note = splice.with_block(note, block)
        if with_property:
            note = splice.with_property(note, "summary", headline_of(block), ours)
        assert note.block == block
    cleaned = properties.without_ours(note, {"summary": ours})
    assert splice.encode(cleaned) == text.encode()


@settings(max_examples=100)
@given(notes(line_ends=(["\n"], ["\r\n"])))
def test_the_block_shows_as_a_quote_and_the_rest_shows_as_it_did(text):
    if not (note := read(text)):
        return
    render = MarkdownIt("commonmark").enable("table").render  # not the parser that placed it
    before, after = (
        render(each.text[each.front.body_start :].removesuffix("\n") + "\n")
        for each in (note, splice.with_block(note, SECOND))
    )
    shown = (
        f"<!-- notesync:start inputs=0b text={SECOND.text}0 -->\n"
        "<blockquote>\n<p><strong>Done.</strong></p>\n</blockquote>\n<!-- notesync:end -->\n"
    )
    assert shown in after
    assert after.replace(shown, "") == before


@pytest.mark.parametrize("name", ["foam-docs", "kepano", "logseq-docs", "tasks-demo"])
def test_a_public_vault_with_every_note_a_subject_comes_back_byte_for_byte(
    make_world, public_data, monkeypatch, name
):
    monkeypatch.setattr("notesync.sources.subjects.Recognizer._kind", lambda *_: "project")
    world = make_world({}, settings='[kinds.project]\nproperty = "summary"\n', account="")
    shutil.copytree(public_data / "vaults" / name, world.root, dirs_exist_ok=True)
    for file in world.root.rglob("*"):
        file.chmod(0o755)
    before = files_in(world.root)
    written = world.run().writes
    subjects = world.vault.store.subjects
    assert written
    assert sorted(written) == sorted(path for path, subject in subjects.items() if subject.block)
    assert not [v.reason for v in world.vault.verdicts(written).values() if v.state != "fresh"]
    assert run_clean(world).kept == {}
    assert files_in(world.root) == before


def test_the_command_asks_first_and_lists_and_keeps_what_was_edited_by_hand(make_world):
    edited, broken = "Clients/Tern.md", "Clients/Halden.md"
    world = make_world({**BASE_VAULT, edited: "Mugs.\n", broken: "Bikes.\n"})
    world.run()
    world.edit(edited, "stand thus", "are worse")
    world.edit(broken, "<!-- notesync:end -->", "")
    world.stop()
    before = files_in(world.root)

    notesync(world.root, "clean", typed="n\n", code=1)
    assert files_in(world.root) == before

    said = notesync(world.root, "clean", "--yes")
    assert f"{edited}: the block was edited by hand" in said
    assert f"{broken}: the marker on line 1 has no partner" in said
    assert files_in(world.root) == before | {world.root / CLIENT: BASE_VAULT[CLIENT].encode()}


def test_notes_that_have_become_private_or_ignored_are_cleaned_too(make_world):
    world = make_world({**BASE_VAULT, "Clients/Tern.md": "Mugs.\n"})
    world.run()
    world.edit(CLIENT, "status: active", "private: true")
    world.write("notesync.toml", 'ignore = ["Tern.md"]')
    world.run()
    run_clean(world)
    assert world.read("Clients/Tern.md") == "Mugs.\n"
    assert "notesync" not in world.read(CLIENT)


def test_a_note_that_cannot_be_read_is_listed(world):
    world.append(CLIENT, "<<<<<<< ours\nRye\n=======\nSpelt\n>>>>>>> theirs\n")
    assert "merge conflict" in run_clean(world).kept[CLIENT]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_copy_whose_name_is_not_utf8_is_listed_and_stops_no_other(world):
    shutil.copy(world.root / CLIENT, world.root / "caf\udce9.md")
    assert list(run_clean(world).kept) == ["caf?.md"]
    assert world.read(CLIENT) == BASE_VAULT[CLIENT]


def test_an_edit_while_clean_waits_for_a_yes_survives(world):
    plan = clean.plan(world.vault)
    world.append(CLIENT, "Spelt too.\n")
    assert clean.carry_out(world.vault, plan) == {CLIENT: "it changed meanwhile"}
    assert world.read(CLIENT).endswith("Spelt too.\n")


def test_a_run_after_clean_brings_the_summary_back_with_no_call(world):
    before = world.read(CLIENT)
    run_clean(world)
    assert world.restart() == Effect([], [CLIENT])
    assert world.read(CLIENT) == before


def test_a_note_that_notesync_created_goes_and_a_later_namesake_stays(make_world):
    world = make_world(settings=WITH_COMPANY + 'property = "summary"\n')
    assert COMPANY in world.run().writes
    run_clean(world)
    assert not (world.root / COMPANY).exists()

    world.write(COMPANY, "# Company\n")
    assert COMPANY in world.run().writes
    run_clean(world)
    assert world.read(COMPANY) == "# Company\n"


def test_a_note_that_notesync_created_stays_once_the_user_has_written_in_it(make_world):
    world = make_world(settings=WITH_COMPANY)
    world.run()
    world.append(COMPANY, "My plans.\n")
    run_clean(world)
    assert world.read(COMPANY) == "# Company\nMy plans.\n"
