"""Which tasks are open, when they are due, and what plugins write that is no source."""

import datetime as dt

import pytest

from notesync.config.editor import read_editor
from tests.reading.shelf import LOGSEQ, Shelf, beside_client, sources_in, texts_in
from tests.world import CLIENT


def tasks_of(*days):
    """One daily note for each, from Saturday 1 March on."""
    notes = {
        f"2031-03-0{day}.md": f"## [[Orlen Bakery]]\n{text}" for day, text in enumerate(days, 1)
    }
    return [source for source in Shelf({CLIENT: "", **notes}).sources() if source.task]


@pytest.mark.parametrize(
    ("days", "states"),
    [
        (["- [ ] Ring", "- [ ] ring.", "- [x] Ring ✅ 2031-03-03"], ["done"]),
        (["- [>] Ring", "- [/] Ring"], ["in progress"]),
        (["- [x] Ring", "- [ ] Ring", "- [ ] Ring"], ["done", "open"]),
        (["- [ ] Ring", "- [ ] Ring Ann"], ["open", "open"]),
        (["- [ ] Pay 📅 2031-04-01\n- [ ] Pay 📅 2031-05-01"], ["open", "open"]),
        (["- [ ] Pay 📅 2031-04-01\n- [ ] Pay 📅 2031-05-01"] * 2, ["open", "open"]),
        (["- [ ] Pay 📅 2031-04-01\n- [x] Pay 📅 2031-03-01"], ["open", "done"]),
        (["- [ ] Pay\n- [x] Pay", "- [ ] Pay"], ["open", "done"]),
        (["### Archive\n- [ ] Ring"], ["archived"]),
    ],
)
def test_copies_of_a_task_are_one_and_the_latest_has_its_state(days, states):
    assert [source.task.progress for source in tasks_of(*days)] == states


def test_rolling_a_task_over_changes_nothing():
    task = "- [ ] Ring by Monday"
    assert tasks_of(task, task, task, task) == tasks_of(task)


@pytest.mark.parametrize(
    ("first", "later", "due"),
    [
        ("Ring 📅 2031-03-02", "Ring 📅 2031-03-09", 9),
        ("Ring due 2031-03-02", "Ring due 2031-03-09", 9),
        ("Ring by Sunday", "Ring by Friday", 7),
    ],
)
def test_the_same_words_with_another_due_date_are_another_task(first, later, due):
    dues = [source.task.due for source in tasks_of(f"- [ ] {first}", f"- [ ] {later}")]
    assert dues == [dt.date(2031, 3, 2), dt.date(2031, 3, due)]


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("by Friday", "2031-03-07"),
        ("(due Fri)", "2031-03-07"),
        ("due 12 Jan", "2031-01-12"),
        ("by Friday, 21 March", "2031-03-21"),
        ("by 2031-04-01", "2031-04-01"),
        ("due tomorrow", "2031-03-05"),
        ("by the end of the month", "2031-03-31"),
        ("by EOD Thursday", "2031-03-06"),
        ("bis zum 15.5.", "2031-05-15"),
        ("(@2031-04-01 10:00)", "2031-04-01"),
        ("@due(2031-04-01)", "2031-04-01"),
        ("@[[2031-04-01]]", "2031-04-01"),
        ("about Friday's delivery", "None"),
        ("about the invoice of 12 Jan", "None"),
        ("due to Monday's storm", "None"),
        ("by 10%", "None"),
    ],
)
def test_a_due_date_is_read_as_people_type_it(words, due):
    (source,) = sources_in(f"- [ ] Ring Orlen Bakery {words}")
    assert str(source.task.due) == due


def test_the_day_a_running_list_was_created_dates_it_but_settles_no_friday():
    text = "---\ncreated_at: 2031-03-01T15:00:00Z\n---\n- [ ] Ring Orlen Bakery by Friday"
    (source,) = sources_in(text, "List.md")
    assert (source.date, source.task.due) == (dt.date(2031, 3, 1), None)
    assert {source.date for source in Shelf({CLIENT: text}).sources()} == {None}


def test_in_a_subjects_note_the_date_that_opens_a_passage_wins():
    shelf = Shelf({CLIENT: "---\ndate: 2020-01-01\n---\n2031-03-01: It is paid."})
    assert shelf.sources()[-1].date == dt.date(2031, 3, 1)


@pytest.mark.parametrize(
    ("text", "waiting"),
    [
        ("- WAITING Orlen Bakery's logo", True),
        ("- [ ] Orlen Bakery's logo #waiting", True),
        ("- [ ] Waiting for Orlen Bakery", True),
        ("---\nkanban-plugin: board\n---\n## Waiting on\n- [ ] Orlen Bakery's logo", True),
        ("- [ ] Paint Orlen Bakery's waiting room", False),
    ],
)
def test_a_task_can_wait_on_someone(text, waiting):
    (source,) = sources_in(text, "List.md")
    assert (source.task.open, source.task.waiting) == (True, waiting)


def test_the_tasks_plugin_says_what_is_a_task_and_what_a_mark_means(tmp_path):
    file = tmp_path / ".obsidian/plugins/obsidian-tasks-plugin/data.json"
    file.parent.mkdir(parents=True)
    file.write_text(
        '{"globalFilter": "#do", "statusSettings": {"customStatuses": ['
        '{"symbol": "s", "type": "DONE"}, {"symbol": "i", "type": "NON_TASK"}]}}',
        "utf-8",
    )
    text = "## Orlen Bakery\n- [ ] #do a\n- [s] #do b\n- [i] #do c\n- [ ] d"
    sources = sources_in(text, editor=read_editor(tmp_path))
    assert [s.task and s.task.progress for s in sources] == ["open", "done", None, None]


@pytest.mark.parametrize(
    ("properties", "progress"),
    [
        ("tags: [task]\nstatus: in-progress", "in progress"),
        ("tags: [task, archived]\nstatus: open", "archived"),
        ("tags: [task]\nstatus: done\ncompletedDate: 2031-03-02", "done"),
        ("completed?: no", "open"),
        ("completed?: yes", "done"),
    ],
)
def test_tasknotes_and_joplin_write_a_task_as_a_note(properties, progress):
    text = f"---\n{properties}\ndue: 2031-03-09 09:00:00Z\nprojects: ['[[Orlen Bakery]]']\n---\n"
    (source,) = sources_in(text, "Send quote.md")
    assert (source.task.progress, source.task.due) == (progress, dt.date(2031, 3, 9))


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        ("<!-- SerializedQuery: TASK -->", "<!-- SerializedQuery END -->"),
        ("%% Begin Waypoint %%", "%% End Waypoint %%"),
        (
            "%% DATAVIEW_PUBLISHER: start\n```dataview\nTASK\n```\n%%",
            "%% DATAVIEW_PUBLISHER: end %%",
        ),
    ],
)
def test_the_output_of_a_query_is_no_source(opener, closer):
    text = f"{opener}\n- [ ] Ring Orlen Bakery\n{closer}\n\nOrlen Bakery paid.\n"
    assert texts_in(text * 2) == ["Orlen Bakery paid."]


@pytest.mark.parametrize("key", ["lastSync", "last_synced_at", "readwise-synced", "word_count"])
def test_a_tools_own_stamp_is_no_source(key):
    assert Shelf({CLIENT: f"---\n{key}: 17\n---\n"}).sources() == []


def test_time_that_logseq_logs_is_no_source():
    log = '  :LOGBOOK:\n  * State "DONE" from "TODO"\n  CLOCK: [2031-03-04 Tue 09:00]\n  :END:\n'
    assert texts_in(f"- TODO Ring Orlen Bakery\n{log}", editor=LOGSEQ) == ["TODO Ring Orlen Bakery"]


def test_a_property_is_no_source_where_we_manage_it():
    files = {CLIENT: "---\nopen_tasks: 2\nnext_due: 2031-03-09\n---\n"}
    (source,) = Shelf(files, settings='[kinds.client]\nproperties = ["open_tasks"]').sources()
    assert source.text == "next_due: 2031-03-09"


@pytest.mark.parametrize(
    ("properties", "name", "line"),
    [
        ("type:\u00a0client", "no-break space (U+00A0)", 2),
        ("a: b\ntype:\u00a0client\nc: d", "no-break space (U+00A0)", 3),
        ("a: b\ntype:\u200b client", "zero width space (U+200B)", 3),
        ("a: b\nc: d\x0be", "control character (U+000B)", 3),
    ],
)
def test_an_invisible_character_that_breaks_the_properties_is_named(properties, name, line):
    notice = beside_client(f"---\n{properties}\n---\nText.").notice()
    assert (name in notice.message, notice.line) == (True, line)


@pytest.mark.parametrize(
    ("head", "words", "due"),
    [
        ("date: 2031-03-01", "[[March 9th, 2031]]", dt.date(2031, 3, 9)),
        ("date: 2031-03-01", "about [[February 9th, 2031]]", None),
        ("date: 2031-03-01", "for [[2031-03-09 Board meeting]]", None),
        ("created_at: 2031-03-03", "by Friday", dt.date(2031, 3, 7)),
        ("created_at: 2030-03-03\nupdated_at: 2031-03-03", "by Friday", None),
    ],
)
def test_a_due_date_is_read_from_the_day_that_the_task_was_written(head, words, due):
    (source,) = sources_in(f"---\n{head}\n---\n- [ ] Ring [[Orlen Bakery]] {words}", "Memo.md")
    assert source.task.due == due
