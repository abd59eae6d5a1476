from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from scenarios.history.buys import buy_tables, curse_verdict, real_squads, winners_curse
from scenarios.history.hindsight import _absent_spans, _known, hindsight, hindsight_runs
from simulator.league.errors import UserError
from simulator.records.auctions import open_auction, open_results
from simulator.records.roster import find_player
from simulator.valuation.appraisal import appraise


@pytest.fixture(scope="module")
def board():
    return appraise(open_auction("2025"))


def test_real_seasons_are_recognised(board):
    seen = hindsight(board)
    sky, gaikwad = (find_player(board.auction, name) for name in ("Suryakumar Yadav", "Ruturaj Gaikwad"))

    assert (seen.matches[sky], seen.matches[gaikwad]) == (14, 5)
    assert seen.season[sky] == pytest.approx(seen.earned[sky])
    assert seen.season[sky] > 150
    assert seen.known[-1, gaikwad] < seen.known[0, gaikwad] / 3  # injured after five matches


def test_matches_from_which_a_player_was_ruled_out_earn_nothing(board):
    seen = hindsight(board)
    brook, maxwell, warner = (find_player(board.auction, n) for n in ("Harry Brook", "Glenn Maxwell", "David Warner"))

    # All three played elsewhere in 2025. Brook withdrew, Maxwell broke a finger in April, and Warner went unsold.
    assert not seen.realised[:, brook].any()
    assert not seen.known[:, brook].any()
    assert seen.realised[-1, maxwell] == 0 != seen.realised[0, maxwell]
    assert seen.realised[:, warner].all()


def test_a_player_who_came_back_was_absent_only_until_then():
    auction = open_auction("2021")
    iyer = find_player(auction, "Shreyas Iyer")
    rows = pd.DataFrame({"date": pd.to_datetime(["2021-09-22", "2021-10-08"]), "before": [8 / 14, 13 / 14]})

    spans = _absent_spans(auction, rows.assign(player=auction.players[iyer].cricsheet_id, part=1 / 14))

    assert list(spans[:, iyer]) == [0, 8 / 14]


def test_a_player_with_no_cricket_is_a_replacement(board):
    unknown = [player.cricsheet_id is None for player in board.auction.players]
    assert sum(unknown) > 50
    assert not hindsight(board).realised[:, unknown].any()


def test_passing_over_the_league_does_not_pay(board):
    seen, good = hindsight(board), board.column("impact") > 35
    unpicked, picked = seen.season[good & (seen.matches == 0)], seen.season[good & (seen.matches > 0)]
    assert 0 < unpicked.mean() < picked.mean() / 2


def test_a_side_is_picked_without_seeing_the_stretch_or_any_later(board):
    ones = np.ones((4, len(board.auction.players)))
    later = np.array([[1], [1], [9], [9]]) * ones

    plain, changed = (_known(board.auction, x, 30 * x, x / 9, ones) for x in (ones, later))

    assert np.array_equal(plain[:3], changed[:3])
    assert not np.allclose(plain[3], changed[3])


def test_the_verdict_does_not_follow_the_boards_own_values(board):
    squads = real_squads(board.auction, open_results("2025"))
    flattered = replace(board, players=board.players.assign(impact=board.column("impact")[::-1]))
    assert np.array_equal(hindsight_runs(flattered, squads), hindsight_runs(board, squads))


@pytest.mark.parametrize("day", [date(2026, 1, 1), date(2098, 12, 1)])
def test_a_season_still_to_come_has_no_hindsight(board, day):
    coming = replace(board, auction=replace(board.auction, date=day, season=2099))

    assert hindsight(coming) is None
    assert buy_tables(coming, open_results("2025")) == {}
    with pytest.raises(UserError, match="no hindsight"):
        hindsight_runs(coming, np.zeros((1, 1), dtype=int))


def test_the_buys_of_2025_are_judged_as_followers_judged_them(board):
    tables = buy_tables(board, open_results("2025"))
    teams = tables["returns"].set_index("team")

    assert teams["spent_lakh"].sum() == 63915
    assert (teams["worst_buy"]["LSG"], teams["worst_buy"]["KKR"]) == ("Rishabh Pant", "Venkatesh Iyer")
    assert tables["buys"]["surplus_wins"].sum() == pytest.approx(0, abs=1e-9)


def test_the_winners_curse_is_the_gap_in_wins_per_crore():
    buys = pd.DataFrame({"contested": [True, False] * 20, "price_lakh": [500, 50] * 20, "wins_added": [0.5, 0.2] * 20})

    curse = winners_curse(buys)

    assert list(curse["wins_per_crore"]) == pytest.approx([0.1, 0.4, -0.3])
    assert "returned less" in curse_verdict(curse)
    assert "cannot be measured" in curse_verdict(winners_curse(buys[buys["contested"]]))
