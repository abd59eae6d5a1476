import numpy as np

from simulator.squad.market import asking_prices, fill_league
from simulator.valuation.interfaces import PriceForecast


def test_asking_prices_are_legal_bids(made_up):
    auction = made_up(0, lots=3)[1].auction
    forecast = PriceForecast(np.ones(3), np.array([[30] * 100, [101] * 100, [200] * 50 + [820] * 50]))
    assert asking_prices(auction, forecast).tolist() == [30, 110, 525]
    assert asking_prices(auction, forecast, 0.25).tolist() == [30, 110, 200]


def test_rivals_fill_legal_squads_from_what_is_left(made_up):
    strength, situation = made_up(0)
    ours = [*situation.held, 0, 1, 2]
    squads = fill_league(situation.auction, strength, situation.lakh, np.ones(120), {"A": ours})
    assert squads[0][squads[0] >= 0].tolist() == ours
    assert np.bincount(squads[squads >= 0]).max() == 1
    for row in squads[1:]:
        squad = row[row >= 0]
        assert 18 <= len(squad) <= 25
        assert strength.overseas[squad].sum() <= 8
        assert situation.lakh[squad].sum() >= 3600
        assert np.cumsum(situation.lakh[squad])[9] + 30 * (len(squad) - 10) <= 4000
