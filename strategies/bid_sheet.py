"""A strategist's own limits, and the bidder that keeps to them."""

from __future__ import annotations

import tomllib
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from simulator.engine.bidder import Bidder, View
from simulator.engine.state import NOBODY, TO_COME
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import LAKH_PER_CRORE, crore, in_points
from simulator.league.names import normalised
from simulator.records.files.cells import LEAST_LAKH
from simulator.records.files.problems import Problems, warn
from simulator.records.roster import Roster
from simulator.squad.brief import Brief, amended
from strategies.agent.limits import final_raises
from strategies.marginal.lock_reserves import LockReserves
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, MakeBidder, Strategy
from strategies.wrappers import BidderWrapper

# What a team keeps back for the players on its sheet.
_KEPT = _LAKH, _SLOTS, _OVERSEAS_SLOTS = range(3)
# Nearly twice the record price, 27 crore in 2025.
_IMPLAUSIBLE_LAKH = 5000


@dataclass(frozen=True)
class SheetLine:
    """One row of a bid sheet. `player` is any name for him, and `list_no` tells namesakes apart.

    Once the team has `take` players of a `group`, it bids for no more of them. Once the player named in `if_lost` has
    been sold to another team, the limit is `then_lakh`.
    """

    player: str
    limit_lakh: int
    group: str | None = None
    take: int | None = None
    where: str = field(default="the bid sheet", compare=False)
    list_no: int | None = None
    if_lost: str | None = None
    then_lakh: int | None = None


@dataclass(frozen=True)
class BidSheet(Strategy):
    """Bids up to the limit stated for each player, and never above it.

    With `fill`, `filler` bids for the other slots, out of the money that the sheet is not expected to need,
    and no more than `others_lakh` for any one. It keeps to `orders`, which are lines of a team brief.
    """

    name = "bid sheet"
    lines: tuple[SheetLine, ...]
    fill: bool = True
    filler: Strategy = field(default_factory=Optimizer)
    others_lakh: int | None = None
    orders: tuple[str, ...] = ()

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        auction, prices = briefing.board.auction, briefing.board.prices
        lots = self._lots(auction)
        names = [normalised(line.group) if line.group else f"#{row}" for row, line in enumerate(self.lines)]
        group = np.unique(names, return_inverse=True)[1]
        takes = np.ones(len(set(names)), int)
        for line, index in zip(self.lines, group, strict=True):
            if line.take is not None:
                takes[index] = line.take
        limits = np.array([line.limit_lakh for line in self.lines], np.float32)
        within = prices.quantiles[lots] <= limits[:, None]
        base = briefing.start.terms.opening[lots]
        chance = (prices.p_sold[lots] * within.mean(axis=1) + 1 - prices.p_sold[lots]) * (limits >= base)
        # For a player whom it is likely to win, it keeps all that he could cost within his limit.
        reserves = np.minimum(limits, prices.at(1)[lots]) * np.minimum(2 * chance, 1)
        others = np.inf if self.others_lakh is None else self.others_lakh
        caps = np.bincount(lots, limits, len(auction.lots))
        briefed = self._briefed(briefing, seats, caps > 0)
        briefs = [briefed.briefs.get(auction.codes[seat], Brief()) for seat in seats]
        by_seat = (
            [brief.at_most_one for brief in briefs],
            [LockReserves.of(briefing.board, one, caps) for one in briefs],
        )
        instead = self._if_lost(auction), np.array([line.then_lakh or 0 for line in self.lines], np.float32)
        sheet = _Sheet(
            lots, limits, group, takes, reserves.astype(np.float32), chance >= 0.5, others, *instead, *by_seat
        )
        return partial(_Bidder, sheet, self.filler.prepare(briefed, seats) if self.fill and others else _Idle)

    def limits(self, auction: Auction) -> dict[int, int]:
        """Lakh, by lot."""
        return dict(zip(self._lots(auction).tolist(), (line.limit_lakh for line in self.lines), strict=True))

    def _if_lost(self, auction: Auction) -> Ints:
        """(lines,) the lot that each line's `if_lost` names, or NOBODY."""
        roster, problems, lots = Roster(auction), Problems(), np.full(len(self.lines), NOBODY)
        for row, line in enumerate(self.lines):
            with problems.at(line.where):
                if line.if_lost:
                    lots[row] = roster.find(line.if_lost)
                    if held := auction.held_at(lots[row]):
                        raise UserError(
                            f"{held.player.name} is held by {held.team}, so cannot be lost in this auction."
                        )
        problems.stop_if_any()
        return lots

    def _ordered(self, brief: Brief, auction: Auction) -> Brief:
        """`brief` with the sheet's orders."""
        return amended(brief, tomllib.loads("\n".join(self.orders)), auction, "the bid sheet") if self.orders else brief

    def _briefed(self, briefing: Briefing, seats: tuple[int, ...], wanted: Flags) -> Briefing:
        """The briefs with the sheet's orders. A lock among those lapses if the sheet no longer has him as `wanted`.

        The filler is also told its limit, so that it saves for nobody whom it may not buy.
        """
        if self.others_lakh is None and not self.orders:
            return briefing
        auction, briefs = briefing.board.auction, dict(briefing.briefs)
        for code in (auction.codes[seat] for seat in seats):
            own = briefs.get(code, Brief())
            brief = self._ordered(own, auction)
            lock = tuple({*own.lock, *np.intersect1d(brief.lock, np.flatnonzero(wanted)).astype(int).tolist()})
            caps = [lakh for lakh in (self.others_lakh, brief.max_price) if lakh]
            briefs[code] = replace(brief, lock=lock, max_price=min(caps, default=None))
        return replace(briefing, briefs=briefs)

    def _lots(self, auction: Auction) -> Ints:
        roster, problems, lots = Roster(auction), Problems(), []
        for line in self.lines:
            with problems.at(line.where):
                found = roster.matches(line.player)
                numbered = [lot for lot in found if line.list_no and lot in roster.matches(f"#{line.list_no}")]
                lot = numbered[0] if numbered else roster.find(line.player)
                lots.append(lot)
                if held := auction.held_at(lot):
                    raise UserError(f"{held.player.name} is held by {held.team}, and is not in this auction.")
        problems.stop_if_any()
        counts = Counter(lots)
        for line, lot in zip(self.lines, lots, strict=True):
            if counts[lot] > 1:
                problems.add(line.where, f"{auction.players[lot].name} is on the sheet more than once. Keep one row.")
        problems.stop_if_any()
        self._warn_of_units(auction, lots)
        return np.array(lots, int)

    def _warn_of_units(self, auction: Auction, lots: list[int]) -> None:
        """Points out limits that make more sense in the other unit, once for each kind of mistake."""
        richest, doubts = max(team.purse_lakh for team in auction.teams), Problems()
        locked = self._ordered(Brief(), auction).lock
        for line, lot in zip(self.lines, lots, strict=True):
            limit, base = line.limit_lakh, auction.lots[lot].base_price_lakh
            as_lakh = limit / LAKH_PER_CRORE
            stated, in_lakh = f"{crore(limit)} for {line.player}", f"Was {as_lakh:g} lakh meant?"
            if in_points() and not 0 < limit < base:
                continue
            if 0 < limit < base:
                could_be = not in_points() and limit * LAKH_PER_CRORE < min(richest, _IMPLAUSIBLE_LAKH)
                in_crore = f" Was {limit} cr meant?" if could_be else ""
                cause, what = "low", f"{line.player} opens at {crore(base)}, over his limit, so gets no bid.{in_crore}"
            elif limit > richest:
                cause, what = "over", f"{stated} is over any purse. {in_lakh}"
            elif lot not in locked and (as_lakh >= max(base, LEAST_LAKH) or limit >= _IMPLAUSIBLE_LAKH):
                cause, what = "high", f"{stated} is far above his base price of {crore(base)}. {in_lakh}"
            else:
                continue
            doubts.add(line.where, what, cause=cause, value=line.player)
        for doubt in doubts.found:
            warn(doubt)
        others = 0 if in_points() else self.others_lakh or 0
        if 0 < others < auction.lowest_base:
            warn(f"The bid sheet's {others} lakh for anyone else is under every base price. Was {others} cr meant?")
        elif others >= _IMPLAUSIBLE_LAKH:
            warn(f"The bid sheet allows {crore(others)} for anyone else. Was {others / LAKH_PER_CRORE:g} lakh meant?")


@dataclass(frozen=True)
class _Sheet:
    """A bid sheet as arrays. They are (lines,), except `takes`, which is (groups,).

    `others` is the limit for anyone else, and the last two hold a part of each seat's brief.
    """

    lots: Ints
    limits: Floats
    group: Ints
    takes: Ints
    reserves: Floats
    likely: Flags
    others: float
    if_lost: Ints
    then_limits: Floats
    at_most_one: list[tuple[tuple[int, ...], ...]]
    lock_reserves: list[LockReserves]


class _Idle(Bidder):
    """The filler of a sheet that bids for nobody else."""

    def limits(self) -> Floats:
        return np.zeros((self.view.runs, len(self.view.seats)))

    def nominations(self) -> Flags:
        return np.zeros(self.view.state.owner.shape, bool)

    def reasons(self) -> list[str]:
        return ["not on its sheet"] * len(self.view.seats)


class _Bidder(BidderWrapper):
    def __init__(self, sheet: _Sheet, inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.sheet = sheet
        self.line_of = np.full(len(view.terms.opening) + 1, NOBODY)
        self.line_of[sheet.lots] = np.arange(len(sheet.lots))
        owned = view.state.owner[0, sheet.lots] == view.seats[:, None]
        wanted = sheet.takes - np.array([np.bincount(sheet.group, mine, len(sheet.takes)) for mine in owned], int)
        self.wanted = np.repeat(wanted[None], view.runs, axis=0)  # (runs, seats, groups)
        self.kept = np.zeros((view.runs, len(view.seats), len(_KEPT)), np.float32)
        self.shares = np.zeros((*self.wanted.shape, len(_KEPT)), np.float32)  # the same by group
        for group in range(len(sheet.takes)):
            self._reserve(np.arange(view.runs), group)

    def limits(self) -> Floats:
        return self._answer(self.inner.limits())

    def match_limits(self) -> Floats:
        return self._answer(self.inner.match_limits())

    def final_bids(self) -> Floats:
        """Its limit. That of a locked player is the whole purse, so it goes part of the way, as the optimizer does."""
        state, limits = self.view.state, self._answer(self.inner.final_bids()).astype(np.float32)
        raises = limits.copy()
        final_raises(state.offered, state.price, limits, np.float32(Optimizer.bluff), raises)
        locked = np.column_stack([np.isin(state.lot, reserves.lots) for reserves in self.sheet.lock_reserves])
        return np.where(locked, np.minimum(raises, limits), limits)

    def nominations(self) -> Flags:
        sheet, view = self.sheet, self.view
        nominated = np.broadcast_to(self.inner.nominations(), view.state.owner.shape).copy()
        wanted = np.take((self.wanted > 0).any(axis=1), sheet.group, axis=1)
        nominated[:, sheet.lots] = wanted & (
            np.maximum(sheet.limits, sheet.then_limits) >= view.terms.opening[sheet.lots]
        )
        return nominated

    def avoided_lots(self) -> Flags:
        return np.asarray((self.line_of[:-1] != NOBODY) | self.inner.avoided_lots())

    def hammer_falls(self) -> None:
        self.inner.hammer_falls()
        state = self.view.state
        runs = np.flatnonzero(self.line_of[state.lot] != NOBODY)
        groups = self.sheet.group[self.line_of[state.lot[runs]]]
        self.wanted[runs, :, groups] -= state.leader[runs, None] == self.view.seats
        for group in np.unique(groups):
            self._reserve(runs[groups == group], group)

    def reasons(self) -> list[str]:
        line = self.line_of[self.view.state.lot[0]]
        if line == NOBODY:
            return self.inner.reasons()
        stated = zip(self._stated(self.line_of[self.view.state.lot])[0], self.wanted[0], strict=True)
        return [
            f"its sheet says {crore(lakh)}"
            if wanted[self.sheet.group[line]] > 0
            else "his group on its sheet is filled"
            for lakh, wanted in stated
        ]

    def _stated(self, line: Ints) -> Floats:
        """(runs, seats) the sheet's limit for each run's `line`, as the run stands."""
        view, sheet, runs = self.view, self.sheet, np.arange(self.view.runs)
        state, target = view.state, sheet.if_lost[line]
        buyer = state.owner[runs, target, None]
        lost = (target[:, None] != NOBODY) & (buyer >= 0) & (buyer != view.seats)
        stated = np.where(lost, sheet.then_limits[line, None], sheet.limits[line, None])
        stated *= self.wanted[runs, :, sheet.group[line]] > 0
        for index, seat in enumerate(view.seats):
            for players in sheet.at_most_one[index]:
                has_one = np.isin(state.squads[:, seat], players).any(axis=1)
                stated[has_one & np.isin(state.lot, players), index] = 0
            if len((reserves := sheet.lock_reserves[index]).lots):
                stated[:, index] = np.minimum(stated[:, index], reserves.most(view.terms, state, seat, state.lot))
        return stated

    def _answer(self, others: Floats) -> Floats:
        """The sheet's limit for a player on it; else the filler's, within the money and slots not kept back."""
        view, sheet, state = self.view, self.sheet, self.view.state
        line, seats = self.line_of[state.lot], view.seats
        free_abroad = state.overseas[:, seats] + self.kept[..., _OVERSEAS_SLOTS] < view.terms.overseas_max
        free = state.size[:, seats] + self.kept[..., _SLOTS] < view.terms.squad_max
        free &= free_abroad | (view.terms.overseas[state.lot, None] == 0)
        spare = np.minimum(others, state.ceiling[:, 0, seats] - self.kept[..., _LAKH]) * free
        return np.where(line[:, None] == NOBODY, np.minimum(spare, sheet.others), self._stated(line))

    def _reserve(self, runs: Ints, group: int) -> None:
        """Keep money and slots for the dearest of a group who are still to come, as many as it still wants."""
        sheet = self.sheet
        lines = np.flatnonzero((sheet.group == group) & (sheet.reserves > 0))
        lines = lines[np.argsort(-sheet.reserves[lines], kind="stable")]
        coming = (self.view.state.owner[np.ix_(runs, sheet.lots[lines])] == TO_COME)[:, None]
        counted = coming & (coming.cumsum(axis=2) <= self.wanted[runs, :, group, None])
        likely = sheet.likely[lines]
        needs = np.column_stack(
            [sheet.reserves[lines].round(), likely, likely * self.view.terms.overseas[sheet.lots[lines]]]
        )
        share = (counted[..., None] * needs).sum(axis=2)
        self.kept[runs] += share - self.shares[runs, :, group]
        self.shares[runs, :, group] = share
