"""The MCP tools tell a client no more than a prompt could hold, and change nothing."""

import datetime as dt
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from notesync.config.places import vault_folder
from notesync.errors import UsageError
from notesync.health.self_check import check
from notesync.mcp import disclosure
from notesync.report.locate import locate
from notesync.summarize.providers import CallError, ProviderError
from tests.needs import needs_links
from tests.process import COMMAND
from tests.world import BASE_VAULT, CLIENT, DAILY

mcp = pytest.importorskip("mcp")

SECRET, SECRET_CLIENT = "Journal/Hushed.md", "Clients/Zebulon.md"
COMPANY = "Company.md"
ROLL_UP = f'[kinds.company]\nnote = "{COMPANY}"\n'
FILES = {
    **BASE_VAULT,
    SECRET: "[[Orlen Bakery]] faces bankruptcy.\n",
    SECRET_CLIENT: "They owe a ransom.\n",
}
PRIVATE, BROKEN = "---\nprivate: true\n---\n", "---\nkey: [\n---\n"


def talk(server, conversation):
    import anyio

    async def connected():
        async with mcp.Client(server) as client:
            return await conversation(client)

    # On its own thread, because a browser test may have an event loop running on this one.
    with ThreadPoolExecutor() as pool:
        return pool.submit(anyio.run, connected).result()


def answer_of(result):
    return result.content[0].text if result.is_error else result.structured_content


def ask_all(world, *questions):
    """Each answer, or the text of its error. The server is in this process."""
    from notesync.mcp.server import build

    async def conversation(client):
        return [answer_of(await client.call_tool(*question)) for question in questions]

    return talk(build(world.root), conversation)


def ask(world, tool, **arguments):
    return ask_all(world, (tool, arguments))[0]


def about(*notes):
    return [(tool, {"note": note}) for note in notes for tool in ("why", "summary", "prep")]


def all_that_is_told(world):
    questions = [("status", {}), ("list", {}), *about(CLIENT, DAILY, COMPANY, "Zebulom")]
    return json.dumps(ask_all(world, *questions)).lower()


@pytest.fixture
def world(make_world):
    an_hour_ago = dt.datetime.now() - dt.timedelta(hours=1)  # the server reads the real clock
    world = make_world(FILES, settings=ROLL_UP, start=str(an_hour_ago))
    world.run(seconds=300)
    return world


def test_the_sdks_client_reads_over_stdio_and_nothing_is_written(world):
    def disk():
        files = [*world.root.rglob("*.*"), vault_folder(world.root) / "state.sqlite3"]
        return {file: file.read_bytes() for file in files}

    async def conversation(client):
        tools = (await client.list_tools()).tools
        fresh = await client.call_tool("summary", {"note": "orlen bakery"})
        world.tick_task()
        before = disk()
        later = [await client.call_tool(*each) for each in [("status", {}), *about(CLIENT)]]
        assert disk() == before
        return tools, *map(answer_of, [fresh, *later])

    world.stop()
    server = mcp.StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp"], cwd=world.root, env=dict(os.environ)
    )
    tools, fresh, status, why, stale, _ = talk(server, conversation)
    read_only = {tool.name: tool.annotations.read_only_hint for tool in tools}
    assert read_only == dict.fromkeys(["status", "why", "summary", "list", "prep"], True)
    assert (fresh["path"], fresh["state"], fresh["current"]) == (CLIENT, "fresh", True)
    assert fresh["summary"].startswith("Things stand thus")
    assert {source["path"] for source in fresh["sources"]["items"]} == {CLIENT, DAILY, SECRET}
    assert status["subjects"]["items"][0]["path"] == CLIENT
    ticked = {"change": "edited", "path": DAILY, "line": 1}
    assert why["pending"]["items"] == [{**ticked, "text": "[x] Send quote to [[Orlen Bakery]]"}]
    assert (stale["summary"], stale["current"]) == (fresh["summary"], False)


def mark(head):
    def hide(world):
        for path in (SECRET, SECRET_CLIENT):
            world.write(path, head + world.read(path))

    return hide


def ignore(world):
    world.write("notesync.toml", 'ignore = ["Hushed.md", "Zebulon.md"]\n' + ROLL_UP)


def move_out_of_sight(world):
    world.rename(SECRET, ".kept/Hushed.md")
    world.rename(SECRET_CLIENT, ".kept/Zebulon.md")


@pytest.mark.parametrize(
    "hide",
    [mark(PRIVATE), mark(BROKEN), ignore, move_out_of_sight],
    ids=["private", "unparseable", "ignored", "moved"],
)
def test_a_hidden_note_is_not_named_or_quoted_and_seems_not_to_exist(world, hide):
    words = ["hushed", "bankruptcy", "zebulon", "ransom"]
    told = all_that_is_told(world)
    assert [word for word in words if word in told] == words

    hide(world)
    told = all_that_is_told(world)  # before any pass has seen it
    world.restart()
    check(world.vault)
    told += all_that_is_told(world)
    assert [word for word in words if word in told] == []
    assert "rye bread" in told
    names = [SECRET, SECRET_CLIENT, "Zebulon", ".kept/Hushed.md"]
    answers = ask_all(world, *about("Nobody.md", *names))
    assert answers[3:] == answers[:3] * len(names)


def test_a_passage_marked_private_takes_the_summary_that_quotes_it_along(world):
    world.edit(SECRET, "bankruptcy.", "bankruptcy. #private")
    assert "bankruptcy" in world.summary()
    assert "bankruptcy" not in all_that_is_told(world)
    assert "may quote" in ask(world, "summary", note=CLIENT)["withheld"]


def test_a_change_never_gives_words_that_have_left_the_sources(world):
    world.edit(SECRET, "bankruptcy", "a lawsuit")
    world.run()
    world.write(SECRET, "Nothing here.\n")
    why = ask(world, "why", note=CLIENT)
    changes = [*why["pending"]["items"], *why["last"]["changes"]["items"]]
    assert [(c["change"], c["text"]) for c in changes] == [("removed", None), ("edited", None)]


def test_a_logseq_reference_does_not_quote_a_page_that_cannot_be_read(world):
    anchor = "6571d2f0-1111-2222-3333-444455556666"
    world.write("pages/Aside.md", f"- a lawsuit\n  id:: {anchor}\n")
    world.append(DAILY, f"\n- [[Orlen Bakery]] (({anchor}))\n")
    world.run(seconds=300)
    assert "lawsuit" in all_that_is_told(world)
    world.write("pages/Aside.md", BROKEN + world.read("pages/Aside.md"))
    assert "lawsuit" not in all_that_is_told(world)


def test_a_brief_found_after_lost_state_is_withheld_if_its_sources_differ(make_world):
    overdue = "- [ ] Discuss {} 📅 2020-01-01\n".format
    files = {**FILES, SECRET: overdue("bankruptcy"), DAILY: overdue("flour")}
    world = make_world(files, settings='[kinds.brief]\nnote = "Brief.md"\n')
    world.run()
    assert "bankruptcy" in disclosure.Disclosure(world.vault).summary("Brief", 0).summary
    world.lose_state()
    mark(PRIVATE)(world)
    world.vault.look()
    assert disclosure.Disclosure(world.vault).summary("Brief", 0).summary is None


@pytest.mark.parametrize("error", [ProviderError, CallError])
def test_a_providers_error_is_not_passed_on(world, error):
    world.model.always = error("Zanzibar is down")
    world.tick_task()
    world.run()
    assert "Zanzibar" in world.verdict().reason
    assert "zanzibar" not in all_that_is_told(world)


@needs_links
def test_a_path_outside_the_vault_is_answered_like_any_unknown_name(world, tmp_path):
    outside = tmp_path / "Outside.md"
    outside.write_text("---\ntype: client\n---\n[[Orlen Bakery]] from outside.\n")
    (world.root / "Clients/Link.md").symlink_to(outside)
    names = [str(outside), "../Outside.md", "Clients/Link.md", "notesync.toml", "", "a\0b"]
    unknown = ask_all(world, *about("Nobody.md"))
    assert "No subject or source" in unknown[0]
    assert ask_all(world, *about(*names)) == unknown * len(names)
    assert str(tmp_path).lower() not in all_that_is_told(world)


def test_broken_settings_are_an_error_that_quotes_none_of_them(world):
    world.write("notesync.toml", "hushed = true\n")
    assert ask(world, "status").endswith("The vault cannot be read. `notesync status` says why.")


def test_a_source_says_what_it_feeds_and_a_shared_name_asks_for_a_path(world):
    assert ask(world, "why", note=DAILY)["feeds"]["items"] == [CLIENT]
    assert "is no subject" in ask(world, "summary", note=DAILY)
    world.write("Projects/Orlen Bakery.md", "A new oven.\n")
    assert f"{CLIENT}, Projects/Orlen Bakery.md" in ask(world, "why", note="Orlen Bakery")


def test_long_answers_are_cut_and_say_how_to_get_the_rest(world):
    world.append(DAILY, "".join(f"\n[[Orlen Bakery]] {n} {'word ' * 110}\n" for n in range(50)))
    first = ask(world, "summary", note=CLIENT)["sources"]
    rest = ask(world, "summary", note=CLIENT, offset=first["next_offset"])["sources"]
    assert (len(first["items"]), first["left_out"], rest["next_offset"]) == (40, 14, None)
    sources = first["items"] + rest["items"]
    assert len({source["id"] for source in sources}) == 54
    assert max(len(source["text"]) for source in sources) <= disclosure.TEXT_CHARS
    assert ask(world, "why", note=CLIENT)["pending"]["left_out"] == 30


def test_status_can_be_narrowed_to_one_state(world):
    world.edit(CLIENT, "<!-- notesync:end -->", "")
    status = ask(world, "status", state="held")
    assert [subject["path"] for subject in status["subjects"]["items"]] == [CLIENT]
    assert sum(status["states"].values()) == 3


def test_a_near_name_gets_the_suggestion_that_the_command_gives(world):
    for name in ("Bakery", "Orlen Bakry"):
        with pytest.raises(UsageError) as error:
            locate(world.vault, Path(name))
        assert error.value.remedy == f"Did you mean {CLIENT}?"
        assert ask(world, "summary", note=name).endswith(error.value.remedy)
    assert ask(world, "prep", note="bakery")["path"] == CLIENT


def test_list_and_prep_count_nothing_from_a_note_that_can_no_longer_be_read(world):
    call = "Journal/2020-01-06.md"
    world.write(call, "[[Orlen Bakery]] rang.\n\n- [ ] Sue [[Orlen Bakery]] 📅 2020-02-01\n")
    world.run()

    def told():
        listed, prep = ask_all(world, ("list", {"kind": "clients"}), ("prep", {"note": CLIENT}))
        row = listed["subjects"]["items"][0]
        assert row["last_contact"] == prep["last_contact"]
        return row["last_contact"], row["overdue_tasks"], len(prep["you_owe"]["items"])

    assert told() == ("2020-01-06", 1, 2)
    world.write(call, BROKEN + world.read(call))
    assert told() == (None, 0, 1)
