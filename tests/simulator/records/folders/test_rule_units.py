import pytest

from simulator.league.errors import UserError
from simulator.league.rules import Rules
from simulator.records.files.problems import InputWarning
from simulator.records.folders.settings import SHIPPED, change_rules, read_settings, shipped_names


@pytest.mark.parametrize(
    ("changes", "doubt"),
    [
        ({"overseas_fee_cap_lakh": 18}, 'overseas_fee_cap_lakh: 18 is read as 18 lakh.*Write "18 cr"'),
        ({"purse_limit_lakh": 120}, 'Write "120 cr"'),
        ({"capped_slabs_lakh": [[1800], [1800, 14]]}, 'Write "14 cr"'),
        ({"uncapped_slab_lakh": 4}, 'Write "4 cr"'),
        ({"purse_limit_lakh": 12000, "uncapped_slab_lakh": "400 cr"}, "Was 400 lakh meant"),
        ({"increments_lakh": [[0, 5], [1, 10], [2, 20]]}, "step of 5 lakh is wider than its band"),
    ],
)
def test_a_rule_that_is_probably_in_the_other_unit_is_pointed_out(changes, doubt):
    with pytest.warns(InputWarning, match=doubt):
        change_rules(Rules(), changes)


@pytest.mark.parametrize(("value", "advice"), [(12.5, 'write "12.5 cr"'), (1_200_000_000, "in rupees, write 12000")])
def test_a_rule_that_cannot_be_lakh_is_refused_with_the_likely_unit(value, advice):
    with pytest.raises(UserError, match=advice):
        change_rules(Rules(), {"purse_limit_lakh": value})


def test_real_rules_and_amounts_with_their_unit_raise_no_doubt(recwarn):
    for name in shipped_names():
        read_settings(SHIPPED / name)
    assert change_rules(Rules(), {"overseas_fee_cap_lakh": "18 lakh"}).overseas_fee_cap_lakh == 18
    assert not recwarn
