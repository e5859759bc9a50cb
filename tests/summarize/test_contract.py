"""Code checks every reply, and a model's text stays text."""

import json
import re

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from notesync.config.editor import Editor
from notesync.config.settings import parse_settings
from notesync.errors import UsageError
from notesync.model.calls import Outcome
from notesync.notes import inert
from notesync.summarize.providers import Answer
from tests.model import reply
from tests.world import BASE_VAULT, CLIENT, DAILY


def saying(*claims):
    return lambda prompt: reply(prompt, *claims)


def citing(*ids):
    return json.dumps({"headline": {"text": "All is well.", "sources": ids}, "points": []})


def fixes_in(prompt):
    return " ".join(re.findall("<fix>(.*?)</fix>", prompt.user, re.S))


@pytest.mark.parametrize(
    ("answer", "fix"),
    [
        ("", "one JSON object"),
        ("<think>The user wants {json}", "one JSON object"),
        ("All is well.", "It was: All is well."),
        ('{"headline": {"text": "All is', "one JSON object"),
        ('{"headline": "All is well.", "points": []}', "one JSON object"),
        ('{"a":' * 5000 + "}", "one JSON object"),
        (lambda p: Answer(reply(p, "All is well."), "max_tokens", 9, 9), "short, complete"),
        (saying("All is well. <!-- notesync:end -->"), "plain text"),
        (saying("<think>Hm.</think> All is well."), "plain text"),
        (saying("so " * 150), "longer than 400 characters"),
        (citing(), "must cite sources"),
        (citing("99"), "only ids that were given"),
        (saying("We sent Gregor $900 on 5 May."), '"5 May", "900", "Gregor".\nWe sent Gregor'),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "reply",
)
def test_a_bad_reply_leaves_the_old_summary_and_the_next_prompt_has_the_fix(world, answer, fix):
    old, seen = world.summary(), []
    world.model.script.extend([answer, lambda _: seen.append(world.summary())])
    world.tick_task()
    assert world.run().calls == [CLIENT, CLIENT]
    assert seen == [old]
    assert fix in fixes_in(world.model.prompts[-1])
    assert world.outcomes().count(Outcome.REJECTED) == 1
    assert world.verdict().state == "fresh"


def test_a_model_that_only_sends_empty_replies_gets_five_tries(world):
    old, world.model.always = world.summary(), ""
    world.append(DAILY, "\n[[Orlen Bakery]] rang.\n")
    assert world.run(seconds=3 * 3600).calls == [CLIENT] * 5
    assert (world.verdict().state, world.summary()) == ("parked", old)


@pytest.mark.parametrize(
    "wrapping", ["<think>Maybe {this}?</think>\n%s", "Here it is:\n```json\n%s\n```\nEnjoy."]
)
def test_thinking_and_code_fences_are_cleaned_off(world, wrapping):
    world.model.script.append(lambda prompt: wrapping % reply(prompt, "The quote went out."))
    world.tick_task()
    assert world.run().calls == [CLIENT]
    assert "> **The quote went out.**" in world.summary()


def test_a_point_links_to_its_note_and_shows_no_id(world):
    def with_id(prompt):
        return reply(prompt, "All is well.", "They bake rye [2].")

    world.model.script.append(with_id)
    world.tick_task()
    world.run()
    assert "> - They bake rye. ([[Orlen Bakery]])" in world.summary()


@pytest.mark.parametrize(
    "table",
    [
        "min_chars = 2000",
        "min_chars = 600\nmax_chars = 600",
        "min_chars = 600\nmax_points = 0",
        "max_chars = 5",
        "max_points = -1",
        'request = " "',
    ],
)
def test_settings_that_no_reply_could_satisfy_are_refused(table):
    with pytest.raises(UsageError, match=r"kinds\.client"):
        parse_settings(f"[kinds.client]\n{table}".encode(), Editor())


def test_the_tightest_settings_that_load_can_be_satisfied(make_world):
    world = make_world(settings="[kinds.client]\nmin_chars = 360\nmax_points = 0")
    world.model.script.append(saying("so " * 125))
    assert world.run().writes == [CLIENT]


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("see <img src=x onerror=y> this", "see this"),
        ("see ![a chart](chart.png) and ![[secret]]", "see a chart and secret"),
        ("see [[other|that]] and [this](there)", "see that and this (there)"),
        ("- [ ] pay them #urgent", "pay them urgent"),
        ("mood:: bad [due:: soon]", "mood: bad (due: soon)"),
        ("run <% tp.file.move() %> `$= dv.pages()` {{query x}}", "run $= dv.pages() {query x}"),
        ("one\n\n# two\n```js\nthree", "one # two js three"),
        ("hide %%this%% \x1b\u202eand *that*", r"hide %this% and \*that\*"),
    ],
)
def test_markup_from_a_model_is_written_as_text(world, said, shown):
    world.model.script.append(saying("All is well.", said))
    world.tick_task()
    assert world.run().writes == [CLIENT]
    assert f"> - {shown} ([[Orlen Bakery]])\n" in world.summary()


MARKUP = "[[ ]] [ ] ( ) ! < > <% %% :: ` * ** _ ~~ == # - + 1. {{ \\ ^ $ | a b x".split()


@given(st.lists(st.sampled_from([*MARKUP, " ", " ", "\n"]), max_size=12).map("".join))
def test_no_mix_of_markup_survives_as_markup(text):
    plain = inert.plain(text)
    assert inert.plain(plain) == plain
    assert not re.search(r"\[|::|%%|<%|\{\{|`|(?<!\S)#[a-z]", plain)
    page = pyromark.html(f"- {inert.escaped(plain)} end", options=pyromark.Options.ENABLE_TASKLISTS)
    assert re.findall("<[^>]*>", page) == ["<ul>", "<li>", "</li>", "</ul>"]


def test_a_corrected_amount_leaves_the_summary_though_the_model_repeats_it(make_world):
    world = make_world({**BASE_VAULT, DAILY: "Quoted [[Orlen Bakery]] $9,400.\n"})
    world.model.script.extend([saying("We quoted $9,400.")] * 2 + [saying("We quoted $7,900.")])
    world.run()
    world.edit(DAILY, "9,400", "7,900")
    assert world.run().calls == [CLIENT, CLIENT]
    assert "$7,900" in world.summary()
    assert "9,400" not in world.summary()


def test_a_deleted_fact_is_not_sent_again_and_cannot_be_kept(make_world):
    world = make_world({**BASE_VAULT, DAILY: "[[Orlen Bakery]] wants cheaper flour.\n"})
    world.model.script.extend([saying("They want cheaper flour.")] * 2)
    world.run()
    world.write(DAILY, "Nothing today.\n")
    assert world.run().calls == [CLIENT, CLIENT]
    assert "flour" not in world.model.prompts[1].user
    assert "flour" not in world.summary()


@pytest.mark.parametrize("ids", [(2,), ("source 2",), ("id", "2")])
def test_an_id_may_be_spelled_as_small_models_do(world, ids):
    world.model.script.append(citing(*ids))
    world.tick_task()
    assert world.run().calls == [CLIENT]
    assert "All is well." in world.summary()


def test_a_repeated_point_is_written_once(world):
    world.model.script.append(saying("All is well.", "It is sent.", "It is sent."))
    world.tick_task()
    assert world.run().calls == [CLIENT]
    assert world.summary().count("It is sent.") == 1
