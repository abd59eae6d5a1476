import json

import pytest


def test_a_failing_strategy_is_told_why_and_sets_the_exit_status(warroom, tmp_path):
    (tmp_path / "crore.py").write_text(
        "from strategies.simple import SimpleStrategy\n"
        "class InCrore(SimpleStrategy):\n"
        "    def limit(self, seat): return 2.5\n"
    )
    failed = warroom("check-strategy", tmp_path / "crore.py", "--auction", "2024")
    assert (failed.code, "Limits are in lakh" in " ".join(failed.out.split())) == (1, True)
    rows = warroom("check-strategy", "proportional", "--auction", "2024", "--team", "MI", "--json").json["checks"]
    assert [row["passed"] for row in rows] == [True] * 7


@pytest.mark.parametrize("when", ["loading", "constructing", "bidding"])
def test_a_strategy_that_reads_a_later_date_fails_whenever_it_does_so(warroom, tmp_path, when):
    peek = {"loading": "pass", "constructing": "pass", "bidding": "pass", when: "before(date(2030, 1, 1))"}
    (tmp_path / "peek.py").write_text(
        "from datetime import date\n"
        "from simulator.records.past import before\n"
        "from strategies.simple import SimpleStrategy\n"
        f"{peek['loading']}\n"
        "class Peek(SimpleStrategy):\n"
        f"    def __init__(self): {peek['constructing']}\n"
        "    def limit(self, seat):\n"
        f"        {peek['bidding']}\n"
        "        return seat['expected_price']\n"
    )
    failed = warroom("check-strategy", tmp_path / "peek.py", "--auction", "2024", "--json")
    rows = json.loads(failed.out)["checks"]
    assert (failed.code, [row["passed"] for row in rows]) == (1, [True] * 3 + [False] + [True] * 3)
    line = {"loading": 4, "constructing": 6, "bidding": 8}[when]
    assert f"peek.py, line {line}: before(2030-01-01) goes past" in rows[3]["problem"]
