"""Scores the ratings made before an auction against the season that followed."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from scenarios.history.buys import real_squads
from scenarios.history.hindsight import after_season, hindsight_runs, league_matches
from simulator.league.auction import Auction
from simulator.league.results import Results
from simulator.league.retention import squads_after
from simulator.records.past import before
from simulator.squad.season import wins
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board
from simulator.valuation.impact.runs import totals_in_season
from simulator.valuation.lift import lift_with
from simulator.valuation.weights import grade_points

# With fewer balls faced and bowled than this, a season's runs a ball are mostly noise.
ENOUGH_BALLS = 120
# The share of his side's matches that shows what a player gives when picked throughout.
_REGULAR_SHARE = 0.7
_Z_95 = 1.96
# The impact under which a player adds next to nothing to a real squad.
_USEFUL_IMPACT = 20


def _season(auction: Auction, season: int) -> pd.DataFrame:
    """`totals_in_season` for each of `auction.players`, with his `rate` a ball."""
    found = totals_in_season(before(date(season + 1, 1, 1), auction.rules.gender), season, auction.cricsheet_ids)
    return found.assign(rate=found["above"] / found["balls"].clip(lower=1))


def seasons_between(auction: Auction, results: Results, later_season: int) -> list[Auction]:
    """For each season after the auction's and before `later_season`, an eve on which its squads are held unchanged."""
    squads, rules = tuple(squads_after(auction, results)), replace(auction.rules, mega=False)
    return [
        Auction(f"{auction.name} squads", date(season - 1, 12, 15), season, rules, auction.teams, (), squads)
        for season in range(auction.season + 1, later_season)
    ]


def squad_outcomes(board: Board, results: Results) -> pd.DataFrame:
    """Returns a row for each player held or bought, by his index: his board columns, his price and his season.

    `lift` is his half of the log lifts that he shares with the rest of his team's likely side.
    """
    auction, strength = board.auction, SideStrength.of(board)
    size = len(auction.players)
    last = _season(auction, auction.season - 1)
    price, team, lift = np.zeros(size), np.full(size, -1), np.zeros(size)
    price[len(auction.lots) :] = auction.fees
    price[[auction.index_of[sale.player] for sale in results.sales]] = [sale.price_lakh for sale in results.sales]
    for seat, squad in enumerate(real_squads(auction, results)):
        side = list(strength.side(squad).players)
        team[squad[squad >= 0]] = seat
        lift[side] = lift_with(board.pairs, side, size)[side] / 2
    outcomes = pd.concat([board.players, _season(auction, auction.season)], axis=1).assign(
        squad=[f"{auction.name} {seat}" for seat in team],
        price_lakh=price,
        last_value=last["value"],
        last_rate=last["rate"],
        lift=lift,
        grade_points=grade_points(board),
        cheap_home=(price <= auction.lowest_base) & np.array([not player.overseas for player in auction.players]),
    )
    return outcomes[team >= 0]


def rank_scores(outcomes: pd.DataFrame, value: pd.Series, quality: pd.Series) -> dict[str, float]:
    """Rank correlations of a forecast of `value` with everyone's, and of `quality` with that of those who played."""
    played = outcomes[outcomes["balls"] >= ENOUGH_BALLS]
    return {
        "value_correlation": value[outcomes.index].rank().corr(outcomes["value"].rank()),
        "quality_correlation": quality[played.index].rank().corr(played["rate"].rank()),
        "players": len(outcomes),
        "played_enough": len(played),
    }


def calibration(outcomes: pd.DataFrame) -> dict[str, float]:
    """Slopes of realised on forecast runs, and how often the 80% intervals held."""
    played, regular = outcomes[outcomes["share"] > 0], outcomes[outcomes["share"] >= _REGULAR_SHARE]
    # What he gave in the matches that he played, over those that he was expected to be available for.
    picked = played["value"] / played["share"] * played["availability"]
    cheap = outcomes[outcomes["cheap_home"]]

    def held(name: str, rows: pd.DataFrame, realised: pd.Series) -> float:
        return float(realised[rows.index].between(rows[f"{name}_low"], rows[f"{name}_high"]).mean())

    return {
        "impact_slope": np.polyfit(played["impact"], picked, 1, w=played["share"] ** 0.5)[0],
        "expected_runs_slope": np.polyfit(outcomes["expected_runs"], outcomes["value"], 1)[0],
        "quality_inside_share": held("quality", regular, outcomes["rate"]),
        "impact_inside_share": held("impact", regular, picked),
        "expected_runs_inside_share": held("expected_runs", outcomes, outcomes["value"]),
        "base_price_runs": cheap["value"].mean(),
    }


def addition_outcomes(board: Board, results: Results) -> pd.DataFrame:
    """Returns the mean runs that each useful player, sold or not, adds to a real squad, forecast and in hindsight.

    Each is also classified in five ways, since a bidder would buy too many of any kind that is overrated.
    """
    auction, squads = board.auction, real_squads(board.auction, results)
    indices = np.flatnonzero(board.column("impact") > _USEFUL_IMPACT)
    added = np.repeat(indices, len(squads))[:, None]
    rest = np.tile(squads, (len(indices), 1))
    rest[rest == added] = -1
    both = np.sort(np.vstack([np.hstack([rest, last]) for last in (added, np.full_like(added, -1))]))[:, ::-1]
    runs = np.array([SideStrength.of(board).runs(both), hindsight_runs(board, both)])
    with_player, without = runs.reshape(2, 2, len(indices), len(squads)).mean(axis=3).swapaxes(0, 1)
    forecast, actual = with_player - without

    players, listed = [auction.players[index] for index in indices], indices < len(auction.lots)
    age = np.array([player.age(auction.date) for player in players], dtype=float)
    base = pd.Series(auction.base_prices).reindex(indices).to_numpy()
    p_sold = pd.Series(board.prices.p_sold).reindex(indices)
    origin = pd.Series(["overseas" if player.overseas else "home" for player in players])
    kinds = {
        "position": board.players["position"].iloc[indices].map(str).to_numpy(),
        "origin": origin + np.where(listed, ", listed", ", held"),
        "age": pd.cut(age, [0, 25, 32, np.inf], labels=["to 25", "25 to 32", "over 32"]),
        "base price": pd.cut(base, [0, 100, np.inf], labels=["to 1 crore", "over 1 crore"]),
        "chance of a sale": pd.cut(p_sold.to_numpy(), [0, 0.6, 0.85, 1], labels=["to 60%", "60% to 85%", "over 85%"]),
    }
    return pd.DataFrame({"forecast_runs": forecast, "hindsight_runs": actual, **kinds})


def kind_scores(additions: pd.DataFrame) -> pd.DataFrame:
    """For each kind in `addition_outcomes`, the runs given in hindsight for each one forecast, with a 95% interval."""
    runs = ["forecast_runs", "hindsight_runs"]
    rows = additions.drop(columns="season").melt(runs, var_name="by", value_name="kind")
    groups = rows.assign(miss=rows["hindsight_runs"] - rows["forecast_runs"]).groupby(["by", "kind"], observed=True)
    means = groups[runs].mean()
    ratio, margin = (x / means["forecast_runs"] for x in (means["hindsight_runs"], _Z_95 * groups["miss"].sem()))
    return means.assign(
        ratio=ratio, ratio_low=ratio - margin, ratio_high=ratio + margin, players=groups.size()
    ).reset_index()


def added_worth(outcomes: pd.DataFrame) -> pd.DataFrame:
    """Regresses value on lift, grade and `expected_runs`, with 95% intervals from errors clustered by squad.

    The `weight` to bid on is the estimate where the whole interval is above 0, and otherwise 0.
    """
    names = ["lift", "grade_points"]
    x = outcomes[[*names, "expected_runs"]].assign(constant=1.0).to_numpy(float)
    inverse = np.linalg.pinv(x.T @ x)
    slopes = inverse @ x.T @ outcomes["value"].to_numpy()
    influence = pd.DataFrame(x * (outcomes["value"].to_numpy() - x @ slopes)[:, None] @ inverse)
    margin = _Z_95 * np.sqrt((influence.groupby(outcomes["squad"].to_numpy()).sum() ** 2).sum().to_numpy())
    table = pd.DataFrame({"runs": slopes, "runs_low": slopes - margin, "runs_high": slopes + margin})[: len(names)]
    return table.assign(weight=table["runs"].where(table["runs_low"] > 0, 0.0)).set_axis(names).reset_index(names="aid")


def team_outcomes(board: Board, results: Results) -> pd.DataFrame:
    """A row for each team that the record knows: its wins by forecast, in hindsight, and in the league stage."""
    auction, squads = board.auction, real_squads(board.auction, results)
    rows = league_matches(auction, after_season(auction))
    won = rows.groupby(["team", "match_id"])["won"].first().groupby("team").mean() * auction.rules.season_matches
    forecast, actual = wins(np.array([SideStrength.of(board).runs(squads), hindsight_runs(board, squads)]), auction)
    teams = {"auction": auction.name, "team": auction.codes, "forecast_wins": forecast, "hindsight_wins": actual}
    return pd.DataFrame(teams).assign(real_wins=won.reindex(auction.codes).to_numpy()).dropna()


def strength_scores(teams: pd.DataFrame) -> dict[str, float]:
    """Correlations with real wins. Every league's wins have the same mean, so seasons can be pooled."""
    return {
        "teams": len(teams),
        **{f"{kind}_correlation": teams[f"{kind}_wins"].corr(teams["real_wins"]) for kind in ("hindsight", "forecast")},
    }
