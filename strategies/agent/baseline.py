"""A level-headed franchise agent, which other strategies bend their own way."""

from dataclasses import replace

import numpy as np

from simulator.league.arrays import Floats
from simulator.valuation.board import Board
from strategies.agent.bidder import AgentConfig
from strategies.agent.market_params import habits_for

# A player who is unlikely to sell is worth only this power of that chance, times his price if he does.
_DOUBT = 0.8
_WEIGHTS = {"need": 0.15, "panic": 0.2, "points": 0.3, "wealth": 0.5, "places": 0.1, "inflation": 0.9}


def unsold_discount(board: Board) -> Floats:
    """(lots,) log, never above 0."""
    return np.asarray(_DOUBT * np.log(np.maximum(board.prices.p_sold, 1e-3)))


def going_rate(board: Board) -> Floats:
    """(lots,) log lakh."""
    return np.asarray(np.log(board.prices.at(0.5)) + unsold_discount(board))


def baseline_config(board: Board, worth: Floats) -> AgentConfig:
    """Starts from `worth` (lots,) log lakh, bids up for its needs, and paces its purse against the room's."""
    unspent, unfilled = habits_for(board.auction).leftovers(board)
    return AgentConfig(worth[:, None], 0.0, _WEIGHTS, reach=0.5, fill=1.0, unspent=unspent, unfilled=unfilled)


def biased_config(board: Board, why: tuple[str, str], lean: Floats) -> AgentConfig:
    """The steady agent at the going rate, with a `lean` (lots, 1 or seats) that the log explains by `why`."""
    return replace(baseline_config(board, going_rate(board)), biases={why: lean})


def share_spent_before(board: Board) -> Floats:
    """(lots,) how much of the forecast spend goes on the sets before his."""
    sets = np.unique([lot.set_no for lot in board.auction.lots], return_inverse=True)[1]
    spend = np.bincount(sets, board.prices.p_sold * board.prices.mean)
    return np.asarray((spend.cumsum() - spend)[sets] / max(spend.sum(), 1))
