"""The tables of what moved between a baseline and one change."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from scenarios.compare.paired import Played, paired
from scenarios.compare.scenario import Scenario
from simulator.league.arrays import Floats, Ints
from simulator.league.players import Role
from simulator.squad.season import fields_a_side, odds

# A buyer's chance must move by this much to be worth a row.
_NOTABLE = 0.02


@dataclass(frozen=True, eq=False)
class Arm:
    scenario: Scenario
    played: Played

    @cached_property
    def chances(self) -> Floats:
        return self.played.chances(len(self.scenario.auction.lots))

    @cached_property
    def listed(self) -> dict[str, int]:
        return {lot.player.key: place for place, lot in enumerate(self.scenario.auction.lots)}

    def buyers(self, lots: Ints) -> pd.Series:
        chances = self.chances[lots]
        return pd.Series(np.array(self.scenario.auction.codes)[chances.argmax(axis=1)]).where(chances.sum(axis=1) > 0)


def team_changes(before: Arm, after: Arm, rerated: int | None) -> pd.DataFrame:
    """`rerated` is the baseline's measure that has the changed ratings, if any were changed.

    A team that cannot field a side in one arm has no wins or odds for that arm, and no change in them.
    """
    won = [arm.played.wins[0] for arm in (before, after)]
    chances = [odds(wins, arm.scenario.auction.rules) for wins, arm in zip(won, (before, after), strict=True)]
    columns = {
        **paired(*won).columns("wins"),
        **paired(*(chance.playoffs for chance in chances)).columns("p_playoffs"),
        **paired(*(chance.title for chance in chances)).columns("p_title"),
        **paired(before.played.spent, after.played.spent).columns("spent", "_lakh"),
    }
    if rerated is not None:
        columns["bidding_change"] = paired(before.played.wins[rerated], won[1]).change
    table = pd.DataFrame({"team": before.scenario.auction.codes, **columns})
    results = table.filter(regex="^(wins|p_|bidding)").columns
    for arm, other in ((before, "_after"), (after, "_before")):
        table.loc[~fields_a_side(arm.played.size), results[~results.str.endswith(other)]] = np.nan
    return table.sort_values("wins_change", ascending=False, kind="stable")


def _in_both(before: Arm, after: Arm) -> tuple[Ints, Ints]:
    """Each arm's places of the lots that both list, less those sold before the baseline starts."""
    sold = {sale.player for sale in before.scenario.briefing.progress.sales}
    keys = [key for key in before.listed if key in after.listed and key not in sold]
    return np.array([before.listed[key] for key in keys], int), np.array([after.listed[key] for key in keys], int)


def _sales(before: Arm, after: Arm) -> tuple[list[Floats], list[Floats]]:
    """Each arm's (groups, lots) sales and lakh paid, for the lots that both list."""
    arms = list(zip((before.played, after.played), _in_both(before, after), strict=True))
    return [arm.by_lot(arm.times, lots) for arm, lots in arms], [arm.by_lot(arm.paid, lots) for arm, lots in arms]


def role_changes(before: Arm, after: Arm) -> pd.DataFrame:
    lots, runs = before.scenario.auction.lots, before.played.group_runs
    roles = np.array([lots[place].player.role.value for place in _in_both(before, after)[0]], str)
    plays = roles[:, None] == np.array([role.value for role in Role])
    sold, spent = (paired(one @ plays, two @ plays, runs, runs) for one, two in _sales(before, after))
    share = spent.change / np.where(spent.before > 0, spent.before, np.nan)
    columns = {**spent.columns("spent", "_lakh"), "spent_change_share": share, **sold.columns("sold")}
    return pd.DataFrame({"role": [role.value for role in Role], **columns})


def player_changes(before: Arm, after: Arm) -> pd.DataFrame:
    """Those whose price most surely moved come first. A price is given a sale, and the base price if he never sold."""
    places, board = _in_both(before, after), before.scenario.board
    lots = [board.auction.lots[place] for place in places[0]]
    sold, paid = _sales(before, after)
    base, runs = np.array([lot.base_price_lakh for lot in lots]), before.played.group_runs
    never = [~times.any(axis=0) for times in sold]
    price = paired(paid[0] + never[0] * base, paid[1] + never[1] * base, sold[0] + never[0], sold[1] + never[1])
    selling = paired(sold[0], sold[1], runs, runs)
    table = pd.DataFrame(
        {
            "list_no": [lot.list_no for lot in lots],
            "name": [lot.player.name for lot in lots],
            "role": [lot.player.role.value for lot in lots],
            **price.columns("price", "_lakh"),
            **selling.columns("p_sold"),
            "buyer_before": before.buyers(places[0]),
            "buyer_after": after.buyers(places[1]),
        }
    )
    sure = np.nan_to_num(np.maximum(price.low, -price.high)).clip(0) * np.minimum(selling.before, selling.after)
    return table.iloc[np.lexsort((-price.before * selling.before, -sure))]


def buyer_changes(before: Arm, after: Arm) -> pd.DataFrame:
    """Who gets whom: each player and team whose chance clearly moved, the dearest shifts first."""
    (was, now), auction = _in_both(before, after), before.scenario.auction
    rows, teams = np.nonzero(np.abs(after.chances[now] - before.chances[was]) >= _NOTABLE)
    bought = [arm.played.by_buy(arm.played.times, at[rows], teams) for arm, at in ((before, was), (after, now))]
    chance = paired(bought[0], bought[1], before.played.group_runs, after.played.group_runs)
    table = pd.DataFrame(
        {
            "name": [auction.lots[lot].player.name for lot in was[rows]],
            "team": [auction.codes[team] for team in teams],
            **chance.columns("p_buys"),
        }
    )
    order = np.argsort(-np.abs(chance.change) * np.sqrt(before.scenario.board.prices.mean[was[rows]]), kind="stable")
    return table.iloc[order[(chance.low * chance.high > 0)[order]]]


def list_changes(before: Arm, after: Arm) -> pd.DataFrame:
    """Those whom only one arm lists, and what they fetch there."""
    tables = []
    for arm, other, move in ((after, before, "on"), (before, after, "off")):
        places = np.array([place for key, place in arm.listed.items() if key not in other.listed], int)
        sold, paid = (arm.played.by_lot(amounts, places).sum(axis=0) for amounts in (arm.played.times, arm.played.paid))
        lots = [arm.scenario.auction.lots[place] for place in places]
        columns = {
            "name": [lot.player.name for lot in lots],
            "list": [move] * len(lots),
            "set": [lot.set_code for lot in lots],
            "price_lakh": paid / np.where(sold > 0, sold, np.nan),
            "p_sold": sold / len(arm.played.spent),
            "likely_team": arm.buyers(places),
            "p_likely_team": arm.chances[places].max(axis=1),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)


DETAILS = {"players": player_changes, "roles": role_changes, "buyers": buyer_changes, "moved": list_changes}
