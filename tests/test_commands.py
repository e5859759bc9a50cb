"""The commands, as a person or a script calls them."""

import inspect
import os
import re
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from notesync import __version__
from notesync.cli import fast_path
from notesync.cli.app import app
from notesync.config.account import account_file
from notesync.config.places import config_folder, state_folder
from notesync.config.settings import read_settings
from tests.command import notesync
from tests.needs import not_on_windows
from tests.process import COMMAND, in_a_process
from tests.world import BASE_VAULT, CLIENT, DAILY

SAMPLE = Path(__file__).parent.parent / "sample_vault"


@pytest.fixture
def world(make_world):
    world = make_world(account="")
    notesync(world.root, "run", "--once")
    return world


def notes(root):
    return {file: file.read_bytes() for file in root.rglob("*.md")}


def test_the_sample_vault_is_summarized_once(tmp_path):
    root = shutil.copytree(SAMPLE, tmp_path / "sample")
    assert "18 subjects: 18 fresh." in in_a_process(root, "run", "--once")
    written, calls = notes(root), in_a_process(root, "status", "--json")["calls"]["total"]
    assert "$18,500" in (root / CLIENT).read_text("utf-8")
    assert "build frames" not in "".join(
        t.decode() for f, t in written.items() if f.parent.name != "Journal"
    )
    assert "0 written" in in_a_process(root, "run", "--once")
    assert notes(root) == written
    assert notesync(root, "status", "--json")["calls"]["total"] == calls
    assert "Healthy" in in_a_process(root, "check")


def test_status_and_why_are_true_of_the_disk_and_commit_nothing(world):
    world.tick_task()
    change = {
        "change": "edited",
        "path": DAILY,
        "line": 1,
        "before": "[ ] Send quote to [[Orlen Bakery]]",
        "after": "[x] Send quote to [[Orlen Bakery]]",
    }
    status = notesync(world.root, "status", "--json")
    assert status["daemon"]["running"] is False
    assert [(s["path"], s["kind"], s["state"] != "fresh") for s in status["subjects"]] == [
        (CLIENT, "client", True)
    ]
    assert (status["calls"]["total"], status["calls"]["unchanged"], status["problems"]) == (
        1,
        0,
        [],
    )
    assert notesync(world.root, "why", CLIENT, "--json")["pending"] == [change]

    notesync(world.root, "run", "--once")
    why = notesync(world.root, "why", CLIENT, "--json")
    assert (why["state"], why["pending"], len(why["fingerprint"])) == ("fresh", [], 12)
    assert (why["last"]["trigger"], why["last"]["changed"], why["last"]["changes"]) == (
        "sources",
        True,
        [change],
    )
    assert {"id", "type", "path", "line", "text"} <= why["sources"][0].keys()
    said = notesync(world.root, "why", "orlen bakery")
    assert f"because 1 of 3 sources changed:\n  {DAILY}:1\n    - [ ] Send" in said
    assert "(status active, 7 days)" in said


def test_why_explains_notes_that_are_no_subjects(world):
    world.write("Templates/Client.md", "---\ntype: client\n---\n")
    world.write("Loose.md", "Nothing.\n")
    assert f"It feeds {CLIENT}" in notesync(world.root, "why", DAILY)
    assert "template folder" in notesync(world.root, "why", "Templates/Client.md")
    assert "mentions no subject" in notesync(world.root, "why", "Loose")
    assert f"Did you mean {CLIENT}?" in notesync(world.root, "why", "Orlen Bakry", code=2)


def test_the_vault_is_found_from_an_option_a_file_a_parent_or_the_past(world, tmp_path):
    for folder, arguments in [
        (tmp_path, ["--vault", world.root, "why", CLIENT]),
        (tmp_path, ["why", CLIENT, "--vault", world.root]),
        (tmp_path, ["why", world.root / CLIENT]),
        (world.root / "Clients", ["why", "Orlen Bakery.md"]),
        (tmp_path, ["why", CLIENT]),
    ]:
        assert notesync(folder, *arguments, "--json")["path"] == CLIENT


def test_status_fits_one_screen_with_many_subjects(make_world):
    files = {
        f"Clients/Firm {n}.md": f"Part {n}.\n" + "<!-- notesync:end -->" * (n < 40)
        for n in range(500)
    }
    files |= {f"Bad {n}.md": "---\na: [\n---\n" for n in range(40)}
    world = make_world(files, account="")
    said = notesync(world.root, "status")
    assert "500 subjects: 460 " in said
    assert len(said.splitlines()) <= 24
    assert "Bad 39.md:2" in notesync(world.root, "status", "--all")


def test_a_dry_run_lists_and_prices_the_calls_and_makes_none(make_world, server):
    world = make_world()
    before = notes(world.root)
    said = notesync(world.root, "run", "--dry-run")
    assert f"{CLIENT}: it has no summary yet" in said
    assert "2 calls to claude-haiku-5-5, about $0.001" in said
    assert (server.requests, notes(world.root)) == ([], before)


def test_refresh_gives_an_estimate_and_the_log_shows_the_call(world, server):
    assert notesync(world.root, "refresh", "--all").startswith("Estimate: 2 calls")
    assert len(server.requests) == 2
    call = notesync(world.root, "log", "--json")["calls"][-2]
    assert (call["trigger"], call["outcome"], call["model"]) == (
        "forced",
        "changed",
        "claude-haiku-5-5",
    )
    assert call["cost_usd"] > 0
    assert notesync(world.root, "cost", "--json")["total"]["total"] == 3  # nothing new to review
    assert "0 of 1" in notesync(world.root, "audit")


def test_a_run_that_fails_exits_with_1(world, server):
    server.model.always = "no"
    assert "rejected" in notesync(world.root, "run", "--once", code=1)
    assert "Released 1 subject" in notesync(world.root, "retry", "--all")


def test_undo_and_history_need_no_daemon(world):
    assert "no earlier summary" in notesync(world.root, "undo", CLIENT, code=1)
    world.append(DAILY, "\n[[Orlen Bakery]] asked for a price.\n")
    notesync(world.root, "run", "--once")
    first = world.summary().partition("-->")[2]
    world.edit(DAILY, "asked for a price", "signed for $900")
    notesync(world.root, "run", "--once")
    assert re.search(r"\n\+ .*signed for", notesync(world.root, "history", CLIENT))
    notesync(world.root, "undo", CLIENT)
    assert world.summary().partition("-->")[2] == first
    assert "0 written" in notesync(world.root, "run", "--once")


def test_a_held_hand_edit_is_taken_over_only_by_a_refresh_that_names_it(world):
    world.lose_state()  # with our text on record, the edit would be a correction
    world.edit(CLIENT, "> **", "> **Mine. ")
    assert "left alone" in notesync(world.root, "refresh", "--all")
    assert "Mine." in world.read(CLIENT)
    assert notesync(world.root, "check", "--json", code=1)["findings"][0]["check"] == "held"
    assert "edited by hand" in notesync(world.root, "undo", CLIENT, code=1)
    world.set_account("")
    notesync(world.root, "refresh", CLIENT)
    assert notesync(world.root, "why", CLIENT, "--json")["state"] == "fresh"
    assert "Mine." in notesync(world.root, "history", CLIENT)


def test_common_mistakes_get_one_message_with_a_remedy(make_world, tmp_path):
    assert "notesync init" in notesync(tmp_path, "run", "--once", code=2)
    world = make_world(settings="[timing]\nsetle_seconds = 1\n", account="")
    assert "Did you mean `settle_seconds`?" in notesync(world.root, "status", code=2)
    world.write("notesync.toml", "")
    world.set_account('provider = "anthropic"\n')
    said = in_a_process(world.root, "run", code=2)
    assert "notesync key set anthropic" in said
    assert len(said.splitlines()) == 1


def test_a_key_in_the_environment_is_not_a_choice(make_world, server, monkeypatch):
    monkeypatch.delenv("NOTESYNC_PROVIDER")
    world = make_world(account="")
    notesync(world.root, "run", "--once")
    assert (server.requests, "Digest" in world.summary()) == ([], True)


def on_a_terminal(folder, *arguments, **variables):
    reader, writer = os.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    subprocess.run([*COMMAND, *arguments], cwd=folder, stdout=writer, env=environment, check=True)
    os.close(writer)
    with open(reader, "rb", buffering=0) as terminal:
        return terminal.read(4000).decode()


@not_on_windows("pseudo-terminals")
def test_colour_is_for_terminals_and_a_note_cannot_add_its_own(world):
    world.append(DAILY, "\n[[Orlen Bakery]] \x1b]0;owned\x07 \x9b2J\n")
    assert "\x1b[1m" in on_a_terminal(world.root, "why", CLIENT)
    for said in (
        on_a_terminal(world.root, "why", CLIENT, NO_COLOR="1"),
        notesync(world.root, "why", CLIENT, "--sources"),
    ):
        assert "owned" in said
        assert not {"\x1b", "\x07", "\x9b"} & set(said)


def test_the_version_and_completion(tmp_path, monkeypatch):
    assert notesync(tmp_path, "--version") == f"notesync {__version__}\n"
    monkeypatch.setenv("_NOTESYNC_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "notesync st")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert in_a_process(tmp_path).split() == ["status", "stop"]


@pytest.fixture
def folder(make_world):
    """Notes that notesync has never seen."""
    files = {**BASE_VAULT, "Templates/T.md": "", "Projects/Van.md": "---\nstatus: musing\n---\n"}
    world = make_world(files, account="")
    world.delete("notesync.toml")
    return world.root


def test_init_shows_what_it_found_and_touches_no_note(folder):
    before = notes(folder)
    said = notesync(folder, "init", "--yes")
    for part in (
        "client (1): Orlen Bakery",
        "Templates/",
        "musing",
        "☐ Send quote",
        "about $",
    ):
        assert part in said
    assert notes(folder) == before
    assert "1 written" in notesync(folder, "run", "--once")
    (folder / "notesync.toml").write_text("# mine\n")
    assert "stays as it is" in notesync(folder, "init", "--yes")
    assert (folder / "notesync.toml").read_text() == "# mine\n"


def test_init_offers_the_overviews(folder):
    said = notesync(folder, "init", typed="y\ndigest\nbreif\nbrief, company\n")
    assert "The names are brief, weekly, company." in said
    assert list(read_settings(folder).overview_kinds) == ["brief", "company"]
    assert "\n# [kinds.weekly]\n" in (folder / "notesync.toml").read_text("utf-8")


def test_init_suggests_kinds_when_there_are_no_subjects(make_world):
    world = make_world({f"Wines/W{n}.md": "Dry and red.\n" for n in range(3)}, account="")
    world.delete("notesync.toml")
    said = notesync(world.root, "init", typed="wines\ny\ndigest\n")
    assert "wines: 3 notes, by folder" in said
    assert "3 fresh. 0 written.\n3 notes have no block" in notesync(world.root, "run", "--once")


def test_init_checks_a_provider_with_one_call_and_keeps_the_key_apart(folder, server, monkeypatch):
    for name in ("NOTESYNC_PROVIDER", "NOTESYNC_BASE_URL", "ANTHROPIC_API_KEY"):
        monkeypatch.delenv(name)
    in_a_process(folder, "key", "set", "anthropic", typed=server.key + "\n")
    choice = ["init", "--yes", "--provider", "anthropic", "--base-url", server.url]
    server.raw.append((401, {"error": {"message": f"invalid key {server.key}"}}))
    assert "has not been changed" in notesync(folder, *choice, code=1)
    assert "anthropic" not in account_file().read_text()

    assert "It answers" in notesync(folder, *choice)
    assert len(server.requests) == 2
    assert "Orlen" not in str(server.requests)
    notesync(folder, "run", "--once", "--log-file", state_folder() / "run.log")
    assert server.requests[-1]["headers"]["authorization"] == f"Bearer {server.key}"
    tops = {folder, state_folder(), config_folder()}  # on Windows, the last two are one
    files = [file for top in tops for file in top.rglob("*") if file.is_file()]
    (holder,) = (file for file in files if server.key.encode() in file.read_bytes())
    assert holder.parent == config_folder()
    assert os.name == "nt" or stat.S_IMODE(holder.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "words",
    [
        "run",
        "run --once --vault v",
        "--vault v run --log-file a.log",
        "status --all --json",
        "list --kind client --quiet 14 --json",
        "prep Orlen --all --vault v",
        "why --sources a.md --vault v --json",
    ],
)
def test_a_plain_form_means_what_typer_takes_it_to_mean(words, monkeypatch):
    plain, meant = fast_path.plain_form(words.split()), []
    monkeypatch.setattr(fast_path, plain.func.__name__, lambda *values: meant.append(values))
    app(words.split(), standalone_mode=False)
    bound = inspect.signature(plain.func).bind(*plain.args, **plain.keywords)
    bound.apply_defaults()
    assert meant == [bound.args]


@pytest.mark.parametrize(
    "words", ["", "status --help", "why", "why a b", "run --vault", "log", "list --quiet soon"]
)
def test_every_other_form_is_left_to_typer(words):
    assert fast_path.plain_form(words.split()) is None
