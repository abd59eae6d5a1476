import numpy as np
import pytest

from simulator.engine.room import run_auction
from simulator.engine.tally import Tally
from tests.made_up_auctions import Answers, auction_of, sales_by_run


def test_joined_batches_give_the_figures_of_all_their_sales():
    auction = auction_of([30, 47, 125, 400], [600] * 3, holders={1: "A"}, cards=1, right_to_match="match")
    outcomes = [
        run_auction(Answers.random(auction, runs, runs).auction_setup(auction), range(runs), 0) for runs in (7, 30, 13)
    ]
    tally = Tally.join(Tally.from_outcome(outcome) for outcome in outcomes)
    sales = [sale for outcome in outcomes for run in sales_by_run(outcome) for sale in run]
    for lot in range(3):
        _, buyers, prices, matched = np.array([sale for sale in sales if sale[0] == lot]).T
        assert tally.buyers[lot].tolist() == [(buyers == team).sum() for team in range(3)]
        assert tally.matched[lot] == matched.sum()
        assert tally.per_run(tally.price)[lot] == pytest.approx(prices.sum() / 50)
        for level in (0.1, 0.5, 0.9):
            assert tally.price_at(level, np.zeros(4))[lot] == np.quantile(prices, level, method="inverted_cdf")
    assert (tally.sold[3], tally.price_at(0.5, np.full(4, 444))[3]) == (0, 444)
