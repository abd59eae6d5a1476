"""What a line-up is picked on: where each player has batted and bowled, and his chance of being a regular."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.players import Position
from simulator.squad.lineup.sheet import BOWLER_OVERS
from simulator.squad.shapes import POSITIONS
from simulator.valuation.board import Board

# Log-odds of being among a squad's most used side, for each column of `selection_features`. They are
# `calibration.fit_selection` on the real squads of 2018 to 2022, which `benchmarks/lineups.py` prints.
SELECTION_WEIGHTS = np.array([-0.07, -1.05, 0.32, -1.05, 1.90, 0.36])
OPENING_SLOT = 1.5
_SCOUTED_MATCHES = 14


@dataclass(frozen=True)
class PlayerRecord:
    """One player of a squad. `player` is his index in `auction.players`.

    He has opened in the share `opens` of his innings, and otherwise batted at `lower_slot` on average. `phase_overs`
    are his overs a match in the powerplay, the middle and the death. `matches` are decayed with age, and
    `bowling_runs` are the runs a match that his bowling saves over a replacement's.
    """

    player: int
    name: str
    position: Position
    overseas: bool
    left_handed: bool | None
    keeps: bool
    opens: float
    lower_slot: float
    phase_overs: tuple[float, ...]
    matches: float
    bowling_runs: float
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
    names = ("opens", "bat_slot", "overs", "pp_share", "death_share", "keeps", "recent_matches")
    opens, slot, overs, powerplay, death, keeps, matches = (board.column(name)[members] for name in names)
    lower_slot = (slot - opens * OPENING_SLOT) / (1 - opens)
    phase_overs = overs[:, None] * np.column_stack([powerplay, 1 - powerplay - death, death])
    p_regular = 1 / (1 + np.exp(-selection_features(board, members, paid_lakh) @ SELECTION_WEIGHTS))
    if "availability" in board.players:
        p_regular *= board.column("availability")[members]
    rated = board.column("impact_bowling" if "impact_bowling" in board.players else "impact")[members]
    bowling_runs = np.fmax(rated, 0) * np.minimum(overs / BOWLER_OVERS, 1) / max(board.auction.rules.season_matches, 1)
    records = []
    for row, index in enumerate(members.tolist()):
        player, position = board.auction.players[index], POSITIONS[board.positions[index]]
        facts = player.name, position, player.overseas, player.left_handed, bool(keeps[row])
        usage = opens[row], lower_slot[row], tuple(phase_overs[row]), matches[row], bowling_runs[row]
        records.append(PlayerRecord(index, *facts, *usage, p_regular[row]))
    return records


def selection_features(board: Board, members: Ints, paid_lakh: Mapping[int, int]) -> Floats:
    """(members, 6) what predicts a regular place in one squad.

    The columns are a constant, being from overseas, log fee, the log of its rank among the squad's home or overseas
    players, `p_picked` and log recent matches. Impact adds nothing to these, but its percentile stands in for
    `p_picked` if the rating has none.
    """
    impact = np.nan_to_num(board.column("impact"))
    picked = board.column("p_picked") if "p_picked" in board.players else _percentiles(impact)
    overseas = np.array([board.auction.players[index].overseas for index in members], dtype=np.bool_)
    scouted = board.column("scouted")[members] > 0 if "scouted" in board.players else np.zeros_like(overseas)
    log_fee = _log_fees(board, members, paid_lakh, scouted)
    alike = overseas[:, None] == overseas
    rank = 0.5 + (alike * (1 + np.sign(log_fee - log_fee[:, None])) / 2).sum(axis=1)
    matches = board.column("recent_matches")[members]
    # The scouts have seen him play, even if the record has not.
    matches = np.where(scouted, np.maximum(matches, _SCOUTED_MATCHES), matches)
    return np.column_stack([np.ones(len(members)), overseas, log_fee, np.log(rank), picked[members], np.log1p(matches)])


def _log_fees(board: Board, members: Ints, paid_lakh: Mapping[int, int], scouted: Flags) -> Floats:
    """(members,) less their mean, so that years and currencies compare.

    A player whose fee is unknown, or whom the user has `scouted`, takes the fee at his rank by impact in the squad.
    So does a held player for whom that is higher than his own, since he has outgrown his contract.
    """
    listed = np.append(board.prices.mean, board.auction.fees)
    fees = np.array([paid_lakh.get(index, listed[index]) for index in members.tolist()], dtype=float)
    known = fees > 0
    if not known.any():
        return np.zeros(len(members))
    logs = np.log(np.where(known, fees, 1)) - np.log(fees[known]).mean()
    by_rank = np.quantile(logs[known], _percentiles(np.nan_to_num(board.column("impact")[members])))
    outgrown = (members >= len(board.auction.lots)) & (by_rank > logs)
    return np.asarray(np.where(known & ~scouted & ~outgrown, logs, by_rank))


def _percentiles(values: Floats) -> Floats:
    """From 0 to 1, with equal values sharing a rank."""
    ordered = np.sort(values)
    return np.asarray((ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / (2 * len(values)))
