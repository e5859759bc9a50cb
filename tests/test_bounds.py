"""Failures and spend are bounded."""

from unittest.mock import patch

import pytest

from notesync.health.audit import audit
from notesync.report.cost import cost
from notesync.report.estimate import estimate
from notesync.report.text.status import status_lines
from notesync.summarize.checks.judge import Judge
from notesync.summarize.providers import CallError, ProviderError
from tests.model import reply, subject_of
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE, WITH_MODEL

DAY = 86400


def clients(number):
    return {f"Clients/Firm {n}.md": f"They make part {n}.\n" for n in range(number)}


def invents(prompt):
    return reply(prompt, "They owe $99,000.")


def park(world):
    world.model.always = invents
    world.tick_task()
    assert world.run(seconds=DAY).calls == [CLIENT] * 5


def test_five_failures_of_any_sort_park_a_subject(world):
    before = world.read(CLIENT)
    world.model.script += [CallError("It timed out."), "", "not json", CallError("Odd."), invents]
    world.append(DAILY, "\n[[Orlen Bakery]] wants spelt rolls.\n")
    assert world.run(seconds=DAY).calls == [CLIENT] * 5
    assert world.verdict().state == "parked"
    assert '"$99,000"' in world.verdict().reason or '"99,000"' in world.verdict().reason
    assert "notesync retry" in world.why().reason
    assert world.read(CLIENT) == before
    assert world.restart() == NOTHING
    assert world.wait(days=30) == NOTHING


def test_the_count_survives_restarts(world):
    world.model.always = invents
    world.tick_task()
    for _ in range(20):
        world.now += 3600
        world.restart()
    assert world.outcomes().count("rejected") == 5


def test_a_parked_subject_gets_one_try_a_day_if_its_sources_change(world):
    park(world)
    calls = []
    for number in range(12):
        world.append(DAILY, f"\nNews {number} of [[Orlen Bakery]].\n")
        calls += world.run(seconds=DAY / 4).calls
    assert len(calls) == 3


def test_retry_releases_a_parked_subject(world):
    park(world)
    world.model.always = None
    assert world.ask("retry") == ONE_CALL_ONE_WRITE
    assert world.vault.store.record(CLIENT).failures == 0


def test_one_subject_that_times_out_costs_budget_and_holds_up_no_other(make_world):
    world = make_world({**BASE_VAULT, **clients(3)})
    timeout = CallError("It timed out.", may_be_billed=True)
    world.model.always = lambda prompt: timeout if subject_of(prompt) == "Orlen Bakery" else None
    calls, writes = world.run(seconds=30)
    assert (calls.count(CLIENT), len(writes)) == (1, 3)
    assert "backing off" in world.verdict().reason
    (failed,) = world.vault.store.ledger.latest(9, CLIENT)
    assert failed.cost_usd > 0
    assert world.status().budget.spent_calls == 1 + 3 * 2


def test_provider_trouble_pauses_everything_and_parks_nothing(make_world):
    world = make_world(clients(30))
    world.model.always = ProviderError("The server answered 402. Check your credit.")
    assert len(world.run(seconds=DAY).calls) < 40
    assert {subject.state for subject in world.status().subjects} == {"waiting"}
    assert "Check your credit" in world.status().provider.paused
    world.model.always = None
    assert len(world.run(seconds=3600).writes) == 30
    assert world.status().provider.paused is None


def test_a_big_vault_gets_an_estimate_and_a_cap_that_survives_restarts(make_world):
    world = make_world(clients(60), account=WITH_MODEL + "[budget]\ncalls = 50\n")
    world.vault.look()
    planned = estimate(world.vault)
    assert planned.calls == 2 * 60
    assert planned.cost_usd > 0
    assert len(world.run().calls) == 25
    assert world.restart() == NOTHING
    world.lose_state()
    assert world.run() == NOTHING
    assert sum("budget" in subject.reason for subject in world.status().subjects) == 35
    assert len(world.wait(days=1).calls) == 25


def test_the_dollar_cap_is_never_passed_and_is_shared_by_vaults(make_world):
    account = WITH_MODEL + "[budget]\nusd = 0.2\n"
    # Prompts of one length, so that what no longer fits in one vault fits in neither.
    files = {f"Clients/Firm {n}.md": f"They make part {n}.\n" for n in range(10, 50)}
    worlds = [make_world(files, account=account) for _ in range(2)]
    for world in worlds:
        world.model.usd_per_token = 1e-5
    first, second = (len(world.run().calls) for world in worlds)
    assert 0 < first < 40
    assert second == 0
    assert 0.03 < worlds[1].status().budget.spent_usd <= 0.2


def test_a_call_that_a_crash_cut_off_counts_at_its_worst(world):
    world.model.script.append(KeyboardInterrupt())
    world.tick_task()
    with pytest.raises(KeyboardInterrupt):
        world.run()
    world.restart()
    assert world.outcomes() == ["changed", "failed", "changed"]
    assert world.status().budget.spent_calls == 3 * 2  # its review may have been sent as well


def test_a_model_with_no_price_is_unpriced_and_not_free(make_world):
    world = make_world()
    world.model.usd_per_token = None
    world.run()
    shown = "\n".join(line.text for line in status_lines(world.status(), False))
    assert "unpriced" in shown
    assert "$0.00" not in shown


def test_cost_is_split_by_day_kind_trigger_and_subject(world):
    world.wait(days=8)
    found = cost(world.vault, 30)
    assert list(found.by_day) == ["2031-03-04", "2031-03-12"]
    assert {name: tally.total for name, tally in found.by_trigger.items()} == {
        "first": 2,
        "age-out": 2,
    }
    assert found.by_kind["client"] == found.by_subject[CLIENT]
    assert found.by_subject[CLIENT].cost_usd == pytest.approx(found.total.cost_usd)
    assert (found.unchanged_share, found.reworded_share) == (0, 0.5)


def test_the_audit_finds_a_term_that_no_source_has(world):
    assert (audit(world.vault).summaries.checked, audit(world.vault).summaries.rate) == (1, 0)
    world.model.always = lambda prompt: reply(prompt, "They bake rye bread with Zoltan.")
    with patch.object(Judge, "judge", lambda _, draft: (draft, [])):  # a faulty check
        assert world.ask("refresh") == ONE_CALL_ONE_WRITE
    rate = audit(world.vault).summaries
    assert (rate.checked, rate.rate, rate.ungrounded[0].terms) == (1, 1.0, ["Zoltan"])
    assert len(world.model.prompts) == 2


def test_trouble_that_only_one_subject_meets_holds_up_no_other(make_world):
    world = make_world(clients(2), account=WITH_MODEL + "concurrency = 1\n")
    world.model.always = lambda prompt: (
        ProviderError("403") if subject_of(prompt) == "Firm 0" else None
    )
    assert world.run().writes == ["Clients/Firm 1.md"]


def test_status_names_the_model_of_each_kind_and_doubts_a_mistyped_one(make_world):
    world = make_world(account=WITH_MODEL + '[models]\nclient = "large"\nclinet = "small"\n')
    world.run()
    shown = [line.text.strip() for line in status_lines(world.status(), everything=False)]
    assert "large for client" in shown
    assert "small for clinet, which is no kind of this vault" in shown
