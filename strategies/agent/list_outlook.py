"""What the agent computes once from the list: each player's position and fallbacks, and the supply still to come."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.engine.setup import StartingState
from simulator.engine.state import NOBODY
from simulator.league.arrays import Floats, Ints
from simulator.league.players import Position, Role
from simulator.squad.shapes import SPIN
from simulator.valuation.board import Board
from simulator.valuation.needs import contributions, need_weights
from simulator.valuation.similarity import fallback_merit
from strategies.strategy import Briefing

# A duty is a role that every real squad has filled: a wicketkeeper, a spin bowler, and other bowlers.
KEEPING, SPINNING, BOWLING, NO_DUTY = range(4)
DUTIES = NO_DUTY + 1
# A squad of the usual size wants this many bowlers, and this many first-choice players and cover in each `Position`.
_USUAL_SQUAD, _BOWLERS = 25, 5
_REGULARS = np.array([2.0, 2.5, 1.7, 2.0, 2.0, 1.8, 2.5])
# Even the weakest player fills this much of a hole.
_LEAST_QUALITY = 0.2
# Caps that keep the work linear in the size of the list.
_FALLBACKS, _FALLBACK_POOL, _PARTNERS = 12, 600, 24


class ListOutlook(NamedTuple):
    """Arrays that all runs share. A stage is a value of `State.stage`. Lists of lots are padded with NOBODY."""

    position: Ints  # (players,)
    quality: Floats  # (players,) his value over that of the weakest first-choice player, up to 1
    contributions: Floats  # (players, 3) batting, bowling and experience
    duty: Ints  # (players,) the one that he meets, or NO_DUTY
    regulars: Floats  # (positions,) wanted in a squad
    duties: Ints  # (DUTIES,) wanted in a squad
    stopgaps: Ints  # (duties, n) lots who meet each duty, cheap home players first
    skills: Floats  # (lots, 3) the shares of his MVP that come from batting, bowling and experience
    price: Floats  # (lots,) lakh, the median given a sale
    log_base: Floats  # (lots,)
    fallbacks: Ints  # (lots, n) similar players in the same or a later set, best first
    partners: Ints  # (lots, n) the listed players with whom his lift is furthest from 1
    partner_lift: Floats  # (lots, n) log lift
    spend_due: Floats  # (stages,) lakh that the lots still to come are expected to take
    sales_due: Floats  # (stages, 2) home and overseas sales still expected
    scarcity: Floats  # (stages, positions) from near 0, with many regulars to come, to 1 with none


@lru_cache(maxsize=4)
def outlook_of(briefing: Briefing) -> ListOutlook:
    board, start = briefing.board, briefing.start
    auction, prices, lots = board.auction, board.prices, len(board.auction.lots)
    values, scale = briefing.strength.values, auction.rules.squad_max / _USUAL_SQUAD
    regular = np.sort(values)[::-1][: len(auction.teams) * auction.rules.side_size].min(initial=np.inf)
    quality = np.clip(values / max(regular, 1), _LEAST_QUALITY, 1)
    weights = need_weights(board)[:lots]
    is_position = board.positions[:lots, None] == np.arange(len(Position))
    regulars_due = _still_due(start, (prices.p_sold * quality[:lots])[:, None] * is_position)
    duty, duties = _duties(board)
    by_ease = np.lexsort((-prices.p_sold, start.terms.opening, start.terms.overseas))
    stopgaps = np.full((NO_DUTY, 8 * len(auction.teams)), NOBODY, np.int32)
    for index, row in enumerate(stopgaps):
        able = by_ease[duty[by_ease] == index][: len(row)]
        row[: len(able)] = able
    partners, partner_lift = _partners(board)
    return ListOutlook(
        position=board.positions.astype(np.int32),
        quality=quality.astype(np.float32),
        contributions=contributions(board).astype(np.float32, order="C"),
        duty=duty,
        regulars=(_REGULARS * min(scale, 1)).astype(np.float32),
        duties=duties,
        stopgaps=stopgaps,
        skills=(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)).astype(np.float32, order="C"),
        price=prices.at(0.5).astype(np.float32),
        log_base=np.log(start.terms.opening).astype(np.float32),
        fallbacks=_fallbacks(board),
        partners=partners,
        partner_lift=partner_lift,
        spend_due=_still_due(start, (prices.p_sold * prices.mean)[:, None])[:, 0].copy(),
        sales_due=_still_due(start, prices.p_sold[:, None] * (start.terms.overseas[:, None] == np.arange(2))),
        scarcity=1 / (1 + regulars_due / np.float32(len(auction.teams) / 4)),
    )


def _duties(board: Board) -> tuple[Ints, Ints]:
    """`ListOutlook.duty` and `ListOutlook.duties`."""
    auction = board.auction
    roles = np.array([player.role for player in auction.players], str)
    spins = (roles == Role.BOWLER) & (board.positions == SPIN)
    # On a list that shows too few spinners to go round, they count as any other bowlers.
    if spins.sum() < 2 * len(auction.teams):
        spins[:] = False
    spinners = int(spins.any())
    duty = np.select([roles == Role.KEEPER, spins, roles == Role.BOWLER], [KEEPING, SPINNING, BOWLING], NO_DUTY)
    bowlers = np.ceil(_BOWLERS * min(auction.rules.squad_max / _USUAL_SQUAD, 1))
    return duty.astype(np.int32), np.array([1, spinners, bowlers - spinners, 0], np.int32)


def _still_due(start: StartingState, amounts: Floats) -> Floats:
    """(stages, n) sums of (lots, n) `amounts` from each stage on. The draw is unknown, so a set is spread evenly."""
    totals = np.zeros((len(start.sets), amounts.shape[1]))
    np.add.at(totals, start.sets, (start.auction.p_listed[:, None] * amounts)[start.to_come])
    each = totals[start.sets] / np.bincount(start.sets)[start.sets, None]
    return np.vstack([each[::-1].cumsum(axis=0)[::-1], np.zeros(amounts.shape[1])]).astype(np.float32, order="C")


@lru_cache(maxsize=4)
def _fallbacks(board: Board) -> Ints:
    """`ListOutlook.fallbacks`, among the players most likely to sell."""
    likely = np.argsort(-board.prices.p_sold, kind="stable")[: max(_FALLBACK_POOL, 20 * len(board.auction.teams))]
    similar = np.full((len(board.auction.lots), _FALLBACKS), NOBODY, np.int32)
    sets, groups = np.array([lot.set_no for lot in board.auction.lots]), board.position_groups[likely]
    # A fallback is always of the same group of positions, so other pairs are not compared.
    for lots in (likely[groups == group] for group in np.unique(groups)):
        merit = np.where(sets[lots] >= sets[lots, None], fallback_merit(board, lots, lots), -np.inf)
        best = np.argsort(-merit, axis=1, kind="stable")[:, :_FALLBACKS]
        exists = np.isfinite(np.take_along_axis(merit, best, axis=1))
        similar[lots, : best.shape[1]] = np.where(exists, lots[best], NOBODY)
    return similar


@lru_cache(maxsize=4)
def _partners(board: Board) -> tuple[Ints, Floats]:
    """`ListOutlook.partners` and `ListOutlook.partner_lift`."""
    pairs, lots = board.pairs, len(board.auction.lots)
    listed = pairs.second < lots
    first, second, lift = pairs.first[listed], pairs.second[listed], np.tile(pairs.log_lift[listed], 2)
    player, partner = np.concatenate([first, second]), np.concatenate([second, first])
    order = np.lexsort((-np.abs(lift), player.astype(np.int16)))
    rank = np.arange(len(order)) - np.searchsorted(player[order], player[order])
    order, rank = order[rank < _PARTNERS], rank[rank < _PARTNERS]
    partners, partner_lift = np.full((lots, _PARTNERS), NOBODY, np.int32), np.zeros((lots, _PARTNERS), np.float32)
    partners[player[order], rank], partner_lift[player[order], rank] = partner[order], lift[order]
    return partners, partner_lift
