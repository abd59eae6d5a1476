"""What a player is worth when the auction buys more than one season of him."""

import numpy as np

from simulator.league.arrays import Floats
from simulator.league.errors import UserError
from simulator.valuation.board import Board

SEASON_COLUMNS = ("impact", "impact_next", "impact_after_next")
# Judgement: a released fee is spent in a mini auction, where few good players are left and money buys about half.
RESPENT_SHARE = 0.5


def season_values(board: Board, horizon: int) -> Floats:
    """(horizon, players) the runs that each player's slot yields, season by season.

    After the first he is kept at his aged impact, or released if his fee would buy more than that.
    """
    if not 1 <= horizon <= len(SEASON_COLUMNS):
        raise UserError(f"The horizon is from 1 to {len(SEASON_COLUMNS)} seasons, not {horizon}.")
    first = board.column("impact")
    if horizon == 1:
        return first[None]
    if missing := [name for name in SEASON_COLUMNS[:horizon] if name not in board.players]:
        raise UserError(f"This rating does not forecast later seasons (it has no {missing[0]}). Use a horizon of 1.")
    first = np.fmax(first, 0)
    prices, sold = board.prices.mean, board.prices.p_sold
    runs_per_lakh = (sold * first[: len(sold)]).sum() / max((sold * prices).sum(), 1)
    fees = np.concatenate([prices, board.auction.fees])
    released = RESPENT_SHARE * runs_per_lakh * fees
    return np.array([first, *(np.fmax(board.column(name), released) for name in SEASON_COLUMNS[1:horizon])])
