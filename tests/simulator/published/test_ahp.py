import numpy as np
import pytest

from simulator.league.errors import UserError
from simulator.published.ahp import ahp_weights, comparison_matrix, priorities, read_weights

CRITERIA = ("runs", "average", "strike rate")


def table(tmp_path, text):
    path = tmp_path / "judgements.csv"
    path.write_text(text)
    return path


def test_a_hand_worked_example():
    # With three criteria the eigenvector is the rows' geometric means: 15^⅓, 1 and 15^-⅓, or 2.4662, 1 and 0.4055.
    # The eigenvalue is 1 + (9/5)^⅓ + (5/9)^⅓ = 3.0385, so the ratio is 0.0385 / 2 / 0.58.
    matrix = comparison_matrix("abc", {("a", "b"): 3, ("c", "a"): 1 / 5, ("b", "c"): 3})
    weights, ratio = priorities(matrix)
    assert weights == pytest.approx([0.6370, 0.2583, 0.1047], abs=1e-4)
    assert ratio == pytest.approx(0.0332, abs=1e-4)


def test_inconsistent_judgements_are_refused_with_the_one_most_at_odds():
    judgements = {("a", "b"): 2, ("a", "c"): 4, ("b", "c"): 2, ("b", "d"): 4, ("c", "d"): 2, ("d", "a"): 3}
    with pytest.raises(UserError, match=r"inconsistent.*d matters 3 times as much as a, where the others imply 0\.1"):
        ahp_weights("abcd", judgements)


@pytest.mark.parametrize(
    "text",
    [
        "criterion,against,times\nruns,average,2\nruns,strike rate,4\naverage,strike rate,2\n",
        "My view\nCriterion;Against;Times\nAverage;Runs;0,5\nSTRIKE_RATE;runs;1/4\n\naverage;Strike Rate;2\n",
    ],
)
def test_a_users_table_gives_the_weights_that_it_implies(tmp_path, text):
    assert read_weights(table(tmp_path, text), CRITERIA) == pytest.approx(np.array([4, 2, 1]) / 7)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("runs,average,2", "no judgement of runs against strike rate"),
        ("runs,average,12", r"row 2.*1/9 to 9"),
        ("runs,average,1/0", r"row 2.*1/9 to 9"),
        ("runs,style,2", r"row 2.*'style'.*runs, average, strike rate"),
        ("runs,runs,2", "row 2.*against itself"),
        ("runs,average,2\naverage,runs,2", "row 3.*second time"),
    ],
)
def test_a_faulty_table_is_explained(tmp_path, rows, message):
    with pytest.raises(UserError, match=message):
        read_weights(table(tmp_path, f"criterion,against,times\n{rows}\n"), CRITERIA)
