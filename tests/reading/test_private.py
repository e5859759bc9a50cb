"""However people say "private", the text is no source."""

import json

import pytest

from tests.reading.shelf import Shelf, beside_client, texts_in
from tests.world import CLIENT, DAILY

SECRET = "[[Orlen Bakery]] secret"
IN_FRONT_MATTER = [
    "private: true",
    '"Private" : Yes',
    "private: ja",
    "private:true",
    "private:: true",
    "private = true",
    "private true",
    "private：true",
    "private:\n  - true",
    "private: false\nprivate: true",
    "a: b\nprivate:true",
    "- private: true",
    "meta:\n  private: true",
    '{"private": true}',
    "<<: {private: true}",
    "a: b\n#private",
    "tags: private",
    "tags:private",
    "tags: [a, #private]",
    "tags: a;private",
    "tags:\n  - #private",
    "Tags: Private/health",
    'tags: "[[private]]"',
    "private: true\nowner: - Petra",
    "confidential: true",
    "isPrivate: yes",
    "tags: [work, confidential]",
    "visibility: private",
    "title: Tuesday (private)",
    "classification: Strictly confidential",
]
AT_THE_TOP = [
    "private:: true",
    "**private**:: yes",
    "private:: ja",
    "Tuesday\nprivate:: 1",
    "#health\n#private",
    "mood:: low\n#private",
    "[private:: true]",
    "private: true",
    "tags:: a, [[private]]",
    "#private",
    "#Private #health",
    "＃private",
    "- #private",
    "# Tuesday #private",
    "%% #private %%",
    "<!-- private: true -->",
    "# Tuesday\n---\nprivate: true\n---",
    "--\nprivate: true\n--",
    "---\nprivate: true",
    "+++\nprivate = true\n+++",
    "Tags: #private",
    "**Tags:** work, private",
    "Tags: [[private]] [[health]]",
    "203103040915\nStatus: #private\nTags: [[health]]\n\n# Tuesday",
    "# Tuesday\nA long day at the bakery\nStatus: #private",
    "2031-03-04 09:15 #private\n# Tuesday",
    "Tuesday, 4 March 2031\n#private\n\n# Tuesday",
    "#confidential",
    "<!-- private -->",
    "- Tags: #private",
    "Type: #meeting #private",
    "[[private]]",
    "**CONFIDENTIAL**",
    "# Tuesday (private)",
]


@pytest.mark.parametrize("head", [*(f"---\n{k}\n---" for k in IN_FRONT_MATTER), *AT_THE_TOP])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_private_note_is_hidden_whole(head, newline):
    shelf = beside_client(f"{head}\n\n{SECRET}\n".replace("\n", newline))
    assert shelf.sources() == []
    assert shelf.readings[DAILY].is_hidden


@pytest.mark.parametrize(
    "passage",
    [
        "secret #private",
        "secret#private",
        "secret (#PRIVATE/health)",
        "secret **#private**",
        "secret #[[private]]",
        "secret\n#private",
        "secret %%#private%%",
        "secret [private:: true]",
        "secret #private\n- secret\n- secret",
        "- secret\n  private:: true",
        "- secret\n  tags:: private",
        "- secret\n  - #private",
        "- #private\n\t\t- [ ] secret",
        "## Health #private\nsecret\n### Knee\nsecret",
        "## Health\n\n#private\n\nsecret",
        "> [!private]\n>\n> secret",
        "> [!warning]- Private\n> secret\n>\n> secret",
        "> [!note] Confidential: pay\n> secret",
        "## Private\nsecret\n### Knee\nsecret",
        "## 🔒 Private notes\n\nsecret",
        "## Pay (confidential)\n\nsecret",
        "**Private**\n\nsecret\n\n**Knee**\n\n- secret",
        "Private:\n- secret",
        "- Private\n  - secret",
        "Private: secret",
        "PRIVATE - secret",
        "secret %% private %%",
        "#+BEGIN_PRIVATE\nsecret\n#+END_PRIVATE",
        "secret (private)",
        *(f"- secret (private){end}" for end in (" ^a1", " ⏳ 2031-03-04", " #pay", ": secret")),
        *(f"- {start} Private: secret" for start in ("9:15", "LATER [#A]", "[ ] 🤫", "#pay")),
        "==Private:== secret",
        "secret [[Private|mine]]",
        "> [!private|small] Pay\n> secret",
        "From Ilse (private):\n\n- secret",
        "**Private**\nsecret\n\nsecret",
        "Rain\n**Private**\n- secret\n\nsecret",
        "Rain\nPrivate:\n- secret",
        "[^b]: secret\n\n[^a]: secret[^b]\n\n### Pay #private\nA remark[^a]",
        "secret #confidential",
        "secret [[Private]]",
        "Call with Ilse #private\n\n- secret\n\nAnother secret.",
        "Lunch with Ilse #private\n\n- secret\n- secret",
        "A remark[^1] #private\n\n[^1]: secret",
        "> [!note] #private\n>\n> secret",
        "```ad-note\nsecret #private\n```",
        "|What|Private?|\n|-|-|\n|secret|x|",
        "|What #private|\n|-|\n|secret|",
        "%% secret %%",
        "%%\nsecret\n\nsecret\n%%",
        "<!-- secret\n\nsecret -->",
        "a\n[//]: # (secret)",
        "#+begin_comment\nsecret\n#+end_comment",
        "a ` b\nc ` %% secret %% `d`",
        "> ```\n> a\n\n%%\n\nsecret\n\n%%\n```\nb\n```",
        "- a\n  ```\n  b\n- %%\n\nsecret %%\n```\nc\n```",
    ],
)
def test_a_private_passage_or_a_comment_is_hidden_and_the_rest_is_read(passage):
    shelf = beside_client(f"# Orlen Bakery\n\nBefore.\n\n{passage}\n\n## Later\n\nAfter.")
    assert "secret" not in repr(shelf.sources())
    assert {"Before.", "After."} <= {source.text for source in shelf.sources()}
    assert "secret" in shelf.extracts[DAILY].hidden_text  # which is how stored copies get purged


@pytest.mark.parametrize("opening", ["%%", "a %%", "<!--", "a <!--", "9%% a %% secret %%"])
def test_a_comment_that_is_never_closed_hides_the_rest_and_is_reported(opening):
    shelf = beside_client(f"Rang Orlen Bakery\n\n{opening} secret\n\n{SECRET}")
    assert [s.text for s in shelf.sources()] == ["Rang Orlen Bakery"]
    assert shelf.notice().line == 3


@pytest.mark.parametrize(
    "text",
    [
        "Client,Private\nOrlen Bakery secret,TRUE\nOrlen Bakery,no",
        "Client,Tags\nOrlen Bakery secret,a private\nOrlen Bakery,a",
        "Client,Note\nOrlen Bakery secret,#private\nOrlen Bakery,private equity",
    ],
)
def test_a_private_row_is_hidden(text):
    (row,) = texts_in(text, "Pipeline.csv")
    assert "secret" not in row


@pytest.mark.parametrize(
    "text",
    [
        "---\nprivate: false\n---\nOrlen Bakery",
        '---\nprivate: "no"\n---\nOrlen Bakery',
        "---\nprivate:\nsector: private\ntags: [private-equity]\n---\nOrlen Bakery",
        "private:: false\n\nOrlen Bakery",
        "Orlen Bakery went private: true story",
        "Orlen Bakery #private-equity",
        "Orlen Bakery caters for a (private) school",
        "- 9:15 Private viewing: Orlen Bakery",
        "Orlen Bakery wants to keep this\nprivate:\nthe recipe",
        "## Private equity\n\nOrlen Bakery",
        "## Going private\n\nOrlen Bakery",
        "> [!note] Private label\n>\n> Orlen Bakery",
        "Orlen Bakery (Private) Limited sells to [[Private equity]]",
        "- Public\n- Private\n\nOrlen Bakery",
        "---\ntags: [a, private-equity]\nconfidential: no\n---\nOrlen Bakery",
        "Private - for one person\n\nOrlen Bakery",
        "Sector: private\n\nOrlen Bakery",
        "Orlen Bakery, see [[Terms#Private]] and https://example.com/#private",
        "Orlen Bakery uses `#private` and `%%`",
        "Orlen Bakery\n\n```mermaid\n%% a remark\n```",
    ],
)
def test_the_mere_word_hides_nothing(text):
    shelf = beside_client(text)
    assert (len(shelf.sources()), shelf.notice()) == (1, None)


@pytest.mark.parametrize(
    "foot",
    ["#private\n\n## Links\n\n[^1]: A book.", "---\n#health #private", "Tags: #private\n\n#a"],
)
def test_a_mark_at_the_foot_hides_every_section(foot):
    shelf = beside_client(f"## Morning\n\n{SECRET}\n\n## Evening\n\nRain.\n\n{foot}\n")
    assert shelf.readings[DAILY].is_hidden


def test_a_private_value_is_hidden_and_the_other_properties_are_read():
    text = "---\nclient: Orlen Bakery\nrisks: [secret (private), flour]\n---\n"
    shelf = beside_client(text, "Call.md")
    assert "flour" in repr(shelf.sources())
    assert "secret" not in repr(shelf.sources())
    assert "secret" in shelf.extracts["Call.md"].hidden_text


@pytest.mark.parametrize(("label", "is_read"), [("Private", False), ("Private equity", True)])
def test_a_group_hides_a_card_that_has_a_title_of_its_own(label, is_read):
    group = {"type": "group", "label": label, "width": 9, "height": 9}
    canvas = json.dumps({"nodes": [group, {"type": "text", "text": f"# Pay\n{SECRET}"}]})
    assert bool(texts_in(canvas, "Board.canvas")) is is_read


def test_a_private_entry_ends_where_the_next_begins():
    text = "Rain.\n\nCall with Ilse #private\n\nsecret\n\nCall with [[Orlen Bakery]]\n\nThey paid."
    assert texts_in(text)[-1] == "They paid."


@pytest.mark.parametrize(
    ("properties", "is_held"),
    [
        *((f"{key}: true", True) for key in ("dg-publish", "share", "published", "Publish")),
        ("draft: false", True),
        ("tags: publish/garden", True),
        ("visibility: public", True),
        ("publish: true\nnotesync: never", True),
        ("publish: true\nnotesync: maybe", True),
        ("publish: true\nnotesync: Yes", False),
        ("dg-publish: false", False),
        ("published: 2031-03-04\nshare: 40%", False),
    ],
)
def test_a_published_note_is_held_until_a_clear_yes(properties, is_held):
    shelf = Shelf({CLIENT: f"---\n{properties}\n---\n"})
    assert bool(shelf.subjects[CLIENT].hold) is is_held
