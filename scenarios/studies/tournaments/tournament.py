"""The `tournament` study: each strategy in each seat of each auction, compared on common random numbers."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from scenarios.history.record import AuctionRecord
from scenarios.history.takeover import RECORDED
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.opening import DEFAULT_MODELS, Models
from scenarios.studies.tournaments.auction import HISTORY, TournamentAuction, open_tournament_auction
from scenarios.studies.tournaments.competitors import (
    Competitor,
    Given,
    competitors_of,
    distinct,
    field_of,
    latest_notes,
    provenance_of,
    seats_in,
    without_each,
)
from scenarios.studies.tournaments.gains import EXPECTED, HINDSIGHT
from scenarios.studies.tournaments.schedule import play
from scenarios.studies.tournaments.standings import Standings, verdict
from simulator.engine.batches import Effort
from simulator.league.errors import UserError
from strategies.catalogue import built_in
from strategies.strategy import Strategy

_ABLATED = ("mvp", "optimizer")
_RISKS = ["strategy", "worst_tenth_gain", "p_playoffs", "p_playoffs_gain", "left_lakh"]


def tournament(
    auctions: Given | Sequence[Given],
    strategies: Sequence[str | Strategy] = (),
    *,
    against: str | Strategy | None = None,
    teams: Sequence[str] = (),
    toughness: float = 1,
    sold_only: bool = False,
    copycats: Sequence[int] = (),
    ablate: bool = False,
    hindsight: bool = True,
    effort: Effort = Effort(runs=300),
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Rank `strategies`, or all the built-in ones, by their gain in wins in the seats of `teams`, or in all seats.

    `against` is `history` or the strategy of the other seats; by default history, where there is one. Against it,
    `toughness` multiplies how far real winners would have gone on, and `sold_only` keeps from the seat the players
    whom nobody bought. `copycats` are numbers of rivals that use the strategy too. `ablate` switches off each of a
    strategy's ingredients in turn. With `hindsight` off, the seasons that followed are not looked at.
    """
    entrants = competitors_of(strategies or (_ABLATED if ablate else list(built_in())))
    ablated = [(i, *pair) for i, entrant in enumerate(entrants) for pair in without_each(entrant).items() if ablate]
    if ablate and not ablated:
        raise UserError(f"--ablate needs a strategy with a switch that is on, such as {' or '.join(_ABLATED)}.")
    contexts = [
        open_tournament_auction(given, against, models, toughness, sold_only, hindsight) for given in distinct(auctions)
    ]
    _check(contexts, entrants, copycats)
    copied = [replace(entrant, copycats=count) for entrant in entrants for count in sorted(set(copycats) - {0})]
    competitors = [*entrants, *(competitor for _, _, competitor in ablated), *copied]
    standings = Standings(contexts, competitors, play(contexts, seats_in(contexts, teams), competitors, effort))

    tables = standings.tables(len(entrants))
    tables["risks"] = tables["strategies"][_RISKS]
    if ablated:
        tables["ingredients"] = pd.DataFrame(
            {"strategy": entrants[whole].name, "ingredient": key, **standings.difference(whole, less)}
            for less, (whole, key, _) in enumerate(ablated, len(entrants))
        )
    if copied:
        tables["copycats"] = pd.DataFrame(
            {"strategy": competitor.name, "copycats": competitor.copycats, **standings.summary(index)}
            for entrant in entrants
            for index, competitor in enumerate(competitors)
            if competitor.name == entrant.name and (competitor is entrant or competitor.copycats)
        )
    field, seasons = field_of(contexts), sum(context.hindsight is not None for context in contexts)
    baseline = field.replace(HISTORY, "the real squad") if field.startswith(HISTORY) else f"{field} in the same seat"
    charts = [Chart("ranges", "Expected gain in wins", "strategies", "strategy", *EXPECTED)]
    if seasons:
        charts.append(Chart("ranges", "Gain in hindsight", "strategies", "strategy", *HINDSIGHT))
    options = {"toughness": f"{toughness:g}", "sold_only": str(sold_only).lower()}
    return Findings(
        title=f"Strategies against {field}, in {', '.join(context.auction.name for context in contexts)}",
        answer=verdict(tables, baseline),
        tables=tables,
        views=_views(tables, len(contexts), seasons),
        charts=charts,
        wins_of=f"the squad that each strategy buys in a seat, against the squads of rivals who bid as {field}",
        notes=[*standings.no_side_notes, *_notes(contexts, seasons, bool(copied)), *latest_notes(contexts)],
        provenance={**provenance_of(contexts, teams, effort), **options},
    )


def _check(contexts: Sequence[TournamentAuction], entrants: Sequence[Competitor], copycats: Sequence[int]) -> None:
    if any(competitor.strategy is None for competitor in entrants) and field_of(contexts) != HISTORY:
        raise UserError(f"The strategy {RECORDED} bids as the seat really did, so it only plays against history.")
    rivals = max(len(context.auction.teams) for context in contexts) - 1
    for count in copycats:
        if not 0 <= count <= rivals:
            raise UserError(f"A seat has {rivals} rivals, so --copycats must be from 0 to {rivals}, not {count}.")


def _views(tables: dict[str, pd.DataFrame], auctions: int, seasons: int) -> dict[str, TableView]:
    gains = EXPECTED + HINDSIGHT if seasons else EXPECTED
    entrants, by_auction = len(tables["strategies"]), ("strategy", "auction", *gains)
    views = {
        "strategies": TableView("Wins a season gained, with 95% intervals", ("strategy", *gains)),
        "risks": TableView("The bad case, the play-offs and money left"),
        "head_to_head": TableView("Head to head, the leader first", ("strategy", "against", *gains), entrants - 1),
        "ingredients": TableView(
            "What each ingredient adds: with it, less without", ("strategy", "ingredient", *gains)
        ),
        "copycats": TableView("The gain when rivals use it too", ("strategy", "copycats", *gains)),
    }
    if auctions > 1:
        views["auctions"] = TableView("By auction, the best strategy first", by_auction, 3 * auctions)
    elif entrants == 1:
        views["seats"] = TableView("By seat", ("team", *gains, "worst_tenth_gain", "p_playoffs", "left_lakh"))
    return {name: view for name, view in views.items() if name in tables}


def _notes(contexts: Sequence[TournamentAuction], seasons: int, copycats: bool) -> list[str]:
    notes = ["Expected wins are by our own ratings, and their interval covers only the luck of the runs."]
    if seasons == 1:
        notes.append(
            "Hindsight rests on one season. Its interval covers how much better or worse the players might have "
            "played, not how auctions differ: name several for that."
        )
    elif seasons:
        few = " Two say very little: name more, or read each auction's own." if seasons == 2 else ""
        notes.append(
            f"Hindsight is the verdict. Its interval takes each of the {seasons} auctions as one observation.{few}"
        )
    if seasons and (unplayed := [context.auction.name for context in contexts if not context.hindsight]):
        notes.append(f"Hindsight leaves out {', '.join(unplayed)}, whose season is not in the record.")
    if any(isinstance(context.field, AuctionRecord) for context in contexts):
        tougher = f", {contexts[0].toughness:g} times as far as the fitted market" if contexts[0].toughness != 1 else ""
        notes.append(f"A real winner's limit is not on record, and is drawn above his price{tougher}.")
    if any(context.barred for context in contexts):
        notes.append("Players whom nobody really bought were kept from the seat.")
    if copycats:
        notes.append("A league's wins add up to a fixed number, so the average gain is 0 when every team uses it.")
    return notes
