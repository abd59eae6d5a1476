import zipfile
from datetime import date

import pytest
import xlsxwriter

from simulator.league.errors import UserError
from simulator.records.files import cells, reading
from simulator.records.files.header import PLAYER, Column
from simulator.records.files.problems import InputWarning, Problems, ReadingNote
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
    monkeypatch.setattr("simulator.records.files.workbook.MAX_UNZIPPED_BYTES", 1000)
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


NOTED = [*COLUMNS, Column("notes")]


@pytest.mark.parametrize(
    "rows",
    [
        'A,16cr,"must have\nB,25cr,captain\nC,0,never\n',
        'A,16cr,"must have\nB,25cr,"captain"\nC,0,never\n',
        'A,16cr,"must have\nB,25cr,"captain\nC,0,never\n',
        'A,16cr,"must have\nB,25cr\nC,0,6 ft 2"\n',
        'A,16cr,"must have\n"B",25cr,captain\n',
        '"A,16cr,must have\nB",25cr,captain\n',
        'A,"16cr,must have',
    ],
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_quote_left_open_is_refused_at_its_row(read, rows, delimiter):
    with pytest.raises(UserError, match="row 3: a quotation mark opens here"):
        read(f'name,price,notes\nZ,1cr,"two\nlines"\n{rows}'.replace(",", delimiter), NOTED)


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ('"opens\nkeeps, bats, leads"', "opens keeps, bats, leads"),
        ('"scores\n45,67,12"', "scores 45,67,12"),
        ('"last two\r\nMI, 45, 67"', "last two MI, 45, 67"),
        ('"called ""Sky"",\nby all"', 'called "Sky", by all'),
        ('6 ft 2" tall', '6 ft 2" tall'),
        ('"Sky" to all', "Sky to all"),
    ],
)
def test_cells_of_several_lines_and_stray_quotes_are_read(read, typed, note):
    rows = read(f'name,price,notes\nA,16cr,{typed}\nB,25cr,"loses nothing\n', NOTED)
    assert [row["notes"] for row in rows] == [note, "loses nothing"]


def workbook(path, result, edits=(), formula_at="B3"):
    """XlsxWriter's workbook, with `edits` to its XML that make it as another program would save it."""
    with xlsxwriter.Workbook(draft := path.with_name("draft.xlsx")) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["name", "price_lakh", "working"], ["A", 200], ["B", 75]]):
            sheet.write_row(number, 0, row)
        sheet.write_formula(formula_at, "=B2-200", None, result)
    with zipfile.ZipFile(draft) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for before, after in edits:
                content = content.replace(before, after)
            new.writestr(name, content)
    return path


SAVED = (b' fullCalcOnLoad="1"', b"")
NO_RESULT = (b"</f><v>0</v>", b"</f><v />")


@pytest.mark.parametrize("edits", [[], [NO_RESULT], [NO_RESULT, SAVED]])
def test_a_formula_that_was_never_calculated_is_refused(tmp_path, edits):
    with pytest.raises(UserError, match=r"row 3: cell B3 under 'price_lakh' .* never calculated\. Open the workbook"):
        read_table(workbook(tmp_path / "bids.xlsx", 0, edits), COLUMNS)


@pytest.mark.parametrize(
    ("result", "edits", "at", "lakh"), [(0, [SAVED], "B3", 0), (30, [], "B3", 30), (0, [], "C3", 75)]
)
def test_a_formula_with_a_result_or_in_an_unused_column_is_no_obstacle(tmp_path, result, edits, at, lakh):
    rows = read_table(workbook(tmp_path / "bids.xlsx", result, edits, at), COLUMNS, ignore=["working"])
    assert [row["price_lakh"] for row in rows] == [200, lakh]


BASE = [PLAYER, Column("base_lakh", cells.money_from(10), required=True)]


def priced(heading, amounts):
    return f"name,{heading}\n" + "".join(f'P{number},"{amount}"\n' for number, amount in enumerate(amounts.split()))


@pytest.mark.parametrize(
    ("heading", "amounts"),
    [
        ("Base", "0.30 2.00"),
        ("Base", "0,3 2"),
        ("Base", "30 200"),
        ("Base", "3000000 20000000"),
        ("Base (Rs)", "3000000 2cr"),
        ("Base Rs Lakh", "₹30 ₹200"),
        ("BaseInCr", "₹0.3 ₹2,00,00,000"),
    ],
)
def test_the_unit_of_a_column_is_settled_as_a_whole(read, heading, amounts):
    assert [row["base_lakh"] for row in read(priced(heading, amounts), BASE)] == [30, 200]


def test_small_fees_in_a_column_that_reaches_200_are_lakh(read):
    assert [row["price_lakh"] for row in read(priced("Price", "1800 30"))] == [1800, 30]


@pytest.mark.parametrize(
    ("heading", "amounts", "cause"),
    [
        ("Base", "₹500 ₹50,000", "in rupees and under one lakh"),
        ("Base (₹)", "500 500", "in rupees and under one lakh"),
        ("Base INR", "50000", "in rupees and under one lakh"),
        ("Base", "50000 100000", "row 2: '50000' .* in rupees and under one lakh"),
        ("Base", "200 2 75", "row 3: '2' under 'Base' is probably in crore"),
        ("Base", "1 2", 'could be lakh or crore.*put "Base" = "base in crore" in .*table.columns.toml'),
    ],
)
def test_an_amount_whose_unit_is_in_doubt_is_refused(read, heading, amounts, cause):
    with pytest.raises(UserError, match=cause):
        read(priced(heading, amounts), BASE)


def test_one_cause_is_reported_once_with_its_rows(read):
    with pytest.raises(UserError) as refusal:
        read(priced("Base", "1 2 " * 150 + "30L 3"), BASE)
    assert "\n" not in str(refusal.value)
    assert "row 2: '1' under 'Base'" in str(refusal.value)
    assert str(refusal.value).endswith("The same goes for rows 3-301, 303 ('2', '3').")


def test_any_readers_repeated_message_is_reported_once_for_each_file():
    problems = Problems()
    for where in ("a.csv, row 2", "b.csv, row 2", "a.csv, row 7"):
        problems.add(where, "Unknown team 'X'.")
    assert problems.found == [
        "a.csv, row 2: Unknown team 'X'. The same goes for row 7.",
        "b.csv, row 2: Unknown team 'X'.",
    ]


@pytest.mark.parametrize("heading", ["Player's Name", "Player’s name", "PlayersList", "PLAYER_NAME", "Players' Names"])
def test_a_heading_may_be_possessive_or_run_together(read, heading):
    assert read(f"{heading},PriceCr\nA,2\n") == [{"name": "A", "price_lakh": 200, "dob": None}]


def test_a_doubtful_heading_counts_only_if_its_cells_fit(read):
    columns = [PLAYER, Column("won", cells.flag, required=True, doubtful=("result", "category"))]
    table = read("Player,Result,Category\nA,12,yes\nB,14,no\n", columns, ignore=["result"])
    assert [row["won"] for row in table] == [True, False]
    assert table.headings == {"name": "Player", "won": "Category"}
    with pytest.raises(UserError, match="no column for won"):
        read("Player,Category\nA,Gold\n", columns)


def test_how_a_table_was_read_is_said_unless_its_headings_are_exact(read, recwarn):
    read(CLEAN)
    assert not recwarn
    read("Our list\nPlayer,Price\nA,0.75\nB,2\n")
    note = str(recwarn.pop(ReadingNote).message)
    assert note.endswith("table.csv: read 2 rows under the header in row 2: 'Player' as name, price in crore.")


def test_the_lines_that_a_missing_column_error_shows_fix_the_table(read, tmp_path):
    content = 'Our list\nNo,Opening,"The ""man"""\n1st,2 cr,Virat Kohli\n2nd,75L,MS Dhoni\n'
    with pytest.raises(UserError, match="row 2: no column for name, price_lakh") as refusal:
        read(content)
    (tmp_path / "table.columns.toml").write_text(str(refusal.value).partition("\n")[2])
    rows = read(content, ignore=["no"])
    assert [(row["name"], row["price_lakh"]) for row in rows] == [("Virat Kohli", 200), ("MS Dhoni", 75)]


def test_a_columns_file_overrides_headings_and_units(read, tmp_path):
    (tmp_path / "table.columns.toml").write_text(
        'Name = "ignore"\nA = "first name"\nb = "surname"\n"Fee (lakh)" = "price_lakh in crore"\n"column 5" = "dob"\n'
    )
    rows = read("Name,A,B,Fee (lakh),\nx,José,Núñez,2.5,1998-04-23\ny,MS,Dhoni,75L,\n")
    assert rows == EXPECTED


def test_a_column_stated_for_another_reading_is_not_taken_for_an_alias(read, tmp_path):
    (tmp_path / "table.columns.toml").write_text('Sold = "price in crore"\n')
    columns = [PLAYER, Column("base_lakh", cells.money, ("price", "reserve"))]
    assert read("name,Reserve,Sold\nA,200,21\n", columns, ignore=["price_lakh"])[0]["base_lakh"] == 200
    assert read("name,Reserve,Sold\nA,200,21\n", ignore=None)[0]["price_lakh"] == 2100


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('Fe = "price"', "Unknown heading of table.csv 'Fe'. Nearest first: Fee"),
        ('Fee = "prise"', "'Fee': Unknown column 'prise'. Nearest first: price"),
        ('Fee = "price in dollars"', "Unknown unit 'dollars'"),
        ('Who = "name in crore"', "name is not money"),
        ('Who = "name"\nFee = "player"', "'Who' is already name"),
        ('Fee = "price"\n"column 2" = "ignore"', "'Fee' has two lines"),
        ("Fee = 3", "should be given the name of a column"),
        ("Fee = price", "not valid TOML.*Each line is like"),
    ],
)
def test_a_mistake_in_a_columns_file_is_named(read, tmp_path, lines, cause):
    (tmp_path / "table.columns.toml").write_text(lines)
    with pytest.raises(UserError, match=f"table.columns.toml.*{cause}"):
        read("Who,Fee\nA,2\n")


def test_a_misnamed_columns_file_is_not_passed_over(read, tmp_path):
    (tmp_path / "table.csv.columns.toml").write_text("")
    with pytest.raises(UserError, match=r"only under the name table\.columns\.toml"):
        read(CLEAN)


def test_cells_that_carry_their_own_labels_are_named_as_the_cause(read):
    with pytest.raises(UserError, match=r"row 2: the table has no header.*'Name: MS Dhoni'") as error:
        read("Supply\nName: MS Dhoni|Price: 75L\nName: Jos Buttler|Price: 200L\n")
    assert "columns.toml" not in str(error.value)


def test_a_heading_with_a_colon_in_it_is_still_offered_for_a_missing_column(read):
    with pytest.raises(UserError, match='"Lot: who" = "name"'):
        read("Lot: who,price_lakh\nMS Dhoni,75\n")


@pytest.mark.parametrize("units", [",(Rs crore),", ",cr,dd/mm/yyyy", "text,₹ cr,(date)", "Units,in crore,years"])
def test_a_row_of_units_under_the_header_is_read_as_part_of_it(read, units):
    assert read(f"Name,Price,DOB\n{units}\nJosé Núñez,2.5,1998-04-23\nMS Dhoni,0.75,\n") == EXPECTED


def test_a_nameless_row_under_the_header_is_said_to_be_perhaps_of_units(read):
    with pytest.raises(UserError, match=r"row 2: Name is empty, but needs a value\. If this row holds units or notes"):
        read("Name,Price,DOB\n,as agreed,from his passport\nMS Dhoni,75L,\n")
