"""A player's form in Test matches, which are kept out of every T20 total."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from simulator.league.auction import Auction
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.form import DAYS_A_YEAR, form_as_of

# The usual rule of thumb for setting a Test wicket against runs.
RUNS_A_TEST_WICKET = 25


def long_form_as_of(matches: pd.DataFrame, ids: Sequence[str | None], on: date) -> pd.DataFrame:
    """A row for each of `ids`, from the rows of `Past.long_form` before `on`.

    `test_runs` and `test_wickets` are those of the past year, and `test_form` is sqrt((runs + 25 wickets) / 100).
    When the record ends long before `on`, the year is its last.
    """
    form = form_as_of(matches, ids, on)
    recent = form.played_in("test") & (form.days_ago <= DAYS_A_YEAR)
    runs, wickets = (form.total(recent * form[name]) for name in ("bat_runs", "bowl_wickets"))
    counts = {"test_runs": runs, "test_wickets": wickets}
    return pd.DataFrame(counts).astype(int).assign(test_form=np.sqrt((runs + RUNS_A_TEST_WICKET * wickets) / 100))


def long_form(auction: Auction, past: Past) -> pd.DataFrame:
    """`long_form_as_of` for each of `auction.players`, on the eve of the auction."""
    ids = auction.cricsheet_ids
    return cached(
        ("long form", past.key, ids, auction.date), lambda: long_form_as_of(past.long_form, ids, auction.date)
    )
