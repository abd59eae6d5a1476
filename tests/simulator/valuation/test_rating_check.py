from types import SimpleNamespace

import pandas as pd
import pytest

from scenarios.api import Models, open_board
from scenarios.studies.opening import by_name
from simulator.league.errors import UserError
from simulator.valuation.rating_check import checked_ratings
from simulator.valuation.registry import RATINGS

AUCTION = SimpleNamespace(players=[SimpleNamespace(name="First"), SimpleNamespace(name="Second")])


def checked(table):
    return checked_ratings(SimpleNamespace(rate=lambda auction, past: table), AUCTION, None)


def test_expected_runs_equal_impact_unless_given():
    assert checked(pd.DataFrame({"impact": [3, 5]}, index=["a", "b"]))["expected_runs"].to_dict() == {0: 3, 1: 5}
    assert list(checked(pd.DataFrame({"impact": [3, 5], "expected_runs": [1, 2]}))["expected_runs"]) == [1, 2]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([3, 5], "must return a DataFrame"),
        (pd.DataFrame({"score": [3, 5]}), "`impact` column"),
        (pd.DataFrame({"impact": [3]}), "gave 1 rows"),
        (pd.DataFrame({"impact": [3, None]}), "such as Second"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused_with_the_cause(table, cause):
    with pytest.raises(UserError, match=cause):
        checked(table)


class Flat:
    def rate(self, auction, past):
        return pd.DataFrame({"impact": [20] * len(auction.players)})


def test_a_board_from_impact_alone_has_expected_runs():
    players = open_board("2024", Models(rating=Flat())).players
    assert players["expected_runs"].equals(players["impact"])


def test_ratings_with_no_repr_are_named_by_class_and_kept_apart():
    assert list(by_name([Flat(), Flat()], RATINGS)) == ["Flat", "Flat 2"]
