"""Advice once every lot has been called."""

from dataclasses import replace

import numpy as np
import pytest

from scenarios.history.entries import Passed
from scenarios.live.panels import panels
from scenarios.studies.opening import open_board
from scenarios.studies.planning.advice import Adviser
from simulator.engine.batches import Effort
from simulator.league.results import Progress
from simulator.records.auctions import open_auction
from strategies.marginal.precompute import OptimizerSettings, precompute
from strategies.strategy import Briefing


def short_list(**rules):
    auction = open_auction("2025")
    return replace(auction, lots=auction.lots[:24], rules=replace(auction.rules, called_in_full=None, **rules))


def pass_over(day, lots):
    day.record(*(Passed(lot.player.key) for lot in lots))


@pytest.mark.parametrize("rounds", [0, 1, 2])
def test_with_every_lot_called_the_passed_are_priced_only_if_a_recall_remains(rounds):
    auction = short_list(recall_rounds=rounds)
    briefing = Briefing(open_board(auction), Progress(passed=tuple(lot.player.key for lot in auction.lots)))
    first, second = (Adviser(briefing, "CSK", effort=Effort(5, jobs=1)) for _ in range(2))
    assert first.limits.tolist() == second.limits.tolist()
    assert first.limits.any() == bool(rounds)


def test_the_bidder_has_a_ranking_for_every_stage_of_the_day():
    auction = short_list()
    for passed in (0, 24):
        progress = Progress(passed=tuple(lot.player.key for lot in auction.lots[:passed]))
        candidates = precompute(Briefing(open_board(auction), progress), 0, OptimizerSettings()).candidates
        assert candidates.group.max() < len(candidates.ranked)


def test_in_the_last_recall_those_passed_over_again_are_not_counted_on(quick_only, begin):
    day = begin(auction=short_list(recall_rounds=1))
    lots = day.auction.lots
    pass_over(day, lots)
    before = day.now.advice.adviser
    assert before.limits[:23].any()
    pass_over(day, lots[:23])
    day.call(lots[23].player.name)
    last = day.now.advice.adviser
    assert np.flatnonzero(last.limits).tolist() == [23]
    assert np.isnan(last.room.to_beat[:, :23]).all()
    assert not np.isnan(last.room.to_beat[:, 23]).any()
    day.unsold()
    assert not any(panels(day)["best_left"].values())
    assert day.plan(runs=5)["targets"].empty
