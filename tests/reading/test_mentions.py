"""What mentions a subject, and what then becomes its source."""

import pytest

from tests.reading.shelf import LOGSEQ, Shelf, beside_client, sources_in, texts_in
from tests.world import CLIENT, DAILY

BLOCK_ID = "60ab7486-8119-4c9a-888c-1e6213fd28e0"


@pytest.mark.parametrize(
    "mention",
    [
        "[[orlen BAKERY]]",
        "[[Clients/Orlen Bakery.md]]",
        "[[Orlen Bakery#Terms|them]]",
        "![[Orlen Bakery#^terms]]",
        "[them](../Clients/Orlen%20Bakery.md#Terms)",
        "[them](</Clients/Orlen Bakery.md>)",
        "[them][ob]\n\n[ob]: Orlen%20Bakery.md",
        "[them]([[Orlen%20Bakery]])",
        "#orlen-bakery",
        "#client/OrlenBakery",
        "#[[Orlen Bakery]]",
        "Orlen\nBakery",
        "Orlen\u00a0Bakery’s owner",
        "**Orlen** Bakery",
        "orlen bakery",
    ],
)
def test_a_link_a_tag_or_a_name_is_a_mention(mention):
    assert len(sources_in(f"Rang {mention}\n\nThe boiler man came.")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Type `[[Orlen Bakery]]` here",
        "```\n[[Orlen Bakery]]\n```",
        "- a\n  ~~~\n  Orlen Bakery\n  ~~~",
        "%% [[Orlen Bakery]] %%",
        "<!-- [[Orlen Bakery]] -->",
        "Orlen Bakeryware",
        "[[Suppliers/Orlen Bakery]]",
        "![[Orlen Bakery.png]]",
        "https://example.com/Orlen%20Bakery#orlen-bakery",
    ],
)
def test_code_comments_and_lookalikes_are_no_mention(text):
    assert sources_in(text) == []


@pytest.mark.parametrize(
    ("text", "mentioned"),
    [
        ("ADX will call", []),
        ("Will you take plan A?", []),
        ("Rang OB Foods", ["Orlen Bakery"]),
        ("Met Ben Ortiz", []),
        ("Met Ben on Monday", ["Ben"]),
        ("10:30 Called Ben", ["Ben"]),
        ("- [ ] Nudge Ben ASAP", ["Ben"]),
        ("Apparently Ben left", ["Ben"]),
        ("Kite Ltd called", ["Kite, Ltd."]),
        ("|Contact|\n|-|\n|Will|", ["Will"]),
        ("|Verb|\n|-|\n|Will|", []),
        ("---\nperson: Will\n---\nHe rang.", ["Will"]),
        ("Met [[Will]]", ["Will"]),
        ("昨日は山田商店に行った", ["山田商店"]),
        ("Große Straße, then Zoe\u0308 Müller", ["Zoë Müller"]),
        ("Rang Tern Pottery", []),
        ("Rang [[Tern Pottery]]", ["Tern Pottery"]),
        ("Rang the Old Mill", []),
    ],
)
def test_a_plain_name_is_sure_only_where_it_can_mean_nothing_else(text, mentioned):
    shelf = Shelf(
        {
            CLIENT: "---\naliases: [OB Foods, Old Mill]\n---\n",
            "Clients/Tern Pottery.md": "---\nmatch_plain: false\nalias: Old Mill\n---\n",
            "Clients/Kite, Ltd..md": "",
            **{f"People/{name}.md": "" for name in ("A", "Will", "Ben", "山田商店", "Zoë Müller")},
            DAILY: text,
        }
    )
    assert [s.title for path, s in shelf.subjects.items() if shelf.elsewhere(path)] == mentioned


@pytest.mark.parametrize(
    ("origin", "link", "meant"),
    [
        ("Work/Log.md", "Tern", "Work/Projects/Tern.md"),
        ("Log.md", "Tern", "Clients/Tern.md"),
        ("Log.md", "Projects/Tern", "Work/Projects/Tern.md"),
        ("Work/Log.md", "../Clients/Tern", "Clients/Tern.md"),
    ],
)
def test_of_two_notes_with_one_name_a_link_means_the_nearer(origin, link, meant):
    shelf = Shelf({"Clients/Tern.md": "", "Work/Projects/Tern.md": "", origin: f"[[{link}]]"})
    assert [path for path in shelf.subjects if shelf.elsewhere(path)] == [meant]


@pytest.mark.parametrize(
    "head",
    [
        "---\nclient: [[Orlen Bakery]]\n---",
        '---\nClient: "[[Orlen Bakery|OB]]"\n---',
        "---\nwith: [[Ann]], [[Orlen Bakery]]\n---",
        "---\nwith:\n  - [[Orlen Bakery]]\n---",
        '---\nclient: "[OB](Orlen%20Bakery.md)"\n---',
        "---\nclient: Orlen Bakery\n---",
        '+++\nclient = "Orlen Bakery"\n+++',
        "**client**:: [[Orlen Bakery]]\n",
        "#orlen-bakery\n",
    ],
)
def test_a_mention_in_the_properties_brings_the_whole_note(head):
    assert "They want rye." in texts_in(f"{head}\nThey want rye.", "Call.md")


@pytest.mark.parametrize("path", ["Call with Orlen Bakery.md", "Clients/Orlen Bakery/Call.md"])
def test_a_title_or_the_subjects_own_folder_brings_the_whole_note(path):
    subject = "Clients/Orlen Bakery/Orlen Bakery.md"
    shelf = Shelf({subject: "", path: "They want rye."})
    assert [source.text for source in shelf.sources(subject)] == ["They want rye."]


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        ("## Orlen Bakery\nRye.\n### Terms\nNet 30.\n## Home\nBoiler.", ["Rye.", "Net 30."]),
        ("## Call\n#orlen-bakery\n\nRye.\n## Doctor\nKnee.", ["Rye."]),
        ("- Orlen Bakery\n  - rye\n- Boiler", ["Orlen Bakery\n- rye"]),
        ("Orlen Bakery wants:\n\n- rye\n\nBoiler.", ["Orlen Bakery wants:\n- rye"]),
        ("**[[Orlen Bakery]]**\n- [X] rye\n\nBoiler.", ["[[Orlen Bakery]]", "[x] rye"]),
        ("Orlen Bakery wrote:\n> Yes.\n\n> Unrelated.", ["Orlen Bakery wrote:\nYes."]),
        ("For Orlen Bakery:\n\n|Loaf|\n|-|\n|Rye|", ["For Orlen Bakery:\nLoaf: Rye"]),
        ("Rang [[Orlen Bakery]]\n\n- [ ] Buy milk", ["Rang [[Orlen Bakery]]"]),
        ("- {{query (and [[Orlen Bakery]] (task TODO))}}", []),
        ("> [!note] Orlen Bakery\n>\n> Rye.\n\nBoiler.", ["Orlen Bakery\nRye."]),
        ("[!note] Orlen Bakery left\n\nBoiler.", ["Orlen Bakery left"]),
        ("Orlen Bakery left.\n---\n", ["Orlen Bakery left."]),
        ("Orlen Bakery likes std::vector", ["Orlen Bakery likes std::vector"]),
        ("Orlen Bakery:: rang\n\nBoiler.", ["orlen bakery: rang"]),
        (
            "|Who|At|\n|-|-|\n|[[Orlen Bakery\\|OB]]|9|\n|Ann|10|",
            ["Who: [[Orlen Bakery|OB]]; At: 9"],
        ),
        ("|Loaf|Orlen Bakery|\n|-|-|\n|Rye|40|", ["Loaf: Rye; Orlen Bakery: 40"]),
    ],
)
def test_a_source_is_the_passage_with_what_lies_under_it(text, sources):
    assert texts_in(text) == sources


def test_a_sentence_above_a_rule_is_still_the_subjects_own_text():
    shelf = Shelf({CLIENT: "They cancelled.\n---\n## Notes\n"})
    assert [source.text for source in shelf.sources()] == ["They cancelled."]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_text_below_a_heading_in_a_bullet_has_its_own_line(gap):
    text = f"- ## Calls\n  [[Orlen Bakery]] rang.{gap}- [[Orlen Bakery]] paid.\n"
    assert sources_in(text)[0].line == 2


def test_a_source_keeps_its_line_below_front_matter_and_comments():
    text = "---\na: b\n---\n%%\none\n%%\nA %% two\nthree %% b\n\n- Orlen Bakery"
    assert [source.line for source in sources_in(text)] == [10]


def test_a_client_gets_its_projects_status_and_tasks_and_nothing_else():
    project = "---\nclient: [[Orlen Bakery]]\nstatus: live\nfee: 9\n---\nNotes.\n\n- [ ] Fit oven"
    assert texts_in(project, "Projects/Ovens.md") == [
        "client: [[Orlen Bakery]]\nstatus: live",
        "[ ] Fit oven",
    ]


@pytest.mark.parametrize("reference", ["(({}))", "{{{{embed (({})) }}}}"])
def test_a_logseq_block_reference_is_expanded_one_level(reference):
    files = {
        CLIENT: "",
        "pages/Terms.md": f"- Net 30 (({BLOCK_ID}))\n  id:: {BLOCK_ID}",
        DAILY: f"- [[Orlen Bakery]] pays {reference.format(BLOCK_ID)}",
    }
    (source,) = Shelf(files, LOGSEQ).elsewhere()
    assert source.text.strip() == "[[Orlen Bakery]] pays Net 30"


def test_logseqs_own_bookkeeping_is_no_part_of_a_source():
    text = (
        "- Orlen Bakery rang\n  collapsed:: true\n  logseq.order-list-type:: number\n"
        "  card-repeats:: 2\n  :LOGBOOK:\n  CLOCK: [2031-03-04 Tue 09:00]\n  :END:"
    )
    assert texts_in(text, editor=LOGSEQ) == ["Orlen Bakery rang"]


def test_each_source_says_how_it_matched():
    shelf = beside_client("[[Orlen Bakery]] a\n\nOrlen Bakery b\n\nc #orlen-bakery")
    assert [str(source.via) for source in shelf.sources()] == [
        "link",
        'name "Orlen Bakery"',
        "tag #orlen-bakery",
    ]


def test_in_logseq_a_first_level_bullet_does_not_lie_under_the_heading_above_it():
    text = "## With [[Orlen Bakery]]\nid:: 1\n\t- Agreed a price\n- Went for a swim\n"
    assert texts_in(text, editor=LOGSEQ) == ["Agreed a price"]


def test_in_logseq_an_empty_bullet_underlines_no_heading():
    text = "-\n  [[Orlen Bakery]] rang\n\t- They want rye\n"
    assert texts_in("type:: call\n" + text, editor=LOGSEQ) == texts_in(text, editor=LOGSEQ)
