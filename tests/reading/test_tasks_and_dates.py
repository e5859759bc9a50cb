"""Tasks in every style, and the dates of tasks and notes."""

import datetime as dt
import json
import time

import pytest

from notesync.config.editor import read_editor
from tests.reading.shelf import beside_client, sources_in
from tests.world import CLIENT

MARCH_1 = dt.date(2031, 3, 1)


@pytest.mark.parametrize(
    ("opening", "progress"),
    [
        ("- [ ]", "open"),
        ("* [X]", "done"),
        ("-\u00a0[\u00a0]", "open"),
        ("+ [-]", "cancelled"),
        ("1. [/]", "in progress"),
        ("2) [>]", "forwarded"),
        ("- {{[[TODO]]}}", "open"),
        ("- {{DONE}}", "done"),
        ("- [_] a_", "open"),
        ("> [!todo]\n> - [x]", "done"),
        ("> - a\n> \t\t- [x]", "done"),
        ("- [ ] a\n\t\t- [x]", "done"),
        ("To do\n    - [x]", "done"),
        ("### Heading\nid:: 1\n\t- DONE", "done"),
        ("- TODO", "open"),
        ("- ## DOING", "in progress"),
        ("- CANCELED", "cancelled"),
    ],
)
def test_a_checkbox_or_a_keyword_makes_a_task(opening, progress):
    (source,) = sources_in(f"{opening} Ring Orlen Bakery")
    assert (source.type, source.task.progress) == ("task", progress)


def test_a_task_stays_one_while_its_first_child_is_still_empty():
    assert sources_in("- [ ] Ring Orlen Bakery\n\t- ") == sources_in("- [ ] Ring Orlen Bakery")


@pytest.mark.parametrize(
    "due",
    [
        "📅 2031-03-01",
        "⏳ 2031-03-01",
        "⏳ 2031-02-01 📅 2031-03-01",
        "[due:: 2031-03-01]",
        "(due:: [[2031-03-01]])",
        "@{2031-03-01}",
        "due 1 March 2031",
        "due: March 1st, 2031",
        "due 01.03.31",
        "due 1000000 📅 2031-03-01",
        "\n  SCHEDULED: <2031-02-01 Sat>\n  DEADLINE: <2031-03-01 Sat .+1d>",
    ],
)
def test_a_due_date_is_read_in_each_plugins_spelling(due):
    (source,) = sources_in(f"- [ ] Ring Orlen Bakery {due}")
    assert (source.task.due, source.flag) == (MARCH_1, "overdue")


def test_a_date_with_two_readings_is_reported_and_not_guessed():
    shelf = beside_client("\n- [ ] Ring Orlen Bakery due 1/3/2031")
    assert shelf.sources()[0].task.due is None
    assert (shelf.notice().treatment, shelf.notice().line) == ("doubtful", 2)

    shelf = beside_client("Rang Orlen Bakery", "01-03-2031.md")
    assert shelf.sources()[0].date is None
    assert "day or month first" in shelf.notice("01-03-2031.md").message


def test_a_note_can_be_one_task():
    text = "---\ntype: task\nstatus: done\ndue: 2031-03-01\nclient: [[Orlen Bakery]]\n---\n"
    (source,) = sources_in(text, "Tasks/Send quote.md")
    assert source.text.startswith("Send quote")
    assert (source.task.progress, source.task.due) == ("done", MARCH_1)


@pytest.mark.parametrize(
    "name",
    ["2031-03-01", "2031_03_01", "20310301 Call", "2031/03/01", "01.03.2031", "Mar 1st, 2031"],
)
def test_a_note_is_dated_by_its_name(name):
    assert sources_in("Rang Orlen Bakery", f"{name}.md")[0].date == MARCH_1


@pytest.mark.parametrize(
    "head", ["---\ndate: 2031-03-01T09:30\n---", "date:: [[1 März 2031]]\n", "## 2031-03-01"]
)
def test_a_source_is_dated_by_a_property_or_a_heading(head):
    assert sources_in(f"{head}\nRang Orlen Bakery", "Call.md")[0].date == MARCH_1


@pytest.mark.parametrize(
    ("file", "setting", "name"),
    [
        (".obsidian/daily-notes.json", '{"format": "DD-MM-YYYY ddd"}', "01-03-2031 Sat"),
        (".obsidian/daily-notes.json", '{"format": "YYYY/MMMM/MM-DD"}', "2031/March/03-01"),
        (".obsidian/daily-notes.json", '{"format": "DD-', "2031-03-01"),
        ("logseq/config.edn", '{:journal/file-name-format "MM_dd_yyyy"}', "03_01_2031"),
    ],
)
def test_the_editors_own_format_settles_a_date(tmp_path, file, setting, name):
    (tmp_path / file).parent.mkdir()
    (tmp_path / file).write_text(setting)
    (source,) = sources_in("Rang Orlen Bakery", f"{name}.md", editor=read_editor(tmp_path))
    assert source.date == MARCH_1


@pytest.mark.parametrize(
    ("path", "text", "day"),
    [
        ("Call.md", "---\ndate: 2031-01-05\n---\n## Tue 2031-03-04\n@", "2031-03-04"),
        ("Call.md", "---\ndate: 2031-01-05\n---\n## Plan for 2031-06-01\n@", "2031-01-05"),
        ("Call.md", "---\nstart: 2031-03-04T14:00\n---\n@", "2031-03-04"),
        ("Call.md", "## 2031年3月4日\n@", "2031-03-04"),
        ("203103041132 Call.md", "@", "2031-03-04"),
        ("٢٠٣١-٠٣-٠٤.md", "@", "2031-03-04"),
    ],
)
def test_the_nearest_date_is_a_lines(path, text, day):
    assert str(sources_in(text.replace("@", "Orlen Bakery rang."), path)[-1].date) == day


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set")
def test_a_time_in_utc_falls_on_the_local_day(monkeypatch):
    with monkeypatch.context() as brisbane:
        brisbane.setenv("TZ", "AEST-10")
        time.tzset()
        (source,) = sources_in(
            "---\ncreated: 2031-03-04T23:30:00Z\n---\nOrlen Bakery rang.", "A.md"
        )
    time.tzset()
    assert str(source.date) == "2031-03-05"


def test_tasknotes_may_know_a_task_by_a_property_and_rename_its_fields(make_world):
    plugin = {
        "taskIdentificationMethod": "property",
        "taskPropertyName": "isTask",
        "taskPropertyValue": "true",
        "fieldMapping": {"status": "state", "due": "until"},
    }
    note = "---\nisTask: true\nstate: {}\nuntil: 2031-03-09\nclient: Orlen Bakery\n---\n"
    files = {".obsidian/plugins/tasknotes/data.json": json.dumps(plugin), CLIENT: ""}
    world = make_world({**files, "A.md": note.format("open"), "B.md": note.format("done")})
    world.run()
    tasks = [(s.task.progress, str(s.task.due)) for s in world.vault.sources(CLIENT)]
    assert tasks == [("open", "2031-03-09"), ("done", "2031-03-09")]
