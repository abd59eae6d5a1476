"""The tables of the `squad` study."""

import numpy as np
import pandas as pd

from simulator.league.auction import Auction
from simulator.league.money import LAKH_PER_CRORE
from simulator.squad.constraints import Situation
from simulator.squad.optimiser import Plan
from simulator.squad.season import runs_per_win
from simulator.squad.season_forecast import SeasonForecast
from simulator.squad.strength import Side, SideStrength
from simulator.valuation.board import Board


def member_table(
    board: Board, situation: Situation, strength: SideStrength, plan: Plan, captain: int | None
) -> pd.DataFrame:
    """A row a player. His `wins` are what the squad would lose with a replacement in his place."""
    auction, side = board.auction, strength.side(plan.squad)
    places = dict.fromkeys(side.players, "side") | dict.fromkeys(side.cover, "cover")
    places |= {player: "reserve" for player in plan.squad if player not in places}
    members = np.array(list(places), dtype=np.int64)
    everyone = [auction.players[player] for player in members]
    without = np.where(np.eye(len(members), dtype=np.bool_), -1, members)
    bought = pd.DataFrame(
        {
            "list_no": [lot.list_no for lot in auction.lots],
            "price_lakh": situation.lakh,
            "price_p90_lakh": board.prices.at(0.9).round(),
        },
        dtype="Int64",
    ).reindex(members)
    held = members >= len(auction.lots)
    marks = {"held": held, "captain": members == captain, "needs scouting": board.needs_scouting[members] & ~held}
    notes = [", ".join(mark for mark, who in marks.items() if who[row]) for row in range(len(members))]
    return pd.DataFrame(
        {
            "name": pd.Series([player.name for player in everyone], dtype=str),
            "position": [str(position) for position in board.players["position"].iloc[members]],
            "place": list(places.values()),
            "impact": board.column("impact")[members],
            "wins": (strength.runs(members[None]) - strength.runs(without)) / runs_per_win(auction),
            "price_lakh": bought["price_lakh"].fillna(0).to_numpy(dtype=np.int64),
            "overseas": strength.overseas[members],
            "note": pd.Series(notes, dtype=str),
            "price_p90_lakh": bought["price_p90_lakh"].array,
            "held": held,
            "role": [player.role.value for player in everyone],
            "list_no": bought["list_no"].array,
            "cricsheet_id": [player.cricsheet_id for player in everyone],
        }
    )


def side_table(sheet: pd.DataFrame, side: Side) -> pd.DataFrame:
    holes = [
        {"name": "(a replacement)", "position": str(hole), "impact": 0.0, "overseas": False} for hole in side.holes
    ]
    playing = sheet.loc[sheet["place"] == "side", ["name", "position", "impact", "overseas"]]
    return pd.DataFrame([*playing.to_dict("records"), *holes])


def plan_table(plans: dict[str, Plan], outlook: SeasonForecast, strength: SideStrength) -> pd.DataFrame:
    """Each plan's first season, and how its buys differ from the first plan's."""

    def names(players: set[int]) -> list[str]:
        return [outlook.auction.players[n].name for n in sorted(players, key=lambda n: (-strength.values[n], n))]

    first = set(next(iter(plans.values())).buys)
    return pd.DataFrame(
        {
            "plan": name,
            **outlook.own(plan.squad).drop(columns="season").iloc[0],
            "cost_lakh": plan.cost_lakh,
            "without": names(first - set(plan.buys)),
            "instead": names(set(plan.buys) - first),
        }
        for name, plan in plans.items()
    )


def margin_table(best: Plan, auction: Auction, fielded: bool) -> pd.DataFrame:
    """It has no wins unless a side can be `fielded`."""
    runs = np.array([best.margins.lakh * LAKH_PER_CRORE, best.margins.place, best.margins.overseas_place])
    more = ["crore", "squad place", "overseas place"]
    return pd.DataFrame({"one_more": more, "runs": runs, "wins": runs / runs_per_win(auction) if fielded else np.nan})
