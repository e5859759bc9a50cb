"""Tasks in every style, and the dates of tasks and notes."""

import datetime as dt

import pytest

from notesync.config.editor import read_editor
from tests.reading.shelf import beside_client, sources_in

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
