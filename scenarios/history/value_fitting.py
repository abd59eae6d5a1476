"""Fitting the default rating's coefficients: `python -m scenarios.history.value_fitting` rewrites the shipped ones.

A row is a player in one auction: what was known on its eve, what the room then paid, and what he gave that season.
There is a set for each season, fitted on that season and those before it, for use on later ones.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import date

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from scenarios.history.hindsight import after_season, hindsight
from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.league.results import Results
from simulator.records.past import before, known_before
from simulator.valuation.appraisal import appraise
from simulator.valuation.impact.facts import TOP_PRICE_SHARE, season_limit
from simulator.valuation.impact.rating import ImpactRating
from simulator.valuation.impact.runs import totals_in_season
from simulator.valuation.impact.skill import TRAINING_HALF_LIFE
from simulator.valuation.interfaces import PriceForecast
from simulator.valuation.prices.training_set import early_auctions
from simulator.valuation.value import FITTED, ValueParams, root_price, value_features

FEATURES = ("batting", "bowling", "expected_runs", "test_form", "root_price")
# The record can rate players from this season on.
_FIRST_SEASON = 2012
# Held players' coefficients are shrunk toward the listed players' by a prior as strong as this many rows.
_PRIOR_ROWS = 30
# A team had money to spare if it left this share of a season's limit unspent.
_SPARE_SHARE = 0.01


def player_seasons(auction: Auction, results: Results, has_list: bool = True) -> pd.DataFrame:
    """The `FEATURES` and outcomes of each player. Without a list there is no forecast, so the price paid stands in."""
    board, past = appraise(auction, rating="record"), known_before(auction)
    if (season := hindsight(board)) is None:
        return pd.DataFrame()
    sales = {sale.player: sale for sale in results.sales}
    bought = [sales.get(player.key) for player in auction.players]
    paid, lots = np.array([sale.price_lakh if sale else 0 for sale in bought], float), len(auction.lots)
    prices = board.prices if has_list else PriceForecast(np.ones(lots), paid[:lots, None])
    rows = value_features(auction, past, ImpactRating().rate(auction, past), prices)
    # A sale at the base price shows that no second team bid at all.
    reached = (paid[:lots] > auction.base_prices) * root_price(auction, paid[:lots])
    short = np.maximum(rows["root_price"].to_numpy()[:lots] - reached, 0)

    limit, held = season_limit(auction), np.arange(len(rows)) >= lots
    left = {team.code: team.purse_lakh for team in auction.teams}
    for sale in results.sales:
        left[sale.team] -= sale.price_lakh
    return rows.assign(
        season=auction.season,
        held=held,
        shortfall=np.append(short * has_list, np.zeros(len(auction.held))),
        price_share=paid / limit,
        spare_money=[bool(sale and (not has_list or left[sale.team] > _SPARE_SHARE * limit)) for sale in bought],
        given=season.season,
        earned=totals_in_season(after_season(auction), auction.season, auction.cricsheet_ids)["value"].to_numpy(),
    )


def fit(rows: pd.DataFrame) -> ValueParams:
    """Non-negative least squares through the origin, so that a better record or a higher price never lowers a value."""
    rows = rows.assign(weight=0.5 ** ((rows["season"].max() - rows["season"]) / TRAINING_HALF_LIFE))
    listed, held = rows[~rows["held"]], rows[rows["held"]]
    # The curse is at least the price's own coefficient: a price that nobody pays cannot count in his favour.
    design = listed[list(FEATURES)].assign(root_price=listed["root_price"] - listed["shortfall"])
    *slopes, extra_curse = _least_squares(design.assign(curse=-listed["shortfall"]), listed, "given")
    runs_a_root = slopes[FEATURES.index("root_price")]
    in_squad = rows[rows["held"] | (rows["price_share"] > 0)]

    def named(coefficients: Floats | list[float]) -> dict[str, float]:
        return {name: round(float(value), 4) for name, value in zip(FEATURES, coefficients, strict=True)}

    prior = np.sqrt(_PRIOR_ROWS * (in_squad[list(FEATURES)] ** 2).mean().to_numpy()), np.array(slopes)
    return ValueParams(
        listed=named(slopes),
        held=named(_least_squares(held[list(FEATURES)], held, "given", prior)),
        in_squad=named(_least_squares(in_squad[list(FEATURES)], in_squad, "earned")),
        curse=round(float(runs_a_root + extra_curse), 4),
        runs_for_limit=round(_runs_for_limit(listed, runs_a_root), 1),
    )


def _least_squares(
    design: pd.DataFrame, rows: pd.DataFrame, outcome: str, prior: tuple[Floats, Floats] | None = None
) -> Floats:
    """Weighted non-negative least squares. A `prior` is a root precision and a mean for each coefficient."""
    root = np.sqrt(rows["weight"].to_numpy())
    left, right = design.to_numpy(float) * root[:, None], rows[outcome].to_numpy(float) * root
    if prior:
        left, right = np.vstack([left, np.diag(prior[0])]), np.append(right, prior[0] * prior[1])
    return nnls(left, right)[0]


def _runs_for_limit(sales: pd.DataFrame, runs_a_root: float) -> float:
    """The slope of runs on price at the prices that teams with money to spare paid, averaged over their money.

    Their purses did not bind and they could have gone higher, so that slope is the return that they asked of a lakh.
    """
    spare = sales[sales["spare_money"]]
    root = np.average(np.sqrt(100 * spare["price_share"]), weights=spare["weight"] * spare["price_share"])
    return float(100 * runs_a_root / (2 * root))


def all_player_seasons() -> Iterator[pd.DataFrame]:
    """The rows of every IPL auction whose season is on record, oldest first."""
    everything = before(date.max)
    for auction, results, _ in early_auctions(everything.early_sales):
        if auction.season >= _FIRST_SEASON:
            limit = round(max(sale.price_lakh for sale in results.sales) / TOP_PRICE_SHARE)
            yield player_seasons(replace(auction, rules=replace(auction.rules, purse_limit_lakh=limit)), results, False)
    for auction, results in everything.auctions:
        yield player_seasons(auction, results)


def fit_by_season(rows: pd.DataFrame, first: int) -> dict[int, ValueParams]:
    """A set for each season from `first` on, fitted on the rows of that season and earlier ones."""
    return {season: fit(rows[rows["season"] <= season]) for season in sorted(set(rows["season"])) if season >= first}


def rebuild_value_params() -> None:
    rows = pd.concat(all_player_seasons(), ignore_index=True)
    # The first set is for the first auction with a list, and has only the earlier sales to learn from.
    fitted = fit_by_season(rows, rows.loc[rows["held"], "season"].min() - 1)
    lines = [f'"{season}": {json.dumps(asdict(params))}' for season, params in fitted.items()]
    FITTED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    rebuild_value_params()
