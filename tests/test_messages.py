"""What notesync prints can be followed, and hides neither a change nor a trouble."""

import ast
import html
import os
import re
import shlex
from contextlib import closing
from pathlib import Path

import pytest
import typer.main

import notesync
from notesync.cli.app import app
from notesync.config.commands import command_on
from notesync.model.calls import Call, Outcome, Trigger
from notesync.report.cost import cost
from notesync.report.history import versions
from notesync.report.status import status
from notesync.report.text.calls import cost_lines, log_lines
from notesync.report.text.status import status_lines
from notesync.report.text.why import history_lines, why_lines
from notesync.sources.difference import around_difference
from notesync.vault import Vault
from tests.world import CLIENT, DAILY

PACKAGE = Path(notesync.__file__).parent
QUOTED_COMMAND = re.compile(r"(?:`|<code>)notesync ([^`<]+)(?:`|</code>)")


def text_of(lines):
    return "\n".join(line.text for line in lines)


def strings_in(node):
    """Without docstrings. `X` stands for whatever is filled in."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(p.value if isinstance(p, ast.Constant) else "X" for p in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "command_on":
        yield f"`notesync {getattr(node.args[0], 'value', 'why')} X`"
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            is_part = isinstance(node, ast.JoinedStr) and isinstance(child, ast.Constant)
            yield from () if is_part else strings_in(child)


def printed_commands():
    for file in [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.html")]:
        text = file.read_text("utf-8")
        if file.suffix == ".html":
            strings = [html.unescape(re.sub(r"\{\{.*?\}\}", "X", text))]
        else:
            strings = strings_in(ast.parse(text)) if re.search("`notesync|command_on", text) else ()
        for string in strings:
            yield from ((file.name, words) for words in QUOTED_COMMAND.findall(string))


def is_complete(command, words):
    while hasattr(command, "commands") and words:
        command, words = command.commands.get(words[0]), words[1:]
    if command is None or hasattr(command, "commands"):
        return False
    context = command.make_context(command.name, list(words), resilient_parsing=True)
    options = {name for parameter in command.params for name in parameter.opts}
    needs_more = any(each.required and not context.params[each.name] for each in command.params)
    needs_more |= command.name == "refresh" and not words
    return not needs_more and {word for word in words if word.startswith("-")} <= options


def test_every_command_in_a_message_works_as_printed():
    root, printed = typer.main.get_command(app), set(printed_commands())
    assert len(printed) > 30
    assert not any(is_complete(root, words.split()) for words in ("why", "refresh", "log --no"))
    assert sorted(each for each in printed if not is_complete(root, each[1].split())) == []


@pytest.mark.skipif(os.name == "nt", reason="its shells quote differently")
@pytest.mark.parametrize(
    "path", ["A.md", "Clients/A B.md", "It's $5 (net).md", 'A "B".md', "-A.md"]
)
def test_a_path_in_a_command_reaches_it_whole(path):
    *_, word = shlex.split(command_on("why", path).strip("`"))
    assert (Path(word), word.startswith("-")) == (Path(path), False)


def test_what_is_said_to_the_model_is_not_shown_as_advice(make_world):
    world = make_world()
    world.model.always = "no"
    world.run(seconds=20_000)
    fix = world.vault.store.record(CLIENT).fix
    said = text_of([*why_lines(world.why(), world.now, False), *status_lines(world.status(), True)])
    assert command_on("retry", CLIENT) in said
    assert fix
    assert fix not in said


@pytest.mark.parametrize("length", [350, 3000])
def test_a_change_at_the_end_of_a_long_paragraph_can_be_seen(make_world, length):
    world = make_world()
    world.append(DAILY, f"\n[[Orlen Bakery]] {'said much ' * (length // 10)}and will renew.\n")
    world.run()
    world.edit(DAILY, "will renew", "will leave")
    world.run()
    history = history_lines(CLIENT, versions(world.vault, CLIENT))
    for said in map(text_of, (why_lines(world.why(), world.now, False), history)):
        assert re.search(r"    - ….* and will renew\.\n    \+ ….* and will leave\.", said)


@pytest.mark.parametrize("filler", ["x", "word "])
def test_two_texts_that_differ_still_do_when_cut(filler):
    text = (filler * 200)[:200]
    for at in range(len(text)):
        for other in (f"{text[:at]}!{text[at + 1 :]}", text[:at]):
            before, after = around_difference(text, other, 60)
            assert before != after
            assert max(len(before), len(after)) <= 60


def test_the_first_line_of_status_names_the_worst_trouble(make_world):
    world = make_world()
    world.run()

    def first_line(vault):
        return next(status_lines(status(vault), False)).text

    assert first_line(world.vault) == "Every summary is current."
    world.stop()
    world.tick_task()
    world.write("Broken.md", "---\na: [\n---\n")
    with closing(Vault(world.root, lambda: world.now)) as stopped:
        stopped.look()
        assert first_line(stopped) == "Nothing is running, and 1 summary is out of date."
        said = text_of(status_lines(status(stopped), False))
    assert "Also: 1 file has a problem." in said
    assert "healthy" not in said


def test_a_refresh_with_no_call_is_shown_and_not_counted(make_world):
    world = make_world()
    world.run()
    ledger = world.vault.store.ledger
    ledger.add(Call(world.now, CLIENT, "client", Trigger.SOURCES, "", Outcome.NO_CALL))
    assert text_of(log_lines(ledger.latest(1))).endswith(f"no call   sources  {CLIENT}")
    for lines in (cost_lines(cost(world.vault, 30)), status_lines(world.status(), False)):
        assert re.search(r" 2 (calls|in all),.*\n *1 refresh needed no call", text_of(lines))
