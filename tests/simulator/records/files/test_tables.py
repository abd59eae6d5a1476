import zipfile
from datetime import date

import pytest
import xlsxwriter

from simulator.league.errors import UserError
from simulator.records.files import cells, grids, reading
from simulator.records.files.header import PLAYER, Column
from simulator.records.files.problems import InputWarning
from simulator.records.files.spreadsheets import write_table
from simulator.records.files.tables import read_table

pytestmark = pytest.mark.filterwarnings("error::simulator.records.files.problems.InputWarning")

COLUMNS = [PLAYER, Column("price_lakh", cells.money, required=True), Column("dob", cells.day)]
CLEAN = "name,price_lakh,dob\nJosé Núñez,250,1998-04-23\nMS Dhoni,75,\n"
EXPECTED = [
    {"name": "José Núñez", "price_lakh": 250, "dob": date(1998, 4, 23)},
    {"name": "MS Dhoni", "price_lakh": 75, "dob": None},
]


@pytest.fixture
def read(tmp_path):
    def saved(content, columns=COLUMNS, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, columns, **options)

    return saved


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace("\n", ",\r"),
        f"Our list, December\n\n{CLEAN}\n,,\nTotal,325,\n",
        "name,price,dob\n,(Rs crore),\nJosé Núñez,2.5,1998-04-23\nMS Dhoni,0.75,\n",
        "sep=;\nPLAYER;Price (Cr);DOB\nJosé Núñez;2,5;23.04.1998\nMS Dhoni;0,75;#N/A\n",
        'First Name,Surname,"Price Rs\nLakh",dob\nJosé,Núñez,250.0,4/23/1998\n MS ,Dhoni\u00a0,75,-\n',
        'name,price,dob\nJosé Núñez,"₹2,50,00,000",23 Apr 1998\nname,price,dob\nMS Dhoni,75L,NA\n',
        "name,price,dob\nJosé Núñez,Rs. 2.5 Crore,35908\nMS Dhoni,7500000\n",
    ],
)
def test_a_table_as_people_save_it_reads_as_a_clean_one(read, content):
    assert read(content) == EXPECTED


def test_damaged_characters_are_reported_and_binary_files_refused(read):
    with pytest.warns(InputWarning, match="damaged characters"):
        assert read(CLEAN.encode().replace(b"Dhoni", b"Dh\x81ni"))[1]["name"] == "MS Dh\ufffdni"
    with pytest.raises(UserError, match="is not text"):
        read(b"\x89PNG\r\n\x1a\n\0\0")


def test_a_workbook_is_read_from_the_sheet_that_has_the_table(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx", {"default_date_format": "d/m/yy"}) as book:
        book.add_worksheet("About").write(0, 0, "Prepared in December")
        sheet = book.add_worksheet("Players")
        rows = [["Name", "Price (cr)", "DOB"], ["José Núñez", 2.5, date(1998, 4, 23)], ["MS Dhoni", 0.7500000000000001]]
        for number, row in enumerate(rows):
            sheet.write_row(number + 2, 1, row)
    table = read_table(tmp_path / "list.xlsx", COLUMNS)
    assert table == EXPECTED
    assert table[0].where.endswith("list.xlsx, row 4")


def test_a_cell_merged_down_counts_for_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "list.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Name", "A", "B"])
        sheet.write("B1", "Price")
        sheet.merge_range("B2:B3", "2 cr")
    assert [row["price_lakh"] for row in read_table(tmp_path / "list.xlsx", COLUMNS)] == [200, 200]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,Price\nA,2\n", "row 2: '2' under 'Price' could be lakh or crore"),
        ("name,price_lakh,dob\nA,20,03/04/1998\n", "day or the month first"),
        ("name,price_lakh,dob\nA,20,April 1998\n", "is not a date"),
        ("name,price_lakh\nA,2.5\n", "whole number of lakh"),
        ("name,price_lakh\nA,20000000\n", "if it is in rupees"),
        ("name,price_lakh\nA,-20\n", "not between 0"),
        ("name,price\nA,₹2,00,00,000\n", "5 cells under a header of 2"),
        ("name,price_lakh,Price (cr)\nA,20,3\n", "mean the same"),
        ("name,cost\nA,20\n", "no column for price_lakh"),
        ("name,price_lakh\nA,#N/A\n", "needs a value"),
        ("", "is empty"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_named(read, content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


def test_every_bad_cell_is_listed_by_row(read):
    with pytest.raises(UserError, match=r"(?s)3 problems.*row 2.*row 4.*row 4"):
        read("name,price_lakh,dob\nA,lots,\n\n,20,soon\n")


def test_a_thousands_separator_is_told_from_a_decimal_mark_by_the_column(read):
    columns = [PLAYER, Column("runs", cells.number)]
    assert [row["runs"] for row in read("name;runs\nA;1.250\nB;7,5\n", columns)] == [1250, 7.5]
    assert [row["runs"] for row in read("name;runs\nA;1.250\nB;7.5\n", columns)] == [1.25, 7.5]
    with pytest.raises(UserError, match=r"could be 1\.250 or 1250"):
        read("name;runs\nA;1.250\n", columns)


def test_unknown_columns_and_footnotes_are_reported(read):
    with pytest.warns(InputWarning, match="not used: 'brith'. Columns that could be given: dob"):
        read("name,price_lakh,brith\nA,20,1998-04-23\n")
    with pytest.warns(InputWarning, match="note below the table"):
        assert read(f"{CLEAN}\nSource: our scouts\n") == EXPECTED


def test_input_past_a_limit_is_refused(read, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="limit of 1 rows"):
        read(CLEAN, max_rows=1)
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "name")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(UserError, match="reaches XFD1048576"):
        read_table(tmp_path / "far.xlsx", COLUMNS)
    monkeypatch.setattr(grids, "MAX_UNZIPPED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 1001)
    with pytest.raises(UserError, match="unzips to more"):
        read_table(tmp_path / "packed.xlsx", COLUMNS)
    monkeypatch.setattr(reading, "MAX_BYTES", 10)
    with pytest.raises(UserError, match="larger than the limit"):
        read(CLEAN)


def test_written_text_is_no_formula_and_reads_back(tmp_path):
    rows = [{"name": "=1+1", "price_lakh": 20, "dob": None}, *EXPECTED]
    write_table(tmp_path / "out.csv", rows)
    assert "\n'=1+1," in (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert read_table(tmp_path / "out.csv", COLUMNS) == rows


def test_a_yes_or_no_may_have_been_saved_as_any_number(read):
    rows = read("name,won\nA,1E+00\nB,0.00\nC,1.0\n", [PLAYER, Column("won", cells.flag)])
    assert [row["won"] for row in rows] == [True, False, True]
