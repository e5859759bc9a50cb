"""`property = "summary"` puts the headline among a note's properties too."""

import pytest
import yaml

from notesync.notes.block import headline_of
from tests.model import reply
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE, Effect
from tests.writing.test_clean import run_clean

PROPERTY = '[kinds.client]\nproperty = "summary"\n'


@pytest.fixture
def world_with(make_world):
    def make(note, **more):
        world = make_world({**BASE_VAULT, CLIENT: note, **more}, settings=PROPERTY)
        assert world.run() == ONE_CALL_ONE_WRITE
        return world

    return make


def shown(world):
    return yaml.safe_load(world.read(CLIENT).split("---")[1]).get("summary")


def headline(world):
    return headline_of(world.vault.store.subjects[CLIENT].block)


@pytest.mark.parametrize(
    "note",
    [
        '---\n# why\ncode: "007"\ntags: [a,  b]\n---\nRye.\n',
        "Rye.",
        "---\r\nstatus: active\r\n---\r\nRye.\r\n",
        "---\nsummary:\nstatus: active\n---\nRye.\n",
        "---\nsummary: \n---\nRye.\n",
        '---\nsummary: ""\n---\nRye.\n',
        "---\nsummary: # fill this in\n  # some day\n---\nRye.\n",
    ],
)
def test_the_property_follows_the_headline_and_comes_out_again(world_with, note):
    world = world_with(note)
    first = shown(world)
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE
    assert first != shown(world) == headline(world)
    assert world.restart() == NOTHING
    world.lose_state()
    run_clean(world)
    assert world.read(CLIENT) == note


def test_the_property_is_never_a_source(world_with):
    other = "Clients/Tern Pottery.md"
    world = world_with(BASE_VAULT[CLIENT])
    world.write(other, "Mugs.\n")
    world.run()
    world.model.script.append(lambda prompt: reply(prompt, "Tern Pottery sent them to us."))
    world.append(DAILY, "\n[[Orlen Bakery]] heard of us from Tern Pottery.\n")
    assert sorted(world.run().calls) == [CLIENT, other]
    assert shown(world) == "Tern Pottery sent them to us."
    assert not any("sent them" in text for text in world.sources() + world.sources(other))


def test_a_value_that_the_user_wrote_is_never_overwritten(world_with):
    world = world_with(BASE_VAULT[CLIENT])
    world.edit(CLIENT, f'"{shown(world)}"', "My own words")
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE
    assert shown(world) == "My own words"
    run_clean(world)
    assert shown(world) == "My own words"


def test_a_requoted_value_is_still_ours_after_the_state_is_lost(world_with):
    world = world_with(BASE_VAULT[CLIENT])
    world.edit(CLIENT, f'"{shown(world)}"', shown(world).replace(" in ", "\n  in "))
    world.lose_state()
    assert world.run() == NOTHING
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE
    assert shown(world) == headline(world)


def test_a_comment_beside_our_value_is_kept(world_with):
    world = world_with(BASE_VAULT[CLIENT])
    world.edit(CLIENT, '"\n---', '"  # check this\n---')
    world.tick_task()
    world.run()
    assert f'summary: "{headline(world)}"  # check this\n' in world.read(CLIENT)
    run_clean(world)
    assert "summary:  # check this\n" in world.read(CLIENT)


@pytest.mark.parametrize("line", ["owner: Petra", "# a comment"])
def test_a_line_added_to_front_matter_that_we_made_survives_clean(world_with, line):
    world = world_with("Rye.\n")
    world.edit(CLIENT, "\n---\n", f"\n{line}\n---\n")
    run_clean(world)
    assert world.read(CLIENT) == f"---\n{line}\n---\nRye.\n"


@pytest.mark.parametrize("front", ["---\n{a: 1}\n---\n", "+++\na = 1\n+++\n", "---\n a: 1\n---\n"])
def test_front_matter_that_a_new_line_would_break_is_left_alone(world_with, front):
    world = world_with(f"{front}Rye.\n")
    assert world.read(CLIENT).startswith(front)
    assert world.wait(days=1) == NOTHING
    assert world.verdict().state == "fresh"


def test_turning_the_property_on_costs_no_call(world):
    world.write("notesync.toml", PROPERTY)
    assert world.run() == Effect([], [CLIENT])
    assert shown(world) == headline(world)


def test_in_logseq_the_property_is_a_field_of_the_page(world_with):
    world = world_with("status:: active\n\n- Rye\n", **{"logseq/config.edn": "{}"})
    assert world.read(CLIENT).startswith(f"status:: active\nsummary:: {headline(world)}\n\n- <!--")


@pytest.mark.parametrize("settings", ["", PROPERTY.replace("summary", "gist")])
def test_a_property_that_is_no_longer_asked_for_goes_with_the_next_write(make_world, settings):
    world = make_world(settings=PROPERTY)
    world.run()
    world.write("notesync.toml", settings)
    assert world.run().calls == []
    world.tick_task()
    assert world.run().calls == [CLIENT]
    assert "summary:" not in world.read(CLIENT)
