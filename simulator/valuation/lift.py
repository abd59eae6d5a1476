"""Lift between players, and between a player and his team: P(A and B) / (P(A)·P(B)), shrunk toward 1."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats, Ints
from simulator.valuation.board import Pairs
from simulator.valuation.form import Form

# Lift is shrunk by adding this many matches in which A and B were independent. Pair lift over some 20 shared
# matches correlates 0.05 with the next period's, and 20 / (20 + 380) is 0.05. A good match does help to win, so
# lift with a team needs far less; that figure is judged.
PAIR_MATCHES, TEAM_MATCHES = 380, 30
# The share of appearances that are good matches, among the players of the 2025 auction.
_GOOD_SHARE = 0.43


def good_matches(form: Form) -> Flags:
    """(matches,) true for 30 runs, a quick 20, two wickets, three overs at 6.5 or less, or 3 fielding dismissals."""
    runs, bowled = form["bat_runs"], form["bowl_balls"]
    batted = (runs >= 30) | ((runs >= 20) & (runs >= 1.7 * form["bat_balls"]))
    tight = (bowled >= 18) & (6 * form["bowl_runs"] <= 6.5 * bowled)
    fielded = form["catches"] + form["stumpings"] + form["run_outs"] >= 3
    return batted | tight | fielded | (form["bowl_wickets"] >= 2)


def _shrunk(both: Floats, first: Floats, second: Floats, matches: Floats, added: float) -> Floats:
    """Returns observed over expected joint successes, with `added` pseudo-counts on both."""
    return (both + added) / (first * second / np.maximum(matches, 1) + added)


def pair_lift(form: Form) -> Pairs:
    """Returns the lift of each pair of team-mates. A and B are "had a good match", over their shared matches."""
    from scipy import sparse

    keys = ["match_id", "team"]
    sides = form.table[keys].iloc[form.row].groupby(keys, observed=True).ngroup().to_numpy()
    shape = (sides.max(initial=0) + 1, max(form.size, 1))
    played, good = (
        sparse.csr_array((values, (sides, form.player)), shape=shape)
        for values in (np.ones(len(sides)), good_matches(form).astype(np.float64))
    )
    shared = sparse.triu(played.T @ played, k=1).tocsr().sorted_indices().tocoo()
    first, second = shared.row.astype(np.int64), shared.col.astype(np.int64)
    if not len(first):
        return Pairs(first, second, first, np.zeros(0))
    good_beside, both = (good.T @ played).tocsr(), (good.T @ good).tocsr()
    counts = both[first, second], good_beside[first, second], good_beside[second, first]
    lift = _shrunk(*counts, shared.data, PAIR_MATCHES * _GOOD_SHARE**2)
    return Pairs(first, second, shared.data.astype(np.int64), np.log(lift))


def team_lift(form: Form) -> Floats:
    """(players,) A is "had a good match" and B "his team won", over all the matches in `form`."""
    good, won = good_matches(form), form["won"]
    both, first, second, matches = (form.total(each) for each in (good * won, good, won, np.ones(len(won))))
    return _shrunk(both, first, second, matches, TEAM_MATCHES * _GOOD_SHARE / 2)


def lift_by_team(form: Form, player: int) -> pd.DataFrame:
    """One player's `lift` with each `team` that he has played for, and his `matches` for it, most first."""
    own = form.player == player
    team, teams = pd.factorize(form.table["team"].iloc[form.row[own]])
    by_team = Form(form.table, form.row[own], team, form.days_ago[own], len(teams))
    table = pd.DataFrame({"team": list(teams), "matches": by_team.matches, "lift": team_lift(by_team)})
    return table.sort_values("matches", ascending=False, kind="stable", ignore_index=True)


def partners(pairs: Pairs, player: int) -> tuple[Ints, Ints, Floats]:
    """Returns the indices of a player's past team-mates, the matches shared with each, and the shrunk lift."""
    involved = (pairs.first == player) | (pairs.second == player)
    return (
        pairs.first[involved] + pairs.second[involved] - player,
        pairs.matches[involved],
        np.exp(pairs.log_lift[involved]),
    )


def lift_with(pairs: Pairs, squad: Sequence[int], players: int) -> Floats:
    """(players,) the sum of each one's shrunk log lifts with the members of a squad."""
    one, other = np.concatenate([pairs.first, pairs.second]), np.concatenate([pairs.second, pairs.first])
    return np.bincount(one, np.tile(pairs.log_lift, 2) * np.isin(other, squad), players).astype(np.float64)
