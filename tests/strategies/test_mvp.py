from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr

from scenarios.history.record import open_record
from scenarios.studies.opening import open_board
from simulator.engine.bidder import View
from simulator.engine.hammer import record_sales
from simulator.engine.random_keys import run_keys
from simulator.engine.room import run_auction
from simulator.engine.state import PRICE, read_only
from simulator.records.roster import find_player
from simulator.squad.constraints import Situation
from simulator.valuation.similarity import fallbacks
from strategies.catalogue import strategy_from
from strategies.mvp import Mvp
from strategies.strategy import Briefing, seat_teams

BARE = Mvp(mvp=False, grade=False, lift=False, plan=False, fallbacks=False)


class Table:
    """One team's bidder, asked for its limit on every lot, and told of sales that the test makes up."""

    def __init__(self, eve, strategy, code="PBKS"):
        self.start, self.seat, self.state = eve.start, eve.board.auction.codes.index(code), eve.start.state.repeated(1)
        seats, luck = np.array([self.seat], np.int32), lambda purpose: run_keys(0, purpose, range(1))
        view = View(read_only(self.start.terms), read_only(self.state), seats, luck, rounds_left=3)
        self.bidder = strategy.prepare(eve, (self.seat,))(view)
        self.bidder.set_opens()

    def limits(self):
        found = []
        for lot in range(len(self.start.terms.opening)):
            self.state.lot[0] = lot
            found.append(float(self.bidder.limits()[0, 0]))
        return np.array(found)

    def sell(self, lots, price, seat=None):
        for lot in lots:
            self.state.lot[0], self.state.leader[0], self.state.price[0] = (
                lot,
                self.seat if seat is None else seat,
                price,
            )
            record_sales(self.start.terms, self.state, np.zeros(1, bool))
            self.bidder.hammer_falls()
        return self

    def skip_to(self, stage):
        self.state.stage[0] = stage
        self.bidder.set_opens()
        return self


def effect(on, off):
    """(lots,) the log of one table's limits over the other's; NaN where either does not go past the base price."""
    base, high, low = on.start.terms.opening, on.limits(), off.limits()
    return np.log(np.where(high > base, high, np.nan) / np.where(low > base, low, np.nan))


def switched_on(eve, ingredient, code="PBKS", buys=()):
    tables = (Table(eve, strategy, code).sell(buys, 30) for strategy in (replace(BARE, **{ingredient: True}), BARE))
    return effect(*tables)


def listed(eve, column):
    return eve.board.players[column].to_numpy()[: len(eve.board.auction.lots)]


def home_players(eve, role):
    return np.flatnonzero([lot.player.role == role and not lot.player.overseas for lot in eve.board.auction.lots])


def test_each_ingredient_is_switched_off_by_name():
    assert strategy_from("mvp:mvp=off,grade=off,lift=off,plan=off,fallbacks=off") == BARE


@pytest.mark.parametrize(("role", "points"), [("batter", "pbt"), ("bowler", "pbw")])
def test_it_bids_more_for_more_mvp_points(eve, role, points):
    lots = home_players(eve, role)
    assert spearmanr(switched_on(eve, "mvp")[lots], listed(eve, points)[lots], nan_policy="omit").statistic > 0.6


def test_mvp_follows_its_needs_as_the_squad_fills(eve):
    batters, bowlers = home_players(eve, "batter"), home_players(eve, "bowler")
    has_batters, has_bowlers = (switched_on(eve, "mvp", buys=buys[:8]) for buys in (batters, bowlers))
    assert np.nanmedian((has_batters - has_bowlers)[bowlers]) > 0.03
    assert np.nanmedian((has_batters - has_bowlers)[batters]) < -0.03


def test_it_bids_more_for_a_better_grade(eve):
    change, good = switched_on(eve, "grade"), listed(eve, "p_a") + listed(eve, "p_b")
    assert spearmanr(change, good * (1 - listed(eve, "p_little_play")), nan_policy="omit").statistic > 0.8
    assert np.nanmin(change) < -0.05 < 0.03 < np.nanmax(change)


def lift_with(eve, squad):
    pairs, total = eve.board.pairs, np.zeros(len(eve.board.auction.players))
    for first, second, lift in zip(pairs.first, pairs.second, pairs.log_lift, strict=True):
        total[first] += lift * (second in squad)
        total[second] += lift * (first in squad)
    return total[: len(eve.board.auction.lots)]


def test_it_bids_more_for_lift_with_those_it_holds_and_those_it_buys(eve):
    auction, held = eve.board.auction, switched_on(eve, "lift", "CSK")
    assert spearmanr(held, lift_with(eve, auction.squad("CSK")), nan_policy="omit").statistic > 0.9
    bought = [find_player(auction, "KL Rahul")]
    change = switched_on(eve, "lift", "CSK", bought) - held
    felt = np.abs(change) > 0.006
    assert felt.sum() >= 5
    assert (np.sign(change) == np.sign(lift_with(eve, bought)))[felt].all()


def targets(eve, happens=lambda table: table):
    """The lots for which it bids more than it would with no plan."""
    on, off = (happens(Table(eve, each)).limits() for each in (Mvp(), Mvp(plan=False)))
    assert (on >= off).all()
    return set(np.flatnonzero(on > off).tolist())


def test_it_bids_more_for_the_squad_that_pulp_picks_and_for_nobody_else(eve):
    auction, prices = eve.board.auction, eve.board.prices.at(0.5)
    buys = Mvp().choose(eve, auction.codes.index("PBKS"), Situation.on_the_eve(auction, "PBKS", prices))
    assert 16 <= len(buys) <= 23
    assert prices[list(buys)].sum() <= 11_050
    assert set(buys) >= targets(eve) >= {lot for lot in buys if prices[lot] > 2 * auction.lots[lot].base_price_lakh}


def test_the_plan_is_revised_for_who_is_left_and_for_its_purse(eve):
    prices, stage = eve.board.prices.at(0.5), 116
    rich = targets(eve, lambda table: table.sell(range(1, 5), 1000).skip_to(stage))
    poor = targets(eve, lambda table: table.sell(range(1, 5), 2400).skip_to(stage))
    assert min(targets(eve)) < 12 < min(rich | poor)
    assert prices[list(rich)].sum() > prices[list(poor)].sum() > 0


def test_a_lost_target_passes_its_premium_to_a_player_like_him(eve):
    lost, planned = min(targets(eve)), targets(eve)
    on, off = (Table(eve, Mvp(fallbacks=falls)).sell([lost], 1000, seat=0).limits() for falls in (True, False))
    (heir,) = np.flatnonzero(on != off)
    sets = np.array([lot.set_no for lot in eve.board.auction.lots])
    alike = [lot for lot in fallbacks(eve.board, lost, sets >= sets[lost])[0] if lot not in planned]
    assert heir == alike[0]
    assert on[heir] > 1.2 * off[heir]


def ten_agents(briefing, runs):
    """The end of the runs, the share of each run's spend that its ten dearest take, and the share of money left."""
    auction, state = briefing.board.auction, run_auction(seat_teams(briefing, Mvp()), range(runs), 0).state
    roles = np.array([*(str(player.role) for player in auction.players), ""])[state.squads]
    assert (roles == "keeper").sum(axis=2).min() >= 1
    assert (roles == "bowler").sum(axis=2).min() >= 5
    assert state.size.min() >= 18
    prices = np.sort(state.ledger[:, :, PRICE])
    purses = sum(team.purse_lakh for team in auction.teams)
    return state, prices[:, -10:].sum(axis=1) / prices.sum(axis=1), state.purse.sum(axis=1) / purses


def test_ten_agents_give_a_believable_2025(eve):
    state, top_ten, left = ten_agents(eve, 500)
    assert (state.owner[:, open_record("2025").price.argsort()[-20:]] >= 0).mean(axis=0).min() >= 0.95
    assert 0.2 < top_ten.min() < top_ten.max() < 0.35
    assert left.max() < 0.08


def test_they_give_a_believable_mini_auction():
    real = np.sort(open_record("2021").price)
    state, top_ten, left = ten_agents(Briefing(open_board("2021")), 200)
    assert state.sold.mean() == pytest.approx((real > 0).sum(), rel=0.15)
    assert top_ten.mean() == pytest.approx(real[-10:].sum() / real.sum(), abs=0.1)
    assert left.mean() < 0.4


def test_an_edited_subclass_makes_its_own_plans(eve):
    def prepare(edit):
        class Mine(Mvp):
            def choose(self, briefing, team, situation):
                asked.add(edit)
                return ()

        Mine().prepare(eve, (0,))

    asked = set()
    prepare("first")
    prepare("second")
    assert asked == {"first", "second"}
