import threading
import time
from concurrent.futures import CancelledError

import pytest

from scenarios.history.journal import read_journal
from scenarios.live.advice_worker import LiveAdvice
from scenarios.live.panels import panels
from scenarios.studies.plan import plan
from scenarios.studies.planning.advice import Adviser, WalkAway


@pytest.fixture
def stall(monkeypatch):
    """Makes a method hang until the test is over, and gives an event that is set once it does."""
    over = threading.Event()

    def hang(kind, method):
        reached = threading.Event()
        monkeypatch.setattr(kind, method, lambda *arguments: reached.set() or over.wait())
        return reached

    yield hang
    over.set()


def test_advice_is_the_plans_own_and_is_refined(begin):
    day = begin()
    day.call("Rishabh Pant")
    day.settle()
    adviser, lot = Adviser(read_journal(day.path).briefing(), "CSK", effort=day.effort), panels(day)["lot"]
    assert day.now.walk_away == adviser.played(2, day.effort)
    assert (lot["walk_away"]["basis"], lot["refining"]) == ("played out", False)
    assert [rival["team"] for rival in lot["rivals"]] == [rival.team for rival in adviser.room.rivals(2, 4)]
    assert lot["match"]["team"] == "DC"
    assert 200 <= lot["match"]["raise"]["lakh"] <= day.now.walk_away.lakh
    assert read_journal(day.path).wins[0] == adviser.room.outlook["wins"]


def test_a_lot_played_out_before_he_is_called_has_that_price_from_the_first(begin):
    day = begin()
    deadline = time.monotonic() + 120
    while len(day.now.advice.ahead) < 6 and time.monotonic() < deadline:  # the first set
        time.sleep(0.05)
    day.call("Rishabh Pant")
    first = day.now.walk_away
    assert first == Adviser(read_journal(day.path).briefing(), "CSK").played(2, day.effort)
    assert (first.basis, day.settle().walk_away) == ("played out", first)
    day.sell("LSG", 2700)
    assert 2 not in day.now.advice.ahead


def test_the_page_has_the_plans_walk_away_price_and_forecast(begin):
    day = begin()
    made = plan(day.auction, team="CSK", targets=["Bhuvneshwar Kumar"], play=1, effort=day.effort)
    planned = made["targets"].set_index("name").loc["Bhuvneshwar Kumar"]
    day.call("Bhuvneshwar Kumar")
    day.settle()
    lot = panels(day)["lot"]
    assert (lot["walk_away"]["lakh"], lot["walk_away"]["basis"]) == (planned["walk_away_lakh"], "played out")
    assert lot["expected_lakh"][1] == planned["expected_lakh"]


def test_with_the_play_outs_stalled_a_marked_quick_answer_comes(begin, stall):
    playing, day = stall(Adviser, "played"), begin()
    day.call("Rishabh Pant")
    assert playing.wait(60)
    day.sell("LSG", 2700)
    day.call("KL Rahul")
    lot = panels(day)["lot"]
    assert (lot["name"], lot["walk_away"]["basis"], lot["refining"]) == ("KL Rahul", "quick", True)
    assert lot["walk_away"]["lakh"] >= 200


def test_a_failure_in_the_play_outs_is_shown_and_the_quick_price_stands(begin, monkeypatch):
    monkeypatch.setattr(Adviser, "played", lambda *arguments: 1 / 0)
    day = begin()
    day.call("Rishabh Pant")
    day.now.advice.refined.wait()
    state = panels(day)
    assert "The play-outs failed" in state["trouble"]
    assert (state["lot"]["walk_away"]["basis"], state["lot"]["refining"]) == ("quick", False)


def test_the_simulations_for_a_lot_are_cancelled_once_it_is_sold(day):
    day.call("Rishabh Pant")
    adviser = day.now.advice.adviser
    day.sell("LSG", 2700)
    with pytest.raises(CancelledError):
        _ = adviser.room
    with pytest.raises(CancelledError):
        adviser.played(2, day.effort)


def test_an_ask_before_the_play_outs_end_freezes_their_price_and_not_the_quick_one(begin, monkeypatch):
    asked, played = threading.Event(), WalkAway(725, 700, 750, "played out")
    monkeypatch.setattr(LiveAdvice, "look_ahead", lambda *arguments: None)
    monkeypatch.setattr(Adviser, "played", lambda *arguments: asked.wait() and played)
    day = begin()
    day.call("Rishabh Pant")
    day.ask(200)
    asked.set()
    deadline = time.monotonic() + 60
    while not day.now.frozen and time.monotonic() < deadline:
        time.sleep(0.01)
    assert day.now.walk_away == played
    assert read_journal(day.path).effective.block.figure.lakh == 725
