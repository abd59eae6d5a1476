"""What moves a real franchise's limit, fitted to each team's last bid by maximum likelihood.

A lot's winner would have paid at least the price, a loser who bid dropped out at his last bid, and the rest were under
the price. The room's view of the player is unknown and is integrated out, so only differences between teams count.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, ndtr

from scenarios.history.record import AuctionRecord
from scenarios.history.recorded import replay_to_bidder
from simulator.engine.bidder import Bidder
from simulator.engine.state import NOBODY
from simulator.league.arrays import Flags, Floats
from strategies.agent.bidder import Agent
from strategies.agent.limits import MOTIVES
from strategies.agent.market_params import AFFINITIES, MarketParams, affinities_of, interpolate, price_level
from strategies.market import FITTED_MOTIVES, Market
from strategies.strategy import Briefing

# Where the room's view may lie, in the logarithm, against the price.
_VIEWS = np.linspace(-3.5, 1.5, 26)
_PRIOR_SPREAD = 0.25


@dataclass(frozen=True)
class LimitBounds:
    """The sales of one auction. A team's limit lay from `low` to `high`: (sales, teams) log, against the price."""

    features: Mapping[str, Floats]  # (sales, teams) by motive or affinity
    dear: Floats  # (sales,)
    low: Floats
    high: Floats
    alone: Flags  # (sales,) whether it went at base price, with no second bidder


def limit_bounds(record: AuctionRecord, briefing: Briefing) -> LimitBounds:
    """Bounds on each team's limit in each sale.

    The motives are the `market` bidder's own, read from it as it follows the real auction.
    """
    auction, everyone = record.auction, tuple(range(len(record.auction.teams)))
    motives = np.zeros((len(auction.lots), len(everyone), len(MOTIVES)))

    def read_motives(agent: Bidder) -> None:
        assert isinstance(agent, Agent)
        motives[agent.view.state.lot[0]] = agent.motives()

    replay_to_bidder(record, Market(market_params=MarketParams()).prepare(briefing, everyone), read_motives)
    features = {name: motives[:, :, MOTIVES.index(name)] for name in FITTED_MOTIVES} | affinities_of(briefing.board)

    # A sale whose bids are not all on record says too little.
    lots = np.setdiff1d(np.flatnonzero(record.winner != NOBODY), np.array(record.completed.unexplained, int))
    price, bids, ceilings = record.price[lots, None], record.losing_bids[lots], record.bidding_power.ceilings[lots]
    above = np.vectorize(auction.rules.ladder.above)
    # A loser was outbid by one rung and would not give the next.
    declined, won = above(above(bids)), record.winner[lots, None] == np.array(everyone)
    low = np.where(won, price, bids)
    high = np.where(bids > 0, declined, above(price))
    # A team whose bid was matched, or that had no more to bid, might have gone on.
    unbounded = won | (bids == price) | (ceilings < high)
    with np.errstate(divide="ignore"):
        bounds = np.log(low / price), np.where(unbounded, np.inf, np.log(high / price))
    seen = {name: feature[lots] for name, feature in features.items()}
    return LimitBounds(seen, price_level(briefing.board)[lots], *bounds, bids.sum(axis=1) == 0)


def fit_motives(auctions: Sequence[LimitBounds]) -> MarketParams:
    """The default parameters, with the spread, motives and affinities fitted under a normal prior (MAP)."""
    names = ("spread", *FITTED_MOTIVES, *AFFINITIES)
    prior = MarketParams().numbers(names)

    def loss(numbers: Floats) -> float:
        params = MarketParams().with_numbers(names, numbers)
        penalty = ((numbers - prior) ** 2).sum() / (2 * _PRIOR_SPREAD**2)
        return float(penalty - sum(_log_likelihood(contests, params) for contests in auctions))

    # A few hundred contests cannot show that a team ignores its needs, so no motive falls under half of its prior.
    bounds = [(least, None) for least in prior / 2]
    return MarketParams().with_numbers(names, minimize(loss, prior, bounds=bounds, options={"ftol": 1e-6}).x.round(3))


def _log_likelihood(contests: LimitBounds, params: MarketParams) -> float:
    """The log likelihood of who bid what, given each price."""
    dear, alone = contests.dear[:, None], contests.alone
    spread = interpolate(params.spread, dear)[..., None]
    motives = sum(interpolate(getattr(params, name), dear) * contests.features[name] for name in FITTED_MOTIVES)
    affinities = sum(getattr(params, name) * contests.features[name] for name in AFFINITIES)
    # (sales, teams, _VIEWS) in spreads above the price.
    centre = (np.expand_dims(motives, 2) + _VIEWS) / spread + np.expand_dims(affinities, 2)
    low, high = (ndtr((bound[..., None] / spread - centre)[~alone]) for bound in (contests.low, contests.high))
    contested = logsumexp(np.log(np.maximum(high - low, 1e-12)).sum(axis=1), axis=1)
    # Where one team alone bid, that it was alone is left to the fit of the room's level: only which team counts here.
    won = contests.low[alone] == 0
    could = (np.isfinite(contests.high[alone]) | won)[..., None]
    keen = ndtr(centre[alone]).clip(1e-12, 1 - 1e-12)
    only = np.where(could, 1 - keen, 1).prod(axis=1, keepdims=True) * could * keen / (1 - keen)
    chances = only.sum(axis=2)
    return float(contested.sum() + np.log(chances[won] / chances.sum(axis=1)).sum())
