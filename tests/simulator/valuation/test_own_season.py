"""No model learns from the auction that it forecasts, and no cached fit outlives what it was fitted on."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pytest

from simulator.league.retention import squads_after
from simulator.published.ratings.points import WpaRating
from simulator.records.auctions import open_auction, open_results
from simulator.records.matches.importing import import_files
from simulator.records.past import before, known_before
from simulator.valuation import releases
from simulator.valuation.grades.learned import ClassifierGrader
from simulator.valuation.prices.features import price_features
from tests.made_up_matches import saved

AUCTION = open_auction("2025")


@pytest.mark.parametrize("gender", ["male", "female"])
@pytest.mark.parametrize("day", [date(2024, 11, 25), date(2025, 12, 31)])
def test_a_copy_with_a_later_date_knows_only_earlier_seasons(day, gender):
    past = known_before(replace(AUCTION, date=day, rules=replace(AUCTION.rules, gender=gender)))
    for view in (past, past.mens, past.before(day)):
        assert view.auctions[-1][0].name == {"male": "2024", "female": "wpl-2023"}[view.gender]
    assert past.key != before(day, gender).key


def test_an_early_auction_does_not_know_its_own_sales():
    assert known_before(replace(AUCTION, date=date(2016, 6, 1), season=2016)).early_sales["season"].max() == 2015


def test_a_price_model_given_the_past_of_a_later_copy_learns_no_price_of_its_season():
    copy = replace(AUCTION, date=date(2024, 11, 25))
    inputs = price_features(copy, before(copy.date))
    assert inputs.training_set.outcomes["season"].max() == 2024
    assert np.array_equal(inputs.lots["last_fee"], price_features(AUCTION, before(AUCTION.date)).lots["last_fee"])


def test_releases_are_not_learned_from_the_auction_that_they_are_guessed_for(monkeypatch):
    fit, learned = releases._fit, []
    monkeypatch.setattr(releases, "_fit", lambda past, columns: learned.append(past) or fit(past, columns))
    releases.release_chances(AUCTION, squads_after(AUCTION, open_results("2025")), date(2025, 12, 31))
    assert learned[0].auctions[-1][0].season == 2025


def test_womens_cache_keys_follow_the_mens_matches_that_their_models_learn_from(tmp_path, monkeypatch):
    shipped = before(AUCTION.date, "female").key
    monkeypatch.setenv("WARROOM_HOME", str(tmp_path))
    import_files([saved(tmp_path / "9000001.json", "2024-04-01")])
    assert before(AUCTION.date, "female").key != shipped


def test_an_edited_subclass_of_a_published_rating_is_fitted_again():
    def impact(scale):
        @dataclass(frozen=True)
        class Mine(WpaRating):
            def scores(self, auction, past):
                return super().scores(auction, past) * scale

        return Mine().rate(AUCTION, before(AUCTION.date))["impact"]

    # Scores are turned into runs by a fitted line, so their unit makes no difference.
    assert np.allclose(impact(1), impact(100))


def test_an_edited_subclass_of_a_grader_is_fitted_again():
    def chance_of_a(top):
        @dataclass(frozen=True)
        class Mine(ClassifierGrader):
            classes = {"A": top, "B": "rest", "C": "rest", "D": "rest"}  # noqa: RUF012

        return Mine("naive-bayes").grade(AUCTION, before(AUCTION.date))["p_a"]

    assert np.allclose(chance_of_a("best"), chance_of_a("elite"))
