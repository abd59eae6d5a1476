"""Entropy, information gain, and the discretisation of numeric attributes."""

import numpy as np

from simulator.league.arrays import Floats, Ints
from simulator.valuation.classifiers.estimator import Attribute
from simulator.valuation.classifiers.tree import Split


def bits(counts: Floats) -> Floats:
    """Returns the entropy over the last axis, in bits, times the total weight of the cases."""
    total = np.einsum("...k->...", counts)
    each = np.einsum("...k,...k->...", counts, np.log2(np.maximum(counts, 1e-300)))
    return np.asarray(total * np.log2(np.maximum(total, 1e-300)) - each)


def gain(tally: Floats) -> float:
    """Returns the information gain, summed over the cases, of a split with this (branches, classes) tally."""
    return float(bits(tally.sum(axis=0)) - bits(tally).sum())


def best_cuts(x: Floats, class_weights: Floats, min_cases: float) -> tuple[Floats, Floats, Ints]:
    """For each column: the cut that gains most, its (2, classes) tally, and how many cuts there were to try.

    A cut leaves at least `min_cases` cases on each side. `x` has two rows or more.
    """
    order = np.argsort(x, axis=0)
    ranked = np.take_along_axis(x, order, axis=0)
    running = np.cumsum(class_weights[order] * ~np.isnan(ranked)[..., None], axis=0)
    below, above = running[:-1], running[-1] - running[:-1]
    lighter = np.minimum(np.einsum("...k->...", below), np.einsum("...k->...", above))
    allowed = (ranked[:-1] < ranked[1:]) & (lighter >= min_cases - 1e-9)
    best = np.where(allowed, bits(below) + bits(above), np.inf).argmin(axis=0), np.arange(x.shape[1])
    under, over = ranked[:-1][best], ranked[1:][best]
    middle = (under + over) / 2
    cuts = np.where(middle < over, middle, under)  # neighbouring floats have nothing between them
    return cuts, np.stack([below[best], above[best]], axis=1), allowed.sum(axis=0)


def discretise(x: Floats, class_weights: Floats, attributes: list[Attribute]) -> list[Split]:
    """Returns a split of each attribute: into its levels, or into intervals by the MDL rule."""
    return [
        Split.by_level(index, attribute) if attribute.levels else Split(index, _mdl_cuts(x[:, index], class_weights))
        for index, attribute in enumerate(attributes)
    ]


def _mdl_cuts(values: Floats, class_weights: Floats) -> tuple[float, ...]:
    """Cuts recursively while the gain exceeds Fayyad and Irani's minimum description length (MDL) threshold."""
    if len(values) < 2:
        return ()
    (cut,), (tally,), (tried,) = best_cuts(values[:, None], class_weights, 1)
    if not tried:
        return ()
    parts = np.vstack([tally.sum(axis=0), tally])
    classes = np.count_nonzero(parts, axis=1)
    whole, below, above = classes * bits(parts) / parts.sum(axis=1)
    if gain(tally) <= np.log2(tally.sum() - 1) + np.log2(3.0 ** classes[0] - 2) - (whole - below - above):
        return ()
    under, over = (_mdl_cuts(values[side], class_weights[side]) for side in (values <= cut, values > cut))
    return (*under, float(cut), *over)
