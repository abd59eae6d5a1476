import json
from dataclasses import asdict, replace
from datetime import date, timedelta

import pytest

from scenarios.history import fitting
from scenarios.history.record import open_record
from scenarios.studies.opening import open_board
from simulator.engine.room import run_auction
from simulator.engine.tally import Tally
from simulator.records.auctions import completed_names, open_auction
from strategies.agent.market_params import FITTED, MarketParams, market_params_before, market_params_for
from strategies.market import Market
from strategies.strategy import Briefing, seat_teams


def test_an_auction_takes_the_parameters_fitted_up_to_the_one_before_it():
    shipped = json.loads(FITTED.read_text())
    days = sorted(open_auction(name).date for name in completed_names())
    assert [date.fromisoformat(day) for day in shipped] == days
    assert market_params_before(days[0]) == MarketParams()
    for day, given in zip(days, shipped.values(), strict=True):
        assert json.loads(json.dumps(asdict(market_params_before(day + timedelta(1))))) == given
        assert (
            market_params_before(day)
            == market_params_before(day - timedelta(30))
            != market_params_before(day + timedelta(1))
        )


def test_a_copy_with_a_later_date_takes_the_parameters_of_the_original():
    for auction in map(open_auction, completed_names()):
        for day in (auction.date, auction.date + timedelta(1), date(auction.season, 12, 31)):
            assert market_params_for(replace(auction, date=day)) == market_params_before(auction.date)


def test_a_set_is_fitted_on_no_later_auction(monkeypatch):
    seen = []
    monkeypatch.setattr(fitting, "limit_bounds", lambda record, _: record.auction.name)
    monkeypatch.setattr(fitting, "fit_motives", lambda names: seen.append(names) or MarketParams())
    monkeypatch.setattr(fitting, "fit_levels", lambda days, h: seen.append([r.auction.name for r, _ in days]) or h)
    fitted = dict(fitting.fit_by_date([(open_record(name), None) for name in ("2023", "2024")]))
    assert list(fitted) == ["2022-12-23", "2023-12-19"]
    assert seen == [["2023"], ["2023"], ["2023", "2024"], ["2023", "2024"]]


def test_a_room_that_bids_far_too_little_is_fitted_back_to_the_forecast(monkeypatch):
    monkeypatch.setattr(fitting, "_RUNS", range(150))
    briefing = Briefing(open_board("2024"))

    def spent(market_params):
        tally = Tally.from_outcome(
            run_auction(seat_teams(briefing, Market(market_params=market_params)), range(300), 1)
        )
        return tally.per_run(tally.price).sum() / (briefing.board.prices.p_sold @ briefing.board.prices.mean)

    mean = replace(MarketParams(), contest=1.6, stranded_mini=0.0)
    assert spent(mean) < 0.85
    assert spent(fitting.fit_levels([(open_record("2024"), briefing)], mean)) == pytest.approx(1, abs=0.04)
