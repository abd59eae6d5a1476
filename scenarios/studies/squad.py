"""The best squad that one team's purse buys, the next best, and the cheapest that is strong enough."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.lineups import lineup_report
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import LAKH_PER_CRORE, crore
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from simulator.squad.brief import read_brief
from simulator.squad.constraints import Situation
from simulator.squad.horizon import season_values
from simulator.squad.lineup import pick_lineup, side_of
from simulator.squad.market import asking_prices, fill_league
from simulator.squad.optimiser import Plan, balanced_squad, cheapest_squad, next_best_squads
from simulator.squad.season import no_side_notes, runs_per_win
from simulator.squad.season_forecast import SeasonForecast
from simulator.squad.strength import Side, SideStrength
from simulator.valuation.board import Board
from simulator.valuation.impact.facts import season_limit

MAX_ALTERNATIVES = 20
_SHOWN = ("name", "position", "place", "impact", "wins", "price_lakh", "overseas", "note", "expected_lakh")


def squad(
    auction: str | Path | Auction,
    *,
    team: str,
    lock: Sequence[str] = (),
    exclude: Sequence[str] = (),
    brief: str | Path | None = None,
    horizon: int = 1,
    wins: float | None = None,
    alternatives: int = 2,
    price_level: float | None = None,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """The strongest squad that the team can afford at forecast prices, by mixed-integer programming.

    With `wins`, it is the cheapest that expects that many a season, and the best is shown beside it. Players cost their
    mean price given a sale, or with `price_level` the price that has that chance of being enough.
    """
    opened = open_auction(auction)
    code = find_team(opened, team)
    _check(opened, wins, alternatives, price_level)
    team_brief = read_brief(brief, opened).also(opened, lock, exclude)
    board = open_board(opened, models, classified=False)
    strength = SideStrength.of(board, team_brief, horizon)
    asked = team_brief.constraints(opened, code, strength)
    situation = Situation.on_the_eve(opened, code, asking_prices(opened, board.prices, price_level))
    best, constraints = balanced_squad(strength, situation, asked)

    seasons = [replace(strength, impact=values) for values in season_values(board, horizon)]
    league = fill_league(opened, strength, asking_prices(opened, board.prices), board.prices.p_sold, {code: best.squad})
    forecast = SeasonForecast(opened, code, seasons, league)
    plans = {"best": best}
    if wins is None:
        others = next_best_squads(strength, situation, best, alternatives, constraints)
        plans |= {f"next {rank}": plan for rank, plan in enumerate(others, start=1)}
    elif not wins <= (most := forecast.own(best.squad)["wins"].mean()):
        why = "cannot field a side" if pd.isna(most) else f"expects {most:.2f}"
        raise UserError(f"No squad that {code} can afford expects {wins:g} wins. The best {why}.")
    else:
        cheapest = cheapest_squad(strength, situation, forecast.runs_for(wins, best.runs), constraints)
        plans = {"cheapest": cheapest or best, "best": best}

    kind, plan = next(iter(plans.items()))
    own, everyone = forecast.own(plan.squad), forecast.table(plan.squad)
    lineup = pick_lineup(board, plan.squad, team_brief)
    side, shown = side_of(lineup, seasons[0], plan.squad), lineup_report(board, lineup)
    members = _member_table(board, situation, seasons[0], plan, side, lineup.captain)
    fielded = not own["wins"].hasnans
    if not fielded:
        members["wins"] = float("nan")
    tables = {
        "squad": members,
        "lineup": shown.table,
        "side": _side_table(members, side),
        "plans": _plan_table(plans, forecast, strength),
        "seasons": own,
        "league": everyone[everyone["season"] == opened.season].sort_values("wins", ascending=False, ignore_index=True),
        "margins": _margin_table(best, opened, fielded),
    }
    views = {"lineup": shown.view, "squad": TableView("The squad, likely side first", _SHOWN)}
    if horizon > 1:
        views["seasons"] = TableView("Season by season")
    if len(plans) > 1:
        views["plans"] = TableView("Other ways to spend it", ("plan", "wins", "cost_lakh", "without", "instead"))
    return Findings(
        title=f"The {kind} squad for {code} in the {opened.name} auction",
        answer=_answer(situation, code, plan, shown.sentences, own),
        tables=tables,
        views=views,
        charts=[Chart("side", "The likely side", "side", "name", "impact", series="position")],
        wins_of=f"the squad that {code} would have if they won every target at the price shown, against rivals who "
        "fill their squads by the market's view",
        notes=[
            *_notes(members, best, opened, price_level),
            *_selection_notes(opened, side, seasons[0].side(plan.squad)),
            *board_notes(board),
        ],
        provenance=board_provenance(board, team=code, horizon=horizon),
    )


def _check(auction: Auction, wins: float | None, alternatives: int, price_level: float | None) -> None:
    if wins is not None and not 0 <= wins <= auction.rules.season_matches:
        raise UserError(f"Wins lie between 0 and {auction.rules.season_matches}, not at {wins:g}.")
    if not 0 <= alternatives <= MAX_ALTERNATIVES:
        raise UserError(f"Ask for between 0 and {MAX_ALTERNATIVES} alternatives, not {alternatives}.")
    if price_level is not None and not 0 < price_level < 1:
        raise UserError(f"The price level is a chance between 0 and 1, such as 0.75, not {price_level:g}.")


def _answer(situation: Situation, code: str, plan: Plan, on_lineup: list[str], own: pd.DataFrame) -> list[str]:
    auction, first = situation.auction, own.iloc[0]
    overseas = sum(auction.players[player].overseas for player in plan.squad)
    fielded = pd.notna(first["wins"])
    expected = (
        f"{code} would expect {first['wins']:.1f} wins of {auction.rules.season_matches} in {auction.season}, from an "
        f"impact of {first['runs']:.0f} runs."
    )
    lines = [
        *([expected] if fielded else no_side_notes([code])),
        f"It buys {len(plan.buys)} for {crore(plan.cost_lakh)} of {crore(situation.purse_lakh)}, which makes a squad "
        f"of {len(plan.squad)} with {overseas} overseas.",
    ]
    if fielded and len(own) > 1:
        lines.append(
            f"It is chosen for {len(own)} seasons, and expects {own['wins'].mean():.1f} wins a season in them."
        )
    lines += on_lineup
    if plan.eased:
        lines.append(f"The list and the purse cannot supply {'; '.join(plan.eased)}.")
    if plan.spend_shortfall_lakh:
        lines.append(f"It falls {crore(plan.spend_shortfall_lakh)} short of the minimum spend.")
    return lines


def _notes(members: pd.DataFrame, best: Plan, auction: Auction, price_level: float | None) -> list[str]:
    price = (
        "his mean price if sold" if price_level is None else f"the price that is enough in {price_level:.0%} of sales"
    )
    notes = [
        f"There is no bidding here: the team gets every target, each at {price}, while rivals fill their squads by "
        "the market's view. `warroom plan` prepares for the bidding.",
    ]
    if members["wins"].notna().any():
        # About a tenth of the season's limit: ten crore in the IPL.
        more = 10 ** round(np.log10(season_limit(auction) / 10))
        added = best.margins.lakh * more / runs_per_win(auction)
        notes.append("A player's wins are what this squad would lose without him.")
        notes.append(f"{crore(more)} more would add about {added:z.2f} wins.")
    if unseen := ", ".join(members.loc[members["note"].str.contains("needs scouting"), "name"]):
        notes.append(f"Scout before bidding, since the record says too little: {unseen}.")
    benched = members[members["place"] != "side"]
    if auction.rules.mega and (kept := ", ".join(benched.loc[benched["held"], "name"])):
        notes.append(f"Retained, but out of the line-up: {kept}. `plays` in a --brief puts a player in it.")
    return notes


def _selection_notes(auction: Auction, fielded: Side, strongest: Side) -> list[str]:
    """Where the line-up differs from the side on which the wins are counted."""
    enters, leaves = (
        ", ".join(auction.players[player].name for player in one.players if player not in other.players)
        for one, other in ((strongest, fielded), (fielded, strongest))
    )
    note = (
        "The line-up goes by fees, recent selection and the brief as well as by ratings. Wins are counted on the "
        f"ratings alone, which would play {enters} ahead of {leaves}."
    )
    return [note] if enters and leaves else []


def _member_table(
    board: Board, situation: Situation, strength: SideStrength, plan: Plan, side: Side, captain: int | None
) -> pd.DataFrame:
    """A row a player. His `wins` are what the squad would lose with a replacement in his place."""
    auction = board.auction
    parts = dict.fromkeys(side.players, "side") | dict.fromkeys(side.cover, "cover")
    parts |= {player: "reserve" for player in plan.squad if player not in parts}
    members = np.array(list(parts), dtype=np.int64)
    everyone = [auction.players[player] for player in members]
    without = np.where(np.eye(len(members), dtype=np.bool_), -1, members)
    bought = pd.DataFrame(
        {
            "list_no": [lot.list_no for lot in auction.lots],
            "price_lakh": situation.lakh,
            "expected_lakh": board.prices.forecast_lakh,
            "price_p90_lakh": board.prices.at(0.9).round(),
        },
        dtype="Int64",
    ).reindex(members)
    held = members >= len(auction.lots)
    marks = {"held": held, "captain": members == captain, "needs scouting": board.needs_scouting[members] & ~held}
    notes = [", ".join(mark for mark, who in marks.items() if who[row]) for row in range(len(members))]
    return pd.DataFrame(
        {
            "name": pd.Series([player.name for player in everyone], dtype=str),
            "position": [str(position) for position in board.players["position"].iloc[members]],
            "place": list(parts.values()),
            "impact": board.column("impact")[members],
            "wins": (strength.runs(members[None]) - strength.runs(without)) / runs_per_win(auction),
            "price_lakh": bought["price_lakh"].fillna(0).to_numpy(dtype=np.int64),
            "overseas": strength.overseas[members],
            "note": pd.Series(notes, dtype=str),
            "expected_lakh": bought["expected_lakh"].array,
            "price_p90_lakh": bought["price_p90_lakh"].array,
            "held": held,
            "role": [player.role.value for player in everyone],
            "list_no": bought["list_no"].array,
            "cricsheet_id": [player.cricsheet_id for player in everyone],
        }
    )


def _side_table(members: pd.DataFrame, side: Side) -> pd.DataFrame:
    holes = [
        {"name": "(a replacement)", "position": str(hole), "impact": 0.0, "overseas": False} for hole in side.holes
    ]
    playing = members.loc[members["place"] == "side", ["name", "position", "impact", "overseas"]]
    return pd.DataFrame([*playing.to_dict("records"), *holes])


def _plan_table(plans: dict[str, Plan], forecast: SeasonForecast, strength: SideStrength) -> pd.DataFrame:
    """Each plan's first season, and how its buys differ from the first plan's."""

    def names(players: set[int]) -> list[str]:
        return [forecast.auction.players[n].name for n in sorted(players, key=lambda n: (-strength.values[n], n))]

    first = set(next(iter(plans.values())).buys)
    return pd.DataFrame(
        {
            "plan": name,
            **forecast.own(plan.squad).drop(columns="season").iloc[0],
            "cost_lakh": plan.cost_lakh,
            "without": names(first - set(plan.buys)),
            "instead": names(set(plan.buys) - first),
        }
        for name, plan in plans.items()
    )


def _margin_table(best: Plan, auction: Auction, fielded: bool) -> pd.DataFrame:
    """Shadow prices: what one more crore, slot or overseas slot would add. No wins unless a side is `fielded`."""
    runs = np.array([best.margins.lakh * LAKH_PER_CRORE, best.margins.place, best.margins.overseas_place])
    more = [auction.money.hundred, "squad place", "overseas place"]
    return pd.DataFrame({"one_more": more, "runs": runs, "wins": runs / runs_per_win(auction) if fielded else np.nan})
