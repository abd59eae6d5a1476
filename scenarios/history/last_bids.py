"""What moves a real franchise's limit, fitted to each team's last bid by maximum likelihood.

A lot's winner would have paid at least the price, a loser who bid dropped out at his last bid, and the rest were under
the price. The room's view of the player is unknown and is integrated out, so only differences between teams count.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_ndtr, logsumexp, ndtr

from scenarios.history.record import Record
from simulator.engine.bidder import Bidder
from simulator.engine.state import NOBODY
from simulator.league.arrays import Flags, Floats
from strategies.market import FITTED_MOTIVES, Market, former_players
from strategies.planner.agent import Agent
from strategies.planner.habits import Habits, between, dearness
from strategies.planner.limits import MOTIVES
from strategies.strategy import Briefing

_NAMES = ("spread", "former", *FITTED_MOTIVES)
# Where the room's view may lie, in the logarithm, against the price.
_VIEWS = np.linspace(-3.5, 1.5, 26)
_PRIOR_SPREAD = 0.25


@dataclass(frozen=True)
class Contests:
    """The sales of one auction. A side's limit lay from `low` to `high`: (sales, teams) log, against the price."""

    features: Floats  # (sales, teams, _NAMES after the first)
    dear: Floats  # (sales,)
    low: Floats
    high: Floats
    alone: Flags  # (sales,) whether it went at base price, with no second bidder


def contests(record: Record, briefing: Briefing) -> Contests:
    """The motives are the `market` bidder's own, read from it as it watches the real day."""
    auction, everyone = record.auction, tuple(range(len(record.auction.teams)))
    motives = np.zeros((len(auction.lots), len(everyone), len(MOTIVES)))

    def look(agent: Bidder) -> None:
        assert isinstance(agent, Agent)
        agent.limits()
        motives[agent.view.state.lot[0]] = agent.motives

    record.watch(Market(habits=Habits()).prepare(briefing, everyone), look)
    own = motives[:, :, [MOTIVES.index(name) for name in FITTED_MOTIVES]]
    features = np.dstack([former_players(briefing, everyone), own])

    # A match is not a bid, and a sale whose bids are not all on record says too little.
    known = (record.winner != NOBODY) & ~record.matched
    lots = np.array([lot for lot in np.flatnonzero(known) if lot not in record.completed[1]], int)
    price, bids, ceilings = record.price[lots, None], record.losing_bids[lots], record.ceilings[lots]
    above = np.vectorize(auction.rules.ladder.above)
    # A loser was outbid by one rung and would not give the next.
    declined, won = above(above(bids)), record.winner[lots, None] == np.array(everyone)
    low = np.where(won, price, bids)
    high = np.where(bids > 0, declined, above(price))
    with np.errstate(divide="ignore"):
        bounds = np.log(low / price), np.where(won | (ceilings < high), np.inf, np.log(high / price))
    return Contests(features[lots], dearness(briefing.board)[lots], *bounds, ~bids.any(axis=1))


def fit_motives(auctions: Sequence[Contests]) -> Habits:
    """The default habits, with the spread and the weights of motives fitted."""
    prior = np.array([getattr(Habits(), name) for name in _NAMES])

    def loss(flat: Floats) -> float:
        pairs = flat.reshape(prior.shape)
        return float(((pairs - prior) ** 2).sum() / (2 * _PRIOR_SPREAD**2) - sum(_fit(c, pairs) for c in auctions))

    # A few hundred contests cannot show that a side ignores its needs, so no motive falls under half of its prior.
    bounds = [(least, None) for least in prior.ravel() / 2]
    found = minimize(loss, prior.ravel(), bounds=bounds, options={"ftol": 1e-6}).x.reshape(prior.shape)
    return replace(Habits(), **{name: tuple(pair.round(3).tolist()) for name, pair in zip(_NAMES, found, strict=True)})  # type: ignore[arg-type]


def _fit(contests: Contests, pairs: Floats) -> float:
    """The log likelihood of who bid what, given each price."""
    spread, *weights = (between(tuple(pair), contests.dear[:, None]) for pair in pairs)
    lean = sum(weight * contests.features[:, :, place] for place, weight in enumerate(weights))
    centre = lean[..., None] + _VIEWS
    low, high = (ndtr((bound[..., None] - centre) / spread[..., None]) for bound in (contests.low, contests.high))
    each = np.log(np.maximum(high - low, 1e-12))
    seen = logsumexp(each.sum(axis=1), axis=1)
    # Where one side alone bid, that it was alone is left to the fit of the room's level: only which side counts here.
    could = np.isfinite(contests.high) | (contests.low == 0)
    under = (log_ndtr(-centre / spread[..., None]) * could[..., None])[contests.alone]
    over = np.where(could[..., None], log_ndtr(centre / spread[..., None]), -np.inf)[contests.alone]
    anyone = logsumexp(under.sum(axis=1, keepdims=True) - under + over, axis=(1, 2))
    his = logsumexp(np.where((contests.low == 0)[contests.alone, :, None], over, under).sum(axis=1), axis=1)
    return float(seen[~contests.alone].sum() + (his - anyone).sum())
