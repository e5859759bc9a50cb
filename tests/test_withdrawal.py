"""What was withdrawn stays withdrawn, and no more goes than must."""

import json
import os
import subprocess
import unicodedata

import pytest

from notesync.errors import UsageError
from notesync.summarize.providers import ProviderError
from tests.command import notesync
from tests.git import repository
from tests.model import reply
from tests.needs import needs_program
from tests.test_private_by_default import everywhere
from tests.test_whose_words import ACCOUNTS, END, history, outside
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE

DIARY = "Journal/2031-03-03.md"
LINE = "[[Orlen Bakery]] may go bankrupt before Easter.\n"
FILES = {**BASE_VAULT, DIARY: f"[[Orlen Bakery]] ordered forty trays.\n\n{LINE}"}
OVERVIEWS = '[kinds.company]\nnote = "Company.md"\n[kinds.brief]\nnote = "Brief.md"\n'


def assert_gone(world):
    assert "bankrupt" not in everywhere(world) + world.read(CLIENT)


@ACCOUNTS
@pytest.mark.parametrize(
    ("old", "new"),
    [("", ""), (END, f"Ring Marta.\n{END}"), ("Easter", "Ring Marta."), ("easter", "Ring Marta.")],
)
def test_an_old_copy_that_wins_the_sync_loses_the_line_again(make_world, account, old, new):
    world = make_world(FILES, account=account, settings='[kinds.client]\nproperty = "summary"\n')
    world.run()
    copy = world.read(CLIENT).replace(old, new)
    world.edit(DIARY, "Easter.", "Easter. #private")
    world.run(400)
    world.wait(days=3)
    world.model.forget()
    world.write(CLIENT, copy)
    world.run(seconds=0)
    assert_gone(world)
    world.run(3600)
    assert_gone(world)
    assert ("Ring Marta" in outside(world)) == ("Ring Marta" in copy)
    assert "forty trays" in world.summary() and world.verdict().state == "fresh"


def test_so_does_a_block_that_only_another_machine_ever_had(make_world):
    world, other = make_world(FILES), make_world(FILES)
    other.model.script.append(
        lambda p: reply(p, "They bake rye bread.", "Bankrupt by Easter, maybe.")
    )
    other.run()
    other.lose_state()
    world.run()
    world.edit(DIARY, "Easter.", "Easter. #private")
    world.run(400)
    world.model.forget()
    world.write(CLIENT, other.read(CLIENT))
    world.run(seconds=0)
    assert_gone(world)


@needs_program("git")
@pytest.mark.parametrize("place", ["Private/Worries.md", ".private/a.md", "Out/a.md", "Marked.md"])
@pytest.mark.parametrize("order", ["cut first", "paste first", "together", "not running"])
@pytest.mark.parametrize("is_archived", [False, True])
def test_a_line_that_is_cut_and_pasted_into_hiding_leaves(make_world, place, order, is_archived):
    world = make_world({**FILES, **repository(), ".gitignore": "Out/\n"}, settings=OVERVIEWS)
    world.run(400)
    world.model.always = ProviderError("Down.")
    if is_archived:
        world.edit(CLIENT, "status: active", "notesync: false")
        world.run(400)
    steps = [
        lambda: world.edit(DIARY, LINE, ""),
        lambda: world.write(
            place, "#private\n\n" * (place == "Marked.md") + f"Worries\n\n- {LINE}"
        ),
    ]
    for step in reversed(steps) if order == "paste first" else steps:
        step()
        if order.endswith("first"):
            world.run(seconds=5)
    world.model.forget()
    if order == "not running":
        world.stop()
        world.events.clear()
    world.run(seconds=0)
    assert_gone(world)
    assert "forty trays" in world.summary()


def test_an_edit_beside_a_new_private_line_loses_no_history(make_world):
    world = make_world({**BASE_VAULT, DIARY: "[[Orlen Bakery]] will pay by Monday.\n"})
    world.run()
    before = history(world)
    world.write(DIARY, "[[Orlen Bakery]] will pay by Friday.\n\nDentist on Monday #private\n")
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "by monday" in before and history(world).endswith(before)


def test_the_history_loses_the_line_and_nothing_else(make_world):
    world = make_world({**BASE_VAULT, DIARY: "[[Orlen Bakery]] ordered forty trays.\n"})
    world.run()
    first = history(world)
    for old, new in [
        ("trays.\n", f"trays.\n\n{LINE}"),
        ("may go", "might well go"),
        ("forty", "fifty"),
    ]:
        world.edit(DIARY, old, new)
        world.run(3600)
    world.edit(DIARY, "Easter.", "Easter. #private")
    world.model.forget()
    world.run()
    assert_gone(world)
    assert history(world).endswith(first)
    assert (history(world).count("forty trays"), history(world).count("fifty trays")) == (3, 3)


@ACCOUNTS
def test_a_line_comes_back_when_its_mark_is_taken_off(make_world, account):
    world = make_world(FILES, account=account)
    world.run()
    for old, new in [("Easter.", "Easter. #private"), (" #private", "")]:
        world.edit(DIARY, old, new)
        world.run(400)
    assert "bankrupt" in world.summary()
    assert world.restart() == NOTHING


def test_no_schema_has_text_of_a_note(make_world):
    world = make_world(FILES)
    world.model.script.append(lambda prompt: reply(prompt, "They are not bankrupt before Easter."))
    world.run()
    sent = [*world.model.prompts, world.model.reviews[0]]
    assert "bankrupt" not in json.dumps([prompt.schema for prompt in sent])


@pytest.mark.parametrize(
    ("config", "entry"),
    [
        ("../.obsidian", "vault/Journal/Health/"),
        ("../.obsidian", "/^vault\\/.*Health/"),
        (".obsidian-desktop", "Journal/Health"),
        (".laptop", "Journal/Health/"),
        (".obsidian", "/(?<=^|\\/)Health\\//"),
        ("Journal/.obsidian", "Health/"),
        ("Journal/Health/.obsidian-mobile", "Knee"),
    ],
)
def test_obsidians_excluded_files_are_hidden_wherever_it_keeps_them(make_world, config, entry):
    settings = json.dumps({"userIgnoreFilters": [entry]})
    world = make_world(
        {**BASE_VAULT, "Journal/Health/Knee.md": LINE, f"{config}/app.json": settings}
    )
    world.run()
    assert_gone(world)
    assert "Send quote" in world.summary()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".obsidian/app.json", '{"userIgnoreFilters": ["/Health(/"]}'),
        (".obsidian/app.json", '{"userIgnoreFilters": ["Health/"'),
        (".obsidian/app.json", '{"userIgnoreFilters": "Health/"}'),
        ("logseq/config.edn", '{:hidden ["/Health"'),
    ],
)
def test_a_rule_that_cannot_be_understood_stops_the_run(make_world, file, text):
    world = make_world({**FILES, file: text})
    said = notesync(world.root, "run", "--once", code=2)
    assert file.rpartition("/")[2] in said and "cannot be understood" in " ".join(said.split())
    assert world.read(CLIENT) == FILES[CLIENT]


@needs_program("git")
def test_without_git_nothing_is_read_that_it_may_ignore(make_world, monkeypatch):
    world = make_world({**FILES, **repository()})
    monkeypatch.setenv("PATH", "")
    assert world.run() == ONE_CALL_ONE_WRITE  # there is no pattern to ask about
    world.write(".gitignore", "Clients/\nOut/\n")
    world.write("Out/Diary.md", "[[Orlen Bakery]] owes the tax office.\n")
    assert world.run() == NOTHING
    assert "Install git" in world.told[-1][1]
    world.stop()
    with pytest.raises(UsageError, match="Git cannot say"):
        world.vault.look()


def git(world, *arguments):
    subprocess.run(["git", *arguments], cwd=world.root, check=True, capture_output=True)


def by_global_config(world, monkeypatch, name="list"):
    world.write(f"../{name}", "Journal/\n")
    world.write("../config", f'[core]\nexcludesFile = "{(world.root.parent / name).as_posix()}"\n')
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.fspath(world.root.parent / "config"))


def by_worktree_config(world, _):
    world.write("../list", "Journal/\n")
    git(world, "config", "extensions.worktreeConfig", "true")
    git(world, "config", "--worktree", "core.excludesFile", os.fspath(world.root.parent / "list"))


def by_any_case(world, _):
    git(world, "config", "core.ignorecase", "yes")
    world.write(".gitignore", "JOURNAL/\n")


def by_decomposed_name(world, _):
    folder = unicodedata.normalize("NFD", "Büro")
    world.rename(DIARY, f"{folder}/Day.md")
    world.write(".gitignore", f"{folder}/\n")


@needs_program("git")
@pytest.mark.parametrize(
    "ignore",
    [
        by_global_config,
        lambda world, monkeypatch: by_global_config(world, monkeypatch, "my#list"),
        by_worktree_config,
        by_any_case,
        lambda world, _: world.write(".gitignore", "[[:digit:]]*-03.md\n"),
        by_decomposed_name,
    ],
)
def test_what_git_ignores_is_what_git_says(make_world, monkeypatch, ignore):
    world = make_world(FILES)
    git(world, "init")
    world.run()
    ignore(world, monkeypatch)
    world.model.forget()
    world.restart()
    assert_gone(world)


@pytest.mark.parametrize(
    "title",
    ["Call with Ilse", "Spaziergang mit Ilse", "Ilse, by the river", "9:30 Ilse", "**Ilse**"],
)
def test_a_mark_on_a_title_hides_its_entry_whatever_its_words(make_world, title):
    day = f"Rain.\n\n{title} #private\n\n{LINE}\n- {LINE}\n10:30 [[Orlen Bakery]] ordered trays.\n"
    world = make_world({**BASE_VAULT, DAILY: day})
    world.run()
    assert_gone(world)
    assert "ordered trays" in world.summary()
