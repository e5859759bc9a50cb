"""Real rsync, git and mdformat, beside a real daemon."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.command import notesync
from tests.needs import needs_program
from tests.process import until
from tests.world import BASE_VAULT, CLIENT, DAILY
from tests.writing.test_daemon import catch_up, look, running, save
from tests.writing.test_user_text import outside
from tests.writing.test_watcher import NO_WAITING, WITH_NEWS

NO_GIT_CONFIG = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
LONG_AGO = 1_600_000_000


@pytest.fixture
def world(make_world):
    """Only its files are used: the heartbeat is the other process's."""
    return make_world(settings=NO_WAITING, account="")


def git(folder, *arguments, code=0):
    # A variable such as GIT_DIR, which a hook sets, would lead to the developer's repository.
    plain = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(
        ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments],
        cwd=folder,
        env=plain | NO_GIT_CONFIG,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == code, done.stdout + done.stderr


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Notes")


def is_fresh(world):
    return look(world, lambda vault: vault.verdicts([CLIENT])[CLIENT].state == "fresh")


def settle(world, *expected):
    """Until the block has these words, and nothing is left to do."""
    catch_up(world)
    until(lambda: all(words in world.summary() for words in expected) and is_fresh(world))


@needs_program("rsync")
def test_text_typed_on_an_offline_laptop_survives_a_sync_in_which_the_newer_wins(world, tmp_path):
    with running(world):
        os.utime(world.root / CLIENT, (LONG_AGO, LONG_AGO))
        laptop = shutil.copytree(world.root, tmp_path / "laptop")
        with (laptop / CLIENT).open("ab") as note:
            note.write(b"\nThey moved to the quay.\n")
        os.utime(laptop / CLIENT, (LONG_AGO + 60, LONG_AGO + 60))
        save(world, DAILY, WITH_NEWS)
        settle(world, "spelt")

        for source, target in (("vault/", "laptop/"), ("laptop/", "vault/")):
            subprocess.run(["rsync", "-au", source, target], cwd=tmp_path, check=True)
        settle(world)
    assert "They moved to the quay." in outside(world)
    assert b"They moved to the quay." in (laptop / CLIENT).read_bytes()


@pytest.fixture
def diverged(world, tmp_path):
    """Two clones, each with a journal file of its own and the block that came of it."""
    notesync(world.root, "run", "--once")
    git(world.root, "init")
    commit(world.root)
    git(tmp_path, "clone", "vault", "clone")
    for folder, day, task in ((world.root, 5, "Order flour"), (tmp_path / "clone", 6, "Fix oven")):
        note = folder / f"Journal/2031-03-0{day}.md"
        note.write_bytes(f"- [ ] {task} for [[Orlen Bakery]]\n".encode())
        notesync(folder, "run", "--once")
        commit(folder)
    return world


@needs_program("git")
def test_a_conflict_inside_the_block_heals_after_a_pull(diverged):
    with running(world := diverged):
        git(world.root, "pull", "--no-rebase", "../clone", code=1)
        until(lambda: "<<<<<<<" not in world.read(CLIENT))
        settle(world, "Order flour", "Fix oven")
    assert outside(world) == BASE_VAULT[CLIENT]


@needs_program("git")
def test_nothing_is_written_during_a_rebase(diverged):
    with running(world := diverged):
        git(world.root, "fetch", "../clone")
        git(world.root, "rebase", "--strategy-option=theirs", "--exec=false", "FETCH_HEAD", code=1)
        catch_up(world)
        git(world.root, "diff", "--exit-code")
        git(world.root, "rebase", "--continue")
        settle(world, "Order flour", "Fix oven")


@needs_program("git")
@pytest.mark.parametrize(
    "steps",
    [{"stash": "Send quote", "stash pop": "Order flour"}, {"checkout -- .": "Send quote"}],
    ids=["stash", "checkout"],
)
def test_the_block_follows_what_git_takes_away_and_puts_back(world, steps):
    # An hour ago, or three edits in a row would each follow a write, and be held as an echo.
    world.now = time.time() - 3600
    world.run()
    world.stop()
    git(world.root, "init")
    commit(world.root)
    save(world, DAILY, "- [ ] Order flour for [[Orlen Bakery]]\n")
    with running(world):
        settle(world, "Order flour")
        for command, expected in steps.items():
            git(world.root, *command.split())
            settle(world, expected)


def test_a_formatter_is_no_hand_edit(world):
    with running(world):
        before = world.summary()
        subprocess.run([sys.executable, "-m", "mdformat", CLIENT], cwd=world.root, check=True)
        settle(world)
        assert world.summary() != before
        save(world, DAILY, "- [ ] Order flour for [[Orlen Bakery]]\n")
        settle(world, "Order flour")
