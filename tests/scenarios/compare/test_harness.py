from functools import partial

import numpy as np
import pytest

from scenarios.compare.digest import GROUPS, GroupedSales, Purchases, Scoring, Squads, season_wins
from scenarios.compare.harness import Case, Deferred, compare
from scenarios.studies.opening import open_board
from simulator.engine.batches import Effort
from simulator.engine.room import run_auction
from simulator.squad.season import wins
from strategies.market import Market
from strategies.strategy import Briefing, seat_teams

RUNS = 12


@pytest.fixture(scope="module")
def briefing():
    return Briefing(open_board("2024"))


@pytest.fixture(scope="module")
def setup(briefing):
    return seat_teams(briefing, Market())


def scoring(briefing, **options):
    return Scoring(partial(season_wins, briefing.board.auction, [briefing.strength.runs_at_prices]), **options)


def test_a_digest_joined_from_batches_has_the_figures_of_one_plain_run(briefing, setup, monkeypatch):
    monkeypatch.setattr("simulator.engine.batches._LEAST_SHARE", 1)
    auction, progress = briefing.board.auction, []
    parts = [partial(Purchases.of, auction, range(len(auction.lots))), GroupedSales.of, partial(Squads.of, 5)]
    effort = Effort(RUNS, seed=3, jobs=3, report=lambda done, total: progress.append(done))
    [digest] = compare([Case(setup, scoring(briefing, seats=[4, 1], parts=parts))], effort)

    outcome = run_auction(setup, range(RUNS), 3)
    paid = np.zeros((len(auction.lots), len(auction.teams)))
    for lot, team, price, _ in outcome.sales:
        paid[lot, team] += price
    grouped = digest.part(GroupedSales)
    assert progress == [4, 8, 12]
    strength = briefing.strength.runs_at_prices(outcome.state.squads, outcome.state.paid)
    assert digest.wins == pytest.approx(wins(strength, auction)[:, [4, 1]])
    assert np.array_equal(digest.purse, outcome.state.purse[:, [4, 1]])
    assert np.array_equal(digest.part(Purchases).paid, paid)
    assert np.array_equal(np.bincount(grouped.keys // GROUPS, grouped.paid, paid.size), paid.ravel())
    assert np.array_equal(digest.part(Squads).players, outcome.state.squads[:5])


def test_cases_share_their_draws_run_for_run_whoever_prepares_them(briefing, setup):
    case, later = Case(setup, scoring(briefing)), Case(setup, scoring(briefing), first_run=5)
    ready, shifted, deferred = compare([case, Deferred(case.auction, lambda: [later, case])], Effort(RUNS, jobs=1))
    assert np.array_equal(ready.wins, deferred.wins)
    assert np.array_equal(ready.wins[5:], shifted.wins[:-5])
    assert not np.array_equal(ready.wins, shifted.wins)
    assert ready.parts == {}
