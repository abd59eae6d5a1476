"""Taking up an auction in the middle of its recall rounds."""

import numpy as np
import pytest

from simulator.engine.bid_log import BidLog
from simulator.engine.room import run_auction
from simulator.engine.setup import StartingState, recalls_among
from simulator.league.results import Progress
from tests.made_up_auctions import Answers, auction_of

AUCTION = auction_of([30] * 3, [500, 500], recall_rounds=2)


def keys(digits):
    return tuple(f"p{digit}" for digit in digits)


@pytest.mark.parametrize(
    ("calls", "rounds"),
    [("012", []), ("0102", []), ("0122", []), ("0120", ["0"]), ("012021", ["021"]), ("01202020", ["02", "02"])],
)
def test_a_second_call_opens_the_next_recall(calls, rounds):
    assert recalls_among(AUCTION, keys(calls)) == tuple(map(keys, rounds))


@pytest.mark.parametrize(
    ("rounds", "block", "called"),
    [([], None, "012012"), (["0"], None, "12012"), (["02"], "p2", "21012"), (["01", "01"], "p1", "12")],
)
def test_only_the_calls_that_remain_are_made(rounds, block, called):
    answers = Answers.fixed(np.zeros((3, 2)))
    answers.names[:] = True
    start, bid_log = StartingState(AUCTION, Progress((), keys("012"), block, tuple(map(keys, rounds)))), BidLog(AUCTION)
    run_auction(answers.auction_setup(AUCTION, start), range(1), 0, bid_log)
    assert "".join(str(entry.lot) for entry in bid_log.entries if entry.event == "called") == called
