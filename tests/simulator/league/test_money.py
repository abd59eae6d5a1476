import pytest

from simulator.league.errors import UserError
from simulator.league.money import crore, parse_money


@pytest.mark.parametrize(
    ("text", "lakh"),
    [("2cr", 200), (" 2.4 Crore ", 240), ("75L", 75), (".3 cr.", 30), ("16.15cr", 1615), ("5 lacs", 5)],
)
def test_money_as_people_type_it(text, lakh):
    assert parse_money(text) == lakh


@pytest.mark.parametrize(("text", "cause"), [("200", "Give the unit"), ("-2cr", "Cannot read"), ("1.005cr", "whole")])
def test_unclear_money_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        parse_money(text)


def test_people_read_crore():
    assert crore(63915) == "639.15 cr"
