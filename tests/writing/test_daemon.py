"""The daemon as a real process, with real file events and real signals."""

import itertools
import os
import shutil
import signal
import threading
from contextlib import closing, contextmanager

import pytest

from notesync.config.places import state_folder
from notesync.store.disk import patiently
from notesync.vault import Vault
from tests.command import notesync
from tests.needs import needs_links, not_on_windows
from tests.process import daemon, in_a_process, until
from tests.world import BASE_VAULT, CLIENT, DAILY
from tests.writing.test_user_text import outside
from tests.writing.test_watcher import NO_WAITING, WITH_NEWS

_probes = itertools.count()


@pytest.fixture
def world(make_world):
    """Only its files are used: the heartbeat is the other process's."""
    return make_world(settings=NO_WAITING, account="")


def look(world, question):
    with closing(Vault(world.root)) as vault:
        return question(vault)


def catch_up(world):
    """Returns once the daemon has made a whole pass after all that has happened so far."""
    for _ in range(2):
        probe = f"Probe {next(_probes)}.md"
        world.write(probe, "")
        until(lambda probe=probe: look(world, lambda vault: probe in vault.store.files.stamps))


@contextmanager
def running(world, folder=None):
    with daemon(world.root.parent, "--vault", str(folder or world.root)) as process:
        until(lambda: world.summary() or process.poll() is not None)
        assert process.poll() is None, process.stdout.read()
        catch_up(world)
        yield process


def end(world, process, number):
    if os.name == "nt":  # where a signal from another process only kills
        notesync(world.root, "stop")
    else:
        process.send_signal(number)
    said = process.communicate()[0]
    assert process.returncode == 0, said
    assert "Traceback" not in said
    return said


def save(world, path, text):
    """In one step: with no time to settle, an emptied file would count as a change."""
    world.write(".draft", text)
    patiently(lambda: (world.root / ".draft").replace(world.root / path))


def test_a_new_fact_is_one_call_and_one_write_and_a_restart_is_none(world, server):
    with running(world) as process:
        save(world, DAILY, WITH_NEWS)
        until(lambda: "spelt" in world.summary())
        catch_up(world)
        assert end(world, process, signal.SIGTERM).count(f"{CLIENT}: written") == 2
    assert len(server.requests) == 4  # each with its review
    assert look(world, lambda vault: vault.store.journal.entries(CLIENT)) == []

    with running(world) as process:
        assert CLIENT not in end(world, process, signal.SIGINT)
    assert len(server.requests) == 4
    assert outside(world) == BASE_VAULT[CLIENT]


@not_on_windows("signals between processes")
def test_a_signal_during_a_call_that_never_ends_is_a_clean_exit(world, server):
    released = threading.Event()
    server.model.always = lambda _: released.wait() and None
    try:
        with daemon(world.root) as process:
            until(lambda: server.requests)
            process.send_signal(signal.SIGINT)
            assert "Stopped." in end(world, process, signal.SIGTERM)
    finally:
        released.set()
    assert world.read(CLIENT) == BASE_VAULT[CLIENT]
    assert look(world, lambda vault: vault.store.ledger.total().total) == 1


@needs_links
def test_a_second_daemon_is_refused_also_through_a_link(world, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(world.root)
    with running(world, link) as process:
        assert "already running" in in_a_process(world.root, "run", code=1)
        assert process.poll() is None


def test_settings_are_taken_up_without_a_restart_even_after_a_mistake(world):
    with running(world) as process:
        save(world, "notesync.toml", "[timing")
        until(lambda: "Standing by" in process.stdout.readline())
        save(world, "notesync.toml", f'ignore = ["Journal/"]\n{NO_WAITING}')
        until(lambda: "quote" not in world.summary())
        assert "The settings changed." in end(world, process, signal.SIGTERM)


def test_a_running_daemon_obeys_pause_resume_undo_refresh_and_stop(world):
    save(world, DAILY, WITH_NEWS.replace("spelt", "rye"))  # open tasks alone are nothing to undo to
    with running(world) as process:
        first = world.summary().partition("\n")[2]
        notesync(world.root, "pause")
        save(world, DAILY, WITH_NEWS)
        catch_up(world)
        assert first in world.summary()

        notesync(world.root, "resume")
        until(lambda: "spelt" in world.summary())
        catch_up(world)
        second = world.summary()

        notesync(world.root, "undo", CLIENT)
        assert first in world.summary()
        notesync(world.root, "refresh", CLIENT)
        assert world.summary() == second

        notesync(world.root, "stop")
        assert process.wait() == 0


@not_on_windows("way to delete a file that is open")
def test_a_daemon_whose_state_is_deleted_starts_again_and_stays_paused(world):
    with running(world) as process:
        notesync(world.root, "pause")
        catch_up(world)
        shutil.rmtree(state_folder())
        until(lambda: "the state was deleted" in process.stdout.readline())
        catch_up(world)
        assert look(world, lambda vault: vault.is_running and vault.inbox.paused)
        assert "Stopped." in notesync(world.root, "stop")
        assert process.wait() == 0


def test_a_daemon_follows_its_vault_once_a_command_has_found_it(world, tmp_path):
    with running(world) as process:
        world.root = world.root.rename(tmp_path / "Renamed")
        notesync(world.root, "resume")
        until(lambda: "moved to" in process.stdout.readline())
        catch_up(world)
        assert "Stopped." in notesync(world.root, "stop")
