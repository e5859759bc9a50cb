"""When the watcher loses track, the daemon looks at everything once, and says why."""

import errno
import shutil
import sys
import time

import pytest
from watchdog import events

from notesync.daemon.until_stopped import Daemon
from notesync.watch import observer
from tests.needs import needs_links
from tests.process import until
from tests.world import BASE_VAULT, CLIENT, DAILY

NO_WAITING = "[timing]\nsettle_seconds = 0\ntyping_seconds = 0\n"
WITH_NEWS = BASE_VAULT[DAILY] + "\n[[Orlen Bakery]] wants spelt rolls.\n"
MOVED = "the vault's folder was moved, replaced or mounted"
needs_inotify = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has inotify")


class Watched:
    """The daemon with real file events, one pass at a time."""

    def __init__(self, world):
        self.world = world
        self.daemon = Daemon(world.vault, lambda _, what: world.told.append(what))
        self.watcher = self.daemon._watcher

    def beat(self):
        self.world.now += 0.01
        self.daemon.beat(self.world.heartbeat)
        if self.world.heartbeat.has_work:
            self.beat()

    def beat_until(self, condition):
        until(lambda: self.beat() or condition())

    def rescans(self):
        rescans = self.world.vault.store.journal.rescans()
        return {rescan.reason: rescan.count for rescan in rescans if rescan.reason != "start-up"}

    def assert_recovers_with_one_rescan(self, reason):
        self.beat_until(self.rescans)
        assert len(self.world.model.prompts) == 1
        self.assert_sees_an_edit()
        assert self.rescans() == {reason: 1}

    def assert_sees_an_edit(self):
        self.world.write(DAILY, WITH_NEWS)
        self.beat_until(lambda: "spelt" in self.world.summary())
        assert len(self.world.model.prompts) == 2


@pytest.fixture
def world(make_world, monkeypatch):
    monkeypatch.setattr(observer, "POLL_SECONDS", 0.01)
    world = make_world(settings=NO_WAITING)
    world.run()
    return world


@pytest.fixture
def watched(world):
    watched = Watched(world)
    with watched.daemon.waking():
        yield watched


@pytest.fixture
def reach_watch_limit(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    target = "watchdog.observers.inotify_c.InotifyFD.add_callback"
    return lambda: monkeypatch.setattr(target, refuse)


def test_an_overflow_gives_one_rescan_which_finds_what_was_lost(watched, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(watched.watcher, "dispatch", lambda event: dropped.append(event))
        dropped = []
        watched.world.write("Lost.md", "Nobody told of this.\n")
        until(lambda: dropped)
    watched.watcher.dispatch(events.EventsLostEvent(str(watched.world.root)))
    watched.assert_recovers_with_one_rescan("the system's event queue overflowed")
    assert "Lost.md" in watched.world.vault.store.files.stamps


@needs_inotify
def test_the_watch_limit_at_the_start_falls_back_to_polling_and_says_so(world, reach_watch_limit):
    reach_watch_limit()
    watched = Watched(world)
    with watched.daemon.waking():
        watched.assert_sees_an_edit()
    assert "watch limit reached" in world.status().daemon.polling
    assert sum("Polling, because" in told for told in world.told) == 1


@needs_inotify
def test_the_watch_limit_at_a_new_folder_falls_back_to_polling(watched, reach_watch_limit):
    reach_watch_limit()
    (watched.world.root / "New").mkdir()
    watched.assert_recovers_with_one_rescan("the system's limit on watched folders was reached")
    assert "limit" in watched.world.status().daemon.polling
    watched.world.write("New/Note.md", "Words.\n")
    watched.beat_until(lambda: "New/Note.md" in watched.world.vault.store.files.stamps)


def test_a_vault_replaced_by_a_copy_is_watched_afresh(watched, tmp_path):
    root = watched.world.root
    shutil.copytree(root.rename(tmp_path / "old"), root)
    watched.assert_recovers_with_one_rescan(MOVED)


def test_a_vault_that_goes_away_and_comes_back_loses_no_note(watched, tmp_path):
    world = watched.world
    away = world.root.rename(tmp_path / "away")
    watched.beat()
    assert world.heartbeat.is_standing_by
    assert not world.root.exists()
    away.rename(world.root)
    watched.assert_recovers_with_one_rescan("the settings could be read again")
    assert {entry.change for entry in world.vault.store.journal.entries()} == {"edited"}


@needs_links
def test_a_vault_that_moves_and_leaves_a_link_is_still_watched(watched, tmp_path):
    world = watched.world
    world.root.symlink_to(world.root.rename(tmp_path / "moved"))
    watched.assert_recovers_with_one_rescan(MOVED)


def test_a_vault_that_goes_just_as_it_is_watched_is_no_reason_to_poll(world, tmp_path, monkeypatch):
    def vanish():
        world.root.rename(tmp_path / "away")
        return real()

    real, watched = observer.Observer, Watched(world)
    monkeypatch.setattr(observer, "Observer", vanish)
    with watched.daemon.waking():
        monkeypatch.setattr(observer, "Observer", real)
        (tmp_path / "away").rename(world.root)
        watched.assert_recovers_with_one_rescan("the watcher had stopped")
        assert not watched.watcher.polling


@pytest.mark.parametrize("which", ["observer", "emitter"])
def test_a_dead_thread_is_replaced(watched, which):
    running = watched.watcher._observer
    thread = running if which == "observer" else next(iter(running.emitters))
    thread.stop()
    thread.join()
    watched.assert_recovers_with_one_rescan("the watcher had stopped")


@needs_inotify
def test_the_death_of_the_thread_that_reads_inotify_is_noticed(watched):
    reader = watched.watcher._observer._inotify_fd
    reader.stop()
    reader.join()
    watched.assert_recovers_with_one_rescan("the watcher had stopped")


@pytest.mark.parametrize("hours", [8, -1])
def test_sleep_or_a_clock_jump_gives_one_rescan(watched, hours):
    watched.world.now += hours * 3600
    watched.assert_recovers_with_one_rescan("the machine slept, or its clock jumped")


def test_a_sleep_that_the_monotonic_clock_counts_gives_one_rescan_too(watched, monkeypatch):
    def sleep(_):
        watched.world.now += 3600
        monkeypatch.setattr(time, "monotonic", lambda real=time.monotonic: real() + 3600)

    monkeypatch.setattr(watched.daemon._wakeups, "wait", sleep)
    watched.daemon._rest(watched.world.heartbeat)
    watched.assert_recovers_with_one_rescan("the machine slept, or its clock jumped")


def test_a_new_time_zone_is_taken_up_with_one_rescan(watched, monkeypatch):
    monkeypatch.setenv("TZ", "JST-9")
    watched.assert_recovers_with_one_rescan("the time zone changed")
    assert time.localtime(watched.world.now).tm_hour == 17  # it was 9 in Europe


def test_a_save_in_the_manner_of_vim_is_no_change(watched):
    world = watched.world
    world.write("Journal/4913", "")
    world.delete("Journal/4913")
    world.rename(DAILY, DAILY + "~")
    world.write(DAILY, BASE_VAULT[DAILY])
    world.delete(DAILY + "~")
    watched.assert_sees_an_edit()
    assert watched.rescans() == {}


def test_a_folder_that_moves_out_and_back_takes_its_notes_along(watched, tmp_path):
    world, first = watched.world, watched.world.read(CLIENT)
    away = (world.root / "Journal").rename(tmp_path / "Journal")
    watched.beat_until(lambda: "quote" not in world.summary())
    away.rename(world.root / "Diary")
    watched.beat_until(lambda: world.read(CLIENT) == first)
    assert len(world.model.prompts) == 2
