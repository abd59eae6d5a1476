import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from scenarios.history.entries import Sold
from scenarios.history.journal import StoredSheet
from scenarios.live.line import enter
from scenarios.live.panels import panels
from scenarios.studies.planning.advice import Adviser, Raise, WalkAway
from simulator.engine.room import run_auction
from simulator.league.errors import UserError
from simulator.records.auctions import open_auction, open_results
from strategies.bid_sheet import SheetLine

pytestmark = pytest.mark.usefixtures("quick_only")


@pytest.fixture
def history(begin):
    """Practice against the real bids of 2025, with the players called in the order of the list."""
    results = open_results("2025")
    results = replace(results, order=tuple(sorted(results.order, key=open_auction("2025").index_of.get)))
    return lambda **setup: begin(practice="history", results=results, **setup)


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
    assert debrief["ours"]["buys"][0] == {"name": "Jos Buttler", "price_lakh": paid, "by": "you"}
    assert {buy["by"] for buy in debrief["ours"]["buys"][1:]} == {"plan"}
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


def advise(day, lakh):
    day.now.advice.played = WalkAway(lakh, lakh, lakh, "played out")


def ours(day):
    return {sale.player for sale in day.now.journal.progress.sales if sale.team == "CSK"}


def test_the_debrief_judges_each_answer_by_the_advice_at_the_time(history, monkeypatch):
    day = history()
    advise(day, 0)
    assert enter(day, "10") == "Go as far as 10.00 cr. GT hold the bid for Jos Buttler"
    assert enter(day, "-").startswith("Pass. We lost Jos Buttler: to GT at 15.75 cr")
    advise(day, 0)
    day.skip("Arshdeep Singh")
    advise(day, 3000)
    day.bid(3000)
    advised = day.question.ask_lakh + 25
    monkeypatch.setattr(Adviser, "final_raise", lambda *arguments: Raise(advised, 0.3))
    assert enter(day, "+").startswith(f"Raise to {advised / 100:.2f} cr, all of which we pay if PBKS let him go")
    assert (last(day).team, last(day).price_lakh) == ("PBKS", advised)
    advise(day, 0)
    day.skip("David Warner")
    advise(day, 400)
    assert enter(day, "-") == "Pass. David Warner went unsold"
    day.finish()
    assert panels(day)["debrief"]["departures"] == [
        {"name": "Jos Buttler", "verdict": "bid too high", "price_lakh": 1000, "walk_away_lakh": 0},
        {"name": "David Warner", "verdict": "passed, and he went unsold", "price_lakh": 200, "walk_away_lakh": 400},
    ]


def test_a_win_is_announced_with_the_move_that_made_it(history):
    day = history()
    said = enter(day, "40")
    assert said == f"Go as far as 40.00 cr. We won Jos Buttler at {last(day).price_lakh / 100:.2f} cr"
    assert panels(day)["news"] == said.partition("cr. ")[2]
    assert enter(day, "lock conway") == "Devon Conway locked"


def test_finish_keeps_to_the_locks_and_exclusions_typed_since_the_start(history):
    day = history()
    day.drop_out()
    day.finish()
    unwanted = max(day.now.journal.progress.sales, key=lambda sale: sale.price_lakh * (sale.team == "CSK")).player
    assert "kane-williamson" not in ours(day)
    day.undo()
    for line in (f"exclude @{unwanted}", "lock kane williamson", "finish"):
        enter(day, line)
    assert ours(day) & {unwanted, "kane-williamson"} == {"kane-williamson"}
    assert panels(history())["debrief"] == panels(day)["debrief"]


def test_finish_keeps_to_the_sheet_and_its_groups_unless_overruled(history):
    keys = ("david-warner", "kane-williamson", "jonny-bairstow")
    lines = tuple(SheetLine(f"@{key}", 400, "unsold batters", 1) for key in keys)
    limits = {open_auction("2025").index_of[key]: 400 for key in keys}
    day = history(sheet=limits, whole_sheet=StoredSheet(lines, fill=False))
    for line in ("exclude david warner", "lock shardul thakur", "finish"):
        enter(day, line)
    assert len(ours(day) & {"kane-williamson", "jonny-bairstow"}) == 1
    assert ours(day) & {"david-warner", "shardul-thakur"} == {"shardul-thakur"}


def test_a_squad_of_under_eleven_is_given_no_wins(begin):
    auction = open_auction("2025")
    few = replace(auction, lots=auction.lots[:5], rules=replace(auction.rules, called_in_full=None))
    day = begin(practice="market", auction=few)
    day.finish()
    debrief = panels(day)["debrief"]
    assert [(debrief[whose]["wins"], debrief[whose]["rank"]) for whose in ("ours", "plan")] == [(None, None)] * 2


def test_a_practice_whose_rivals_would_now_bid_otherwise_goes_on_from_its_last_sale(begin):
    day = begin(practice="market", seed=3)
    day.skip("KL Rahul")
    day.bid()
    before = list(day.now.journal.effective.hammers)
    with closing(sqlite3.connect(day.path)) as db, db:
        db.execute("UPDATE setup SET value = '4' WHERE name = 'seed'")
        # Version 0.1.0 wrote none of these.
        db.execute("DELETE FROM setup WHERE name = 'whole_sheet'")
        db.execute("UPDATE entries SET entry = json_remove(entry, '$.advised_lakh', '$.figure.provisional')")
    day = begin(practice="market")
    assert (day.now.journal.effective.hammers, day.now.block.player) == (before, "kl-rahul")
    assert panels(day)["lot"]["ask_lakh"] == day.question.ask_lakh
    day.drop_out()
    day.finish()
    assert day.now.journal.effective.hammers[: len(before)] == before
    assert len(panels(day)["debrief"]["ours"]["buys"]) >= 13
