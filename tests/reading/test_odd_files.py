"""Files that are not ordinary notes are set aside, and never stop the others."""

import unicodedata

import pytest

from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE

STRAY = "---\ntype: client\n---\n[[Orlen Bakery]] stray\n"
CONFLICT = "<<<<<<< HEAD\nRye.\n=======\nSpelt.\n>>>>>>> main\n"
BOARD = "Projects/Board.md"


def problems(world):
    return {problem.path: problem.message for problem in world.status().problems}


def notice(world, path):
    return world.vault.store.notices[path]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("---\na: b\nowner: - Petra\n---\n[[Orlen Bakery]] stray", 3, "YAML"),
        ("[[Orlen Bakery]] stray\ncafé".encode("cp1252"), 2, "UTF-8"),
        ("[[Orlen Bakery]] stray".encode("utf-16-le"), 1, "UTF-8"),
    ],
)
def test_a_broken_note_is_reported_once_with_its_line(make_world, content, line, cause):
    world = make_world({**BASE_VAULT, "Broken.md": content})
    assert world.run() == ONE_CALL_ONE_WRITE
    (problem,) = world.status().problems
    assert problem.path == "Broken.md"
    assert cause in problem.message
    assert notice(world, "Broken.md").line == line
    assert "stray" not in world.everything_sent()


@pytest.mark.parametrize(
    "path",
    [
        "Templates/Client.md",
        "Vorlagen/Client.md",
        "logseq/bak/pages/Tern.md",
        "logseq/version-files/base/Tern.md",
        ".trash/Tern.md",
        ".stversions/Tern.md",
    ],
)
def test_templates_backups_and_drawings_are_neither_subject_nor_source(make_world, path):
    editor = {".obsidian/templates.json": '{"folder": "Vorlagen/"}'}
    world = make_world({**BASE_VAULT, **editor, path: STRAY + "{{date}}"})
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "stray" not in world.everything_sent()
    assert problems(world) == {}


@pytest.mark.parametrize("path", ["Logseq/Tips.md", "Plan.excalidraw.md"])
def test_an_ordinary_note_is_read_whatever_tool_it_is_named_after(make_world, path):
    world = make_world({**BASE_VAULT, path: "[[Orlen Bakery]] moved.\n"})
    world.run()
    assert "[[Orlen Bakery]] moved." in world.sources()


def test_a_drawing_is_known_by_its_properties_too(make_world):
    drawing = "---\nexcalidraw-plugin: parsed\n---\n[[Orlen Bakery]] stray"
    world = make_world({**BASE_VAULT, "Clients/Map.md": drawing})
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "stray" not in world.everything_sent()
    assert "Excalidraw" in notice(world, "Clients/Map.md").message


def test_a_boards_cards_are_tasks_with_their_lane_and_it_gets_no_block(make_world):
    card = "- [ ] Fit oven for [[Orlen Bakery]]\n"
    world = make_world({**BASE_VAULT, BOARD: f"---\nkanban-plugin: board\n---\n## Doing\n{card}"})
    assert world.run() == ONE_CALL_ONE_WRITE
    world.edit(BOARD, card, f"## Done\n{card}")
    assert world.run() == ONE_CALL_ONE_WRITE
    source = world.vault.sources(CLIENT)[-1]
    assert (source.above, source.task.progress) == (("Done",), "done")


def test_sync_conflict_copies_are_listed_and_not_read(make_world):
    copies = [
        "Clients/X.sync-conflict-20310304-101500-ABCDEFG.md",
        "Clients/X (Petra's conflicted copy 2031-03-04).md",
        "Clients/X.conflicted.1930385700000.md",
    ]
    ordinary = ["Projects/Conflict training.md", "Projects/Phase 2.md"]
    world = make_world(BASE_VAULT | dict.fromkeys(copies, STRAY) | dict.fromkeys(ordinary, "On."))
    assert sorted(world.run().writes) == [CLIENT, *ordinary]
    assert "stray" not in world.everything_sent()
    assert problems(world).keys() == set(copies)


def test_a_merge_conflict_holds_a_subject_unless_it_is_quoted_in_a_fence(world):
    world.append(CLIENT, CONFLICT)
    assert world.run() == NOTHING
    assert world.verdict().state == "held"
    world.edit(CLIENT, CONFLICT, f"```\n{CONFLICT}```\n")
    assert world.run() == ONE_CALL_ONE_WRITE


@pytest.mark.parametrize("evicted", [True, False])
def test_an_unreadable_source_is_not_an_empty_one(world, evicted):
    if evicted:
        world.rename(DAILY, "Journal/.2031-03-04.md.icloud")
    else:
        world.write(DAILY, b"\xff\xfe")
    assert world.run() == NOTHING
    assert world.verdict().state == "held"
    assert DAILY in problems(world)
    world.write(DAILY, BASE_VAULT[DAILY])
    assert world.run() == NOTHING
    assert (world.verdict().state, problems(world)) == ("fresh", {})


def test_a_name_in_another_unicode_form_or_case_is_the_same_subject(make_world):
    path = unicodedata.normalize("NFD", "Clients/Café Zoë.md")
    world = make_world({path: "They roast.\n", DAILY: "Rang [[Café Zoë]]\n"})
    assert world.run().calls == [path]
    for renamed in ("Clients/Café Zoë.md", "Clients/café zoë.md"):
        world.rename(path, "Clients/.between")  # Wine ignores a rename that changes only the case
        world.rename("Clients/.between", path := renamed)
        assert world.run() == NOTHING
        assert [subject.path for subject in world.status().subjects] == [path]
        assert world.sources(path) == ["They roast.", "Rang [[Café Zoë]]"]


def test_vims_way_of_saving_causes_nothing_and_the_next_edit_is_seen(world):
    world.write("Journal/4913", "")
    world.delete("Journal/4913")
    world.rename(DAILY, DAILY + "~")
    assert world.beat() == NOTHING
    world.write(DAILY, BASE_VAULT[DAILY])
    world.delete(DAILY + "~")
    assert world.run() == NOTHING
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE


def test_a_comment_left_open_above_the_block_does_not_bring_a_second_block(world):
    world.edit(CLIENT, "# Orlen Bakery\n", "# Orlen Bakery\n%% still typing\n")
    world.run()
    assert world.read(CLIENT).count("notesync:start") == 1


@pytest.mark.parametrize(("path", "megabytes"), [("Log.md", 5), ("Pipeline.csv", 50)])
def test_a_file_past_the_size_limit_is_refused(make_world, path, megabytes):
    world = make_world({**BASE_VAULT, path: ""})
    with (world.root / path).open("r+b") as file:
        file.truncate(megabytes * 10**6 + 1)
    assert world.run() == ONE_CALL_ONE_WRITE
    assert f"larger than {megabytes} MB" in problems(world)[path]


def test_what_logseq_is_told_to_hide_is_not_read(make_world):
    files = {"secret/Plan.md": "- [[Orlen Bakery]] is broke", CLIENT: "- Rye"}
    world = make_world(
        {**files, "logseq/config.edn": '{;; :hidden ["/Clients"]\n :hidden ["/secret"]}'}
    )
    world.run()
    assert world.sources() == ["Rye"]
