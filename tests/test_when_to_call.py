"""A model is called when a summary's sources change, and at no other time."""

import json
import os

import pytest

from tests.world import (
    BASE_VAULT,
    CLIENT,
    DAILY,
    NOTHING,
    ONE_CALL_ONE_WRITE,
    WITH_MODEL,
    WRITE_ONLY,
    Effect,
)

PIPELINE = "Client,Stage\nOrlen Bakery,Proposal\nTern Pottery,Lead\n"
CALL_ONLY = Effect([CLIENT], [])


@pytest.fixture
def world(make_world):
    world = make_world({**BASE_VAULT, "Pipeline.csv": PIPELINE})
    assert world.run() == ONE_CALL_ONE_WRITE
    return world


def journalled(world):
    return [entry.path for entry in world.vault.store.journal.entries()]


def test_our_own_write_and_a_restart_cause_nothing(world):
    assert world.run() == NOTHING
    assert world.restart() == NOTHING
    assert journalled(world) == []


def test_a_touch_causes_nothing(world):
    for path in (CLIENT, DAILY):
        os.utime(world.root / path)
        world.events.add(path)
    assert world.run() == NOTHING


def test_a_reformat_causes_nothing(world):
    world.write(DAILY, "\ufeff\r\n*   [ ] Send  quote\r\n    to [[Orlen Bakery]]  \r\n")
    world.edit(CLIENT, "They bake rye", "They bake\n_rye_")
    assert world.run() == NOTHING


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [(DAILY, "boiler man", "plumber"), ("Pipeline.csv", "Pottery,Lead", "Pottery,Won")],
)
def test_an_edit_about_someone_else_causes_nothing(world, path, old, new):
    world.edit(path, old, new)
    assert world.run() == NOTHING


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (DAILY, "- [ ]", "- [x]"),
        ("Pipeline.csv", "Proposal", "Won"),
        (DAILY, "man came.", "man came. So did Orlen Bakery."),
    ],
)
def test_a_changed_source_is_one_call_and_undoing_it_is_none(world, path, old, new):
    first = world.summary()
    world.edit(path, old, new)
    assert world.run() == ONE_CALL_ONE_WRITE
    assert world.run() == NOTHING

    world.edit(path, new, old)
    assert world.run() == WRITE_ONLY
    assert world.summary() == first
    assert world.why().last.trigger == "restored"
    assert world.restart() == NOTHING


def test_the_same_words_are_logged_as_unchanged_and_never_bought_again(world):
    world.model.script.append(json.dumps({"headline": 1, "keep": [2, 3, 4], "points": []}))
    world.append(DAILY, "\nWaved to [[Orlen Bakery]].\n")
    assert world.run().writes == []
    assert world.outcomes()[:2] == ["changed", "unchanged"]
    assert world.status().calls.unchanged == 1
    assert world.wait(days=1) == NOTHING
    assert world.restart() == NOTHING


def test_lost_state_causes_nothing(world):
    world.lose_state()
    for file in world.root.rglob("*"):
        os.utime(file)
    assert world.run() == NOTHING
    assert world.verdict().state == "fresh"


def test_a_task_that_becomes_overdue_is_one_call(world):
    world.edit(DAILY, "Bakery]]", "Bakery]] 📅 2031-03-05")
    world.run()
    assert world.wait(days=1) == NOTHING
    assert world.wait(days=1) == ONE_CALL_ONE_WRITE
    assert 'flag="overdue"' in world.model.prompts[-1].user
    assert world.wait(days=1) == NOTHING
    assert world.restart() == NOTHING


def test_an_active_client_ages_out_and_a_rewording_is_not_written(world):
    assert world.wait(days=6) == NOTHING
    assert world.wait(days=2) == CALL_ONLY
    assert world.outcomes()[-1] == "reworded"
    assert world.wait(days=1) == NOTHING


@pytest.mark.parametrize("status", ["status: churned", "sector: food"])
def test_a_churned_client_and_one_without_a_status_never_age_out(world, status):
    world.edit(CLIENT, "status: active", status)
    world.run()
    assert world.wait(days=8) == NOTHING
    assert world.wait(days=400) == NOTHING


def test_an_edit_just_after_our_write_is_seen(world):
    world.tick_task()
    while not world.beat().writes:
        world.now += 1
    world.append(CLIENT, "\nThey open on Sundays.\n")
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "They open on Sundays." in world.model.prompts[-1].user
    assert journalled(world) == [DAILY, CLIENT]


def test_yaml_style_causes_nothing(world):
    for _ in range(10):
        for old, new in (("[retainer]", '["retainer"]'), ('["retainer"]', "[retainer]")):
            world.edit(CLIENT, old, new)
            assert world.run() == NOTHING


def test_many_saves_about_someone_else_cause_nothing(world):
    for number in range(200):
        world.write(DAILY, f"{BASE_VAULT[DAILY]}\nPetra rang {number} times.\n")
        assert world.run(seconds=40) == NOTHING


@pytest.mark.parametrize("setting", ['request = "Only the risks."', 'language = "German"'])
def test_a_new_request_or_language_makes_a_summary_stale(world, setting):
    world.write("notesync.toml", f"[kinds.client]\n{setting}\n")
    assert world.run() == ONE_CALL_ONE_WRITE


def test_a_new_model_or_timing_does_not(world):
    world.write("notesync.toml", "[timing]\nsettle_seconds = 9\n")
    world.set_account(WITH_MODEL + 'model = "another"\n')
    assert world.run() == NOTHING
    assert world.vault.settings.timing.settle_seconds == 9
    assert world.vault.account.model == "another"


def test_a_new_alias_finds_an_old_passage(world):
    world.write("Journal/2030-03-01.md", "Rang OB Foods about the ovens.\n")
    assert world.run() == NOTHING
    world.edit(CLIENT, "status:", "aliases: [OB Foods]\nstatus:")
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "Rang OB Foods about the ovens." in world.sources()


def test_a_run_of_typing_is_one_call_after_it_ends(world):
    for word in "they want a second oven by spring".split():
        world.append(CLIENT, f" {word}")
        assert world.run(seconds=20) == NOTHING
        assert world.verdict().state == "waiting"
    assert world.run(seconds=11) == ONE_CALL_ONE_WRITE


def test_a_ticked_task_waits_only_to_settle(world):
    world.tick_task()
    assert world.run(seconds=1) == NOTHING
    assert world.run(seconds=2) == ONE_CALL_ONE_WRITE


def test_a_digest_is_replaced_once_a_model_is_chosen(make_world):
    world = make_world(account="")
    world.run()
    assert "Digest" in world.summary()
    assert world.model.prompts == []
    world.set_account(WITH_MODEL)
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "Digest" not in world.summary()
    world.set_account("")
    assert world.run() == NOTHING


def test_a_subject_with_nothing_to_say_gets_no_call_and_no_block(make_world):
    world = make_world({CLIENT: "---\nstatus: active\n---\n# Orlen Bakery\n"})
    assert world.run() == NOTHING
    assert world.verdict().state == "fresh"


def test_while_the_settings_are_broken_or_missing_nothing_is_sent(world):
    world.write("notesync.toml", "ignore = [")
    world.tick_task()
    assert world.run() == NOTHING
    assert "not valid TOML" in world.status().daemon.standing_by
    world.delete("notesync.toml")
    assert world.run() == NOTHING
    world.write("notesync.toml", "")
    assert world.run() == ONE_CALL_ONE_WRITE


def test_a_pause_holds_everything_until_it_ends(world):
    world.vault.inbox.set_paused(True)
    world.tick_task()
    assert world.restart() == NOTHING
    assert "notesync resume" in world.verdict().reason
    world.vault.inbox.set_paused(False)
    assert world.run() == ONE_CALL_ONE_WRITE
