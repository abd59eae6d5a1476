"""What a line-up is picked on: where each player has batted and bowled, and his chance of being a regular."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from simulator.league.arrays import Floats, Ints
from simulator.league.players import Position
from simulator.squad.shapes import POSITIONS
from simulator.valuation.board import Board

# Log-odds of being among a squad's most used side, for each column of `selection_features`. They are
# `calibration.fit_selection` on the real squads of 2018 to 2022, which `benchmarks/lineups.py` prints.
SELECTION_WEIGHTS = np.array([-1.70, 0.70, 0.0068, 2.65, -0.46])
OPENING_SLOT = 1.5


@dataclass(frozen=True)
class PlayerRecord:
    """One player of a squad. `player` is his index in `auction.players`.

    He has opened in the share `opens` of his innings, and otherwise batted at `lower_slot` on average. `phase_overs`
    are his overs a match in the powerplay, the middle and the death. `matches` are decayed with age.
    """

    player: int
    name: str
    position: Position
    overseas: bool
    left_handed: bool | None
    keeps: bool
    spin: bool
    opens: float
    lower_slot: float
    phase_overs: tuple[float, ...]
    matches: float
    p_regular: float

    @property
    def overs(self) -> float:
        return sum(self.phase_overs)

    @property
    def bat_slot(self) -> float:
        return self.opens * OPENING_SLOT + (1 - self.opens) * self.lower_slot


def squad_records(board: Board, squad: Sequence[int] | Ints, paid_lakh: Mapping[int, int]) -> list[PlayerRecord]:
    """A record for each player, in order of index, so that the order of `squad` cannot change a line-up."""
    members = np.unique(np.array(squad, dtype=np.int64))
    members = members[members >= 0]
    names = ("opens", "bat_slot", "overs", "pp_share", "death_share", "keeps", "spin", "recent_matches")
    opens, slot, overs, powerplay, death, keeps, spin, matches = (board.column(name)[members] for name in names)
    lower_slot = (slot - opens * OPENING_SLOT) / (1 - opens)
    phase_overs = overs[:, None] * np.column_stack([powerplay, 1 - powerplay - death, death])
    p_regular = 1 / (1 + np.exp(-selection_features(board, members, paid_lakh) @ SELECTION_WEIGHTS))
    if "availability" in board.players:
        p_regular *= board.column("availability")[members]
    records = []
    for row, index in enumerate(members.tolist()):
        player, position = board.auction.players[index], POSITIONS[board.positions[index]]
        facts = player.name, position, player.overseas, player.left_handed, bool(keeps[row]), bool(spin[row])
        usage = opens[row], lower_slot[row], tuple(phase_overs[row]), matches[row]
        records.append(PlayerRecord(index, *facts, *usage, p_regular[row]))
    return records


def selection_features(board: Board, members: Ints, paid_lakh: Mapping[int, int]) -> Floats:
    """(members, 5) a constant, log fee against the mean of the squad's, impact, `p_picked`, and being from overseas.

    A rating with no `p_picked` gives each player his percentile by impact.
    """
    auction, impact = board.auction, np.nan_to_num(board.column("impact"))
    picked = board.column("p_picked") if "p_picked" in board.players else _percentiles(impact)
    listed = np.append(board.prices.mean, [held.fee_lakh for held in auction.held])
    fees = np.array([paid_lakh.get(index, listed[index]) for index in members.tolist()], dtype=float)
    known = fees > 0
    log_fees = np.log(fees[known]) - np.log(fees[known]).mean() if known.any() else np.zeros(1)
    # An unknown fee, or one that the user's own scouting overrules, is the fee of his rank by impact in the squad.
    log_fee = np.quantile(log_fees, _percentiles(impact[members]))
    scouted = board.column("scouted")[members] > 0 if "scouted" in board.players else np.zeros_like(known)
    if known.any():
        log_fee[known & ~scouted] = log_fees[~scouted[known]]
    overseas = [auction.players[index].overseas for index in members]
    return np.column_stack([np.ones(len(members)), log_fee, impact[members], picked[members], overseas])


def _percentiles(values: Floats) -> Floats:
    """From 0 to 1, with equal values sharing a rank."""
    ordered = np.sort(values)
    return np.asarray((ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / (2 * len(values)))
