from dataclasses import replace

import numpy as np
import pytest

from scenarios.studies.opening import open_board
from simulator.records.roster import find_player
from simulator.valuation.appraisal import reappraise
from strategies.agent.market_params import affinities_of


def tied(board, name, tie):
    row = affinities_of(board)[tie][find_player(board.auction, name)]
    return {code: pull for code, pull in zip(board.auction.codes, row, strict=True) if pull}


def test_his_last_team_is_drawn_to_him_at_a_mega_auction_and_shy_of_him_at_a_mini(eve):
    mini = open_board("2024")
    assert (tied(eve.board, "Rishabh Pant", "former"), tied(eve.board, "Rishabh Pant", "released")) == ({"DC": 1}, {})
    assert (tied(mini, "Harry Brook", "former"), tied(mini, "Harry Brook", "released")) == ({}, {"SRH": -1})


def test_a_team_that_lets_an_overseas_keeper_go_has_room_for_another_and_for_no_one_else(eve):
    auction = eve.board.auction
    held = tuple(entry for entry in auction.held if entry.player.name != "Heinrich Klaasen")
    change = (
        affinities_of(reappraise(eve.board, replace(auction, held=held)))["vacancy"]
        - affinities_of(eve.board)["vacancy"]
    )
    assert change[find_player(auction, "Quinton de Kock")] == pytest.approx((np.array(auction.codes) == "SRH") - 0.1)
    assert not change[[find_player(auction, name) for name in ("Rishabh Pant", "Mitchell Starc")]].any()
