"""The plan's tables about whole squads: other ways to spend the purse, and which targets fit in it together."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from scenarios.studies.forecast import typical_run
from scenarios.studies.planning.advice import Adviser
from scenarios.studies.planning.room_forecast import RoomForecast
from scenarios.studies.planning.team_context import TeamContext
from simulator.league.arrays import Floats, Ints
from simulator.squad.optimiser import Plan, balanced_squad, next_best_squads
from simulator.squad.season import fields_a_side, odds, wins
from simulator.squad.shapes import POSITIONS
from simulator.squad.strength import Side

_SQUADS = "ABC"
# Combinations are made of this many of the leading targets, and this many are shown.
_LEADING, _COMBINATIONS = 8, 3
# One whom our bid wins less often than this would fit in any set, and tell nothing.
_MIN_P_WIN = 0.25


def whole_squads(adviser: Adviser) -> dict[str, Plan]:
    """The best squad at the bids needed to win, and the best that do without three of its starters."""
    seat, situation = adviser.seat, adviser.situation
    best, rules = balanced_squad(seat.strength, situation, seat.constraints)
    others = next_best_squads(seat.strength, situation, best, len(_SQUADS) - 1, rules)
    return dict(zip(_SQUADS, [best, *others], strict=False))


def squad_table(adviser: Adviser, plans: dict[str, Plan]) -> pd.DataFrame:
    """A row for each squad: its wins and odds against the rivals' simulated squads, its cost and its buys."""
    seat, auction = adviser.seat, adviser.seat.auction
    strength_runs = seat.league_runs(adviser.room.end)
    rows = []
    for name, plan in plans.items():
        strength_runs[:, seat.index] = plan.runs
        won, side = wins(strength_runs, auction), seat.strength.side(plan.squad)
        chances = odds(won, auction.rules)
        buys = sorted(plan.buys, key=lambda lot: -adviser.situation.lakh[lot])
        rows.append(
            {
                "squad": name,
                "wins": won[:, seat.index].mean(),
                "p_playoffs": chances.playoffs[:, seat.index].mean(),
                "p_title": chances.title[:, seat.index].mean(),
                "cost_lakh": plan.cost_lakh,
                "starters_bought": [auction.players[lot].name for lot in buys if lot in side.players],
                "others_bought": [auction.players[lot].name for lot in buys if lot not in side.players],
            }
        )
    table, sizes = pd.DataFrame(rows), np.array([[len(plan.squad) for plan in plans.values()]])
    table.loc[~fields_a_side(sizes), ["wins", "p_playoffs", "p_title"]] = np.nan
    return table


def member_table(adviser: Adviser, plans: dict[str, Plan]) -> pd.DataFrame:
    """A row for each player of each squad, its side first. One who is already ours costs nothing."""
    seat, rows = adviser.seat, []
    for name, plan in plans.items():
        side = seat.strength.side(plan.squad)
        for player in dict.fromkeys([*side.players, *side.cover, *plan.squad]):
            part = "side" if player in side.players else "cover" if player in side.cover else "reserve"
            price = int(adviser.situation.lakh[player]) if player in plan.buys else 0
            position = str(POSITIONS[seat.strength.positions[player]])
            rows.append(
                (name, seat.auction.players[player].name, position, part, price, seat.strength.overseas[player])
            )
    return pd.DataFrame(rows, columns=["squad", "name", "place", "part", "price_lakh", "overseas"])


def likely_squad(room: RoomForecast, on_sheet: Sequence[int]) -> tuple[Ints, Floats]:
    """Those of our most typical squad who are held or `on_sheet`, and (players,) how often each player starts.

    The squad is taken from the runs in which the sheet bought most of the side.
    """
    seat, squads = room.seat, room.squads
    planned = np.isin(squads, [*seat.squad, *on_sheet])
    unplanned_starters = (seat.strength.picked(squads)[:, 0] & ~planned).sum(axis=1)
    runs = np.flatnonzero(unplanned_starters == unplanned_starters.min())
    run = runs[typical_run(seat.strength, squads[runs])[0]]
    return squads[run, planned[run]], typical_run(seat.strength, squads)[1]


def usual_prices(room: RoomForecast, squad: Ints) -> dict[int, int]:
    """For each of `squad` who is still to be bought, his median price over the runs in which we buy him."""
    bought, lots = room.end.owner == room.seat.index, np.setdiff1d(squad, room.seat.squad).tolist()
    return {lot: int(np.quantile(room.prices[bought[:, lot], lot], 0.5, method="lower")) for lot in lots}


def likely_side(seat: TeamContext, side: Side, paid: Mapping[int, int], share: Floats) -> pd.DataFrame:
    """A row for each player of a side, with the lakh `paid` for him and the `share` of runs in which he starts."""
    rows = [
        (seat.auction.players[player].name, str(position), paid.get(player, 0), share[player])
        for player, position in zip(side.players, side.positions, strict=True)
    ]
    return pd.DataFrame(rows, columns=["name", "place", "price_lakh", "p_starts"])


def together_table(adviser: Adviser, targets: pd.DataFrame) -> pd.DataFrame:
    """The best sets of leading targets that fit even if each goes to his walk-away price, with room for no other.

    `targets` is indexed by lot. `likely_to_win` is how many of the set we would usually get.
    """
    seat, terms = adviser.seat, adviser.seat.briefing.start.terms
    priced = targets[targets["walk_away_lakh"].fillna(0) > 0]
    expected_gain = priced["wins_added"] * priced["p_win"]
    limit = priced["walk_away_lakh"].to_dict()
    chance = pd.Series([adviser.room.p_win(lot, limit[lot]) for lot in priced.index], priced.index, dtype=float)
    leading = expected_gain[chance >= _MIN_P_WIN].nlargest(_LEADING).index.tolist()

    def fits(lots: tuple[int, ...]) -> bool:
        size = len(seat.squad) + len(lots)
        needed = sum(limit[lot] for lot in lots) + terms.lowest_base * max(terms.squad_min - size, 0)
        overseas = seat.state.overseas[0, seat.index] + terms.overseas[list(lots)].sum()
        return bool(needed <= seat.purse_lakh and size <= terms.squad_max and overseas <= terms.overseas_max)

    fitting = [set(lots) for size in range(len(leading)) for lots in combinations(leading, size + 1) if fits(lots)]
    fullest = [
        sorted(lots, key=limit.__getitem__, reverse=True)
        for lots in fitting
        if not any(lots < more for more in fitting)
    ]
    fullest.sort(key=lambda lots: -sum(expected_gain[lot] for lot in lots))
    rows = [
        (
            priced.loc[lots, "name"].tolist(),
            sum(limit[lot] for lot in lots),
            int(priced.loc[lots, "expected_lakh"].sum()),
            round(chance[lots].sum()),
        )
        for lots in fullest[:_COMBINATIONS]
    ]
    return pd.DataFrame(rows, columns=["targets", "at_our_limits_lakh", "expected_lakh", "likely_to_win"])
