"""The `trades` study: deals that both teams should accept, or the verdict on the user's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from scenarios.compare.paired import interval_columns
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board, several
from scenarios.studies.trading.captains import captains
from scenarios.studies.trading.search import LEAST_DEMANDS, LONG_SERVICE_SEASONS, DealSearch
from scenarios.studies.trading.typed import find_held, read_deal
from scenarios.studies.trading.window import TradeWindow, Verdict, contract_seasons
from simulator.engine.batches import Effort
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from simulator.records.roster import Roster
from simulator.squad.brief import read_brief
from simulator.squad.lineup import pick_lineup
from strategies.catalogue import DEFAULT_FIELD, label, reads_classifier, strategy_from
from strategies.optimizer import Optimizer
from strategies.strategy import Strategy

TRADES_EFFORT = Effort(200)
_SHORTLIST = 30
_GAINS = [f"{side}_gain{end}" for side in ("our", "their") for end in ("", "_low", "_high")]
_OUR_GAIN = interval_columns("our_gain")
_FEES = ["fee_lakh", "our_break_even_lakh", "their_break_even_lakh"]
_TRADE_COLUMNS = [
    *("deal_no", "partner", "give", "get", *_GAINS, "verdict", "our_wins_change", "their_wins_change"),
    *("our_purse_change_lakh", "their_purse_change_lakh", "cash_lakh", "dearest", *_FEES, "line"),
]
_MOVE_COLUMNS = ["deal_no", "name", "from", "to", "old_fee_lakh", *_FEES, "starts", "position", "impact", "asks_lakh"]
_VIEWS = {
    "trades": TableView(
        "Deals, with each team's gain", ("deal_no", "partner", "give", "get", "our_gain", "their_gain")
    ),
    "moves": TableView(
        "Who moves, and the fee at which each team breaks even",
        ("deal_no", "name", "to", "old_fee_lakh", *_FEES, "starts", "position"),
    ),
}


def trades(
    auction: str | Path | Auction,
    *,
    team: str,
    deal: str | Sequence[str] = (),
    partners: str | Sequence[str] = (),
    players: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    brief: str | Path | None = None,
    horizon: int | None = None,
    field: str | Strategy = DEFAULT_FIELD,
    effort: Effort = TRADES_EFFORT,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Search for `team`'s deals before the auction, or score each typed `deal`.

    A search can be limited to some `partners`, or to deals with one of `players`, and moves nobody in `keep`. It
    offers no captain, nobody whom the `brief` wants, and brings in nobody whom that excludes. The brief also sets our
    price for a win, and how we bid. By default the `horizon` runs to the next mega auction.
    """
    opened, rivals = open_auction(auction), strategy_from(field)
    code, roster = find_team(opened, team), Roster(opened)
    if not opened.held:
        raise UserError(f"No team holds a player before the {opened.name} auction, so there is nobody to trade.")
    typed = [read_deal(opened, code, line) for line in several(deal)]
    if typed and (partners or players or keep):
        raise UserError("--with, --player and --keep narrow a search, so they cannot go with --deal.")
    for each in typed:
        if broken := each.breaks(opened):
            raise UserError(f"{each.line(opened)} is not allowed. {' '.join(broken)}")
    others = list(dict.fromkeys(find_team(opened, other) for other in several(partners)))
    if code in others:
        raise UserError(f"{code} cannot trade with itself.")
    kept, involving = ({find_held(roster, name) for name in several(names)} for names in (keep, players))
    if both := kept & involving:
        raise UserError(f"{opened.players[min(both)].name} is under both --player and --keep.")

    own, ours = read_brief(brief, opened), set(opened.squad(code))
    kept |= ours.intersection((*own.captain, *own.plays, *own.lock)) | (set(own.exclude) - ours)
    kept |= captains(opened) - (ours if own.captain else set())

    board = open_board(opened, models, classified=reads_classifier(rivals, Optimizer()))
    window = TradeWindow(board, horizon or contract_seasons(board), rivals, own)
    notes: list[str] = []
    heading = None
    if typed:
        verdicts = window.judge(typed, effort)
    else:
        others = others or [other for other in opened.codes if other != code]
        search = DealSearch(window, code, others, kept, involving, effort.seed)
        (verdicts, notes), heading = _search(search, effort), "Deals that both teams should accept"
        if not verdicts:
            verdicts, notes = _search(replace(search, demands=LEAST_DEMANDS), effort)
            heading = "No deal is clearly good for both teams. Marginal deals, which either might well refuse"
    found = _findings(window, code, verdicts, heading)
    return replace(
        found,
        notes=[*found.notes, *notes, *board_notes(board)],
        provenance=board_provenance(board, effort, field=label(rivals, field)),
    )


def _search(search: DealSearch, effort: Effort) -> tuple[list[Verdict], list[str]]:
    """The shortlisted deals from which both teams still gain when they are simulated, our best first, and notes."""
    shortlist, auction = search.shortlist(_SHORTLIST), search.window.auction
    verdicts = search.window.judge(shortlist, effort) if shortlist else []
    agreed = sorted(filter(search.holds_up, verdicts), key=lambda verdict: -verdict.gain.change[0])
    shown = set(search.varied(verdict.deal for verdict in agreed))
    staying = sorted(set(auction.squad(search.team)) - set(search.on_offer(search.team)))
    names = ", ".join(auction.players[player].name for player in staying)
    return [verdict for verdict in agreed if verdict.deal in shown], [
        f"Every deal of up to three players was screened, and {len(shortlist)} simulated, of which {len(agreed)} held "
        f"up: both teams gain, and neither side is over {search.demands.most_wins_lost} wins weaker on the field. "
        "Close variants are left out. The deals are alternatives, so their gains do not add.",
        f"No team offers its captain, a player who has just been traded, or one who has played {LONG_SERVICE_SEASONS} "
        "seasons' matches for it, unless --player names him."
        + (f" Not on offer from {search.team}: {names}." if names else ""),
    ]


def _findings(window: TradeWindow, team: str, verdicts: Sequence[Verdict], heading: str | None) -> Findings:
    """`heading` introduces the results of a search, and is None for typed deals."""
    moves = [_move_rows(window, verdict, number) for number, verdict in enumerate(verdicts, 1)]
    rows = [_trade_row(window.auction, verdict, moved) for verdict, moved in zip(verdicts, moves, strict=True)]
    tables = {
        "trades": pd.DataFrame(rows, columns=_TRADE_COLUMNS),
        "moves": pd.DataFrame([row for moved in moves for row in moved], columns=_MOVE_COLUMNS),
    }
    if not rows:
        answer = [f"No deal was found that is good for both {team} and another team. Score your own with --deal."]
    elif heading:
        answer = [f"{heading}: {len(rows)}. The best for {team}:", _sentence(team, rows[0])]
    else:
        answer = [f"{_sentence(team, row)} Verdict: {row['verdict']}." for row in rows]
    answer += [
        f"{row['name']} may refuse {crore(row['fee_lakh'])}: he is taken to want {crore(row['asks_lakh'])}."
        for moved in moves
        for row in moved
        if row["fee_lakh"] < row["asks_lakh"]
    ]
    seasons = f"the {window.horizon} seasons from" if window.horizon > 1 else "the season of"
    ours, theirs = map(crore, window.lakh_per_win)
    win_price = f"{ours} a win" if ours == theirs else f"{ours} a win for {team} and {theirs} for the other team"
    return Findings(
        title=f"{team}'s trades before the {window.auction.name} auction",
        answer=answer,
        tables=tables,
        views=_VIEWS if rows else {},
        charts=[Chart("ranges", "Our gain", "trades", "line", *_OUR_GAIN)] if rows else [],
        notes=[
            f"A gain is wins a season over {seasons} {window.auction.season}, after the auction, with money counted "
            f"at {win_price}. Ranges cover simulation noise only, and a tenth of a win is well "
            "within the error of the ratings.",
            "A player's new team breaks even if it pays him its break-even fee. His old team would do as well to keep "
            "him at its own. A break-even of 0 means that no fee is low enough. Purses are charged the new fee, and "
            "cash is paid outside them.",
        ],
    )


def _move_rows(window: TradeWindow, verdict: Verdict, number: int) -> list[dict[str, Any]]:
    """A row for each player who moves. A break-even fee takes up all of a team's gain, with the other terms fixed."""
    auction, deal, rows = window.auction, verdict.deal, []
    after = replace(window.board, auction=deal.applied(auction))
    parties = (deal.team, deal.partner)
    starters = {player for team in parties for player in pick_lineup(after, after.auction.squad(team)).players}
    for old, new in deal.contracts(auction):
        player = auction.index_of[old.player.key]
        ours, theirs = (
            max(round(new.charge_lakh + lakh if team == new.team else old.charge_lakh - lakh), 0)
            for team, lakh in zip(parties, verdict.gain.change * window.lakh_per_win, strict=True)
        )
        rated, asks = window.board.players.iloc[player], int(window.asking_fees[player - len(auction.lots)])
        fees = old.fee_lakh, new.fee_lakh, ours, theirs
        cells = number, old.player.name, old.team, new.team, *fees, player in starters, str(rated["position"])
        rows.append(dict(zip(_MOVE_COLUMNS, (*cells, rated["impact"], asks), strict=True)))
    return rows


def _trade_row(auction: Auction, verdict: Verdict, moves: list[dict[str, Any]]) -> dict[str, Any]:
    """Its fees are those of the `dearest` player in the deal."""
    deal, gain, dearest = verdict.deal, verdict.gain, max(moves, key=lambda move: move["fee_lakh"])
    old, new = ({team.code: team.purse_lakh for team in each.teams} for each in (auction, deal.applied(auction)))
    row = {"partner": deal.partner, "cash_lakh": deal.cash_lakh, "line": deal.line(auction), "dearest": dearest["name"]}
    row["give"], row["get"] = deal.sides(auction)
    for seat, (side, team) in enumerate((("our", deal.team), ("their", deal.partner))):
        row |= {
            f"{side}_gain": gain.change[seat],
            f"{side}_gain_low": gain.low[seat],
            f"{side}_gain_high": gain.high[seat],
            f"{side}_wins_change": verdict.on_field[seat],
            f"{side}_purse_change_lakh": new[team] - old[team],
        }
    gainers = [team for team, change in zip((deal.team, deal.partner), gain.change, strict=True) if change > 0]
    row["verdict"] = "both gain" if len(gainers) > 1 else f"only {gainers[0]} gain" if gainers else "neither gains"
    return row | {name: dearest[name] for name in ("deal_no", *_FEES)}


def _sentence(team: str, row: dict[str, Any]) -> str:
    purse = row["our_purse_change_lakh"]
    money = f"{crore(abs(purse))} {'more' if purse > 0 else 'less'} to spend" if purse else "the same purse"
    return (
        f"{team} give {row['give']} to {row['partner']}, and get {row['get']}, with {money}. That is "
        f"{row['our_gain']:+z.2f} wins a season for {team}, and {row['their_gain']:+z.2f} for {row['partner']}."
    )
