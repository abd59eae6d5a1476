"""Edits reach the files that the commands read, and leave everything else in them as it was."""

import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
import xlsxwriter

from scenarios.web.editing.edits import Edit, Outdated, apply_edit
from scenarios.web.uploads import keep_upload, use_as_scouting
from scenarios.web.workspace import Workspace
from simulator.league.errors import UserError
from simulator.squad.brief import read_brief
from simulator.valuation.scouting import read_scouting

pytestmark = pytest.mark.filterwarnings("ignore::simulator.records.files.problems.InputWarning")


@pytest.fixture
def csk(tmp_path):
    return lambda: Workspace(tmp_path).team_files("2025", "CSK")


def key(files, name):
    return files.auction.players[files.opened.roster.find(name)].key


def edit(files, what, value="", player=None):
    apply_edit(files, Edit(files.revision, what, value, key(files, player) if player else ""))


def report(files, name):
    return next(r for r in read_scouting(files.scouting, files.auction) if r.player == key(files, name))


def test_a_brief_keeps_its_comments_spellings_and_line_ends(csk):
    files = csk()
    written = (
        '# Agreed on Monday\nlock = [\n  "conway",  # opens\n  "Buttler",\n]\nexclude = "shaw"\n\n'
        '[price_caps]\n# The owner says so\npant = "20 cr"\n\n[side]\nspinner = 2  # Chepauk\n'
    )
    files.brief.write_bytes(written.replace("\n", "\r\n").encode())
    edit(files, "exclude", "yes", "Jos Buttler")
    edit(files, "price_caps", "18.00 cr", "Rishabh Pant")
    edit(files, "win_price", "80 cr")
    assert files.brief.read_bytes().decode().replace("\r\n", "|") == (
        '# Agreed on Monday|lock = [|  "conway",  # opens|]|exclude = ["shaw", "Jos Buttler"]|win_price = "80 cr"||'
        '[price_caps]|# The owner says so|pant = "18.00 cr"||[side]|spinner = 2  # Chepauk|'
    )


def test_groups_are_added_to_one_written_without_its_outer_brackets_and_removed(csk):
    files = csk()
    files.brief.write_text('at_most_one = ["Buttler", "Pant"]\n')
    find = files.opened.roster.find
    edit(files, "at_most_one", key(files, "Arshdeep"), "Noor Ahmad")
    groups = ((find("Buttler"), find("Pant")), (find("Noor Ahmad"), find("Arshdeep")))
    assert read_brief(files.brief, files.auction).at_most_one == groups
    edit(files, "allow_together", f"{key(files, 'Pant')}\t{key(files, 'Buttler')}")
    assert read_brief(files.brief, files.auction).at_most_one == groups[1:]


@pytest.mark.parametrize("auction", ["2018", "2022", "2025", "2027", "wpl-2026"])
def test_the_name_that_is_written_finds_that_player_and_no_namesake(tmp_path, auction):
    opened = Workspace(tmp_path).open(auction)
    assert list(map(opened.roster.find, opened.written_names)) == list(range(len(opened.auction.players)))


@pytest.mark.parametrize(("encoding", "d"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_a_csv_file_changes_only_in_the_edited_row_and_its_header(csk, encoding, d):
    files = csk()
    rows = ["Our board", "Player|Scout|Grade", '"Pant"|José|B', 'arshdeep| "Ann\r\nLee"|A']
    files.scouting.write_bytes("\r\n".join(rows).replace("|", d).encode(encoding))
    edit(files, "grade", "A", "Rishabh Pant")
    edit(files, "notes", "=1+1", "Devon Conway")
    rows = [rows[0], "Player|Scout|Grade|Notes", "Pant|José|A", rows[3], "Devon Conway|||'=1+1", ""]
    assert files.scouting.read_bytes() == "\r\n".join(rows).replace("|", d).encode(encoding)
    assert (report(files, "Pant").grade, report(files, "Conway").notes) == ("A", "=1+1")


def test_a_grade_takes_the_place_of_an_impact_that_would_overrule_it(csk):
    edit(files := csk(), "impact", "95", "Conway")
    edit(files, "grade", "C", "Conway")
    assert (report(files, "Conway").impact, report(files, "Conway").grade) == (None, "C")


def test_a_new_row_fills_a_first_name_and_a_surname(csk):
    (files := csk()).scouting.write_text("First name,Surname,Comments\nRishabh,Pant,Captain\n")
    edit(files, "notes", "Opens", "Quinton de Kock")
    assert files.scouting.read_text().splitlines()[1:] == ["Rishabh,Pant,Captain", "Quinton,De Kock,Opens"]


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "csk-2025-scouting.xlsx") as book:
        book.add_worksheet("Cover").write("A1", "Private")
        sheet = book.add_worksheet("Views")
        sheet.write_row("A2", ["Player", "Impact", "Scout"], book.add_format({"bold": True}))
        sheet.write_row("A3", ["Rishabh Pant", None, "Ann"])
        sheet.write_formula("B3", "=40*2", None, 80)
        sheet.write_row("A4", ["Jos Buttler", 60, "Lee"])
        sheet.write_comment("A4", "Seen at Lord's")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Views!$B$3:$B$4"})
        sheet.insert_chart("H2", chart)
    return path


def test_a_workbook_keeps_its_formulas_their_results_and_all_its_other_parts(csk, workbook):
    def parts():
        with zipfile.ZipFile(workbook) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    before, files = parts(), csk()
    edit(files, "impact", "70", "Buttler")
    edit(files, "notes", "=SUM(A1) & <b>", "Conway")
    sheet = openpyxl.load_workbook(workbook)["Views"]
    assert list(sheet.iter_rows(min_row=2, values_only=True)) == [
        ("Player", "Impact", "Scout", "Notes"),
        ("Rishabh Pant", "=40*2", "Ann", None),
        ("Jos Buttler", 70, "Lee", None),
        ("Devon Conway", None, None, "=SUM(A1) & <b>"),
    ]
    assert (sheet["D5"].data_type, sheet["A2"].font.b, sheet["A4"].comment.text) == ("s", True, "Seen at Lord's")
    assert report(files, "Pant").impact == 80
    assert {name for name in before if parts()[name] != before[name]} == {"xl/workbook.xml", "xl/worksheets/sheet2.xml"}


@pytest.mark.parametrize(
    ("what", "value", "player", "cause"),
    [
        ("impact", "50", "Pant", "B3 holds a formula"),
        ("impact", "9000", "Buttler", "impact is 9000"),
        ("price_lakh", "5 cr", "Dhoni", "held by CSK"),
        ("price_caps", "lots", "Pant", "Cannot read 'lots' as money"),
        ("strategy", "evil.py", "Pant", "cannot edit"),
    ],
)
def test_a_refused_edit_names_the_cause_and_changes_nothing(csk, workbook, what, value, player, cause):
    before = (files := csk()).revision
    with pytest.raises(UserError, match=cause):
        edit(files, what, value, player)
    assert files.revision == before


def test_a_grade_that_would_be_read_as_a_tier_is_refused(csk):
    (files := csk()).scouting.write_text("Player,Grade\nPant,A+\nButtler,A-\nArshdeep,B+\n")
    with pytest.raises(UserError, match="Give an impact instead"):
        edit(files, "grade", "B", "Conway")


def test_of_many_edits_from_one_revision_exactly_one_is_made(csk):
    files = csk()
    edits = [Edit(files.revision, "lock", "yes", lot.player.key) for lot in files.auction.lots[:6]]
    with ThreadPoolExecutor(6) as pool:
        failures = [future.exception() for future in [pool.submit(apply_edit, files, one) for one in edits]]
    assert sum(isinstance(failure, Outdated) for failure in failures) == 5
    assert read_brief(files.brief, files.auction).lock == (failures.index(None),)


def test_a_file_that_an_editor_changed_or_broke_is_not_written_over(csk):
    seen = (files := csk()).revision
    files.brief.write_text("lock = [")
    with pytest.raises(Outdated):
        apply_edit(files, Edit(seen, "win_price", "80 cr"))
    with pytest.raises(UserError, match="not valid TOML"):
        edit(files, "win_price", "80 cr")
    assert files.brief.read_text() == "lock = ["


def test_named_files_belong_to_the_named_team_alone(tmp_path):
    workspace = Workspace(tmp_path, "2025", "chennai", brief=tmp_path / "ours.toml")
    briefs = [workspace.team_files(*seat).brief.name for seat in (("2025", "CSK"), ("2025", "MI"), ("2026", "CSK"))]
    assert briefs == ["ours.toml", "mi-2025-brief.toml", "csk-2026-brief.toml"]


def load(files, text, keep_edits=True):
    use_as_scouting(files, keep_upload(files.folder, "scouts.csv", text.encode()), files.revision, keep_edits)


def test_edits_outlast_each_new_upload_and_what_the_scouts_have_changed_does_not(csk):
    files = csk()
    load(files, "Player,Impact,Misses\nKL Rahul,90,\nJofra Archer,,4\nNoor Ahmad,50,2\n")
    edit(files, "grade", "C", "KL Rahul")
    edit(files, "matches_missed", "", "Noor Ahmad")
    edit(files, "notes", "Opens", "Devon Conway")
    edit(files, "price_lakh", "3.50 cr", "Priyansh Arya")
    for _ in range(2):
        load(files, "Player,Impact,Misses\nKL Rahul,95,\nNoor Ahmad,60,2\n")
        assert files.scouting.read_text().splitlines() == [
            "Player,Impact,Misses,Grade,Notes,Expected price",
            "KL Rahul,,,C",
            "Noor Ahmad,60,",
            "Devon Conway,,,,Opens,",
            "Priyansh Arya,,,,,3.50 cr",
        ]
    load(files, alone := "Player,Impact\nKL Rahul,95\n", keep_edits=False)
    assert files.scouting.read_text() == alone
