"""The `plan` study: one team's targets, walk-away prices and budgets. `planning/advice.py` finds the prices."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pandas as pd

from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from scenarios.studies.planning import squads, tables
from scenarios.studies.planning.advice import Adviser
from scenarios.studies.planning.sheet import sheet_table
from scenarios.studies.planning.targets import price_targets, shortlist
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.results import Progress
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from simulator.records.roster import Roster
from simulator.squad.brief import read_brief
from simulator.squad.season import no_side_notes
from strategies.catalogue import DEFAULT_FIELD, label, strategy_from
from strategies.strategy import Briefing, Strategy

PLAN_EFFORT, PLAYED = Effort(runs=400), 15
_MAIN_TARGETS = 4
_PRICES = ("expected_lakh", "bid_to_lakh", "walk_away_lakh", "walk_away_low_lakh", "walk_away_high_lakh")
_VIEWS = {
    "places": TableView(
        "Holes and budgets",
        ("place", "holes", "budget_lakh", "budget_low_lakh", "budget_high_lakh", "in_the_side_now"),
    ),
    "targets": TableView("Targets, in order for each place", ("place", "name", *_PRICES, "p_win", "rivals", "set")),
    "measures": TableView("MVP for this squad's needs, grade, and lift with it"),
    "reasons": TableView("Why, and whom to turn to: his expected price, and the change in our wins", page_only=True),
    "together": TableView("Leading targets that fit the purse together, even at Bid to", page_only=True),
    "squads": TableView(
        "Ways to spend the purse, if everyone goes at his expected price",
        ("squad", "wins", "p_playoffs", "p_title", "starters_bought"),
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
    field: str | Strategy = DEFAULT_FIELD,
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
    team_brief = read_brief(brief, opened).also(opened, lock, exclude)
    asked = [*map(Roster(opened).find, targets)]
    for player in asked:
        if held := opened.held_at(player):
            raise UserError(f"{held.player.name} is held by {held.team}, so cannot be a target.")
    if play < 0:
        raise UserError(f"The number of targets to play out must be 0 or more, not {play}.")
    briefing = Briefing(open_board(opened, models), progress or Progress(), {code: team_brief}, horizon)
    adviser = Adviser(briefing, code, rivals, replace(effort, runs=2 * effort.runs, report=None))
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
    # The solver is a process of its own, so it can work while the play-outs hold the GIL.
    with ThreadPoolExecutor(1) as executor:
        solving = executor.submit(squads.whole_squads, adviser)
        priced = price_targets(adviser, shortlist(adviser, asked), play, effort)
        plans = solving.result()
    prices = tables.price_list(adviser, priced)
    if measures:
        prices = prices.join(tables.published_measures(seat))
    worthwhile = [target for target in priced if target.price.lakh or target.lot in asked]
    targets = tables.target_table(adviser, worthwhile, prices)
    lots = targets.index.tolist()
    found = {
        "places": tables.place_table(adviser),
        "targets": targets,
        "reasons": targets[["name", "why", "if_lost"]],
        "together": squads.together_table(adviser, targets),
        "squads": squads.squad_table(adviser, plans),
        "nominations": tables.nomination_table(adviser, prices),
        "needs_scouting": tables.scouting_table(adviser, prices),
        "fallbacks": tables.fallback_table(adviser, lots, prices),
        "rivals": tables.rival_table(adviser, lots),
        "side": squads.likely_side(adviser),
        "squad_members": squads.member_table(adviser, plans),
        "prices": prices[seat.for_sale].sort_values("expected_lakh", ascending=False, kind="stable"),
        "bid_sheet": sheet_table(adviser, targets),
        "outlook": pd.DataFrame([{"team": seat.team, **adviser.room.outlook}]),
    }
    if not adviser.room.fields_a_side:  # the figures still rank the players, but are not wins that anyone can expect
        for name, column in (("targets", "wins_added"), ("nominations", "wins_added"), ("fallbacks", "wins_lost")):
            found[name] = found[name].assign(**{column: float("nan")})
    if shortage := _shortage_notes(seat):  # JSON holds only tables
        found["notes"] = pd.DataFrame({"note": shortage})
    if measures:
        found["measures"] = targets[["name", "mvp", "grade", "lift", "impact", "walk_away_lakh"]]
    sales = len(seat.briefing.progress.sales)
    after = f", after {sales} sales" if sales else ""
    return Findings(
        title=f"The plan for {seat.team} in the {seat.auction.name} auction{after}",
        answer=_answer(adviser, targets),
        tables={name: table.reset_index(drop=True) for name, table in found.items()},
        views={name: view for name, view in _VIEWS.items() if len(found.get(name, ())) or name == "targets"},
        charts=[
            Chart("side", "The likely side, and what we usually pay", "side", "name", "price_lakh", series="place"),
            Chart("ranges", "What it should take to win each target", "targets", "name",
                  "expected_lakh", "expected_low_lakh", "expected_high_lakh", actual="bid_to_lakh"),
            Chart("ranges", "Budget by place", "places", "place", "budget_lakh", "budget_low_lakh", "budget_high_lakh"),
        ],
        notes=[*shortage, *_notes(targets), *board_notes(board)],
        provenance={
            **board_provenance(board),
            "team": seat.team,
            "field": label(seat.field),
            "horizon": seat.briefing.horizon,
            "runs": effort.runs,
            "seed": effort.seed,
        },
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


def _answer(adviser: Adviser, targets: pd.DataFrame) -> list[str]:
    seat, outlook = adviser.seat, adviser.room.outlook
    expected = (
        f"If they bid well and the ratings are right, they expect {outlook['wins']:.1f} wins of "
        f"{seat.auction.rules.season_matches} "
        f"({outlook['wins_low']:.1f} to {outlook['wins_high']:.1f}, as the auction falls): "
        f"play-offs {outlook['p_playoffs']:.0%}, title {outlook['p_title']:.0%}."
    )
    lines = [_resources_line(seat), *([expected] if adviser.room.fields_a_side else no_side_notes([seat.team]))]
    priced = targets[targets["walk_away_lakh"].fillna(0) > 0]
    first = priced.loc[(priced["wins_added"] * priced["p_win"]).nlargest(_MAIN_TARGETS).index]
    if len(first):
        lines.append("The main targets:")
    for name, expected, bid_to, others in first[["name", *_PRICES[:2], "fallbacks"]].itertuples(index=False):
        instead = f" If lost, {others[0]}." if others else ""
        lines.append(f"  {name}: expect {crore(expected)}, and bid to {crore(bid_to)}.{instead}")
    regulars = [f"{seat.auction.players[player].name} plays" for player in seat.brief.plays]
    if asked := [*regulars, *(rule.name for rule in seat.constraints)]:
        lines.append(f"The brief: {'; '.join(asked)}.")
    if adviser.room.slack_lakh:
        lines.append(
            f"The list is thin for this purse: about {crore(adviser.room.slack_lakh)} is usually left. Idle money wins "
            "nothing, so walk-away prices are far above the market. Go by Bid to."
        )
    if priced["bid_to_lakh"].sum() > seat.purse_lakh:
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


def _notes(targets: pd.DataFrame) -> list[str]:
    played = targets[targets["basis"] == "played out"]
    notes = [
        "Expected is the bid that wins him half the time. It must beat the keenest rival, so it is often above his "
        "price in `simulate`. Bid to is twice that, or enough to win him four times in five, and never past the "
        "walk-away price: there, winning and losing him leave the same wins. Win chance is at the walk-away price, "
        "whose range is a 90% interval. Other ranges hold eight runs in ten."
    ]
    if len(played):
        gap = (played["solved_lakh"] - played["walk_away_lakh"]).astype(float)
        notes.append(
            f"{len(played)} prices are played out. For those, the solver's own price is typically "
            f"{crore(gap.abs().median())} away, and on average {crore(abs(gap.mean()))} "
            f"{'higher' if gap.mean() > 0 else 'lower'}."
            + (" The other targets are solved, and their ranges allow for that." if len(played) < len(targets) else "")
        )
    return notes
