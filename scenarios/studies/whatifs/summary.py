"""A what-if's answer in words, and how its tables are shown."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from scenarios.compare.paired import interval_columns
from scenarios.reports.findings import Chart, TableView
from simulator.league.money import crore, in_points

Tables = dict[str, pd.DataFrame]

_WINS, _BUYS = interval_columns("wins_change"), interval_columns("p_buys_change")
_PRICE = ("price_change_lakh", "price_change_low_lakh", "price_change_high_lakh")
_SPENT = ("spent_change_lakh", "spent_change_low_lakh", "spent_change_high_lakh")
# The most players that one sentence of the answer names.
_NAMED = 3
# The least change in the chance of a buy that is worth naming in the answer.
_SHIFT = 0.1


def wins_range(change: float, low: float, high: float) -> str:
    """A change in wins and its interval, with a third decimal if two would hide the sign of a figure."""
    layout = "+z.3f" if min(abs(change), abs(low), abs(high)) < 0.005 else "+.2f"
    return f"{change:{layout}} wins" + ("" if np.isnan(low) else f" ({low:{layout}} to {high:{layout}})")


def wins_line(team: pd.Series) -> str:
    change, low, high = (team[name] for name in _WINS)
    if np.isnan(change):
        when = " or ".join(arm for arm in ("before", "after") if np.isnan(team[f"wins_{arm}"]))
        return f"{team['team']} cannot field a side {when} the change, so their wins are not compared."
    if low == high == 0:
        return f"{team['team']}: no change, at {team['wins_after']:.2f} wins."
    size = wins_range(change, low, high)
    if not low * high > 0:
        return f"{team['team']}: {size}, which cannot be told from no change."
    return (
        f"{team['team']}: {size}, from {team['wins_before']:.2f} to {team['wins_after']:.2f}. Play-off chance "
        f"from {team['p_playoffs_before']:.0%} to {team['p_playoffs_after']:.0%}."
    )


def one_answer(tables: Tables, focus: Sequence[str]) -> list[str]:
    """The answer for a single variant: wins for the teams in `focus`, then buyers and prices."""
    teams, players = tables["teams"], tables["players"]
    if not (teams["wins_change"].ne(0).any() or players["price_change_lakh"].any()):
        return ["Nothing moves: every team's wins and every price are as in the baseline."]
    lines = [wins_line(team) for _, team in teams.set_index("team", drop=False).loc[list(focus)].iterrows()]
    clear = players[players[_PRICE[1]] * players[_PRICE[2]] > 0].head(_NAMED)
    moved = [
        f"{name} {'+' if by > 0 else ''}{crore(by)}" for name, by in zip(clear["name"], clear[_PRICE[0]], strict=True)
    ]
    return [
        *lines,
        *_swaps(tables["buyers"], focus[0]),
        f"Prices that move most: {', '.join(moved)}." if moved else "No price clearly moves.",
    ]


def _swaps(buyers: pd.DataFrame, team: str) -> list[str]:
    """Sentences on the players whom the team buys more often, and less often."""
    own, lines = buyers[(buyers["team"] == team) & (buyers[_BUYS[0]].abs() >= _SHIFT)], []
    for word, some in (("more", own[own[_BUYS[0]] > 0]), ("less", own[own[_BUYS[0]] < 0])):
        shifts = some[["name", "p_buys_before", "p_buys_after"]].head(_NAMED).itertuples(index=False)
        if named := ", ".join(f"{name} ({before:.0%} to {after:.0%})" for name, before, after in shifts):
            lines.append(f"{team} buy {word} often: {named}.")
    return lines


def variants_answer(variants: pd.DataFrame, team: str) -> list[str]:
    """The best variant for one team, and those that are not significantly worse."""
    ours = variants[variants["team"] == team].sort_values("wins_change", ascending=False, kind="stable")
    best, close = ours.iloc[0], ours["variant"].iloc[1:][~ours["behind_best"].iloc[1:]].tolist()
    tie = [f"It cannot be told apart from: {'; '.join(close)}."] if close else []
    return [f"Best for {team}: {best['variant']}. {wins_line(best)}", *tie]


def sweep_answer(variants: pd.DataFrame, team: str, axis: str) -> list[str]:
    """The two ends of each curve, and where it crosses zero."""
    lines = []
    for name, curve in variants[variants["team"] == team].groupby("curve", sort=False):
        points = [point for _, point in curve.sort_values(axis).iterrows()]
        ends = [points[0], points[-1]] if len(points) > 1 else points
        lines += [f"At {point['variant']}, {wins_line(point)}" for point in ends]
        for one, two in pairwise(points):
            if one["wins_change"] * two["wins_change"] < 0:
                share = one["wins_change"] / (one["wins_change"] - two["wins_change"])
                at = one[axis] + share * (two[axis] - one[axis])
                even = crore(at if in_points() else round(at, -1)) if axis.endswith("_lakh") else f"{at:.3g}"
                if points[0]["wins_change"] * points[-1]["wins_change"] < 0:
                    lines.append(f"{name}: the break-even is at about {even}.")
                break
    return lines


def views(tables: Tables, several: bool) -> dict[str, TableView]:
    """With several variants the terminal compares them, and the files have each one's detail."""
    which = ("variant",) if several else ()
    unnamed = set(tables["changes"]["variant"]) == {"change"}
    shown = {
        "changes": TableView("What changes", ("change",) if unnamed else ("variant", "change"), 16),
        "variants": TableView(
            "Wins against the baseline",
            ("variant", "team", *_WINS, "wins_after", "p_playoffs_change", "p_title_change"),
        ),
        "teams": TableView(
            "Wins against the baseline",
            ("team", *_WINS, "wins_before", "wins_after", "p_playoffs_change", "bidding_change", "spent_change_lakh"),
        ),
        "moved": TableView(
            "On and off the list, with his mean price in the runs", (*which, *tables["moved"].columns[1:]), 12
        ),
        "players": TableView(
            "Prices, when he sells",
            ("name", *_PRICE, "price_before_lakh", "price_after_lakh", "p_sold_change", "buyer_before", "buyer_after"),
            10,
        ),
        "roles": TableView(
            "Money spent on each role: among those listed both before and after",
            ("role", *_SPENT, "spent_change_share", "sold_change"),
            page_only=True,
        ),
        "buyers": TableView("Who gets whom", ("name", "team", *_BUYS, "p_buys_before", "p_buys_after"), 10),
    }
    names = ("variants", "changes", "moved") if several else ("changes", "teams", "moved", "buyers", "players", "roles")
    return {
        name: replace(shown[name], columns=tuple(column for column in shown[name].columns if column in tables[name]))
        for name in names
        if len(tables[name])
    }


def charts(several: bool, axis: str | None) -> list[Chart]:
    if axis:
        return [Chart("lines", "Change in wins", "variants", axis, *_WINS, series="curve")]
    if several:
        return [Chart("ranges", "Change in wins", "variants", "variant", *_WINS, series="team")]
    return [
        Chart("ranges", "Change in wins", "teams", "team", *_WINS),
        Chart("ranges", "Change in price", "players", "name", *_PRICE, rows=15),
    ]
