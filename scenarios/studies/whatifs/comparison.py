"""A what-if's tables: how wins, prices and buyers differ between the baseline and one variant."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from scenarios.compare.digest import GROUPS, Digest, GroupedSales, Squads
from scenarios.compare.paired import paired
from scenarios.compare.scenario import Scenario
from scenarios.studies.forecast import typical_run
from simulator.league.arrays import Floats, Ints
from simulator.league.players import Role
from simulator.squad.lineup import Lineup, pick_lineup
from simulator.squad.season import fields_a_side, odds

# A buyer's chance must move by this much to be worth a row.
_NOTABLE = 0.02


@dataclass(frozen=True, eq=False)
class Arm:
    """The baseline or a variant, with the digest of its runs."""

    scenario: Scenario
    digest: Digest

    @property
    def spent(self) -> Floats:
        """(runs, teams) lakh."""
        auction = self.scenario.auction
        return np.asarray(auction.purses - auction.expected_kept_lakh - self.digest.purse, float)

    @property
    def group_runs(self) -> Floats:
        """(groups, 1) the number of runs in each group of `GroupedSales`."""
        return np.bincount(np.arange(self.digest.runs) % GROUPS)[:, None].astype(float)

    @cached_property
    def chances(self) -> Floats:
        """(lots, teams) the chance that each team buys each lot."""
        sales, auction = self.digest.part(GroupedSales), self.scenario.auction
        times = np.bincount(sales.keys // GROUPS, sales.times, len(auction.lots) * len(auction.teams))
        return np.asarray(times.reshape(-1, len(auction.teams)) / self.digest.runs)

    def sales(self, lots: Ints, buyers: Ints | None = None) -> tuple[Floats, Floats]:
        """(groups, n) the number of sales of n lots and the lakh paid, by any team or by each lot's given buyer."""
        sales, teams = self.digest.part(GroupedSales), len(self.scenario.auction.teams)
        found, group = np.divmod(sales.keys, GROUPS)
        found, wanted = (found // teams, lots) if buyers is None else (found, lots * teams + buyers)
        # Sales that are not wanted are summed in an extra column, which is dropped.
        column = np.full(max(found.max(initial=0), wanted.max(initial=0)) + 1, len(wanted))
        column[wanted] = np.arange(len(wanted))
        groups, width = len(self.group_runs), len(wanted) + 1
        times, paid = (
            np.bincount(group * width + column[found], amounts, groups * width).reshape(groups, width)[:, :-1]
            for amounts in (sales.times, sales.paid)
        )
        return times.astype(float), paid.astype(float)

    @cached_property
    def listed(self) -> dict[str, int]:
        """Each lot's index, by player's key."""
        return {lot.player.key: index for index, lot in enumerate(self.scenario.auction.lots)}

    def lineup(self, team: str) -> Lineup:
        """The team's line-up in its most typical run, at the prices paid there."""
        briefing, seat = self.scenario.briefing, self.scenario.auction.codes.index(team)
        squads, lakh = (part[:, seat] for part in self.digest.part(Squads))
        run, _ = typical_run(briefing.strength, squads)
        paid = {player: price for player, price in zip(squads[run].tolist(), lakh[run].tolist(), strict=True) if price}
        return pick_lineup(briefing.board, squads[run], briefing.briefs.get(team), paid)

    def buyers(self, lots: Ints) -> pd.Series:
        """The most likely buyer of each of these lots."""
        chances = self.chances[lots]
        return pd.Series(np.array(self.scenario.auction.codes)[chances.argmax(axis=1)]).where(chances.sum(axis=1) > 0)


def team_changes(before: Arm, after: Arm, rerated: int | None) -> pd.DataFrame:
    """A row for each team. `rerated` indexes the baseline's scores under the variant's ratings, if it has its own.

    A team that cannot field a side in one arm has no wins or odds for that arm, and no change in them.
    """
    won = [arm.digest.wins for arm in (before, after)]
    chances = [odds(wins, arm.scenario.auction.rules) for wins, arm in zip(won, (before, after), strict=True)]
    columns = {
        **paired(*won).columns("wins"),
        **paired(*(chance.playoffs for chance in chances)).columns("p_playoffs"),
        **paired(*(chance.title for chance in chances)).columns("p_title"),
        **paired(before.spent, after.spent).columns("spent", "_lakh"),
    }
    if rerated is not None:
        columns["bidding_change"] = paired(before.digest.scores[rerated], won[1]).change
    table = pd.DataFrame({"team": before.scenario.auction.codes, **columns})
    results = table.filter(regex="^(wins|p_|bidding)").columns
    for arm, other in ((before, "_after"), (after, "_before")):
        table.loc[~fields_a_side(arm.digest.size), results[~results.str.endswith(other)]] = np.nan
    return table.sort_values("wins_change", ascending=False, kind="stable")


def _in_both(before: Arm, after: Arm) -> tuple[Ints, Ints]:
    """Each arm's indices of the lots that both list, less those sold before the baseline starts."""
    sold = {sale.player for sale in before.scenario.briefing.progress.sales}
    keys = [key for key in before.listed if key in after.listed and key not in sold]
    return np.array([before.listed[key] for key in keys], int), np.array([after.listed[key] for key in keys], int)


def role_changes(before: Arm, after: Arm) -> pd.DataFrame:
    """A row for each role: the money spent on it and the number sold."""
    lots, runs, (was, now) = before.scenario.auction.lots, before.group_runs, _in_both(before, after)
    roles = np.array([lots[index].player.role.value for index in was], str)
    plays = roles[:, None] == np.array([role.value for role in Role])
    amounts = zip(before.sales(was), after.sales(now), strict=True)
    sold, spent = (paired(one @ plays, two @ plays, runs, runs) for one, two in amounts)
    share = spent.change / np.where(spent.before > 0, spent.before, np.nan)
    columns = {**spent.columns("spent", "_lakh"), "spent_change_share": share, **sold.columns("sold")}
    return pd.DataFrame({"role": [role.value for role in Role], **columns})


def player_changes(before: Arm, after: Arm) -> pd.DataFrame:
    """A row for each lot, the clearest changes first. A price is the mean when he sells, or else his base price."""
    indices, board = _in_both(before, after), before.scenario.board
    lots = [board.auction.lots[index] for index in indices[0]]
    sold, paid = zip(before.sales(indices[0]), after.sales(indices[1]), strict=True)
    base, runs = np.array([lot.base_price_lakh for lot in lots]), before.group_runs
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
            "buyer_before": before.buyers(indices[0]),
            "buyer_after": after.buyers(indices[1]),
        }
    )
    sure = np.nan_to_num(np.maximum(price.low, -price.high)).clip(0) * np.minimum(selling.before, selling.after)
    return table.iloc[np.lexsort((-price.before * selling.before, -sure))]


def buyer_changes(before: Arm, after: Arm) -> pd.DataFrame:
    """Who gets whom: each player and team whose chance clearly moved, the dearest shifts first."""
    (was, now), auction = _in_both(before, after), before.scenario.auction
    rows, teams = np.nonzero(np.abs(after.chances[now] - before.chances[was]) >= _NOTABLE)
    (bought_before, _), (bought_after, _) = before.sales(was[rows], teams), after.sales(now[rows], teams)
    chance = paired(bought_before, bought_after, before.group_runs, after.group_runs)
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
    """The players whom only one arm lists, and what they fetch there."""
    tables = []
    for arm, other, move in ((after, before, "on"), (before, after, "off")):
        indices = np.array([index for key, index in arm.listed.items() if key not in other.listed], int)
        sold, paid = (amounts.sum(axis=0) for amounts in arm.sales(indices))
        lots = [arm.scenario.auction.lots[index] for index in indices]
        columns = {
            "name": [lot.player.name for lot in lots],
            "list": [move] * len(lots),
            "set": [lot.set_code for lot in lots],
            "price_lakh": paid / np.where(sold > 0, sold, np.nan),
            "p_sold": sold / arm.digest.runs,
            "likely_team": arm.buyers(indices),
            "p_likely_team": arm.chances[indices].max(axis=1),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)


DETAILS = {"players": player_changes, "roles": role_changes, "buyers": buyer_changes, "moved": list_changes}
