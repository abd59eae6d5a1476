import pytest

from scenarios.history.journal import Setup, write_setup
from scenarios.live.advice_worker import BackgroundWorker
from scenarios.live.day import Day
from scenarios.live.practice import Practice
from simulator.engine.batches import Effort
from simulator.records.auctions import open_auction


@pytest.fixture
def begin(tmp_path):
    """Opens CSK's day at 2025, on few runs."""
    days = []

    def opened(name="day.db", **setup):
        if not (path := tmp_path / name).exists():
            write_setup(path, Setup(**{"auction": open_auction("2025"), "team": "CSK", **setup}))
        days.append((Practice if setup.get("practice") else Day)(path, Effort(runs=20, jobs=1)))
        return days[-1]

    yield opened
    for day in days:
        day.close()


@pytest.fixture
def quick_only(monkeypatch):
    """For tests of the record, which need no forecast."""

    def skip(self, advice, on_forecast):
        advice.forecast_made.set()
        advice.refined.set()

    monkeypatch.setattr(BackgroundWorker, "submit", skip)


@pytest.fixture
def day(quick_only, begin):
    return begin()
