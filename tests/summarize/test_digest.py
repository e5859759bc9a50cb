"""The digest is worth reading, always meets its contract, and invents nothing."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from notesync.evaluation.scenario import SUBJECT, Scenario
from notesync.health.audit import audit
from notesync.model.calls import Outcome
from notesync.notes.block import lines_of
from notesync.summarize.checks.grounding import Grounds
from notesync.summarize.digest import digest
from tests.world import BASE_VAULT, CLIENT, NOTHING

SAMPLE = Path(__file__).parents[2] / "sample_vault"
NAMED = "".join(f'[kinds.{k}]\nnote = "{k}.md"\n' for k in ("company", "brief", "weekly"))
DAY = "Journal/2030-05-19.md"


def assignment_of(files, own="---\nstatus: active\n---\n"):
    return Scenario("", {SUBJECT: own, **files}, {}).assignment()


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


def test_the_sample_client_has_what_is_late_the_news_what_is_next_and_the_deal(sample):
    headline, *points = shown(sample, CLIENT)
    assert headline.startswith("Active. Pipeline: Negotiation. 5 open tasks, 1 overdue.")
    labels = [point.partition(":")[0] for point in points]
    assert labels == ["Overdue", "2026-12-31", "2026-12-29", "To do", "To do", "Pipeline"]
    assert "brings the quote down to $18,500" in points[2]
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
    assert lines(files)[1:] == ["2030-05-19: They agreed to $900."]


def test_a_long_passage_gives_the_sentences_that_matter():
    passage = "The road was long and wet. " * 9 + "[[Tern Pottery]] signed for $900. Good."
    assert lines({DAY: passage})[1] == "2030-05-19: Tern Pottery signed for $900. Good."


def test_a_line_is_not_cut_in_the_middle_of_an_amount():
    for padding in range(30, 45):
        line = lines({DAY: f"[[Tern Pottery]] {'very ' * padding}$1.2 million in all"})[1]
        assert "1.2" not in line or "1.2 million" in line


def test_many_tasks_do_not_push_out_the_news():
    tasks = "".join(f"- [ ] Fire kiln {n} for [[Tern Pottery]] #work\n" for n in range(40))
    headline, news, first, *_ = lines({DAY: f"{tasks}\n[[Tern Pottery]] rang at noon.\n"})
    assert "40 open tasks" in headline
    assert (news, first) == (
        "2030-05-19: Tern Pottery rang at noon.",
        "To do: Fire kiln 0 for Tern Pottery.",
    )


def test_an_author_is_not_summarized_by_what_they_wrote():
    book = '---\nauthor: "[[Tern Pottery]]"\n---\nClay is older than writing.\n'
    assert lines({"Clay.md": book})[1:] == ["Linked from Clay, as author."]


def test_a_description_leads_when_there_is_no_status_and_causes_no_loop(make_world):
    world = make_world({CLIENT: "description:: A bakery.\n\nThey bake rye.\n"}, account="")
    assert world.run().writes == [CLIENT]
    assert shown(world, CLIENT)[0].startswith("A bakery. ")
    assert world.run() == NOTHING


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
    assert assignment.contract.check(reply, {source.id for source in assignment.sources}) == reply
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
    assert report.checked > 8
    assert report.ungrounded == []
    assert set(world.outcomes()) == {Outcome.CHANGED}
    assert {subject.state for subject in world.status().subjects} == {"fresh"}
