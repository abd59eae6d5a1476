from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from simulator.valuation import lift
from simulator.valuation.board import Pairs
from simulator.valuation.form import form_as_of

NOTHING = dict.fromkeys(["bowl_balls", "bowl_runs", "bowl_wickets", "catches", "stumpings", "run_outs"], 0)


def record(rows, ids="abcde"):
    frame = pd.DataFrame(rows, columns=["match_id", "team", "player", "bat_runs", "won"])
    return form_as_of(frame.assign(date=pd.Timestamp("2024-04-01"), bat_balls=30, **NOTHING), ids)


def together(times):
    """a and b make fifty in the same half of the matches, which their side wins; c is an opponent."""
    return record(
        (match, team, player, 50 * (match % 2), match % 2 if team == "X" else 1 - match % 2)
        for match in range(times)
        for team, player in ("Xa", "Xb", "Yc")
    )


def test_unshrunk_pair_lift_is_the_textbook_ratio(monkeypatch):
    monkeypatch.setattr(lift, "PAIR_MATCHES", 0)
    random = np.random.default_rng(1)
    rows = [(m, random.choice(["X", "Y"]), p, random.choice([0, 50]), 1) for m in range(120) for p in "abcde"]
    expected = {}
    for one, other in combinations(range(5), 2):
        shared = [(x[3] > 0, y[3] > 0) for x, y in zip(rows[one::5], rows[other::5], strict=True) if x[1] == y[1]]
        a, b = np.array(shared).T
        expected[one, other] = pytest.approx((len(shared), (a & b).mean() / (a.mean() * b.mean())))
    pairs = lift.pair_lift(record(rows))
    found = zip(pairs.first, pairs.second, pairs.matches, np.exp(pairs.log_lift), strict=True)
    assert {(one, other): (matches, value) for one, other, matches, value in found} == expected


def test_opponents_are_no_pair_and_lift_is_shrunk_less_with_many_matches():
    few, many = lift.pair_lift(together(4)), lift.pair_lift(together(20_000))
    assert (few.first.tolist(), few.second.tolist(), few.matches.tolist()) == ([0], [1], [4])
    assert 1 < np.exp(few.log_lift[0]) < 1.05
    assert np.exp(many.log_lift[0]) == pytest.approx(2, abs=0.02)


def test_team_lift_is_above_1_for_a_match_winner_and_1_with_no_record():
    assert lift.team_lift(together(20_000)) == pytest.approx([2, 2, 0, 1, 1], abs=0.01)
    assert lift.lift_by_team(together(10), 2)[["team", "matches"]].values.tolist() == [["Y", 10]]


def test_lift_with_a_squad_sums_the_pairs_with_its_members():
    pairs = Pairs(np.array([0, 0, 1]), np.array([1, 2, 3]), np.array([9, 9, 9]), np.array([0.1, -0.02, 0.5]))
    assert lift.lift_with(pairs, [1, 2], 4) == pytest.approx([0.08, 0, 0, 0.5])
