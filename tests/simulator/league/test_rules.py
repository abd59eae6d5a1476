import pytest

from simulator.league.errors import UserError
from simulator.league.rules import Rules


@pytest.mark.parametrize(
    "rule", [{"squad_min": 26}, {"squad_min": -1}, {"min_spend_share": 75}, {"overseas_max": -1}, {"recall_rounds": -1}]
)
def test_an_impossible_rule_is_refused_by_name(rule):
    with pytest.raises(UserError, match=next(iter(rule))):
        Rules(**rule)
