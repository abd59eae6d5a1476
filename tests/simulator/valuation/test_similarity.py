import numpy as np
import pytest

from scenarios.studies.opening import open_board
from simulator.league.errors import UserError
from simulator.league.players import Role
from simulator.records.roster import find_player
from simulator.valuation.similarity import TRAITS, fallbacks, similarity, trait_names


@pytest.fixture(scope="module")
def board():
    return open_board("2025")


def test_jaccard_ignores_the_traits_that_both_lack():
    # Two traits shared, and three that only one has.
    assert similarity(0b01111, 0b10011) == pytest.approx(2 / 5)
    assert similarity(0b01111, 0b10011, "matching") == pytest.approx(1 - 3 / len(TRAITS))
    with pytest.raises(UserError, match="jaccard"):
        similarity(1, 1, "jacard")


def test_traits_fit_in_32_bits_and_describe_known_players(board):
    def of(name):
        return set(trait_names(board.players["traits"][find_player(board.auction, name)]))

    assert board.players["traits"].max() < 2**32
    assert {"keeps", "left-hander", "league regular"} <= of("Rishabh Pant")
    assert {"pace", "left-arm", "bowls in the powerplay", "overseas"} <= of("Trent Boult")
    assert not {"bats", "spin"} & of("Trent Boult")
    assert {"wrist spin", "bowls the middle overs"} <= of("Yuzvendra Chahal")


def test_a_keepers_fallbacks_are_keepers_and_established_ones_come_first(board):
    places, _ = fallbacks(board, find_player(board.auction, "Jos Buttler"))
    players = [board.auction.players[place] for place in places]
    assert {player.role for player in players} == {Role.KEEPER}
    assert {"Phil Salt", "Quinton De Kock"} <= {player.name for player in players[:5]}


@pytest.mark.parametrize(
    ("target", "alike", "unlike"),
    [
        ("Prithvi Shaw", "Finn Allen", "Tim David"),
        ("Krunal Pandya", "Shahbaz Ahamad", "Kyle Mayers"),
        ("Tushar Deshpande", "Mukesh Kumar", "Ishant Sharma"),
    ],
)
def test_a_fallback_does_what_the_target_is_bought_for(board, target, alike, unlike):
    places, _ = fallbacks(board, find_player(board.auction, target))
    assert find_player(board.auction, alike) in places[:5]
    assert find_player(board.auction, unlike) not in places


def test_a_fallback_must_be_among_those_on_offer(board):
    target = find_player(board.auction, "Arshdeep Singh")
    first, *rest = fallbacks(board, target)[0]
    assert fallbacks(board, target, np.arange(len(board.auction.lots)) != first)[0].tolist() == rest
    assert target not in (first, *rest)
