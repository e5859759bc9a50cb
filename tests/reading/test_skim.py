"""Skimming a note saves time, and changes no source."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notesync.config.editor import Editor
from notesync.config.settings import parse_settings
from notesync.model.subjects import Identity
from notesync.notes import markdown
from notesync.notes.links import title_of
from notesync.notes.note import Note
from notesync.sources.directory import Directory
from notesync.sources.found import STRANGERS
from notesync.sources.scope import Extractor

SETTINGS = [parse_settings(text, Editor()) for text in (b"", b'[kinds.brief]\nnote = "B.md"\n')]
LEADS = (
    ",,,- ,* ,1. ,  ,  - ,\t- ,    ,> ,> [!note] ,# ,## ,- [ ] ,- [x] ,TODO ,| ,"
    "Call with ,10:30 ,Attendees: ,From: ,Subject: ,Met ,Later "
).split(",")
WORDS = (
    ",Plain words,Plain words,Day,[[Orlen Bakery]],**[[Tern]]**,Orlen Bak*ery*,#orlen-bakery,#work,"
    "[x](Orlen%20Bakery.md),Orlen B&#97;kery,📅 2031-01-01,[[Ann Roy]],Ann,They agreed,"
    "**Orlen Bakery**,Action items,Attendees,a[^1],![[Terms]]"
).split(",")
ENDS = ["", "", "", "", ":", "**:**", ": ![[a.png]]", "&#58;", ".", " | b |\n|---|---|"]
ODD_LINES = [
    "---",
    "===",
    "***",
    "```",
    "<div>",
    "<pre>",
    "[a]: Orlen.md",
    "[a]",
    "%%",
    "-",
    "- | -",
    "[^1]: Aside",
    "Best,",
]
line = st.one_of(
    *[st.tuples(*map(st.sampled_from, (LEADS, WORDS, ENDS))).map("".join)] * 6,
    st.sampled_from(ODD_LINES),
)
gap = st.sampled_from(["\n", "\n\n", "\n\n", "\n\n\n", "\r\n\r\n"])
notes = st.lists(st.tuples(line, gap).map("".join), max_size=10).map("".join)


def extractor(paths, settings):
    identities = {path: Identity("client", (title_of(path),)) for path in paths}
    identities["Ann Roy.md"] = Identity("person", ("Ann Roy",), clients=("[[Orlen Bakery]]",))
    return Extractor(Directory(identities, lambda _: ()), settings, lambda _: None)


def assert_same_sources(extractor, path, data):
    def read():
        found = extractor.from_note(Note(path, data, extractor.settings))
        return {subject: found[subject] for subject in found.keys() - {STRANGERS}}

    skimmed = read()
    with patch.object(markdown, "skimmed", lambda text, _: text):
        assert skimmed == read()


@settings(max_examples=200)
@given(
    notes.filter(lambda text: not text.lstrip().startswith("---")),
    st.sampled_from(SETTINGS),
    st.sampled_from(["Day.md", "2031-03-04.md"]),
)
def test_any_note_has_the_same_sources_skimmed(text, settings, path):
    assert_same_sources(extractor(["Orlen Bakery.md"], settings), path, text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "## Calls\n\n[[Orlen Bakery]] rang.\n\nNothing else.\n\n#work\n",
        "## Calls\n\nThey rang.\n\n![[a.png]] #orlen-bakery\n",
        "> [[Orlen Bakery]]\n\n- They rang.\n",
        "Client | Stage\n- | -\nOrlen Bakery | won\n",
        ">\n\n[! Orlen Bakery\n\nThey rang.\n",
        "[[Orlen Bakery]]\n- They rang.\n\nA | b\n--|--\n* They paid.\n",
    ],
)
def test_a_stretch_that_bears_on_a_mention_stays(text):
    assert_same_sources(extractor(["Orlen Bakery.md"], SETTINGS[0]), "2031-03-04.md", text.encode())
