"""One typical squad from many runs, set place by place beside the squad that a team really had."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scenarios.history.hindsight import hindsight
from scenarios.studies.forecast import typical_run
from simulator.engine.outcome import Outcome
from simulator.engine.state import LOT, PRICE
from simulator.league.arrays import Ints
from simulator.league.money import crore
from simulator.squad.shapes import POSITIONS
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board

BESIDE_COLUMNS = (
    "place",
    "name",
    "price_lakh",
    "hindsight_runs",
    "real_name",
    "real_price_lakh",
    "real_hindsight_runs",
)
_PLACES = (*map(str, POSITIONS), "bench")
_SWAPS_NAMED = 3


@dataclass(frozen=True)
class Squads:
    """Both are (runs, teams, width): places in `auction.players`, padded with -1; and lakh paid, 0 for one held."""

    players: Ints
    lakh: Ints

    @classmethod
    def of(cls, outcome: Outcome, before_run: int) -> Squads:
        state, sales = outcome.state, outcome.sales
        players = state.squads[: max(before_run - outcome.runs.start, 0)].copy()
        paid = np.zeros((len(state.squads), max(state.squads.max(), 0) + 2), np.int32)  # the last is the padding's
        paid[outcome.sale_runs - outcome.runs.start, sales[:, LOT]] = sales[:, PRICE]
        return cls(players, paid[np.arange(len(players))[:, None, None], players])

    @classmethod
    def join(cls, parts: Sequence[Squads]) -> Squads:
        return cls(np.concatenate([part.players for part in parts]), np.concatenate([part.lakh for part in parts]))


def compare_squads(board: Board, code: str, simulated: Squads, real: Squads) -> pd.DataFrame:
    """A row for each place in either side, then the benches, dearest first."""
    strength, seat = SideStrength.of(board), board.auction.codes.index(code)
    run, _ = typical_run(strength, simulated.players[:, seat])
    ours = _sheet(board, strength, simulated.players[run, seat], simulated.lakh[run, seat])
    theirs = _sheet(board, strength, real.players[0, seat], real.lakh[0, seat])
    table = ours.join(theirs.add_prefix("real_"), how="outer").sort_index().reset_index(drop=False)
    table["place"] = [_PLACES[place] for place in table["place"]]
    table.insert(0, "team", code)
    return table.drop(columns="rank")


def _sheet(board: Board, strength: SideStrength, squad: Ints, lakh: Ints) -> pd.DataFrame:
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

    def only(side: str, other: str) -> str:
        name, price = f"{side}name", f"{side}price_lakh"
        buys = table[table[price].notna() & ~table[name].isin(table[f"{other}name"])]
        buys = buys.sort_values(price, ascending=False, kind="stable")[:_SWAPS_NAMED]
        return ", ".join(f"{who} ({crore(lakh)})" for who, lakh in zip(buys[name], buys[price], strict=True))

    parts = [
        f"{verb} {names}" for verb, names in (("goes without", only("real_", "")), ("buys", only("", "real_"))) if names
    ]
    return [f"In a typical run it {'; it '.join(parts)}."] if parts else []
