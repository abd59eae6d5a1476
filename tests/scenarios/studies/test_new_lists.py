"""`new --list` with the lists that people make and publish."""

import shutil

import pandas as pd
import pytest

from scenarios.studies.new import new
from simulator.league.errors import UserError
from simulator.league.players import Role
from simulator.records.auctions import open_auction, open_folder, shipped_names
from simulator.records.files.overwriting import declare_output, one_command
from simulator.records.files.problems import InputWarning

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def made(tmp_path):
    def make(text, **options):
        (tmp_path / "list.csv").write_text(text, encoding="utf-8")
        findings = new(tmp_path / "out", "2026", official_list=tmp_path / "list.csv", **options)
        return findings, open_folder(tmp_path / "out").auction

    return make


def test_a_list_of_names_alone_is_completed_and_marked(made):
    findings, auction = made("Player\nTravis Head\nJasprit Bumrah\nMS Dhoni (wk)\n")
    found = {lot.player.name: (lot.player.role, lot.player.overseas, lot.previous_team) for lot in auction.lots}
    assert found == {
        "Travis Head": (Role.BATTER, True, "SRH"),
        "Jasprit Bumrah": (Role.BOWLER, False, "MI"),
        "MS Dhoni": (Role.KEEPER, False, "CSK"),
    }
    assert auction.lot("jasprit-bumrah").base_price_lakh == 200
    assert all({"role", "overseas", "base_price_lakh"} <= set(lot.inferred) for lot in auction.lots)
    assert not found.keys() & {held.player.name for held in auction.held}
    assert "No problems found" in findings.answer[0]


@pytest.mark.parametrize(
    "text",
    [
        "Player,Type,Base_Price,Team\nVirat Kohli,Batter,Retained,RCB\nPrithvi Shaw,Batter,7500000,Unsold\n",
        "Players,Team,Type,Base,Sold\nVirat Kohli,RCB,BAT,-,21.00\nPrithvi Shaw,-,BAT,0.75,Unsold\n",
        "Set,Player's Name,Category,2026_Squad,Base L\nRetained,Virat Kohli,bat,RCB,2100\nA,Prithvi Shaw,bat,,75\n",
    ],
)
def test_a_retained_player_in_a_list_stays_held(made, text):
    with pytest.warns(InputWarning, match="row 2: not for sale .*Virat Kohli"):
        findings, auction = made(text)
    assert [(lot.player.name, lot.base_price_lakh) for lot in auction.lots] == [("Prithvi Shaw", 75)]
    assert "role" not in auction.lots[0].inferred
    kohli = auction.held_at(auction.index_of["virat-kohli"])
    assert (kohli.team, kohli.fee_lakh) == ("RCB", 2100)
    assert "No problems" not in findings.answer[0]


def test_a_list_of_another_year_is_reported(made):
    with pytest.warns(InputWarning, match="'2024 Set', '2025_Squad', but the auction is for the 2027 season"):
        findings, auction = made("2024 Set,PlayersList,2025_Squad,Base\nBA1,Harry Brook,SRH,2cr\n")
    summary, warning = findings.answer[0].splitlines()
    assert summary.endswith("Check this warning:")
    assert "'2024 Set', '2025_Squad', but the auction is for the 2027 season" in warning
    assert auction.lots[0].previous_team == "SRH"


def test_a_new_that_fails_after_writing_leaves_nothing_and_can_be_tried_again(made, tmp_path):
    # The retained newcomer is a 26th player, which is found only when the written folder is checked.
    with pytest.raises(UserError, match="squad_max is 25"):
        made("Player,Base,Team\nZed Qux,Retained,CSK\nHarry Brook,2cr,\n")
    assert not (tmp_path / "out").exists()
    assert len(made("Player,Base\nHarry Brook,2cr\n")[1].lots) == 1


@pytest.mark.parametrize(("name", "sold", "spent"), [("wpl-2023", 87, 5950), ("wpl-2026", 67, 4080)])
def test_a_womens_auction_with_no_roles_replays(warroom, shared_data, tmp_path, name, sold, spent):
    for path in (shared_data / "auctions-more" / name).iterdir():
        shutil.copyfile(path, tmp_path / path.name)
    replayed = warroom("replay", tmp_path, "--json").json
    assert len(replayed["sales"]) == sold
    assert sum(team["spent_lakh"] for team in replayed["teams"]) == spent


# The number for sale, counted in the file, or the cause for which it is refused.
PUBLISHED = {
    "2018/cricbuzz_auction_2018.csv": "row 240: A mit Mishra has the same name",
    "2018/cricbuzz_bids_2018.csv": "as a table of bids",
    "2019/cricbuzz_auction_2019.csv": 144,
    "2021/auction.csv": "row 89: 'Indi' under 'Role'",
    "2021/cricbuzz_auction_2021.csv": 133,
    "2022/IPL2022_Player_Auction_List.csv": 590,
    "2022/IPL_2022_Sold_Players.csv": 204,
    "2023/IPL_2023_Auction_Sold.csv": 405,
    "2024/IPL_PLAYERS.csv": 72,
    "2024/auction_2024.csv": 332,
    "2024/retained_2024.csv": "nobody is for sale",
    "2024/teams_2024.csv": "no column for name",
    "2025/1732*.pdf": "is a PDF",
    "2025/Auction_List.xlsx": 574,
    "2025/UNSOLDED_PLAYERS_Auction.csv": "row 263: Himanshu Singh has the same name",
    "2025/auction.csv": 574,
    "2025/sold_by_team/CSK_Auction.csv": 20,
    "2026/RetainedPlayers.csv": "nobody is for sale",
    "2026/Supply.csv": "cells carry their own labels",
    "2026/auction_2026.csv": 77,
}
# He was capped after the list came out, and the tidy table has his base price on the day.
REVISED = {"2022/IPL2022_Player_Auction_List.csv": ["Deepak Hooda"]}


@pytest.mark.parametrize(("file", "expected"), PUBLISHED.items())
def test_a_published_list_agrees_with_the_tidy_one_or_is_refused_for_its_cause(shared_data, tmp_path, file, expected):
    (path,), year = (shared_data / "auctions" / "raw").glob(file), file[:4]
    source = shipped_names()[max(0, shipped_names().index(year) - 1)]
    if isinstance(expected, str):
        with pytest.raises(UserError, match=expected):
            new(tmp_path, source, official_list=path)
        return
    new(tmp_path, source, official_list=path, held_on=open_auction(year).date)
    lots = open_folder(tmp_path).auction.lots
    tidy, held = (
        pd.read_csv(shared_data / "auctions" / "tidy" / year / name, dtype={"cricsheet_id": str})
        .dropna(subset="cricsheet_id")
        .set_index("cricsheet_id")
        for name in ("lots.csv", "squads.csv")
    )
    assert len(lots) == expected
    assert not [lot.player.name for lot in lots if lot.player.cricsheet_id in held.index]
    pairs = [(lot, tidy.loc[lot.player.cricsheet_id]) for lot in lots if lot.player.cricsheet_id in tidy.index]
    assert len(pairs) > len(lots) / 2
    assert not [lot.player.name for lot, real in pairs if lot.player.overseas != real["overseas"]]
    given = [(lot, real) for lot, real in pairs if "base_price_lakh" not in lot.inferred]
    differing = [lot.player.name for lot, real in given if lot.base_price_lakh != real["base_price_lakh"]]
    assert differing == REVISED.get(file, [])


@pytest.mark.parametrize("out", ["made", "made/lots.xlsx"])
def test_an_output_that_clashes_with_the_new_folder_leaves_no_folder(tmp_path, out):
    with one_command():
        declare_output(tmp_path / out)
        with pytest.raises(UserError, match="Cannot write"):
            new(tmp_path / "made", "2026")
    assert not (tmp_path / "made").exists()
