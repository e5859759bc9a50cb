"""The digest is worth reading, always meets its contract, and invents nothing."""

import datetime as dt
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from notesync.evaluation.scenario import SUBJECT, Scenario
from notesync.health.audit import audit
from notesync.model.calls import Outcome
from notesync.notes.block import OPEN_ITEM, lines_of
from notesync.sources.story import NO_STORY
from notesync.summarize.checks.grounding import Grounds
from notesync.summarize.digest import digest
from notesync.summarize.digest.weight import Weight, weight
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING

SAMPLE = Path(__file__).parents[2] / "sample_vault"
NAMED = "".join(f'[kinds.{k}]\nnote = "{k}.md"\n' for k in ("company", "brief", "weekly"))
DAY = "Journal/2030-05-19.md"


def assignment_of(files, own="---\nstatus: active\n---\n"):
    assignment = Scenario("", {SUBJECT: own, **files}, {}).assignment()
    return replace(assignment, today=dt.date(2030, 5, 20))


def lines(files, **own):
    return digest(assignment_of(files, **own)).text.split("\n")


def files_in(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def shown(world, path):
    return lines_of(world.vault.store.subjects[path].block.body)


@pytest.fixture
def sample(make_world):
    world = make_world(files_in(SAMPLE), account="", start="2027-01-01 09:00")
    world.run(seconds=300)
    return world


def test_the_sample_client_leads_with_its_price_and_ends_in_open_items(sample):
    headline, *points = shown(sample, CLIENT)
    assert "brings the quote down to $18,500" in headline
    assert "Pipeline: 2027 renewal, $18,500 (Negotiation)." in points
    assert points[-1].startswith(OPEN_ITEM)
    assert audit(sample.vault).summaries.ungrounded == []


def test_the_roll_up_gives_a_projects_task_once_and_the_deals_on_one_line(sample):
    points = shown(sample, "Company.md")
    (rota,) = [point for point in points if "shift rota" in point]
    assert rota.startswith("Night Shift Plan")
    assert any(point.startswith("Orlen Bakery") and "$18,500" in point for point in points)
    assert points[-1].count(";") == 4
    assert "Brightwick" not in "".join(points)


def test_a_meeting_is_told_by_its_weightiest_line_and_not_by_who_came():
    talk = "With Ilse, in the shed.\n\n- It rained all day.\n- They agreed to $900.\n"
    files = {"Talk.md": f"---\ndate: 2030-05-19\nclient: Tern Pottery\n---\n{talk}"}
    assert lines(files) == ["2030-05-19: They agreed to $900."]


def test_a_long_passage_gives_the_sentences_that_matter():
    passage = "The road was long and wet. " * 9 + "[[Tern Pottery]] signed for $900. Good."
    assert lines({DAY: passage})[0] == "2030-05-19: Tern Pottery signed for $900. Good."


def test_a_line_is_not_cut_in_the_middle_of_an_amount():
    for padding in range(30, 45):
        line = lines({DAY: f"[[Tern Pottery]] {'very ' * padding}$1.2 million in all"})[0]
        assert "1.2" not in line or "1.2 million" in line


def test_under_a_request_of_its_own_it_lists_tasks_and_they_leave_room_for_news():
    tasks = "".join(f"- [ ] Fire kiln {n} for [[Tern Pottery]] #work\n" for n in range(40))
    assignment = assignment_of({DAY: f"{tasks}\n[[Tern Pottery]] rang at noon.\n"})
    assert digest(assignment).text == "2030-05-19: Tern Pottery rang at noon."
    own_request = replace(assignment, kind=replace(assignment.kind, request="Be brief."))
    assert digest(own_request).points[0].text == "To do: Fire kiln 0 for Tern Pottery."


GOOD, GRAVE = "Accuracy is up to 99.2%", "They want 10% off or they go to tender"


@pytest.mark.parametrize(
    "files",
    [
        {DAY: f"## Review with [[Tern Pottery]]\n\n- {GOOD}\n- {GRAVE}\n"},
        {DAY: "- [[Tern Pottery]]\n" + f"  - {GOOD} on every line\n" * 8 + f"  - {GRAVE}\n"},
        {DAY: f"- [x] Call [[Tern Pottery]]\n  - {GOOD}\n  - {GRAVE}\n"},
        {DAY: f"Saw [[Tern Pottery]]. {f'{GOOD}. ' * 12}{GRAVE}."},
        {"Review.md": f"---\nclient: Tern Pottery\n---\n{GOOD}.\n\n{GRAVE}.\n"},
    ],
)
def test_a_risk_leads_however_it_is_noted(files):
    assert GRAVE in lines(files)[0]


def test_a_cancellation_stays_in_the_headline_until_it_is_reversed():
    files = {f"Journal/2030-05-0{n}.md": f"[[Tern Pottery]] paid ${n}00." for n in range(2, 9)}
    files["Journal/2030-04-01.md"] = "[[Tern Pottery]] won't renew."
    assert lines(files)[:2] == [
        "2030-04-01: Tern Pottery won't renew.",
        "2030-05-08: Tern Pottery paid $800.",
    ]
    assert "after all" in lines({**files, DAY: "[[Tern Pottery]] renewed after all."})[0]
    own = "## 2030-05-12\n\nThey renewed after all.\n"
    assert lines(files, own=own)[0] == "This note has later news, of 2030-05-12."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call: they cancel the pilot", Weight.ENDING),
        ("They cancelled on the call", Weight.ENDING),
        ("They cancelled our lunch", Weight.PLAIN),
        ("The call was cancelled", Weight.PLAIN),
        ("They will not cancel", Weight.COMMITMENT),
        ("We see no risk", Weight.PLAIN),
        ("They have not paid", Weight.RISK),
        ("They ask for 10% off", Weight.MONEY),
        ("Uptime was 99%", Weight.FIGURE),
    ],
)
def test_what_a_line_weighs(text, expected):
    assert weight(text) is expected


def test_a_reminder_does_not_lead():
    files = {"2030-05-01.md": "[[Tern Pottery]] rang at noon.", DAY: "Must call [[Tern Pottery]]"}
    assert lines(files)[0] == "2030-05-01: Tern Pottery rang at noon."


def test_a_deal_is_named_whatever_the_export_calls_its_columns(make_world):
    exports = {
        "Hub.csv": "Deal Name,Associated Company,Deal Stage,Amount\nSite,Hazel Farm,Lead,900\n",
        "Odd.csv": "Who,Stage\nReed Dental,Proposal\n",
    }
    world = make_world(exports, settings=NAMED, account="")
    world.run(seconds=300)
    pipeline = shown(world, "company.md")[-1]
    assert pipeline == "Pipeline: Hazel Farm, 900 (Lead); Reed Dental (Proposal)."


def test_a_note_that_is_dated_ahead_is_a_plan_and_no_news():
    agenda = "---\ndate: 2031-03-02\nclient: Tern Pottery\n---\n- They agreed to $900?\n"
    assert lines({DAY: "[[Tern Pottery]] rang at noon.", "Spring review.md": agenda}) == [
        "2030-05-19: Tern Pottery rang at noon.",
        "Planned for 2031-03-02: Spring review.",
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"Clay.md": '---\nauthor: "[[Tern Pottery]]"\n---\nClay costs $5 and is a risk.\n'},
        {"Index.md": "- [[Tern Pottery]]\n- See [[Tern Pottery]] and [[Kilns]]\n"},
        {SUBJECT: "They make bowls.\n\n2030-05-01: they paid $900.\n\n- [ ] Fire the kiln\n"},
    ],
)
def test_it_says_nothing_before_it_says_filler(files):
    assert digest(assignment_of(files)) == NO_STORY


def test_with_nothing_to_say_there_is_no_block_and_no_further_work(make_world):
    world = make_world({CLIENT: "They bake rye.\n\n- [ ] Taste it\n"}, account="")
    assert world.run().writes == []
    assert world.verdict().state == "fresh"
    assert world.restart() == NOTHING
    world.lose_state()
    assert world.run().writes == []
    assert world.restart() == NOTHING
    world.write(DAILY, "[[Orlen Bakery]] rang at noon.\n")
    assert world.run().writes == [CLIENT]


def test_large_counts_are_grounded(make_world):
    files = {f"Clients/Shop {n}.md": "- [ ] Pay the bill 📅 2031-01-01\n" for n in range(14)}
    deals = "Client,Stage\n" + "".join(f"Lead {chr(97 + n)},New\n" for n in range(17))
    world = make_world({**BASE_VAULT, **files, "Deals.csv": deals}, settings=NAMED, account="")
    world.run(seconds=300)
    assert "14 with overdue tasks, 17 open deals" in shown(world, "company.md")[0]
    assert audit(world.vault).summaries.ungrounded == []


PIECES = [
    *"notesync : end <think> <b> ** [[ ]] ( ) #tag :: ~~ {{ }} ` - . 。 見積".split(),
    *["$1.2 million", "18 500 €"],
    *["4 March", "Ilse", "With ", "long " * 30, "x" * 300, "https://example.com/a", " ", " ", "\n"],
    *["\n  - ", "\n- [ ] ", "\n- [x] ", "\n\n# "],
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join)


@settings(max_examples=60)
@given(TEXT, TEXT, st.sampled_from([60, 200, 1000]), st.sampled_from([0, 1, 6]))
def test_any_notes_give_the_same_grounded_digest_within_the_contract(own, day, chars, points):
    assignment = assignment_of({DAY: f"- [[Tern Pottery]] {day}"}, own=f"A pottery. {own}")
    kind = replace(assignment.kind, max_chars=chars, max_points=points)
    assignment = replace(assignment, kind=kind)
    reply = digest(assignment)
    ids = {source.id for source in assignment.sources}
    assert reply == NO_STORY or assignment.contract.check(reply, ids) == reply
    assert Grounds.of(assignment.subject, kind, assignment.sources).missing(reply.text) == []
    assert digest(assignment) == reply


@pytest.mark.parametrize(
    ("name", "match"),
    [("kepano", ["books", "movies", "clippings"]), ("logseq-docs", ["feature"])],
)
def test_the_audit_finds_nothing_in_the_digests_of_a_public_vault(
    make_world, public_data, name, match
):
    kinds = f"{NAMED}[kinds.topic]\nmatch = {match}"
    world = make_world(files_in(public_data / "vaults" / name), settings=kinds, account="")
    world.run(seconds=300)
    report = audit(world.vault).summaries
    assert report.checked > 1
    assert report.ungrounded == []
    assert Outcome.FAILED not in world.outcomes()
    assert {subject.state for subject in world.status().subjects} == {"fresh"}
