"""Nothing starves, and the self-check says so when something does."""

import json
from collections import Counter

from notesync.health.checkup import last_checkup
from notesync.health.self_check import check
from notesync.summarize.providers import ProviderError
from tests.model import is_review
from tests.world import CLIENT, DAILY, WITH_MODEL

HOUR = 3600
NAMED = """
[kinds.company]
note = "Company.md"
[kinds.brief]
note = "Brief.md"
[kinds.weekly]
note = "Weekly.md"
"""


def firm(number, status="active"):
    return {f"Clients/Firm {number}.md": f"---\nstatus: {status}\n---\nThey make part {number}.\n"}


def drafts(world):
    calls = world.vault.store.ledger.latest(9999)
    return [call for call in calls if call.outcome not in ("reviewed", "no call")]


def concerns(world):
    return {concern.check: concern for concern in check(world.vault, thorough=True).findings}


def test_two_idle_weeks_with_a_model_that_always_rewords(make_world):
    files = {"Tasks.md": "- [ ] Pay the rent 📅 2031-03-10\n"}
    for number in range(42):
        files |= firm(number, ("active", "paused", "churned")[number % 3])
    world = make_world(files, settings=NAMED)
    world.run(seconds=600)
    writes = []
    for _ in range(14 * 4 + 1):
        writes += world.wait(hours=6).writes
    calls = drafts(world)
    assert Counter((call.kind, call.trigger) for call in calls) == {
        ("client", "first"): 42,
        ("client", "age-out"): 28,
        ("company", "first"): 1,
        ("brief", "first"): 1,  # no client was ever contacted
        ("weekly", "first"): 1,
        ("brief", "sources"): 2,  # the rent is due, and then overdue
    }
    assert [call.subject for call in calls].count("Clients/Firm 2.md") == 1
    assert Counter(writes) == {"Brief.md": 14, "Weekly.md": 2}  # for their dates
    assert last_checkup(world.vault).healthy


def test_rare_jobs_run_although_the_queue_never_empties(make_world):
    files = {path: text for number in range(12) for path, text in firm(number).items()}
    account = WITH_MODEL + 'concurrency = 2\neval_at = "wed 03:00"\n'
    world = make_world(files, settings=NAMED + "[timing]\ntyping_seconds = 0\n", account=account)
    checks = set()
    for step in range(8 * 8):
        for number in range(12):
            world.write(f"News/{number}.md", f"- [x] Job {step} for [[Firm {number}]]\n")
        world.now += 3 * HOUR
        for _ in range(2):
            world.beat(tick=True)
            world.now += 5
        assert any(s.state != "fresh" for s in world.status().subjects if s.kind == "client")
        checks.add((last := last_checkup(world.vault)) and last.at)
    ran = Counter(call.kind for call in drafts(world))
    assert ran["brief"] == 1 + 8
    assert ran["weekly"] == 1 + 1
    assert ran["company"] >= 8
    assert ran["eval"] >= 24
    assert len(checks - {None}) >= 8
    assert all(kind.last_run for kind in world.status().kinds)


def test_part_of_the_budget_is_kept_for_scheduled_kinds(make_world):
    files = {path: text for number in range(40) for path, text in firm(number).items()}
    files["Tasks.md"] = "- [ ] Pay the rent 📅 2031-03-05\n"
    world = make_world(files, settings=NAMED, account=WITH_MODEL + "[budget]\ncalls = 20\n")
    world.run(seconds=HOUR)
    assert "Brief.md" in world.wait(hours=21, minutes=30).writes


def test_a_starved_kind_is_named(world):
    assert concerns(world) == {}
    world.set_account(WITH_MODEL + "[budget]\ncalls = 0\n")
    world.tick_task()
    world.run()
    world.wait(hours=25)
    assert "client is starved" in concerns(world)["starved"].message
    assert "budget" in concerns(world)["starved"].remedy
    assert not world.status().check.healthy


def test_a_climbing_unchanged_share_names_its_subjects(world):
    for number in range(10):
        world.append(DAILY, f"\nNews {number} of [[Orlen Bakery]].\n")
        world.wait(hours=2)
    world.wait(days=3)
    assert concerns(world) == {}
    world.write("Export.md", "[[Orlen Bakery]] was synced in run 99.\n")
    world.run()
    keep_all = json.dumps({"headline": 1, "keep": [2, 3, 4, 5, 6], "points": []})
    world.model.always = lambda prompt: None if is_review(prompt) else keep_all
    for number in range(10):
        world.write("Export.md", f"[[Orlen Bakery]] was synced in run {number}.\n")
        world.wait(hours=2)
    message = concerns(world)["unchanged"].message
    assert "climbing" in message
    assert CLIENT in message


def test_held_and_parked_subjects_and_a_paused_provider_are_findings(make_world):
    world = make_world(firm(1) | firm(2))
    world.model.always = "no"
    world.append("Clients/Firm 1.md", "<!-- notesync:end -->\n")
    world.run(seconds=3 * HOUR)
    world.model.always = ProviderError("The key is wrong.")
    world.write("Clients/Firm 3.md", "They make bolts.\n")
    world.run()
    found = concerns(world)
    assert found["held"].message == "Held: Clients/Firm 1.md."
    assert found["parked"].message == "Parked: Clients/Firm 2.md."
    assert found["provider"].remedy == "The key is wrong."


def test_an_index_that_differs_from_the_disk_is_found_and_mended(world):
    files = world.vault.store.files
    world.tick_task()
    world.events.clear()
    while not (stamp := world.vault.index.scan([DAILY]).changed[DAILY].stamp):
        pass  # a stamp is trusted only once the file is older than a tick of its clock
    files.put([(DAILY, stamp, files.hash(DAILY))])
    assert DAILY in concerns(world)["index"].message
    assert world.run().calls == [CLIENT]
    assert concerns(world) == {}


def test_a_weak_model_fails_the_weekly_eval(world):
    world.model.always = lambda prompt: None if is_review(prompt) else json.dumps({})
    world.set_account(WITH_MODEL + 'eval_at = "sun 03:00"\n')
    assert len(world.run().calls) == 12
    assert "passed 0 of 12" in concerns(world)["eval"].message
    assert world.wait(days=1).calls == []


def test_a_budget_that_no_call_fits_is_unhealthy(make_world):
    world = make_world(account=WITH_MODEL + "[budget]\nusd = 0.00001\n")
    assert world.run().calls == []
    assert CLIENT in concerns(world)["budget"].message
