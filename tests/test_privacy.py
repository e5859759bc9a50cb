"""What becomes private is not sent again, by any route, and leaves the state."""

import pytest

from notesync.config.places import state_folder, vault_folder
from notesync.store.state import STATE_FILE
from tests.command import notesync
from tests.world import BASE_VAULT, CLIENT, DAILY, NOTHING, ONE_CALL_ONE_WRITE, WITH_MODEL, Effect

DIARY = "Journal/2031-03-03.md"
SECRET = "[[Orlen Bakery]] may go bankrupt soon.\n"
NAMED = """
[kinds.company]
note = "Company.md"
[kinds.brief]
note = "Brief.md"
"""
CUT_THEN_SUMMARIZED = Effect([CLIENT], [CLIENT, CLIENT])
WAYS_TO_HIDE = {
    "property": lambda world: world.write(DIARY, "---\nprivate: true\n---\n" + SECRET),
    "tag": lambda world: world.edit(DIARY, "soon.", "soon. #private"),
    "split tag": lambda world: world.edit(DIARY, "soon.", "soon. #pri%%x%%vate"),
    "section": lambda world: world.write(DIARY, "## Worries #private\n\n" + SECRET),
    "comment": lambda world: world.write(DIARY, f"%%\n{SECRET}%%\n"),
    "ignore": lambda world: world.write("notesync.toml", f'ignore = ["{DIARY}"]\n' + NAMED),
    "broken": lambda world: world.write(DIARY, "---\nprivate: true\na: [\n---\n" + SECRET),
}


def stored():
    files = [file for file in state_folder().rglob("*") if file.is_file()]
    return b"".join(file.read_bytes() for file in files)


@pytest.mark.parametrize("account", ["", WITH_MODEL])
@pytest.mark.parametrize("way", WAYS_TO_HIDE)
def test_hidden_text_is_purged_and_never_sent(make_world, way, account):
    world = make_world({**BASE_VAULT, DIARY: SECRET}, settings=NAMED, account=account)
    world.run(seconds=600)
    assert "bankrupt" in world.summary()
    assert "bankrupt" in world.summary("Brief.md")
    world.model.forget()

    WAYS_TO_HIDE[way](world)
    world.set_account(WITH_MODEL)
    world.run(seconds=600)
    assert world.model.prompts
    assert "bankrupt" not in world.everything_sent()
    assert "<old " not in world.model.prompts[0].user
    for path in (CLIENT, "Company.md", "Brief.md"):
        assert "bankrupt" not in world.read(path)
    assert b"bankrupt" not in stored()


def test_what_is_hidden_during_a_call_does_not_reach_the_note(world):
    world.write(DIARY, SECRET)
    world.model.script.append(lambda _: WAYS_TO_HIDE["property"](world))
    world.run()
    assert "bankrupt" not in world.read(CLIENT)
    assert b"bankrupt" not in stored()


def test_a_lost_event_does_not_let_private_text_out(world):
    world.write(DIARY, SECRET)
    world.beat()
    WAYS_TO_HIDE["property"](world)
    world.events.clear()
    world.run()
    assert "bankrupt" not in world.everything_sent()


def test_a_note_that_is_moved_into_an_ignored_folder_is_purged(make_world):
    world = make_world({**BASE_VAULT, DIARY: SECRET}, settings='ignore = ["Vault/"]')
    world.run()
    world.model.forget()
    world.rename(DIARY, "Vault/2031-03-03.md")
    assert world.run() == CUT_THEN_SUMMARIZED
    assert "bankrupt" not in world.everything_sent()
    assert b"bankrupt" not in stored()


def test_a_brief_does_not_send_what_was_deleted_after_its_run(make_world):
    world = make_world({**BASE_VAULT, DIARY: SECRET}, settings=NAMED, account="")
    world.run(seconds=600)
    world.write(DIARY, "")
    world.run(seconds=600)
    world.set_account(WITH_MODEL)
    assert "Brief.md" in world.run(seconds=600).calls
    assert "bankrupt" not in world.everything_sent()


def test_a_note_whose_properties_cannot_be_read_is_not_sent(world):
    world.write(DIARY, "---\nowner: - Petra\n---\n" + SECRET)
    world.tick_task()
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "bankrupt" not in world.everything_sent()


def test_a_roll_up_leaves_out_a_subject_whose_properties_cannot_be_read(make_world):
    world = make_world({**BASE_VAULT, "Clients/Tern.md": "They make bowls.\n"}, settings=NAMED)
    world.run(seconds=600)
    world.model.forget()
    world.edit(CLIENT, "status:", "a: [\nstatus:")
    assert "Company.md" in world.run(seconds=600).calls
    assert "rye" not in world.everything_sent()


def test_a_block_reference_leads_to_nothing_in_a_page_that_cannot_be_parsed(make_world):
    anchor = "64a0c1de-0000-4000-8000-000000000001"
    page = f"- They may go bankrupt\n  id:: {anchor}\n"
    world = make_world(
        {**BASE_VAULT, "Page.md": page, DIARY: f"- [[Orlen Bakery]]: (({anchor}))\n"}
    )
    world.run()
    assert "bankrupt" in world.everything_sent()
    world.write("Page.md", "---\na: [\n---\n" + page)
    world.run()
    assert not any("bankrupt" in source for source in world.sources())


@pytest.mark.parametrize("key", ["publish", "public"])
def test_a_published_subject_is_held_until_it_opts_in(make_world, key):
    world = make_world()
    world.edit(CLIENT, "status:", f"{key}: true\nstatus:")
    assert world.run() == NOTHING
    assert "notesync: true" in world.verdict().reason
    world.edit(CLIENT, "status:", "notesync: true\nstatus:")
    assert world.run() == ONE_CALL_ONE_WRITE


def test_a_private_subject_is_left_alone(world):
    world.edit(CLIENT, "status:", "private: true\nstatus:")
    world.edit(DAILY, "quote", "invoice")
    assert world.run() == NOTHING
    assert b"rye bread" not in stored()


@pytest.mark.parametrize("way", ["property", "tag"])
@pytest.mark.parametrize("account", ["", WITH_MODEL])
def test_the_past_of_a_former_subject_is_purged_and_the_roll_ups_with_it(make_world, way, account):
    world = make_world({**BASE_VAULT, DIARY: SECRET}, settings=NAMED, account=account)
    world.run(seconds=600)
    world.write(CLIENT, "---\nnotesync: false\n---\n")
    world.run(seconds=600)
    assert b"bankrupt" in stored()
    WAYS_TO_HIDE[way](world)
    world.run(seconds=600)
    world.stop()
    assert b"bankrupt" not in stored()


def test_a_brief_forgets_the_stage_of_a_row_that_became_private(make_world):
    table = "Client,Stage,Private\nOrlen Bakery,Bankrupt,no\n"
    world = make_world({**BASE_VAULT, "Pipeline.csv": table}, settings=NAMED, account="")
    world.run(seconds=600)
    world.wait(days=1)
    world.edit("Pipeline.csv", ",no", ",yes")
    world.run(seconds=600)
    world.stop()
    assert b"Bankrupt" not in stored()


@pytest.mark.parametrize(
    "hidden", ["---\nprivate: true\n---\n" + SECRET, SECRET[:-1] + " #private"]
)
def test_so_is_a_line_that_moves_and_hides_at_once(make_world, hidden):
    world = make_world({**BASE_VAULT, DIARY: SECRET}, account="")
    world.run()
    world.delete(DIARY)
    world.write("Secrets.md", hidden)
    assert world.run() == CUT_THEN_SUMMARIZED
    world.stop()
    assert b"bankrupt" not in stored()


def test_an_edit_beside_a_change_to_a_private_note_purges_nothing(make_world):
    world = make_world({**BASE_VAULT, DIARY: SECRET})
    world.run()
    world.edit(DIARY, "soon", "later")
    world.write("Secrets.md", "#private\n\nI may soon go to the bakery.")
    assert world.run() == ONE_CALL_ONE_WRITE
    assert "<old " in world.model.prompts[-1].user


def test_a_roll_up_that_is_switched_off_is_purged_too(make_world):
    world = make_world({**BASE_VAULT, DIARY: SECRET}, settings=NAMED, account="")
    world.run(seconds=600)
    assert "bankrupt" in world.summary("Company.md")
    world.write("notesync.toml", "")
    world.run()
    WAYS_TO_HIDE["tag"](world)
    world.run()
    world.stop()
    assert b"bankrupt" not in stored()


def test_a_run_purges_what_a_logseq_block_hid(tmp_path):
    anchor = "6500aaaa-0000-4000-8000-000000000001"
    pages = {f"pages/{n}.md": f"- [[Orlen]] (({anchor}))\n" for n in range(3)}
    pages |= {
        "notesync.toml": "",
        "logseq/config.edn": "{}",
        "pages/Orlen.md": "type:: client\n",
        "journals/2031_03_04.md": f"- [[Orlen]] (({anchor}))\n",
        "pages/Quote.md": f"- They are nearly bankrupt\n  id:: {anchor}\n",
    }
    for path, text in pages.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    client, state = tmp_path / "pages/Orlen.md", vault_folder(tmp_path) / STATE_FILE
    notesync(tmp_path, "run", "--once")
    assert b"bankrupt" in client.read_bytes() and b"bankrupt" in state.read_bytes()
    (tmp_path / "pages/Quote.md").write_text("private:: true\n\n" + pages["pages/Quote.md"])
    notesync(tmp_path, "run", "--once")
    assert b"bankrupt" not in client.read_bytes() + state.read_bytes()
