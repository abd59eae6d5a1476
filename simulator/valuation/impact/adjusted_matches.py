"""Puts every appearance on one scale, adjusting for season, ground, opposition and the strength of the league."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats, Ints
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.impact.runs import SKILLS, above_average, codes, group_rate

_LOWER_ORDER = 6

# Internationals are three leagues, by the standing of a player's own country; any country not named is an associate.
_LEADING = ("Australia", "England", "India", "New Zealand", "Pakistan", "South Africa", "Sri Lanka", "West Indies")
_OTHER_FULL_MEMBERS = ("Afghanistan", "Bangladesh", "Ireland", "Zimbabwe")
_TIERS = ("leading countries", "other full members", "associates")

# Each effect is shrunk toward 0 by a prior of this many balls. They were chosen on seasons to 2023.
_GROUND_BALLS, _PITCH_BALLS, _OPPOSITION_BALLS = 2000, 150, 2000
# The level of cricket that the record does not cover, in runs a ball: about that of India's domestic trophy. It is also
# the prior, worth this many balls, for a league that shares few players with the rest.
UNSEEN_LEVEL, _UNLINKED_BALLS = -0.25, 200

# Runs credited to the fielder: a judged share of a mid-innings wicket, least for a catch, as most are routine.
_FIELDING_RUNS = {"catches": 1.5, "stumpings": 3.0, "run_outs": 4.0}


@dataclass(frozen=True)
class AdjustedMatches:
    """`entries` has a row for each appearance, in the same order, with `player`, `competition` and `date`.

    For each skill, `_runs`, `_wickets` and the rest are gains on that league's average player, and `_level` is what
    that player would have gained in the home league from as many balls. `leagues` has that level a ball.
    """

    entries: pd.DataFrame
    leagues: pd.DataFrame


def _tier(country: pd.Series) -> Ints:
    return np.select([country.isin(_LEADING), country.isin(_OTHER_FULL_MEMBERS)], [0, 1], 2)


def is_associate(rows: pd.DataFrame) -> Flags:
    """(rows,) which appearances are for an associate country."""
    return np.asarray(rows["international"].to_numpy(bool) & (_tier(rows["team"]) == _TIERS.index("associates")))


def league_levels(spell: Ints, league: Ints, gained: Floats, balls: Floats, home: int, count: int) -> Floats:
    """(count,) runs a ball by which each league's average player trails the home league's.

    This is least squares with a fixed effect for each `spell` (one player over two seasons), so only players who appear
    in several leagues count.
    """
    cells = (int(spell.max(initial=0)) + 1) * count
    weight, total = (np.bincount(spell * count + league, x, cells).reshape(-1, count) for x in (balls, gained))
    several = (weight > 0).sum(axis=1) > 1
    weight, total = weight[several], total[several]
    share = weight / weight.sum(axis=1, keepdims=True)
    normal = np.diag(weight.sum(axis=0) + _UNLINKED_BALLS) - share.T @ weight
    target = share.T @ total.sum(axis=1) - total.sum(axis=0) + _UNLINKED_BALLS * UNSEEN_LEVEL
    away = np.arange(count) != home
    levels = np.zeros(count)
    levels[away] = np.linalg.solve(normal[np.ix_(away, away)], target[away])
    return levels


def league_codes(rows: pd.DataFrame, home_league: str) -> tuple[list[str], int, Ints, Ints]:
    """The leagues' names, the index of the home league, and (rows,) each appearance's league and season of it.

    Until the home league's first match, the leading countries' internationals stand in for it.
    """
    international = rows["international"].to_numpy(bool)
    competition, competitions = pd.factorize(rows["competition"])
    names = [*_TIERS, *competitions]
    league = np.where(international, _tier(rows["team"]), competition + len(_TIERS))
    home = names.index(home_league if home_league in competitions else _TIERS[0])
    return names, home, league, codes(league, np.where(international, _tier(rows["opponent"]), 0), rows["season"])


def adjust_matches(rows: pd.DataFrame, home_league: str) -> AdjustedMatches:
    """Adjusts these appearances to the scale of `home_league`."""
    names, home, league, season = league_codes(rows, home_league)
    ground, match, opposition = codes(rows["venue"]), codes(rows["match_id"]), codes(season, rows["opponent"])
    spell = codes(rows["player"], rows["season"] // 2)

    def column(name: str) -> Floats:
        return rows[name].to_numpy(float)

    def surplus(amount: Floats, balls: Floats, group: Ints = season) -> Floats:
        return amount - balls * group_rate(group, amount, balls)

    entries = above_average(rows, season)
    entries["bat_sixes"] = surplus(column("sixes"), column("bat_balls"))
    for phase in ("pp", "death"):
        entries[f"bat_runs_{phase}"] = surplus(column(f"bat_runs_{phase}"), column(f"bat_balls_{phase}"))
    entries["bat_dots"] = surplus(column("dots_faced"), column("bat_balls"))
    entries["bowl_dots"] = surplus(column("dots_bowled"), column("bowl_balls"))
    leagues = pd.DataFrame({"league": names, "appearances": np.bincount(league, minlength=len(names))})
    for skill in SKILLS:
        balls = column(f"{skill}_balls")
        for name in [name for name in entries if name.startswith(skill) and not name.endswith(("pp", "death"))]:
            for group, prior in ((ground, _GROUND_BALLS), (opposition, _OPPOSITION_BALLS), (match, _PITCH_BALLS)):
                entries[name] = entries[name] - balls * group_rate(group, entries[name], balls, prior)
        gained = entries[f"{skill}_runs"] + entries[f"{skill}_wickets"]
        leagues[skill] = levels = league_levels(spell, league, gained, balls, home, len(names))
        entries[f"{skill}_level"] = levels[league] * balls
        entries |= {name: column(name) for name in (f"{skill}_balls", f"{skill}_balls_pp", f"{skill}_balls_death")}

    dismissals = np.sum([runs * column(name) for name, runs in _FIELDING_RUNS.items()], axis=0)
    # The files do not name the keeper, so he is whoever made a stumping in the spell. Keepers are set against keepers.
    keeper = np.bincount(spell, column("stumpings"))[spell] > 0
    entries["fielding"] = surplus(dismissals, np.ones(len(rows)), 2 * season + keeper)
    entries["bat_low"] = column("bat_balls") * (column("bat_position") >= _LOWER_ORDER)
    entries |= {"home": 1.0 * (league == home), "leading": 1.0 * (league == 0)}
    entries["standard"] = leagues[list(SKILLS)].mean(axis=1).to_numpy()[league]
    frame = pd.DataFrame(entries, dtype=np.float32)
    frame["player"], frame["competition"] = pd.Categorical(rows["player"]), pd.Categorical(rows["competition"])
    frame["date"], frame["season"] = rows["date"].to_numpy(), rows["season"].to_numpy(int)
    return AdjustedMatches(frame, leagues[leagues["appearances"] > 0].reset_index(drop=True))


@lru_cache(maxsize=2)
def adjusted_matches_of(past: Past) -> AdjustedMatches:
    """Returns `adjust_matches` of every match in `past`, cached."""
    return cached(
        ("adjusted matches", past.matches_key), lambda: adjust_matches(past.appearances, past.league.competition)
    )
