from itertools import pairwise
from pathlib import Path

import pytest

from scenarios.reports.log import commentary
from scenarios.studies.forecast import log_table
from simulator.engine.bid_log import BidLog
from simulator.engine.room import run_auction
from tests.made_up_auctions import Answers, Books, auction_of, random_auction, sales_by_run


def test_a_small_auction_reads_as_its_stored_log():
    rules = {"squad_min": 2, "squad_max": 3, "overseas_max": 1, "called_in_full": 5, "right_to_match": "final-raise"}
    holders = {0: "C", 1: "C", 2: "B"}
    auction = auction_of(
        [90, 30, 30, 125, 50, 30, 30, 30], [300, 260, 200], holders=holders, cards=1, abroad=[0, 3], **rules
    )
    limits = [[150, 114, 0], [0, 45, 35], [30, 0, 0], [900, 900, 0], [0, 0, 0], [900, 0, 0], [0, 0, 0], [0, 0, 0]]
    matches = [[0, 0, 130], [0, 0, 100], [0, 20, 0]] + [[0, 0, 0]] * 5
    answers = Answers.fixed(limits, matches)
    answers.names[2, 0, 5], answers.names[1, 0, 4] = True, True
    lines = commentary(log_table(answers.auction_setup(auction), 1, 0))
    assert "\n".join(lines).strip() == Path(__file__).with_name("small_auction.log").read_text().strip()


def test_the_log_is_a_legal_bidding_that_ends_in_the_sales():
    for seed in range(100):
        auction = random_auction(seed)
        answers, bid_log, books = Answers.random(auction, 2, seed), BidLog(auction), Books(auction)
        answers.warming = 0
        outcome = run_auction(answers.auction_setup(auction), range(2), seed, bid_log)
        starts = [place for place, entry in enumerate(bid_log.entries) if entry.event == "called"]
        for first, last in pairwise([*starts, None]):
            called, *said, end = bid_log.entries[first:last]
            lot, ask, leader, stopped = called.lot, called.price_lakh, None, set()
            limits = {c: min(answers.limits[0, lot, t], books.most(t, lot)) for t, c in enumerate(auction.codes)}
            for entry in said:
                if entry.event == "bids":
                    assert entry.team not in {leader, *stopped}
                    assert entry.price_lakh == ask <= limits[entry.team]
                    leader, ask = entry.team, books.next_rung(ask)
                elif entry.event == "stops":
                    assert limits[entry.team] < ask
                    stopped.add(entry.team)
            assert {entry.team for entry in said if entry.event == "bids"} - stopped <= {leader}
            if end.event == "sold":
                offers = [entry for entry in (called, *said) if entry.event in ("called", "bids", "raises")]
                assert end.price_lakh == offers[-1].price_lakh
                books.sell(lot, auction.codes.index(end.team), end.price_lakh, end.why == "by right to match")
        assert books.sales == sales_by_run(outcome)[0]


def test_a_lot_is_a_duel_that_a_third_team_joins_only_when_one_drops_out():
    auction, counts = auction_of([30] * 40, [90_000] * 6, squad_max=40), []
    log = log_table(Answers.fixed([[100, 200, 300, 400, 500, 600]] * 40).auction_setup(auction), 1, 0)
    for _, lot in log.groupby("list_no"):
        in_it = set()
        for event, team in zip(lot["event"], lot["team"], strict=True):
            in_it = in_it | {team} if event == "bids" else in_it - {team}
            # The newcomer's first bid is what puts the other out.
            assert len(in_it) <= 2 + (event == "bids")
        counts.append(lot["team"][lot["event"] == "bids"].nunique())
    # The kth in turn bids if it is among the two keenest so far: 2 + 2/3 + 2/4 + 2/5 + 2/6 sides.
    assert sum(counts) / 40 == pytest.approx(3.9, abs=0.5)
