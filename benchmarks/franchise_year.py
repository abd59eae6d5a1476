"""Scores `rivals`, `replace` and `trades` against what franchises really did: `python benchmarks/franchise_year.py`.

Name one or more of `rivals`, `replace`, `trades` and `speed` to run only those. Nothing is fitted to these results.
"""

import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from scenarios.api import Effort, rivals, trades
from scenarios.studies.opening import open_board
from scenarios.studies.replace import SHOWN, Vacancy
from scenarios.studies.rivals import TARGETS_PER_TEAM
from scenarios.studies.whatifs.contracts import last_contracts
from scenarios.studies.whatifs.moves import with_contracts
from simulator.league.auction import Held
from simulator.records.absences import absences
from simulator.records.auctions import completed_names, open_auction, open_results, shipped_names


def score_rivals() -> pd.DataFrame:
    """The share of each team's ten targets that it bought, or bid for, beside the ten dearest that it could afford."""
    rows = []
    for name in completed_names():
        board, results, page = open_board(name), open_results(name), rivals(name)
        assert results is not None
        auction, forecast = board.auction, board.prices.forecast_lakh
        bought = {(sale.team, auction.lot(sale.player).list_no) for sale in results.sales}
        bid_for = bought | {(bid.team, auction.lot(bid.player).list_no) for bid in results.bids}
        dearest = []
        for team in page["teams"].to_dict("records"):
            lots = [
                auction.lots[lot].list_no
                for lot in np.argsort(-forecast * board.prices.p_sold, kind="stable")
                if forecast[lot] <= team["can_pay_lakh"]
                and (team["overseas_places"] or not auction.lots[lot].player.overseas)
            ]
            dearest += [(team["team"], list_no) for list_no in lots[:TARGETS_PER_TEAM]]
        ours = list(zip(page["targets"]["team"], page["targets"]["list_no"], strict=True))
        shares = {
            f"{outcome}, {method}": np.mean([pair in real for pair in pairs])
            for outcome, real in (("bought or bid", bid_for), ("bought", bought))
            for method, pairs in (("targets", ours), ("dearest", dearest))
        }
        rows.append({"auction": name, "losing bids": len(bid_for - bought), **shares})
    table = pd.DataFrame(rows).set_index("auction")
    return pd.concat([table, table.mean().to_frame("mean").T])


def score_replacements() -> pd.Series:
    """How many real signings were on the list, were eligible, and were in the first ten by each ranking."""
    counts: dict[str, float] = defaultdict(float)
    for name in completed_names():
        board, results = open_board(name), open_results(name)
        assert results is not None
        auction = board.auction
        index = {player.cricsheet_id: at for at, player in enumerate(auction.players) if player.cricsheet_id}
        for absence in absences():
            if absence.season != auction.season or not absence.replacement or absence.cricsheet_id not in index:
                continue
            vacancy = Vacancy(board, results.sales, index[absence.cricsheet_id or ""])
            if vacancy.player not in vacancy.contracts:
                continue
            named = (at for at, lot in enumerate(auction.lots) if lot.player.name == absence.replacement)
            signed, ranked = index.get(absence.replacement_id or "", next(named, -1)), vacancy.ranked
            dearest = ranked[np.argsort(-(board.prices.mean * board.prices.p_sold)[ranked], kind="stable")]
            counts["signings"] += 1
            counts["on the auction list"] += 0 <= signed < len(auction.lots)
            counts["eligible"] += signed in ranked
            counts["in our first ten"] += signed in ranked[:SHOWN]
            counts["in our first ten like-for-like"] += signed in ranked[vacancy.same_role(ranked)][:SHOWN]
            counts["in the ten with the highest forecast price"] += signed in dearest[:SHOWN]
            counts["expected in ten at random"] += (signed in ranked) * min(SHOWN / max(len(ranked), 1), 1)
    return pd.Series(counts)


def score_trades() -> pd.DataFrame:
    """The verdict on each real deal before the latest auction. It alone is undone, and the players are rated afresh."""
    auction = open_auction(shipped_names()[-1])
    before, deals = last_contracts(auction), defaultdict[frozenset[str], list[Held]](list)
    for held in auction.held:
        if held.how == "traded":
            deals[frozenset((held.team, before[held.player.key].team))].append(held)
    tables = []
    for teams, moved in deals.items():
        undone = with_contracts(auction, [replace(before[held.player.key], player=held.player) for held in moved])
        line = ", ".join(f"@{held.player.key} to {held.team} at {held.fee_lakh}L" for held in moved)
        tables.append(trades(undone, team=min(teams), deal=line, effort=Effort(1000))["trades"].assign(team=min(teams)))
    columns = ["team", "give", "partner", "get", "our_gain", "their_gain", "our_wins_change", "their_wins_change"]
    return pd.concat(tables, ignore_index=True)[columns]


def time_commands() -> pd.Series:
    """Seconds on the clock for the second run of each command, once its board is cached."""
    seconds = {}
    for command in ("rivals 2027", "rivals 2025", "trades 2027", "trades 2026", "trades 2025"):
        for _ in range(2):
            start = time.perf_counter()
            subprocess.run(["warroom", *command.split(), "--team", "CSK"], check=True, capture_output=True)
        seconds[command] = time.perf_counter() - start
    return pd.Series(seconds)


if __name__ == "__main__":
    parts = {"rivals": score_rivals, "replace": score_replacements, "trades": score_trades, "speed": time_commands}
    for part in sys.argv[1:] or parts:
        print(part, parts[part]().round(3).to_string(), sep="\n", end="\n\n")
