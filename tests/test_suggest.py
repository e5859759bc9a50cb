"""`suggest` shows what the rules were unsure of, and an accepted alias settles it."""

import pytest

from notesync.config.settings import parse_settings
from notesync.errors import UnreadableError
from notesync.notes.aliases import with_alias
from notesync.notes.note import Note
from notesync.report.suggest import suggested
from notesync.store.inbox import Request
from notesync.store.suggestions import KeptSuggestions
from tests.reading.shelf import LOGSEQ, OBSIDIAN
from tests.world import BASE_VAULT, CLIENT, NOTHING, Effect

PRIYA = "People/Priya Brell.md"
VAULT = {**BASE_VAULT, PRIYA: "A buyer.\n", "People/Mark.md": "A friend.\n"}


def found(world):
    world.vault.look()
    return [(s.doubt, s.name, s.subject, s.count) for s in suggested(world.vault).suggestions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rang Priya.\n\nPriya's off.", [("first name", "Priya", PRIYA, 2)]),
        ("Priya Nair rang.", [("word of the name", "Priya", PRIYA, 1)]),
        ("Met Priya Brell today.\n\nPriya is off.", []),
        ("Orlen pays late.", [("short form", "Orlen", CLIENT, 1)]),
        ("Orlen wrote to [[Orlen Bakery]].", []),
        ("Rang Orlen Bakrey.", [("short form", "Orlen", CLIENT, 1)]),
        ("Orlens order came.", [("near spelling", "Orlens", CLIENT, 1)]),
        ("PB is off.", [("initials", "PB", PRIYA, 1)]),
        ("Mark is off.\n\n" * 3, [("ordinary word", "Mark", "People/Mark.md", 3)]),
        ("Call with [[Ines]].\n\n" * 3, [("no note", "Ines", None, 3)]),
        ("Read [[Deep Work]].\n\n" * 3, []),
        ("|Client|Stage|\n|-|-|\n|Tarvo|Won|", [("row with no subject", "Tarvo", None, 1)]),
        ("Priya is ill #private\n\n%% Priya %%\n\n`Priya`", []),
        ("---\nprivate: true\n---\nPriya is ill.", []),
    ],
)
def test_what_probably_belongs_is_suggested(make_world, text, expected):
    assert found(make_world({**VAULT, "Log.md": text})) == expected


def test_an_example_shows_no_secret(make_world):
    world = make_world({**VAULT, "Log.md": "Priya has the password: Xk29!fjq77\n"})
    world.vault.look()
    (advice,) = suggested(world.vault).suggestions
    assert advice.example.text.startswith("Priya has") and "Xk29" not in advice.example.text


def test_an_accepted_alias_is_written_once_and_brings_its_lines(make_world):
    world = make_world({**VAULT, "Log.md": "Priya is off.\n"})
    world.run()
    world.vault.inbox.send(Request("alias", (PRIYA,), aliases=("Priya",)))
    assert world.run() == Effect([PRIYA], [PRIYA, PRIYA])
    assert world.read(PRIYA).startswith("---\naliases:\n  - Priya\n---\n")
    assert "Priya is off." in world.sources(PRIYA) and found(world) == []
    world.vault.inbox.send(Request("alias", (PRIYA,), aliases=("Priya",)))
    assert world.run() == NOTHING


def test_the_most_useful_comes_first_and_a_dismissed_one_stays_away(make_world):
    world = make_world({**VAULT, "Log.md": "Orlen paid.\n\nPriya rang.\n\nPriya left.\n"})
    assert [name for _, name, *_ in found(world)] == ["Priya", "Orlen"]
    KeptSuggestions(world.vault.folder).dismiss(suggested(world.vault).suggestions[0].id)
    world.restart()
    assert [name for _, name, *_ in found(world)] == ["Orlen"]
    assert not any("Priya" in text for text in world.sources(PRIYA))


def added(text, alias="Tern", editor=OBSIDIAN):
    return with_alias(Note("A.md", text.encode(), parse_settings(b"", editor)), alias).decode()


@pytest.mark.parametrize(
    "marked",
    [
        "\ufeff«---\r\naliases:\r\n  - Tern\r\n---\r\n»Text.\r\n",
        "---\na: 007 # kept\n«aliases:\n  - Tern\n»---\n",
        "---\naliases: [TL«, Tern»] # kept\n---\n",
        '---\n"aliases": [TL«, Tern»]\n---\n',
        "---\naliases: [«Tern»]\n---\n",
        "---\naliases: [«Tern, »TL,\n  TG]\n---\n",
        "---\nAliases:\n- TL\n«- Tern\n»a: b\n---\n",
        "---\naliases:\n«  - Tern\n»a: b\n---\n",
        "---\nalias: «[»TL, TG«, Tern]»\n---\n",
    ],
)
def test_an_alias_only_inserts(marked):
    before = "".join(part.partition("«")[0] for part in marked.split("»"))
    assert added(before) == marked.replace("«", "").replace("»", "")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("alias:: TL\n\n- Text\n", "alias:: TL, Tern\n\n- Text\n"),
        ("type:: client\n\n- Text\n", "type:: client\nalias:: Tern\n\n- Text\n"),
        ("- Text\n", "alias:: Tern\n\n- Text\n"),
    ],
)
def test_in_logseq_an_alias_is_a_field(before, after):
    assert added(before, editor=LOGSEQ) == after


def test_an_alias_stays_text_or_is_refused():
    assert '  - "No: #1"\n' in added("", "No: #1")
    with pytest.raises(UnreadableError, match="in your editor"):
        added('+++\ntitle = "A"\n+++\n')


def test_a_name_in_a_title_is_suggested_and_one_that_two_share_is_no_alias(make_world):
    world = make_world({**VAULT, "People/Priya Nair.md": "", "Priya catch-up.md": "All is well."})
    assert [doubt for doubt, *_ in found(world)] == ["shared name"] * 2
