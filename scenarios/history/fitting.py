"""Fitting the `market` bidder: `python -m scenarios.history.fitting` rewrites its shipped habits.

There is a set for each auction's date, fitted on that auction and those before it, for use on later ones.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

import numpy as np

from scenarios.history.last_bids import contests, fit_motives
from scenarios.history.record import Record, open_record
from simulator.engine.room import hold
from simulator.engine.state import NOBODY, PRICE
from simulator.engine.tally import Tally
from simulator.league.arrays import Floats
from simulator.records.auctions import shipped_names
from simulator.valuation.appraisal import appraise
from strategies.market import Market
from strategies.planner.habits import FITTED, Habits
from strategies.strategy import Briefing, seat_teams

# The habits that are fitted by simulation: how far from its default each may be expected to lie, and its least.
_LEVELS = {
    "contest": (0.3, -1.0),
    "threshold": (0.5, 0.0),
    "width": (0.12, 0.5),
    "reach": (0.3, 0.1),
    "fill": (0.4, 0.2),
    "inflation": (0.2, 0.3),
    "thrift": (0.1, 0.0),
    "loyalty": (0.3, 1.0),
    "unspent_mega": (0.02, 0.0),
    "unspent_mini": (0.12, 0.0),
    "unfilled_mega": (0.04, 0.0),
    "unfilled_mini": (0.04, 0.0),
}
_RUNS, _SEED = range(400), 0

Auctions = Sequence[tuple[Record, Briefing]]


def fit_by_date(auctions: Auctions) -> Iterator[tuple[str, Habits]]:
    """`auctions` are in order of date. Each fit starts from the one before."""
    seen, habits = [contests(*auction) for auction in auctions], Habits()
    for count, (record, _) in enumerate(auctions, 1):
        habits = fit_levels(auctions[:count], _with_levels(fit_motives(seen[:count]), _levels(habits)))
        yield record.auction.date.isoformat(), habits


def fit_levels(auctions: Auctions, habits: Habits) -> Habits:
    """Gauss-Newton steps on the errors of simulated auctions, always on the same luck."""
    prior, levels = _levels(Habits()), _levels(habits)
    scale, least = np.repeat(list(_LEVELS.values()), [np.size(getattr(habits, name)) for name in _LEVELS], axis=0).T

    def errors(levels: Floats) -> Floats:
        trial = _with_levels(habits, levels)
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
    return _with_levels(habits, levels)


def _errors(record: Record, briefing: Briefing, habits: Habits) -> Floats:
    """Simulated less real, each in units of the error to be expected of it."""
    outcome = hold(seat_teams(briefing, Market(habits=habits)), _RUNS, _SEED)
    tally, sold, base = Tally.of(None, outcome), record.winner != NOBODY, briefing.start.terms.opening
    chance, price = tally.sold / tally.runs, record.price[sold]
    # One sale at the forecast price is added, to steady a player whom few runs sold.
    forecast = np.log(briefing.board.prices.at(0.5))
    log_price = (tally.per_run(np.log(tally.price)) * tally.runs + forecast) / (tally.sold + 1)
    dearest = np.sort(outcome.state.ledger[:, :, PRICE], axis=1)[:, -10:].sum(axis=1).mean()
    high = tally.price_at(0.9, np.exp(forecast))[sold]
    totals = [
        np.log(chance.sum() / sold.sum()) / 0.015,
        np.log(tally.per_run(tally.price).sum() / price.sum()) / 0.04,
        (tally.per_run(tally.price == base[tally.lot]).sum() / chance.sum() - (price == base[sold]).mean()) / 0.05,
        np.log(dearest / np.sort(price)[-10:].sum()) / 0.08,
        (tally.matched.sum() / tally.runs - record.matched.sum()) / 2,
        ((price > high).mean() - 0.1) / 0.04,
    ]
    return np.concatenate([totals, (chance - sold) / 0.35, (log_price[sold] - np.log(price)) / 0.7])


def _levels(habits: Habits) -> Floats:
    return np.hstack([getattr(habits, name) for name in _LEVELS])


def _with_levels(habits: Habits, levels: Floats) -> Habits:
    numbers = iter(levels.round(3).tolist())
    paired = {name: isinstance(getattr(habits, name), tuple) for name in _LEVELS}
    return replace(
        habits, **{n: (next(numbers), next(numbers)) if pair else next(numbers) for n, pair in paired.items()}
    )


def rebuild_habits() -> None:
    records = [open_record(name) for name in shipped_names()]
    fitted = fit_by_date([(record, Briefing(appraise(record.auction))) for record in records])
    lines = [f"{json.dumps(day)}: {json.dumps(asdict(habits))}" for day, habits in fitted]
    FITTED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    rebuild_habits()
