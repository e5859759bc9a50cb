"""An embedded note is followed as it changes, and leaves no trace once it is private."""

from random import Random

import pytest

from tests.world import CLIENT, NOTHING, ONE_CALL_ONE_WRITE

TERMS = "Notes/Terms.md"
FILES = {
    CLIENT: "Bakers.\n\n![[Terms#Rye]]\n",
    TERMS: "## Rye\nZanzibar rebate.\n\n## Oats\nNone.\n",
}


@pytest.fixture
def world(make_world):
    world = make_world({**FILES, "Old/Menu.md": "Buns."}, settings='ignore = ["Old/"]\n')
    world.run()
    world.wait(minutes=10)
    return world


def embedded(world):
    return [source.text for source in world.vault.sources(CLIENT) if source.path != CLIENT]


def test_only_a_change_to_the_embedded_part_costs_a_call(world):
    world.edit(TERMS, "None.", "Some.")
    assert world.run() == NOTHING
    world.edit(TERMS, "rebate", "surcharge")
    assert world.run() == ONE_CALL_ONE_WRITE
    assert embedded(world) == ["Zanzibar surcharge."]
    assert world.run() == NOTHING


def test_the_embedded_note_may_go_and_come_back_elsewhere(world):
    world.delete(TERMS)
    world.run()
    assert embedded(world) == []
    world.write("Terms.md", FILES[TERMS])
    world.run()
    assert embedded(world) == ["Zanzibar rebate."]


@pytest.mark.parametrize(
    "hide",
    [
        lambda world: world.edit(TERMS, "rebate.", "rebate. #private"),
        lambda world: world.edit(TERMS, "## Rye", "---\nprivate: true\n---\n## Rye"),
        lambda world: world.edit(TERMS, "Zanzibar rebate.", "%% Zanzibar rebate. %%"),
        lambda world: world.rename(TERMS, "Old/Terms.md"),
    ],
)
def test_embedded_text_that_becomes_private_is_purged(world, hide):
    hide(world)
    world.run()
    assert embedded(world) == []
    assert "zanzibar" not in world.read(CLIENT).lower()
    files = [file for file in world.vault.folder.rglob("*") if file.is_file()]
    assert not any(b"zanzibar" in file.read_bytes().lower() for file in files)


PATHS = [
    "Terms.md",
    "Notes/Terms.md",
    "2031-03-01.md",
    "2031-03-02.md",
    "People/Ada Brell.md",
    CLIENT,
]
TEXTS = [
    "## Rye\nA rebate.\n\n## Call with Ada Brell\nA rise.\n",
    "## Rye #private\nA secret.\n",
    "Call with [[Orlen Bakery]]\n- ![[Terms#Rye]]\n- [ ] Send it by Friday\n",
    "Call with Ada Brell\n\nShe is leaving.\n\n![[Terms]]\n",
    "---\ncompany: Orlen Bakery\n---\n![[Notes/Terms]]\n",
    "- [x] Send it by Friday [[Orlen Bakery]]\n",
]


@pytest.mark.parametrize("seed", range(3))
def test_edit_by_edit_gives_the_sources_of_a_first_reading(make_world, seed):
    def sources(world):
        world.vault.look(None)
        return {path: world.vault.sources(path) for path in world.vault.store.subjects}

    random, files = Random(seed), {CLIENT: "Bakers.\n"}
    world = make_world(files)
    for _ in range(10):
        path = random.choice(PATHS)
        if path in files and random.random() < 0.3:
            del files[path]
            world.delete(path)
        else:
            files[path] = random.choice(TEXTS)
            world.write(path, files[path])
        assert sources(world) == sources(make_world(files))
