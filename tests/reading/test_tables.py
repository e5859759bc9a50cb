"""CSV and TSV files, as spreadsheets export them."""

from unittest.mock import patch

import pytest

from notesync.privacy.text import withholding
from tests.reading.shelf import Shelf, beside_client, sources_in
from tests.world import CLIENT

PATH = "Pipeline.csv"
PLAIN = "Client,Owner,Value\nOrlen Bakery,Zoë Müller,018.50\nTern Pottery,José,9\n"
CELLS = {"Client": "Orlen Bakery", "Owner": "Zoë Müller", "Value": "018.50"}


@pytest.mark.parametrize(
    "export",
    [
        PLAIN,
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", ", "),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\n").encode("cp1252"),
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("\n", "\n,,\n\n"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Pipeline, spring\n\n" + PLAIN,
        "Exported,2031-03-04\n" + PLAIN,
        "Exported,2031-03-04,by Ann\n" + PLAIN,
        "Pipeline,,\n" + PLAIN + PLAIN,
        'Value,Client,Owner\n"018.50" ,"Orlen Bakery","Zoë\nMüller"',
    ],
)
def test_every_export_of_a_row_is_the_same_source(export):
    (source,) = sources_in(export, PATH)
    assert dict(source.cells) == CELLS
    assert source.id == sources_in(PLAIN, PATH)[0].id


def test_a_cell_without_a_column_name_is_kept():
    (source,) = sources_in("Client,Stage\nOrlen Bakery,Won,at last\n", PATH)
    assert source.text == "Client: Orlen Bakery; Stage: Won; column 3: at last"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('Client,Stage\nTern,"Lead\nOrlen Bakery,Won\n', 2, "quote is never closed"),
        ("Orlen Bakery,Won\nTern,Lead\n", 1, "Add a header"),
    ],
)
def test_a_table_that_would_lose_a_row_is_reported_with_its_line(text, line, cause):
    notice = beside_client(text, PATH).notice(PATH)
    assert notice.line == line
    assert cause in notice.message


@pytest.mark.parametrize("text", ["", "\n\n", "Client,Stage\n"])
def test_a_table_without_rows_is_no_problem(text):
    shelf = beside_client(text, PATH)
    assert (shelf.sources(), shelf.notice(PATH)) == ([], None)


@pytest.mark.parametrize(
    "above",
    [
        "Client,Stage,Private\nKite,Lead,no,call,Ann\n",
        "Exported,2031-03-04,by Ann\nClient,Stage,Private\n",
        "Client,Stage\nKite,Lead\n\nClient,Stage,Private\n",
        "Name,Phone\nKite,1\nLost deals,\nClient,Stage,Private\n",
    ],
)
def test_the_column_names_are_found_and_hide_what_is_private(above):
    (source,) = sources_in(above + "Orlen Bakery,Broke,yes\nOrlen Bakery,Won,no\n", PATH)
    assert source.text == "Client: Orlen Bakery; Stage: Won; Private: no"


def test_a_row_with_unquoted_commas_is_not_the_header():
    (source,) = sources_in("Who,How,Why\nOrlen Bakery,Won,ok\nKite,Lead,big, slow, risky\n", PATH)
    assert source.text == "Who: Orlen Bakery; How: Won; Why: ok"


@pytest.mark.parametrize("name", ["Søren Åberg", "Muñoz", "Hélène"])
@pytest.mark.parametrize("rows", [0, 1, 3, 30])
def test_one_name_is_enough_to_read_a_windows_export(name, rows):
    text = "Client,Contact\r\n" + "Kestrel Insurance,Ann Roy\r\n" * rows + f"Orlen Bakery,{name}"
    assert sources_in(text.encode("cp1252"), PATH)[0].cell("contact") == name


@pytest.mark.parametrize(
    ("own", "other", "read"),
    [
        ("03/02/2026", "14/03/2026", "2026-02-03"),
        ("03/02/26 09:30", "03/14/26 10:00", "2026-03-02 09:30"),
        ("46056", "46060", "2026-02-03"),
        ("03/02/2026", "04/02/2026", "03/02/2026"),
    ],
)
def test_a_date_is_read_by_its_column_or_reported(own, other, read):
    shelf = beside_client(f"Client,Date,Fee\nOrlen Bakery,{own},46056\nKite,{other},1\n", PATH)
    assert dict(shelf.sources()[0].cells) == {
        "Client": "Orlen Bakery",
        "Date": read,
        "Fee": "46056",
    }
    assert bool(shelf.notice(PATH)) == (own == read)


DEALS = "Record ID,Client,Stage,Value\n1,Orlen Bakery,Lead,{}\n2,Orlen Bakery,Won,5\n"


@pytest.mark.parametrize("newer", ["deals-2031-03-04.csv", "Export 4 March 2031.csv"])
def test_of_two_exports_the_newer_holds_and_only_its_changes_are_news(make_world, newer):
    world = make_world({CLIENT: "Bakers.\n", "deals-2031-02-01.csv": DEALS.format(100)})
    world.run()
    world.write(newer, DEALS.format(100))
    assert world.run().calls == []
    world.write(newer, DEALS.format(90))
    assert world.run().calls[:1] == [CLIENT]
    assert [s.cell("value") for s in world.vault.sources(CLIENT) if s.cells] == ["90", "5"]
    world.delete("deals-2031-02-01.csv")
    world.rename(newer, "crm.csv")
    assert world.run().calls == []


def test_only_a_new_row_is_read_again(make_world):
    world = make_world({CLIENT: "Bakers.\n", PATH: DEALS.format(100)})
    world.run()
    world.edit(PATH, "1,Orlen", "3,Orlen Bakery,Lost,7\n1,Orlen")
    with patch.object(withholding, "masked_row", wraps=withholding.masked_row) as read:
        world.vault.look([PATH])
    assert read.call_count == 1
    assert [(s.line, s.cell("value")) for s in world.vault.sources(CLIENT) if s.cells] == [
        (2, "7"),
        (3, "100"),
        (4, "5"),
    ]


@pytest.mark.parametrize("names", [("invoices", "tickets"), ("Invoices 2030", "Invoices 2031")])
def test_other_tables_may_number_their_rows_alike(names):
    files = {f"{name}.csv": f"id,client,what\n1,Orlen Bakery,{name}\n" for name in names}
    assert len(Shelf({CLIENT: "", **files}).sources()) == 2


def test_exports_of_one_name_with_other_columns_are_other_tables():
    files = {f"{what}/export.csv": f"id,client,{what}\n1,Orlen Bakery,x\n" for what in "ab"}
    assert len(Shelf({CLIENT: "", **files}).sources()) == 2


def test_rows_that_missed_a_new_name_are_read_again(make_world):
    namesake = "Archive/Clients/Orlen Bakery.md"
    world = make_world({CLIENT: "Bakers.\n", PATH: "id,client\n1,Orlen Bakery\n"})
    world.run()
    world.append(PATH, "2,Orlen Bakery\n")  # and its event comes late
    world.write(namesake, "Other bakers.\n")
    world.vault.look([namesake])
    world.vault.look([PATH])
    assert [source.line for source in world.vault.sources(namesake) if source.cells] == [2, 3]
