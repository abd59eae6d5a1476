"""What every side can work out on the eve: who does which job, what is still to come, and who could stand in."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.engine.setup import StartingState
from simulator.league.arrays import Floats, Ints
from simulator.league.players import Position, Role
from simulator.squad.shapes import SPIN
from simulator.valuation.board import Board
from simulator.valuation.needs import contributions, need_weights
from simulator.valuation.similarity import fallback_merit
from strategies.strategy import Briefing

# What no side will end the day without: a keeper, a spin bowler and other bowlers. Every real squad has had as many.
KEEPING, SPINNING, BOWLING, NO_DUTY = range(4)
_BOWLERS_IN_25 = 5
# Players of a regular's standard that a squad looks for, by `Position`: a side of twelve and cover for it.
_REGULARS = np.array([2.0, 2.5, 1.7, 2.0, 2.0, 1.8, 2.5])
# Even the weakest player goes this far toward filling a hole.
_LEAST_STANDING = 0.2
# Lengths that keep the work in step with the size of the list.
_FALLBACKS, _FALLBACK_POOL, _PARTNERS = 12, 600, 24


class ListOutlook(NamedTuple):
    """A stage is an entry of `State.stage`; there is one more than there are lots to come."""

    position: Ints  # (players,)
    standing: Floats  # (players,) how much of a regular he is, up to 1
    supplies: Floats  # (players, 3) batting, bowling and experience
    duty: Ints  # (players,) the one that he meets, or NO_DUTY
    regulars: Floats  # (positions,) wanted in a squad
    duties: Ints  # (duties + 1,) wanted in a squad
    stopgaps: Ints  # (duties, n) lots that any side could turn to: cheap and from home first, padded with -1
    skills: Floats  # (lots, 3) the share of his MVP that comes from each of the three
    price: Floats  # (lots,) lakh, the median given a sale
    log_base: Floats  # (lots,)
    similar: Ints  # (lots, n) fallbacks, best first, padded with -1
    partners: Ints  # (lots, n) the listed players with whom his lift is furthest from 1, padded with -1
    partner_lift: Floats  # (lots, n) log lift
    spend_due: Floats  # (stages,) lakh that the lots still to come are expected to take
    sales_due: Floats  # (stages, 2) home and overseas
    dry: Floats  # (stages, positions) from near 0, with many regulars to come, to 1 with none


@lru_cache(maxsize=4)
def outlook_of(briefing: Briefing) -> ListOutlook:
    board, start = briefing.board, briefing.start
    auction, prices, lots = board.auction, board.prices, len(board.auction.lots)
    values, scale = briefing.strength.values, auction.rules.squad_max / 25
    regular = np.sort(values)[::-1][: len(auction.teams) * auction.rules.side_size].min(initial=np.inf)
    standing = np.clip(values / max(regular, 1), _LEAST_STANDING, 1)
    weights = need_weights(board)[:lots]
    is_position = board.positions[:lots, None] == np.arange(len(Position))
    regulars_due = _still_due(start, (prices.p_sold * standing[:lots])[:, None] * is_position)
    duty, duties = _duties(board)
    by_ease = np.lexsort((-prices.p_sold, start.terms.opening, start.terms.overseas))
    stopgaps = np.full((NO_DUTY, 8 * len(auction.teams)), -1, np.int32)
    for place, row in enumerate(stopgaps):
        able = by_ease[duty[by_ease] == place][: len(row)]
        row[: len(able)] = able
    partners, partner_lift = _partners(board)
    return ListOutlook(
        position=board.positions.astype(np.int32),
        standing=standing.astype(np.float32),
        supplies=contributions(board).astype(np.float32, order="C"),
        duty=duty,
        regulars=(_REGULARS * min(scale, 1)).astype(np.float32),
        duties=duties,
        stopgaps=stopgaps,
        skills=(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)).astype(np.float32, order="C"),
        price=prices.at(0.5).astype(np.float32),
        log_base=np.log(start.terms.opening).astype(np.float32),
        similar=_similar(board),
        partners=partners,
        partner_lift=partner_lift,
        spend_due=_still_due(start, (prices.p_sold * prices.mean)[:, None])[:, 0].copy(),
        sales_due=_still_due(start, prices.p_sold[:, None] * (start.terms.overseas[:, None] == np.arange(2))),
        dry=1 / (1 + regulars_due / np.float32(len(auction.teams) / 4)),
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
    bowlers = np.ceil(_BOWLERS_IN_25 * min(auction.rules.squad_max / 25, 1))
    return duty.astype(np.int32), np.array([1, spinners, bowlers - spinners, 0], np.int32)


def _still_due(start: StartingState, amounts: Floats) -> Floats:
    """(stages, n) sums of (lots, n) `amounts` from each stage on. The draw is unknown, so a set is spread evenly."""
    totals = np.zeros((len(start.sets), amounts.shape[1]))
    np.add.at(totals, start.sets, amounts[start.to_come])
    each = totals[start.sets] / np.bincount(start.sets)[start.sets, None]
    return np.vstack([each[::-1].cumsum(axis=0)[::-1], np.zeros(amounts.shape[1])]).astype(np.float32, order="C")


@lru_cache(maxsize=4)
def _similar(board: Board) -> Ints:
    likely = np.argsort(-board.prices.p_sold, kind="stable")[: max(_FALLBACK_POOL, 20 * len(board.auction.teams))]
    similar = np.full((len(board.auction.lots), _FALLBACKS), -1, np.int32)
    sets = np.array([lot.set_no for lot in board.auction.lots])[likely]
    merit = np.where(sets >= sets[:, None], fallback_merit(board, likely, likely), -np.inf)
    best = np.argsort(-merit, axis=1, kind="stable")[:, :_FALLBACKS]
    similar[likely, : best.shape[1]] = np.where(np.isfinite(np.take_along_axis(merit, best, axis=1)), likely[best], -1)
    return similar


def _partners(board: Board) -> tuple[Ints, Floats]:
    pairs, lots = board.pairs, len(board.auction.lots)
    listed = pairs.second < lots
    first, second, lift = pairs.first[listed], pairs.second[listed], np.tile(pairs.log_lift[listed], 2)
    player, partner = np.concatenate([first, second]), np.concatenate([second, first])
    order = np.lexsort((-np.abs(lift), player))
    rank = np.arange(len(order)) - np.searchsorted(player[order], player[order])
    order, rank = order[rank < _PARTNERS], rank[rank < _PARTNERS]
    partners, partner_lift = np.full((lots, _PARTNERS), -1, np.int32), np.zeros((lots, _PARTNERS), np.float32)
    partners[player[order], rank], partner_lift[player[order], rank] = partner[order], lift[order]
    return partners, partner_lift
