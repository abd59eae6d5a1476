"""The rest of the auction played both ways on the same luck: with a player won at a price, and with him lost.

He is called next in both. The room sees him sold as it would any other lot, so those who miss him turn to their
fallbacks; and when we lose him we only stay out, so rivals bid for him and one of them pays.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scenarios.studies.planning.seat import Seat
from simulator.engine.batches import Effort, gather
from simulator.engine.bidder import Desk, View
from simulator.engine.outcome import Outcome
from simulator.engine.sitting import Sitting
from simulator.league.arrays import Flags, Floats
from strategies.planner.overlay import Overlay
from strategies.strategy import MakeBidder

# The first two prices tried lie this share either side of the guess, and at least this share of the purse.
_REACH, _LEAST_REACH = 0.3, 0.04
_MORE_TRIES = 2
_Z_90 = 1.645


@dataclass(frozen=True)
class Crossing:
    """Lakh at which winning and losing him are level, and its 90% interval. `wins_per_lakh` is what money is worth."""

    lakh: float
    low_lakh: float
    high_lakh: float
    wins_per_lakh: float


def wins_at(seat: Seat, lot: int, prices: Sequence[int | None], effort: Effort) -> Floats:
    """(prices, runs) our wins if we buy him at each price, by card if we hold one. None is losing him."""
    called = seat.calling(lot)
    jobs = [(_losing(called, lot) if p is None else _winning(called, lot, p), partial(_wins, seat)) for p in prices]
    return np.array([np.concatenate(batches) for batches in gather(jobs, effort)])


def crossing(seat: Seat, lot: int, guess: float, effort: Effort, wins_per_lakh: float = 0) -> Crossing:
    """Tries a price either side of `guess`, and more if winning and losing are level well away from those.

    Told roughly what money is worth, it starts with `guess` alone.
    """
    called, base, most = seat.calling(lot), seat.auction.lots[lot].base_price_lakh, int(seat.most[lot])
    reach = max(_REACH * guess, _LEAST_REACH * seat.purse_lakh)
    low = int(np.clip(guess - reach, base, max(most - 2 * reach, base)))
    prices = [int(np.clip(guess, base, most))] if wins_per_lakh else sorted({low, int(min(low + 2 * reach, most))})
    lost, *won = wins_at(called, lot, [None, *prices], effort)
    for tries_left in reversed(range(_MORE_TRIES + 1)):
        found = level_of(np.array(prices, float), np.array(won) - lost, most, wins_per_lakh)
        aim = int(np.clip(found.lakh, max(base, min(prices) - 3 * reach), min(most, max(prices) + 3 * reach)))
        if not tries_left or min(abs(aim - price) for price in prices) <= reach:
            break
        prices.append(aim)
        won.append(wins_at(called, lot, [aim], effort)[0])
    return found


def level_of(prices: Floats, gains: Floats, most: int, wins_per_lakh: float = 0) -> Crossing:
    """Where the mean of `gains` (prices, runs) meets zero, on the line through the two prices nearest to that."""
    order = np.argsort(prices)
    first = np.clip((gains.mean(axis=1) > 0).sum() - 1, 0, max(len(prices) - 2, 0))
    prices, gains = prices[order[first : first + 2]], gains[order[first : first + 2]]
    if len(prices) == 2:
        wins_per_lakh = float((gains[0] - gains[1]).mean() / (prices[1] - prices[0]))
    gain, runs = gains.mean(axis=0), gains.shape[1]
    if wins_per_lakh <= 0:  # money made no difference, as for a last place: he is worth all that there is, or nothing
        margin = _Z_90 * gain.std() / np.sqrt(runs)
        lakh, low, high = (float(most * (gain.mean() + shift > 0)) for shift in (0, -margin, margin))
        return Crossing(lakh, low, high, 0.0)
    level = float(prices.mean() + gain.mean() / wins_per_lakh)
    if len(prices) == 2:  # the line is least sure far from the prices that were tried
        gain = gains[0] + (gains[1] - gains[0]) * (level - prices[0]) / (prices[1] - prices[0])
    spread = float(_Z_90 * gain.std() / np.sqrt(runs) / wins_per_lakh)
    return Crossing(level, level - spread, level + spread, wins_per_lakh)


def _wins(seat: Seat, outcome: Outcome) -> Floats:
    return seat.league_wins(outcome.state.squads)[:, seat.index]


def _losing(seat: Seat, lot: int) -> Sitting:
    ours, *rivals = seat.sitting.desks
    nothing = np.zeros(len(seat.auction.teams))
    return replace(seat.sitting, desks=(_told(ours, lot, nothing, nothing), *rivals))


def _winning(seat: Seat, lot: int, price: int) -> Sitting:
    """The lot opens at `price` and draws one bid: ours, or a rival's that we match."""
    bids, matches = np.zeros((2, len(seat.auction.teams)))
    able = seat.state.ceiling[0, seat.briefing.start.terms.overseas[lot]] >= price
    able[seat.index] = False
    bids[able.argmax() if seat.cards[lot] and able.any() else seat.index] = matches[seat.index] = price
    told = tuple(_told(desk, lot, bids, matches) for desk in seat.sitting.desks)
    return replace(seat.sitting, desks=told, openings={lot: price})


def _told(desk: Desk, lot: int, bids: Floats, matches: Floats) -> Desk:
    seats = list(desk.seats)
    return Desk(desk.seats, partial(_Told, lot, bids[seats], matches[seats], desk.bidder))


class _Told(Overlay):
    """Bids as `inner`, but for one lot, for which its `bids` and `matches` (seats,) are laid down."""

    def __init__(self, lot: int, bids: Floats, matches: Floats, inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.lot, self.bids, self.matches = lot, bids, matches

    def limits(self) -> Floats:
        return self._but(self.bids, self.inner.limits())

    def match_limits(self) -> Floats:
        return self._but(self.matches, self.inner.match_limits())

    def final_bids(self) -> Floats:
        return self._but(self.bids, self.inner.final_bids())

    def shunned(self) -> Flags:
        return np.asarray(self.inner.shunned() | (np.arange(len(self.view.terms.opening)) == self.lot))

    def _but(self, told: Floats, own: Floats) -> Floats:
        his = self.view.state.lot == self.lot
        return np.where(his[:, None], told, own) if his.any() else own
