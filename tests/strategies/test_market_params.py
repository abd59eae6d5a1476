from dataclasses import replace

import numpy as np
import pytest

from simulator.league.players import Role
from strategies.agent.market_params import expected_order_statistic, role_scarcity


@pytest.mark.parametrize(("rank", "sides", "expected"), [(1, 2, 0.564), (2, 3, 0), (1, 10, 1.539), (2, 50, 1.855)])
def test_the_highest_draws_are_the_tabled_normal_order_statistics(rank, sides, expected):
    assert expected_order_statistic(rank, sides) == pytest.approx(expected, abs=0.015)


def test_no_role_is_scarce_where_all_have_the_same_one(eve):
    auction = eve.board.auction
    lots, held = (
        tuple(replace(each, player=replace(each.player, role=Role.BATTER)) for each in entries)
        for entries in (auction.lots, auction.held)
    )
    alike = replace(eve.board, auction=replace(auction, lots=lots, held=held))
    np.testing.assert_allclose(role_scarcity(alike), 0, atol=1e-9)
