"""The batter-against-bowler network, rated by PageRank (after Mukherjee 2014)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.published.ratings.scale import PublishedRating, for_players, recent
from simulator.records.past import Past
from simulator.valuation.form import ratio

DAMPING = 0.85
_STEPS = 150  # DAMPING to this power is under 1e-10


def page_rank(source: Ints, target: Ints, weight: Floats, size: int) -> Floats:
    """(size,) PageRank by power iteration, with a mean of 1. A node with no outgoing edge shares its rank among all."""
    passed = DAMPING * ratio(weight, np.bincount(source, weight, size).astype(float)[source])
    rank = np.ones(size)
    for _ in range(_STEPS):
        received = np.bincount(target, passed * rank[source], size)
        rank = received + (size - received.sum()) / max(size, 1)
    return rank


def network_scores(duels: pd.DataFrame) -> pd.DataFrame:
    """By player. Rank flows to a batter from the bowlers he scored off, and to a bowler from those he dismissed."""
    pairs = duels.groupby(["batter", "bowler"], as_index=False)[["runs", "outs"]].sum()
    (batter, batters), (bowler, bowlers) = pd.factorize(pairs["batter"]), pd.factorize(pairs["bowler"])
    runs, outs = pairs["runs"].to_numpy(float), pairs["outs"].to_numpy(float)

    def average(of: Ints) -> Floats:
        return np.asarray(np.bincount(of, runs) / np.maximum(np.bincount(of, outs), 1))[of]

    batting_edge = ratio(runs / np.maximum(outs, 1), average(bowler))
    bowling_edge = outs * average(batter) / np.maximum(average(bowler), 1)
    bowler = bowler + len(batters)
    rank = page_rank(
        np.r_[bowler, batter], np.r_[batter, bowler], np.r_[batting_edge, bowling_edge], len(batters) + len(bowlers)
    )
    batting, bowling = pd.Series(rank[: len(batters)], batters), pd.Series(rank[len(batters) :], bowlers)
    scores = pd.DataFrame({"bat_score": batting, "bowl_score": bowling})
    return scores.assign(score=scores.sum(axis=1))


@dataclass(frozen=True)
class NetworkRating(PublishedRating):
    def scores(self, auction: Auction, past: Past) -> pd.DataFrame:
        return for_players(network_scores(recent(past.duels, past)), auction)
