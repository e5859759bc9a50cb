"""What a release stored opens whole, and an upgrade buys no summary whose sources say the same.

`releases/` has a vault and its state from each release, as it left them with the test model.
"""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from notesync.causes import Cause
from notesync.config.places import register
from notesync.model.calls import Trigger
from notesync.sources import fingerprint
from notesync.store.state import STATE_FILE
from notesync.vault import read_vault
from tests.reading.shelf import Shelf
from tests.test_private_by_default import everywhere
from tests.world import CLIENT, DAILY, NOTHING, WITH_MODEL

RELEASES = Path(__file__).parent / "releases"
CORRECTED = "People/Ilse Varga.md"
# One gains the list under a lead-in, one has a password masked, and one loses a private folder.
READ_BETTER = [f"Clients/{name}.md" for name in ("Tern Pottery", "Vole Cycles", "Wren Dental")]


@pytest.fixture
def released(make_world):
    def make(with_state=True, release="0.1.0", **options):
        notes, state = RELEASES / release / "vault", RELEASES / release / "state.sqlite3.xz"
        files = {f.relative_to(notes).as_posix(): f.read_bytes() for f in notes.rglob("*.*")}
        world = make_world(files, start="2031-03-04 10:00", **options)
        world.state = register(world.root) / STATE_FILE
        if with_state:
            world.state.write_bytes(lzma.decompress(state.read_bytes()))
        return world

    return make


@pytest.mark.parametrize("with_state", [True, False])
def test_only_summaries_whose_sources_really_differ_are_bought_again(released, with_state):
    world = released(with_state)
    calls, writes = world.run(400)
    assert set(calls) - {"Brief.md"} == {
        *READ_BETTER,
        "Company.md",
    }  # the brief had read the password
    assert set(writes) - {"Brief.md"} == set(calls) - {"Brief.md"}
    assert [calls.count(path) for path in READ_BETTER] == [1, 1, 1]
    assert world.why(READ_BETTER[0]).last.trigger is Trigger.UPGRADE
    assert world.restart() == NOTHING
    unsettled = {s.path: s.state for s in world.status().subjects if s.state != "fresh"}
    assert unsettled == {CORRECTED: "held"}


def test_a_password_and_a_private_folder_leave_the_blocks_with_no_call(released):
    world = released(account=WITH_MODEL + "[budget]\ncalls = 0\n")
    assert world.run().calls == []
    held = [world.summary(path) for path in (*READ_BETTER, "Company.md", "Brief.md")]
    held.append(world.state.read_bytes().decode("latin-1"))
    assert not any(word in text.lower() for text in held for word in ("tr0ub4dor", "smell"))


def test_the_history_ledger_hand_edit_and_pause_are_all_there(released):
    world = released()
    (world.state.parent / "inbox").mkdir()
    (world.state.parent / "inbox/paused").touch()
    world.run()
    assert world.status().daemon.paused
    assert world.status().calls.total == 15
    assert [s.trigger for _, s in world.vault.store.history.of(CLIENT)] == ["sources", "first"]
    assert "Negotiation" in world.why().last.changes[0].after
    assert "She is on leave until May." in world.read(CORRECTED)


def test_the_first_change_afterwards_is_an_update_of_the_released_summary(released):
    world = released()
    world.run(400)
    world.model.forget()
    world.edit("Pipeline.csv", "Quill Press,Won", "Quill Press,Lost")
    assert world.run().calls[0] == "Clients/Quill Press.md"
    assert "want 500 copies" in world.model.prompts[0].user.rpartition("</old>")[0]
    assert world.why("Clients/Quill Press.md").last.trigger is Trigger.SOURCES


def test_a_report_leaves_the_state_to_a_daemon_of_the_earlier_release(released):
    world = released()
    assert read_vault(world.root, lambda vault: vault.store.ledger.total().total) == 15
    with closing(sqlite3.connect(world.state)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)


@pytest.mark.parametrize("with_state", [True, False])
def test_the_second_release_buys_only_what_was_hidden_masked_or_corrected(released, with_state):
    """It was paused with a private line still to take out, and a correction still to move."""
    world = released(with_state, "0.2.0")
    calls = set(world.run(3 * 3600).calls) - {"Company.md", "Brief.md"}
    expected = ["Lark Studio", "Vole Cycles", *["Heron Foods"] * with_state]
    assert calls == {f"Clients/{name}.md" for name in expected}
    assert "45 crates" in world.summary("Clients/Heron Foods.md")
    assert "is paid" in world.read("Clients/Wren Dental.md")
    assert not any(word in everywhere(world) for word in ("4471", "biggest customer"))
    assert world.restart() == NOTHING


def test_it_opens_with_its_history_and_ledger_and_finishes_its_cuts(released):
    world = released(release="0.2.0", account=WITH_MODEL + "[budget]\ncalls = 0\n")
    world.run()
    assert world.status().calls.total == 23
    assert [s.trigger for _, s in world.vault.store.history.of(CLIENT)] == ["sources", "first"]
    assert "customer" not in world.read("Clients/Lark Studio.md")
    assert "photographs" in world.summary("Clients/Lark Studio.md")


def upgrade(world, monkeypatch):
    world.stop()
    for module in ("index", "commit"):
        monkeypatch.setattr(f"notesync.index.{module}.READER", 999)


def test_new_ids_cost_nothing(world, monkeypatch):
    upgrade(world, monkeypatch)
    wording = fingerprint.wording
    monkeypatch.setattr(fingerprint, "wording", lambda source: "|" + wording(source))
    assert world.run() == NOTHING
    assert world.verdict().cause is Cause.MATCHES


@pytest.mark.parametrize("with_budget", [True, False])
def test_better_reading_is_backfill_within_the_budget(make_world, monkeypatch, with_budget):
    world = make_world({CLIENT: "Bakers.\n", DAILY: "## [[Orlen Bakery]]\n```query\nrye\n```\n"})
    world.run()
    upgrade(world, monkeypatch)
    monkeypatch.setattr("notesync.notes.markdown._QUERY_LANGUAGES", ("none",))
    world.set_account(WITH_MODEL + ("" if with_budget else "[budget]\ncalls = 1\n"))
    assert world.run().calls == [CLIENT] * with_budget
    assert (world.why().last if with_budget else world.verdict()).trigger is Trigger.UPGRADE


def test_an_edit_made_during_the_upgrade_is_not_blamed_on_it(world, monkeypatch):
    upgrade(world, monkeypatch)
    world.append(DAILY, "\n[[Orlen Bakery]] gave notice.\n")
    assert world.run().calls == [CLIENT]
    assert world.why().last.trigger is Trigger.SOURCES


def test_the_stamp_of_this_release_stays_the_same():
    files = {
        CLIENT: "---\nstatus: active\n---\nBakers.\n",
        DAILY: "# Work\n- [ ] Ring [[Orlen Bakery]] 📅 2031-03-01\n",
    }
    remedy = "Blocks without state would be bought again. See notesync/sources/released.py."
    assert Shelf(files).fingerprint() == "22918c895840", remedy


def test_reading_less_than_before_buys_nothing(make_world, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("notesync.notes.note.is_stamp", lambda *_: False)
        world = make_world({CLIENT: "---\nexported: 2031-03-01T10:11:12\nfee: 9\n---\nBakers.\n"})
        world.run()
    upgrade(world, monkeypatch)
    assert world.run().calls == []
    assert "exported" not in "".join(world.sources()) and world.restart() == NOTHING


def test_an_edit_that_is_still_waiting_outlasts_an_upgrade(make_world, monkeypatch):
    world = make_world({CLIENT: "Deposit paid, balance unpaid.\n"})
    world.run()
    world.edit(CLIENT, "Deposit paid, balance unpaid.\n", "Deposit unpaid, balance paid.\n")
    world.run(2)
    upgrade(world, monkeypatch)
    assert world.run(4000).calls == [CLIENT]
