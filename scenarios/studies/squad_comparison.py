"""One typical squad from many runs, set position by position beside the squad that a team really had."""

import numpy as np
import pandas as pd

from scenarios.compare.digest import Squads
from scenarios.history.hindsight import hindsight
from scenarios.studies.forecast import typical_run
from simulator.league.arrays import Ints
from simulator.league.money import crore
from simulator.squad.shapes import POSITIONS
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board

_SHOWN = ("name", "price_lakh", "hindsight_runs")
COMPARISON_COLUMNS = ("place", *_SHOWN, *(f"real_{column}" for column in _SHOWN))
_POSITION_NAMES = (*map(str, POSITIONS), "bench")
_SWAPS_NAMED = 3


def compare_squads(board: Board, code: str, simulated: Squads, real: Squads) -> pd.DataFrame:
    """A row for each slot in either side, by position, then the benches, dearest first."""
    strength, seat = SideStrength.of(board), board.auction.codes.index(code)
    run, _ = typical_run(strength, simulated.players[:, seat])
    ours = _squad_table(board, strength, simulated.players[run, seat], simulated.lakh[run, seat])
    theirs = _squad_table(board, strength, real.players[0, seat], real.lakh[0, seat])
    table = ours.join(theirs.add_prefix("real_"), how="outer").sort_index().reset_index(drop=False)
    table["place"] = [_POSITION_NAMES[position] for position in table["place"]]
    table.insert(0, "team", code)
    return table.drop(columns="rank")


def _squad_table(board: Board, strength: SideStrength, squad: Ints, lakh: Ints) -> pd.DataFrame:
    paid, side = dict(zip(squad[squad >= 0].tolist(), lakh[squad >= 0].tolist(), strict=True)), strength.side(squad)
    players = [*side.players, *sorted(paid.keys() - set(side.players), key=lambda player: (-paid[player], player))]
    sheet = pd.DataFrame(
        {
            "place": [strength.positions[player] if player in side.players else len(POSITIONS) for player in players],
            "name": [board.auction.players[player].name for player in players],
            "price_lakh": [paid[player] or np.nan for player in players],
            "impact": strength.impact[players],
        }
    )
    if seen := hindsight(board):
        sheet["hindsight_runs"] = seen.season[players]
    return sheet.assign(rank=sheet.groupby("place").cumcount()).set_index(["place", "rank"])


def swaps(table: pd.DataFrame) -> list[str]:
    """In a sentence, the dearest buys that only one of the two squads has; nothing if they bought the same."""

    def only(prefix: str, other: str) -> str:
        name, price = f"{prefix}name", f"{prefix}price_lakh"
        buys = table[table[price].notna() & ~table[name].isin(table[f"{other}name"])]
        buys = buys.sort_values(price, ascending=False, kind="stable")[:_SWAPS_NAMED]
        return ", ".join(f"{who} ({crore(lakh)})" for who, lakh in zip(buys[name], buys[price], strict=True))

    parts = [
        f"{verb} {names}" for verb, names in (("goes without", only("real_", "")), ("buys", only("", "real_"))) if names
    ]
    return [f"In a typical run it {'; it '.join(parts)}."] if parts else []
