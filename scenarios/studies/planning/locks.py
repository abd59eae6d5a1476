"""What a lock costs: buying a player whatever his price, against a plan that is free to let him go."""

from dataclasses import replace

import numpy as np
import pandas as pd

from scenarios.studies.planning.advice import Adviser
from scenarios.studies.planning.playout import net_wins_at, net_wins_in
from simulator.engine.batches import Effort

# The prices tried, as multiples of the bid that wins him half the time.
_MULTIPLES = (0.75, 1, 1.5, 2, 3)
_COLUMNS = ["name", "price_lakh", "p_win", "wins_lost"]


def lock_table(adviser: Adviser, effort: Effort) -> pd.DataFrame:
    """For each locked lot and a few prices: the chance that the price wins him, and the net wins that it costs."""
    seat, rows = adviser.seat, []
    for lot in dict.fromkeys(lot for lot in seat.brief.lock if lot < len(seat.most) and seat.most[lot]):
        base, free = seat.auction.lots[lot].base_price_lakh, seat.unlocked(lot).calling(lot)
        prices = sorted({seat.legal(lot, max(times * adviser.to_win[lot], base)) for times in _MULTIPLES})
        quiet = replace(effort, report=None)
        if_free = net_wins_in(free, free.auction_setup, quiet).mean()
        lost = if_free - net_wins_at(free, lot, prices, quiet).mean(axis=1)
        lost = lost if adviser.room.fields_a_side else np.full(len(prices), np.nan)
        name = seat.auction.players[lot].name
        rows += [(name, price, adviser.room.p_win(lot, price), cost) for price, cost in zip(prices, lost, strict=True)]
    return pd.DataFrame(rows, columns=_COLUMNS)
