"""Past summaries: `history`, `undo`, and `refresh` of a block that was edited by hand."""

from notesync.report.history import versions
from notesync.store.inbox import Request
from tests.world import CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE, WRITE_ONLY, Effect


def words(world):
    return world.summary().partition("-->")[2]


def edit_a_text_that_is_not_on_record(world):
    world.edit(CLIENT, "Things stand", "MY OWN WORDS stand")
    world.lose_state()
    world.run()


def test_history_shows_each_change_with_its_cause(world):
    world.tick_task()
    world.run()
    new, first = versions(world.vault, CLIENT)
    assert (new.trigger, first.trigger) == ("sources", "first")
    assert [(c.path, c.line, c.after) for c in new.changes] == [
        (DAILY, 1, "[x] Send quote to [[Orlen Bakery]]")
    ]
    assert "- ☐ Send quote to Orlen Bakery" in new.diff


def test_an_undo_stays_until_a_source_changes(world):
    first = words(world)
    world.append(DAILY, "\nMet [[Orlen Bakery]].\n")
    world.run()
    assert world.ask("undo") == WRITE_ONLY
    assert words(world) == first
    assert world.wait(days=30) == NOTHING
    assert world.restart() == NOTHING
    world.append(DAILY, "\nPaid by [[Orlen Bakery]].\n")
    assert world.run() == ONE_CALL_ONE_WRITE


def test_each_undo_goes_one_further_back(world):
    seen = []
    for news in ("Rang", "Met"):
        seen.append(words(world))
        world.append(DAILY, f"\n{news} [[Orlen Bakery]].\n")
        world.run()
    for earlier in reversed(seen):
        world.ask("undo")
        assert words(world) == earlier
    assert world.ask("undo") == NOTHING


def test_refresh_takes_over_a_hand_edit_and_keeps_it(world):
    edit_a_text_that_is_not_on_record(world)
    world.tick_task()
    assert world.run() == NOTHING
    assert world.ask("refresh") == ONE_CALL_ONE_WRITE
    assert "MY OWN WORDS" not in world.read(CLIENT)
    kept = [v for v in versions(world.vault, CLIENT) if v.trigger == "hand edit"]
    assert ["MY OWN WORDS" in version.text for version in kept] == [True]
    world.ask("undo")
    assert "MY OWN WORDS" in world.read(CLIENT)


def test_an_edit_made_after_the_refresh_was_asked_for_is_held(world):
    edit_a_text_that_is_not_on_record(world)
    world.model.script.append(lambda _: world.edit(CLIENT, "MY OWN", "LATE"))
    assert world.ask("refresh").writes == []
    assert "LATE WORDS" in world.read(CLIENT)
    assert world.verdict().state == "held"


def test_so_is_one_made_before_the_daemon_gets_to_the_request(world):
    world.vault.inbox.send(Request("refresh", (CLIENT,)))
    world.edit(CLIENT, "Things stand", "LATE WORDS stand")
    world.edit(CLIENT, " text=", " text=0")
    assert world.run() == NOTHING


def test_undo_brings_back_no_task_that_is_done(world):
    world.tick_task()
    world.run()
    assert world.ask("undo") == WRITE_ONLY
    assert "☐" not in world.summary()


def test_a_renamed_subject_keeps_its_history(world):
    world.rename(CLIENT, "Customers/Orlen Bakery.md")
    assert world.run() == NOTHING
    assert len(versions(world.vault, "Customers/Orlen Bakery.md")) == 1


def test_the_state_stays_bounded(world):
    for number in range(60):
        world.write(DAILY, f"News {number} of [[Orlen Bakery]].\n")
        world.wait(hours=2)
    world.wait(days=1)
    assert len(versions(world.vault, CLIENT)) == 50
    assert world.status().calls.total == 2 * 61
    world.edit(CLIENT, "status: active\n", "status: churned\n")
    world.wait(days=1)
    world.wait(days=401)
    store = world.vault.store
    assert (store.journal.entries(), store.ledger.latest(10)) == ([], [])
    assert world.status().calls.total == 2 * 62
    assert world.restart() == NOTHING


def test_undo_leaves_a_hand_edit_alone(world):
    world.tick_task()
    world.run()
    edit_a_text_that_is_not_on_record(world)
    assert world.ask("undo") == NOTHING
    assert world.verdict().state == "held"


def test_a_subject_with_no_sources_has_nothing_to_undo(make_world):
    world = make_world(settings='[kinds.company]\nnote = "Company.md"\n')
    world.run(seconds=300)
    world.delete(CLIENT)
    assert world.run(seconds=300) == Effect([], ["Company.md"])
    assert world.ask("undo", "Company.md") == NOTHING


def test_a_write_that_never_settles_is_held(world, monkeypatch):
    monkeypatch.setattr("notesync.heartbeat.write_back._block_for", lambda _, s, __: s.block)
    world.tick_task()
    assert world.run() == Effect([CLIENT], [])
    assert world.verdict().state == "held"
