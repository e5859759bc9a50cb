"""A write that fails or is killed, at any step, loses nothing."""

import errno
import itertools
import os
import random
import subprocess
import sys
from contextlib import closing, suppress

import pytest
from msgspec.structs import replace

from notesync.store.state import Store
from notesync.store.writes import Write
from notesync.watch.scan import read
from notesync.write import in_place
from notesync.write.in_place import ChangedError, TornError, rewrite
from notesync.write.recovery import recover, write_all
from notesync.write.torn import is_torn
from tests.needs import needs_links, not_on_windows
from tests.world import BASE_VAULT, CLIENT, NOTHING, Effect
from tests.writing.test_user_text import outside

TEXT = b"".join(b"Line %d of the user's text.\n" % number for number in range(80))
SHORT, LONG = b"# Title\nshort\n" + TEXT, b"# Title\n" + b"a long block\n" * 60 + TEXT
WRITES = [
    Write("grows.md", SHORT, LONG),
    Write("shrinks.md", LONG, SHORT),
    Write("same.md", SHORT, SHORT.replace(b"short", b"other")),
    Write("Reports/new.md", None, SHORT),
]
HOLDS_A_LEASE_UNTIL_ASKED = """
import fcntl, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGIO])
fcntl.fcntl(held := open(sys.argv[1], "r+"), fcntl.F_SETLEASE, fcntl.F_WRLCK)
print(flush=True)
signal.sigtimedwait([signal.SIGIO], 30)
"""
needs_leases = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has leases")
not_on_macos = pytest.mark.skipif(sys.platform == "darwin", reason="macOS tells of no open file")


class Killed(BaseException):
    pass


class Disk:
    """Stands in for `os` in the write: the steps in `failing` raise, and writes are short."""

    def __init__(self, failing=(), error=None, most=700):
        self.failing, self.error, self.most = failing, error, most
        self.steps, self.has_failed, self.unsynced = [], False, set()

    def __getattr__(self, name):
        real = getattr(os, name)
        if name not in ("open", "read", "write", "ftruncate", "fsync"):
            return real

        def step(target, *arguments):
            self.steps.append(name)
            if len(self.steps) in self.failing:
                self.has_failed = True
                raise self.error or OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            if name in ("write", "ftruncate"):
                self.unsynced.add(os.fstat(target).st_ino)
            elif name == "fsync":
                self.unsynced.discard(os.fstat(target).st_ino)
            return real(target, *([arguments[0][: self.most]] if name == "write" else arguments))

        return step


def from_step(step):
    return range(step, sys.maxsize)


def content(file):
    return file.read_bytes() if file.exists() else None


def each_step(folder, monkeypatch, make_disk):
    """The notes of WRITES, afresh, with a disk that fails one step later each time."""
    for step in itertools.count(1):
        root, disk = folder / str(step), make_disk(step)
        root.mkdir()
        for write in WRITES[:-1]:
            (root / write.path).write_bytes(write.old)
        monkeypatch.setattr(in_place, "os", disk)
        yield root, disk
        if not disk.has_failed:
            assert step > 20
            return


@pytest.fixture
def record():
    store = Store(None)
    yield store.writes
    store.database.close()


def test_an_error_at_any_step_leaves_that_note_as_it_was_and_the_others_written(
    tmp_path, monkeypatch, record
):
    for root, disk in each_step(tmp_path, monkeypatch, lambda step: Disk([step])):
        errors = write_all(root, record, WRITES)
        assert len(errors) == disk.has_failed
        assert not disk.unsynced
        for write in WRITES:
            assert content(root / write.path) == (write.old if write.path in errors else write.new)


def test_ctrl_c_at_any_step_leaves_every_note_whole(tmp_path, monkeypatch, record):
    for root, _ in each_step(tmp_path, monkeypatch, lambda n: Disk([n], KeyboardInterrupt())):
        with suppress(KeyboardInterrupt):
            write_all(root, record, WRITES)
        assert all(content(root / write.path) in (write.old, write.new) for write in WRITES[:-1])


@pytest.mark.parametrize("error", [Killed(), None], ids=["killed", "the disk fails for good"])
def test_a_crash_at_any_step_recovers(tmp_path, monkeypatch, record, error):
    for root, _ in each_step(tmp_path, monkeypatch, lambda step: Disk(from_step(step), error)):
        with suppress(Killed, TornError):
            write_all(root, record, WRITES)
        monkeypatch.setattr(in_place, "os", os)
        assert {replace(write, modified_ns=None) for write in record.pending()} == set(WRITES)
        for write in record.pending():
            assert recover(root, write, root / "rescued") is None
            assert content(root / write.path) in (write.old, write.new)


@pytest.mark.parametrize("write", WRITES[:2], ids=["grows", "shrinks"])
def test_a_crash_at_any_step_of_the_repair_recovers_too(tmp_path, monkeypatch, write):
    file, grown = tmp_path / write.path, write.old + write.new[len(write.old) :]
    for step in range(1, 12):
        file.write_bytes(write.new[:1536] + grown[1536:])
        # A signal cuts a write between pages, and never inside a sector.
        monkeypatch.setattr(in_place, "os", Disk([step], Killed(), most=512))
        with suppress(Killed):
            recover(tmp_path, write, tmp_path / "rescued")
        monkeypatch.setattr(in_place, "os", os)
        assert recover(tmp_path, write, tmp_path / "rescued") is None
        assert file.read_bytes() == write.old


@pytest.mark.parametrize("write", WRITES[:2], ids=["grows", "shrinks"])
def test_after_a_power_failure_any_mix_of_sectors_is_repaired_or_rescued(tmp_path, write):
    file, chance, repaired = tmp_path / write.path, random.Random(1), 0
    stages = [write.old.ljust(len(LONG), b"\0"), write.new + write.old[len(write.new) :]]
    for _ in range(60):
        sectors = (chance.choice(stages)[at : at + 512] for at in range(0, len(LONG), 512))
        found = b"".join(sectors)[: len(chance.choice([SHORT, LONG]))]
        file.write_bytes(found)
        if copy := recover(tmp_path, write, tmp_path / "rescued"):
            assert LONG.startswith(found)  # which a person could have made
            assert (copy.read_bytes(), file.read_bytes()) == (write.old, found)
        else:
            assert file.read_bytes() in (write.old, write.new)
            repaired += 1
    assert repaired > 50


@pytest.mark.parametrize(("old", "new"), [(SHORT, LONG), (LONG, SHORT)], ids=["grows", "shrinks"])
def test_no_small_edit_by_a_person_is_taken_for_a_torn_write(old, new):
    for whole, other in ((old, new), (new, old)):
        for at in set(range(20, len(whole) - 40)) - {len(old) - 1}:  # that one is a write cut short
            unlucky = other[at : at + 1] or b"x"  # the very byte that the other version has there
            edits = {
                whole[:at],
                whole[:at] + unlucky + whole[at + 1 :],
                whole[:at] + whole[at + 1 :],
            }
            assert not any(is_torn(edit, old, new) for edit in edits - {whole})


def crash(world, monkeypatch, step):
    """Returns whether the write had that many steps."""
    disk = Disk(from_step(step), Killed(), most=100)
    with monkeypatch.context() as patched, suppress(Killed):
        patched.setattr(in_place, "os", disk)
        world.run()
    world.stop()
    return disk.has_failed


def test_after_a_crash_at_any_step_the_next_run_finishes_with_no_second_call(
    make_world, monkeypatch
):
    for step in itertools.count(1):
        world = make_world()
        has_crashed = crash(world, monkeypatch, step)
        assert world.run().calls == []
        assert outside(world) == BASE_VAULT[CLIENT]
        assert world.verdict().state == "fresh"
        assert world.vault.store.journal.entries() == world.status().problems == []
        if not has_crashed:
            break
    assert step > 6


def test_an_edit_after_a_crash_survives_and_the_note_as_it_was_is_kept(world, monkeypatch):
    before = world.read(CLIENT)
    world.tick_task()
    assert crash(world, monkeypatch, step=6)
    assert world.read(CLIENT) != before
    world.append(CLIENT, "Typed after the crash.\n")
    world.run()
    assert world.read(CLIENT).endswith("Typed after the crash.\n")
    [copy] = (world.vault.folder / "rescued").iterdir()
    assert copy.read_bytes().decode() == before
    assert any(str(copy) in problem.message for problem in world.status().problems)


@not_on_macos
def test_a_torn_note_that_cannot_be_repaired_yet_keeps_its_record(make_world, monkeypatch):
    world = make_world()
    assert crash(world, monkeypatch, step=5)
    with (world.root / CLIENT).open("a"), pytest.raises(TornError, match="open in another program"):
        world.run()
    world.run()
    assert outside(world) == BASE_VAULT[CLIENT]


def test_a_full_disk_leaves_the_note_whole_and_says_so(make_world, monkeypatch):
    world = make_world()
    with monkeypatch.context() as patched:
        patched.setattr(in_place, "os", Disk([5], most=100))
        world.run()
    assert world.read(CLIENT) == BASE_VAULT[CLIENT]
    assert "No space left on device" in world.verdict().reason
    assert world.wait(minutes=5) == Effect([], [CLIENT])


def test_a_real_short_write_at_the_size_limit_is_undone(tmp_path):
    resource = pytest.importorskip("resource")
    file, limits = tmp_path / "note.md", resource.getrlimit(resource.RLIMIT_FSIZE)
    file.write_bytes(SHORT)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(SHORT) + 10, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            rewrite(file, SHORT, LONG)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert file.read_bytes() == SHORT


def test_a_file_system_that_has_no_sync_is_written_all_the_same(tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", refuse)
    (tmp_path / "note.md").write_bytes(SHORT)
    rewrite(tmp_path / "note.md", SHORT, LONG)
    assert (tmp_path / "note.md").read_bytes() == LONG


def test_a_read_only_note_is_held_until_it_can_be_written(world):
    (world.root / CLIENT).chmod(0o444)
    world.tick_task()
    assert world.run() == Effect([CLIENT], [])
    assert world.verdict().state == "held"
    assert "read-only" in world.verdict().reason
    assert world.wait(hours=1) == NOTHING
    (world.root / CLIENT).chmod(0o644)
    assert world.wait(minutes=5) == Effect([], [CLIENT])


@not_on_macos
def test_a_note_that_is_open_elsewhere_is_written_once_it_is_closed(world):
    with (world.root / CLIENT).open("a"):
        world.tick_task()
        assert world.run() == Effect([CLIENT], [])
        assert "open in another program" in world.verdict().reason
    assert world.run() == Effect([], [CLIENT])


@needs_leases
def test_a_note_that_a_file_server_holds_is_read_once_it_lets_go(tmp_path):
    (file := tmp_path / "note.md").write_bytes(SHORT)
    command = [sys.executable, "-c", HOLDS_A_LEASE_UNTIL_ASKED, file]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        assert read(str(file)).content == SHORT


@not_on_windows("way to replace a file that is open")
def test_a_file_that_an_editor_renames_over_the_note_mid_write_wins(tmp_path):
    file, saved = tmp_path / "note.md", tmp_path / "note.tmp"
    file.write_bytes(SHORT)
    saved.write_bytes(b"The editor's.")
    with closing(in_place.OpenNote(file)) as note:
        note.write(SHORT, LONG)
        saved.replace(file)
        with pytest.raises(ChangedError):
            note.sync(SHORT, LONG)
    assert file.read_bytes() == b"The editor's."


@needs_links
def test_no_note_is_created_through_a_link_that_leaves_the_vault(tmp_path, record):
    root, elsewhere = tmp_path / "vault", tmp_path / "elsewhere"
    root.mkdir()
    elsewhere.mkdir()
    (root / "Reports").symlink_to(elsewhere)
    errors = write_all(root, record, WRITES[-1:])
    assert list(elsewhere.iterdir()) == []
    assert "is a link" in str(errors["Reports/new.md"])
