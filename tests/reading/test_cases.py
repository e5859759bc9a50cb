"""Small vaults, each with what one subject's sources must and must not hold."""

import json
from operator import itemgetter
from pathlib import Path

import msgspec
import pytest

from notesync.model.sources import sure
from notesync.report.listing import listing

# Written and labelled by a model that had not seen the code. Those named "near-" are near misses.
OWN_CASES = list(map(json.loads, Path(__file__).with_name("cases.jsonl").read_bytes().splitlines()))


def facts_of(world, subject):
    rows = msgspec.to_builtins(listing(world.vault).subjects)
    return next(row for row in rows if row["path"] == subject)


def faults_of(case, world):
    """What the case misses, and what it leaks."""
    subject = case["subject"]
    world.vault.look(None)
    if subject not in world.vault.store.subjects:
        return ["it is no subject"], []
    sources = world.vault.sources(subject)
    text, surely = ("\n".join(s.text for s in each) for each in (sources, sure(sources)))
    facts = facts_of(world, subject)
    wrong = [f"{k} = {facts.get(k)}" for k, v in case.get("facts", {}).items() if facts.get(k) != v]
    missed = [words for words in case["has"] if words not in text]
    return missed + wrong, [words for words in case["lacks"] if words in surely]


def test_the_share_of_labelled_cases_that_are_read_rightly(public_data, make_world):
    lines = (public_data / "cases/sources.jsonl").read_text("utf-8").splitlines()
    misses, leaks = {}, {}
    for case in map(json.loads, lines):
        world = make_world(case["files"], account="", start="2027-01-04 09:00")
        missed, leaked = faults_of(case, world)
        world.stop()
        misses |= {case["name"]: missed} if missed else {}
        leaks |= {case["name"]: leaked} if leaked else {}
    print(f"{len(lines) - len(misses | leaks)} of {len(lines)}\nmissed: {misses}\nleaked: {leaks}")
    assert len(misses) <= len(lines) * 0.1 and not leaks


@pytest.mark.parametrize("case", OWN_CASES, ids=itemgetter("name"))
def test_a_case_of_our_own_is_read_as_labelled(make_world, case):
    world = make_world(case["files"], account="", start="2027-01-04 09:00")
    assert faults_of(case, world) == ([], [])
