from datetime import date

import numpy as np
import pandas as pd

from simulator.valuation.form import days, form_as_of

MATCHES = pd.DataFrame(
    {
        "player": ["b", "a", "b", "a"],
        "date": pd.to_datetime(["2024-01-01", "2024-01-11", "2024-01-11", "2024-01-21"]),
        "runs": [40, 8, 10, 100],
    }
)


def test_a_match_counts_half_after_each_half_life_and_not_at_all_on_its_own_day():
    form = form_as_of(MATCHES, ["a", "b", None, "new"], date(2024, 1, 21))
    assert form.total(form.decay(10, unit_days=1) * form["runs"]).tolist() == [8 / 2, 40 / 4 + 10 / 2, 0, 0]
    assert form.largest(form.days_ago, -1).tolist() == [10, 20, -1, -1]


def test_one_player_can_be_read_as_of_several_dates():
    form = form_as_of(MATCHES, ["a"] * 3, days(["2024-01-11", "2024-01-12", "2024-02-01"]))
    assert form.total(form["runs"]).tolist() == [0, 8, 108]


def test_totals_can_be_split_into_groups_of_matches():
    form = form_as_of(MATCHES, ["a", "b"])
    split = form.split_by((form["runs"] >= 40).astype(np.int64), 2)
    assert split.total(split["runs"]).reshape(2, 2).tolist() == [[8, 100], [10, 40]]


def test_a_season_missing_from_the_record_does_not_age_a_match():
    dates = pd.to_datetime(["2026-05-01", "2026-06-01"])
    table = pd.DataFrame({"player": "a", "competition": ["ipl", "t20i"], "date": dates})
    ages = [form_as_of(table, ["a"], date(year, 12, 1)).days_ago.tolist() for year in (2026, 2027)]
    assert ages == [[214, 45], [214, 45]]
