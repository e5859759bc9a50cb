"""A line that we wrote stays ours however it is edited. Only what was typed is the user's."""

import re

import pytest

from notesync.summarize.providers import ProviderError
from tests.model import reply
from tests.test_private_by_default import everywhere
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, WITH_MODEL
from tests.writing.test_clean import run_clean

END = "<!-- notesync:end -->"
DIARY = "Journal/2031-03-03.md"
QUOTED = "[[Orlen Bakery]] will pay 18,500 for the ovens...\n"
FILES = {**BASE_VAULT, DIARY: QUOTED}
OVERVIEWS = '[kinds.company]\nnote = "Company.md"\n[kinds.brief]\nnote = "Brief.md"\n'
MANAGED = '[kinds.client]\nproperty = "summary"\nproperties = ["last_contact", "open_tasks"]\n'
ACCOUNTS = pytest.mark.parametrize("account", ["", WITH_MODEL], ids=["digest", "model"])
BLOCK = re.compile(f"<!-- notesync:start.*{END}\n", re.S)


def outside(world, path=CLIENT):
    return BLOCK.sub("", world.read(path))


def replace_everywhere(world, old, new):
    for file in sorted(world.root.rglob("*.md")):
        if old in file.read_text("utf-8"):
            world.edit(file.relative_to(world.root).as_posix(), old, new)


def hide(world):
    world.write(DIARY, world.read(DIARY).rstrip() + " #private\n")


def publish(world):
    world.edit(CLIENT, "status:", "publish: true\nstatus:")


def history(world):
    return "\n".join(summary.block.body for _, summary in world.vault.store.history.of(CLIENT))


@pytest.fixture
def summarized(make_world):
    def make(*claims, files=FILES, **options):
        world = make_world(files, **options)
        if claims:
            world.model.script.append(lambda prompt: reply(prompt, *claims))
        world.run(400)
        world.wait(minutes=10)
        return world

    return make


@ACCOUNTS
@pytest.mark.parametrize(
    ("old", "new"), [("18,500", "19,000"), ("ovens", "ovens and trays"), (" for the ovens", "")]
)
def test_a_replacement_in_the_whole_vault_gives_a_new_summary(summarized, account, old, new):
    world = summarized(account=account, settings=OVERVIEWS)
    before = {path: outside(world, path) for path in (CLIENT, "Company.md", "Brief.md")}
    replace_everywhere(world, old, new)
    assert CLIENT in world.run(400).calls
    assert {path: outside(world, path) for path in before} == before
    assert "✎" not in everywhere(world) and new in world.summary()
    assert {subject.state for subject in world.status().subjects} == {"fresh"}
    assert world.restart() == NOTHING


@ACCOUNTS
@pytest.mark.parametrize("is_noticed", [True, False])
@pytest.mark.parametrize("then", [hide, publish])
def test_and_nothing_of_it_stays_when_it_is_withdrawn(summarized, account, is_noticed, then):
    world = summarized(account=account)
    world.model.always = ProviderError("Down.")
    replace_everywhere(world, "18,500", "19,000")
    if is_noticed:
        world.run(400)
    then(world)
    world.model.forget()
    world.run(400)
    assert "19,000" not in world.read(CLIENT) and "ovens" not in world.read(CLIENT)
    assert then is publish or not re.search("19,000|18,500|ovens", everywhere(world))


def test_the_block_may_be_saved_before_its_source(summarized):
    world = summarized()
    world.edit(CLIENT, "18,500", "19,000")
    world.run(seconds=2)
    world.edit(DIARY, "18,500", "19,000")
    world.run()
    assert outside(world) == FILES[CLIENT]


POINT = "They pay 18,500 for the ovens... see https://orlen.example/a"
TOOLS = {
    "ellipsis": ("...", "…"),
    "autolink": ("https://orlen.example/a", "<https://orlen.example/a>"),
    "linking": ("ovens", "[[Ovens|ovens]]"),
    "unlinking": ("([[2031-03-03]])", "(2031-03-03)"),
    "markdown links": ("[[2031-03-03]]", "[2031-03-03](../Journal/2031-03-03.md)"),
    "full paths": ("[[2031-03-03]]", "[[Journal/2031-03-03|2031-03-03]]"),
    "highlight": ("18,500", "==18,500=="),
    "block id": ("([[2031-03-03]])", "([[2031-03-03]]) ^a1b2c3"),
    "id of the quote": (f"\n{END}", f"\n^a1b2c3\n\n{END}"),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_what_a_tool_changes_is_no_correction_and_is_left_alone(summarized, tool):
    files = {**FILES, DIARY: f"{QUOTED[:-1]} see https://orlen.example/a\n"}
    world = summarized("They bake rye bread.", POINT, files=files)
    world.edit(CLIENT, *TOOLS[tool])
    assert world.run(400) == NOTHING
    assert world.verdict().state == "fresh"
    changed = world.vault.store.subjects[CLIENT].block.body
    world.append(DAILY, "\n[[Orlen Bakery]] gave notice.\n")
    world.run()
    assert outside(world) == FILES[CLIENT] and "gave notice" in world.summary()
    assert changed in history(world)


@pytest.mark.parametrize("markers", ["ours", "theirs", "both"])
def test_a_merge_with_another_machines_lines_is_no_correction(summarized, markers):
    world = summarized("They bake rye bread.", "They will pay 18,500.")
    other = summarized("Rye bread is what they bake.", "The ovens come to 18,500.")
    ours, theirs = (BLOCK.search(w.read(CLIENT))[0].split("\n")[:3] for w in (world, other))
    merged = {
        "ours": [*ours[:2], *theirs[1:], ours[2]],
        "theirs": [*theirs, ours[2]],
        "both": [*theirs, *ours],
    }
    world.edit(CLIENT, "\n".join(ours), "\n".join(merged[markers]))
    assert world.run(3 * 3600).calls == []
    assert outside(world) == FILES[CLIENT] and world.verdict().state == "fresh"
    world.ask("refresh")
    assert "18,500" in world.summary()
    assert world.restart() == NOTHING


@ACCOUNTS
@pytest.mark.parametrize("loses_state", [False, True])
@pytest.mark.parametrize("is_noticed", [True, False])
def test_of_a_corrected_line_only_the_typed_words_outlive_its_source(
    summarized, account, is_noticed, loses_state
):
    world = summarized(account=account)
    world.edit(CLIENT, "ovens", "mixers")
    if is_noticed:
        world.run(400)
        assert outside(world) == FILES[CLIENT].replace(
            "Bakery\n", "Bakery\n\n2031-03-04: … mixers\n"
        )
        assert "18,500 for the mixers" in world.summary()
    if loses_state:
        world.lose_state()
        world.run()
    hide(world)
    world.model.forget()
    world.run(400)
    assert "mixers" in world.read(CLIENT) and "18,500" not in world.read(CLIENT)
    assert "18,500" not in everywhere(world)


def test_a_corrected_line_is_a_source_until_it_is_deleted(summarized):
    world = summarized("They bake rye bread.", "They will pay 18,500.")
    world.edit(CLIENT, "will pay", "will not pay")
    world.run()
    line = "> - ✎ 2031-03-04: They will not pay 18,500. ([[2031-03-03]])\n"
    world.lose_state()
    assert world.run() == NOTHING
    world.ask("refresh")
    assert line in world.summary() and "They will not pay 18,500." in world.model.prompts[-1].user
    world.edit(CLIENT, line, "")
    world.run()
    assert "✎" not in world.summary() and world.verdict().state == "fresh"
    run_clean(world)
    assert "2031-03-04: … not" in world.read(CLIENT)


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("+ 5", "- 5", "- 5"),
        ("> 90", "90", "at 90"),
        ("10 - 12", "1012", "1012"),
        ("[[2031-03-03]]", "[[2031-03-04]]", "… [[2031-03-04]]"),
        ("[[2031-03-03]]", "[[2031-03-03|the call]]", "the call"),
    ],
)
def test_an_edit_of_signs_or_of_a_citation_is_kept(summarized, old, new, kept):
    said = "the oven runs + 5 hot at > 90 for 10 - 12 hours"
    world = summarized(
        "They bake rye bread.", said, files={**FILES, DIARY: f"[[Orlen Bakery]]: {said}"}
    )
    world.edit(CLIENT, old, new)
    world.run()
    world.ask("refresh")
    assert kept in world.read(CLIENT) and new in history(world)


def test_a_secret_typed_into_our_line_is_not_sent_without_its_label(summarized):
    world = summarized(files={**FILES, DIARY: "[[Orlen Bakery]] password is Hunter77x\n"})
    world.edit(CLIENT, "masked", "Otter88y")
    world.run(400)
    assert "Otter88y" in outside(world) and "otter88y" not in everywhere(world)


def test_a_line_typed_below_a_digests_footer_stops_nothing(summarized):
    world = summarized(account="")
    world.edit(CLIENT, "no model.*\n", "no model.*\n> Ring Marta about the trays.\n")
    hide(world)
    world.run(400)
    assert "Ring Marta about the trays." in outside(world) and "ovens" not in world.read(CLIENT)
    world.append(DAILY, "\n[[Orlen Bakery]] gave notice.\n")
    world.run()
    assert "gave notice" in world.summary() and world.verdict().state == "fresh"


@pytest.mark.parametrize("how", ["another machine", "lost state"])
def test_managed_properties_go_on_without_the_state(summarized, make_world, how):
    world = summarized("They will pay 18,500.", settings=MANAGED)
    if how == "lost state":
        world.lose_state()
    else:
        world = make_world({**FILES, CLIENT: world.read(CLIENT)}, settings=MANAGED)
    world.tick_task()
    world.write("Journal/2031-03-05.md", "Met [[Orlen Bakery]].\n")
    hide(world)
    world.run(3 * 3600)
    world.wait(days=1)
    note = world.read(CLIENT)
    assert "open_tasks: 0" in note and "last_contact: 2031-03-05" in note and "18,500" not in note
    assert 'summary: "Things stand' in note


@pytest.mark.parametrize("loses_state", [False, True])
@pytest.mark.parametrize(
    "then", [hide, lambda world: world.append(DIARY, "\n[[Orlen Bakery]] left.\n")]
)
def test_a_headline_property_stays_ours_when_a_word_is_changed(summarized, then, loses_state):
    world = summarized("They will pay 18,500 for the ovens.", settings=MANAGED)
    world.edit(CLIENT, 'ovens."', 'mixers."')
    world.lose_state() if loses_state else world.run()
    then(world)
    world.run(400)
    assert 'summary: "Things stand' in world.read(CLIENT) and "mixers" in history(world)
    assert then is not hide or "18,500" not in world.read(CLIENT) + history(world)


RYE, PAY = "They bake rye bread.", "They will pay 18,500 for the ovens."


def diary(text):
    return {**BASE_VAULT, DIARY: text}


@pytest.mark.parametrize(
    "line",
    [
        "> **Chase the ovens quote**",
        "> - They refused to pay 18,500 for the ovens ([[2031-03-03]])",
        "> **They will NOT pay for the ovens**",
        "> - They will not pay 18,500 for the ovens after all ([[2031-03-03]])",
    ],
)
def test_a_typed_line_in_bold_or_with_a_citation_stays(summarized, line):
    world = summarized(RYE, PAY)
    world.edit(CLIENT, END, f"{line}\n{END}")
    world.run(400)
    assert line.strip(">*- ")[:22] in world.read(CLIENT)


def test_a_correction_stays_when_another_note_gains_the_same_word(summarized):
    world = summarized(RYE, PAY)
    world.edit(CLIENT, "will pay", "will not pay")
    world.edit(DAILY, "Send quote", "Do not send quote")
    world.run(4000)
    assert "will not pay" in world.read(CLIENT)


@pytest.mark.parametrize("how", ["mark", "move"])
def test_a_corrected_line_in_the_models_own_words_is_withdrawn(summarized, how):
    files = diary("[[Orlen Bakery]] may go bankrupt before Easter.\n")
    world = summarized(RYE, "Insolvency looms within weeks.", files=files)
    world.edit(CLIENT, "weeks", "days")
    world.run(4000)
    hide(world) if how == "mark" else world.rename(DIARY, "Private/Day.md")
    world.model.forget()
    world.run(4000)
    assert "insolvency" not in everywhere(world)


@pytest.mark.parametrize(
    ("source", "claim", "old", "new"),
    [
        ("Ilse at [[Orlen Bakery]] has 18,500.", "Ilse's budget is 18,500.", "Ilse", "Ilsa"),
        ("[[Orlen Bakery]] pay 18,500 for ovens.", "The oven order is 18,500.", "oven", "kiln"),
    ],
)
def test_a_replacement_inside_a_word_is_no_correction(summarized, source, claim, old, new):
    world = summarized(RYE, claim, files=diary(source + "\n"))
    replace_everywhere(world, old, new)
    world.run(400)
    assert outside(world) == FILES[CLIENT] and "✎" not in world.read(CLIENT)


@pytest.mark.parametrize("form", ["> - {} ([[2031-03-03]])", "> **{}**"])
def test_a_merged_line_in_other_words_stays_ours(summarized, form):
    world = summarized(RYE, "They will pay 18,500.")
    world.edit(CLIENT, END, form.format("An oven purchase was agreed at 18,500.") + f"\n{END}")
    world.run(400)
    hide(world)
    world.run(400)
    assert "oven purchase" not in world.read(CLIENT)


def test_a_new_door_code_costs_no_history_of_another_line(summarized):
    world = summarized(files=diary("[[Orlen Bakery]] will pay by Monday.\n"))
    world.write(DIARY, "[[Orlen Bakery]] will pay by Friday.\n\n[[Orlen Bakery]] door code 4821\n")
    world.run(400)
    assert "by monday" in history(world)


def test_a_private_namesake_costs_no_history(summarized):
    world = summarized(files={**FILES, "Private/Orlen Bakery.md": "I dislike their boss.\n"})
    world.append(DAILY, "\n[[Orlen Bakery]] rang.\n")
    world.run(4000)
    before, note = history(world), world.read(CLIENT)
    world.delete(CLIENT)
    world.run(5)
    world.write(CLIENT, note)
    world.run(400)
    assert history(world) == before


def test_a_typed_point_with_a_citation_outlives_that_source(summarized):
    world = summarized(RYE, PAY)
    world.edit(CLIENT, END, f"> - Marta wants a discount ([[2031-03-03]])\n{END}")
    world.run(400)
    hide(world)
    world.run(400)
    assert "Marta wants a discount" in outside(world)
