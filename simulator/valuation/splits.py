"""Every player's T20 batting and bowling, split by phase, batting position, kind of opponent and ground.

Each split has its raw totals and an empirical Bayes estimate of his runs a ball in the home league today. The estimate
is the sum of three parts: the league's par for that split; his own margin over par in all his cricket, adjusted for the
level of each league and shrunk toward that of players with as much experience; and how this split differs from the rest
of his cricket, shrunk toward 0. Each shrinkage is fitted by the method of moments, so a split that is mostly noise
counts for little.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.players import Player
from simulator.records.cache import cached
from simulator.records.past import PHASES, Past
from simulator.records.profiles import profiles, with_blanks_from
from simulator.valuation.form import DAYS_A_YEAR, days, ratio
from simulator.valuation.impact.adjusted_matches import league_codes, league_levels
from simulator.valuation.impact.runs import SKILLS, codes, group_rate
from simulator.valuation.regression import fit_ridge
from simulator.valuation.styles import infer_styles

PHASE_NAMES = ("powerplay", "middle", "death")
POSITIONS = ("opening", "at 3", "at 4 or 5", "at 6 or 7", "at 8 to 11")
_FIRST_OF_POSITION = (3, 4, 6, 8)
UNKNOWN = "unknown"
OPPONENTS = {"bat": ("pace", "spin"), "bowl": ("right-handers", "left-handers")}
_COLUMNS = ["player", "skill", "family", "split", "balls", "runs", "outs", "estimate", "percentile"]

# Judged: a match loses half its weight in two years, and the league's par, which has risen fast, in one.
_HALF_LIFE_YEARS, _PAR_HALF_LIFE_YEARS = 2.0, 1.0
# A split's par is the home league's where it has played there. Other leagues' balls count this much, and the par is
# shrunk toward the league's overall rate by a prior of this many balls.
_OTHER_LEAGUES_WEIGHT, _PAR_PRIOR_BALLS = 0.02, 300
# A percentile ranks a player among those of his kind who have played in the home league in these last years. Each needs
# this many balls in the split, and there must be enough of them.
PEER_YEARS, PEER_BALLS, _FEWEST_PEERS = 3, 60, 10
_BATTER_KINDS = ("top-order batters", "middle-order batters", "lower-order batters")
_FIRST_OF_KIND = (3.5, 7.5)
# In squared runs a ball: keeps a variance that is estimated as a difference above 0.
_LEAST_VARIANCE = 1e-4


@dataclass(frozen=True)
class Scope:
    """The matches that count: those of one competition if it is given, and from one season on."""

    competition: str | None = None
    since: int | None = None

    def covers(self, rows: pd.DataFrame) -> Flags:
        wanted = rows["season"].to_numpy() >= (self.since or 0)
        return np.asarray(wanted & (rows["competition"] == self.competition) if self.competition else wanted)


ALL_MATCHES = Scope()


@dataclass(frozen=True)
class Splits:
    """`people` is `infer_styles`, with each player's `bat_kind` and `bowl_kind`, among whom he is ranked.

    `table` has a row for each `player`, `skill` (bat or bowl), `family` (all, phase, position, opponent or ground) and
    `split` in which he has played. It holds `balls`, `runs` and `outs` (for a bowler, wickets), the `estimate` in runs
    a ball, and the `percentile` of that, where higher is better. Each family adds up to the row of `all`.
    One who has not played in the last `PEER_YEARS` has no estimates.
    """

    people: pd.DataFrame
    table: pd.DataFrame


@dataclass(frozen=True)
class _Entries:
    """Totals to be summed by split. `row` is (entries,) an appearance, `split` an index into `names`, and `counts` is
    (3, entries) balls, runs and outs.
    """

    family: str
    names: tuple[str, ...]
    row: Ints
    split: Ints
    counts: Floats


def _entries(past: Past, skill: str, opponent_type: Floats) -> Iterator[_Entries]:
    """One skill's totals for each family. `opponent_type` is (appearances,) an index into `OPPONENTS`, or NaN."""
    rows, duels = past.appearances, past.all_duels
    totals = [f"{skill}_{name}" for name in ("balls", "runs", "outs" if skill == "bat" else "wickets")]
    whole = rows[totals].to_numpy(float).T
    row = np.flatnonzero(whole.any(axis=0))
    by_phase = np.hstack([rows[[f"{name}_{phase}" for name in totals]].to_numpy(float)[row].T for phase in PHASES])
    yield _Entries("phase", PHASE_NAMES, np.tile(row, len(PHASES)), np.arange(len(PHASES)).repeat(len(row)), by_phase)

    if skill == "bat":
        position = np.digitize(rows["bat_position"].to_numpy()[row], _FIRST_OF_POSITION)
        yield _Entries("position", POSITIONS, row, position, whole[:, row])
        own, other = duels["batter_row"].to_numpy(), duels["bowler_row"].to_numpy()
        met = [duels["balls"], duels["runs"], duels["outs"] + duels["other_outs"]]
    else:
        own, other = duels["bowler_row"].to_numpy(), duels["batter_row"].to_numpy()
        met = [duels["balls"] - duels["no_balls"], duels["runs"] + duels["extras"], duels["outs"]]
    against = [
        np.array([np.bincount(own, count.to_numpy() * is_kind, len(rows))[row] for count in met])
        for is_kind in (opponent_type[other] == 0, opponent_type[other] == 1)
    ]
    # Taken as the remainder, so that a stored match without duels still adds up.
    counts = np.hstack([*against, whole[:, row] - sum(against)])
    yield _Entries("opponent", (*OPPONENTS[skill], UNKNOWN), np.tile(row, 3), np.arange(3).repeat(len(row)), counts)

    ground, grounds = pd.factorize(rows["venue"])
    yield _Entries("ground", tuple(grounds), row, ground[row], whole[:, row])


def _true_variance(gaps: Floats, noise: Floats, enough: Flags) -> float:
    """The variance of `gaps` beyond their sampling variance, `noise`, by the method of moments."""
    weights = 1 / noise[enough]
    return max(float(weights @ (gaps**2 - noise)[enough] / max(weights.sum(), 1e-9)), _LEAST_VARIANCE)


class _Estimator:
    """What the estimates of all splits share. Arrays are (appearances,) unless a comment says otherwise."""

    def __init__(self, past: Past, scope: Scope) -> None:
        self.rows = rows = past.appearances
        self.player, self.ids = pd.factorize(rows["player"])
        self.leagues, self.home, self.league, self.season = league_codes(rows, past.league.competition)
        self.counted = scope.covers(rows)
        self.at_home = self.league == self.home
        day = days(rows["date"])
        years_ago = (day.max() - day) / DAYS_A_YEAR
        self.weight, self.par_weight = (0.5 ** (years_ago / life) for life in (_HALF_LIFE_YEARS, _PAR_HALF_LIFE_YEARS))
        self.is_peer = self.by_player(self.at_home & (years_ago <= PEER_YEARS)) > 0  # (players,)
        self.is_active = self.by_player(years_ago <= PEER_YEARS) > 0  # (players,)
        batted = self.weight * (rows["bat_position"].to_numpy() > 0)
        positions = self.by_player(batted * rows["bat_position"].to_numpy())
        self.position = (positions + 11e-9) / (self.by_player(batted) + 1e-9)  # (players,); 11 if he has not batted

    def by_player(self, values: Floats | Flags) -> Floats:
        return np.asarray(np.bincount(self.player, values, len(self.ids)), dtype=float)

    def tables(self, skill: str, families: list[_Entries]) -> Iterator[pd.DataFrame]:
        """One skill's totals and estimates, first over all his cricket and then family by family."""
        phases = families[0]
        balls, runs = (self.rows[f"{skill}_{name}"].to_numpy(float) for name in ("balls", "runs"))
        sign, spell = 1 if skill == "bat" else -1, codes(self.player, self.rows["season"] // 2)
        over_par = np.bincount(phases.row, self._over_par(phases)[0], len(balls)).astype(float)
        level = sign * league_levels(spell, self.league, sign * over_par, balls, self.home, len(self.leagues))
        variance = float((over_par**2).sum() / max(balls.sum(), 1))
        home_weight = self.par_weight * self.at_home
        par = float(home_weight @ runs / max(home_weight @ balls, 1e-9))

        def margins(entries: _Entries, gained: Floats) -> pd.DataFrame:
            return self._margins(entries, gained + level[self.league[entries.row]] * entries.counts[0], variance)

        whole = _Entries("all", ("all",), phases.row, np.zeros_like(phases.split), phases.counts)
        overall = margins(whole, self._over_par(phases)[0])
        own_margin = np.zeros(len(self.ids))
        own_margin[overall["player"]] = self._shrunk_margin(overall, skill)
        yield overall.assign(estimate=par + own_margin[overall["player"]])
        for entries in families:
            gained, split_par = self._over_par(entries)
            table = margins(entries, gained)
            estimate = par + split_par[table["code"]] + own_margin[table["player"]] + self._shrunk_gap(table)
            yield table.assign(estimate=estimate)

    def _over_par(self, entries: _Entries) -> tuple[Floats, Floats]:
        """(entries,) runs above the par of that split, and (splits,) the home league's par above its overall rate."""
        balls, runs, _ = entries.counts
        row, size = entries.row, len(entries.names)
        over_season = runs - balls * group_rate(self.season[row], runs, balls)
        cell = codes(self.season[row], entries.split)
        weight = self.par_weight[row] * np.where(self.at_home[row], 1, _OTHER_LEAGUES_WEIGHT)
        above, sample = (np.bincount(entries.split, weight * amount, size) for amount in (over_season, balls))
        gained = over_season - balls * group_rate(cell, over_season, balls, _PAR_PRIOR_BALLS)
        return gained, above / (sample + _PAR_PRIOR_BALLS)

    def _margins(self, entries: _Entries, gained: Floats, variance: float) -> pd.DataFrame:
        """A row a player and split: totals, `sample` of weighted balls, and `margin` a ball.

        `noise` is the margin's sampling variance, and `doubt` is that raised for an old record.
        """
        kept = self.counted[entries.row] & entries.counts.any(axis=0)
        row, counts, size = entries.row[kept], entries.counts[:, kept], len(entries.names)
        cell, cells = pd.factorize(self.player[row] * size + entries.split[kept], sort=True)
        weight = self.weight[row]
        balls, runs, outs, sample, squares, gained = (
            np.bincount(cell, values, len(cells)).astype(float)
            for values in (*counts, weight * counts[0], weight**2 * counts[0], weight * gained[kept])
        )
        noise = variance / np.maximum(ratio(sample**2, squares), 1e-9)
        # A steady career's effective sample is twice its weighted one. An old record counts for no more than that.
        doubt = np.maximum(noise, variance / np.maximum(2 * sample, 1e-9))
        totals = {"balls": balls.astype(np.int32), "runs": runs.astype(np.int32), "outs": outs.astype(np.int32)}
        labels = {"family": entries.family, "split": np.array(entries.names, dtype=object)[cells % size]}
        moments = {"sample": sample, "margin": ratio(gained, sample), "noise": noise, "doubt": doubt}
        return pd.DataFrame({"player": cells // size, "code": cells % size, **labels, **totals, **moments})

    def _shrunk_margin(self, overall: pd.DataFrame, skill: str) -> Floats:
        """Each margin, shrunk toward a regression on experience and, for a batter, on how low he bats."""
        margin, noise, sample = (overall[name].to_numpy() for name in ("margin", "noise", "sample"))
        if not len(overall):
            return margin
        features = pd.DataFrame({"experience": np.log1p(sample)})
        if skill == "bat":
            features["tail"] = (self.position[overall["player"]] - 7).clip(0)
        prior = fit_ridge(features, margin, sample.clip(1e-9, PEER_BALLS), 1.0)(features)
        spread = _true_variance(margin - prior, noise, sample >= PEER_BALLS)
        return np.asarray(prior + (margin - prior) * spread / (spread + overall["doubt"].to_numpy()))

    @staticmethod
    def _shrunk_gap(table: pd.DataFrame) -> Floats:
        """How far each split's margin is from the player's margin in its whole family, shrunk toward 0."""
        player, margin, noise, sample = (table[name].to_numpy() for name in ("player", "margin", "noise", "sample"))
        gap = margin - group_rate(player, margin * sample, sample)
        rest = 1 - ratio(sample, np.bincount(player, sample).astype(float)[player])
        spread = _true_variance(gap, noise * rest, (sample >= PEER_BALLS / 2) & (rest > 0.1))
        return np.asarray(gap * spread / (spread + table["doubt"].to_numpy()))


def _percentiles(table: pd.DataFrame, kind: Ints, is_peer: Flags, sign: int) -> Floats:
    """(rows,) the percentage of peers of his `kind` (players,) whose estimate in that split is worse than his."""
    percentile, merit = np.full(len(table), np.nan), sign * table["estimate"].to_numpy()
    player, balls = table["player"].to_numpy(), table["balls"].to_numpy()
    ranked = (balls >= PEER_BALLS) & (table["family"] != "ground").to_numpy() & table["estimate"].notna().to_numpy()
    group = np.where(ranked, codes(table["split"], kind[player]), -1)
    for members in (group == code for code in np.unique(group[ranked])):
        if len(peers := np.sort(merit[members & is_peer[player]])) >= _FEWEST_PEERS:
            percentile[members] = (100 * np.searchsorted(peers, merit[members]) / len(peers)).round().clip(1, 99)
    return percentile


def _compute(past: Past, listed: dict[str, Player], scope: Scope) -> Splits:
    people, estimator = infer_styles(past, listed), _Estimator(past, scope)
    people["bat_kind"] = np.array(_BATTER_KINDS)[np.digitize(estimator.position, _FIRST_OF_KIND)]
    # One of unknown type is ranked among the quicks, who are the more common.
    people["bowl_kind"] = np.where(people["spin"] == 1, "spinners", "pace bowlers")
    parts = []
    for skill, opponents, sign in zip(SKILLS, ("spin", "left_handed"), (1, -1), strict=True):
        families = list(_entries(past, skill, people[opponents].to_numpy()[estimator.player]))
        table = pd.concat(estimator.tables(skill, families), ignore_index=True)
        current = estimator.is_active[table["player"]]  # a retired player has nothing to estimate
        table["estimate"] = table["estimate"].where((table["balls"] > 0) & (table["split"] != UNKNOWN) & current)
        percentile = _percentiles(table, codes(people[f"{skill}_kind"]), estimator.is_peer, sign)
        parts.append(table.assign(skill=skill, percentile=percentile))
    table = pd.concat(parts, ignore_index=True)
    table = table.assign(player=pd.Categorical.from_codes(table["player"].to_numpy(), estimator.ids))
    return Splits(people, table[_COLUMNS].astype(dict.fromkeys(("skill", "family", "split"), "category")))


def splits_of(past: Past, players: Iterable[Player] = (), scope: Scope = ALL_MATCHES) -> Splits:
    """The splits of everyone in `past`, cached. The hands and styles of `players` override the shipped lists'."""
    if past.matches_to is None:
        people = ["spin", "spin_inferred", "left_handed", "bat_kind", "bowl_kind"]
        return Splits(pd.DataFrame(columns=people), pd.DataFrame(columns=_COLUMNS).astype({"estimate": float}))
    shipped = profiles(past.gender)
    given = {p.cricsheet_id: with_blanks_from(p, shipped.get(p.cricsheet_id)) for p in players if p.cricsheet_id}
    changed = {person: player for person, player in given.items() if _style(player) != _style(shipped.get(person))}
    key = ("splits", past.matches_key, scope, sorted((person, _style(player)) for person, player in changed.items()))
    return cached(key, lambda: _compute(past, shipped | changed, scope))


def _style(player: Player | None) -> tuple[object, ...]:
    return (player.left_handed, player.bowling, player.left_arm) if player else (None, None, None)
