"""The `rivals` study: what each team has, what it lacks, whom it will chase and how far."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.lineups import lineup_report
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from scenarios.studies.planning.room_forecast import highest_limits, usable_cards
from scenarios.studies.planning.team_context import TeamContext
from scenarios.studies.planning.walk_away import quick_prices
from simulator.engine.batches import Effort, run_tasks, split_into_batches
from simulator.engine.observers import ObservedRoom, Observer, Process, RoomEvent
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import NOBODY
from simulator.engine.tally import Tally
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from simulator.records.next_auction.drawn_releases import with_releases_drawn
from simulator.squad.brief import Brief, read_brief
from simulator.squad.lineup import pick_lineup, side_of
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board
from strategies.catalogue import DEFAULT_FIELD, label, reads_classifier, strategy_from
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, Strategy, seat_teams

RIVALS_EFFORT = Effort(500)
TARGETS_PER_TEAM = 10
_NAMED, _OUR_TARGETS, _RIVALS_PER_TARGET = 3, 12, 3
# A player is one of our targets if our walk-away price reaches this quantile of his forecast price.
_WITHIN_REACH = 0.1
_LEAST_CHANCE = 0.05
_HOW_TO_READ = (
    "A team chases a player when it would pay at least his forecast price, which is the median if he sells. Goes to "
    "is its mean limit when it does. Targets are ranked by the chance that it buys him, times that price."
)
_VIEWS = {
    "teams": TableView(
        "The room", ("team", "purse_lakh", "places", "overseas_places", "cards", "can_pay_lakh", "chasing")
    ),
    "needs": TableView("What each line-up lacks", ("team", "needs")),
    "collisions": TableView(
        "Where they collide with us",
        ("name", "expected_lakh", "quick_walk_away_lakh", "team", "p_outbids", "goes_to_lakh"),
        18,
    ),
    "first_targets": TableView(
        "Whom each will chase",
        ("team", "name", "expected_lakh", "p_chases", "goes_to_lakh", "p_buys", "former_team", "position"),
    ),
    "targets": TableView("Each team's first ten targets", page_only=True),
    "lineups": TableView("Line-ups before the auction", page_only=True),
}


class Interest(NamedTuple):
    """Sums over runs, at each lot's first call. All are (lots, teams)."""

    chases: Ints  # runs in which the team's limit reached the forecast price
    chase_lakh: Ints  # the sum of its limits in those runs
    outbids: Ints  # runs in which its limit passed our own
    buys: Ints


class _InterestRecorder(Observer):
    """Adds up the `Interest` of one batch, but for `buys`. `forecast` and `ours` are (lots,) lakh."""

    def __init__(self, forecast: Ints, ours: Ints, teams: int) -> None:
        self.forecast, self.ours = forecast, ours
        self.sums = np.zeros((3, len(forecast), teams), np.int64)

    def watch(self, room: ObservedRoom) -> Process:
        on_block = room.state.lot
        all_runs, called = np.arange(len(on_block)), np.zeros((len(on_block), len(self.forecast)), bool)
        while (yield room.timeline.wait_for(RoomEvent.LIMITS_IN)):
            runs = np.flatnonzero((on_block != NOBODY) & ~called[all_runs, on_block])
            lots = on_block[runs]
            called[runs, lots] = True
            limits = highest_limits(room, runs, usable_cards(room, runs)).astype(np.int64)
            rows, teams = np.nonzero(limits >= room.terms.opening[lots, None])
            lots, limits = lots[rows], limits[rows, teams]
            chases = limits >= self.forecast[lots]
            for sums, amounts in zip(self.sums, (chases, chases * limits, limits > self.ours[lots]), strict=True):
                np.add.at(sums, (lots, teams), amounts.astype(np.int64))


def _batch_interest(setup: AuctionSetup, forecast: Ints, ours: Ints, runs: range, seed: int) -> Ints:
    recorder = _InterestRecorder(forecast, ours, len(setup.start.auction.teams))
    buys = Tally.from_outcome(run_auction(setup, runs, seed, recorder)).buyers
    return np.concatenate([recorder.sums, buys[None]])


def forecast_interest(briefing: Briefing, field: Strategy, ours: Ints, effort: Effort) -> Interest:
    """Simulate the auction with every team bidding as `field`. `ours` (lots,) are our own limits in lakh."""
    board = briefing.board
    play = partial(_batch_interest, seat_teams(briefing, field), board.prices.forecast_lakh, ours)
    tasks = [(partial(play, runs, effort.seed), len(runs)) for _, runs in split_into_batches([board.auction], effort)]
    return Interest._make(np.sum(list(run_tasks(tasks, effort, processes=False)), axis=0))


def rivals(
    auction: str | Path | Auction,
    *,
    team: str | None = None,
    brief: str | Path | None = None,
    field: str | Strategy = DEFAULT_FIELD,
    effort: Effort = RIVALS_EFFORT,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Every team's purse, line-up and likely targets. With `team`, also who stands in the way of its own targets.

    `brief` is that team's, and holds for its targets, its prices and its line-up.
    """
    opened, bidder = open_auction(auction), strategy_from(field)
    code = None if team is None else find_team(opened, team)
    if brief and not code:
        raise UserError("A brief is one team's, so name the team too.")
    board_of = partial(open_board, models=models, classified=reads_classifier(bidder, Optimizer()))
    written, drawn = board_of(opened), with_releases_drawn(opened, code)
    briefs = {code: read_brief(brief, drawn)} if code and brief else {}
    briefing = Briefing(written if drawn is opened else board_of(drawn), briefs=briefs)
    context = TeamContext(briefing, code, bidder) if code else None
    ours = _our_limits(context) if context else np.zeros(len(drawn.lots), np.int64)
    pairs = _pairs(briefing.board, forecast_interest(briefing, bidder, ours, effort), effort.runs)
    if context and brief:
        pairs = _within_brief(pairs, context)

    chased = pairs[pairs["p_chases"] > 0].assign(rank=pairs["p_buys"] * pairs["expected_lakh"])
    chased = chased.sort_values(["seat", "rank"], ascending=[True, False], kind="stable")
    targets = chased.groupby("team").head(TARGETS_PER_TEAM).drop(columns=["seat", "lot", "rank", "p_outbids"])
    first = targets.groupby("team").head(_NAMED)
    teams, lineups = _teams(written, {code: read_brief(brief, opened) for code in briefs})
    teams["chasing"] = teams["team"].map(first.groupby("team")["name"].agg(", ".join)).fillna("")
    tables = {"teams": teams, "needs": teams[["team", "needs"]], "targets": targets, "first_targets": first}
    if code:
        tables["collisions"] = _collisions(briefing, code, ours, pairs)
    tables = {name: table.reset_index(drop=True) for name, table in {**tables, "lineups": lineups}.items()}
    notes = [_HOW_TO_READ]
    if code:
        notes.append("Our quick walk-away price is the one that `plan` starts from, and then settles by play-outs.")
    return Findings(
        title=f"The room at the {opened.name} auction" + (f", from {code}'s table" if code else ""),
        answer=_headline(tables, code),
        tables=tables,
        views={name: view for name, view in _VIEWS.items() if len(tables.get(name, ()))},
        charts=[Chart("bars", "Purses", "teams", "team", "purse_lakh")],
        notes=[*notes, *board_notes(briefing.board)],
        provenance=board_provenance(written, effort, field=label(bidder, field)),
    )


def _our_limits(context: TeamContext) -> Ints:
    """(lots,) our quick walk-away prices as legal bids; 0 for those who need scouting."""
    limits = quick_prices(context, np.flatnonzero((context.most > 0) & ~context.needs_scouting)).lakh
    return np.array([context.legal(lot, limit) for lot, limit in enumerate(limits)], np.int64)


def _pairs(board: Board, interest: Interest, runs: int) -> pd.DataFrame:
    """A row for each lot and team."""
    auction = board.auction
    lots, seats = np.indices(interest.chases.shape).reshape(2, -1)
    goes_to: Floats = interest.chase_lakh / np.where(interest.chases > 0, interest.chases, np.nan)
    return pd.DataFrame(
        {
            "lot": lots,
            "seat": seats,
            "team": np.array(auction.codes)[seats],
            "list_no": np.array([lot.list_no for lot in auction.lots], np.int64)[lots],
            "name": np.array([lot.player.name for lot in auction.lots], str)[lots],
            "position": board.players["position"].map(str).to_numpy()[lots],
            "expected_lakh": board.prices.forecast_lakh[lots],
            "p_chases": interest.chases.ravel() / runs,
            "goes_to_lakh": pd.Series(goes_to.ravel().round()).astype("Int64"),
            "p_buys": interest.buys.ravel() / runs,
            "p_outbids": interest.outbids.ravel() / runs,
            "former_team": np.array([lot.previous_team for lot in auction.lots], object)[lots]
            == np.array(auction.codes, object)[seats],
            "cricsheet_id": np.array([lot.player.cricsheet_id for lot in auction.lots], object)[lots],
        }
    )


def _within_brief(pairs: pd.DataFrame, context: TeamContext) -> pd.DataFrame:
    """The field's bidder reads no brief, so our own rows are held to its exclusions and caps here."""
    most = np.where(pairs["team"] == context.team, context.most[pairs["lot"].to_numpy()], np.iinfo(np.int64).max)
    capped = pairs.assign(goes_to_lakh=pairs["goes_to_lakh"].mask(pairs["goes_to_lakh"].fillna(0) > most, most))
    return capped[pairs["expected_lakh"] <= most]


def _teams(board: Board, briefs: Mapping[str, Brief]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each team, the richest first, and every team's line-up."""
    auction, strength, rows, lineups = board.auction, SideStrength.of(board), [], []
    ceilings = Briefing(board).start.state.ceiling[0, 0]
    for team, ceiling in zip(auction.teams, ceilings.tolist(), strict=True):
        squad = auction.squad(team.code)
        lineup = pick_lineup(board, squad, briefs.get(team.code))
        counts = Counter(map(str, side_of(lineup, strength, squad).holes))
        holes = ", ".join(position + (f" ({count})" if count > 1 else "") for position, count in counts.items())
        gaps = "; ".join(lineup.gaps)
        rows.append(
            {
                "team": team.code,
                "purse_lakh": team.purse_lakh,
                "players": len(squad),
                "places": auction.rules.squad_max - len(squad),
                "overseas_places": min(
                    auction.rules.overseas_max - auction.overseas_held_by[team.code],
                    auction.rules.squad_max - len(squad),
                ),
                "cards": team.rtm_cards,
                "can_pay_lakh": max(ceiling, 0),
                "holes": counts.total(),
                "needs": f"to buy: {holes}" if counts.total() > 2 else "; ".join(filter(None, (holes, gaps))),
                "gaps": gaps,
                "lineup": ", ".join(auction.players[player].name for player in lineup.players),
            }
        )
        table = lineup_report(board, lineup).table
        lineups.append(table.assign(team=team.code)[["team", *table.columns]])
    teams = pd.DataFrame(rows).sort_values("purse_lakh", ascending=False, kind="stable")
    return teams.assign(needs=teams["needs"].replace("", "no obvious gap")), pd.concat(lineups)


def _collisions(briefing: Briefing, team: str, ours: Ints, pairs: pd.DataFrame) -> pd.DataFrame:
    """For the best players within our reach, the rivals who are likeliest to pass our limit."""
    values = briefing.strength.values[: len(ours)]
    wanted = np.flatnonzero((ours > 0) & (ours >= briefing.board.prices.at(_WITHIN_REACH)))
    wanted = wanted[np.lexsort((-values[wanted], -ours[wanted]))][:_OUR_TARGETS]
    rows = pairs[pairs["lot"].isin(wanted) & (pairs["team"] != team) & (pairs["p_outbids"] >= _LEAST_CHANCE)]
    rows = rows.assign(quick_walk_away_lakh=ours[rows["lot"].to_numpy()])
    rows = rows.sort_values(["quick_walk_away_lakh", "lot", "p_outbids"], ascending=[False, True, False], kind="stable")
    columns = ["list_no", "name", "expected_lakh", "quick_walk_away_lakh", "team", "p_outbids", "goes_to_lakh"]
    return rows.groupby("lot").head(_RIVALS_PER_TARGET)[columns]


def _headline(tables: dict[str, pd.DataFrame], team: str | None) -> list[str]:
    teams, targets = tables["teams"], tables["targets"]
    richest = teams.iloc[0]
    lines = [
        f"The room has {crore(teams['purse_lakh'].sum())} for {teams['places'].sum()} places. {richest['team']} have "
        f"the most, {crore(richest['purse_lakh'])} for {richest['places']}."
    ]
    if len(targets):
        name = tables["first_targets"]["name"].value_counts(sort=False).idxmax()
        keenest = targets[targets["name"] == name].nlargest(_NAMED, "p_chases")
        chasers = (f"{row['team']} ({row['p_chases']:.0%})" for row in keenest.to_dict("records"))
        lines.append(f"{name} is among the first targets most often. Likeliest to chase him: {', '.join(chasers)}.")
    if team and len(collisions := tables["collisions"]):
        rival = collisions.groupby("team")["p_outbids"].sum().idxmax()
        names = collisions.loc[collisions["team"] == rival, "name"].head(_NAMED)
        lines.append(f"{rival} are most in {team}'s way, above all for {', '.join(names)}.")
    elif team:
        lines.append(f"No rival is likely to outbid {team} for a player within its reach.")
    return lines
