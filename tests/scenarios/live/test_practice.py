import pytest

from scenarios.history.entries import Sold
from scenarios.live.line import enter
from scenarios.live.panels import panels
from simulator.engine.room import run_auction
from simulator.league.errors import UserError
from simulator.records.auctions import open_results

pytestmark = pytest.mark.usefixtures("quick_only")


@pytest.fixture
def history(begin):
    return lambda: begin(practice="history", results=open_results("2025"))


def last(day):
    return day.now.journal.effective.hammers[-1]


def test_staying_out_gives_the_real_sales(history):
    day = history()
    day.skip("Kagiso Rabada")
    assert day.now.journal.progress.sales == open_results("2025").sales[:3]
    assert panels(day)["lot"]["name"] == "Kagiso Rabada"


def test_outbid_we_are_asked_again_and_winning_we_pay_only_what_it_takes(history, begin):
    day = history()
    day.bid()
    assert (day.question.rival, day.question.ask_lakh, day.now.block.ask_lakh) == ("GT", 1600, 1600)
    assert panels(history()) == panels(day)
    with pytest.raises(UserError, match="We can go from 16.00 cr"):  # noqa: RUF043
        day.bid(6000)
    day.bid(5000)
    assert last(day).team == "CSK"
    assert 1575 < last(day).price_lakh < 5000
    day.undo()
    assert (day.question.ask_lakh, day.now.journal.progress.sales) == (1600, ())


def test_our_card_is_offered_and_can_be_played(history):
    day = history()
    day.skip("Rachin Ravindra")
    day.drop_out()
    assert day.question.kind == "match"
    while day.question.kind == "match":
        enter(day, "+")
    assert (last(day).player, last(day).team, last(day).rtm) == ("rachin-ravindra", "CSK", True)


def test_when_a_rival_matches_we_get_one_last_raise(history):
    day = history()
    day.skip("Arshdeep Singh")
    day.bid(5000)
    assert (day.question.kind, day.question.rival) == ("raise", "PBKS")
    day.bid(5000)
    assert day.now.journal.effective.hammers[4] == Sold("arshdeep-singh", "CSK", 5000, underbidder="SRH")


def test_a_skip_stops_at_a_locked_player_and_not_at_an_excluded_one(history):
    day = history()
    for line in ("exclude shreyas iyer", "lock pant", "skip"):
        enter(day, line)
    assert day.now.block.player == "rishabh-pant"
    with pytest.raises(UserError, match="will not be called again"):
        day.skip("Jos Buttler")


def test_handing_over_at_once_is_the_engines_own_run(begin):
    day = begin(practice="market", seed=3)
    day.finish()
    sales = [[day.auction.index_of[s.player], s.price_lakh] for s in day.now.journal.progress.sales]
    assert sales == run_auction(day.auction_setup, range(1), 3).sales[:, [0, 2]].tolist()
    debrief = panels(day)["debrief"]
    assert debrief["ours"] == debrief["plan"]
    assert debrief["departures"] == debrief["skipped"] == []


def test_the_debrief_names_the_plans_buys_who_were_skipped(begin):
    day = begin(practice="market", seed=3)
    day.skip("Bhuvneshwar Kumar")
    gone = {hammer.player for hammer in day.now.journal.effective.hammers[1:]}
    day.finish()
    debrief = panels(day)["debrief"]
    assert len(debrief["skipped"]) >= 3
    assert set(debrief["skipped"]) <= {buy["name"] for buy in debrief["plan"]["buys"]}
    assert {day.auction.players[day.roster.find(name)].key for name in debrief["skipped"]} <= gone


def test_the_debrief_names_where_the_plan_was_left(history):
    day = history()
    figure = day.now.walk_away.lakh
    day.bid(5000)
    paid = last(day).price_lakh
    day.finish()
    debrief = panels(day)["debrief"]
    assert {"name": "Jos Buttler", "verdict": "overpaid", "price_lakh": paid, "walk_away_lakh": figure} in debrief[
        "departures"
    ]
    assert debrief["ours"]["buys"][0] == {"name": "Jos Buttler", "price_lakh": paid}
    with pytest.raises(UserError, match="the room records the sales"):
        day.record(Sold("david-warner", "CSK", 200))


def test_a_lot_that_the_plan_saw_out_is_no_departure_from_it(history):
    day = history()
    enter(day, "lock buttler")
    day.bid()
    enter(day, "exclude buttler")
    day.finish()
    assert day.now.journal.progress.sales[0].team == "GT"
    assert panels(day)["debrief"]["departures"] == []


def test_the_room_stays_paused_between_moves_and_is_replayed_only_for_an_undo(history):
    day = history()
    room = day._mock
    day.bid()
    enter(day, "lock pant")
    day.drop_out()
    day.skip("Kagiso Rabada")
    assert day._mock is room
    day.undo()
    assert day._mock is not room
    assert day.now.journal.progress.sales == open_results("2025").sales[:1]


def test_a_refused_skip_leaves_the_room_where_it_was(history):
    day = history()
    day.drop_out()
    with pytest.raises(UserError, match="will not be called again"):
        day.skip("Jos Buttler")
    day.skip("Kagiso Rabada")
    assert day.now.journal.progress.sales == open_results("2025").sales[:3]
