"""Scores a forecast of sales and prices against an auction's real results."""

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.league.money import LAKH_PER_CRORE
from simulator.league.results import Results
from simulator.valuation.interfaces import PriceForecast

# Players forecast above this are also scored apart: they are the ones that decide a purse.
STAR_LAKH = 4 * LAKH_PER_CRORE


def price_outcomes(
    auction: Auction, results: Results, p_sold: Floats, p10: Floats, p50: Floats, p90: Floats
) -> pd.DataFrame:
    """A row a lot: the forecast (all (lots,), prices in lakh given a sale) beside `sold` and `price_lakh`.

    A price that is NaN, as for a player whom no simulated run sold, is taken as his base price.
    """
    paid = {sale.player: sale.price_lakh for sale in results.sales}
    price = np.array([paid.get(lot.player.key, np.nan) for lot in auction.lots])
    base = auction.base_prices
    prices = {
        f"price_p{level}_lakh": np.where(np.isnan(at), base, at) for level, at in ((10, p10), (50, p50), (90, p90))
    }
    return pd.DataFrame(
        {
            "auction": auction.name,
            "kind": "mega" if auction.rules.mega else "mini",
            "list_no": [lot.list_no for lot in auction.lots],
            "name": [lot.player.name for lot in auction.lots],
            "base_price_lakh": base,
            "p_sold": p_sold,
            **prices,
            "sold": np.isfinite(price),
            "price_lakh": price,
        }
    )


def forecast_outcomes(auction: Auction, results: Results, forecast: PriceForecast) -> pd.DataFrame:
    """`price_outcomes` of a price model's own forecast, with the geometric mean of its prices."""
    outcomes = price_outcomes(auction, results, forecast.p_sold, forecast.at(0.1), forecast.at(0.5), forecast.at(0.9))
    return outcomes.assign(price_geometric_lakh=forecast.typical)


def _log_r2(real: pd.Series, forecast: pd.Series) -> float:
    from sklearn.metrics import r2_score

    log_real, log_forecast = (np.log(prices.to_numpy().clip(1)) for prices in (real, forecast))
    return float(r2_score(log_real, log_forecast)) if real.nunique() > 1 and forecast.notna().all() else np.nan


def score_outcomes(outcomes: pd.DataFrame) -> dict[str, float]:
    """Scores the forecast: sales by ROC area, and the prices of those who sold by the median forecast.

    Bias is forecast less real, and a score that cannot be computed is NaN. Squared error rewards the mean of log price,
    not its median, so `r2_geometric` scores that too where it is given.
    """
    from sklearn.metrics import roc_auc_score

    sales = outcomes[outcomes["sold"]]
    real, median = sales["price_lakh"], sales["price_p50_lakh"]
    # Real prices are whole lakh, so a bound of 199.9 holds a sale at 200.
    inside = real.between(sales["price_p10_lakh"].round(), sales["price_p90_lakh"].round())
    star, error = median > STAR_LAKH, median - real
    return {
        "lots": len(outcomes),
        "sold": len(sales),
        "roc_area": roc_auc_score(outcomes["sold"], outcomes["p_sold"]) if 0 < len(sales) < len(outcomes) else np.nan,
        "r2_log_price": _log_r2(real, median),
        "r2_geometric": _log_r2(real, sales["price_geometric_lakh"]) if "price_geometric_lakh" in sales else np.nan,
        "mae_lakh": error.abs().mean(),
        "inside_share": inside.mean(),
        "stars": int(star.sum()),
        "star_mae_lakh": error[star].abs().mean(),
        "star_bias_lakh": error[star].mean(),
        "star_inside_share": inside[star].mean(),
    }


def price_scores(outcomes: pd.DataFrame) -> pd.DataFrame:
    """A row for each `auction` in `outcomes`; with several, also "mega" and "mini" where both are, and "pooled"."""
    groups = list(outcomes.groupby("auction", sort=False))
    if len(groups) > 1:
        if outcomes["kind"].nunique() > 1:
            groups += list(outcomes.groupby("kind"))
        groups.append(("pooled", outcomes))
    return pd.DataFrame([{"auction": name, **score_outcomes(rows)} for name, rows in groups])
