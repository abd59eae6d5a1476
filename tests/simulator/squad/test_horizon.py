import numpy as np
import pandas as pd
import pytest

from simulator.league.errors import UserError
from simulator.squad.horizon import season_values
from simulator.valuation.board import Board
from simulator.valuation.interfaces import PriceForecast


@pytest.fixture
def board(made_up):
    players = pd.DataFrame({"impact": [60, 40], "impact_next": [70, -5]})
    prices = PriceForecast(np.ones(2), np.full((2, 100), 500))
    return Board(made_up(0, lots=2, held=0)[1].auction, players, prices, None, None)


def test_a_fading_player_is_released_for_what_his_fee_buys(board):
    # The market gives 100 runs for 10 crore, so 5 crore spent again at half that rate gives 25.
    assert season_values(board, 2).tolist() == [[60, 40], [70, 25]]


@pytest.mark.parametrize(("horizon", "message"), [(3, "no impact_after_next"), (4, "from 1 to 3")])
def test_a_horizon_past_the_forecasts_is_refused(board, horizon, message):
    with pytest.raises(UserError, match=message):
        season_values(board, horizon)
