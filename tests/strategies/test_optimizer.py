from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from scenarios.studies.opening import open_board
from simulator.engine.bid_log import BidLog
from simulator.engine.room import run_auction
from simulator.engine.state import LOT, MATCHED, PRICE, TEAM
from simulator.league.players import Role
from simulator.league.results import Progress, Sale
from simulator.records.auctions import open_results
from simulator.records.roster import find_player
from simulator.squad.brief import Brief
from simulator.squad.season import wins
from strategies.bid_sheet import BidSheet, SheetLine
from strategies.marginal import exact
from strategies.market import Market
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, seat_teams
from strategies.wrappers import BidderWrapper

board = cache(open_board)


def paying(win_price, year, team):
    return Briefing(board(year), briefs={team: Brief(win_price=win_price)})


MONEY_NO_OBJECT = 10**6


def play(briefing, strategy, team, runs=60):
    return run_auction(seat_teams(briefing, Market(), {team: strategy}), range(runs), 0)


class Asked(Exception):
    pass


def limit_for(strategy, briefing, team, lot, question="limits"):
    """What the team answers when this lot is called first."""
    on_block = replace(briefing.progress, on_block=briefing.board.auction.players[lot].key)
    auction_setup = seat_teams(replace(briefing, progress=on_block), Market(), {team: strategy})

    class Asking(BidderWrapper):
        def limits(self):
            self.inner.limits()
            raise Asked(getattr(self.inner, question)()[0, 0])

    bidder_groups = [
        replace(d, bidder=lambda view, d=d: Asking(d.bidder, view)) if len(d.seats) == 1 else d
        for d in auction_setup.bidder_groups
    ]
    with pytest.raises(Asked) as asked:
        run_auction(replace(auction_setup, bidder_groups=tuple(bidder_groups)), range(1), 0)
    return asked.value.args[0]


def best_lots(year, count, among=lambda lot: True):
    lots = board(year).auction.lots
    order = np.argsort(-board(year).column("impact")[: len(lots)])
    return [int(place) for place in order if among(lots[place])][:count]


def test_it_builds_a_stronger_squad_than_the_market_in_the_same_seat():
    briefing = Briefing(board("2022"))

    def won(strategy):
        squads = play(briefing, strategy, "CSK").state.squads
        return wins(briefing.strength.runs(squads.reshape(-1, 25)).reshape(-1, 10), briefing.board.auction)[:, 0].mean()

    assert won(Optimizer()) > won(Market()) + 0.5


def test_it_keeps_a_slot_for_a_star_who_is_waiting_for_the_recall():
    auction = board("2025").auction
    star, seat = find_player(auction, "KL Rahul"), auction.codes.index("CSK")
    sales = tuple(sale for sale in open_results("2025").sales[:90] if auction.index_of[sale.player] != star)
    sold = {sale.player for sale in sales}
    last = max(auction.index_of[key] for key in sold)
    passed = frozenset(lot.player.key for lot in auction.lots[:last]) - sold
    briefing = Briefing(board("2025"), Progress(sales, passed))
    assert (play(briefing, Optimizer(), "CSK").state.owner[:, star] == seat).mean() > 0.2


def test_it_leaves_neither_money_nor_holes_if_money_is_no_object():
    auction = board("2025").auction
    seat = auction.codes.index("RCB")
    state = play(paying(MONEY_NO_OBJECT, "2025", "RCB"), Optimizer(), "RCB").state
    roles = np.array([player.role for player in auction.players] + [None])[state.squads[:, seat]]
    assert state.purse[:, seat].mean() < 0.04 * auction.teams[seat].purse_lakh
    assert ((roles == Role.KEEPER).sum(axis=1) >= 1).all()
    assert (np.isin(roles, [Role.BOWLER, Role.ALLROUNDER]).sum(axis=1) >= 5).all()


def test_the_fast_limit_is_close_to_the_milps(monkeypatch):
    pairs, solve = [], exact.exact_limit

    def every_fourth(*arguments):
        estimate = arguments[-1]
        pairs.append((estimate, solve(*arguments) if len(pairs) % 4 == 0 and len(pairs) < 60 else np.nan))
        return estimate

    monkeypatch.setattr(exact, "exact_limit", every_fourth)
    play(Briefing(board("2022")), Optimizer(exact=True), "CSK", runs=1)
    fast, solved = np.array([pair for pair in pairs if not np.isnan(pair[1])]).T
    assert len(fast) >= 10
    assert np.corrcoef(fast, solved)[0, 1] > 0.85
    assert np.abs(fast - solved).mean() < 0.25 * solved.mean() + 50


def test_it_pays_more_when_his_fallbacks_are_gone():
    briefing, auction = Briefing(board("2022")), board("2022").auction
    first, *others = best_lots("2022", 8, lambda lot: lot.player.role is Role.KEEPER)
    gone = tuple(Sale(auction.players[lot].key, code, 200) for lot, code in zip(others, auction.codes[3:], strict=True))
    thin = replace(briefing, progress=Progress(gone))
    assert limit_for(Optimizer(), thin, "DC", first) > limit_for(Optimizer(), briefing, "DC", first)


def test_it_learns_that_the_rest_will_come_cheaper_once_rivals_have_overspent():
    briefing, auction = paying(2000, "2022", "CSK"), board("2022").auction
    cheap = [lot.player.key for lot in auction.lots if not lot.player.overseas][-8:]
    spent = replace(briefing, progress=Progress(tuple(map(Sale, cheap, auction.codes[2:], [3000] * 8))))
    learning, deaf = (
        sum(limit_for(Optimizer(learning=on), spent, "CSK", lot) for lot in best_lots("2022", 4))
        for on in (True, False)
    )
    # The owner's price for a win is fixed, so cheaper alternatives must lower what any one player is worth.
    assert learning < deaf


def test_the_winners_curse_shades_a_limit_that_is_under_the_forecast_and_no_other():
    cursed = board("2022")
    lots = np.argsort(-cursed.prices.p_sold * cursed.prices.mean)[:12].tolist()
    plain = replace(cursed, players=cursed.players.assign(curse_runs=cursed.players["curse_runs"].drop(lots)).fillna(0))
    free, wary = (np.array([limit_for(Optimizer(), Briefing(b), "PBKS", lot) for lot in lots]) for b in (plain, cursed))
    under = (free > 0) & (free < cursed.column("curse_under_lakh")[lots])
    assert 0 < under.sum() < len(lots)
    assert (wary[under] < free[under]).all()
    assert wary[~under] == pytest.approx(free[~under])


def test_an_owner_who_pays_less_for_a_win_bids_less_and_keeps_more():
    [star] = best_lots("2026", 1)
    briefings = [paying(lakh, "2026", "KKR") for lakh in (3000, 10000, MONEY_NO_OBJECT)]
    limits = [limit_for(Optimizer(), briefing, "KKR", star) for briefing in briefings]
    seat = board("2026").auction.codes.index("KKR")
    left = [play(briefing, Optimizer(), "KKR").state.purse[:, seat].mean() for briefing in briefings]
    assert limits[0] < limits[1] < limits[2]
    assert left[0] > left[1] > left[2]


def test_with_a_card_it_waits_and_matches():
    briefing, auction = Briefing(board("2025")), board("2025").auction
    lot = find_player(auction, "Rishabh Pant")
    assert limit_for(Optimizer(), briefing, "DC", lot) == auction.lots[lot].base_price_lakh
    assert limit_for(Optimizer(), briefing, "DC", lot, "match_limits") > 500
    assert limit_for(Optimizer(cards=False), briefing, "DC", lot) > 500
    sales = play(briefing, Optimizer(), "DC").sales
    assert sales[sales[:, TEAM] == auction.codes.index("DC"), MATCHED].sum() > 30


def test_it_keeps_to_the_brief():
    auction = board("2025").auction
    seat, (avoided_lots, capped), locked = (
        auction.codes.index("PBKS"),
        best_lots("2025", 2),
        find_player(auction, "Starc"),
    )
    brief = Brief(lock=(locked,), exclude=(avoided_lots,), price_caps={capped: 300}, overseas_max=5)
    outcome = play(Briefing(board("2025"), briefs={"PBKS": brief}), Optimizer(), "PBKS")
    ours = outcome.sales[outcome.sales[:, TEAM] == seat]
    assert (outcome.state.owner[:, locked] == seat).mean() > 0.95
    assert avoided_lots not in ours[:, LOT]
    assert (ours[ours[:, LOT] == capped, PRICE] <= 300).all()
    assert outcome.state.overseas[:, seat].max() == 5


@pytest.mark.parametrize("by_sheet", [False, True])
def test_money_is_kept_for_a_locked_player_who_comes_late(by_sheet):
    auction = board("2025").auction
    late, seat = find_player(auction, "Deepak Chahar"), auction.codes.index("CSK")
    stars = tuple(SheetLine(lot.player.name, 2700) for lot in auction.lots[:12])
    sheet = BidSheet((*stars, SheetLine("Deepak Chahar", 4000)), orders=('lock = ["Deepak Chahar"]',))
    briefing = Briefing(board("2025"), briefs={} if by_sheet else {"CSK": Brief(lock=(late,))})
    assert (play(briefing, sheet if by_sheet else Optimizer(), "CSK").state.owner[:, late] == seat).mean() >= 0.85


def test_a_sheet_does_not_give_the_whole_purse_in_a_final_raise_for_a_locked_player():
    auction = board("2025").auction
    star = find_player(auction, "KL Rahul")
    sheet = BidSheet((SheetLine("KL Rahul", 4000),), fill=False, orders=('lock = ["KL Rahul"]',))
    sales = play(Briefing(board("2025")), sheet, "CSK").sales
    paid = sales[(sales[:, LOT] == star) & (sales[:, TEAM] == auction.codes.index("CSK")), PRICE]
    assert len(paid) > 40
    assert (paid == 4000).mean() < 0.1


def test_the_log_gives_its_reason():
    briefing = Briefing(board("2026"))
    bid_log = BidLog(briefing.board.auction)
    run_auction(seat_teams(briefing, Market(), {"KKR": Optimizer()}), range(1), 0, bid_log)
    assert any("he is worth up to" in entry.why for entry in bid_log.entries if entry.team == "KKR")


def test_locking_a_player_who_is_already_held_changes_nothing():
    free = Briefing(board("2026"))
    locked = replace(free, briefs={"KKR": Brief(lock=(find_player(free.board.auction, "Sunil Narine"),))})
    assert (play(free, Optimizer(), "KKR").sales == play(locked, Optimizer(), "KKR").sales).all()
