import json
from dataclasses import asdict, replace
from datetime import date, timedelta

import pytest

from scenarios.history import fitting
from scenarios.history.record import open_record
from scenarios.studies.opening import open_board
from simulator.engine.room import hold
from simulator.engine.tally import Tally
from simulator.records.auctions import open_auction, shipped_names
from strategies.market import Market
from strategies.planner.habits import FITTED, Habits, habits_before, habits_for
from strategies.strategy import Briefing, seat_teams


def test_an_auction_takes_the_habits_fitted_up_to_the_one_before_it():
    shipped = json.loads(FITTED.read_text())
    days = sorted(open_auction(name).date for name in shipped_names())
    assert [date.fromisoformat(day) for day in shipped] == days
    assert habits_before(days[0]) == Habits()
    for day, given in zip(days, shipped.values(), strict=True):
        assert json.loads(json.dumps(asdict(habits_before(day + timedelta(1))))) == given
        assert habits_before(day) == habits_before(day - timedelta(30)) != habits_before(day + timedelta(1))


def test_a_copy_with_a_later_date_takes_the_habits_of_the_original():
    for auction in map(open_auction, shipped_names()):
        for day in (auction.date, auction.date + timedelta(1), date(auction.season, 12, 31)):
            assert habits_for(replace(auction, date=day)) == habits_before(auction.date)


def test_a_set_is_fitted_on_no_later_auction(monkeypatch):
    seen = []
    monkeypatch.setattr(fitting, "contests", lambda record, _: record.auction.name)
    monkeypatch.setattr(fitting, "fit_motives", lambda names: seen.append(names) or Habits())
    monkeypatch.setattr(fitting, "fit_levels", lambda days, h: seen.append([r.auction.name for r, _ in days]) or h)
    fitted = dict(fitting.fit_by_date([(open_record(name), None) for name in ("2023", "2024")]))
    assert list(fitted) == ["2022-12-23", "2023-12-19"]
    assert seen == [["2023"], ["2023"], ["2023", "2024"], ["2023", "2024"]]


def test_a_room_that_bids_far_too_little_is_fitted_back_to_the_forecast(monkeypatch):
    monkeypatch.setattr(fitting, "_RUNS", range(150))
    briefing = Briefing(open_board("2024"))

    def spent(habits):
        tally = Tally.of(None, hold(seat_teams(briefing, Market(habits=habits)), range(300), 1))
        return tally.per_run(tally.price).sum() / (briefing.board.prices.p_sold @ briefing.board.prices.mean)

    mean = replace(Habits(), contest=1.6, stranded_mini=0.0)
    assert spent(mean) < 0.85
    assert spent(fitting.fit_levels([(open_record("2024"), briefing)], mean)) == pytest.approx(1, abs=0.04)
