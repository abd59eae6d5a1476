"""What draws one team to a player more than its rivals, as far as is known before the day."""

import numpy as np

from simulator.league.arrays import Flags, Floats
from simulator.league.auction import Auction
from simulator.league.players import Position
from simulator.valuation.board import Board

# Each is a field of `Habits`, with what the log says when it raises a limit and when it lowers one.
AFFINITIES = {
    "former": ("its former player", ""),
    "released": ("", "it has just let him go"),
    "vacancy": ("it kept few of his kind", "it kept several of his kind"),
}


def affinities_of(board: Board) -> dict[str, Floats]:
    """(lots, teams) for each of TIES, signed so that more makes a side keener."""
    last_team, mega = last_teams(board.auction).astype(float), board.auction.rules.mega
    # A mega auction forces a side to give up players whom it wants. Before a mini auction it chooses to.
    return {"former": last_team * mega, "released": -last_team * (not mega), "vacancy": _vacancies(board)}


def last_teams(auction: Auction) -> Flags:
    """(lots, teams) whether he last played for that team."""
    previous = np.array([lot.previous_team or "" for lot in auction.lots], str)
    return np.asarray(previous[:, None] == np.array(auction.codes))


def _vacancies(board: Board) -> Floats:
    """(lots, teams) how many fewer than the average side it holds of those who do his job, home and overseas apart."""
    auction, lots = board.auction, len(board.auction.lots)
    kinds = 2 * board.jobs + np.array([player.overseas for player in auction.players], int)
    held = np.zeros((2 * len(Position), len(auction.codes)))
    np.add.at(held, (kinds[lots:], np.array([auction.codes.index(entry.team) for entry in auction.held], int)), 1)
    return np.asarray((held.mean(axis=1, keepdims=True) - held)[kinds[:lots]])
