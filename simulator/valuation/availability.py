"""Marking down players who were ruled out of the season before the auction, whichever rating is in use."""

import numpy as np
import pandas as pd

from simulator.league.auction import Auction
from simulator.records.absences import ruled_out

# Judgement: the share of his season that a ruled-out player keeps, for the chance of an early return.
RULED_OUT_SHARE = 0.05
_THIS_SEASON = r"^(availability|curse_runs|(impact|expected_runs)(_low|_high|_error|_batting|_bowling|_fielding)?)$"


def with_known_absences(auction: Auction, rated: pd.DataFrame) -> pd.DataFrame:
    """Scales the columns for the coming season. A player's quality and his later seasons are unchanged."""
    share = np.where(ruled_out(auction), RULED_OUT_SHARE, 1.0)
    return rated.assign(**{str(name): rated[name] * share for name in rated.filter(regex=_THIS_SEASON)})
