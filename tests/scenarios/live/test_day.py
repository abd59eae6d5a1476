import pytest

from scenarios.history.entries import Corrected, Marked, Passed, Rated, Sold, Underbid
from scenarios.history.journal import Stale, read_journal
from scenarios.live.line import enter
from scenarios.live.panels import panels
from scenarios.studies.planning.advice import WalkAway
from simulator.league.errors import UserError
from simulator.records.auctions import open_results
from simulator.squad.lineup import pick_lineup


def typed(day, *lines):
    for line in lines:
        enter(day, line)


def shown(day):
    """The page, but for the numbers of rows."""
    state = panels(day)
    return state | {"revision": 0, "entries": [entry | {"number": 0} for entry in state["entries"]]}


def team(day, code):
    return next(row for row in panels(day)["teams"] if row["team"] == code)


def test_the_real_auction_leaves_the_real_squads(day):
    day.record(*(Sold(s.player, s.team, s.price_lakh, s.rtm) for s in open_results("2025").sales))
    assert panels(day)["sold"] == 182
    assert [team(day, "CSK")[key] for key in ("purse_lakh", "players", "overseas", "cards")] == [5, 25, 7, 0]


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (Sold("kl-rahul", "RR", 4200), "only 41.00 cr left"),
        (Sold("kl-rahul", "RR", 4100), "keep enough to reach 18"),
        (Sold("kl-rahul", "RR", 100), "base price is 2.00 cr"),
        (Sold("kl-rahul", "RR", 10**30), "only 41.00 cr left"),
        (Sold("kl-rahul", "RR", 500, rtm=True), "no right to match"),
        (Sold("kl-rahul", "RR", 500, underbidder="RR"), "cannot be the underbidder"),
        (Sold("kl-rahul", "XI", 500), "Unknown team"),
        (Sold("jos-buttler", "RR", 500), "already sold to GT"),
        (Passed("jos-buttler"), "already sold to GT"),
        (Marked("jos-buttler", "lock"), "already sold to GT"),
        (Passed("ms-dhoni"), "held by CSK"),
        (Passed("nobody"), "Unknown player"),
        (Rated("kl-rahul", float("nan")), "expected runs"),
        (Corrected(7), "stands at entry 7"),
        (Underbid(1, "GT"), "cannot be the underbidder"),
    ],
)
def test_an_illegal_entry_is_refused_with_the_reason_and_not_written(day, entry, reason):
    day.record(Sold("jos-buttler", "GT", 1575))
    with pytest.raises(UserError, match=reason):
        day.record(entry)
    assert len(read_journal(day.path).effective.rows) == day.revision == 1


def test_undo_restores_everything_at_each_step_back(day):
    history = []
    for lead_up, move in [
        (["arshd", "+", "15.75"], "rtm 18 srh"),
        (["warner"], "u"),
        ([], "lock conway"),
        ([], "rate conway 120"),
        (["conway", "+"], "csk 6.25"),
        ([], "fix arshdeep srh 15.75"),
        ([], "strike conway"),
    ]:
        typed(day, *lead_up)
        history.append(shown(day))
        typed(day, move)
        assert shown(day) != history[-1]
    for before in reversed(history):
        day.undo()
        assert shown(day) == before
    with pytest.raises(UserError, match="nothing to undo"):
        day.undo()


def test_a_correction_is_as_if_it_had_been_right_at_first(day, begin):
    typed(day, "arshd", "rtm 18", "rahul", "dc 14", "conway", "fix arshdeep srh 15.75")
    right = begin("right.db")
    typed(right, "arshd", "srh 15.75", "rahul", "dc 14", "conway")
    assert shown(day) == shown(right)
    assert team(day, "PBKS")["cards"] == 4


def test_a_correction_cannot_make_a_later_sale_illegal(day):
    typed(day, "buttler", "gt 30", "pant", "rr 30")
    with pytest.raises(UserError, match="RR cannot buy Rishabh Pant"):
        typed(day, "fix buttler rr 30")


def test_only_a_settled_price_is_frozen_and_it_survives_a_restart(day, begin):
    day.call("Rishabh Pant")
    day.ask(200)
    assert (day.now.walk_away.basis, panels(day)["lot"]["frozen"]) == ("quick", False)
    day.now.advice.played = played = WalkAway(1500, 1400, 1600, "played out")
    day.ask(1500)
    day.now.advice.played = WalkAway(2000, 0, 9000, "played out")
    day.call("Rishabh Pant")
    assert (day.now.walk_away, panels(day)["lot"]["bid"]) == (played, True)
    typed(day, "+", "exclude rahul")
    assert (day.now.walk_away, panels(day)["lot"]["bid"]) == (played, False)
    assert shown(begin()) == shown(day)


def test_correcting_our_purse_reprices_the_man_on_the_block(day, begin):
    typed(day, "buttler", "csk 35", "pant")
    day.now.advice.played = frozen = WalkAway(280, 280, 280, "played out")
    typed(day, "+", "fix buttler csk 15")
    right = begin("right.db")
    typed(right, "buttler", "csk 15", "pant")
    assert day.now.walk_away == right.now.walk_away != frozen
    day.undo()
    assert day.now.walk_away == frozen


def test_an_instruction_about_the_man_on_the_block_reprices_him(day):
    typed(day, "pant", "+")
    before = day.now.walk_away.lakh
    typed(day, "exclude")
    assert day.now.walk_away.lakh == 0 < before
    typed(day, "free", "rate 200")
    assert day.now.walk_away.lakh > before
    typed(day, "rate reset")
    assert day.now.walk_away.lakh == before


def test_a_second_program_on_the_journal_cannot_record_the_sale_again(day, begin):
    day.call("Jos Buttler")
    other = begin()
    day.sell("GT", 1575)
    with pytest.raises(Stale):
        other.sell("GT", 1575)
    assert shown(other) == shown(day)


def test_nothing_is_confirmed_if_the_journal_has_gone(day):
    day.call("Jos Buttler")
    day.path.unlink()
    with pytest.raises(UserError, match="cannot be used as a journal"):
        day.sell("GT", 1575)
    assert panels(day)["sold"] == 0


def test_our_side_is_the_line_up_that_the_other_commands_pick(day):
    bought = [sale for sale in open_results("2025").sales if sale.team == "CSK"]
    day.record(*(Sold(sale.player, "CSK", sale.price_lakh, sale.rtm) for sale in bought))
    seat, players = day.now.seat, day.auction.players
    lineup = pick_lineup(
        day.unscouted, seat.squad, None, {day.auction.index_of[s.player]: s.price_lakh for s in bought}
    )
    assert set(lineup.players) != set(seat.side.players)  # the strongest side is another
    assert {place["name"] for place in panels(day)["side"]} == {players[at].name for at in lineup.players}
