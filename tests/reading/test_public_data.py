"""Other people's vaults, and what Obsidian itself made of their files."""

import json
import re
import shutil

import pytest

from notesync.formats import without_suffix
from notesync.model.sources import Progress
from notesync.model.subjects import Identity
from notesync.notes import links
from notesync.notes.note import Note
from notesync.notes.outline import walk
from notesync.sources.directory import Directory
from notesync.text import name_key
from tests.reading.shelf import Shelf
from tests.world import NOTHING

STATES = {"x": "done", "X": "done", "-": "cancelled", "/": "in progress"}


@pytest.fixture(scope="module")
def parsed(public_data):
    """What Obsidian found in each file, beside our reading of it."""
    files = sorted((public_data / "obsidian-metadata").glob("*.json"))
    assert files
    theirs = [json.loads(file.read_bytes()) for file in files]
    settings = Shelf({}).settings
    return [(it, Note(it["filePath"], it["fileContents"].encode(), settings)) for it in theirs]


def line_of(found):
    return found["position"]["start"]["line"] + 1


def target(link):
    return without_suffix(link.partition("#")[0].strip())


def is_deliberately_no_link(link, note):
    line = note.text.split("\n")[line_of(link) - 1] if "position" in link else ""
    return (
        # Obsidian indexes a link inside %% %%. We never read a comment.
        any(link["original"] in comment for comment in re.findall("%%.*?%%", line))
        # `[[#Heading]]` leads into its own note, and `[[|]]` nowhere: neither mentions anyone.
        or link["link"].startswith(("#", "|"))
        # A picture holds no text.
        or (link["original"].startswith("!") and links.is_attachment(link["link"]))
    )


def test_tasks_are_those_that_obsidian_finds(parsed):
    for theirs, note in parsed:
        items = theirs["cachedMetadata"].get("listItems", [])
        expected = [
            (line_of(item), Progress(STATES.get(item["task"], "open")))
            for item in items
            if "task" in item
        ]
        found = [(node.line, node.task.progress) for node in walk(note.outline.nodes) if node.task]
        assert found == expected, note.path


def test_links_are_those_that_obsidian_finds_and_lie_in_the_passage_that_holds_their_line(parsed):
    for theirs, note in parsed:
        metadata, nodes = theirs["cachedMetadata"], list(walk(note.outline.nodes))
        expected = [
            (max(node.line for node in nodes if node.line <= line_of(link)), target(link["link"]))
            for link in metadata.get("links", []) + metadata.get("embeds", [])
            if not is_deliberately_no_link(link, note)
        ]
        found = [
            (n.line, name) for n in nodes for name in links.targets(links.without_code(n.text))
        ]
        assert sorted(found) == sorted(expected), note.path


def test_links_in_properties_are_those_that_obsidian_finds(parsed):
    for theirs, note in parsed:
        expected = [
            target(link["link"])
            for link in theirs["cachedMetadata"].get("frontmatterLinks", [])
            if not is_deliberately_no_link(link, note)
        ]
        values = [value for found in note.front.properties.values() for value in found.values]
        assert sorted(links.targets(" ".join(values))) == sorted(expected), note.path


def test_links_lead_where_obsidian_says(parsed, public_data):
    vault = public_data / "vaults/tasks-demo"
    paths = {file.relative_to(vault).as_posix() for file in vault.rglob("*.md")}
    directory = Directory(
        {path: Identity("project", (links.title_of(path),)) for path in paths},
        lambda name: [path for path in paths if name_key(links.title_of(path)) == name],
    )
    for theirs, note in parsed:
        for link, path in theirs["resolveLinkToPath"].items():
            found = directory.linked(target(link), note.path) if target(link) else note.path
            # Deliberately, a link to a PDF or a picture leads to no subject.
            assert found == (path if path and path.endswith(".md") else None), (note.path, link)


@pytest.mark.parametrize(
    ("name", "kind", "subject", "source"),
    [
        ("kepano", "person", "References/Paul Chambers.md", "References/Bass on Top.md"),
        ("logseq-docs", "feature", "pages/Flashcards.md", "pages/Cloze.md"),
        ("foam-docs", "feature", "user/features/backlinking.md", "user/tools/cli/links.md"),
        ("tasks-demo", "attachment", "Test Attachments/wikilink.md", "Test Data/all_link_types.md"),
    ],
)
@pytest.mark.parametrize("has_model", [True, False])
def test_a_real_vault_is_summarized_once(
    public_data, make_world, name, kind, subject, source, has_model
):
    settings = f'[kinds.{kind}]\nmatch = ["{kind}", "test {kind}"]\n'
    world = make_world({}, settings=settings, **({} if has_model else {"account": ""}))
    shutil.copytree(
        public_data / "vaults" / name, world.root, dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    calls, writes = world.run()
    assert subject in (writes if has_model else calls)
    assert len(writes) == len(set(writes))
    assert max(map(calls.count, calls)) <= (2 if has_model else 1)  # a refused reply is redone
    assert source in {each.path for each in world.vault.sources(subject)}
    status = world.status()
    assert {each.state for each in status.subjects} == {"fresh"}
    assert status.problems == []
    assert world.restart() == NOTHING
    world.lose_state()
    # A digest with nothing to say leaves no block, so only making it again can show that.
    again, rewritten = world.run()
    assert (set(again), rewritten) == (set() if has_model else {*calls} - {*writes}, [])
