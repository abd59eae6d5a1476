from datetime import date

import numpy as np
import pandas as pd
import pytest

from simulator.records.past import before
from simulator.valuation.impact.adjusted_matches import league_levels
from simulator.valuation.impact.runs import season_totals
from simulator.valuation.regression import fit_ridge


def test_a_seasons_value_is_what_a_plain_sum_over_phases_gives():
    rows = before(date(2017, 1, 1)).appearances.query("competition == 'ipl' and season == 2016")
    kohli = rows[rows["name"] == "V Kohli"]
    assert kohli["bat_runs"].sum() == 973
    above = 0
    for phase, wicket in (("pp", 9), ("mid", 6.5), ("death", 2.5)):
        for skill, fallen, sign in (("bat", "outs", 1), ("bowl", "wickets", -1)):
            net = rows[f"{skill}_runs_{phase}"] - wicket * rows[f"{skill}_{fallen}_{phase}"]
            balls = rows[f"{skill}_balls_{phase}"]
            above += sign * (net[kohli.index].sum() - balls[kohli.index].sum() * net.sum() / balls.sum())

    totals = season_totals(rows)

    his = totals.loc[(2016, kohli["player"].iloc[0])]
    assert his["above"] == pytest.approx(above)
    assert his["value"] == pytest.approx(above + 0.2 * (kohli["bat_balls"] + kohli["bowl_balls"]).sum())
    assert his["share"] == pytest.approx(1)
    assert totals["above"].sum() == pytest.approx(0, abs=1e-4)


def test_league_levels_come_from_players_in_several_and_pass_along_a_chain():
    # Nobody plays in both 0 and 2. The last player is in one league only, and must count for nothing.
    spell, league = np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 2, 2])
    rate, balls = np.array([0.3, 0.4, -0.2, 0.1, 5.0]), np.full(5, 1e7)

    levels = league_levels(spell, league, rate * balls, balls, home=0, count=4)

    assert levels == pytest.approx([0, -0.1, -0.4, -0.25], abs=1e-3)


@pytest.mark.parametrize("logistic", [False, True])
def test_ridge_regressions_agree_with_scikit_learn(logistic):
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.preprocessing import StandardScaler

    chance = np.random.default_rng(1)
    rows = pd.DataFrame(chance.normal(3, [1, 20], (200, 2)), columns=["a", "b"]).assign(constant=0.0)
    target, weight = 1.0 * (rows["a"] + chance.normal(size=200) > 3).to_numpy(), chance.uniform(0, 2, 200)
    scaled = StandardScaler().fit_transform(rows, sample_weight=weight)
    if logistic:
        expected = LogisticRegression(C=1 / 5, tol=1e-8).fit(scaled, target, weight).predict_proba(scaled)[:, 1]
    else:
        expected = Ridge(5).fit(scaled, target, weight).predict(scaled)

    assert fit_ridge(rows, target, weight, 5, logistic=logistic)(rows) == pytest.approx(expected, abs=1e-4)
