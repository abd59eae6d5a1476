"""A squad's line-up: who plays, the batting order, the keeper, the overs by phase and the impact substitute.

`records.py` reads how each player has been used and how likely he is to be a regular, `programme.py` picks the line-up
with PuLP, and `gaps.py` says what it lacks.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from simulator.league.arrays import Ints
from simulator.squad.brief import Brief
from simulator.squad.lineup.gaps import find_gaps
from simulator.squad.lineup.programme import LineupMilp
from simulator.squad.lineup.records import squad_records
from simulator.squad.lineup.sheet import Lineup, Selection
from simulator.squad.shapes import COVER, POSITIONS
from simulator.squad.strength import Side, SideStrength
from simulator.valuation.board import Board

__all__ = ["Lineup", "Selection", "pick_lineup", "side_of"]


def pick_lineup(
    board: Board, squad: Sequence[int] | Ints, brief: Brief | None = None, paid_lakh: Mapping[int, int] | None = None
) -> Lineup:
    """The line-up that a coach would most likely field from `squad`: indices in `auction.players`, -1 being ignored.

    Any squad has one. `paid_lakh` has the prices paid, by index. Without one, a held player has his fee, and a listed
    player his forecast price.
    """
    records = squad_records(board, squad, paid_lakh or {})
    lineup = LineupMilp(records, board.auction.rules, brief or Brief()).solve()
    return replace(lineup, gaps=find_gaps(lineup, records, board.auction.rules))


def side_of(lineup: Lineup, strength: SideStrength, squad: Sequence[int] | Ints) -> Side:
    """The squad's `Side` with the line-up's players in it, for tables that go by position."""
    strongest = strength.side(squad)
    players = sorted(lineup.players, key=lambda player: (strength.positions[player], -strength.values[player]))
    cover = [player for player in (*strongest.players, *strongest.cover) if player not in players]
    return Side(
        players=tuple(players),
        positions=tuple(POSITIONS[index] for index in strength.positions[players]),
        holes=strongest.holes[len(players) - len(strongest.players) :],
        cover=tuple(cover[:COVER]),
    )
