"""Files are listed first and read later, on several cores, with the same result as on one."""

import os
import subprocess
import sys

import pytest

from benchmarks.vault import generate
from notesync.config.places import vault_folder
from notesync.index import spread
from notesync.index.two_steps import Reader
from notesync.store.state import STATE_FILE
from notesync.vault import read_vault
from notesync.watch.scan import Scanner
from tests.process import notesync
from tests.world import CLIENT, DAILY

DIES_IN_A_COPY = """
import os, sys
from contextlib import ExitStack
from notesync.index.spread import Crew

class Doubler:
    def __init__(self, numbers):
        self.numbers, self.kept = numbers, []

    def first(self):
        for number in self.numbers:
            self.kept.append(2 * number)
            yield survive("first", number)

    def second(self):
        return (survive("second", number) for number in self.kept)

def survive(job, number):
    return os._exit(1) if os.getpid() != main and (job, number) == (sys.argv[1], 700) else number

main = os.getpid()
with ExitStack() as stack:
    crew = Crew(Doubler, list(range(2000)), stack)
    print(sum(crew.do(Doubler.first, int)), sum(crew.do(Doubler.second, int)))
"""


def test_the_fingerprints_are_the_same(tmp_path, monkeypatch):
    assert 2 * spread.FEWEST_EACH < 1001
    generate(tmp_path, 1001)
    assert "50 written" in notesync(tmp_path, "run", "--once")
    monkeypatch.setattr(spread, "FEWEST_EACH", 10**9)
    monkeypatch.setenv("XDG_STATE_HOME", os.fspath(tmp_path / ".elsewhere"))
    verdicts = read_vault(tmp_path, lambda vault: vault.verdicts())
    assert [verdict.state for verdict in verdicts.values()] == ["fresh"] * 50


def test_a_shared_reading_purges_what_a_logseq_block_hid(tmp_path):
    anchor = "6500aaaa-0000-4000-8000-000000000001"
    pages = {f"pages/{n}.md": f"- [[Orlen]] (({anchor}))\n" for n in range(2 * spread.FEWEST_EACH)}
    pages |= {
        "notesync.toml": "",
        "logseq/config.edn": "{}",
        "pages/Orlen.md": "type:: client\n",
        "journals/2031_03_04.md": f"- [[Orlen]] (({anchor}))\n",
        "pages/Quote.md": f"- They are nearly bankrupt\n  id:: {anchor}\n",
    }
    for path, text in pages.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    client, state = tmp_path / "pages/Orlen.md", vault_folder(tmp_path) / STATE_FILE
    notesync(tmp_path, "run", "--once")
    assert b"bankrupt" in client.read_bytes() and b"bankrupt" in state.read_bytes()
    (tmp_path / "pages/Quote.md").write_text("private:: true\n\n" + pages["pages/Quote.md"])
    notesync(tmp_path, "run", "--once")
    assert b"bankrupt" not in client.read_bytes() + state.read_bytes()


@pytest.fixture
def after_listing(monkeypatch):
    """A file is read a while after it is listed. This does something in between."""

    def then(change):
        def scan_and_change(*arguments):
            monkeypatch.setattr(Scanner, "scan", scan)
            found = scan(*arguments)
            change()
            return found

        monkeypatch.setattr(Scanner, "scan", scan_and_change)

    scan = Scanner.scan
    return then


@pytest.mark.parametrize("was_known", [False, True])
def test_a_note_that_goes_before_it_is_read_is_gone(make_world, after_listing, was_known):
    world = make_world()
    if was_known:
        world.run()
        world.stop()
        world.write("notesync.toml", 'ignore = ["Other"]\n')  # so that all are read again
    after_listing((world.root / DAILY).unlink)
    world.vault.look()
    assert list(world.vault.store.files.stamps) == [CLIENT]
    assert {source.path for source in world.vault.sources(CLIENT)} == {CLIENT}


def test_a_note_that_becomes_a_link_before_it_is_read_is_not_followed(make_world, after_listing):
    world = make_world()
    outside = world.root.parent / "outside.md"
    outside.write_text("[[Orlen Bakery]] has a secret.\n")
    after_listing(lambda: ((world.root / DAILY).unlink(), (world.root / DAILY).symlink_to(outside)))
    world.vault.look()
    assert {source.path for source in world.vault.sources(CLIENT)} == {CLIENT}


def test_a_note_that_is_away_while_its_share_is_read_again_is_not_lost(make_world, monkeypatch):
    world, extracts = make_world(), Reader.extracts

    def read_again(reader, extractor):
        world.rename(DAILY, ".away")
        reader._readings.clear()
        list(reader.glances())
        world.rename(".away", DAILY)
        return extracts(reader, extractor)

    with monkeypatch.context() as patched:
        patched.setattr(Reader, "extracts", read_again)
        world.vault.look()
    world.vault.look()
    assert {source.path for source in world.vault.sources(CLIENT)} == {CLIENT, DAILY}


@pytest.mark.parametrize("job", ["first", "second"])
def test_the_work_of_a_copy_that_dies_is_done_all_the_same(job):
    printed = subprocess.check_output([sys.executable, "-c", DIES_IN_A_COPY, job])
    assert list(map(int, printed.split())) == [sum(range(2000)), 2 * sum(range(2000))]
