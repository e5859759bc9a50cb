"""Fresh means read: what does not fit in one call follows in others."""

import textwrap

import pytest

from notesync.health.loops import find_loop
from notesync.report.estimate import estimate
from notesync.summarize.providers import Answer
from tests.model import reply, sources_in
from tests.world import CLIENT, DAILY, NOTHING, WITH_MODEL

TERMS = "The contract ends on 30 June."
OLDEST = "Journal/2029-01-01.md"
ONE_SUMMARY_A_DAY = WITH_MODEL + "[budget]\ncalls = 2\n"
HISTORY = {
    CLIENT: "Bakers.\n",
    OLDEST: f"[[Orlen Bakery]]: {TERMS} " + "signed. " * 150,
    **{
        f"Journal/2030-{month:02}-{day:02}.md": f"[[Orlen Bakery]] m{month}d{day} "
        + "baked. " * 150
        for month in range(1, 13)
        for day in range(1, 16)
    },
}


def tells_the_terms(prompt):
    """It keeps its headline, and adds the terms when it reads them."""
    found = [number for number, text in sources_in(prompt).items() if TERMS in text]
    if "<old " not in prompt.user:
        return reply(prompt, "They baked.", *[TERMS] * bool(found))
    points = "".join(f'{{"sources":["{number}"],"text":"{TERMS}"}}' for number in found)
    return f'{{"points":[{points}],"keep":[1,2],"headline":1}}'


@pytest.fixture
def long_history(make_world):
    def make(files=HISTORY, window=0, **options):
        world = make_world(files, **options)
        world.model.always, world.model.window = tells_the_terms, lambda _: window
        return world

    return make


@pytest.mark.parametrize("window", [0, 4096])
def test_every_source_is_read_once_and_the_first_summary_comes_at_once(long_history, window):
    world = long_history(window=window)
    for _ in range(3):
        world.now += 100
        world.beat(tick=True)
    assert "They baked." in world.summary()
    assert len(world.model.prompts) <= 2 and world.verdict().state != "fresh"
    assert world.why().unread == world.status().subjects[0].unread > 0
    world.run(600)
    read = [text for prompt in world.model.prompts for text in sources_in(prompt).values()]
    assert len(read) == len(set(read)) == len(HISTORY)
    assert TERMS in world.summary() and world.verdict().state == "fresh"
    asked = (*world.model.prompts, *world.model.reviews)
    assert not window or max(prompt.tokens_in for prompt in asked) <= window - 1000
    assert not find_loop(world.vault) and world.restart() == NOTHING
    world.lose_state()
    assert world.run() == NOTHING


def test_one_source_that_is_longer_than_a_prompt_is_read_in_parts(long_history):
    words = [f"w{number}" for number in range(3000)]
    world = long_history({CLIENT: " ".join(words) + f" {TERMS}\n"}, window=4096)
    world.run(600)
    parts = [text for prompt in world.model.prompts for text in sources_in(prompt).values()]
    assert "".join(parts).split() == [*words, *TERMS.split()]
    assert TERMS in world.summary()


def test_the_rest_waits_for_the_budget(long_history):
    world = long_history(account=ONE_SUMMARY_A_DAY)
    assert world.run(600) == ([CLIENT], [CLIENT])
    assert world.verdict().state == "waiting" and world.why().unread
    for _ in range(4):
        world.wait(hours=25)
    assert TERMS in world.summary() and not world.why().unread


def test_a_block_is_not_stamped_as_fresh_while_sources_are_unread(long_history):
    world = long_history(account=ONE_SUMMARY_A_DAY)
    world.run(600)
    world.lose_state()
    world.set_account(WITH_MODEL)
    world.run(3 * 3600)
    assert TERMS in world.summary()


def test_a_refresh_starts_from_what_the_summary_cites_and_news_costs_one_call(long_history):
    world = long_history()
    world.run(600)
    world.model.forget()
    world.ask("refresh")
    assert TERMS in world.model.prompts[0].user and TERMS in world.summary()
    world.write(DAILY, "[[Orlen Bakery]] rang.\n")
    assert world.run(4000).calls == [CLIENT]
    assert len(sources_in(world.model.prompts[-1])) < 5


def test_the_estimate_counts_the_later_calls_and_the_reviews(long_history):
    world = long_history()
    world.vault.look()
    planned = estimate(world.vault).calls
    assert planned == 2 * len(world.run(600).calls)


def test_an_unread_source_that_goes_and_comes_back_is_read(long_history):
    world = long_history(account=ONE_SUMMARY_A_DAY)
    world.run(600)
    world.delete(OLDEST)
    world.run(10)
    world.write(OLDEST, HISTORY[OLDEST])
    world.set_account(WITH_MODEL)
    world.restart()
    world.run(4000)
    assert TERMS in world.summary()


def test_a_summary_of_some_sources_is_not_restored_as_one_of_all(long_history):
    world = long_history(account=ONE_SUMMARY_A_DAY)
    world.run(600)
    world.write(CLIENT, HISTORY[CLIENT])  # an editor's old copy, so that it is restored once
    world.run(600)
    world.write(DAILY, "[[Orlen Bakery]] rang.\n")
    world.set_account(WITH_MODEL)
    world.restart()
    world.run(4000)
    world.delete(DAILY)
    world.run(4000)
    assert TERMS in world.summary() and world.verdict().state == "fresh"


def test_possible_sources_that_gave_no_story_are_not_read_again(long_history):
    files = {path: text.replace("[[Orlen Bakery]]", "Orlen") for path, text in HISTORY.items()}
    world = long_history(files | {CLIENT: "- [ ] Call them\n"})
    world.model.always = '{"points":[],"headline":{"sources":["1"],"text":""}}'
    assert len(world.run(600).calls) > 1
    world.write(DAILY, "Orlen is a town.\n")
    assert world.run(4000).calls == [CLIENT]


def test_news_that_did_not_fit_is_reviewed_beside_the_line_that_it_overturns(long_history):
    world = long_history({path: HISTORY[path] for path in (CLIENT, OLDEST)}, window=4096)
    world.run(600)
    world.write("Journal/2029-06-01.md", "[[Orlen Bakery]] cancelled it. " + "so on. " * 160)
    for path in list(HISTORY)[2:12]:
        world.write(path, HISTORY[path])
    world.run(4000)
    assert any("cancelled" in asked.user and TERMS in asked.user for asked in world.model.reviews)


def test_a_review_fits_the_window_however_long_the_cited_sources_are(long_history):
    long = " ".join(f"w{number}" for number in range(3000))
    world = long_history({CLIENT: f"{long} {TERMS}\n"}, window=4096)
    world.run(600)
    world.write(DAILY, "[[Orlen Bakery]] rang.\n")
    world.run(4000)
    assert "rang" in world.model.reviews[-1].user
    assert max(asked.tokens_in for asked in world.model.reviews) <= 4096 - 1000


def test_a_refusal_of_old_sources_holds_up_no_news(long_history):
    world, refusal = long_history(), Answer("No.", "refusal", 10, 1)
    world.model.always = lambda asked: refusal if "m2d3 " in asked.user else tells_the_terms(asked)
    world.run(600)
    assert world.verdict().state == "parked"
    world.write(DAILY, "[[Orlen Bakery]] rang.\n")
    assert world.run(6 * 3600).calls == [CLIENT, CLIENT]  # the news, and the old ones once more
    world.append(DAILY, "\n- [ ] Ring [[Orlen Bakery]] back\n")
    assert world.run(3600) == ([], [CLIENT])


@pytest.mark.parametrize("settings", ["", '[kinds.client]\nrequest = "Say how they are."\n'])
@pytest.mark.parametrize("lines", [["They are bakers.", "They went broke."], ["They went broke."]])
def test_a_line_leaves_with_its_source_while_no_call_can_be_made(make_world, settings, lines):
    files = {CLIENT: "They are bakers.\n", "Log.md": "[[Orlen Bakery]] went broke.\n"}
    world = make_world(files, settings=settings, account=ONE_SUMMARY_A_DAY)
    world.model.always = lambda asked: reply(asked, *lines)
    world.run()
    world.delete("Log.md")
    assert world.run(4000) == ([], [CLIENT])
    assert "broke" not in world.read(CLIENT) and world.run(4000) == NOTHING
    world.write("Log.md", "[[Orlen Bakery]] rang.\n")
    assert world.run(4000) == NOTHING


def test_unread_words_that_a_formatter_cuts_anew_are_still_unread(long_history):
    text = HISTORY[OLDEST] + "\n[[Tern Labs]] sent a copy by post.\n"
    files = dict(list(HISTORY.items())[:14]) | {OLDEST: text, "Clients/Tern Labs.md": ""}
    world = long_history(files, window=4096, account=WITH_MODEL + "[budget]\ncalls = 4\n")
    world.model.always = lambda asked: tells_the_terms(asked) if "t>Orlen" in asked.user else None
    world.run(600)
    world.write(OLDEST, textwrap.fill(text, 83) + "\n")
    world.run(600)
    world.set_account(WITH_MODEL)
    world.restart()
    world.run(4000)
    assert TERMS in world.summary()


def test_moving_the_only_unread_source_does_not_stamp_the_block_as_fresh(long_history):
    long = " ".join(f"w{number}" for number in range(3000))
    files = {CLIENT: "Bakers.\n", OLDEST: f"[[Orlen Bakery]]: {long} {TERMS}\n"}
    world = long_history(files, window=4096, account=ONE_SUMMARY_A_DAY)
    world.run(600)
    world.rename(OLDEST, "Journal/2029-01-01 signing.md")
    world.run(600)
    world.lose_state()
    world.set_account(WITH_MODEL)
    world.run(4 * 3600)
    assert TERMS in world.summary()
