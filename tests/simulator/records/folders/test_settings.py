import shutil
import subprocess
import sys
from dataclasses import fields

import pytest

from simulator.league.errors import UserError
from simulator.league.rules import Rules
from simulator.records.files.problems import InputWarning
from simulator.records.folders.settings import read_settings
from simulator.records.folders.settings_schema import RulesTable, change_rules
from simulator.records.shipped import SHIPPED, shipped_names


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


@pytest.mark.parametrize("name", shipped_names())
def test_shipped_settings_are_the_same_when_validated_as_a_users_file(name, tmp_path, recwarn):
    shutil.copy(SHIPPED / name / "auction.toml", tmp_path)
    assert read_settings(tmp_path) == read_settings(SHIPPED / name)
    assert not recwarn


def test_a_small_amount_with_its_unit_raises_no_doubt(recwarn):
    assert change_rules(Rules(), {"overseas_fee_cap_lakh": "18 lakh"}).overseas_fee_cap_lakh == 18
    assert not recwarn


def test_every_rule_can_be_written_in_a_file():
    assert list(RulesTable.__annotations__) == [field.name for field in fields(Rules)]


def test_every_bad_rule_is_listed_with_its_value_and_what_was_expected():
    changes = {"squad_max": True, "increments_lakh": [[0]], "keep_max": {"totl": 5}, "mega": 3, "gender": "femal"}
    with pytest.raises(UserError) as error:
        change_rules(Rules(), changes, "x")
    squad_max, increments, mega, keep_max, gender = str(error.value).splitlines()
    assert squad_max == "x, squad_max: True should be a whole number."
    assert increments.startswith("x, increments_lakh: [[0]] should be [price, step] pairs")
    assert mega == "x, mega: 3 should be true or false."
    assert keep_max.startswith("x, keep_max: Unknown group 'totl'. Nearest first: total")
    assert gender == "x, gender: Unknown gender 'femal'. Nearest first: female, male."


def test_pydantic_is_not_imported_for_a_shipped_auction_and_a_built_in_strategy():
    code = (
        "import sys; from simulator.records.auctions import open_auction;"
        "from strategies.catalogue import strategy_from; open_auction('2025'); strategy_from('market');"
        "sys.exit('pydantic' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=SHIPPED.parents[3]).returncode == 0
