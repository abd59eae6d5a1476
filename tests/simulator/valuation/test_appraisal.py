from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from simulator.league.auction import Lot
from simulator.league.errors import UserError
from simulator.league.players import Player, Role
from simulator.records.auctions import open_auction
from simulator.records.matches.record import whole_record
from simulator.records.past import Past, before
from simulator.records.roster import find_player
from simulator.valuation import appraisal
from simulator.valuation.appraisal import appraise, reappraise
from simulator.valuation.form import auction_form
from simulator.valuation.lift import pair_lift
from simulator.valuation.registry import GRADERS

AUCTION = open_auction("2025")


@pytest.fixture(scope="module")
def board():
    return appraise(AUCTION)


def assert_same_pairs(found, expected):
    for name, values in vars(expected).items():
        assert getattr(found, name) == pytest.approx(values)


def assert_usable(board):
    figures = board.players[["pbt", "pbw", "pex", "impact", "team_lift", "p_little_play"]]
    assert len(figures) == len(board.auction.players)
    assert np.isfinite(figures.to_numpy(float)).all()
    assert board.players[["p_a", "p_b", "p_c", "p_d"]].sum(axis=1).to_numpy() == pytest.approx(1)
    assert np.isfinite(board.prices.quantiles).all()


def with_ids(auction, ids):
    def changed(entry):
        return replace(entry, player=replace(entry.player, cricsheet_id=ids(entry.player.cricsheet_id)))

    return replace(auction, lots=tuple(map(changed, auction.lots)), held=tuple(map(changed, auction.held)))


def test_neither_later_matches_nor_an_id_earned_by_them_changes_anything(board, monkeypatch):
    def cut_off(record, **more):
        """A record that stops on the eve, under a key of its own so that nothing is read from the cache."""
        rows = record.appearances[record.appearances["date"] < pd.Timestamp(AUCTION.date)]
        assert len(rows) < len(record.appearances)
        return SimpleNamespace(appearances=rows, digest=lambda day: "cut", latest=lambda day: None, **more)

    whole = whole_record("male")
    record = cut_off(whole, gender="male", long_form=cut_off(whole.long_form))
    seen = {*record.appearances["player"], *record.long_form.appearances["player"]}
    as_then = with_ids(AUCTION, lambda player: player if player in seen else None)
    assert as_then != AUCTION
    monkeypatch.setattr(appraisal, "known_before", lambda auction: Past(auction.date, record, auction.season))
    blind = appraise(as_then)
    pd.testing.assert_frame_equal(blind.players, board.players)
    assert_same_pairs(blind.pairs, board.pairs)
    assert np.array_equal(blind.prices.quantiles, board.prices.quantiles)


def test_a_list_with_no_ids_is_rated_by_what_it_says():
    board = appraise(with_ids(AUCTION, lambda player: None))
    assert_usable(board)
    assert len(board.pairs.first) == 0
    assert set(board.players["pbt_basis"]) == {"newcomer"}


@pytest.mark.parametrize("day", [date(2023, 2, 13), date(2025, 11, 27)], ids=["first season", "fourth season"])
def test_a_womens_league_is_rated_on_womens_matches(day):
    rows = before(day, "female").appearances
    ids = rows.loc[rows["team"] == "India", "player"].value_counts().index[:30]
    lots = tuple(Lot(n, 1, "", Player(id, id, Role.ALLROUNDER, cricsheet_id=id), 30) for n, id in enumerate(ids, 1))
    rules = replace(AUCTION.rules, gender="female")
    board = appraise(replace(AUCTION, date=day, season=(day.year + day.month // 7), rules=rules, lots=lots, held=()))
    assert_usable(board)
    assert board.players["pbt"].nunique() > 20
    assert board.players["pbt_basis"].eq("WPL").any() == (day.year > 2023)


def test_a_model_of_ones_own_replaces_its_part_alone(board):
    flat = SimpleNamespace(rate=lambda auction, past: pd.DataFrame({"impact": np.ones(len(auction.players))}))
    own = appraise(AUCTION, rating=flat, grader=GRADERS.create("published"))
    assert (own.column("impact") == 1).all()
    assert own.players["classifier_rule"].str.contains("PB").all()
    assert np.array_equal(own.prices.quantiles, board.prices.quantiles)


def test_a_withdrawal_moves_rows_and_pairs_and_computes_nothing(board, monkeypatch):
    monkeypatch.setattr(appraisal, "cached", None)
    changed = replace(AUCTION, lots=AUCTION.lots[1:], held=AUCTION.held[::-1])
    after = reappraise(board, changed)
    places = [AUCTION.index_of[player.key] for player in changed.players]
    pd.testing.assert_frame_equal(after.players, board.players.iloc[places].reset_index(drop=True))
    assert np.array_equal(after.prices.quantiles, board.prices.quantiles[1:])
    assert_same_pairs(after.pairs, pair_lift(auction_form(changed, before(changed.date))))


def test_a_released_star_and_a_new_name_are_priced_and_the_rest_stay_as_they_were(board):
    place, listed = find_player(AUCTION, "Bumrah"), len(AUCTION.lots)
    star, new = AUCTION.players[place], Player("new", "New", Role.BOWLER)
    lots = (Lot(0, 1, "M1", star, 200), *AUCTION.lots, Lot(999, 99, "UFA9", new, 30))
    after = reappraise(board, replace(AUCTION, lots=lots, held=tuple(h for h in AUCTION.held if h.player != star)))
    assert_usable(after)
    kept = board.players.iloc[[place, *range(listed)]].reset_index(drop=True)
    pd.testing.assert_frame_equal(after.players.iloc[: listed + 1], kept)
    assert np.array_equal(after.prices.quantiles[1:-1], board.prices.quantiles)
    assert after.prices.at(0.5)[0] > 800 > 100 > after.prices.at(0.5)[-1]


def test_an_auction_with_no_lots_has_a_board_of_its_squads_and_one_with_nobody_is_refused():
    unlisted = replace(open_auction("2026"), lots=())
    board = appraise(unlisted)
    assert (len(board.players), len(board.prices.p_sold)) == (len(unlisted.held), 0)
    with pytest.raises(UserError, match="has no players"):
        appraise(replace(unlisted, held=()))


def test_a_player_ruled_out_before_the_auction_keeps_only_his_later_seasons():
    auction = open_auction("2022")
    archer = appraise(auction).players.iloc[auction.index_of["jofra-archer"]]
    assert archer["availability"] <= 0.05
    assert archer[["impact_batting", "impact_bowling", "impact_fielding"]].sum() == pytest.approx(archer["impact"])
    assert archer["impact_next"] > 10 * archer["impact"] > 0


def test_a_board_without_the_classifier_differs_only_by_its_columns(board):
    plain = appraise(AUCTION, classified=False)
    assert "p_a" not in plain.players
    pd.testing.assert_frame_equal(plain.players, board.players[plain.players.columns])


def test_a_changed_purse_changes_the_prices_and_grades_nobody_again(board, monkeypatch):
    first, *others = AUCTION.teams
    richer = replace(AUCTION, teams=(replace(first, purse_lakh=first.purse_lakh + 1234), *others))
    afresh = GRADERS.create("c5.0-blend").grade(richer, before(AUCTION.date).known_to(richer))
    monkeypatch.setattr("simulator.valuation.grades.learned.BlendedGrader.grade", None)
    changed = appraise(richer)
    assert changed.prices.mean.sum() > board.prices.mean.sum()
    assert changed.column("p_a") == pytest.approx(afresh["p_a"].to_numpy(), abs=1e-7)
