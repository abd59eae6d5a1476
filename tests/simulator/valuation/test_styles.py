from datetime import date

from simulator.records.past import before
from simulator.records.profiles import profiles
from simulator.valuation.styles import infer_styles

BUMRAH, CHAHAL, KOHLI = "462411b3", "57ee1fde", "ba607b88"


def test_pace_and_spin_are_inferred_and_marked_for_bowlers_whom_no_list_describes():
    listed = {person: player for person, player in profiles("male").items() if person not in (BUMRAH, CHAHAL)}
    found = infer_styles(before(date(2024, 11, 24)), listed).loc[[BUMRAH, CHAHAL, KOHLI]]
    assert found["spin"].tolist() == [0, 1, 0]
    assert found["spin_inferred"].tolist() == [True, True, False]
    assert found["left_handed"].isna().tolist() == [True, True, False]
