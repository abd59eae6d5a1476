"""Strength to wins, and wins to the chances of the play-offs and the title. Each row is a separate league."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.rules import ELEVEN, Rules

# By season: `calibration.fit_runs_per_win` on the ten IPL seasons before it. Ten, because scoring keeps rising.
RUNS_PER_WIN = {
    2018: 120,
    2019: 120,
    2020: 120,
    2021: 131,
    2022: 130,
    2023: 129,
    2024: 142,
    2025: 155,
    2026: 153,
    2027: 142,
}
# The standard deviation, in wins of 14, of a team's true strength about its forecast.
RATING_ERROR = 1.0
# A champion wins two or three knock-out matches, and a high finish spares it one.
_TITLE_MATCHES = 3.0
_LOGISTIC_SCALE = 1.702  # the logistic curve nearest to the normal one
_BISECTIONS = 27


class Odds(NamedTuple):
    playoffs: Floats
    title: Floats


def runs_per_win(auction: Auction) -> int:
    return RUNS_PER_WIN[min(max(auction.season, min(RUNS_PER_WIN)), max(RUNS_PER_WIN))]


def wins(runs: Floats, auction: Auction) -> Floats:
    """(n, teams) expected wins from (n, teams) runs a season. A league's wins add up to half its matches played.

    Each match follows the Bradley-Terry model, with the slope that `runs_per_win` gives between equal teams.
    """
    teams, matches = runs.shape[-1], auction.rules.season_matches
    if teams < 2 or not matches:
        return np.full(runs.shape, matches / 2)
    behind = runs.max(axis=-1, keepdims=True) - runs
    form = np.exp(-np.minimum(behind * (4 / (matches * runs_per_win(auction))), 600))
    beaten = sum(form / (form + form[..., rival, None]) for rival in range(teams))
    return np.asarray((beaten - 0.5) * (matches / (teams - 1)))


def fields_a_side(sizes: Ints) -> Flags:
    """(teams,) whether each has eleven players in at least half of the runs, from (runs, teams) squad sizes.

    `wins` fills a side's holes with replacement players, so it has a figure even for nobody. Show it only for these.
    """
    return np.asarray((sizes >= ELEVEN).mean(axis=0) >= 0.5)


def no_side_notes(teams: Iterable[str]) -> list[str]:
    """Why these teams have no wins or odds; nothing if there is no such team."""
    named = ", ".join(teams)
    return [f"{named} cannot field a side of {ELEVEN} players, so no wins or odds are given for them."] if named else []


def odds(expected_wins: Floats, rules: Rules) -> Odds:
    """(n, teams) chances, allowing for match randomness and rating error. They sum to the play-off places and 1."""
    matches = max(rules.season_matches, 1)
    places = min(rules.playoff_places, expected_wins.shape[-1])
    spread = np.sqrt(matches / 4 + (RATING_ERROR * matches / 14) ** 2)
    log_odds = expected_wins * (_LOGISTIC_SCALE / spread)
    playoffs = _finish_within(log_odds, places)
    if places < 2:
        return Odds(playoffs, _finish_within(log_odds, 1))
    title = playoffs * (np.maximum(expected_wins / matches, 1e-9)) ** _TITLE_MATCHES
    return Odds(playoffs, title / title.sum(axis=-1, keepdims=True))


def _finish_within(log_odds: Floats, places: int) -> Floats:
    """The chance of passing the cut that `places` teams pass on average, which is found by bisection."""
    if places in (0, log_odds.shape[-1]):
        return np.full(log_odds.shape, float(places > 0))
    # Teams come first, since NumPy is slow to add along short rows.
    behind = np.ascontiguousarray(log_odds.max(axis=-1).T - log_odds.T)
    against, stride = np.exp(behind), behind.max(axis=0) + 10
    cut = np.zeros_like(stride)
    for _ in range(_BISECTIONS):
        stride /= 2
        chances = 1 / (1 + against * np.exp(cut))
        cut += np.where(chances.sum(axis=0) > places, stride, -stride)
    return np.ascontiguousarray(chances.T)
