"""A plan's headline: what it gains on a usual bidder in the same seat, on common random numbers."""

import numpy as np

from scenarios.studies.planning.room_forecast import RoomForecast
from simulator.engine.outcome import Outcome
from simulator.league.arrays import Floats
from simulator.squad.season import wins


def outlook_of(room: RoomForecast, usual: RoomForecast, seed: int) -> dict[str, float]:
    """`RoomForecast.outlook`, with the mean spend and the gain in wins over the `usual` bidder in the same seat.

    The gain's 80% range is over runs, each of which has its own room, order of lots and draw of true skill.
    """
    seat = room.seat

    def true_wins(forecast: RoomForecast) -> Floats:
        draws = seat.skill_draws(Outcome(range(len(forecast.squads)), forecast.end), seed)
        return np.asarray(wins(seat.league_runs(forecast.end, draws), seat.auction)[:, seat.index])

    gain, drawn = room.outlook["wins"] - usual.outlook["wins"], true_wins(room) - true_wins(usual)
    low, high = gain + np.quantile(drawn - drawn.mean(), [0.1, 0.9])
    spent, usual_spent = (round(seat.purse_lakh - each.end.purse[:, seat.index].mean()) for each in (room, usual))
    return {
        "wins_gain": gain,
        "wins_gain_low": float(low),
        "wins_gain_high": float(high),
        "spent_lakh": spent,
        "usual_spent_lakh": usual_spent,
        "win_price_lakh": round(seat.lakh_per_win),
        **room.outlook,
    }
