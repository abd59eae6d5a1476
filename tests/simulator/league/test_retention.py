from dataclasses import replace

import pytest

from simulator.league.auction import Held, Team
from simulator.league.players import Player, Role
from simulator.league.retention import broken_rules, cards_left, slab_charges
from simulator.league.rules import Rules

RULES = Rules(
    squad_min=0,
    right_to_match="match",
    keep_max=(("total", 4), ("uncapped", 1)),
    cards_max=2,
    capped_slabs_lakh=((1800,), (1800, 1400)),
    uncapped_slab_lakh=400,
)


def squad(capped=(), uncapped=()):
    fees = [(fee, True) for fee in capped] + [(fee, False) for fee in uncapped]
    return [Held("A", Player(str(i), str(i), Role.BATTER, capped=flag), fee) for i, (fee, flag) in enumerate(fees)]


@pytest.mark.parametrize(("in_total", "charges"), [(False, [1400, 2100, 400]), (True, [1100, 2100, 400])])
def test_a_fee_above_its_slab_counts_towards_the_others_only_if_slabs_apply_in_total(in_total, charges):
    assert slab_charges(replace(RULES, slabs_in_total=in_total), squad([1000, 2100], [100])) == charges


def test_a_team_has_a_card_for_each_player_it_may_still_keep_up_to_the_limit():
    assert [cards_left(RULES, retained) for retained in range(6)] == [2, 2, 2, 1, 0, 0]


def test_each_broken_limit_is_named():
    assert broken_rules(RULES, Team("A", 0), squad([1, 1], [1]), 0) == {}
    assert broken_rules(RULES, Team("A", -50), squad([1, 1, 1], [1, 1]), 0) == {
        "keep_max.total": "A would hold 5 players, and keep_max.total allows 4.",
        "keep_max.uncapped": "A would hold 2 uncapped players, and keep_max.uncapped allows 1.",
        "capped_slabs_lakh": "A would hold 3 capped players, and capped_slabs_lakh allows 2.",
        "purse": "A would be 0.50 cr over its purse.",
    }
