import numpy as np
import pytest

from scenarios.api import Effort, players, rivals
from scenarios.studies.rivals import _batch_interest
from tests.made_up_auctions import Answers, auction_of

FEW = Effort(40, jobs=1)


@pytest.fixture(scope="module")
def page():
    return rivals("2026", team="Chennai", effort=FEW)


def test_purses_and_places_are_those_that_the_league_announced(page):
    teams = page["teams"].set_index("team")
    assert list(teams.index[:2]) == ["KKR", "CSK"]
    assert teams.loc["KKR", ["purse_lakh", "places", "overseas_places"]].tolist() == [6430, 13, 6]
    assert teams.loc["MI", ["purse_lakh", "places", "overseas_places"]].tolist() == [275, 5, 1]
    assert teams["places"].sum() == 77


def test_no_team_is_said_to_go_beyond_its_purse(page):
    targets = page["targets"].merge(page["teams"], on="team")
    assert set(targets["team"]) == set(page["teams"]["team"])
    assert (targets["goes_to_lakh"] <= targets["can_pay_lakh"]).all()
    assert (targets["goes_to_lakh"] >= targets["expected_lakh"]).all()


def test_the_forecast_price_is_the_boards(page):
    board = players("2026", listed_only=True)["players"].set_index("list_no")["price_p50_lakh"]
    assert page["targets"]["expected_lakh"].tolist() == board[page["targets"]["list_no"]].tolist()


def test_collisions_name_only_rivals_and_leave_their_targets_alone(page):
    assert len(page["collisions"])
    assert "CSK" not in set(page["collisions"]["team"])
    assert rivals("2026", effort=FEW)["targets"].equals(page["targets"])


def test_the_brief_holds_for_our_targets_and_our_prices(page, tmp_path):
    contested = page["collisions"]["name"].iloc[0]
    chased = page["targets"].query("team == 'CSK'")["name"].iloc[0]
    (brief := tmp_path / "brief.toml").write_text(f'exclude = ["{contested}", "{chased}"]\nmax_price = "3 cr"\n')
    briefed = rivals("2026", team="CSK", brief=brief, effort=FEW)
    assert contested not in set(briefed["collisions"]["name"])
    assert chased not in set(briefed["targets"].query("team == 'CSK'")["name"])
    assert briefed["targets"].query("team == 'CSK'")["goes_to_lakh"].max() <= 300
    assert briefed["collisions"]["quick_walk_away_lakh"].max() <= 300 < page["collisions"]["quick_walk_away_lakh"].max()


def test_interest_is_counted_from_each_teams_limit():
    auction = auction_of([20, 20], [500, 500, 90], squad_min=0)
    setup = Answers.fixed([[150, 60, 300], [0, 30, 0]]).auction_setup(auction)
    chases, chase_lakh, outbids, buys = _batch_interest(setup, np.array([80, 50]), np.array([100, 0]), range(1), 0)
    assert chases.tolist() == [[1, 0, 1], [0, 0, 0]]
    assert chase_lakh[0].tolist() == [150, 0, 90]  # the third team's purse stops it
    assert outbids.tolist() == buys.tolist() == [[1, 0, 0], [0, 1, 0]]
