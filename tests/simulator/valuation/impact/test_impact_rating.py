from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from simulator.league.auction import Auction, Lot, Team
from simulator.league.errors import UserError
from simulator.league.players import Player, Role
from simulator.league.rules import Rules
from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.records.roster import find_player
from simulator.valuation.impact.adjusted_matches import adjusted_matches_of
from simulator.valuation.impact.rating import ImpactRating, rating_features


def rate(auction):
    return ImpactRating().rate(auction, before(auction.date, auction.rules.gender))


def small_auction(day, players, **rules):
    lots = tuple(Lot(number, 1, "A", player, 30) for number, player in enumerate(players, 1))
    return Auction("small", day, day.year + 1, Rules(**rules), (Team("A", 1500), Team("B", 1500)), lots)


@pytest.fixture(scope="module")
def auction():
    return open_auction("2025")


@pytest.fixture(scope="module")
def rated(auction):
    return rate(auction)


def test_everyone_is_rated_and_the_columns_agree(auction, rated):
    assert len(rated) == len(auction.players)
    assert np.isfinite(rated.to_numpy(float)).all()
    assert np.allclose(rated[["impact_batting", "impact_bowling", "impact_fielding"]].sum(axis=1), rated["impact"])
    assert rated["p_picked"].between(0, 1).all()
    assert (rated["expected_runs"].abs() <= rated["impact"].abs()).all()
    for name in ("quality", "impact", "expected_runs"):
        assert ((rated[f"{name}_low"] < rated[name]) & (rated[name] < rated[f"{name}_high"])).all()


def test_the_best_of_2024_lead_the_board(auction, rated):
    best = {auction.players[place].name for place in rated["impact"].nlargest(12).index}
    assert {"Jasprit Bumrah", "Sunil Narine", "Heinrich Klaasen", "Nicholas Pooran"} <= best


def test_a_home_player_with_no_record_is_a_replacement_who_needs_scouting(auction, rated):
    unknown = rated[~rated["has_record"] & ~np.array([player.overseas for player in auction.players])]
    assert len(unknown) > 100
    assert unknown["needs_scouting"].all()
    assert 0 <= unknown["impact"].mean() < 5


def test_good_overseas_players_whom_nobody_bought_are_marked_down(auction, rated):
    in_full = (rated["quality"] + 0.2) * rated["balls_a_match"] * 14 * rated["availability"]
    kept = rated["impact"] / in_full
    assert all(kept[find_player(auction, name)] < 0.7 for name in ("David Warner", "Shai Hope", "Akeal Hosein"))
    assert kept[find_player(auction, "Bumrah")] > 0.95


def test_the_young_keep_their_value_longer_than_the_old(auction, rated):
    kept = rated["impact_after_next"] / rated["impact"]
    assert kept[find_player(auction, "Noor Ahmad")] > kept[find_player(auction, "Faf du Plessis")] + 0.2


def test_an_id_with_no_match_yet_tells_nothing(auction, rated):
    def forget(place, entry):
        unseen = not rated["has_record"][place]
        return replace(entry, player=replace(entry.player, cricsheet_id=None)) if unseen else entry

    assert any(auction.players[place].cricsheet_id for place in rated.index[~rated["has_record"]])
    entries = [forget(place, entry) for place, entry in enumerate((*auction.lots, *auction.held))]
    size = len(auction.lots)

    pd.testing.assert_frame_equal(rate(replace(auction, lots=tuple(entries[:size]), held=tuple(entries[size:]))), rated)


def test_features_count_only_matches_before_each_date(auction):
    past, bumrah = before(auction.date), auction.players[find_player(auction, "Bumrah")].cricsheet_id
    days = [date(2013, 4, 4), date(2013, 4, 5), date(2020, 1, 1)]  # his first match was on 4 April 2013
    his = past.appearances[past.appearances["player"] == bumrah]

    found = rating_features(past, [bumrah] * 3 + [None], [*days, days[0]])

    assert list(found["matches"][:2]) == [0, 1]
    assert found["bowl_balls"][2] == his["bowl_balls"][his["date"] < "2020"].sum()
    assert found["last_season"][2] == 16
    pd.testing.assert_series_equal(found.iloc[0], found.iloc[3], check_names=False)


def test_leagues_rank_as_a_follower_would_rank_them(auction):
    levels = adjusted_matches_of(before(auction.date)).leagues.set_index("league")["bat"]
    assert 0 == levels["ipl"] > levels["bbl"] > levels["sma"] > levels["associates"]


def test_a_womens_list_is_rated_on_the_womens_record():
    day = date(2024, 12, 15)
    ids = before(day, "female").appearances.groupby("name")["player"].first()
    players = [
        Player("a", "Ecclestone", Role.BOWLER, True, cricsheet_id=ids["S Ecclestone"]),
        Player("b", "B", Role.BOWLER),
    ]

    star, newcomer = rate(small_auction(day, players, gender="female", season_matches=8))["impact"]

    assert star > 20 > newcomer


def test_a_date_with_no_seasons_to_learn_from_is_refused():
    with pytest.raises(UserError, match="Too little cricket"):
        rate(small_auction(date(2008, 2, 20), [Player("a", "A", Role.BATTER)]))
