"""The `plan` study: one team's targets, walk-away prices and budgets. `planning/walk_away.py` finds the prices."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import isnan
from pathlib import Path

import pandas as pd

from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.lineups import lineup_report
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from scenarios.studies.planning import squads, tables
from scenarios.studies.planning.advice import LIVE_EFFORT, Adviser
from scenarios.studies.planning.locks import lock_table
from scenarios.studies.planning.outlook import outlook_of
from scenarios.studies.planning.reasons import reason, within_reach
from scenarios.studies.planning.room_forecast import forecast_room
from scenarios.studies.planning.sheet import plan_sheet, sheet_strategy, sheet_table
from scenarios.studies.planning.targets import dearest, settle_prices, shortlist
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.results import Progress
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from simulator.records.next_auction.drawn_releases import with_releases_drawn
from simulator.records.roster import Roster
from simulator.squad.brief import read_brief
from simulator.squad.lineup import pick_lineup, side_of
from simulator.squad.season import no_side_notes
from strategies.catalogue import ADVICE_FIELD, label, strategy_from
from strategies.market import Market
from strategies.strategy import Briefing, Strategy

PLAN_EFFORT, PLAYED = LIVE_EFFORT, 40
_MAIN_TARGETS = 4
_PRICES = ("expected_lakh", "to_win_lakh", "walk_away_lakh", "walk_away_low_lakh", "walk_away_high_lakh")
_DEAREST = ["list_no", "name", "place", "expected_lakh", "to_win_lakh", "walk_away_lakh", "p_win"]
_HOW_TO_READ = (
    "Forecast is his median price if he sells. To win is the bid that beats the keenest rival half the time. At the "
    "walk-away price, buying him and losing him leave us equally well off, so the gain is whatever we pay under it. "
    "Win chance is at that price. Ranges hold eight times in ten; a walk-away price's is mostly error in his rating."
)
_VIEWS = {
    "places": TableView(
        "Holes and budgets",
        ("place", "holes", "budget_lakh", "budget_low_lakh", "budget_high_lakh", "in_the_side_now"),
    ),
    "targets": TableView("Targets, in order for each place", ("place", "name", *_PRICES, "p_win", "rivals", "set")),
    "measures": TableView("MVP for this squad's needs, grade, and lift with it"),
    "reasons": TableView("Why, and whom to turn to if he is lost", page_only=True),
    "dearest": TableView("The dearest on the list", ("name", "expected_lakh", "walk_away_lakh", "why")),
    "locks": TableView("What each lock costs as his price climbs, against a plan that may let him go"),
    "together": TableView(
        "Leading targets that fit the purse together, even at their walk-away prices", page_only=True
    ),
    "squads": TableView(
        "Ways to spend the purse, if everyone goes for the bid that should win him",
        ("squad", "wins", "cost_lakh", "starters_bought"),
    ),
    "nominations": TableView(
        "Whom to nominate", ("list_no", "name", "place", "base_price_lakh", "wins_added"), page_only=True
    ),
    "needs_scouting": TableView("Needs scouting: wanted by the room, with too little record to price", page_only=True),
}


def plan(
    auction: str | Path | Auction,
    *,
    team: str,
    lock: Sequence[str] = (),
    exclude: Sequence[str] = (),
    targets: Sequence[str] = (),
    brief: str | Path | None = None,
    horizon: int = 1,
    field: str | Strategy = ADVICE_FIELD,
    play: int = PLAYED,
    measures: bool = False,
    progress: Progress | None = None,
    effort: Effort = PLAN_EFFORT,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """The plan for `team`, against rivals who bid as `field`.

    `targets` are priced besides those that the plan picks, and at most `play` prices are played out. `measures` adds
    MVP, grade and lift.
    """
    opened, rivals = open_auction(auction), strategy_from(field)
    code = find_team(opened, team)
    opened = opened if progress else with_releases_drawn(opened, code)
    team_brief = read_brief(brief, opened).also(opened, lock, exclude)
    asked = [*map(Roster(opened).find, targets)]
    for player in asked:
        if held := opened.held_at(player):
            raise UserError(f"{held.player.name} is held by {held.team}, so cannot be a target.")
    if play < 0:
        raise UserError(f"The number of targets to play out must be 0 or more, not {play}.")
    briefing = Briefing(open_board(opened, models), progress or Progress(), {code: team_brief}, horizon)
    adviser = Adviser(briefing, code, rivals, replace(effort, report=None))
    return plan_from(adviser, effort=effort, asked=asked, play=play, measures=measures)


def plan_from(
    adviser: Adviser,
    *,
    effort: Effort = PLAN_EFFORT,
    asked: Sequence[int] = (),
    play: int = PLAYED,
    measures: bool = False,
) -> Findings:
    """The plan from wherever the adviser's auction has got to. `asked` are lots to price in any case."""
    seat, board = adviser.seat, adviser.seat.briefing.board
    _ = adviser.best  # first, since it is what refuses a brief that cannot be met
    wanted, stars = shortlist(adviser, asked), dearest(adviser)
    # The solver and the kernels release the GIL, so this work can be done during the play-outs.
    with ThreadPoolExecutor(1) as executor:
        solving = executor.submit(squads.whole_squads, adviser)
        usual = executor.submit(forecast_room, replace(seat, bidder=Market()), adviser.effort, with_limits=False)
        priced = settle_prices(adviser, list(dict.fromkeys([*wanted, *stars])), play, effort)
        plans = solving.result()
    prices = tables.price_list(adviser, priced)
    if measures:
        prices = prices.join(tables.published_measures(seat))
    wanted = [lot for lot in wanted if lot in (*asked, *seat.brief.lock) or within_reach(adviser, lot, priced[lot])]
    lines = plan_sheet(adviser, prices, wanted, [lot for lot in stars if seat.most[lot]])
    reasons = {lot: reason(adviser, lot, priced.get(lot) or adviser.quick(lot)) for lot in (*wanted, *stars, *lines)}
    targets = tables.target_table(adviser, wanted, prices, reasons)
    lots = targets.index.tolist()
    # Budgets, the likely side and the outlook come from playing the sheet itself.
    by_sheet = replace(seat, bidder=sheet_strategy(adviser, lines)) if lines else seat
    room = forecast_room(by_sheet, adviser.effort, with_limits=False)
    squad, starts = squads.likely_squad(room, [lot for lot, line in lines.items() if line.limit_lakh or line.then_lakh])
    paid = squads.usual_prices(room, squad)
    paid_so_far = {
        lot: lakh
        for lot, lakh in zip(seat.squad.tolist(), seat.state.paid[0, seat.index].tolist(), strict=False)
        if lakh
    }
    lineup = pick_lineup(board, squad.tolist(), seat.brief, paid | paid_so_far)
    likely = lineup_report(board, lineup, "The likely line-up")
    outlook = outlook_of(room, usual.result(), adviser.effort.seed)
    found = {
        "places": tables.place_table(room),
        "targets": targets,
        "reasons": targets[["name", "why", "if_lost"]],
        "dearest": prices.loc[stars, _DEAREST].assign(why=[reasons[lot] for lot in stars]),
        "locks": lock_table(adviser, effort),
        "together": squads.together_table(adviser, targets),
        "squads": squads.squad_table(adviser, plans),
        "nominations": tables.nomination_table(adviser, prices),
        "needs_scouting": tables.scouting_table(adviser, prices),
        "fallbacks": tables.fallback_table(adviser, lots, prices),
        "rivals": tables.rival_table(adviser, lots),
        "side": squads.likely_side(seat, side_of(lineup, seat.strength, squad.tolist()), paid, starts),
        "lineup": likely.table,
        "squad_members": squads.member_table(adviser, plans),
        "prices": prices[seat.for_sale].sort_values("expected_lakh", ascending=False, kind="stable"),
        "bid_sheet": sheet_table(adviser, lines, reasons),
        "outlook": pd.DataFrame([{"team": seat.team, **outlook}]),
    }
    if not adviser.room.fields_a_side:  # the figures still rank the players, but are not wins that anyone can expect
        for name, column in (("targets", "wins_added"), ("nominations", "wins_added"), ("fallbacks", "wins_lost")):
            found[name] = found[name].assign(**{column: float("nan")})
    if shortage := _shortage_notes(seat):  # JSON holds only tables
        found["notes"] = pd.DataFrame({"note": shortage})
    if measures:
        found["measures"] = targets[["name", "mvp", "grade", "lift", "impact", "walk_away_lakh"]]
    views = _VIEWS | {"lineup": likely.view}
    sales = len(seat.briefing.progress.sales)
    after = f", after {sales} sales" if sales else ""
    return Findings(
        title=f"The plan for {seat.team} in the {seat.auction.name} auction{after}",
        answer=[*_answer(adviser, targets, outlook), *likely.sentences],
        tables={name: table.reset_index(drop=True) for name, table in found.items()},
        views={name: view for name, view in views.items() if len(found.get(name, ())) or name == "targets"},
        charts=[
            Chart("side", "The likely side, and what we usually pay", "side", "name", "price_lakh", series="place"),
            Chart("ranges", "Each target's forecast price, and our walk-away price", "targets", "name",
                  "expected_lakh", "expected_low_lakh", "expected_high_lakh", actual="walk_away_lakh"),
            Chart("ranges", "Budget by place", "places", "place", "budget_lakh", "budget_low_lakh", "budget_high_lakh"),
        ],
        wins_of=f"the squad that {seat.team} end with by following this plan, against the squads that simulated "
        "rivals buy in the same auction, averaged over the runs",
        notes=[*shortage, _HOW_TO_READ, *board_notes(board)],
        provenance=board_provenance(
            board, effort, team=seat.team, field=label(seat.field), horizon=seat.briefing.horizon
        ),
    )  # fmt: skip


def _resources_line(seat: TeamContext) -> str:
    rules, cards = seat.auction.rules, int(seat.state.cards[0, seat.index])
    slots, overseas = rules.squad_max - len(seat.squad), rules.overseas_max - seat.state.overseas[0, seat.index]
    resources = (
        f"{seat.team} have {crore(seat.purse_lakh)} and {slots} open places, {min(overseas, slots)} for overseas"
    )
    resources += f", with {cards} right-to-match card{'s' if cards > 1 else ''}" if cards else ""
    holes = [f"{position} ({count})" if count > 1 else position for position, count in Counter(seat.side.holes).items()]
    return f"{resources}. Holes in the side: {', '.join(holes) or 'none'}."


def _headline(seat: TeamContext, outlook: Mapping[str, float]) -> list[str]:
    """The gain over a usual bidder, then what the plan spends and the wins that it expects."""
    spent, left = crore(outlook["spent_lakh"]), seat.purse_lakh - outlook["spent_lakh"]
    return [
        f"This plan gains {outlook['wins_gain']:+z.2f} wins a season on a usual bidder in the same seat "
        f"({outlook['wins_gain_low']:+z.2f} to {outlook['wins_gain_high']:+z.2f}, as the auction falls and the ratings "
        "turn out).",
        f"It usually spends {spent} and leaves {crore(left)}, where that bidder spends "
        f"{crore(outlook['usual_spent_lakh'])}. It pays up to {crore(seat.lakh_per_win)} for a win, which the "
        f"brief can change. Its squad expects {outlook['wins']:.1f} wins of {seat.auction.rules.season_matches} "
        "against the squads that the rivals buy.",
    ]


def _answer(adviser: Adviser, targets: pd.DataFrame, outlook: Mapping[str, float]) -> list[str]:
    seat = adviser.seat
    headline = no_side_notes([seat.team]) if isnan(outlook["wins"]) else _headline(seat, outlook)
    lines = [*headline, _resources_line(seat)]
    priced = targets[targets["walk_away_lakh"].fillna(0) > 0]
    first = priced.loc[(priced["wins_added"] * priced["p_win"]).nlargest(_MAIN_TARGETS).index]
    if len(first):
        lines.append("The main targets:")
    for name, expected, limit, others in first[["name", "expected_lakh", "walk_away_lakh", "fallbacks"]].itertuples(
        index=False
    ):
        instead = f" If lost, {others[0]}." if others else ""
        lines.append(f"  {name}: forecast {crore(expected)}; go up to {crore(limit)}.{instead}")
    regulars = [f"{seat.auction.players[player].name} plays" for player in seat.brief.plays]
    if asked := [*regulars, *(rule.name for rule in seat.constraints)]:
        lines.append(f"The brief: {'; '.join(asked)}.")
    rules = seat.auction.rules
    may_keep = (1 - rules.min_spend_share) * (rules.purse_limit_lakh or seat.auction.teams[seat.index].purse_lakh)
    if (short := seat.purse_lakh - outlook["spent_lakh"] - may_keep) > 0:
        lines.append(
            f"That is about {crore(short)} under the league's minimum spend. A higher price for a win spends more."
        )
    if priced["walk_away_lakh"].sum() > seat.purse_lakh:
        lines.append(
            f"The purse will not buy all {len(priced)} targets. Each price is for that player alone, and after a big "
            "buy the others are worth less."
        )
    return lines


def _shortage_notes(seat: TeamContext) -> list[str]:
    """A warning if the unsold players are too few to bring every team up to the minimum squad."""
    terms, state = seat.briefing.start.terms, seat.state
    short, overseas = (terms.squad_min - state.size[0]).clip(0), terms.overseas[state.owner[0] < 0]
    overseas_slots = (terms.overseas_max - state.overseas[0]).clip(0, short).sum()
    usable = (overseas == 0).sum() + min(overseas.sum(), overseas_slots)
    if usable >= short.sum():
        return []
    limited = f", of whom the overseas limit allows {usable}" if usable < len(overseas) else ""
    return [
        f"The list cannot fill the minimum squads of {terms.squad_min}: the teams must buy {short.sum()} more players, "
        f"and it has {len(overseas)} unsold{limited}."
    ]
