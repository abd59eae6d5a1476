from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from scenarios.history import value_fitting
from scenarios.studies.opening import open_board
from simulator.records.auctions import open_auction
from simulator.records.roster import find_player
from simulator.squad.curse import Curse
from simulator.squad.strength import SideStrength
from simulator.valuation import value
from simulator.valuation.scouting import Report, apply_scouting


@pytest.fixture(scope="module")
def board():
    return open_board("2025")


def made_up_seasons(size=6000):
    """Players who give 0.5 of their record and 8 for each root of their price, less 12 for each that it falls short."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({name: rng.uniform(0, 3, size) for name in value_fitting.FEATURES})
    rows = rows.assign(batting=rows["batting"] * 20, season=rng.integers(2018, 2024, size), held=rng.random(size) < 0.2)
    rows["shortfall"] = ~rows["held"] * rows["root_price"] * rng.random(size)
    rows["given"] = 0.5 * rows["batting"] + 8 * rows["root_price"] - 12 * rows["shortfall"] + rng.normal(0, 3, size)
    return rows.assign(earned=rows["given"], price_share=0.04, spare_money=True)


def test_the_fit_recovers_known_coefficients():
    params = value_fitting.fit(made_up_seasons())
    assert (params.listed["batting"], params.listed["root_price"], params.curse) == pytest.approx(
        (0.5, 8, 12), rel=0.03
    )
    # At 4% of the limit, 8 × √price rises by 2 runs for each per cent.
    assert params.runs_for_limit == pytest.approx(200, rel=0.03)


def test_a_set_is_fitted_on_no_later_season():
    rows = made_up_seasons()
    changed = rows.assign(given=rows["given"].where(rows["season"] <= 2021, -rows["given"]))
    before, after = (value_fitting.fit_by_season(table, 2020) for table in (rows, changed))
    assert [before[season] == after[season] for season in before] == [True, True, False, False]


def test_an_auction_uses_only_coefficients_from_earlier_seasons():
    auction, fitted = open_auction("2025"), value._fitted()
    used = {season: value.value_params_for(replace(auction, season=season)) for season in (2018, 2021, 2025, 2040)}
    assert used == {2018: fitted[2017], 2021: fitted[2019], 2025: fitted[2024], 2040: fitted[max(fitted)]}


def test_of_two_players_with_one_record_the_one_whom_the_room_wants_is_worth_more(board):
    listed = board.players[: len(board.auction.lots)].assign(spend=board.prices.p_sold * board.prices.mean)
    alike = listed[listed["impact_record"].between(25, 40)]
    assert alike.nlargest(5, "spend")["impact"].min() > alike.nsmallest(5, "spend")["impact"].max() + 10


def test_the_parts_of_impact_add_up(board):
    parts = board.players[["impact_batting", "impact_bowling", "impact_fielding"]].sum(axis=1)
    assert parts.to_numpy() == pytest.approx(board.column("impact"), abs=1e-6)


def test_the_curse_is_whole_at_the_base_price_and_gone_at_the_forecast():
    curse = Curse(runs=np.array([12.0]), under=np.array([400.0]), base=np.array([50.0]))
    players, paid = np.array([0, 0, 0, 0, 1, -1]), np.array([50, 100, 400, 900, 0, 0])
    assert curse.at(players, paid).tolist() == [12, 6, 0, 0, 0, 0]


def test_a_star_whom_nobody_else_wanted_adds_less_to_a_squad(board):
    strength, squad = SideStrength.of(board), np.array([[find_player(board.auction, "KL Rahul")]] * 3)
    cheap, usual, dear = strength.runs_at_prices(squad, np.array([[200], [1400], [2700]]))
    assert cheap + 10 < usual == dear == pytest.approx(strength.runs(squad)[0])


def test_what_the_scouts_say_is_not_shrunk_at_any_price(board):
    lot = find_player(board.auction, "KL Rahul")
    impact = board.column("impact")[lot] + 1
    scouted = SideStrength.of(apply_scouting(board, [Report(board.auction.players[lot].key, impact=impact)]))
    assert (scouted.impact[lot], scouted.curse.at(np.array([lot]), np.array([200]))[0]) == (impact, 0)
