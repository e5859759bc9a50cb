"""Our write never looks newer than an edit that a person made on another machine."""

import os
import time
from contextlib import closing, suppress

import pytest

from notesync.heartbeat import clean
from notesync.write import in_place
from notesync.write.in_place import OpenNote, rewrite
from notesync.write.modified import set_modified
from tests.world import CLIENT, NOTHING, ONE_CALL_ONE_WRITE
from tests.writing.test_faults import LONG, SHORT, Disk, crash

LONG_AGO = 1_600_000_000


def dated(file, content, at=LONG_AGO):
    file.write_bytes(content)
    os.utime(file, (at, at))
    return file


def test_an_edit_on_an_offline_laptop_is_newer_than_our_later_write(world, tmp_path):
    note = dated(world.root / CLIENT, world.read(CLIENT).encode())
    laptop = dated(tmp_path / "laptop.md", note.read_bytes() + b"Typed.\n", LONG_AGO + 60)
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE
    assert note.stat().st_mtime == LONG_AGO + 2 < laptop.stat().st_mtime
    assert world.run() == NOTHING


def test_clean_keeps_the_time_too(world):
    note = dated(world.root / CLIENT, world.read(CLIENT).encode())
    assert clean.carry_out(world.vault, clean.plan(world.vault)) == {}
    assert note.stat().st_mtime == LONG_AGO + 2


def test_the_time_is_never_in_the_future(tmp_path):
    for at in (time.time(), time.time() + 3600):
        rewrite(note := dated(tmp_path / "note.md", SHORT, at), SHORT, LONG)
        assert note.stat().st_mtime_ns <= time.time_ns()


def test_a_write_that_fails_at_any_step_leaves_the_time_as_it_was(tmp_path, monkeypatch):
    for step in range(1, 20):
        note = dated(tmp_path / "note.md", SHORT)
        monkeypatch.setattr(in_place, "os", Disk([step]))
        with suppress(OSError):
            rewrite(note, SHORT, LONG)
        assert note.stat().st_mtime == LONG_AGO + {SHORT: 0, LONG: 2}[note.read_bytes()]


@pytest.mark.parametrize("step", [3, 6, 9])
def test_a_crash_does_not_leave_the_time_of_our_write(world, monkeypatch, step):
    note = dated(world.root / CLIENT, world.read(CLIENT).encode())
    world.tick_task()
    assert crash(world, monkeypatch, step)
    world.run()
    assert world.verdict().state == "fresh"
    assert note.stat().st_mtime <= LONG_AGO + 4  # the repair, and the write


def test_a_save_just_after_our_write_keeps_its_time(tmp_path, monkeypatch):
    note, real_close = dated(tmp_path / "note.md", SHORT), os.close

    def close_and_save(descriptor):
        real_close(descriptor)
        dated(note, b"The editor's.", LONG_AGO + 500)

    with monkeypatch.context() as patched, closing(OpenNote(note)) as opened:
        opened.write(SHORT, LONG)
        patched.setattr(os, "close", close_and_save)
    assert note.stat().st_mtime == LONG_AGO + 500


def test_a_save_in_the_instant_before_the_time_is_set_is_dated_now(tmp_path):
    note = dated(tmp_path / "note.md", b"The editor's.", time.time())
    set_modified(note, LONG_AGO * 10**9, is_ours=iter([True, False]).__next__)
    assert note.stat().st_mtime > time.time() - 60
