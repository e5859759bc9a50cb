"""The state follows a vault that moves, and a copy gets its own."""

import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from notesync.config import places
from notesync.index.moved import register, state_of
from notesync.vault import Vault
from notesync.watch.scan import stamp_of
from tests.needs import needs_links
from tests.world import CLIENT, DAILY, NOTHING


@pytest.fixture
def paused(world):
    """Stopped, with stamps as they are once the files have rested."""
    files = world.vault.store.files
    files.put([(p, stamp_of(os.lstat(world.root / p)), files.hash(p)) for p in files.stamps])
    world.vault.inbox.set_paused(True)
    world.state = world.vault.folder
    world.stop()
    return world


def has_the_state(root):
    with closing(Vault(root)) as vault:
        return vault.inbox.paused and bool(list(vault.store.history.of(CLIENT)))


def test_a_renamed_vault_keeps_its_state_and_leaves_none_behind(paused, tmp_path):
    paused.root = paused.root.rename(tmp_path / "Renamed")
    paused.append(DAILY, "Typed since.\n")
    assert has_the_state(paused.root)
    assert places.known_vaults() == {paused.state: paused.root}
    paused.vault.inbox.set_paused(False)
    assert paused.run() == NOTHING


def test_so_does_a_vault_whose_parent_is_renamed(paused, tmp_path):
    (tmp_path / "a").mkdir()
    assert has_the_state(paused.root.rename(tmp_path / "a/notes"))
    assert has_the_state((tmp_path / "a").rename(tmp_path / "b") / "notes")


def test_so_does_a_vault_that_moves_to_another_disk(paused, tmp_path):
    shutil.copytree(paused.root, tmp_path / "there")
    shutil.rmtree(paused.root)
    assert has_the_state(tmp_path / "there")


@needs_links
def test_so_does_a_vault_that_leaves_a_link(paused, tmp_path):
    paused.root.symlink_to(there := paused.root.rename(tmp_path / "there"))
    assert has_the_state(there)


def test_a_copy_gets_its_own_even_while_the_original_is_unplugged(paused, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    original = paused.root.rename(drive / "notes")
    assert has_the_state(original)
    copy = shutil.copytree(original, tmp_path / "copy", copy_function=shutil.copy)
    assert not has_the_state(copy)
    away = drive.rename(tmp_path / "away")
    assert not has_the_state(copy)
    away.rename(drive)
    assert has_the_state(original)


def test_a_copy_that_runs_first_leaves_the_state_to_the_renamed_vault(paused, tmp_path):
    renamed = paused.root.rename(tmp_path / "Renamed")
    assert not has_the_state(shutil.copytree(renamed, tmp_path / "copy"))
    assert has_the_state(renamed)


@pytest.mark.parametrize("folder", ["", "Archive"])
def test_so_does_a_new_vault_at_the_former_place(paused, tmp_path, folder):
    (tmp_path / folder).mkdir(exist_ok=True)
    moved = paused.root.rename(tmp_path / folder / "2030")
    paused.root.mkdir()
    (paused.root / places.FILE).touch()
    assert register(paused.root) != paused.state
    assert has_the_state(moved)


def test_a_vault_that_is_restored_in_its_place_keeps_its_state(paused, tmp_path):
    backup = shutil.copytree(paused.root, tmp_path / "backup")
    shutil.rmtree(paused.root)
    assert has_the_state(backup.rename(paused.root))


def test_other_notes_do_not_inherit_the_state_of_a_deleted_vault(paused, make_world):
    shutil.rmtree(paused.root)
    assert state_of(make_world().root) != paused.state


def test_a_service_finds_the_vault_from_its_former_place_until_another_is_there(paused, tmp_path):
    first = paused.root
    second, third = tmp_path / "second", tmp_path / "third"
    assert has_the_state(first.rename(second))
    assert has_the_state(second.rename(third))
    assert places.present_place(first) == places.present_place(second) == third
    shutil.copytree(third, first)
    assert places.present_place(first) == first
    assert register(first) != paused.state
    assert has_the_state(third)


def test_a_damaged_state_of_another_vault_is_no_obstacle(paused, make_world):
    (paused.state / "state.sqlite3").write_bytes(b"garbage" * 1000)
    assert make_world().run().calls == [CLIENT]


@pytest.mark.parametrize("is_case_blind", [True, False])
def test_two_spellings_of_one_folder_share_a_state(tmp_path, monkeypatch, is_case_blind):
    monkeypatch.setattr(Path, "samefile", lambda *_: is_case_blind)
    spellings = [tmp_path / "Caf\u00e9", tmp_path / "CAFE\u0301"]
    assert len({places.register(root) for root in spellings}) == (1 if is_case_blind else 2)
