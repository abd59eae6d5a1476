from datetime import date

import pandas as pd
import pytest

from scenarios.studies.new import new
from simulator.league.errors import UserError
from simulator.records.auctions import open_auction, open_folder

pytestmark = pytest.mark.filterwarnings("ignore:.*doubtful links")


def edit(path, change):
    change(pd.read_csv(path, dtype=str)).to_csv(path, index=False)


def test_the_folder_holds_the_squads_and_the_unsold_and_its_purses_follow_releases(tmp_path):
    new(tmp_path, "2025")
    auction, real = open_folder(tmp_path).auction, open_auction("2026")
    assert (len(auction.held), len(auction.lots), auction.rules.right_to_match) == (46 + 182, 577 - 182, "none")

    kept = [held.player.cricsheet_id for held in real.held if held.team == "KKR"]

    def release(squads):
        return squads.assign(
            how=squads["how"].mask((squads["team"] == "KKR") & ~squads["cricsheet_id"].isin(kept), "Released")
        )

    edit(tmp_path / "squads.csv", release)
    edit(
        tmp_path / "teams.csv",
        lambda teams: teams.assign(purse_lakh=teams["purse_lakh"].mask(teams["team"] == "MI", "3 cr")),
    )
    auction = open_folder(tmp_path).auction
    purses = {team.code: team.purse_lakh for team in auction.teams}
    assert (purses["KKR"], purses["MI"]) == (6430, 300)
    russell = auction.lots[auction.index_of["andre-russell"]]
    assert (russell.set_code, russell.base_price_lakh, russell.previous_team) == ("AL1", 200, "KKR")


@pytest.mark.parametrize(
    ("source", "file", "listed", "leaves", "stays"),
    [
        ("2021", "2022/IPL2022_Player_Auction_List.csv", 590, "david-warner", "ms-dhoni"),
        ("2022", "2023/IPL_2023_Auction_Pool.csv", 405, "kane-williamson", "rohit-sharma"),
        ("2024", "2025/Auction_List.xlsx", 574, "rishabh-pant", "virat-kohli"),
    ],
)
@pytest.mark.filterwarnings("error:.*not understood")
def test_an_official_list_is_taken_unedited(shared_data, tmp_path, source, file, listed, leaves, stays):
    new(tmp_path, source, official_list=shared_data / "auctions" / "raw" / file)
    auction, real = open_auction(tmp_path), open_auction(file[:4])
    assert len(auction.lots) == listed
    assert auction.index_of[leaves] < listed <= auction.index_of[stays]
    assert not {held.player.key for held in auction.held} & {lot.player.key for lot in real.lots[:100]}
    ours, theirs = auction.lots[0], real.lots[0]
    assert (ours.player, ours.base_price_lakh, ours.set_code) == (
        theirs.player,
        theirs.base_price_lakh,
        theirs.set_code,
    )


def test_a_mega_auction_is_guessed_within_the_rules_and_marked(tmp_path):
    new(tmp_path, "2024", mega=True, held_on=date(2024, 9, 30))
    auction = open_folder(tmp_path).auction
    assert len(auction.players) == 332 + 173
    assert {"virat-kohli", "jasprit-bumrah"} <= {held.player.key for held in auction.held}
    for team in auction.teams:
        squad = [held for held in auction.held if held.team == team.code]
        capped = sum(held.player.capped for held in squad)
        assert team.purse_lakh == 12000 - sum([1800, 1400, 1100, 1800, 1400][:capped]) - 400 * (len(squad) - capped)
        assert team.rtm_cards == 6 - len(squad)
    assert all({"set_no", "base_price_lakh"} <= set(lot.inferred) for lot in auction.lots)
    assert pd.read_csv(tmp_path / "squads.csv")["inferred"].str.contains("how").all()


def test_new_goes_on_from_a_folder_and_never_overwrites(warroom, tmp_path):
    first = warroom("new", tmp_path / "a", "--from", "2026", "--purse", "135cr", "--json").json
    assert {row["team"]: row["purse_lakh"] for row in first["teams"]}["KKR"] == 1000 + 45
    assert warroom("new", tmp_path / "b", "--from", tmp_path / "a", "--json").json["teams"] == first["teams"]
    before = (tmp_path / "a" / "lots.csv").read_bytes()
    with pytest.raises(UserError, match="already holds"):
        new(tmp_path / "a", "2025")
    assert (tmp_path / "a" / "lots.csv").read_bytes() == before
    with pytest.raises(UserError, match="cost more than the limit"):
        new(tmp_path / "c", "2026", purse_lakh=5000)
    assert not (tmp_path / "c").exists()


def test_auctions_lists_what_is_on_hand(warroom):
    rows = {row["auction"]: row for row in warroom("auctions", "--json").json["auctions"]}
    assert (len(rows), rows["2025"]["listed"], rows["2025"]["spent_lakh"]) == (9, 577, 63915)
    assert "called_in_full" in rows["2021"]["inferred"]


def test_guessed_releases_beat_chance_and_leave_every_side_money_and_places(tmp_path):
    new(tmp_path, "2022", releases=True)
    guessed, real = open_folder(tmp_path).auction, open_auction("2023")
    squads = pd.read_csv(tmp_path / "squads.csv")
    gone = squads[squads["how"] == "released"]
    assert gone["inferred"].str.contains("how").all()
    # A third of the 237 really went.
    assert 60 < len(gone) < 100
    assert (~gone["cricsheet_id"].isin([held.player.cricsheet_id for held in real.held])).mean() > 0.45
    assert len(guessed.held) == 237 - len(gone)
    assert all(team.purse_lakh > 500 and len(guessed.squad(team.code)) <= 21 for team in guessed.teams)


@pytest.mark.parametrize(
    ("source", "options", "said"),
    [("2018", {}, "No mini auction on record"), ("2025", {"mega": True}, "cannot go with")],
)
def test_releases_are_not_guessed_without_grounds(tmp_path, source, options, said):
    with pytest.raises(UserError, match=said):
        new(tmp_path, source, releases=True, **options)
    assert not list(tmp_path.iterdir())
