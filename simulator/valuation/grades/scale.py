"""The grades: their bands of impact on the board, and the kinds of player within which a classifier gives them."""

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats, Ints
from simulator.valuation.usage import ALLROUNDER_OVERS, FRONT_LINE_OVERS, TAIL_SLOT

GRADES = ("A", "B", "C", "D")
CHANCES = ("p_a", "p_b", "p_c", "p_d")
BATTER, ALLROUNDER, BOWLER = "batter", "all-rounder", "bowler"
# Impact in a season of `_SCALE_MATCHES`, rounded from the 2025 board. The IPL's boards have about two As and four
# or five Bs for each team. A C is a lesser regular or on the bench, and a D is a replacement.
_SCALE_MATCHES = 14
_LEAST_IMPACT = (70, 45, 15)
TYPICAL_IMPACT = dict(zip(GRADES, (90, 55, 30, 0), strict=True))


def season_scale(matches: int) -> float:
    """What the scale's impacts are multiplied by in a season of this many matches."""
    return max(matches, 1) / _SCALE_MATCHES


def grades_below_a(impact: Floats | float, matches: int) -> Ints:
    """Each impact's index in `GRADES`."""
    return np.asarray(np.digitize(impact, np.multiply(_LEAST_IMPACT, season_scale(matches))))


def grades_of(impact: Floats, matches: int) -> list[str]:
    """The board's grade for each impact."""
    return [GRADES[index] for index in grades_below_a(impact, matches)]


def impact_for_grade(grade: str, impact: float, matches: int) -> float:
    """The impact of a player who is given a grade: his own if it is in that band, and otherwise a typical one."""
    is_his = GRADES[grades_below_a(impact, matches)] == grade
    return impact if is_his else TYPICAL_IMPACT[grade] * season_scale(matches)


def kinds(overs: Floats, bat_slot: Floats) -> list[str]:
    """Classifies by overs a match and batting position. A front-line bowler in the top seven is an all-rounder."""
    bowls = overs >= ALLROUNDER_OVERS
    tail = bat_slot >= np.where(overs >= FRONT_LINE_OVERS, TAIL_SLOT - 0.5, TAIL_SLOT)
    return list(np.select([bowls & tail, bowls], [BOWLER, ALLROUNDER], BATTER).tolist())


def certain(grades: pd.Series) -> dict[str, pd.Series]:
    """Returns the probability columns of a deterministic grader: 1 for the grade given and 0 for the rest."""
    return {chance: (grades == grade).astype(float) for chance, grade in zip(CHANCES, GRADES, strict=True)}
