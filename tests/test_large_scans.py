"""A scan keeps only so many bytes. The files beyond them are read again when their turn comes."""

import pytest

from notesync.index.commit import Commit
from notesync.watch import scan
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE


@pytest.fixture
def world(make_world, monkeypatch):
    monkeypatch.setattr(scan, "KEPT_BYTES", 0)
    return make_world(BASE_VAULT)


def test_files_that_were_not_kept_give_the_same_sources(world):
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "[ ] Send quote to [[Orlen Bakery]]" in world.sources()
    assert world.vault.store.meta.has_wikilinks.get()
    assert world.restart() == NOTHING


def test_a_file_that_changes_before_its_turn_holds_its_subjects_until_it_is_read(
    world, monkeypatch
):
    world.run()
    world.append(DAILY, "\n[[Orlen Bakery]] is for sale.\n")
    commit = Commit.commit

    def overtaken(self, everything):
        world.edit(DAILY, "for sale.", "for sale. #private")
        return commit(self, everything)

    with monkeypatch.context() as patch:
        patch.setattr(Commit, "commit", overtaken)
        world.vault.look([DAILY])
    assert world.verdict(CLIENT).state == "held"
    assert world.run() == NOTHING
    assert world.verdict(CLIENT).state == "fresh"
    assert "for sale" not in world.everything_sent()
