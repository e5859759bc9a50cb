"""Private text leaves our blocks at once, whatever state their notes are in."""

import pytest

from notesync.config.places import REPORT_FILE
from notesync.summarize.providers import ProviderError
from tests.git import make_repository
from tests.model import reply
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, WITH_MODEL, WRITE_ONLY

DIARY = "Journal/2031-03-03.md"
FILES = {**BASE_VAULT, DIARY: "[[Orlen Bakery]] may go bankrupt, and cancelled the order.\n"}
EVERYTHING = """
[kinds.client]
property = "summary"
[kinds.company]
note = "Company.md"
[kinds.brief]
note = "Briefs/{date}.md"
"""
END = "<!-- notesync:end -->"


def hide(world):
    world.edit(DIARY, "order.", "order. #private")


def quoting(world):
    """The notes, other than the diary, and the files of the state that have the word."""
    files = [
        *world.root.rglob("*.md"),
        *filter(lambda f: f.is_file(), world.vault.folder.iterdir()),
    ]
    return [f.name for f in files if f != world.root / DIARY and b"bankrupt" in f.read_bytes()]


def hand_edit(world):
    world.edit(CLIENT, END, f"MY WORDS\n{END}")


def type_into_the_quote(world):
    above, _, below = world.read(CLIENT).rpartition("may go")
    world.write(CLIENT, f"{above}MY WORDS may go{below}")


def use_up_the_burst(world):
    world.write("notesync.toml", world.read("notesync.toml") + "[timing]\nburst = 1\n")


TROUBLES = {
    "none": lambda world: None,
    "no budget": lambda world: world.set_account(WITH_MODEL + "[budget]\ncalls = 0\n"),
    "provider down": lambda world: setattr(world.model, "always", ProviderError("Down.")),
    "over its burst": use_up_the_burst,
    "just edited": lambda world: world.append(CLIENT, "\nMY WORDS\n"),
    "edited by hand": hand_edit,
    "typed into the quote": type_into_the_quote,
    "no end marker": lambda world: world.edit(CLIENT, END, "MY WORDS"),
    "opted out": lambda world: world.edit(CLIENT, "status: active", "notesync: false"),
    "no longer a subject": lambda world: world.rename(CLIENT, "Old/Orlen Bakery.md"),
    "unreadable source": lambda world: world.write(DAILY, "---\na: [\n---\n[[Orlen Bakery]]"),
}


@pytest.mark.parametrize("account", ["", WITH_MODEL])
@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_quote_goes_in_the_next_pass(make_world, trouble, account):
    world = make_world(FILES, settings=EVERYTHING, account=account)
    world.run(400)
    (world.vault.folder / REPORT_FILE).write_text("bankrupt")
    assert "Orlen Bakery.md" in quoting(world)
    TROUBLES[trouble](world)
    typed = sum(file.read_bytes().count(b"MY WORDS") for file in world.root.rglob("*.md"))
    world.run(seconds=2)
    hide(world)
    world.run(seconds=0)
    assert quoting(world) == []
    world.run(400)
    assert quoting(world) == []
    assert sum(b"my words" in f.read_bytes().lower() for f in world.root.rglob("Orlen*")) == typed


def test_what_does_not_rest_on_it_stays_and_the_tasks_stay_true(make_world):
    world = make_world(FILES)
    world.run()
    world.set_account(WITH_MODEL + "[budget]\ncalls = 0\n")
    world.run()
    hide(world)
    assert world.run() == WRITE_ONLY
    assert "rye bread" in world.summary() and "☐ Send quote" in world.summary()
    world.tick_task()
    assert world.run() == WRITE_ONLY
    assert "☐" not in world.summary()
    assert world.restart() == NOTHING


@pytest.mark.parametrize("loses_state", [False, True])
def test_an_old_brief_loses_the_quote_and_no_other_point(make_world, loses_state):
    world = make_world(FILES, settings=EVERYTHING)
    world.run(400)
    world.wait(days=3)
    if loses_state:
        world.lose_state()
        world.run()
    assert "bankrupt" in world.read("Briefs/2031-03-04.md")
    hide(world)
    world.run(seconds=0)
    assert quoting(world) == []
    assert "quote" in world.read("Briefs/2031-03-04.md").lower()


def test_only_a_pause_delays_it(make_world):
    world = make_world(FILES)
    world.run()
    world.vault.inbox.set_paused(True)
    hide(world)
    assert world.restart() == NOTHING
    world.vault.inbox.set_paused(False)
    world.beat()
    assert quoting(world) == []


def test_an_old_copy_of_the_note_does_not_bring_it_back(make_world):
    world = make_world(FILES)
    world.run()
    old, world.model.always = world.read(CLIENT), ProviderError("Down.")
    hide(world)
    world.run()
    world.write(CLIENT, old)
    world.run(seconds=0)
    assert quoting(world) == []


@pytest.mark.parametrize("also", ["", "\nnotesync: false"])
def test_a_note_that_is_published_loses_its_block_at_once(make_world, also):
    world = make_world(FILES, settings='[kinds.client]\nproperty = "summary"\n')
    world.run()
    world.edit(CLIENT, "status: active", f"publish: true{also}")
    assert world.run(seconds=0) == WRITE_ONLY
    assert world.read(CLIENT) == FILES[CLIENT].replace("status: active", f"publish: true{also}")
    assert world.restart() == NOTHING


def test_and_keeps_what_the_user_typed_in_it(make_world):
    world = make_world(FILES)
    world.run()
    hand_edit(world)
    world.edit(CLIENT, "status: active", "publish: true")
    assert world.run() == WRITE_ONLY
    assert "MY WORDS" in world.read(CLIENT) and "bankrupt" not in world.read(CLIENT)


@pytest.mark.parametrize("marker", [f"Ring Marta.\n{END}", ""])
@pytest.mark.parametrize(
    "how", [hide, lambda world: world.edit(CLIENT, "status: active", "publish: true")]
)
def test_a_headline_goes_from_a_block_that_is_edited_or_broken(make_world, marker, how):
    world = make_world(FILES)
    world.model.script.append(lambda prompt: reply(prompt, "They may go bankrupt."))
    world.run()
    world.edit(CLIENT, END, marker)
    how(world)
    assert "**They may go bankrupt" in world.read(CLIENT)
    world.run(seconds=0)
    assert "bankrupt" not in world.read(CLIENT)


def test_a_sentence_of_the_users_own_stays_whole_and_is_moved_as_a_correction(make_world):
    world = make_world(FILES)
    world.run()
    world.edit(CLIENT, END, f"The order is not with us, Marta has it.\n{END}")
    hide(world)
    world.run()
    assert "The order is not with us, Marta has it." in world.read(CLIENT).partition(END)[2]
    assert world.verdict().state == "fresh"


def test_a_cut_that_had_to_wait_follows_its_note(make_world):
    world = make_world(FILES)
    world.run()
    world.vault.inbox.set_paused(True)
    hide(world)
    world.run()
    world.rename(CLIENT, "Archive/Orlen.md")
    world.run()
    world.vault.inbox.set_paused(False)
    world.run()
    assert quoting(world) == []


EARLIER = {
    "moved": lambda world: (
        world.rename(DIARY, "Old/Day.md"),
        world.run(3600),
        world.rename("Old/Day.md", DIARY),
    ),
    "unlinked": lambda world: (world.edit(DIARY, "[[Orlen Bakery]]", "They"), world.run(400)),
    "state lost": lambda world: world.lose_state(),
}


@pytest.mark.parametrize("what", EARLIER)
def test_a_line_is_found_by_its_words_when_nothing_ties_it_to_a_subject(make_world, what):
    world = make_world(FILES, settings=EVERYTHING)
    world.run(400)
    EARLIER[what](world)
    world.model.always = ProviderError("Down.")
    hide(world)
    world.run(seconds=0)
    assert quoting(world) == []


def test_what_is_typed_in_an_embedded_note_may_still_get_its_mark(make_world):
    world = make_world(
        {**BASE_VAULT, DIARY: "[[Orlen Bakery]] rang ![[Call]]\n", "Call.md": "Hi.\n\n"}
    )
    world.run()
    for word in "they may go bankrupt #private".split():
        world.append("Call.md", f"{word} ")
        world.run(seconds=8)
    world.run()
    assert "bankrupt" not in world.everything_sent()


def test_the_copy_of_an_earlier_correction_loses_it_too(make_world):
    world = make_world(FILES)
    world.run()
    world.edit(CLIENT, "> - noted they bake rye bread. ([[Orlen Bakery]])\n", "")
    hand_edit(world)
    world.run()
    hide(world)
    world.run()
    world.ask("undo")
    assert quoting(world) == []
    assert "rye bread" not in world.summary()


def test_a_line_of_the_users_own_with_a_link_stays_whole(make_world):
    typed = "Marta will not take the order ([[Call notes]])"
    world = make_world(FILES)
    world.run()
    world.edit(CLIENT, END, f"> - {typed}\n{END}")
    hide(world)
    world.run()
    assert typed in world.read(CLIENT)


def test_a_passage_that_many_share_is_found_by_its_words(make_world):
    names = [f"Guest{number} Varga" for number in range(4)]
    line = f"{' '.join(f'[[{name}]]' for name in names)} say the bakers may soon go bankrupt.\n"
    world = make_world({f"People/{name}.md": "A buyer.\n" for name in names} | {DIARY: line})
    world.run()
    world.set_account(WITH_MODEL + "[budget]\ncalls = 0\n")
    world.write(DIARY, "They say the bakers may soon go bankrupt.\n")
    world.run()
    world.edit(DIARY, "bankrupt.", "bankrupt. #private")
    world.run()
    assert quoting(world) == []


@pytest.mark.parametrize("loses_state", [False, True])
def test_a_private_line_that_is_only_similar_takes_nothing_out(make_world, loses_state):
    world = make_world({**BASE_VAULT, DIARY: "Had a long call with [[Orlen Bakery]] today.\n"})
    world.run()
    world.set_account(WITH_MODEL + "[budget]\ncalls = 0\n")
    world.delete(DIARY)
    world.lose_state() if loses_state else world.run()
    world.write("Diary.md", "Had a long call with my sister today. #private\n")
    world.run()
    assert "Things stand" in world.summary()


@pytest.mark.parametrize("account", ["", WITH_MODEL])
def test_a_sentence_added_to_a_private_line_keeps_every_word(make_world, account):
    files = {**BASE_VAULT, DIARY: "[[Orlen Bakery]] may go bankrupt, and will not pay the order.\n"}
    world = make_world(files, account=account)
    world.run()
    world.wait(minutes=10)
    world.stop()
    row = next(row for row in world.summary().split("\n") if "bankrupt" in row)
    world.edit(CLIENT, row, f"{row} Do not send the 400 € invoice")
    hide(world)
    world.run()
    world.wait(minutes=10)
    assert "Do not send the 400 € invoice" in world.read(CLIENT)
    assert quoting(world) == []


@pytest.mark.parametrize(
    ("typed", "mark"),
    [
        ("> - They may go bankrupt #private", ""),
        ("> %% they may go bankrupt %%", ""),
        ("> - They may go bankrupt", " #private"),
        ("> - bankrupt", " #private"),
    ],
)
def test_a_private_correction_stays_in_its_note_alone(make_world, typed, mark):
    world = make_world(BASE_VAULT)
    world.run()
    world.edit(CLIENT, END, f"{typed}\n{END}")
    world.run()
    world.wait(minutes=10)
    above, _, below = world.read(CLIENT).partition(END)
    world.write(CLIENT, above + END + below.replace("bankrupt", f"bankrupt{mark}"))
    world.run()
    world.wait(minutes=10)
    assert quoting(world) == ["Orlen Bakery.md"]
    assert world.read(CLIENT).count("bankrupt") == 1
    assert "bankrupt" not in world.summary()


CALL = "- Call with [[Orlen Bakery]]\n  - they may go bankrupt soon\n"
ERRANDS = "  - bring samples, price list, brochure, van keys and spare labels tomorrow\n"


@pytest.mark.parametrize("is_moved", [False, True])
def test_one_bullet_of_a_passage_goes_into_hiding(make_world, is_moved):
    world = make_world({**BASE_VAULT, DIARY: CALL + ERRANDS})
    world.run()
    assert "Orlen Bakery.md" in quoting(world)
    TROUBLES["provider down"](world)
    if is_moved:
        world.edit(DIARY, "  - they may go bankrupt soon\n", "")
        world.append(DIARY, "\n## Private\n\n- they may go bankrupt soon\n")
    else:
        world.write(DIARY, CALL.replace("soon", "soon #private"))
    world.run()
    assert quoting(world) == []


def test_a_correction_to_another_line_may_use_a_private_word(make_world):
    lines = "[[Orlen Bakery]] invoice 400 is not paid\n\n[[Orlen Bakery]] lost the Friday order.\n"
    world = make_world({**BASE_VAULT, DIARY: lines})
    world.run()
    row = next(row for row in world.summary().split("\n") if "400" in row)
    world.edit(CLIENT, row, f"{row} Do not chase the invoice until Friday")
    hide(world)
    world.run(400)
    assert "Do not chase the invoice until Friday" in world.read(CLIENT)


def test_publishing_keeps_the_words_typed_into_a_line(make_world):
    world = make_world(FILES)
    world.run()
    row = next(row for row in world.summary().split("\n") if "bankrupt" in row)
    world.edit(CLIENT, row, f"{row} but not before May")
    world.edit(CLIENT, "status:", "publish: true\nstatus:")
    world.run(400)
    assert "but not before May" in world.read(CLIENT)
    assert "bankrupt" not in world.read(CLIENT)


def test_a_note_that_opted_out_loses_the_quote_of_its_own_line(make_world):
    world = make_world({**BASE_VAULT, CLIENT: BASE_VAULT[CLIENT] + "\nThey may go bankrupt now.\n"})
    world.run()
    world.edit(CLIENT, "status: active", "notesync: false")
    world.run()
    world.edit(CLIENT, "\nThey may go bankrupt now.\n", "\nThey may go bankrupt now. #private\n")
    world.run()
    assert world.read(CLIENT).count("bankrupt") == 1


def test_git_hides_a_source_while_the_state_is_lost(make_world):
    world = make_world(FILES)
    world.run()
    TROUBLES["provider down"](world)
    world.lose_state()
    make_repository(world)
    world.write(".gitignore", DIARY)
    world.run()
    assert "bankrupt" not in world.read(CLIENT)


def test_a_password_typed_below_its_label_in_a_block_is_not_sent(make_world):
    world = make_world(BASE_VAULT)
    world.run()
    world.edit(CLIENT, END, f"> - wifi password:\n> - Hunter77x\n{END}")
    world.run(400)
    assert "Hunter77x" in world.read(CLIENT)
    assert "wifi password" in world.everything_sent()
    assert "Hunter77x" not in world.everything_sent()


@pytest.mark.parametrize(
    ("bullet", "private"),
    [
        ("[[Ilse Brandt]]", "Ilse Brandt of [[Orlen Bakery]] upset me"),
        ("book a table", "book a table for our anniversary"),
    ],
)
def test_a_private_line_that_shares_two_words_purges_nothing(make_world, bullet, private):
    world = make_world({**BASE_VAULT, DIARY: f"{CALL}  - {bullet}\n"})
    world.run()
    world.write(DIARY, CALL)
    world.run(400)
    world.write("Journal/2031-03-01.md", f"- {private} #private\n")
    assert world.run(400) == NOTHING


def test_a_private_bullet_of_two_words_goes(make_world):
    world = make_world({**BASE_VAULT, DIARY: f"- [[Orlen Bakery]]\n  - nearly bankrupt\n{ERRANDS}"})
    world.run()
    TROUBLES["provider down"](world)
    world.write(DIARY, "- [[Orlen Bakery]]\n  - nearly bankrupt #private\n")
    world.run()
    assert quoting(world) == []


def test_deleting_words_that_an_old_comment_has_too_keeps_the_history(make_world):
    comment = "\n%% Template: list who came, decisions and next steps %%\n"
    world = make_world({**BASE_VAULT, DIARY: f"{CALL}  - Next steps\n{comment}"})
    world.run()
    world.write(DIARY, CALL + comment)
    world.run(400)
    assert len(list(world.vault.store.history.of(CLIENT))) == 2


def test_a_line_that_is_pasted_under_private_and_then_deleted_goes(make_world):
    world = make_world(FILES)
    world.run()
    private = f"\n## Private\n\n{FILES[DIARY]}"
    world.append(DIARY, private)
    world.run()
    TROUBLES["provider down"](world)
    world.write(DIARY, private)
    world.run()
    assert quoting(world) == []
