"""What holds for every note: style never counts, words always do, and nothing crashes."""

import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct

from tests.reading.shelf import LOGSEQ, OBSIDIAN, Shelf
from tests.world import CLIENT

WORDS = st.lists(
    st.sampled_from("rye spelt café Zoë oven 18,500 quote 山田".split()), min_size=1, max_size=4
)
SHAPES = st.sampled_from(["paragraph", "bullet", "task", "family", "section", "quote", "row"])
PASSAGES = st.lists(st.tuples(SHAPES, WORDS, WORDS), min_size=1, max_size=4)


class Style(Struct):
    space: str = " "
    bullet: str = "- "
    indent: str = "  "
    emphasis: str = ""
    link: str = "[[Orlen Bakery]]"
    wraps: bool = False
    gap: str = "\n\n"
    newline: str = "\n"
    form: str = "NFC"
    bom: str = ""
    front: str = "kind: call\ntags: [a, b]"
    folder: str = "Journal"


def one_of(*choices):
    return st.sampled_from(choices)


STYLES = st.builds(
    Style,
    space=one_of(" ", "  ", "\t", "\u00a0", " %% aside %% ", " <!-- aside --> "),
    bullet=one_of("- ", "* ", "+   ", "1. ", "1) ", "-\t"),
    indent=one_of("  ", "    ", "\t", "\t\t"),
    emphasis=one_of("", "*", "_", "**"),
    link=one_of(
        "[[Orlen Bakery.md]]", "[[Clients/Orlen Bakery]]", "[Orlen Bakery](Orlen%20Bakery.md)"
    ),
    wraps=st.booleans(),
    gap=one_of("\n\n", "  \n\n\n", "\n \n", "\n\n%%\naside\n%%\n\n"),
    newline=one_of("\n", "\r\n", "\r"),
    form=one_of("NFC", "NFD"),
    bom=one_of("", "\ufeff"),
    front=one_of("Tags:\n  - b\n  - 'a'\nkind: \"call\"", "kind: call # c\ntags: a b\nupdated: 1"),
    folder=one_of("Journal", "Archive/2031"),
)


def typed(passage, style):
    shape, first, second = passage
    one, two = (
        style.emphasis + style.space.join(words) + style.emphasis for words in (first, second)
    )
    mention, bullet = f"{style.link} {one}", style.bullet
    wrap = "\n" if style.wraps and style.emphasis != "**" else " "  # a bold line is a lead-in
    return {
        "paragraph": f"{mention}{wrap}{two}",
        "bullet": f"{bullet}{mention}{wrap}{two}",
        "task": f"{bullet}[ ] {mention}{wrap}{style.indent}{two}",
        "family": f"{bullet}{mention}\n{style.indent}{bullet}{two}",
        "section": f"## {mention}{style.gap}{two}",
        "quote": f"> {mention}{wrap}{two}",
        "row": f"| Who | What |\n|---|:-:|\n|{mention}| {two}  |",
    }[shape]


def fingerprint(passages, style):
    body = style.gap.join(typed(passage, style) for passage in passages)
    text = f"{style.bom}---\n{style.front}\n---\n{body}".replace("\n", style.newline)
    text = unicodedata.normalize(style.form, text)
    own, daily = {CLIENT: text}, {CLIENT: "", f"{style.folder}/2031-03-04.md": text}
    return Shelf(own).fingerprint(), Shelf(daily).fingerprint()


@settings(max_examples=200)
@given(PASSAGES, STYLES)
def test_reformatting_never_moves_a_fingerprint(passages, style):
    assert fingerprint(passages, style) == fingerprint(passages, Style())


@given(PASSAGES, STYLES, st.data())
def test_changing_a_word_in_a_source_always_does(passages, style, data):
    before = fingerprint(passages, style)
    words = data.draw(one_of(*(words for passage in passages for words in passage[1:])))
    words[data.draw(st.integers(0, len(words) - 1))] = "barley"
    after = fingerprint(passages, style)
    assert before[0] != after[0]
    assert before[1] != after[1]


SYNTAX = [
    *"--- +++ [[ ]] ![ ]( ) | |-| # ## > [!a] ``` ` %% <!-- --> :: : , ; \" ' * &a *a { }".split(),
    *(
        "\n",
        "\n\n",
        "\r",
        "\t",
        " ",
        "    ",
        "- ",
        "1. ",
        "[ ] ",
        "\\",
        "ß",
        "İ",
        "e\u0301",
        "[^a]",
    ),
    *("Orlen Bakery", "tags", "id", "private", "due ", "2031-03-04", "TODO ", "<<<<<<< ", "<div>"),
    *("<!-- notesync:start -->\n", "<!-- notesync:end -->\n", "---\n", "title: ", "aliases: "),
]
ANY_BYTES = st.binary() | st.lists(st.sampled_from(SYNTAX), max_size=40).map("".join).map(
    str.encode
)


@settings(max_examples=200)
@given(ANY_BYTES, one_of("Clients/Tern.md", "Log.md", "Pipeline.csv"), one_of(OBSIDIAN, LOGSEQ))
def test_any_bytes_are_read_or_refused_with_a_reason(data, path, editor):
    shelf = Shelf({CLIENT: "", path: data}, editor)
    reading = shelf.readings[path]
    assert reading.note or reading.table is not None or reading.notice.message
    assert all(source.line >= 1 for source in shelf.sources())
