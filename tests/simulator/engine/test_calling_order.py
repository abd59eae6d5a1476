from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.stats import chisquare

from simulator.engine.calling_order import draw_sets
from simulator.engine.random_keys import run_keys
from simulator.engine.room import run_auction
from simulator.engine.setup import StartingState
from tests.made_up_auctions import Answers, auction_of


def in_sets(*sets):
    auction = auction_of([30] * len(sets), [1000])
    return replace(auction, lots=tuple(replace(lot, set_no=n) for lot, n in zip(auction.lots, sets, strict=True)))


def drawn(auction, runs, seed=0):
    start = StartingState(auction)
    return draw_sets(start, start.to_come, start.sets, run_keys(seed, "draw", runs))


def test_sets_come_in_turn_and_every_order_within_them_is_equally_likely():
    order = drawn(in_sets(1, 1, 1, 1, 2, 5, 5), range(24_000))
    assert (np.sort(order[:, :4]) == [0, 1, 2, 3]).all()
    assert (order[:, 4] == 4).all()
    orders = Counter(map(tuple, order.tolist()))
    assert len(orders) == 4 * 3 * 2 * 2
    assert chisquare(list(orders.values())).pvalue > 0.001


def test_a_run_has_the_same_draw_in_any_batch_and_another_with_another_seed():
    auction = in_sets(*[1] * 12)
    assert (drawn(auction, range(16, 17))[0] == drawn(auction, range(5000))[16]).all()
    assert (drawn(auction, range(50), seed=1) != drawn(auction, range(1, 51))).any(axis=1).all()


def test_withdrawing_a_player_leaves_the_others_in_their_order():
    auction = in_sets(*[1] * 12)
    full, without = drawn(auction, range(20)), drawn(replace(auction, lots=auction.lots[1:]), range(20))
    assert (full[full != 0].reshape(20, 11) == without + 1).all()


def test_a_tie_favours_no_seat():
    limits = np.broadcast_to([100.0, 104, 109, 95], (9000, 1, 4))
    answers = Answers(limits, limits, limits, np.zeros((3, *limits.shape), bool))
    _, buyers, prices, _ = run_auction(answers.auction_setup(auction_of([30], [500] * 4)), range(9000), 0).sales.T
    assert (set(prices), set(buyers)) == ({100}, {0, 1, 2})
    assert chisquare(np.bincount(buyers)).pvalue > 0.001
