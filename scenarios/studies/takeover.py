"""The `takeover` study: a past auction with strategies in some seats, against rivals who bid as recorded."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.compare.digest import Purchases, Scoring, Squads, StrengthOf, season_wins
from scenarios.history.hindsight import hindsight
from scenarios.history.record import AuctionRecord, open_record
from scenarios.history.takeover import RECORDED, take_over, without_real_buyers
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.forecast import SalesSink, log_table, play, typical_run
from scenarios.studies.opening import DEFAULT_MODELS, Models, open_board, several
from scenarios.studies.replay import real_teams, record_notes
from scenarios.studies.seating import Seating, by_team
from scenarios.studies.simulate import forecast_findings
from simulator.engine.batches import Effort
from simulator.engine.room import run_auction
from simulator.engine.state import NOBODY
from simulator.engine.tally import Tally
from simulator.league.arrays import Ints
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.results import Progress
from simulator.records.roster import find_player
from simulator.squad.season import no_side_notes
from simulator.squad.shapes import POSITIONS
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board
from strategies.catalogue import label, strategy_from
from strategies.strategy import Briefing

_WINS = ("wins", "real_squad_wins", "hindsight_wins", "real_squad_hindsight_wins")
_TEAM_COLUMNS = ("team", *_WINS, "spent_lakh", "strategy")
_SQUAD_COLUMNS = ("name", "p_bought", "price_lakh", "real_team", "real_price_lakh", "impact", "hindsight_runs")
# The squad table leaves out players whom the seat bought in fewer runs than this, unless it really bought them.
_RARE = 0.1
# The typical run is chosen among the first so many, so that memory does not grow with the runs.
_TYPICAL_AMONG = 1000
_SHOWN = ("name", "price_lakh", "hindsight_runs")
_TYPICAL_COLUMNS = ("place", *_SHOWN, *(f"real_{column}" for column in _SHOWN))
_POSITION_NAMES = (*map(str, POSITIONS), "bench")
_SWAPS_NAMED = 3


def takeover(
    auction: str | Path,
    strategies: Seating | None = None,
    *,
    without: Sequence[str] = (),
    start_at: str | None = None,
    toughness: float = 1,
    effort: Effort = Effort(runs=1000),
    sales: SalesSink | None = None,
    log: int | None = None,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Rivals bid as they really did. `start_at` names the player from whose lot on the strategies take over.

    The real buyers of the players in `without` let them go, and spend the money on others. The strategy `recorded`
    leaves a seat as it was. `toughness` multiplies how far real winners would have gone on.
    """
    record = open_record(auction)
    codes, forgone = record.auction.codes, _sold(record, several(without))
    seated = {codes[record.winner[lot]]: RECORDED for lot in forgone} | by_team(record.auction, strategies)
    if not seated:
        raise UserError("Give a team a strategy, or name a player to go without. For the day as it was, use replay.")
    chosen = {code: strategy_from(given) for code, given in seated.items() if str(given).lower() != RECORDED}
    progress = Progress() if start_at is None else record.before(find_player(record.auction, start_at))
    briefing = Briefing(board := open_board(record.auction, models), progress)
    if early := [board.auction.players[lot].name for lot in forgone if lot not in briefing.start.to_come]:
        raise UserError(f"{', '.join(early)} had been sold before {start_at} came up.")
    setup = take_over(record, briefing, chosen, toughness)
    if forgone:
        setup = without_real_buyers(setup, record, forgone)
    digest = play(setup, _scoring(briefing), effort, sales)
    bidding = [label(chosen[code], seated[code]) if code in chosen else RECORDED for code in codes]
    findings = forecast_findings(board, digest, effort, bidding)

    replayed = run_auction(record.replay(), range(1), 0)
    real = real_teams(board, replayed).set_index("team").filter(like="wins")
    teams = findings["teams"].join(real.add_prefix("real_squad_"), on="team")
    if hindsight(board):
        in_hindsight = pd.Series(digest.scores[1].mean(axis=0), codes)
        teams["hindsight_wins"] = teams["team"].map(in_hindsight).where(teams["wins"].notna())
    squads = pd.concat([_spending_table(board, record, digest.part(Purchases), digest.runs, code) for code in seated])
    squads = squads.sort_values(["mean_spend_lakh", "real_price_lakh"], ascending=False, ignore_index=True)
    typical = {code: _typical_table(board, code, digest.part(Squads), Squads.of(1, replayed)) for code in seated}
    tables = {**findings.tables, "teams": teams, "squad": squads}
    tables["typical"] = pd.concat(typical.values(), ignore_index=True)
    whose = ("team",) * (len(seated) > 1)
    if log is not None:
        tables["log"] = log_table(setup, log, effort.seed)
    start = f", from {board.auction.players[briefing.start.to_come[0]].name} on" if start_at else ""
    answer = [_forgone_line(record, digest.part(Tally), lot) for lot in forgone]
    for code in seated:
        answer += [_verdict(teams[teams["team"] == code].iloc[0]), *_swaps(typical[code])]
    return replace(
        findings,
        title=f"The {board.auction.name} auction, with {' and '.join(seated)} bidding otherwise{start}",
        answer=answer,
        tables=tables,
        views={
            "typical": TableView(
                "A typical squad beside the real one, the side first; no price if already held",
                whose + tuple(c for c in _TYPICAL_COLUMNS if c in tables["typical"]),
            ),
            "squad": TableView(
                "Where its money goes, over all runs", whose + tuple(c for c in _SQUAD_COLUMNS if c in squads), 8
            ),
            "teams": TableView(
                "Wins expected on the eve and in hindsight, beside the real squads'",
                tuple(c for c in _TEAM_COLUMNS if c in teams),
            ),
        },
        charts=[Chart("ranges", "Expected wins", "teams", "team", "wins", "wins_low", "wins_high", "real_squad_wins")],
        wins_of=f"the squad that {' and '.join(seated)} would have bought, against the squads left to rivals who bid"
        " as they really did; a real squad is set against the other real squads",
        notes=[
            "Expected wins are by our own ratings, which flatters a strategy that bids on them. Hindsight is one "
            "season, and mostly luck: `warroom tournament` gives it an interval.",
            *record_notes(record),
            "A real winner's limit is not on record, and is drawn above his price.",
            *findings.notes,
        ],
    )


def _sold(record: AuctionRecord, names: Sequence[str]) -> list[int]:
    lots = list(dict.fromkeys(find_player(record.auction, name) for name in names))
    for lot in lots:
        if lot >= len(record.winner) or record.winner[lot] == NOBODY:
            raise UserError(f"Nobody bought {record.auction.players[lot].name} that day, so nobody can go without him.")
    return lots


def _scoring(briefing: Briefing) -> Scoring:
    """Expected wins, then wins in hindsight if the season has been played."""
    auction, strength, seen = briefing.board.auction, briefing.strength, hindsight(briefing.board)
    strengths: list[StrengthOf] = [strength.runs_at_prices]
    if seen:
        strengths.append(lambda squads, _: seen.runs(strength, squads))
    purchases = partial(Purchases.of, auction, range(len(auction.lots)))
    parts = (Tally.from_outcome, purchases, partial(Squads.of, _TYPICAL_AMONG))
    return Scoring(partial(season_wins, auction, strengths), parts=parts)


def _spending_table(board: Board, record: AuctionRecord, purchases: Purchases, runs: int, code: str) -> pd.DataFrame:
    """A row for each player whom the team often buys, or really bought."""
    auction, seat, lots = board.auction, board.auction.codes.index(code), len(board.auction.lots)
    bought, paid = pd.Series(purchases.times[:, seat]), purchases.paid[:, seat]
    table = pd.DataFrame(
        {
            "team": code,
            "list_no": [lot.list_no for lot in auction.lots],
            "name": [lot.player.name for lot in auction.lots],
            "impact": board.column("impact")[:lots],
            "p_bought": bought / runs,
            "price_lakh": paid / bought.where(bought > 0),
            "mean_spend_lakh": paid / runs,
            "real_team": pd.Series(np.array(auction.codes)[record.winner]).where(record.winner >= 0),
            "real_price_lakh": pd.Series(record.price).where(record.winner >= 0),
        }
    )
    if seen := hindsight(board):
        table["hindsight_runs"] = seen.season[:lots]
    shown: pd.DataFrame = table[(table["p_bought"] >= _RARE) | (record.winner == seat)]
    return shown


def _forgone_line(record: AuctionRecord, tally: Tally, lot: int) -> str:
    codes, name = record.auction.codes, record.auction.players[lot].name
    real = f"{codes[record.winner[lot]]} let {name} go, and keep {crore(record.price[lot])}."
    if tally.sold[lot] < tally.runs / 2:
        return f"{real} He usually goes unsold."
    price = tally.price_at(0.5, record.price.astype(float))[lot]
    return f"{real} He most often goes to {codes[tally.buyers[lot].argmax()]}, for about {crore(price)}."


def _verdict(team: pd.Series) -> str:
    def against(prefix: str) -> str:
        got, real = team[f"{prefix}wins"], team[f"real_squad_{prefix}wins"]
        if pd.isna(real):
            return f"{got:.1f} wins, where the real squad could not field a side"
        return f"{got:.1f} wins to the real squad's {real:.1f} ({got - real:+z.2f})"

    if pd.isna(team["wins"]):
        return no_side_notes([team["team"]])[0]
    in_hindsight = f" In hindsight it has {against('hindsight_')}." if "hindsight_wins" in team else ""
    how = "with its recorded bids" if team["strategy"] == RECORDED else f"bidding as {team['strategy']}"
    return f"{team['team']} {how} expects {against('')}.{in_hindsight}"


def _typical_table(board: Board, code: str, simulated: Squads, real: Squads) -> pd.DataFrame:
    """A typical simulated squad beside the real one: the sides by position, then the benches, dearest first."""
    strength, seat = SideStrength.of(board), board.auction.codes.index(code)
    run, _ = typical_run(strength, simulated.players[:, seat])
    ours = _squad_table(board, strength, simulated.players[run, seat], simulated.lakh[run, seat])
    theirs = _squad_table(board, strength, real.players[0, seat], real.lakh[0, seat])
    table = ours.join(theirs.add_prefix("real_"), how="outer").sort_index().reset_index(drop=False)
    table["place"] = [_POSITION_NAMES[position] for position in table["place"]]
    table.insert(0, "team", code)
    return table.drop(columns="rank")


def _squad_table(board: Board, strength: SideStrength, squad: Ints, lakh: Ints) -> pd.DataFrame:
    paid, side = dict(zip(squad[squad >= 0].tolist(), lakh[squad >= 0].tolist(), strict=True)), strength.side(squad)
    players = [*side.players, *sorted(paid.keys() - set(side.players), key=lambda player: (-paid[player], player))]
    sheet = pd.DataFrame(
        {
            "place": [strength.positions[player] if player in side.players else len(POSITIONS) for player in players],
            "name": [board.auction.players[player].name for player in players],
            "price_lakh": [paid[player] or np.nan for player in players],
            "impact": strength.impact[players],
        }
    )
    if seen := hindsight(board):
        sheet["hindsight_runs"] = seen.season[players]
    return sheet.assign(rank=sheet.groupby("place").cumcount()).set_index(["place", "rank"])


def _swaps(table: pd.DataFrame) -> list[str]:
    """In a sentence, the dearest buys that only one of the two squads has; nothing if they bought the same."""

    def only(prefix: str, other: str) -> str:
        name, price = f"{prefix}name", f"{prefix}price_lakh"
        buys = table[table[price].notna() & ~table[name].isin(table[f"{other}name"])]
        buys = buys.sort_values(price, ascending=False, kind="stable")[:_SWAPS_NAMED]
        return ", ".join(f"{who} ({crore(lakh)})" for who, lakh in zip(buys[name], buys[price], strict=True))

    parts = [
        f"{verb} {names}" for verb, names in (("goes without", only("real_", "")), ("buys", only("", "real_"))) if names
    ]
    return [f"In a typical run it {'; it '.join(parts)}."] if parts else []
