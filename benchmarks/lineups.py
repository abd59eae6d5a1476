"""How well line-ups match the sides that real squads went on to field: `python benchmarks/lineups.py`.

A squad's regulars are the eleven or twelve of it who played most league matches, and a tie for the last places shares
them. A player's usual batting position is his median that season. Weights are chosen on the seasons to 2022 alone.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scenarios.history.buys import real_squads
from scenarios.history.hindsight import after_season, league_matches
from scenarios.studies.opening import open_board
from simulator.league.arrays import Ints
from simulator.records.auctions import open_results, shipped_names
from simulator.squad.calibration import fit_selection
from simulator.squad.lineup import pick_lineup
from simulator.squad.lineup.records import selection_features
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board

LAST_FITTED_SEASON = 2022


@dataclass(frozen=True)
class RealSquad:
    """`regular` (from 0 to 1) and `usual_slot` are by index in `auction.players`."""

    board: Board
    members: Ints
    paid_lakh: dict[int, int]
    regular: pd.Series
    usual_slot: pd.Series


def squads_on_record() -> Iterator[RealSquad]:
    for name in shipped_names():
        if (results := open_results(name)) is None:
            continue
        auction = (board := open_board(name)).auction
        rows = league_matches(auction, after_season(auction))
        if rows.empty or auction.rules.gender != "male":
            continue
        paid = {auction.index_of[sale.player]: sale.price_lakh for sale in results.sales}
        paid |= {index: held.fee_lakh for index, held in enumerate(auction.held, start=len(auction.lots))}
        for code, squad in zip(auction.codes, real_squads(auction, results), strict=True):
            members, own = squad[squad >= 0], rows[rows["team"] == code]
            ids = pd.Series([auction.players[index].cricsheet_id for index in members], members)
            matches = ids.map(own["player"].value_counts()).fillna(0)
            first, last = (matches.rank(ascending=False, method=end) for end in ("min", "max"))
            regular = ((auction.rules.side_size + 1 - first) / (last + 1 - first)).clip(0, 1)
            slots = own[own["bat_position"] > 0].groupby("player")["bat_position"].median()
            yield RealSquad(board, members, paid, regular, ids.map(slots))


def score(squad: RealSquad) -> dict[str, float]:
    board, regular = squad.board, squad.regular
    start = time.process_time()
    lineup = pick_lineup(board, squad.members, paid_lakh=squad.paid_lakh)
    seconds = time.process_time() - start
    bats_at = pd.Series({selection.player: selection.bats_at for selection in lineup.selections})
    moves = (bats_at - squad.usual_slot).abs().dropna()
    dearest = sorted(squad.members, key=lambda index: -squad.paid_lakh[index])[: board.auction.rules.side_size]
    return {
        "season": board.auction.season,
        "line-up": regular[list(lineup.players)].sum(),
        "at forecast prices": regular[list(pick_lineup(board, squad.members).players)].sum(),
        "strongest side": regular[list(SideStrength.of(board).side(squad.members).players)].sum(),
        "dearest": regular[dearest].sum(),
        "within one place": np.average(moves <= 1, weights=regular[moves.index]),
        "CPU ms": seconds * 1e3,
    }


if __name__ == "__main__":
    squads = list(squads_on_record())
    early = [squad for squad in squads if squad.board.auction.season <= LAST_FITTED_SEASON]
    features = np.vstack([selection_features(squad.board, squad.members, squad.paid_lakh) for squad in early])
    weights = fit_selection(features, np.concatenate([squad.regular > 0.5 for squad in early]))
    print(f"Selection weights, fitted on {len(features)} player-seasons: {weights.round(4).tolist()}")
    scores = pd.DataFrame(map(score, squads)).set_index("season")
    periods = np.where(scores.index <= LAST_FITTED_SEASON, "fitted", "held out")
    print("Regulars named in each squad, and the share of those within one place of their usual batting position:")
    print(pd.concat([scores.groupby("season").mean(), scores.groupby(periods).mean()]).round(2).to_string())
