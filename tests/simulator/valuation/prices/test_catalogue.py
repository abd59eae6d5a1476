from datetime import date

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from simulator.league.errors import UserError
from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.valuation.prices.catalogue import price_model
from simulator.valuation.prices.features import price_features
from simulator.valuation.registry import PRICE_MODELS


@pytest.mark.parametrize("name", PRICE_MODELS.entries)
def test_every_model_gives_legal_prices_and_fills_most_slots(name):
    auction = open_auction("2022")
    prices = price_model(name).forecast(auction, before(auction.date))
    assert prices.quantiles.shape == (591, 100)
    assert (prices.quantiles[:, 0] >= [lot.base_price_lakh for lot in auction.lots]).all()
    assert (np.diff(prices.quantiles) >= 0).all()
    assert ((prices.p_sold >= 0) & (prices.p_sold <= 1)).all()
    assert 0.8 * 217 < prices.p_sold.sum() <= 217 + 1e-3  # the open slots


@pytest.mark.parametrize("name", PRICE_MODELS.entries)
def test_every_model_works_from_the_early_sales_alone_on_a_bare_list(name, game):
    auction = game(on=date(2018, 1, 27))
    prices = price_model(name).forecast(auction, before(auction.date))
    assert prices.p_sold.sum() == pytest.approx(0.9 * 44)
    assert ((prices.quantiles >= 20) & (prices.quantiles <= 5000)).all()


def test_hedonic_coefficients_are_least_squares_in_this_auctions_lakh():
    auction = open_auction("2022")
    past = before(auction.date)
    training_set = price_features(auction, past).training_set
    sold, rows = training_set.outcomes["sold"], training_set.features[["run_share", "wicket_share", "age"]]
    line = LinearRegression().fit(rows.fillna(rows.mean())[sold], training_set.outcomes["price"][sold] * 56150 / 217)
    table = price_model("hedonic-shares").coefficients(auction, past)
    assert table["coefficient_lakh"].tolist() == pytest.approx([line.intercept_, *line.coef_])


def test_stars_are_paid_beyond_their_record():
    auction = open_auction("2022")
    table = price_model("hedonic-traits").coefficients(auction, before(auction.date))
    stars = table[table["term"].str.startswith("star")]
    assert stars["group"].tolist() == ["batters", "bowlers"]
    assert (stars["coefficient_lakh"] > 2 * stars["error_lakh"]).all()


def test_the_users_judgements_weight_the_network(tmp_path):
    file = tmp_path / "judgements.csv"
    file.write_text("criterion,against,times\nexperience,performance,4\nexperience,form,4\nform,performance,1\n")
    auction, model = open_auction("2022"), price_model(f"ahp-network:{file}")
    assert model.weights == pytest.approx((1 / 6, 4 / 6, 1 / 6))
    theirs, ours = (each.forecast(auction, before(auction.date)) for each in (model, price_model("ahp-network")))
    assert not np.allclose(theirs.mean, ours.mean)


@pytest.mark.parametrize(("name", "message"), [("markte", "Nearest first: market"), ("market:a.csv", "no judgements")])
def test_a_wrong_name_says_what_would_do(name, message):
    with pytest.raises(UserError, match=message):
        price_model(name)


def test_a_published_model_says_when_it_has_nothing_to_learn_from(game):
    auction = game(on=date(2007, 1, 1))
    with pytest.raises(UserError, match="No auction before 2007-01-01"):
        price_model("hedonic-shares").forecast(auction, before(auction.date))
