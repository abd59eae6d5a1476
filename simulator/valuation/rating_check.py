"""Checking what a rating returns, since a user may have written it."""

import numpy as np
import pandas as pd

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.past import Past
from simulator.valuation.interfaces import Rating


def checked_ratings(model: Rating, auction: Auction, past: Past) -> pd.DataFrame:
    """The model's table for `auction.players`. If it has no `expected_runs`, they are taken to equal `impact`."""
    rated, who, players = model.rate(auction, past), f"The rating {type(model).__name__}", auction.players
    if not isinstance(rated, pd.DataFrame) or "impact" not in rated:
        raise UserError(f"{who} must return a DataFrame with an `impact` column.")
    if len(rated) != len(players):
        raise UserError(f"{who} gave {len(rated)} rows. Give one for each of the {len(players)} in `auction.players`.")
    impact = pd.to_numeric(rated["impact"], errors="coerce").to_numpy(float)
    if len(missing := np.flatnonzero(~np.isfinite(impact))):
        raise UserError(
            f"{who} gave no number as the impact of {len(missing)} of the players, such as {players[missing[0]].name}. "
            "Give 0 for one who is no better than a replacement."
        )
    rated = rated.reset_index(drop=True).assign(impact=impact)
    return rated if "expected_runs" in rated else rated.assign(expected_runs=impact)
