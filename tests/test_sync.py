"""Beside a second machine, git and a formatter."""

import re

import pytest

from notesync.causes import Cause
from notesync.health.self_check import check
from tests.git import make_repository
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE, WRITE_ONLY

BLOCK = re.compile("<!-- notesync:start.*?<!-- notesync:end -->\n", re.S)


def carry(source, target, *paths):
    for path in paths:
        target.write(path, source.read(path))


@pytest.fixture
def pair(make_world):
    """The first machine has written the block, and the second has its copy."""
    first = make_world()
    first.run()
    second = make_world({**BASE_VAULT, CLIENT: first.read(CLIENT)})
    second.model.voice = "z"
    assert second.run() == NOTHING
    return first, second


@pytest.mark.parametrize("order", [(DAILY, CLIENT), (CLIENT, DAILY)])
def test_two_machines_buy_a_summary_once_whatever_arrives_first(pair, order):
    first, second = pair
    first.tick_task()
    assert first.run() == ONE_CALL_ONE_WRITE
    carry(first, second, order[0])
    assert second.run(seconds=3600) == NOTHING
    assert second.verdict().cause is Cause.KEPT_ELSEWHERE
    carry(first, second, order[1])
    assert second.wait(days=30) == NOTHING
    assert second.verdict().state == "fresh"


def test_a_new_subject_is_left_to_the_machine_that_keeps_the_others(pair):
    for world in pair:
        world.write("Clients/Tern.md", "Potters.\n")
    assert [len(world.run().calls) for world in pair] == [1, 0]


def test_the_second_takes_over_when_the_first_is_away_and_then_keeps_it(pair):
    first, second = pair
    second.tick_task()
    assert second.run(seconds=3 * 3600) == ONE_CALL_ONE_WRITE
    carry(second, first, CLIENT, DAILY)
    assert first.run() == NOTHING
    for world in pair:
        world.append(DAILY, "\n[[Orlen Bakery]] gave notice.\n")
    assert [len(world.run().calls) for world in pair] == [0, 1]


def test_a_refresh_does_not_wait(pair):
    assert pair[1].ask("refresh") == ONE_CALL_ONE_WRITE


def test_machines_with_different_sources_do_not_play_ping_pong(pair):
    first, second = pair
    second.write("Deals.csv", "Client,Stage\nOrlen Bakery,Won\n")
    calls = writes = 0
    for source, target in [(second, first), (first, second)] * 12:
        effect = source.run(seconds=12 * 3600)
        calls, writes = calls + len(effect.calls), writes + len(effect.writes)
        if effect.writes:
            carry(source, target, CLIENT)
    assert calls <= 3 and writes <= 14


@pytest.mark.parametrize(("account", "replaces"), [("", False), ('provider = "digest"', True)])
def test_a_digest_replaces_a_models_text_only_if_it_was_chosen(pair, account, replaces):
    _, second = pair
    second.set_account(account)
    second.append(DAILY, "\n[[Orlen Bakery]] cancelled the order.\n")
    second.run(seconds=3 * 86400)
    assert ("Digest" in second.summary()) == replaces
    assert second.verdict().cause is (Cause.MATCHES if replaces else Cause.MODEL_WROTE_IT)
    concerns = [
        (each.title, "notesync init" in each.remedy) for each in check(second.vault).findings
    ]
    assert concerns == ([] if replaces else [("A summary has been stale for 2 days", True)])


def test_nothing_is_written_during_a_rebase(world):
    make_repository(world)
    (world.root / ".git/rebase-merge").mkdir(parents=True)
    world.tick_task()
    assert world.run() == NOTHING
    assert world.verdict().cause is Cause.REBASE
    (world.root / ".git/rebase-merge").rmdir()
    assert world.run() == ONE_CALL_ONE_WRITE


@pytest.fixture
def blocks(world):
    """The note's block, and the one before it."""
    earlier = BLOCK.search(world.read(CLIENT))[0]
    world.tick_task()
    world.run()
    return BLOCK.search(world.read(CLIENT))[0], earlier


@pytest.mark.parametrize("base", ["", "||||||| base\n> **Older.**\n"])
def test_a_conflict_between_two_of_our_texts_heals(world, blocks, base):
    whole, (ours, theirs) = world.read(CLIENT), (b.rpartition("\n\n")[0] for b in blocks)
    world.edit(CLIENT, ours, f"<<<<<<< HEAD\n{theirs}\n{base}=======\n{ours}\n>>>>>>> main")
    assert world.run().calls == []
    assert world.read(CLIENT) == whole


@pytest.mark.parametrize(("old", "new"), [("Things", "My words"), ("<!--", "My words\n<!--")])
def test_a_conflict_with_the_users_words_in_it_is_theirs_to_resolve(world, blocks, old, new):
    ours, theirs = blocks
    world.edit(
        CLIENT, ours, f"<<<<<<< HEAD\n{ours}=======\n{theirs.replace(old, new, 1)}>>>>>>> b\n"
    )
    assert world.run() == NOTHING
    assert "merge conflict" in world.verdict().reason


def test_two_untouched_blocks_become_one(world, blocks):
    whole = world.read(CLIENT)
    world.append(CLIENT, f"\n{blocks[1]}")
    assert world.run() == WRITE_ONLY
    assert world.read(CLIENT) == whole + "\n"


def test_escaped_links_are_no_edit(world):
    world.write(CLIENT, world.read(CLIENT).replace("[[", "\\[\\[").replace("]]", "\\]\\]"))
    assert world.run() == NOTHING
    assert world.verdict().state == "fresh"


def test_a_vault_with_no_wikilinks_is_cited_with_markdown_links(make_world):
    world = make_world({CLIENT: "Bakers.\n", DAILY: "Orlen Bakery wants an oven.\n"})
    world.run()
    assert "([2031-03-04](../Journal/2031-03-04.md))" in world.summary()
    assert world.restart() == NOTHING


@pytest.mark.parametrize(
    ("pattern", "title"),
    [("", "Mar 4th, 2031"), ("EEE, dd.MM.yyyy", "Tue, 04.03.2031"), ("yyyy/MM/dd", "2031/03/04")],
)
def test_a_logseq_journal_is_cited_by_its_page_title(make_world, pattern, title):
    config = f'{{:journal/page-title-format "{pattern}"}}' if pattern else "{}"
    news = "- [[Orlen Bakery]] wants an oven.\n"
    world = make_world({"logseq/config.edn": config, CLIENT: "", "journals/2031_03_04.md": news})
    world.run()
    assert f"([[{title}]])" in world.summary()
