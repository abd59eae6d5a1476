"""Putting a franchise's own marks, ranks or tiers on the scale of impact, by quantile matching."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats

# Judged: with fewer rated players whose record we know, their impacts are too few to serve as a scale.
ENOUGH_KNOWN = 8


@dataclass(frozen=True)
class OwnRating:
    """A player's mark, rank or tier. `text` is as it was typed, and a higher `score` is better.

    `fixed_impact` is what a mark or a letter is worth taken alone; a rank or a tier has no such meaning. `weight` is
    the share of the way from our impact to theirs that he is moved.
    """

    text: str
    score: float
    fixed_impact: float | None
    weight: float


def _matched(scores: Floats, impact: Floats) -> Floats:
    """Our impacts, dealt out again in the order of their scores. Equal scores keep our order."""
    matched = np.empty(len(scores))
    matched[np.lexsort((impact, scores))] = np.sort(impact)
    return matched


def matched_impacts(ratings: Sequence[OwnRating], impact: Floats, known: Flags) -> Floats:
    """(ratings,) what each rating is worth. `impact` is ours for the same players, and `known` who has a record.

    Only the rated players set the scale, so a list of nothing but stars stays one of stars, and a list in our own order
    changes nobody. A player with no record takes the mean impact of the known players rated as he is, by interpolation.
    """
    scores = np.array([rating.score for rating in ratings])
    fixed = np.array([rating.fixed_impact for rating in ratings], dtype=float)
    alone = np.where(np.isnan(fixed), impact, fixed)
    if known.sum() < ENOUGH_KNOWN or np.ptp(scores[known]) == 0:
        return _matched(scores, impact) if np.isnan(fixed).any() else fixed
    matched = _matched(scores[known], impact[known])
    means = pd.Series(matched).groupby(scores[known]).mean()
    result: Floats = np.interp(scores, means.index, means)
    # Beyond the known players' ratings there is nothing to interpolate between, and only the order is certain.
    result = np.where(scores < means.index[0], np.minimum(alone, matched.min()), result)
    result = np.where(scores > means.index[-1], np.maximum(alone, matched.max()), result)
    result[known] = matched
    return result
