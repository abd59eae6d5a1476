"""The grades, and the kinds of player within which they are given."""

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.valuation.usage import ALLROUNDER_OVERS, FRONT_LINE_OVERS, TAIL_SLOT

GRADES = ("A", "B", "C", "D")
CHANCES = ("p_a", "p_b", "p_c", "p_d")
BATTER, ALLROUNDER, BOWLER = "batter", "all-rounder", "bowler"


def kinds(overs: Floats, bat_slot: Floats) -> list[str]:
    """Classifies by overs a match and batting position. A front-line bowler in the top seven is an all-rounder."""
    bowls = overs >= ALLROUNDER_OVERS
    tail = bat_slot >= np.where(overs >= FRONT_LINE_OVERS, TAIL_SLOT - 0.5, TAIL_SLOT)
    return list(np.select([bowls & tail, bowls], [BOWLER, ALLROUNDER], BATTER).tolist())


def certain(grades: pd.Series) -> dict[str, pd.Series]:
    """Returns the probability columns of a deterministic grader: 1 for the grade given and 0 for the rest."""
    return {chance: (grades == grade).astype(float) for chance, grade in zip(CHANCES, GRADES, strict=True)}
