from datetime import date

import pytest

from simulator.records.past import before
from simulator.squad.calibration import appearance_shares, fit_runs_per_win
from simulator.squad.season import RUNS_PER_WIN
from simulator.squad.shapes import APPEARANCE_SHARES


@pytest.fixture(scope="module")
def ipl():
    rows = before(date(2027, 1, 1)).appearances
    return rows[rows["competition"] == "ipl"]


def test_each_seasons_runs_per_win_is_fitted_on_the_ten_before_it(ipl):
    fitted = {year: round(fit_runs_per_win(ipl[ipl["season"].between(year - 10, year - 1)])) for year in RUNS_PER_WIN}
    assert fitted == RUNS_PER_WIN


def test_the_weights_are_real_shares_of_appearances(ipl):
    assert appearance_shares(ipl[ipl["season"] <= 2017]) == pytest.approx(APPEARANCE_SHARES, abs=0.005)
