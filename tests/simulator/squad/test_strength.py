from dataclasses import replace
from functools import cache
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

from simulator.league.errors import UserError
from simulator.league.players import Position
from simulator.league.rules import Rules
from simulator.squad.picking import DEPTH
from simulator.squad.shapes import (
    ALLROUNDER,
    COVER_SHARE,
    DEATH,
    KEEPER,
    MIDDLE,
    NEW_BALL,
    OPENER,
    SIDE_SHARE,
    SPIN,
    layers,
)
from simulator.squad.strength import SideStrength

BALANCED = [OPENER, OPENER, MIDDLE, MIDDLE, KEEPER, ALLROUNDER, NEW_BALL, NEW_BALL, DEATH, SPIN, SPIN]


def random_strength(rng, players):
    rules = Rules(impact_player=bool(rng.integers(2)), side_overseas_max=int(rng.choice([0, 2, 4])))
    positions = rng.choice(7, players, p=rng.dirichlet(np.ones(7) * 2))
    impact = rng.normal(25, 30, players).round(int(rng.choice([-1, 3])))
    minimums = ((Position.SPIN, int(rng.choice([0, 3]))),)
    return SideStrength(impact, positions, rng.random(players) < 0.5, rules, minimums)


def of(positions, impact, overseas=False):
    impact = np.broadcast_to(impact, len(positions)).astype(float)
    return SideStrength(impact, np.array(positions), np.broadcast_to(overseas, len(positions)), Rules())


def runs_of_all(strength, **keywords):
    return strength.runs(np.arange(len(strength.impact))[None], **keywords)[0]


@cache
def legal_shapes(size, quotas):
    every = np.array(list(combinations_with_replacement(range(7), size)))
    shapes = (every[:, :, None] == np.arange(7)).sum(axis=1)
    costs = np.zeros(len(shapes))
    for quota in quotas:
        count = shapes[:, quota.positions].sum(axis=1)
        costs[count < quota.insisted] = np.inf
        for distance, steps in ((quota.low - count, quota.under), (count - quota.high, quota.over)):
            costs += sum((distance > i) * cost for i, cost in enumerate(steps))
            costs[distance > len(steps)] = np.inf
    return shapes[np.isfinite(costs)], costs[np.isfinite(costs)]


def brute_force(strength, layer):
    """Every choice of overseas players, in every legal shape."""
    shapes, costs = legal_shapes(layer.size, layer.quotas)
    abroad, best = np.flatnonzero(strength.overseas), -np.inf
    for chosen in combinations(abroad, min(layer.overseas, len(abroad))):
        allowed = ~strength.overseas
        allowed[list(chosen)] = True
        worth = -costs
        for position in range(7):
            ranked = sorted(strength.values[allowed & (strength.positions == position)], reverse=True)
            worth = worth + np.cumsum([0, *ranked, *[0] * layer.size])[shapes[:, position]]
        best = max(best, worth.max())
    return best


@pytest.mark.parametrize("seed", range(40))
def test_strength_is_the_best_over_every_side_and_shape(seed):
    rng = np.random.default_rng(seed)
    strength = random_strength(rng, int(rng.integers(1, 23)))
    expected = sum(layer.weight * brute_force(strength, layer) for layer in strength.layers)
    assert runs_of_all(strength) == pytest.approx(expected + strength.weights[-1] * strength.values.sum())


@pytest.mark.parametrize("seed", range(5))
def test_another_player_or_a_better_one_never_weakens_a_squad(seed):
    rng = np.random.default_rng(seed)
    strength = random_strength(rng, 200)
    squads = rng.random((500, 200)).argsort(axis=1)[:, :25]
    runs = strength.runs(squads)
    assert (runs >= strength.runs(squads[:, 1:]) - 1e-9).all()
    assert (replace(strength, impact=strength.impact + rng.exponential(5, 200)).runs(squads) >= runs - 1e-9).all()
    assert strength.runs(squads, scored_on=strength.values) == pytest.approx(runs, abs=1e-3)


def test_a_balanced_eleven_earns_its_share_of_the_season():
    assert runs_of_all(of(BALANCED, 50)) == pytest.approx(11 * 50 * SIDE_SHARE)


def test_a_fifth_overseas_player_is_only_cover():
    strength = of(BALANCED, 50, overseas=np.arange(11) < 5)
    assert runs_of_all(strength) == pytest.approx(50 * (10 * SIDE_SHARE + COVER_SHARE))


def test_a_third_opener_is_worth_less_than_a_middle_order_batter():
    assert runs_of_all(of([OPENER] * 3, 50)) < runs_of_all(of([OPENER, OPENER, MIDDLE], 50))


def test_a_squad_of_batters_has_holes_for_a_keeper_and_an_attack():
    side = of([OPENER] * 4 + [MIDDLE] * 8, 200).side(range(12))
    assert len(side.players) == 5
    assert {Position.KEEPER, Position.NEW_BALL, Position.DEATH, Position.SPIN} <= set(side.holes)
    assert len(side.holes) == 6


def test_a_twelve_has_three_quicks_however_good_its_spinners_and_batters():
    positions = [OPENER, OPENER, MIDDLE, MIDDLE, MIDDLE, KEEPER, ALLROUNDER, SPIN, SPIN, SPIN, NEW_BALL, DEATH, DEATH]
    strength = replace(of(positions, [100] * 12 + [1]), rules=Rules(impact_player=True))
    assert {10, 11, 12} <= set(strength.side(range(13)).players)


def test_players_below_replacement_still_take_the_field_best_first():
    side = of([*BALANCED, MIDDLE], [-5] * 11 + [-40]).side(range(12))
    assert (sorted(side.players), side.holes, side.cover) == (list(range(11)), (), (11,))


def test_hindsight_scores_the_side_that_was_picked_beforehand():
    strength = of([*BALANCED, MIDDLE], [50] * 11 + [1])
    later = np.array([-10.0] * 11 + [300])
    assert runs_of_all(strength, scored_on=later) == pytest.approx(-110 * SIDE_SHARE + 300 * COVER_SHARE)


def test_padding_and_order_change_nothing():
    strength = of(BALANCED, np.arange(11) * 10)
    runs = strength.runs(np.array([[3, 10, 1, -1, -1], [-1, 1, -1, 10, 3], [-1] * 5]))
    assert runs == pytest.approx([140 * SIDE_SHARE, 140 * SIDE_SHARE, 0])


def test_minimums_that_fill_the_side_with_openers_are_refused():
    with pytest.raises(UserError, match="No side of 11"):
        runs_of_all(replace(of(BALANCED, 50), side_minimums=((Position.OPENER, 8),)))


@pytest.mark.parametrize("impact_player", [False, True])
def test_the_picker_keeps_more_of_each_class_than_any_layer_can_use(impact_player):
    rules = Rules(impact_player=impact_player)
    assert max(quota.most for layer in layers(rules) for quota in layer.quotas[: len(Position)]) < DEPTH
