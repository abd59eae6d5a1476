from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from simulator.league.players import Position, Role
from simulator.squad.constraints import (
    CountConstraint,
    Infeasible,
    exclude,
    lock,
    overseas_cap,
    price_cap,
    role_minimum,
)
from simulator.squad.milp import LAKH_GAP, RUNS_GAP
from simulator.squad.optimiser import best_squad, cheapest_squad, next_best_squads, walk_away_price
from simulator.squad.shortlist import shortlist

LOTS = 12
BOUGHT = np.array(list(product([False, True], repeat=LOTS)))
NEAR = RUNS_GAP + 0.1  # the solver's gap, and its leaning to the cheaper squad


@pytest.fixture(params=range(12))
def small(request, made_up):
    """A market small enough to try every squad: with each one's runs (-inf if it breaks a rule) and cost."""
    seed = request.param
    held = [5, 9, 14][seed % 3]
    rules = {"squad_min": held + 1, "squad_max": held + 2 + seed % 4, "overseas_max": held // 2 + 3}
    strength, situation = made_up(seed, LOTS, held, 900, [1, 2, 7, 7][seed % 4], side_overseas_max=2, **rules)
    strength = replace(strength, side_minimums=((Position.SPIN, 3 * (seed % 5 == 0)),))
    every = np.hstack([BOUGHT, np.ones((len(BOUGHT), held), dtype=bool)])
    bowls = np.array([player.role in (Role.BOWLER, Role.ALLROUNDER) for player in situation.auction.players])
    legal = (rules["squad_min"] <= every.sum(axis=1)) & (every.sum(axis=1) <= rules["squad_max"])
    legal &= every[:, strength.overseas].sum(axis=1) <= max(rules["overseas_max"], strength.overseas[LOTS:].sum())
    cost, bowlers = BOUGHT @ situation.lakh, every[:, bowls].sum(axis=1)
    legal &= bowlers >= min(5, bowlers[legal & (cost <= 900)].max())
    runs = strength.runs(np.where(every, np.arange(LOTS + held), -1))
    return strength, situation, np.where(legal, runs, -np.inf), cost


def test_the_best_squad_is_the_best_of_all_that_the_purse_buys(small):
    strength, situation, runs, cost = small
    plan = best_squad(strength, situation)
    assert plan.runs == pytest.approx(runs[cost <= 900].max(), abs=NEAR)
    assert plan.cost_lakh <= 900


def test_the_cheapest_squad_is_the_cheapest_of_all_that_are_strong_enough(small):
    strength, situation, runs, cost = small
    affordable = np.sort(runs[(cost <= 900) & np.isfinite(runs)])
    target = affordable[len(affordable) * 9 // 10]
    plan = cheapest_squad(strength, situation, target)
    assert plan.runs >= target - 1e-4
    assert plan.cost_lakh == pytest.approx(cost[runs >= target].min(), abs=LAKH_GAP)
    assert cheapest_squad(strength, situation, affordable[-1] + 0.01) is None


@pytest.mark.parametrize("seed", range(4))
def test_he_is_bought_just_under_his_walk_away_price_and_not_just_over(made_up, seed):
    strength, situation = made_up(seed, lots=50, held=16, purse=1500)
    best = best_squad(strength, situation)
    star = max(best.buys, key=lambda lot: strength.values[lot])
    price = walk_away_price(strength, situation, star)
    without = best_squad(strength, situation, [exclude(situation.auction, star)]).runs
    locked = [lock(situation.auction, star)]
    assert price >= situation.lakh[star]
    assert best_squad(strength, situation.priced(star, price), locked).runs >= without - NEAR
    assert best_squad(strength, situation.priced(star, price + 10), locked).runs < without + 1e-3
    assert walk_away_price(strength, situation, star, [price_cap(situation.auction, 35, star)]) == 35
    assert walk_away_price(strength, situation, star, [exclude(situation.auction, star)]) == 0


def test_a_locked_player_is_worth_all_that_can_be_spared(made_up):
    strength, situation = made_up(0, held=15, purse=1000)
    situation = replace(situation, prices=np.full(120, 30))
    home = int(np.flatnonzero(~strength.overseas)[0])
    assert walk_away_price(strength, situation, home, [lock(situation.auction, home)]) == 1000 - 2 * 30


def test_pruning_a_long_list_loses_nothing(made_up):
    strength, situation = made_up(1, lots=150, held=18, purse=1200)
    limit = CountConstraint("places", None, most=25)
    apart = [CountConstraint(f"lot {lot}", (lot,), most=1) for lot in range(150)]  # nobody can stand in for anybody
    assert len(shortlist(strength, situation, [limit]).lots) < 0.9 * len(shortlist(strength, situation, apart).lots)
    assert best_squad(strength, situation).runs == pytest.approx(best_squad(strength, situation, apart).runs, abs=NEAR)


def test_every_kind_of_constraint_is_kept(made_up):
    strength, situation = made_up(2)
    auction, free = situation.auction, best_squad(strength, situation)
    dud = int(np.argmin(np.where(strength.overseas, np.inf, strength.impact)[:120]))
    rows = [lock(auction, dud), exclude(auction, free.buys[0]), overseas_cap(auction, 3), price_cap(auction, 300)]
    plan = best_squad(strength, situation, [*rows, role_minimum(auction, [Role.KEEPER], 5)])
    assert dud in plan.buys
    assert free.buys[0] not in plan.buys
    assert strength.overseas[list(plan.squad)].sum() <= 3
    assert situation.lakh[list(plan.buys)].max() <= 300
    assert sum(auction.players[player].role is Role.KEEPER for player in plan.squad) >= 5
    assert plan.runs < free.runs


def test_a_lakh_is_worth_about_what_more_money_really_adds(made_up):
    strength, situation = made_up(3, purse=3000)
    less, plan, more = (best_squad(strength, replace(situation, purse_lakh=lakh)) for lakh in (2500, 3000, 3500))
    assert plan.margins.lakh == pytest.approx((more.runs - less.runs) / 1000, rel=0.2)
    assert plan.margins.overseas_place >= 0


def test_a_purse_too_small_for_the_least_squad_buys_as_many_as_it_can(made_up):
    strength, situation = made_up(0, held=9, purse=100)
    plan = best_squad(strength, situation)
    assert len(plan.buys) == 3
    assert plan.eased == ("at least 18 and at most 25 players",)


def test_an_empty_list_leaves_the_squad_as_it_is_and_reports_the_unspent_money(made_up):
    strength, situation = made_up(0, held=2, purse_limit_lakh=10000)
    plan = best_squad(strength, replace(situation, available=np.zeros(120, dtype=bool)))
    assert (plan.buys, len(plan.eased), plan.spend_shortfall_lakh) == ((), 2, 4000 - 2500)


def test_only_the_constraints_that_clash_are_named(made_up):
    strength, situation = made_up(0, held=18, purse=1000)
    auction = situation.auction
    first, second, third = np.flatnonzero(~strength.overseas)[:3].tolist()
    situation = situation.priced(first, 600).priced(second, 600).priced(third, 30)
    locks = [lock(auction, lot) for lot in (first, third, second)]
    with pytest.raises(Infeasible) as too_dear:
        best_squad(strength, situation, [exclude(auction, 100), *locks])
    assert too_dear.value.names == (f"lock P{first}", f"lock P{second}", "a purse of 10.00 cr")
    with pytest.raises(Infeasible) as capped:
        best_squad(strength, situation, [*locks[:2], price_cap(auction, 500)])
    assert capped.value.names == (f"lock P{first}", "at most 5.00 cr for anyone")


def test_next_best_squads_differ_in_the_side_and_get_no_stronger(made_up):
    strength, situation = made_up(4)
    best = best_squad(strength, situation)
    second, third = next_best_squads(strength, situation, best, 2)
    assert best.runs + NEAR >= second.runs >= third.runs - NEAR
    for earlier, later in ((best, second), (best, third), (second, third)):
        assert len(set(strength.side(earlier.squad).players) - set(later.squad)) >= 3
