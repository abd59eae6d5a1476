"""The best squad that one team's purse buys, the next best, and the cheapest that is strong enough."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from scenarios.studies.squad_tables import margin_table, member_table, plan_table, side_table
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import LAKH_PER_CRORE, crore
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from simulator.squad.brief import read_brief
from simulator.squad.constraints import Situation
from simulator.squad.horizon import season_values
from simulator.squad.market import asking_prices, fill_league
from simulator.squad.optimiser import Plan, balanced_squad, cheapest_squad, next_best_squads
from simulator.squad.season import no_side_notes, runs_per_win
from simulator.squad.season_forecast import SeasonForecast
from simulator.squad.strength import Side, SideStrength

MAX_ALTERNATIVES = 20
_SHOWN = ("name", "position", "place", "impact", "wins", "price_lakh", "overseas", "note", "price_p90_lakh")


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
    """With `wins`, the squad is the cheapest that expects that many a season, and the best is shown beside it.

    Players cost their mean price given a sale, or with `price_level` the price that has that chance of being enough.
    """
    opened = open_auction(auction)
    code = find_team(opened, team)
    _check(opened, wins, alternatives, price_level)
    wishes = read_brief(brief, opened).also(opened, lock, exclude)
    board = open_board(opened, models)
    strength = SideStrength.of(board, wishes, horizon)
    asked = wishes.constraints(opened, code, strength)
    situation = Situation.on_the_eve(opened, code, asking_prices(opened, board.prices, price_level))
    best, constraints = balanced_squad(strength, situation, asked)

    seasons = [replace(strength, impact=values) for values in season_values(board, horizon)]
    league = fill_league(opened, strength, asking_prices(opened, board.prices), board.prices.p_sold, {code: best.squad})
    outlook = SeasonForecast(opened, code, seasons, league)
    plans = {"best": best}
    if wins is None:
        others = next_best_squads(strength, situation, best, alternatives, constraints)
        plans |= {f"next {rank}": plan for rank, plan in enumerate(others, start=1)}
    elif not wins <= (most := outlook.own(best.squad)["wins"].mean()):
        why = "cannot field a side" if pd.isna(most) else f"expects {most:.2f}"
        raise UserError(f"No squad that {code} can afford expects {wins:g} wins. The best {why}.")
    else:
        cheapest = cheapest_squad(strength, situation, outlook.runs_for(wins, best.runs), constraints)
        plans = {"cheapest": cheapest or best, "best": best}

    kind, plan = next(iter(plans.items()))
    side, own, everyone = seasons[0].side(plan.squad), outlook.own(plan.squad), outlook.table(plan.squad)
    # The coach's first choice among those in the side, or failing that in the squad.
    captain = next((one for group in (side.players, plan.squad) for one in wishes.captain if one in group), None)
    sheet = member_table(board, situation, seasons[0], plan, captain)
    fielded = not own["wins"].hasnans
    if not fielded:
        sheet["wins"] = float("nan")
    tables = {
        "squad": sheet,
        "side": side_table(sheet, side),
        "plans": plan_table(plans, outlook, strength),
        "seasons": own,
        "league": everyone[everyone["season"] == opened.season].sort_values("wins", ascending=False, ignore_index=True),
        "margins": margin_table(best, opened, fielded),
    }
    views = {"squad": TableView("The squad, likely side first", _SHOWN)}
    if horizon > 1:
        views["seasons"] = TableView("Season by season")
    if len(plans) > 1:
        views["plans"] = TableView("Other ways to spend it", ("plan", "wins", "cost_lakh", "without", "instead"))
    return Findings(
        title=f"The {kind} squad for {code} in the {opened.name} auction",
        answer=_answer(situation, code, plan, side, own),
        tables=tables,
        views=views,
        charts=[Chart("side", "The likely side", "side", "name", "impact", series="position")],
        notes=[*_notes(sheet, best, opened, price_level), *board_notes(board)],
        provenance={**board_provenance(board), "team": code, "horizon": horizon},
    )


def _check(auction: Auction, wins: float | None, alternatives: int, price_level: float | None) -> None:
    if wins is not None and not 0 <= wins <= auction.rules.season_matches:
        raise UserError(f"Wins lie between 0 and {auction.rules.season_matches}, not at {wins:g}.")
    if not 0 <= alternatives <= MAX_ALTERNATIVES:
        raise UserError(f"Ask for between 0 and {MAX_ALTERNATIVES} alternatives, not {alternatives}.")
    if price_level is not None and not 0 < price_level < 1:
        raise UserError(f"The price level is a chance between 0 and 1, such as 0.75, not {price_level:g}.")


def _answer(situation: Situation, code: str, plan: Plan, side: Side, own: pd.DataFrame) -> list[str]:
    auction, first = situation.auction, own.iloc[0]
    abroad = sum(auction.players[player].overseas for player in plan.squad)
    fielded = pd.notna(first["wins"])
    expected = (
        f"{code} would expect {first['wins']:.1f} wins of {auction.rules.season_matches} in {auction.season}, from an "
        f"impact of {first['runs']:.0f} runs: play-offs {first['p_playoffs']:.0%}, title {first['p_title']:.0%}."
    )
    lines = [
        *([expected] if fielded else no_side_notes([code])),
        f"It buys {len(plan.buys)} for {crore(plan.cost_lakh)} of {crore(situation.purse_lakh)}, which makes a squad "
        f"of {len(plan.squad)} with {abroad} overseas.",
    ]
    if fielded and len(own) > 1:
        lines.append(
            f"It is chosen for {len(own)} seasons, and expects {own['wins'].mean():.1f} wins a season in them."
        )
    if side.holes:
        lines.append(f"The side still has holes: {', '.join(side.holes)}.")
    if plan.eased:
        lines.append(f"The list and the purse cannot supply {'; '.join(plan.eased)}.")
    if plan.spend_shortfall_lakh:
        lines.append(f"It falls {crore(plan.spend_shortfall_lakh)} short of the minimum spend.")
    return lines


def _notes(sheet: pd.DataFrame, best: Plan, auction: Auction, price_level: float | None) -> list[str]:
    price = (
        "his mean price if sold" if price_level is None else f"the price that is enough in {price_level:.0%} of sales"
    )
    notes = [
        f"This is a ceiling: it wins every target, each at {price}, while rivals fill their squads by the market's "
        "view. `warroom simulate` plays the bidding out.",
    ]
    if sheet["wins"].notna().any():
        added = best.margins.lakh * 10 * LAKH_PER_CRORE / runs_per_win(auction)
        notes.append("A player's wins are what this squad would lose without him.")
        notes.append(f"Ten crore more would add about {added:.2f} wins.")
    if unseen := ", ".join(sheet.loc[sheet["note"].str.contains("needs scouting"), "name"]):
        notes.append(f"Scout before bidding, since the record says too little: {unseen}.")
    benched = sheet[sheet["place"] != "side"]
    for name in benched.loc[benched["note"].str.contains("captain"), "name"]:
        notes.append(f"The captain, {name}, is not in the strongest side on his rating.")
    if auction.rules.mega and (kept := ", ".join(benched.loc[benched["held"], "name"])):
        notes.append(f"Retained, but out of the side on the ratings: {kept}. `plays` in a --brief overrules them.")
    return notes
