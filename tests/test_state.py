"""The state file: private, outside the vault, and never a reason to pay twice."""

import sqlite3
import stat
from contextlib import closing

import pytest

from notesync.config.places import state_folder, vault_folder
from notesync.store.database import Database
from tests.command import notesync
from tests.needs import not_on_windows
from tests.world import CLIENT


@pytest.fixture
def world(make_world):
    world = make_world(account="")
    notesync(world.root, "run", "--once")
    world.file = vault_folder(world.root) / "state.sqlite3"
    return world


@not_on_windows("file modes")
def test_it_is_private_and_outside_the_vault(world):
    assert stat.S_IMODE(world.file.stat().st_mode) == 0o600
    assert {file.suffix for file in world.root.rglob("*.*")} == {".md", ".toml"}


DAMAGE = {
    "not a database": lambda data: b"garbage" * 1000,
    "cut short": lambda data: data[:6000],
    "pages overwritten": lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
}


@pytest.mark.parametrize("how", DAMAGE)
def test_damaged_state_is_set_aside_reported_and_rebuilt_with_no_call(world, how):
    before = world.read(CLIENT)
    world.file.write_bytes(DAMAGE[how](world.file.read_bytes()))
    status = notesync(world.root, "status", "--json")
    assert status["subjects"][0]["state"] == "fresh"
    assert "damaged" in status["problems"][0]["message"]

    assert "damaged" in notesync(world.root, "run", "--once")
    status = notesync(world.root, "status", "--json")
    assert (status["calls"]["total"], world.read(CLIENT)) == (0, before)
    assert status["problems"][0]["path"] == str(world.file.with_suffix(".damaged"))


def test_a_damaged_record_of_spend_is_set_aside_too(world):
    (state_folder() / "spend.sqlite3").write_bytes(b"garbage" * 1000)
    assert "spend.damaged" in notesync(world.root, "run", "--once")
    assert notesync(world.root, "status", "--json")["calls"]["total"] == 1


def test_state_from_a_newer_release_is_refused_and_left_alone(world):
    with closing(sqlite3.connect(world.file)) as database:
        database.execute("PRAGMA user_version = 999")
    before = world.file.read_bytes()
    for command in (["run", "--once"], ["status"]):
        assert "newer release" in notesync(world.root, *command, code=2)
    assert world.file.read_bytes() == before


def test_a_migration_keeps_what_was_stored_and_is_all_or_nothing(tmp_path):
    file, first = tmp_path / "state", "CREATE TABLE t (a); INSERT INTO t VALUES (1)"
    Database(file, [first]).close()
    with pytest.raises(sqlite3.OperationalError):
        Database(file, [first, "ALTER TABLE t ADD b DEFAULT 2; nonsense"])
    with closing(Database(file, [first, "ALTER TABLE t ADD b DEFAULT 3"])) as database:
        assert database.run("SELECT * FROM t").fetchall() == [(1, 3)]
