import shutil
from datetime import date

import numpy as np
import pandas as pd
import pytest

from scenarios.studies.new import new
from scenarios.studies.opening import open_board
from scenarios.studies.simulate import simulate
from scenarios.studies.whatif import whatif
from simulator.engine.batches import Effort
from simulator.engine.bidder import Bidder, BidderGroup
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.league.errors import UserError
from simulator.league.retention import squads_after
from simulator.records.auctions import open_auction, open_folder, open_results
from simulator.records.next_auction.drawn_releases import with_releases_drawn

pytestmark = pytest.mark.filterwarnings("ignore:.*doubtful links")


def edit(path, change):
    change(pd.read_csv(path, dtype=str)).to_csv(path, index=False)


def test_the_folder_holds_the_squads_and_the_unsold_and_its_purses_follow_releases(tmp_path):
    new(tmp_path, "2025")
    auction, real = open_folder(tmp_path).auction, open_auction("2026")
    # Eleven of the unsold, James Anderson among them, would be 38 or more.
    assert (len(auction.held), len(auction.lots), auction.rules.right_to_match) == (46 + 182, 577 - 182 - 11, "none")
    assert "james-anderson" not in auction.index_of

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
    assert {held.player.key for held in squads_after(open_auction("2024"), open_results("2024"))} <= set(
        auction.index_of
    )
    # The 2025 list had these two former internationals as uncapped.
    assert not any(auction.player(key).capped for key in ("ms-dhoni", "sandeep-sharma"))
    assert "ben-stokes" in auction.index_of  # he had a contract in 2023, and sat out 2024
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
    assert (len(rows), rows["2025"]["listed"], rows["2025"]["spent_lakh"]) == (11, 577, 63915)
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


@pytest.mark.filterwarnings("error:.*doubtful links")
def test_the_auction_after_2027_is_a_mega_auction_and_the_fee_cap_returns_after_it(tmp_path):
    answer = " ".join(new(tmp_path / "2028", "2027").answer)
    mega = open_folder(tmp_path / "2028").auction
    assert (mega.season, mega.date.year, mega.rules.mega, mega.rules.overseas_fee_cap_lakh) == (2028, 2027, True, None)
    assert "2027 has no results" in answer
    # Head sat out 2027, and Mitchell went unsold in 2026.
    assert mega.lot("travis-head").set_no < mega.lot("daryl-mitchell").set_no
    # Bhuvneshwar Kumar last played for India in 2022, and Chahal in 2023.
    capped = {player.name: player.capped for player in mega.players}
    assert (capped["Bhuvneshwar Kumar"], capped["Yuzvendra Chahal"]) == (False, True)
    boards, key = [open_board(name) for name in ("2027", tmp_path / "2028")], "vaibhav-suryavanshi"
    year_on, now = (board.players.iloc[board.auction.index_of[key]] for board in boards)
    assert now["impact"] == pytest.approx(year_on["impact_next"], rel=0.15)
    new(tmp_path / "2029", tmp_path / "2028")
    mini = open_folder(tmp_path / "2029").auction
    assert (mini.season, mini.rules.mega, mini.rules.overseas_fee_cap_lakh) == (2029, False, 1800)


@pytest.fixture(scope="module")
def guessed(tmp_path_factory):
    new(folder := tmp_path_factory.mktemp("guessed"), "2025", releases=True)
    return folder


def test_releases_are_drawn_run_by_run_at_their_chances(guessed):
    written = open_folder(guessed).auction
    auction = with_releases_drawn(written, "KKR")
    assert [len(each.squad("KKR")) for each in (auction, written)] == [len(written.squad("KKR"))] * 2
    nobody_bids = BidderGroup(tuple(range(10)), NoBids)
    setup = AuctionSetup(StartingState(auction), (nobody_bids,), exempt_from_minimum=nobody_bids.seats)
    end = run_auction(setup, range(1000), 1).state
    assert np.allclose((end.owner < 0).mean(axis=0), auction.p_listed, atol=0.06)
    assert 0 < auction.p_listed.min() < 0.3
    kept = [lot for lot, owner in zip(auction.lots, end.owner[0], strict=True) if owner == 0]
    assert end.purse[0, 0] == auction.teams[0].purse_lakh - sum(lot.last_fee_lakh for lot in kept)
    assert ({lot.previous_team for lot in kept}, end.sold.sum()) == ({auction.codes[0]}, 0)
    assert np.array_equal(run_auction(setup, range(7, 9), 1).state.owner, end.owner[7:9])


def test_a_whatif_draws_releases_as_simulate_does(guessed):
    effort = Effort(20, jobs=1)
    simulated = simulate(guessed, effort=effort)["teams"].set_index("team")
    compared = whatif({"auction": str(guessed), "purse": {"MI": "+1cr"}}, effort=effort)["teams"].set_index("team")
    for before, column in (("wins_before", "wins"), ("spent_before_lakh", "spent_lakh")):
        assert compared[before].to_dict() == pytest.approx(simulated[column].to_dict())


def test_a_whatifs_folder_keeps_every_chance_but_that_of_the_player_moved(guessed, tmp_path):
    written = open_folder(guessed).auction
    chances = dict(written.release_chances)
    moved = max((held.player for held in written.held), key=lambda player: chances[player.key])
    found = whatif({"auction": str(guessed), "release": [moved.name], "runs": 2}, folder=tmp_path)
    assert found["moved"]["name"].tolist() == [moved.name]
    del chances[moved.key]
    assert dict(open_auction(tmp_path).release_chances) == chances


def test_a_report_that_cannot_be_written_leaves_no_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="Nothing was kept"):
        new(tmp_path / "next", "2025", out=tmp_path / "file" / "report.html")
    assert not (tmp_path / "next").exists()


class NoBids(Bidder):
    def limits(self):
        return np.zeros((self.view.runs, len(self.view.seats)))

    def nominations(self):
        return np.zeros(self.view.state.owner.shape, bool)


def test_a_release_that_the_user_settles_is_no_longer_a_chance(guessed, tmp_path):
    folder = shutil.copytree(guessed, tmp_path / "mine")
    edit(folder / "squads.csv", lambda squads: squads.assign(how="retained"))
    before, after = (open_folder(path).auction for path in (guessed, folder))
    assert {key for key, _ in after.release_chances} == {held.player.key for held in before.held}
