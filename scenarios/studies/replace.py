"""The `replace` study: who can be signed for an injured player, ranked by what the line-up gains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.lineups import lineup_report
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction, Held
from simulator.league.errors import UserError
from simulator.league.leagues import IPL
from simulator.league.money import adopt, crore
from simulator.league.results import Sale
from simulator.records.absences import Absence, absences
from simulator.records.auctions import open_results
from simulator.records.roster import Roster
from simulator.squad.lineup import Lineup, pick_lineup
from simulator.squad.season import runs_per_win
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board
from simulator.valuation.similarity import fallback_merit, similarity

SHOWN = 10
# Before the auction, a player is taken to be free if he is less likely than this to be sold.
_LIKELY_SOLD = 0.5
_COLUMNS = ("name", "position", "wins_gain", "in_lineup", "base_price_lakh", "overseas", "similarity", "age")


@dataclass(frozen=True, eq=False)
class Vacancy:
    """The place that `player`, an index in `auction.players`, leaves in a squad.

    `sales` are None before the auction. `on` is the day of the signing, if it is known. The `excluded` cannot be had.
    """

    board: Board
    sales: Sequence[Sale] | None
    player: int
    on: date | None = None
    excluded: Sequence[int] = ()

    @cached_property
    def contracts(self) -> dict[int, Held]:
        """Every team's contracts, by index in `auction.players`."""
        auction = self.board.auction
        return {
            auction.index_of[held.player.key]: held
            for held in (*auction.held, *map(auction.contract, self.sales or ()))
        }

    @property
    def contract(self) -> Held:
        if self.player not in self.contracts:
            auction = self.board.auction
            no_results = f"{auction.name} has no results. Add them with `warroom results`"
            why = no_results if self.sales is None else "nobody bought him"
            raise UserError(f"{auction.players[self.player].name} is in no squad, so he cannot be replaced: {why}.")
        return self.contracts[self.player]

    @cached_property
    def rest(self) -> list[int]:
        """His team's other players."""
        team = self.contract.team
        return [index for index, held in self.contracts.items() if held.team == team and index != self.player]

    @cached_property
    def paid_lakh(self) -> dict[int, int]:
        return {self.board.auction.index_of[sale.player]: sale.price_lakh for sale in self.sales or ()}

    @cached_property
    def _season_absences(self) -> list[Absence]:
        auction = self.board.auction
        return [absence for absence in absences() if absence.season == auction.season and auction.league == IPL]

    @cached_property
    def day(self) -> date | None:
        """`on`, or else the day by which his own absence was known, if it is on record."""
        own = self.contract.player.cricsheet_id
        days = (absence.known_by for absence in self._season_absences if own and absence.cricsheet_id == own)
        return self.on or next(days, None)

    @cached_property
    def unavailable(self) -> Flags:
        """(lots,) who was known by `day` to be absent, or had been signed as someone else's replacement before it."""
        auction, gone = self.board.auction, set()
        day = max(self.day or auction.date, auction.date)
        for absence in self._season_absences:
            if absence.before_auction or (absence.known_by and absence.known_by <= day):
                gone.add(absence.cricsheet_id)
            if (
                absence.known_by
                and absence.known_by < day
                and absence.cricsheet_id != self.contract.player.cricsheet_id
            ):
                gone.add(absence.replacement_id)
        gone.discard(None)
        return np.array([lot.player.cricsheet_id in gone for lot in auction.lots], bool)

    @property
    def has_overseas_place(self) -> bool:
        auction = self.board.auction
        return sum(auction.players[index].overseas for index in self.rest) < auction.rules.overseas_max

    @cached_property
    def barred(self) -> dict[str, Flags]:
        """By reason, (lots,) who cannot be signed. A fee that is not known bars nobody."""
        auction, lots = self.board.auction, np.arange(len(self.board.auction.lots))
        overseas = np.array([lot.player.overseas for lot in auction.lots], bool)
        if self.sales is None:
            taken = {"likely to be sold": self.board.prices.p_sold >= _LIKELY_SOLD}
        else:
            taken = {"sold": np.isin(lots, list(self.paid_lakh))}
        return taken | {
            "absent, signed or excluded": self.unavailable | np.isin(lots, self.excluded),
            "over his fee": auction.base_prices > (self.contract.fee_lakh or np.inf),
            "over the overseas limit": overseas & (not self.has_overseas_place),
        }

    def wins_added(self, players: Ints) -> Floats:
        """The wins a season that each of `players` adds to the rest of the squad. One unsold is paid his base price."""
        auction = self.board.auction
        prices = np.append(auction.base_prices, np.zeros(len(auction.held) + 1, np.int64))
        prices[list(self.paid_lakh)] = list(self.paid_lakh.values())
        squads = np.array([[*self.rest, player] for player in (-1, *players)], np.int64)
        runs = SideStrength.of(self.board).runs_at_prices(squads, prices[squads])
        return np.asarray((runs[1:] - runs[0]) / runs_per_win(auction))

    @cached_property
    def ranked(self) -> Ints:
        """Those who can be signed, by the wins that they add. Ties go to the one most like him, then to the better."""
        free = np.flatnonzero(~np.any(list(self.barred.values()), axis=0))
        likeness = fallback_merit(self.board, np.array([self.player]), free)[0]
        return free[np.lexsort((-self.board.column("impact")[free], -likeness, -self.wins_added(free).round(4)))]

    def same_role(self, lots: Ints) -> Flags:
        """Whether each plays in his position, counting all batters as one and all quicks as one."""
        return np.asarray(self.board.position_groups[lots] == self.board.position_groups[self.player])

    def lineup_with(self, lot: int) -> Lineup:
        paid = self.paid_lakh | {lot: self.board.auction.lots[lot].base_price_lakh}
        return pick_lineup(self.board, [*self.rest, lot], paid_lakh=paid)


def known_sales(auction: str | Path | Auction) -> Sequence[Sale] | None:
    """The sales of a shipped year or a folder; None if it has no results, or is given as an `Auction`."""
    results = None if isinstance(auction, Auction) else open_results(auction)
    return results.sales if results else None


def replace(
    auction: str | Path | Auction,
    name: str,
    *,
    on: date | None = None,
    exclude: Sequence[str] = (),
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Who can be signed `on` that day for the player called `name`. `auction` may also be a live day's journal."""
    sales: Sequence[Sale] | None
    notes = []
    if not isinstance(auction, Auction) and Path(auction).is_file():
        from scenarios.history.journal import read_journal

        journal = read_journal(auction)
        adopt(journal.auction.money)
        board = journal.board() if models == DEFAULT_MODELS else open_board(journal.auction, models)
        sales = journal.progress.sales
        notes.append("Anyone whom the journal does not record as sold is taken to be free.")
    else:
        board, sales = open_board(auction, models, classified=False), known_sales(auction)
    roster, sold = Roster(board.auction), [board.auction.index_of[sale.player] for sale in sales or ()]
    # Only a player in a squad can be replaced, so his unsold namesakes do not make the name ambiguous.
    player = roster.find(name, {*sold, *range(len(board.auction.lots), len(board.auction.players))})
    vacancy = Vacancy(board, sales, player, on, [roster.find(other) for other in exclude])
    contract, candidates = vacancy.contract, _candidates(vacancy)
    tables = {"candidates": candidates, "like_for_like": candidates[candidates["same_role"]].reset_index(drop=True)}
    views = {
        "candidates": TableView("Who can be signed, by the wins that he adds over a whole season", _COLUMNS, SHOWN),
        "like_for_like": TableView("Like for like", tuple(c for c in _COLUMNS if c != "in_lineup"), 5),
    }
    answer = _headline(vacancy, candidates, tables["like_for_like"])
    if len(candidates):
        title = f"The line-up with {candidates['name'][0]} in the squad"
        report = lineup_report(board, vacancy.lineup_with(int(vacancy.ranked[0])), title)
        tables["lineup"], views["lineup"] = report.table, report.view
        answer.append(report.sentences[0])
    return Findings(
        title=f"Replacing {contract.player.name} for {contract.team} in {board.auction.season}",
        answer=answer,
        tables=tables,
        views={table: view for table, view in views.items() if len(tables[table])},
        charts=[Chart("bars", "Wins added", "candidates", "name", "wins_gain", rows=SHOWN)] if len(candidates) else [],
        notes=[*_notes(vacancy), *notes, *board_notes(board)],
        provenance=board_provenance(board),
    )


def _candidates(vacancy: Vacancy) -> pd.DataFrame:
    """A row for each who can be signed. Line-ups are picked only for those who are shown."""
    board, ranked = vacancy.board, vacancy.ranked
    lots, bits = [board.auction.lots[lot] for lot in ranked], board.players["traits"].to_numpy()
    plays = [lot in vacancy.lineup_with(lot).players for lot in ranked[:SHOWN].tolist()]
    return pd.DataFrame(
        {
            "list_no": [lot.list_no for lot in lots],
            "name": [lot.player.name for lot in lots],
            "position": [str(position) for position in board.players["position"].iloc[ranked]],
            "wins_gain": vacancy.wins_added(ranked),
            "in_lineup": pd.Series(plays, dtype="boolean").reindex(range(len(lots))),
            "impact": board.column("impact")[ranked],
            "base_price_lakh": [lot.base_price_lakh for lot in lots],
            "overseas": [lot.player.overseas for lot in lots],
            "age": pd.Series([lot.player.age(board.auction.date) for lot in lots], dtype=float) // 1,
            "same_role": vacancy.same_role(ranked),
            "similarity": similarity(bits[vacancy.player], bits[ranked]),
            "needs_scouting": board.needs_scouting[ranked],
            "cricsheet_id": pd.Series([lot.player.cricsheet_id for lot in lots], dtype=object),
        }
    )


def _headline(vacancy: Vacancy, candidates: pd.DataFrame, alike: pd.DataFrame) -> list[str]:
    contract, [lost] = vacancy.contract, vacancy.wins_added(np.array([vacancy.player]))
    terms = f" on a base price of at most {crore(contract.fee_lakh)}" if contract.fee_lakh else ""
    origin = "from home or overseas" if vacancy.has_overseas_place else "from home, as its overseas places are full"
    lines = [
        f"Without {contract.player.name}, {contract.team} lose {lost:z.2f} wins over a whole season. "
        f"The team may sign one player{terms}, {origin}."
    ]
    if not len(candidates):
        return [*lines, "Nobody on the list can be signed."]
    best = candidates.iloc[0]
    price = crore(best["base_price_lakh"])
    line = f"{best['name']} ({best['position']}, {price}) adds most: {best['wins_gain']:z.2f} wins."
    if len(alike) and not best["same_role"]:
        line += f" The best like-for-like is {alike['name'][0]}, with {alike['wins_gain'][0]:z.2f}."
    return [*lines, line]


def _notes(vacancy: Vacancy) -> list[str]:
    auction, counts = vacancy.board.auction, []
    left = np.ones(len(auction.lots), bool)
    for reason, barred in vacancy.barred.items():
        if count := int((left & barred).sum()):
            counts.append(f"{count:,} {reason}")
        left &= ~barred
    notes = [f"Left out of the {len(auction.lots):,} on the list: {'; '.join(counts) or 'nobody'}."]
    if vacancy.sales is None:
        notes.append(
            f"{auction.name} has no results, so the squad is the one held before it, and those who are more likely "
            "than not to go unsold are assumed to be free. `warroom results` adds the real sales."
        )
    known = f"Absences and signings are those known by {vacancy.day or 'the auction'}"
    return [*notes, f"{known}. --on sets the day, and --exclude leaves out anyone else. Ratings are as at the auction."]
