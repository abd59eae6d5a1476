from scenarios.studies.whatifs.summary import wins_range
from simulator.league.money import crore


def test_a_figure_that_rounds_to_zero_has_no_minus_sign():
    assert wins_range(-0.0002, -0.012, -0.0) == "+0.000 wins (-0.012 to +0.000)"
    assert crore(-0.2) == "0.00 cr"
