"""The grades of Jadav and Tiwari (2016), exactly as published."""

import pandas as pd

from simulator.league.auction import Auction
from simulator.records.past import Past
from simulator.valuation.grades.scale import ALLROUNDER, BATTER, BOWLER, certain
from simulator.valuation.mvp import mvp_points


def published_grade(pbt: float, pbw: float) -> tuple[str, str, str]:
    """Returns a player's kind, his grade, and the rule that gave it."""
    if pbw == 0 or pbt / pbw >= 4:
        kind, measure, points = BATTER, "PBT", pbt
    elif pbw >= 1.25 * pbt:
        kind, measure, points = BOWLER, "PBW", pbw
    else:
        kind, measure, points = ALLROUNDER, "(PBT + PBW) / 2", (pbt + pbw) / 2
    if kind == ALLROUNDER:
        cuts = [("A", "≥ 6.5", points >= 6.5), ("B", "≥ 6", points >= 6), ("C", "≥ 5.5", points >= 5.5)]
    else:
        cuts = [("A", "≥ 7", points >= 7), ("B", "> 6", points > 6), ("C", "> 5", points > 5)]
    grade, test = next(((grade, test) for grade, test, holds in cuts if holds), ("D", "is short of a C"))
    return kind, grade, f"{kind} with {measure} = {points:.2f} {test}"


class PublishedGrader:
    """Grades players by fixed thresholds on career PBT and PBW."""

    def grade(self, auction: Auction, past: Past) -> pd.DataFrame:
        points = mvp_points(auction, past)
        rows = [published_grade(pbt, pbw) for pbt, pbw in zip(points["pbt"], points["pbw"], strict=True)]
        graded = pd.DataFrame(rows, columns=["grade_kind", "grade", "grade_rule"])
        return graded.assign(**certain(graded["grade"]), p_little_play=0.0)
