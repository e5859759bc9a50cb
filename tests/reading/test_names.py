"""The forms of a name that are a mention, and the lookalikes that are none."""

import gzip
import json
import pkgutil

import pytest

from notesync.vocabulary import times
from tests.reading.shelf import LOGSEQ, Shelf

ID = "0f1e2d3c4b5a69788796a5b4c3d2e1f0"
SUBJECTS = {
    "Clients/Quarnby GmbH.md": "",
    "Clients/Vellamo Studios.md": "---\nemail: post@vellamo.example\n---\n",
    "Clients/Garden Labs.md": "---\nemail: gardenlabs@gmail.com\nurl: https://x.example/gl\n---\n",
    "Clients/Heron Labs.md": "",
    "Clients/Heron Dental.md": "---\nwebsite: https://www.smiles.example/\n---\n",
    "Clients/Upland Water Board (UWB).md": "",
    "Clients/Holt & Varga (UK).md": "---\naliases: [HV]\n---\n",
    "Clients/Blue Door.md": "",
    "Clients/Nordkapp Fisk AS.md": "",
    "Clients/Lotus Spa.md": "",
    "Clients/Apple.md": "",
    "Clients/c-0042.md": "# Ondrik Tiles\n",
    "Clients/Tarvo.md": "# Background\n",
    "Projects/Project Windlass.md": "",
    "Projects/Project Phoenix.md": "",
    "Projects/Website Redesign.md": "",
    "Projects/Green Light.md": "",
    "People/Müller, Jörg.md": "",
    "People/Dr. Anna Kowalska.md": "---\ngithub: akow\n---\n",
    "People/John Adam.md": "",
    "People/Иван Петров.md": "",
    "People/Mark.md": "",
    "People/June.md": "",
    "People/p17.md": "---\nfirst_name: Ilse\nlast_name: Roon\ntitle: Buyer\n---\n",
}


@pytest.fixture(scope="module")
def directory():
    return Shelf(SUBJECTS).directory


def titles(paths):
    return ", ".join(sorted(path.rpartition("/")[2][:-3] for path in paths))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Quarnby paid", "Quarnby GmbH"),
        ("rang quarnby", "Quarnby GmbH"),
        ("[[Quarnby]] and #quarnby", "Quarnby GmbH"),
        ("Quarnby Pilot Review", "Quarnby GmbH"),
        ("Quarnbys Vertrag, or Qaurnby's", "Quarnby GmbH?"),
        ("Vellamo signed", "Vellamo Studios"),
        ("see vellamo_studios", "Vellamo Studios"),
        ("VellamoStudios signed", "Vellamo Studios"),
        ("From: kai@mail.vellamo.example", "Vellamo Studios"),
        ("From: kai@notvellamo.example", ""),
        ("gardenlabs@gmail.com wrote", "Garden Labs"),
        ("kai@gmail.com sent https://x.example/other", ""),
        ("I rang Garden", "Garden Labs?"),
        ("Garden needs weeding", ""),
        ("Therapy at 4, https://nordkapp.example/j/1, with nordkapp@clinic.example", ""),
        ("#nordkapp", "Nordkapp Fisk AS?"),
        ("kai@nordkapp.example sent Nordkapp_quote.pdf", "Nordkapp Fisk AS?"),
        ("Sat in the garden", ""),
        ("Heron paid", "Heron Dental?, Heron Labs?"),
        ("desk@smiles.example wrote", "Heron Dental"),
        ("UWB's tender", "Upland Water Board (UWB)"),
        ("The Upland Water Board met", "Upland Water Board (UWB)"),
        ("Holt and Varga paid", "Holt & Varga (UK)"),
        ("HV paid", "Holt & Varga (UK)"),
        ("Blue Door paid", "Blue Door"),
        ("Painted the blue door", "Blue Door?"),
        ("It was blue. Door locked.", ""),
        ("Nordkapp Fisk paid", "Nordkapp Fisk AS"),
        ("nordkapp paid", "Nordkapp Fisk AS?"),
        ("Update Tarvo", "Tarvo"),
        ("Lent [[Cloud Tarvo]]", "Tarvo?"),
        ("Sent the quote to Apple", "Apple"),
        ("Apple pie", "Apple?"),
        ("Ate an apple", ""),
        ("Ondrik Tiles paid", "c-0042"),
        ("Read some Background", ""),
        ("Windlass is late", "Project Windlass"),
        ("Phoenix was hot", "Project Phoenix?"),
        ("the website redesign is late", "Website Redesign"),
        ("Website is down", ""),
        ("Jorg Muller rang", "Müller, Jörg"),
        ("joerg.mueller rang", "Müller, Jörg"),
        ("Jörg M. rang", "Müller, Jörg"),
        ("Jörg K. Müller rang", "Müller, Jörg"),
        ("jörg rang", "Müller, Jörg?"),
        ("JM rang", "Müller, Jörg?"),
        ("Jörg Müller-Lind rang", "Müller, Jörg?"),
        ("Rozmowa z Kowalską o umowie", "Dr. Anna Kowalska?"),
        ("@akow approved", "Dr. Anna Kowalska"),
        ("@akowal and kai@akow.example", ""),
        ("Встреча с Петровым завтра", "Иван Петров?"),
        ("Lunch with Mark", "Mark"),
        ("Mark says yes", "Mark?"),
        ("mark the date", ""),
        ("Lunch with June", "June?"),
        ("Due on 3 June", ""),
        ("Ilse Roon rang", "p17"),
        ("A Buyer rang", ""),
    ],
)
def test_a_form_is_sure_or_possible_by_its_letters(directory, text, meant):
    found = sorted(directory.mentions(text, "Day.md").items())
    assert ", ".join(titles([path]) + "?" * bool(how.doubt) for path, how in found) == meant


@pytest.mark.parametrize(
    ("note", "is_sure"),
    [
        ("Met [[Müller, Jörg]].", True),
        ("Met Jörg Müller and Jörg Lind.", False),
        ("Met nobody.", False),
    ],
)
def test_a_first_name_is_sure_beside_the_only_full_name(note, is_sure):
    files = {**SUBJECTS, "People/Jörg Lind.md": "", "2031-03-04.md": f"{note}\n\nJörg is moving."}
    source = Shelf(files).all_sources("People/Müller, Jörg.md")[-1]
    assert (source.text, source.is_sure) == ("Jörg is moving.", is_sure)


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        ({"First Name": "Ilse", "Last Name": "Roon"}, "p17"),
        ({"First Name": "Tarvo", "Last Name": "Roon"}, ""),
        ({"Who": "Roon, Ilse"}, "p17"),
    ],
)
def test_a_row_may_have_a_name_in_two_columns(directory, cells, meant):
    assert titles(directory.in_row(tuple(cells.items()))) == meant


@pytest.mark.parametrize(
    ("subject", "child", "link", "stranger"),
    [
        ("Clients/Tarvo.md", "Clients/Tarvo/Calls/May.md", "Tarvo/Calls", "Clients/Tarvos/A.md"),
        ("Clients/Tarvo/index.md", "Clients/Tarvo/May.md", "Clients/Tarvo/index", "B/index.md"),
        (f"Clients {ID}/Tarvo {ID}.md", f"Clients {ID}/Tarvo/May {ID}.md", "Tarvo", "May.md"),
        ("clients.tarvo.md", "clients.tarvo.calls.may.md", "clients.tarvo.calls", "clients.md"),
    ],
)
def test_a_child_page_belongs_to_its_subject(subject, child, link, stranger):
    files = {child: "Rye.", stranger: "Oats.", "Day.md": f"See [[{link}]] on malt.\n\nTarvo paid."}
    texts = [source.text for source in Shelf({subject: "", **files}).sources(subject)]
    assert {"Rye.", "Tarvo paid."} < set(texts) and len(texts) == 3


def test_an_index_note_is_a_subject_that_yields_to_a_named_one():
    others = ("Clients/Tarvo/index.md", "Clients/Orl/README.md", "Clients/Active/index.md")
    shelf = Shelf({"Clients/Tarvo.md": "", **dict.fromkeys(others, ""), "Day.md": "Tarvo paid."})
    assert set(shelf.subjects) == {"Clients/Tarvo.md", "Clients/Tarvo/index.md"}
    assert [source.text for source in shelf.sources("Clients/Tarvo.md")] == ["Tarvo paid."]


def test_a_files_suffix_makes_no_child_page():
    directory = Shelf({"export.md": "type:: project"}).directory
    assert list(directory.folder_owners("export.may.md")) == ["export.md"]
    assert not list(directory.folder_owners("export.css.md"))
    assert not directory.linked("export.css", "Day.md")


def test_a_logseq_namespace_belongs_to_its_subject():
    files = {"pages/Mark.md": "type:: person", "pages/Mark___Gifts.md": "- Socks"}
    assert [s.text for s in Shelf(files, LOGSEQ).elsewhere("pages/Mark.md")] == ["Socks"]


@pytest.mark.parametrize(
    ("path", "line", "clients"),
    [
        ("People/Ann Roy.md", 'company: "[[Tarvo]]"', "Tarvo"),
        ("People/Ann Roy.md", "works_at: quarnby", "Quarnby GmbH"),
        ("People/Ann Roy.md", "company: formerly [[Tarvo]]", ""),
        ("People/Ann Roy.md", "company: [Tarvo, Quarnby]", ""),
        ("People/Ann Roy.md", "clients: [Tarvo]", ""),
        ("Projects/Ovens.md", "clients: [Tarvo, Quarnby]", "Quarnby GmbH, Tarvo"),
        ("Projects/Ovens.md", 'for: "[[Mark]]"', ""),
    ],
)
def test_a_tie_leads_to_a_present_client(path, line, clients):
    shelf = Shelf({**SUBJECTS, path: f"---\n{line}\n---\n"})
    assert titles(shelf.directory.clients.get(path, ())) == clients


def test_the_word_counts_are_searched_as_a_parser_would_read_them():
    counts = json.loads(gzip.decompress(pkgutil.get_data("spellchecker", "resources/en.json.gz")))
    sample = [*list(counts)[::499], *list(counts)[-2:], "", "quarnby", "山田"]
    assert [times(word) for word in sample] == [counts.get(word, 0) for word in sample]
