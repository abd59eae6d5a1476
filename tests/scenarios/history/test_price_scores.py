from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from scenarios.history.price_scores import price_outcomes, price_scores, score_outcomes
from simulator.league.results import Results, Sale
from simulator.records.auctions import open_auction


def four_lots(year, prices=(1000, 200, 400)):
    auction = open_auction(year)
    auction = replace(auction, lots=tuple(replace(lot, base_price_lakh=200) for lot in auction.lots[:4]))
    sales = tuple(Sale(lot.player.key, "CSK", price) for lot, price in zip(auction.lots, prices, strict=False))
    forecast = [[0.9, 0.2, 0.5, 0.5], [500, np.nan, 200, 200], [700, np.nan, 500, 200], [900, np.nan, 600, 200]]
    return price_outcomes(auction, Results(sales), *np.array(forecast))


def test_scores_match_a_hand_calculation():
    scores = score_outcomes(four_lots("2022"))
    assert scores["roc_area"] == pytest.approx((1 + 0 + 0.5) / 3)
    assert scores["mae_lakh"] == pytest.approx((300 + 0 + 100) / 3)
    missed = np.log(1000 / 700) ** 2 + np.log(400 / 500) ** 2
    assert scores["r2_log_price"] == pytest.approx(1 - missed / 3 / np.log([1000, 200, 400]).var())
    assert scores["inside_share"] == pytest.approx(2 / 3)
    stars = [scores[name] for name in ("stars", "star_mae_lakh", "star_bias_lakh", "star_inside_share")]
    assert stars == [2, 200, -100, 0.5]


def test_auctions_are_scored_apart_by_kind_and_pooled():
    scores = price_scores(pd.concat([four_lots("2022"), four_lots("2023", prices=())]))
    assert scores["auction"].tolist() == ["2022", "2023", "mega", "mini", "pooled"]
    assert scores["sold"].tolist() == [3, 0, 3, 0, 3]
    assert scores.loc[1, ["roc_area", "r2_log_price", "mae_lakh"]].isna().all()
