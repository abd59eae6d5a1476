"""The published batting, bowling and experience points (PBT, PBW, PEX), and the MVP formula that joins them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.players import Role
from simulator.valuation.form import auction_form, ratio
from simulator.valuation.usage import ALLROUNDER_OVERS, FRONT_LINE_OVERS

if TYPE_CHECKING:
    from simulator.records.past import Past

FULL_RECORD_BALLS = 100
# Judged: the typical newcomer's rates are a prior worth this many balls of a player's other cricket.
_NEWCOMER_BALLS = 150
# A level's markdown is shrunk toward that of all levels by a prior of this many balls.
_MARKDOWN_BALLS = 1000
# A national side is a strong opponent once it has fielded this many of the home league's players.
_STRONG_SIDE_PLAYERS = 8

_TOTALS = {"bat": ["bat_balls", "bat_runs", "bat_outs"], "bowl": ["bowl_balls", "bowl_runs", "bowl_wickets"]}
_GROUP = {Role.BATTER: 0, Role.KEEPER: 0, Role.ALLROUNDER: 1, Role.BOWLER: 2}


def batting_points(balls: Floats, runs: Floats, outs: Floats, hundreds: Floats, fifties: Floats) -> Floats:
    """Returns PBT. With no dismissal, the average is the runs scored."""
    average, strike_rate = runs / np.maximum(outs, 1), 100 * ratio(runs, balls)
    return np.asarray((0.3 * average + 0.4 * strike_rate + 0.1 * hundreds + 0.2 * fifties) / 10)


def bowling_points(balls: Floats, runs: Floats, wickets: Floats, fours: Floats, fives: Floats) -> Floats:
    """Returns PBW. Each rate is inverted, so that with no wicket its term is 0."""
    rates = 300 * ratio(wickets, runs) + 200 * ratio(wickets, balls) + 300 * ratio(balls / 6, runs)
    return np.asarray((rates + 0.1 * fours + 0.1 * fives) / 10)


def mvp_weights(pbt: Floats, pbw: Floats, pex: Floats) -> Floats:
    """(players, 3) such that MVP = weights @ (BARP, BORP, ERP) / TRP."""
    cases = [(pbw == 0)[:, None], (pbt >= 2 * pbw)[:, None], (pbw >= 2 * pbt)[:, None]]
    shares = np.select(cases, np.array([(0.8, 0, 0.1), (0.7, 0.2, 0.1), (0.2, 0.7, 0.1)]), (0.45, 0.45, 0.1))
    return np.asarray(shares * np.column_stack([pbt, pbw, pex]))


def mvp_points(auction: Auction, past: Past) -> pd.DataFrame:
    """Returns a row a player: `pbt`, `pbw`, `pex`, `ipl_matches`, and the records used (`pbt_basis`, `pbw_basis`)."""
    league, appearances, form = auction.league.competition, past.appearances, auction_form(auction, past)
    at_home, all_at_home = form.played_in(league), (appearances["competition"] == league).to_numpy(dtype=bool)
    groups = np.array([_GROUP[player.role] for player in auction.players], dtype=np.int64)
    players = pd.factorize(appearances["player"])[0]
    levels = _levels(appearances, players, all_at_home)
    own_levels = levels[form.row]
    newcomers = _newcomers(appearances[all_at_home] if all_at_home.any() else appearances)

    def topped_up(skill: str) -> tuple[Floats, Floats, list[str]]:
        """Returns (3, players) totals topped up to FULL_RECORD_BALLS, the home-league balls, and the basis."""
        totals = np.array([form[column] for column in _TOTALS[skill]])
        marked_down = totals * _markdowns(appearances, players, levels, all_at_home, skill)[:, own_levels]
        own = np.array([form.total(row * at_home) for row in totals])
        other = np.array([form.total(row * ~at_home) for row in marked_down])
        filling = other + _NEWCOMER_BALLS * newcomers[skill][:, groups]
        missing = np.maximum(FULL_RECORD_BALLS - own[0], 0)
        bases = [_basis(league.upper(), *balls) for balls in zip(own[0], other[0], strict=True)]
        return own + missing * ratio(filling, filling[0]), own[0], bases

    def count(feat: Flags) -> Floats:
        return form.total(feat & at_home)

    runs, wickets = form["bat_runs"], form["bowl_wickets"]
    (faced, scored, outs), _, batting_basis = topped_up("bat")
    (bowled, conceded, taken), own_balls, bowling_basis = topped_up("bowl")
    bowls = (groups > 0) | (own_balls >= FULL_RECORD_BALLS)
    matches = form.total(at_home)
    return pd.DataFrame(
        {
            "pbt": batting_points(faced, scored, outs, count(runs >= 100), count((runs >= 50) & (runs < 100))),
            "pbw": bowls * bowling_points(bowled, conceded, taken, count(wickets == 4), count(wickets >= 5)),
            "pex": matches / max(appearances["match_id"][all_at_home].nunique(), 1),
            "pbt_basis": batting_basis,
            "pbw_basis": np.where(bowls, bowling_basis, "does not bowl"),
            "ipl_matches": matches.astype(np.int64),
        }
    )


def _basis(league: str, own_balls: float, other_balls: float) -> str:
    if own_balls >= FULL_RECORD_BALLS:
        return league
    records = [name for name, balls in ((league, own_balls), ("other T20", other_balls)) if balls]
    return " + ".join([*records, "newcomer"])


def _levels(appearances: pd.DataFrame, players: Ints, at_home: Flags) -> Ints:
    """(appearances,) a number for each competition, with internationals against weak sides apart."""
    international = appearances["international"].to_numpy(dtype=bool)
    capped = appearances.loc[international & np.isin(players, players[at_home]), ["team", "player"]]
    fielded = capped.groupby("team", observed=True)["player"].nunique()
    strong = appearances["opponent"].isin(fielded.index[fielded >= _STRONG_SIDE_PLAYERS]).to_numpy(dtype=bool)
    return np.asarray(2 * pd.factorize(appearances["competition"])[0] + (international & ~strong))


def _markdowns(appearances: pd.DataFrame, players: Ints, levels: Ints, at_home: Flags, skill: str) -> Floats:
    """(3, levels) multipliers of balls, runs and wickets, from how the same players did in the home league."""
    shape = (players.max(initial=0) + 1, levels.max(initial=0) + 1)
    cells = np.ravel_multi_index((players, levels), shape)
    columns = [appearances[column].to_numpy(dtype=np.float64) for column in _TOTALS[skill]]
    away = np.array([np.bincount(cells, c * ~at_home, shape[0] * shape[1]).reshape(shape) for c in columns], float)
    home = np.array([np.bincount(players, c * at_home, shape[0])[:, None] for c in columns], float)
    shared_balls = np.minimum(home[0], away[0])
    away_totals, home_totals = ((shared_balls * ratio(totals, totals[0])).sum(axis=1) for totals in (away, home))
    away_totals, home_totals = (
        t + _MARKDOWN_BALLS * ratio(t.sum(axis=1), t[0].sum())[:, None] for t in (away_totals, home_totals)
    )
    factors = np.where(away_totals * home_totals > 0, ratio(home_totals, away_totals), 1.0)
    # Other cricket is never marked up: a batter scores no faster and is out no less often, and a bowler the reverse.
    worse = np.array([0, -1, 1] if skill == "bat" else [0, 1, -1])[:, None]
    return np.where(worse * (factors - 1) > 0, factors, 1.0)


def _newcomers(league: pd.DataFrame) -> dict[str, Floats]:
    """(3, groups) balls, runs and wickets a ball in the first seasons of batters, all-rounders and bowlers."""
    debut = league.groupby("player", observed=True)["season"].transform("min")
    # In a league's own first season everyone is new, the stars too.
    first_season = (debut == debut.min()) & (debut < debut.max())
    rows = league[(league["season"] == debut) & ~first_season]
    overs = rows.groupby("player", observed=True)["bowl_balls"].transform("mean").to_numpy() / 6
    groups = np.digitize(overs, [ALLROUNDER_OVERS, FRONT_LINE_OVERS])
    totals = {skill: np.array([np.bincount(groups, rows[c], 3) for c in _TOTALS[skill]], float) for skill in _TOTALS}
    return {skill: ratio(total, total[0]) for skill, total in totals.items()}
