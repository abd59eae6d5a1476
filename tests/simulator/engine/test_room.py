from dataclasses import replace

import numpy as np
import pytest

from simulator.engine.bidder import Bidder, BidderGroup
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.league.auction import Held, Lot, Team
from tests.made_up_auctions import Answers, assert_legal, auction_of, player, random_auction, sales_by_run

WILD = [np.nan, np.inf, -np.inf, -1, -1e30, 0, 1e30, 2**31, 2**24 + 1, 0.4, 47.9, 130]


def sales(auction, *answers):
    return sales_by_run(run_auction(Answers.fixed(*answers).auction_setup(auction), range(1), 0))[0]


def alone(auction, bidder, runs=2):
    return run_auction(
        AuctionSetup(StartingState(auction), (BidderGroup(tuple(range(len(auction.teams))), bidder),)), range(runs), 0
    )


class Keen(Bidder):
    def limits(self):
        return np.full((self.view.runs, len(self.view.seats)), 50.0)

    def nominations(self):
        return np.ones(self.view.state.owner.shape, bool)


@pytest.mark.parametrize(
    ("base", "limits", "sold"),
    [
        (30, [29, 0, 0], []),
        (30, [0, 900, 29], [(0, 1, 30, 0)]),
        (30, [30, 900, 0], [(0, 1, 35, 0)]),
        (30, [104, 99, 900], [(0, 2, 110, 0)]),
        (200, [900, 524, 0], [(0, 0, 525, 0)]),
        (125, [129, 900, 0], [(0, 1, 130, 0)]),
        (30, [np.nan, 40, -np.inf], [(0, 1, 30, 0)]),
        (30, [np.inf, 1999, 0], [(0, 0, 2000, 0)]),
    ],
)
def test_the_winner_pays_the_rung_above_the_runner_up(base, limits, sold):
    assert sales(auction_of([base], [2000] * 3), [limits]) == sold


def test_a_team_keeps_back_the_lowest_base_price_for_each_player_it_must_still_buy():
    auction = auction_of([30, 30, 30, 30, 30, 30], [260, 2000], squad_min=3)
    assert sales(auction, [[np.inf, 500]] + [[0, 0]] * 5)[0] == (0, 1, 220, 0)


@pytest.mark.parametrize(
    ("form", "match", "final", "sold"),
    [
        ("none", 900, 900, (0, 0, 110, 0)),
        ("match", 110, 900, (0, 2, 110, 1)),
        ("match", 109, 900, (0, 0, 110, 0)),
        ("final-raise", 300, 319, (0, 2, 300, 1)),
        ("final-raise", 300, 320, (0, 0, 320, 0)),
        ("final-raise", 300, 0, (0, 2, 110, 1)),
        ("final-raise", 109, 900, (0, 0, 110, 0)),
    ],
)
def test_the_right_to_match(form, match, final, sold):
    auction = auction_of([30], [2000] * 3, holders={0: "C"}, cards=1, right_to_match=form)
    assert sales(auction, [[500, 100, 0]], [[0, 0, match]], [[final, 0, 0]]) == [sold]


def test_a_declined_card_is_kept_and_a_used_one_is_spent():
    auction = auction_of(
        [30] * 3, [2000] * 2, holders=dict.fromkeys(range(3), "B"), cards=1, right_to_match="final-raise"
    )
    found = sales(auction, [[30, 0]] * 3, [[0, 100]] * 3, [[200, 0], [50, 0], [50, 0]])
    assert found == [(0, 0, 200, 0), (1, 1, 50, 1), (2, 0, 30, 0)]


def test_a_team_that_keeps_the_most_capped_players_can_match_only_an_uncapped_one():
    rules = {"right_to_match": "match", "keep_max": (("capped", 1), ("uncapped", 1))}
    held = [Held("B", player(9, capped=True))]
    auction = auction_of(
        [30] * 3, [2000] * 2, holders=dict.fromkeys(range(3), "B"), cards=3, held=held, capped=[0], **rules
    )
    assert sales(auction, [[30, 0]] * 3, [[0, 100]] * 3) == [(0, 0, 30, 0), (1, 1, 30, 1), (2, 0, 30, 0)]


@pytest.mark.parametrize("seeds", [range(first, first + 50) for first in range(1000, 1200, 50)])
def test_no_answer_breaks_a_rule(seeds):
    sold = 0
    for seed in seeds:
        auction, rng = random_auction(seed), np.random.default_rng(seed)
        shape = (4, len(auction.lots), len(auction.teams))
        outcome = run_auction(
            Answers(*rng.choice(WILD, (3, *shape)), rng.random((3, *shape)) < 0.3).auction_setup(auction), range(4), 0
        )
        assert_legal(auction, outcome)
        sold += len(outcome.sales)
    assert sold > 500


def test_teams_that_never_bid_are_given_the_cheapest_players_they_can_take():
    auction = auction_of([50, 20, 30, 40, 200], [500], abroad=[1], overseas_max=0, squad_min=3)
    assert sales(auction, [[0]] * 5) == [(2, 0, 30, 0), (3, 0, 40, 0), (0, 0, 50, 0)]


def test_a_purse_too_small_for_the_minimum_buys_as_many_as_it_can():
    assert sales(auction_of([30] * 5, [70], squad_min=4), [[np.inf]] * 5) == [(0, 0, 30, 0), (1, 0, 30, 0)]


@pytest.mark.parametrize("shape", [(), (2,), (3,), (3, 2), (2, 4), (1, 3), (2, 3, 1)])
def test_an_answer_of_the_wrong_shape_is_refused(shape):
    class Misshapen(Keen):
        def limits(self):
            return np.full(shape, 50.0)

    with pytest.raises(ValueError, match="Misshapen answered with shape"):
        alone(auction_of([30], [100] * 3), Misshapen)


def test_no_array_in_the_view_can_be_written_to():
    refused = []

    class Vandal(Keen):
        def limits(self):
            for array in (item for item in (*self.view.state, *self.view.terms) if isinstance(item, np.ndarray)):
                with pytest.raises(ValueError, match="read-only"):
                    array[...] = 0
                refused.append(array)
            self.view.seats[:] = 99
            return super().limits()

    auction = auction_of([30, 30], [100] * 3)
    assert sales_by_run(alone(auction, Vandal)) == sales_by_run(alone(auction, Keen))
    assert len(refused) > 40


def test_the_last_of_a_hundred_teams_can_buy_the_last_of_twenty_thousand_players():
    class Choosy(Keen):
        def limits(self):
            return super().limits() * (self.view.seats == self.view.state.lot[:, None] % 100)

        def nominations(self):
            return super().nominations() & (np.arange(20_000) >= 19_800)

    lots = tuple(Lot(n + 1, n // 10, "S", player(n), 30) for n in range(20_000))
    teams = tuple(Team(f"T{seat}", 2**24 - 1) for seat in range(100))
    auction = replace(auction_of([], [], called_in_full=0), lots=lots, teams=teams, held=(Held("T99", player(20_000)),))
    outcome = alone(auction, Choosy)
    assert sorted(sales_by_run(outcome)[1]) == [(lot, lot % 100, 30, 0) for lot in range(19_800, 20_000)]
    assert outcome.state.squads[1, 99, :4].tolist() == [20_000, 19_899, 19_999, -1]
