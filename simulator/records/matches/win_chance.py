"""Win probability from the state of play: a logistic regression for each innings (Akhtar and Scarf 2012)."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np

from simulator.league.arrays import Floats, Ints

WEIGHTS_FILE = Path(__file__).parents[1] / "data" / "matches" / "win_logit.json"

# The logit learns only from matches before the first shipped auction, so that no auction sees its future in it.
FITTED_BEFORE = date(2018, 1, 1)

_FULL_INNINGS = 120


@dataclass(frozen=True)
class Play:
    """An innings before its first delivery and after each: all (deliveries + 1,).

    `lead` is the runs scored, less the target in a chase.
    """

    chasing: bool
    lead: Ints
    balls_left: Ints
    wickets_down: Ints

    def terms(self) -> Floats:
        """(deliveries + 1, terms): the score or the rate required, and the balls and wickets in hand."""
        balls, down, one = self.balls_left, self.wickets_down / 10, np.ones(len(self.lead))
        if self.chasing:
            # The log of the rate fitted the last two overs far better than the runs required did.
            rate, root = np.log(np.maximum(-self.lead, 1) / (balls + 1)), np.sqrt(balls + 1)
            return np.array([rate, rate * root, one, root, root * down, root * down**2]).T
        terms = np.array([self.lead, one, down, balls, balls * down, balls * down**2])
        return np.asarray(terms / np.sqrt(balls + _FULL_INNINGS)).T


def win_chances(play: Play, weights: Floats) -> Floats:
    """The batting side's chance of winning, (deliveries + 1,). `weights` is (innings, terms).

    A chase that is over has its result, a tie being a half.
    """
    chances: Floats = 0.5 + 0.5 * np.tanh(play.terms() @ weights[int(play.chasing)] / 2)
    if play.chasing:
        over = (play.balls_left == 0) | (play.wickets_down >= 10)
        chances[over] = 0.5 * (play.lead[over] == -1)
        chances[play.lead >= 0] = 1
    return chances


def fit_weights(innings: Iterable[tuple[Play, bool]]) -> Floats:
    """Fits the two regressions to pairs of an innings and whether the batting side won. Returns (innings, terms)."""
    from sklearn.linear_model import LogisticRegression

    innings = list(innings)
    weights = []
    for chasing in (False, True):
        states = [(play.terms()[:-1], won) for play, won in innings if play.chasing == chasing]
        won = np.concatenate([np.full(len(terms), won) for terms, won in states])
        logit = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-8)
        weights.append(logit.fit(np.concatenate([terms for terms, _ in states]), won).coef_[0])
    return np.round(weights, 4)


@cache
def shipped_weights() -> Floats:
    return np.array(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))
