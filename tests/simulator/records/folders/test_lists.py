"""Lists as people make them: with things left out, held players among the lots, and slips."""

import warnings

import pandas as pd
import pytest

from scenarios.studies.auctions import auctions
from simulator.league.errors import UserError
from simulator.league.players import Role
from simulator.league.results import Sale
from simulator.records.auctions import open_auction, open_folder, open_results
from simulator.records.files.problems import InputWarning
from simulator.records.matches.record import whole_record
from simulator.records.names.countries import country_name, is_country
from simulator.records.roster import find_player

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def folder(tmp_path):
    def write(lots, squads=None, rules="squad_min = 0", top="date = 2026-07-01"):
        (tmp_path / "auction.toml").write_text(f"{top}\n[rules]\n{rules}\n", encoding="utf-8")
        (tmp_path / "teams.csv").write_text("Team,Purse,RTM cards\nCSK,40cr,1\nMI,40cr,1\n", encoding="utf-8")
        (tmp_path / "lots.csv").write_text(lots, encoding="utf-8")
        if squads:
            (tmp_path / "squads.csv").write_text(squads, encoding="utf-8")
        return tmp_path

    return write


def listed(path):
    return {lot.player.name: lot for lot in open_folder(path).auction.lots}


def test_with_no_country_column_overseas_comes_from_earlier_auctions_and_matches(folder):
    # Babar Azam is on no shipped list.
    lots = listed(
        folder("Name,Role,Base\nTravis Head,bat,2cr\nShubman Gill,bat,2cr\nBabar Azam,bat,2cr\nZed Qux,bat,2cr")
    )
    assert {name: (lot.player.country, lot.player.overseas) for name, lot in lots.items()} == {
        "Travis Head": ("Australia", True),
        "Shubman Gill": ("India", False),
        "Babar Azam": ("Pakistan", True),
        "Zed Qux": (None, False),
    }
    assert all("overseas" in lot.inferred for lot in lots.values())


def test_overseas_is_judged_against_the_folders_own_home(folder):
    lots = listed(folder("Name\nTravis Head\nShubman Gill", top='date = 2026-07-01\nhome_country = "AUS"'))
    assert [name for name, lot in lots.items() if lot.player.overseas] == ["Shubman Gill"]


def test_a_squad_is_not_refused_for_players_who_are_only_inferred_to_be_overseas(folder):
    path = folder("Name\nShubman Gill", "Team,Name\nMI,Travis Head\nMI,Jos Buttler", "squad_min = 0\noverseas_max = 1")
    with pytest.warns(InputWarning, match="overseas_max is taken as 2"):
        assert open_folder(path).auction.overseas_held_by["MI"] == 2


def test_words_and_codes_for_home_and_abroad_are_understood(folder):
    home, abroad = (
        ["IN", "IND", "Indian", "Domestic"],
        ["Overseas", "Foreign", "SA", "NED", "Papua New Guinea", "Wales"],
    )
    lots = listed(folder("Name,Role,Base,Nationality\n" + "".join(f"P {c},bat,1cr,{c}\n" for c in home + abroad)))
    assert {name[2:] for name, lot in lots.items() if lot.player.overseas} == set(abroad)
    assert [lots[f"P {c}"].player.country for c in ("Domestic", "Foreign", "SA")] == ["India", None, "South Africa"]


def test_every_nation_on_a_scorecard_is_a_known_country():
    rows = whole_record("male").appearances
    teams = set(rows["team"][rows["international"]])
    assert {team for team in teams if not is_country(country_name(team))} == {"ICC World XI"}


@pytest.mark.parametrize(
    ("lots", "squads", "cause"),
    [
        ("Name,Country\nKuldeep Yadav,Indai", None, "row 2: Unknown country 'Indai'. Nearest: India"),
        ("Name,DOB\nAnil Rao,13/04/2031", None, "row 2: Anil Rao's birth date, 2031-04-13, is not before"),
        ("Name,Role,Base\nMS Dhoni (wk),wk,2cr", "Team,Name\nCSK,MS Dhoni", "every listed player is also in a squad"),
        ('Name,Role,Base\n"Kohli, Virat",bat,2cr', "Team,Name\nMI,Virat Kohli", "every listed player is also"),
        ("Name,Team\nMS Dhoni,CSK\nRohit Sharma,MI", None, "rows 2-3: nobody is for sale"),
    ],
)
def test_what_cannot_be_right_is_refused_with_its_row(folder, lots, squads, cause):
    with pytest.raises(UserError, match=cause):
        open_folder(folder(lots, squads))


def test_a_missing_role_comes_from_an_earlier_list_or_from_matches_and_is_marked(folder):
    names = "Jasprit Bumrah,\nKamran Akmal,\nHaris Rauf,\nBabar Azam,Unknown\nZed Qux,\nVirat Kohli,Bowler"
    lots = listed(folder(f"Name,Role\n{names}"))
    assert {name: (lot.player.role, "role" in lot.inferred) for name, lot in lots.items()} == {
        "Jasprit Bumrah": (Role.BOWLER, True),
        "Kamran Akmal": (Role.KEEPER, True),
        "Haris Rauf": (Role.BOWLER, True),
        "Babar Azam": (Role.BATTER, True),
        "Zed Qux": (Role.ALLROUNDER, True),
        "Virat Kohli": (Role.BOWLER, False),
    }


def test_nothing_is_inferred_from_after_the_auction(folder):
    player = listed(folder("Name\nHaris Rauf", top="date = 2016-02-06"))["Haris Rauf"].player
    assert (player.role, player.country, player.overseas) == (Role.ALLROUNDER, None, False)


def test_a_missing_base_price_is_one_in_use_and_is_marked(folder):
    lots = listed(folder("Name,Role,Base\nVirat Kohli,bat,\nZed Qux,bat,\nMS Dhoni,wk,1cr"))
    found = {name: (lot.base_price_lakh, "base_price_lakh" in lot.inferred) for name, lot in lots.items()}
    assert found == {"Virat Kohli": (200, True), "Zed Qux": (30, True), "MS Dhoni": (100, False)}


def test_retained_rows_join_their_squads_and_leave_the_results_in_line(folder):
    path = folder(
        "Name,Role,Base,Status,Team,Sold price\nMS Dhoni,wk,,Retained,CSK,4cr\nZed Qux,bat,30L,Sold,MI,50L\n"
        "Rohit Sharma,bat,Retained,,MI,\n"
    )
    auction = open_folder(path).auction
    assert [(held.team, held.player.name, held.fee_lakh) for held in auction.held] == [
        ("CSK", "MS Dhoni", 400),
        ("MI", "Rohit Sharma", 0),
    ]
    assert open_results(path).sales == (Sale("zed-qux", "MI", 50),)


def test_a_column_headed_price_is_the_base_price_unless_players_were_sold_at_it(folder):
    assert listed(folder("Name,Price\nZed Qux,5cr"))["Zed Qux"].base_price_lakh == 500
    path = folder("Name,Price,Team\nZed Qux,5cr,MI")
    assert listed(path)["Zed Qux"].base_price_lakh == 30
    assert open_results(path).sales == (Sale("zed-qux", "MI", 500),)


def test_titles_and_notes_among_the_names_are_not_players(folder):
    path = folder("Name,Role,Base\nSet 1: Keepers,,\nMS Dhoni,wk,2cr\n\nAll prices are provisional,,\n")
    assert list(listed(path)) == ["MS Dhoni"]


def test_a_city_as_previous_team_gives_the_right_to_match(folder):
    path = folder(
        "Name,Previous team\nMS Dhoni,Chennai\nJasprit Bumrah,Mumbai\nZed Qux,Mumbay",
        rules='squad_min = 0\nright_to_match = "match"',
    )
    with pytest.warns(InputWarning, match=r"row 4: the previous team \('Mumbay'\) is none of CSK, MI"):
        rights = {name: lot.rtm_team for name, lot in listed(path).items()}
    assert rights == {"MS Dhoni": "CSK", "Jasprit Bumrah": "MI", "Zed Qux": None}


def test_a_squads_team_may_be_headed_current_team_and_give_its_code(folder):
    path = folder("Name\nMS Dhoni", "Player,Current_Team\nJasprit Bumrah,Mumbai Indians (MI)")
    assert open_folder(path).auction.held_by == {"MI": 1}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"lots": "Name,Base (lakh)\nA,2\nB,200\nC,200\nD,75"}, "row 2: .* Was 2 cr meant, and not 2 lakh"),
        ({"lots": "Name,Base (cr)\nA,2\nB,2\nC,1\nD,75"}, "row 5: .* Was 75 lakh meant"),
        ({"lots": "Name,Base\nA,30L", "squads": "Name,Team,Price\nB,MI,18L"}, "lowest base price, 30 lakh.* 18 cr"),
        ({"lots": "Name,2026 Set\nA,BA1"}, "is headed '2026 Set', but the auction is for the 2027 season"),
        ({"lots": "Name,Country,Overseas\nA,Australia,0"}, "row 2: `overseas` disagrees with the country"),
        ({"lots": "Name\nA\nB\nC", "rules": "squad_min = 2"}, "cannot fill the minimum squads.* buy 4 .* 3 are listed"),
        (
            {"lots": "Name,Country\nA,AUS\nB,AUS\nC,AUS\nD,IND", "rules": "squad_min = 2\noverseas_max = 1"},
            "3 are overseas with room for 2",
        ),
    ],
)
def test_a_likely_mistake_is_reported(folder, changes, said):
    with pytest.warns(InputWarning, match=said):
        open_folder(folder(**changes))


def test_a_listed_player_who_may_be_held_is_asked_about_until_the_user_answers(folder):
    path = folder("Name,Country,Role,Base\nGlen Philip,NZ,bat,2cr", "Team,Name\nMI,Glenn Phillips")
    with pytest.warns(InputWarning, match="Glen Philip may be Glenn Phillips, whom MI holds"):
        open_auction(path)
    header, question = (path / "links.csv").read_text(encoding="utf-8").splitlines()
    (path / "links.csv").write_text(f"{header}\nyes{question}", encoding="utf-8")
    with pytest.raises(UserError, match="one of the two rows"):
        open_auction(path)
    (path / "links.csv").write_text(f"{header}\nno{question}", encoding="utf-8")
    with warnings.catch_warnings(action="error", category=InputWarning):
        assert len(open_auction(path).players) == 2


def test_checking_a_folder_says_once_how_each_table_was_read(folder):
    path = folder("Name,Role,Base price\nVirat Kohli,Batter,2 cr\n", "Player,Team,Price\nAxar Patel,MI,2 cr\n")
    with warnings.catch_warnings(record=True, action="always") as caught:
        auctions(path)
    read = [str(note.message).partition(": read ")[0] for note in caught if ": read " in str(note.message)]
    assert sorted(read) == [str(path / name) for name in ("lots.csv", "squads.csv", "teams.csv")]


def messages(path):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        answer = auctions(path).answer[0]
    return "\n".join([answer, *(str(each.message) for each in caught)])


def test_initials_and_an_indian_surname_alone_do_not_make_a_player_overseas(folder):
    path = folder("Name\nAniket Verma\nNaman Tiwari\nAradhya Shukla\nCooper Connolly", top="date = 2024-11-20")
    assert [p.name for p in open_auction(path).players if p.overseas] == ["Cooper Connolly"]
    said = messages(path)
    assert "no country is given or on record for Aniket Verma" in said
    assert "No problems found" not in said


@pytest.mark.parametrize(
    ("lots", "expected"),
    [
        ("Name,Base (cr)\nTravis Head,200\nJos Buttler,150", "Was 200 lakh meant"),
        ("Name,Base (lakh)\nTravis Head,2\nJos Buttler,1", "Was 2 cr meant"),
        ("IPL 2026 auction list\nName,Base\nTravis Head,2cr", "is headed 'IPL 2026 auction list'"),
        ("Year,Name,Base\n2025,Travis Head,2cr", "is headed 'Year: 2025'"),
        ("Name,Base Price 2024\nTravis Head,2cr", "is headed 'Base Price 2024'"),
        ("Name,Base\nVirat Kohli,2cr\nV Kohli,2cr", "V Kohli may be Virat Kohli, who is listed"),
        ("Name,DOB\nTravis Head,2025-03-01", "(2025-03-01) is not used"),
        ("Name,DOB\nTravis Head,1900-01-01", "(1900-01-01) is not used"),
        ("Name,Country\nTravis Head (ENG),Australia", "followed and not the tag"),
        ("Name,Base price ($)\nTravis Head,200000", "Money is read only in rupees"),
    ],
)
def test_a_likely_slip_is_reported(folder, lots, expected):
    said = messages(folder(lots))
    assert expected in said
    assert "No problems found" not in said


@pytest.mark.parametrize("title", ["IPL 2027", "Auction of 16 December 2026", "List as of 01/07/2026", "2026-27"])
def test_a_title_with_the_season_or_a_date_is_no_slip(folder, title):
    assert "No problems found" in messages(folder(f"{title}\nName,Base\nTravis Head,2cr"))


def test_a_sheet_named_for_another_year_is_reported(folder):
    path = folder("")
    (path / "lots.csv").unlink()
    pd.DataFrame({"Name": ["Travis Head"]}).to_excel(path / "lots.xlsx", sheet_name="IPL 2024", index=False)
    assert "is headed 'IPL 2024'" in messages(path)


def test_purses_in_the_wrong_unit_are_reported(folder):
    path = folder("Name,Base\nTravis Head,30L")
    (path / "teams.csv").write_text("Team,Purse (lakh)\nCSK,120\nMI,120\n", encoding="utf-8")
    assert "CSK, MI. Was 120 cr meant" in messages(path)


@pytest.mark.parametrize("lots", ["Travis Head,bat,2cr\nJos Buttler,wk,1cr", "Travis Head,India\nJos Buttler,India"])
def test_a_list_with_no_header_is_told_to_add_one(folder, lots):
    with pytest.raises(UserError, match="seems to have no header"):
        open_folder(folder(lots))


def test_a_column_of_dollars_is_not_offered_as_the_base_price(folder):
    assert '= "base_price"' not in messages(folder("Name,Base Price USD\nTravis Head,240000"))


def test_tags_say_who_is_held_and_where_a_player_is_from(folder):
    lots = "Name,Base\nMS Dhoni (Retained by CSK),4cr\nZed Qux (AUS),1cr\nYul Vox ✈,1cr\nAnil Wox (AR) (GT),1cr"
    auction = open_folder(folder(lots)).auction
    assert [(held.team, held.player.name, held.fee_lakh) for held in auction.held] == [("CSK", "MS Dhoni", 400)]
    found = [(lot.player.name, lot.player.country, lot.player.overseas) for lot in auction.lots]
    assert sorted(found) == [("Anil Wox", None, False), ("Yul Vox", None, True), ("Zed Qux", "Australia", True)]


@pytest.mark.parametrize("lots", ["Name\nRashid Khan (NEP)", "Name,Nat\nRashid Khan,Nepal"])
def test_a_namesake_from_another_country_does_not_take_the_record(folder, lots):
    shipped = open_auction("2025")
    afghan = shipped.players[find_player(shipped, "Rashid Khan (AFG)")]
    (player,) = open_auction(folder(lots)).players
    assert (player.country, player.cricsheet_id == afghan.cricsheet_id) == ("Nepal", False)
    with pytest.raises(UserError, match="Nobody of that name in this auction is from Nepal"):
        find_player(shipped, "Rashid Khan (NEP)")


def test_a_role_is_read_from_its_words(folder):
    roles = {
        Role.BOWLER: ["Leg spinner", "Medium pacer", "Slow left-arm orthodox", "Right-arm fast bowler"],
        Role.ALLROUNDER: ["Batting AR", "Spin bowling all-rounder"],
        Role.KEEPER: ["Wicket-keeper batter", "Opener/WK"],
        Role.BATTER: ["Top-order batter", "Left-hand bat"],
    }
    expected = {f"P {words}": role for role, spellings in roles.items() for words in spellings}
    lots = listed(folder("Name,Role,Country\n" + "".join(f"{name},{name[2:]},India\n" for name in expected)))
    assert {name: lot.player.role for name, lot in lots.items()} == expected


def test_a_status_before_the_auction_is_no_result(folder):
    path = folder("Name,Status,Overseas\nZed Qux,Available,✈️\nYul Vox,Capped,no")
    assert open_results(path) is None
    found = {name: (lot.player.overseas, lot.player.capped) for name, lot in listed(path).items()}
    assert found == {"Zed Qux": (True, False), "Yul Vox": (False, True)}


@pytest.mark.parametrize(
    ("heading", "cell"), [("Base Price 2027", "150"), ("Base (million)", "15"), ("Reserve (Rs '000)", "15000")]
)
def test_a_base_price_heading_may_have_a_year_or_another_unit(folder, heading, cell):
    assert listed(folder(f"Name,{heading}\nTravis Head,{cell}"))["Travis Head"].base_price_lakh == 150


def test_a_refused_base_price_is_not_said_to_be_guessed(folder):
    with warnings.catch_warnings(record=True) as caught, pytest.raises(UserError, match="is not money"):  # noqa: PT012
        warnings.simplefilter("always")
        open_folder(folder("Name,Base\nTravis Head,plenty\nJos Buttler,2cr"))
    assert not [each for each in caught if "guessed" in str(each.message)]


def test_a_player_who_is_listed_and_held_stays_in_his_squad(folder):
    path = folder("Name,Base\nMS Dhoni (wk),2cr\nTravis Head,2cr", "Team,Name\nCSK,MS Dhoni")
    with pytest.warns(InputWarning, match="is also in a squad"):
        assert list(listed(path)) == ["Travis Head"]


def test_a_table_of_bids_is_refused_as_one(folder):
    bids = "".join(f"{name},{lakh}L\n" for name in ("Travis Head", "Jos Buttler") for lakh in range(30, 40))
    with pytest.raises(UserError, match="has 20 rows for 2 names, as a table of bids"):
        open_folder(folder(f"Name,Last bid\n{bids}"))


def test_a_code_fence_round_a_pasted_list_is_no_player(folder):
    assert list(listed(folder("```csv\nName,Base\nTravis Head,2cr\n```\n"))) == ["Travis Head"]
