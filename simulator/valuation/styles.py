"""Batting hand and bowling type: from the lists, or for pace and spin, inferred from the deliveries.

The inference is a ridge logistic regression, fitted on the listed bowlers. Spinners take stumpings and return catches,
bowl in the middle overs, and give away few wides and leg byes. The deliveries do not show a batter's hand, a bowler's
arm or his kind of spin well enough, so those are never inferred.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats, Ints
from simulator.league.players import Bowling, Player
from simulator.records.past import Past
from simulator.valuation.impact.adjusted_matches import is_associate
from simulator.valuation.impact.runs import codes, group_rate
from simulator.valuation.regression import fit_ridge

# A guess needs this probability, and this many balls outside associate countries' internationals. Few listed bowlers
# play in those, and the keeper stands up to their slow seamers, who then look like spinners.
_SURE, _FEWEST_BALLS = 0.95, 60
# Each rate is shrunk toward the usual one by a prior of this many balls.
_PRIOR_BALLS = 120
_FEWEST_EXAMPLES = 20

STYLE_NAMES = {
    (Bowling.PACE, False): "right-arm pace",
    (Bowling.PACE, True): "left-arm pace",
    (Bowling.FINGER_SPIN, False): "off spin",
    (Bowling.FINGER_SPIN, True): "left-arm orthodox",
    (Bowling.WRIST_SPIN, False): "leg spin",
    (Bowling.WRIST_SPIN, True): "left-arm wrist spin",
}


def style_name(player: Player) -> str | None:
    """His bowling in words, as far as his list gives it."""
    if player.bowling is None:
        return None
    return player.bowling.value if player.left_arm is None else STYLE_NAMES[player.bowling, player.left_arm]


def _excess_rates(player: Ints, size: int, group: Ints, balls: Floats, counts: Mapping[str, Floats]) -> pd.DataFrame:
    """A row a player: each count a ball above the rate in his entries' `group`, shrunk toward 0."""
    total = np.bincount(player, balls, size) + _PRIOR_BALLS
    excess = {name: count - balls * group_rate(group, count, balls) for name, count in counts.items()}
    return pd.DataFrame({name: np.bincount(player, amount, size) / total for name, amount in excess.items()})


def _infer(features: pd.DataFrame, balls: Floats, known: Floats) -> Floats:
    """(players,) `known`, which is 1, 0 or NaN, with each NaN replaced where the regression is sure."""
    examples = (balls >= _FEWEST_BALLS) & ~np.isnan(known)
    if min((known[examples] == value).sum() for value in (0, 1)) < _FEWEST_EXAMPLES:
        return known
    chance = fit_ridge(features[examples], known[examples], np.ones(examples.sum()), 1.0, logistic=True)(features)
    guessed = np.isnan(known) & (balls >= _FEWEST_BALLS) & (np.maximum(chance, 1 - chance) >= _SURE)
    return np.where(guessed, chance.round(), known)


def infer_styles(past: Past, listed: Mapping[str, Player]) -> pd.DataFrame:
    """A row for each player with a T20 in `past`, by id. `listed` gives what the lists say, by id.

    `spin` and `left_handed` are 1, 0 or NaN for unknown. `spin_inferred` marks the guesses.
    """
    rows, duels = past.appearances, past.all_duels
    player, ids = pd.factorize(rows["player"])
    size, entries = len(ids), [listed.get(person) for person in ids]
    spin = np.array([entry and entry.bowling and entry.bowling is not Bowling.PACE for entry in entries], float)
    left = np.array([entry and entry.left_handed for entry in entries], float)
    met = {name: duels[name].to_numpy(float) for name in duels.columns.drop(["date", "batter_row", "bowler_row"])}
    bowler_row = duels["bowler_row"].to_numpy()
    met["wides"] = met["extras"] - met["no_balls"]

    bowled, season = rows["bowl_balls"].to_numpy(float), codes(rows["competition"], rows["season"])
    own = ("bowl_balls_pp", "bowl_balls_mid", "bowl_wickets", "bowl_runs", "dots_bowled")
    signs = {name: rows[name].to_numpy(float) for name in own}
    for name in ("stumped", "return_catches", "byes", "wides", "no_balls"):
        signs[name] = np.bincount(bowler_row, met[name], len(rows))
    features, balls = _excess_rates(player, size, season, bowled, signs), np.bincount(player, bowled, size)
    # A quick almost never has a stumping, so the first one says much more than the tenth.
    stumpings = np.bincount(player, signs["stumped"], size)
    features = features.assign(stumpings=np.sqrt(stumpings), balls=np.log1p(balls))
    all_spin = _infer(features, np.bincount(player, bowled * ~is_associate(rows), size).astype(float), spin)
    inferred = np.isnan(spin) & ~np.isnan(all_spin)
    return pd.DataFrame({"spin": all_spin, "spin_inferred": inferred, "left_handed": left}, index=ids)
