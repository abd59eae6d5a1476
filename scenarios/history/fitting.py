"""Fitting the `market` bidder: `python -m scenarios.history.fitting` rewrites its shipped parameters.

There is a set for each auction's date, fitted on that auction and those before it, for use on later ones.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import numpy as np

from scenarios.history.last_bids import fit_motives, limit_bounds
from scenarios.history.record import AuctionRecord, open_record
from simulator.engine.room import run_auction
from simulator.engine.state import NOBODY, PRICE
from simulator.engine.tally import Tally
from simulator.league.arrays import Flags, Floats
from simulator.records.auctions import completed_names
from simulator.valuation.appraisal import appraise
from strategies.agent.market_params import FITTED, MarketParams
from strategies.market import Market
from strategies.strategy import Briefing, seat_teams

# The parameters that are fitted by simulation, each with its prior standard deviation and its lower bound.
_LEVELS = {
    "contest": (0.2, -1.0),
    "threshold": (0.3, 0.0),
    "width": (0.04, 0.5),
    "restraint": (0.12, 0.0),
    "scarcity": (0.25, 0.0),
    "lukewarm": (0.1, 0.1),
    "reach": (0.2, 0.1),
    "fill": (0.25, 0.2),
    "inflation": (0.12, 0.3),
    "thrift": (0.06, 0.0),
    "loyalty": (0.3, 1.0),
    "stranded_mega": (0.02, -0.05),
    "stranded_mini": (0.05, 0.0),
    "unfilled_mega": (0.025, 0.0),
    "unfilled_mini": (0.025, 0.0),
}
_RUNS, _SEED = range(400), 0

Auctions = Sequence[tuple[AuctionRecord, Briefing]]


def fit_by_date(auctions: Auctions) -> Iterator[tuple[str, MarketParams]]:
    """Each auction's date and parameters. `auctions` are in order of date, and each fit starts from the last."""
    seen, params = [limit_bounds(*auction) for auction in auctions], MarketParams()
    for count, (record, _) in enumerate(auctions, 1):
        params = fit_levels(auctions[:count], fit_motives(seen[:count]).with_numbers(_LEVELS, params.numbers(_LEVELS)))
        yield record.auction.date.isoformat(), params


def fit_levels(auctions: Auctions, params: MarketParams) -> MarketParams:
    """Simulated method of moments: Gauss-Newton steps on the errors, with common random numbers."""
    prior, levels = MarketParams().numbers(_LEVELS), params.numbers(_LEVELS)
    scale, least = np.array(list(_LEVELS.values())).T

    def errors(levels: Floats) -> Floats:
        trial = params.with_numbers(_LEVELS, levels)
        return np.concatenate([(levels - prior) / scale, *(_errors(*auction, trial) for auction in auctions)])

    error = errors(levels)
    # Steps of a whole prior spread, since smaller ones would be lost in the rungs of the ladder.
    slopes = np.column_stack([errors(levels + step) - error for step in np.diag(scale)])
    for _ in range(3):
        trial = np.maximum(levels - scale * np.linalg.lstsq(slopes, error)[0], least)
        if ((after := errors(trial)) ** 2).sum() >= (error**2).sum():
            trial = (levels + trial) / 2
            if ((after := errors(trial)) ** 2).sum() >= (error**2).sum():
                break
        levels, error = trial, after
    return params.with_numbers(_LEVELS, levels.round(3))


def _errors(record: AuctionRecord, briefing: Briefing, params: MarketParams) -> Floats:
    """Standardised residuals: simulated less real, each over its expected error."""
    outcome = run_auction(seat_teams(briefing, Market(market_params=params)), _RUNS, _SEED)
    tally, sold, base = Tally.from_outcome(outcome), record.winner != NOBODY, briefing.start.terms.opening
    chance, price, prices = tally.sold / tally.runs, record.price[sold], briefing.board.prices
    # One sale at the forecast price is added, to steady a player whom few runs sold.
    forecast = np.log(prices.at(0.5))
    log_price = (tally.per_run(np.log(tally.price)) * tally.runs + forecast) / (tally.sold + 1)
    dearest = np.sort(outcome.state.ledger[:, :, PRICE], axis=1)[:, -10:].sum(axis=1).mean()
    low, high = (tally.price_at(level, prices.at(level))[sold] for level in (0.1, 0.9))
    # No one sells under his base price, so only ranges that start above it can test their lower end.
    under = (price < low)[low > base[sold]]
    totals = [
        # The price model has learned these two totals already. Learned again, its old errors would count twice.
        np.log(chance.sum() / prices.p_sold.sum()) / 0.01,
        np.log(tally.per_run(tally.price).sum() / (prices.p_sold @ prices.mean)) / 0.02,
        (tally.per_run(tally.price == base[tally.lot]).sum() / chance.sum() - (price == base[sold]).mean()) / 0.04,
        np.log(dearest / np.sort(price)[-10:].sum()) / 0.08,
        (tally.matched.sum() / tally.runs - record.matched.sum()) / 2,
        _tail_z_score(price > high),
        _tail_z_score(under),
    ]
    return np.concatenate([totals, (chance - sold) / 0.35, (log_price[sold] - np.log(price)) / 0.7])


def _tail_z_score(outside: Flags) -> float:
    """Standard errors by which more than one price in ten fell outside one end of its range."""
    return float((outside - 0.1).sum() / np.sqrt(0.1 * 0.9 * max(len(outside), 1)))


def rebuild_market_params() -> None:
    records = [open_record(name) for name in completed_names()]
    fitted = fit_by_date([(record, Briefing(appraise(record.auction))) for record in records])
    lines = [f"{json.dumps(day)}: {json.dumps(asdict(params))}" for day, params in fitted]
    FITTED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    rebuild_market_params()
