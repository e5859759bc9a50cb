"""The HTML report: what it gathers, and what a real browser makes of it."""

import shutil
from contextlib import closing

import msgspec
import pytest

from notesync.health.self_check import check
from notesync.model import DAY, HOUR
from notesync.model.calls import Call, Outcome, Trigger
from notesync.report.page import data, gather, render
from notesync.summarize.providers import ProviderError
from notesync.vault import Vault
from tests.command import notesync
from tests.test_loops import stamp, with_plugin
from tests.world import BASE_VAULT, CLIENT, DAILY

EXPORT = "Sync/Export.md"
MARKUP = "<img src=x.png onerror=alert(1)><script>document.title='run'</script></style>"


def log(world, outcome, times=1, ago=0, subject=CLIENT, trigger=Trigger.SOURCES, **fields):
    fields = {"model": "a-model", **fields}
    for _ in range(times):
        call = Call(world.now - ago, subject, "client", trigger, outcome=outcome, **fields)
        world.vault.store.ledger.add(call)


def loop(world):
    """Another program stamps a line about the client, and the model has nothing to add."""
    world.model.always = world.model.last_reply
    for run in range(10):
        world.write(EXPORT, f"[[Orlen Bakery]] was synced in run {run}.\n")
        world.wait(hours=1)


def suspects(world):
    return [suspect.usage.path for suspect in gather(world.vault).suspects.shown]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a world's report on a phone. The tab's `requests` has each URL that it asked for."""
    tab = browser.new_page(viewport={"width": 375, "height": 700})
    tab.requests = []
    tab.on("request", lambda request: tab.requests.append(request.url))

    def visit(world, vault=None):
        (tmp_path / "report.html").write_text(render(gather(vault or world.vault)), "utf-8")
        tab.goto((tmp_path / "report.html").as_uri())
        return tab

    yield visit
    tab.close()


def test_calls_are_split_by_local_day_and_outcome(world):
    for times, outcome in enumerate(["reworded", "unchanged", "failed", "rejected"], 1):
        log(world, Outcome(outcome), times, ago=9.5 * HOUR)  # just before midnight
    log(world, Outcome.CHANGED, ago=100 * DAY)
    page = gather(world.vault)
    *_, yesterday, today = page.by_day.values()
    assert (yesterday.reworded, yesterday.unchanged, yesterday.failed) == (1, 2, 7)
    assert (today.changed, today.total, page.calls.total, len(page.by_day)) == (1, 2, 12, 30)
    assert page.costliest.shown[0].by_day[-2:] == [yesterday, today]
    assert list(msgspec.to_builtins(page)["by_month"]) == ["2030-11-01", "2031-03-01"]


def test_a_loop_names_its_subject_and_the_file_that_drives_it(world):
    assert suspects(world) == []
    loop(world)
    (suspect,) = gather(world.vault).suspects.shown
    assert (suspect.usage.path, suspect.culprit.latest.path) == (CLIENT, EXPORT)
    assert (suspect.culprit.versions, suspect.culprit.out_of) == (10, 11)
    world.wait(days=8)
    assert suspects(world) == []


def test_a_loop_shows_however_much_real_work_surrounds_it(world):
    log(world, Outcome.CHANGED, 200, subject="Clients/Other.md")
    log(world, Outcome.REWORDED, 20)
    assert suspects(world) == [CLIENT]


def test_a_loop_shows_when_it_is_spread_thinly_over_many_subjects(world):
    for n in range(20):
        log(world, Outcome.UNCHANGED, subject=f"Clients/{n}.md")
    assert "In the whole vault, 20 of 20 calls" in render(gather(world.vault))


def test_only_the_subject_that_loops_is_accused(world):
    log(world, Outcome.REWORDED, 9)
    log(world, Outcome.REWORDED, subject="Clients/Other.md")
    assert suspects(world) == [CLIENT]


def test_a_loop_shows_even_if_every_call_changes_the_summary(world):
    log(world, Outcome.CHANGED, 48)
    assert suspects(world) == [CLIENT]


def test_an_echo_that_has_been_held_shows_as_a_loop(world):
    world.tick_task()
    with_plugin(world, stamp(world, "touched"))
    assert world.verdict().state == "held"
    assert "like an echo" in gather(world.vault).suspects.shown[0].sign


@pytest.mark.parametrize("how", [{"trigger": Trigger.AGE_OUT}, {"model": "digest"}])
def test_calls_that_are_expected_to_change_nothing_are_no_loop(world, how):
    log(world, Outcome.UNCHANGED, 30, **how)
    assert suspects(world) == []


def test_refreshes_with_no_call_are_shown_as_such_and_are_no_loop(world):
    log(world, Outcome.NO_CALL, 60, model="")
    page = gather(world.vault)
    assert (page.calls.total, page.troubles) == (2, [])
    assert sum(day.total for day in page.costliest.shown[0].by_day) == 2
    assert "60 refreshes needed none" in render(page)


def test_unpriced_calls_are_never_shown_as_free(make_world):
    world = make_world()
    world.model.usd_per_token = None
    world.run()
    html = render(gather(world.vault))
    assert "<b>unpriced</b> of $1.00" in html
    assert "$0" not in html


def test_a_vault_with_no_subjects_and_no_budget_has_a_page(make_world):
    world = make_world({}, account="[budget]\nusd = 0\ncalls = 0\n")
    assert "There are no subjects" in render(gather(world.vault))


def test_what_is_left_out_is_counted_and_the_costliest_stay_in(make_world, monkeypatch):
    bounds = {"MOST_HISTORIES": 4, "SHARED_VERSIONS": 8, "MOST_COSTLIEST": 1, "MOST_LISTED": 2}
    for name, most in {**bounds, "FEATURED_VERSIONS": 3}.items():
        monkeypatch.setattr(data, name, most)
    others = {f"Clients/Firm {n}.md": "They sell tea.\n" for n in range(6)}
    world = make_world({**BASE_VAULT, **others})
    world.run()
    for run in range(4):
        world.append(DAILY, f"\nCall {run} with [[Orlen Bakery]].\n")
        world.run()
    for path in others:
        world.append(path, "\nAnd coffee.\n")
    world.beat()
    page = gather(world.vault)
    shown = {history.subject.path: len(history.versions) for history in page.histories.shown}
    assert (len(shown), shown[CLIENT]) == (4, 3)
    html = render(page)
    for said in ("4 of 7 subjects", "6 more subjects", "4 more waiting", "the latest 3 versions"):
        assert said in html


def test_a_note_that_became_private_is_not_quoted(world):
    world.tick_task()
    world.run()
    assert "Send quote" in render(gather(world.vault))
    world.write(DAILY, "---\nprivate: true\n---\n" + world.read(DAILY))
    world.beat()
    assert "send quote" not in render(gather(world.vault)).lower()


def test_the_command_writes_the_page(world, tmp_path):
    world.stop()
    notesync(world.root, "report", "--output", tmp_path / "out.html")
    assert CLIENT in (tmp_path / "out.html").read_text("utf-8")


def test_a_loop_is_on_the_first_screen_and_links_to_the_lines_that_caused_it(world, visit):
    loop(world)
    check(world.vault)
    tab = visit(world)
    verdict = tab.locator("#verdict")
    assert verdict.locator("h2").inner_text() == "Possible regeneration loop"
    assert verdict.locator("ins mark").bounding_box()["y"] < 700
    assert "said nothing new" in tab.inner_text("#check")

    latest = tab.locator("article").first
    assert not latest.is_visible()
    verdict.get_by_role("link", name=CLIENT).click()
    latest.wait_for()
    assert f"{EXPORT}:1" in latest.inner_text()
    assert latest.locator("mark").all_inner_texts() == ["8", "9"]


def test_a_vault_in_good_order_is_green_and_one_with_work_due_is_not(world, visit):
    assert visit(world).inner_text("#verdict.good h2") == "Every summary is up to date"
    world.append(DAILY, "\n[[Orlen Bakery]] rang.\n")
    world.beat()
    assert visit(world).inner_text("#verdict.busy h2") == "1 summary is waiting to be refreshed"


def test_stale_summaries_with_no_daemon_say_what_to_do(world, visit):
    assert check(world.vault).healthy
    world.stop()
    with closing(Vault(world.root, lambda: world.now + 12 * DAY)) as vault:
        vault.look()
        tab = visit(world, vault)
        assert [concern.check for concern in check(vault).findings] == ["not running"]
    assert tab.inner_text("#verdict.bad h2") == "Nothing is running, and 1 summary is out of date"
    assert "notesync run --once" in tab.inner_text("#verdict")
    assert tab.inner_text("#check .badge") == "outdated"


def test_every_trouble_is_in_the_banner_and_the_worst_is_its_headline(world, visit):
    loop(world)
    world.model.always = "no"
    world.write("Clients/Tern.md", "They make bowls.\n")
    world.run(seconds=3 * HOUR)
    world.model.always = ProviderError("The key is wrong.")
    world.write("Clients/Vole.md", "They mend bikes.\n")
    world.run()
    tab = visit(world)
    titles = tab.locator("#verdict :is(h2, h3)").all_inner_texts()
    assert titles == [
        "The model cannot be called",
        "Possible regeneration loop",
        "1 summary is parked after repeated failures",
    ]
    assert tab.title().startswith(titles[0])
    assert "The key is wrong." in tab.inner_text("#verdict")
    assert [concern.title for concern in check(world.vault).findings] == titles


def test_one_idle_call_a_day_is_a_loop_and_a_single_one_elsewhere_is_none(world, visit):
    world.model.always = world.model.last_reply
    for day in range(21):
        world.write(EXPORT, f"[[Orlen Bakery]] was synced in run {day}.\n")
        world.wait(days=1)
    log(world, Outcome.REWORDED, subject="Clients/Other.md")
    banner = visit(world).inner_text("#verdict.bad")
    assert CLIENT in banner
    assert EXPORT in banner
    assert "Other" not in banner
    assert EXPORT in check(world.vault).findings[0].message


def test_every_change_behind_a_version_can_be_opened(world, visit):
    world.append(DAILY, "".join(f"\n[[Orlen Bakery]] ordered oven {n}.\n" for n in range(8)))
    world.run()
    tab = visit(world)
    tab.click(".subject > summary")
    assert tab.locator("article .cause:visible").count() == 3
    tab.get_by_text("5 more changes").click()
    assert tab.locator("article .cause:visible").count() == 8


def test_a_lost_deal_comes_before_the_ticks_that_went_with_it(make_world, visit):
    tasks = "".join(f"- [ ] Job {job} for [[Orlen Bakery]]\n" for job in "abc")
    files = {**BASE_VAULT, DAILY: tasks, "Pipeline.csv": "Client,Stage\nOrlen Bakery,Proposal\n"}
    world = make_world(files, account="")
    world.run()
    world.edit(DAILY, "[ ]", "[x]")
    world.edit("Pipeline.csv", "Proposal", "Lost")
    world.run()
    causes = visit(world).locator("article").first.locator(".cause").all_text_contents()
    assert ["Lost" in cause for cause in causes] == [True, False, False, False]


def test_a_change_at_the_end_of_a_long_paragraph_can_be_seen(world, visit):
    world.append(DAILY, f"\n[[Orlen Bakery]] talked{' on and on' * 40} and will stay.\n")
    world.run()
    world.edit(DAILY, "will stay", "will leave")
    world.run()
    cause = visit(world).locator("article .cause").first
    assert cause.locator("mark").all_text_contents() == ["stay", "leave"]


def test_markup_stays_text_and_nothing_is_fetched_or_wider_than_a_phone(world, visit):
    name = '<b onclick="x">' + "W" * 120
    world.write(f"Clients/{name}.md", "They sell tea.\n")
    world.append(DAILY, f"\n[[Orlen Bakery]] sent `{MARKUP}` {'w' * 150}\n")
    world.run()
    world.append(f"Clients/{name}.md", "<!-- notesync:end -->\n")
    world.run()
    log(world, Outcome.UNCHANGED, 50, subject=f"Clients/{name}.md", cost_usd=1234.5)
    log(world, Outcome.FAILED, cost_usd=None)
    tab = visit(world)
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert MARKUP in tab.inner_text("#history")
    assert name in tab.inner_text("#queue")
    assert tab.locator("script, img, [onclick]").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 375
    assert tab.requests == [tab.url]


def test_the_policy_refuses_a_script_that_got_in_and_the_colours_follow_the_system(world, visit):
    tab = visit(world)
    refused = tab.evaluate("""() => new Promise(done => {
        document.addEventListener("securitypolicyviolation", event => done(event.originalPolicy))
        document.body.append(Object.assign(document.createElement("script"), {text: "1"}))
        AbortSignal.timeout(5000).onabort = () => done("")
    })""")
    assert refused.startswith("default-src 'none'")

    def brightness(scheme):
        tab.emulate_media(color_scheme=scheme)
        return tab.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")

    assert brightness("dark") < 50 < 200 < brightness("light")
