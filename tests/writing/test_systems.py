"""What Windows and macOS do to a file that Linux does not."""

import errno
import os
import stat
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from notesync.store.disk import is_link
from notesync.store.inbox import Inbox, Request
from notesync.watch import scan
from notesync.write import in_place
from tests.needs import only_on_windows
from tests.world import CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE
from tests.writing.test_watcher import WITH_NEWS


@pytest.mark.parametrize(("tag", "expected"), [(0xA0000003, True), (0x9000001A, False), (0, False)])
def test_a_junction_is_a_link_and_a_onedrive_folder_is_not(tag, expected):
    assert is_link(SimpleNamespace(st_mode=stat.S_IFDIR, st_reparse_tag=tag)) is expected


def test_a_request_that_cannot_be_deleted_yet_is_carried_out_once(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "in use")

    inbox = Inbox(tmp_path)
    sent = inbox.send(Request("undo"))
    with monkeypatch.context() as patched:
        patched.setattr("time.sleep", lambda _: None)
        patched.setattr(Path, "unlink", refuse)
        assert not inbox.take_stop()
        assert [*inbox.take(), *inbox.take()] == [Request("undo")]
    assert list(inbox.take()) == []
    assert not sent.exists()


def test_a_note_that_icloud_has_evicted_is_not_taken_for_empty(world, monkeypatch):
    def evicted(file, flags, real=scan.open_existing):
        if file.endswith("2031-03-04.md"):
            raise OSError(errno.EDEADLK, "Resource deadlock avoided")
        return real(file, flags)

    with monkeypatch.context() as patched:
        patched.setattr(scan, "open_existing", evicted)
        world.write(DAILY, WITH_NEWS)
        assert world.run() == NOTHING
        assert "iCloud only" in str(world.status().problems)
    assert world.run(rescan="the timer") == ONE_CALL_ONE_WRITE


def test_on_macos_a_written_note_gets_a_full_sync(tmp_path, monkeypatch):
    fcntl, asked = pytest.importorskip("fcntl"), []
    monkeypatch.setattr(in_place, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command, *__: asked.append(command))
    (note := tmp_path / "note.md").write_bytes(b"old")
    in_place.rewrite(note, b"old", b"new")
    assert asked[-1] == 51


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(world):
    file = world.root / DAILY
    before = file.stat()
    world.edit(DAILY, "quote", "rolls")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    files = world.vault.store.files
    files.put([(DAILY, scan.stamp_of(before), files.hash(DAILY))])
    assert world.run() == ONE_CALL_ONE_WRITE


def test_a_listing_and_a_look_at_one_file_give_the_same_stamp(world):
    [listed] = os.scandir(world.root / "Clients")
    assert scan.stamp_of(listed.stat()) == scan.stamp_of(os.lstat(world.root / CLIENT))


@only_on_windows
def test_while_we_write_a_note_others_may_read_and_rename_it_but_not_write(tmp_path):
    (note := tmp_path / "note.md").write_bytes(b"old")
    with closing(in_place.OpenNote(note)):
        assert scan.read(str(note)).content == b"old"
        with pytest.raises(PermissionError):
            note.write_bytes(b"would be mixed with ours")
        note.rename(tmp_path / "note.bak")
