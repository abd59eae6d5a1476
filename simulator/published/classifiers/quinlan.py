"""Quinlan's ID3 and C4.5 decision trees, which no maintained library provides."""

from collections.abc import Iterator

import numpy as np
from scipy.special import betaincinv, chdtrc

from simulator.league.arrays import Floats, Ints
from simulator.published.classifiers.information import best_cuts, bits, discretise, gain
from simulator.valuation.classifiers.tree import Node, Split, Tree, route_rows


class ID3(Tree):
    """ID3: information gain, a branch for each value, and no pruning.

    Numbers are discretised first. An attribute is split on only if a chi-square test finds it relevant, at Quinlan's
    99% by default.
    """

    def __init__(self, significance: float = 0.01) -> None:
        self.significance = significance

    def _grow(self, x: Floats, y: Ints) -> Node:
        class_weights = self._one_hot(y)
        return self._branch(
            x, class_weights, [split for split in discretise(x, class_weights, self.attributes_) if split.width > 1]
        )

    def _branch(self, x: Floats, class_weights: Floats, splits: list[Split]) -> Node:
        tallies = {split: split.tally(x[:, split.attribute], class_weights) for split in splits}
        gains = {split: gain(tally) for split, tally in tallies.items() if _p_value(tally) < self.significance}
        if not gains:
            return Node(class_weights.sum(axis=0))
        best = max(gains, key=gains.__getitem__)
        rest = [split for split in splits if split != best]
        return Node(
            class_weights.sum(axis=0), best, [self._branch(*part, rest) for part in _divide(best, x, class_weights)]
        )


def _p_value(tally: Floats) -> float:
    """The chi-square p-value of branch and class being independent."""
    seen = tally[tally.any(axis=1)][:, tally.any(axis=0)]
    if min(seen.shape) < 2:
        return 1.0
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    return float(chdtrc((seen.shape[0] - 1) * (seen.shape[1] - 1), ((seen - expected) ** 2 / expected).sum()))


class C45(Tree):
    """Release 8: gain ratio, a branch for each level, fractional cases, pessimistic pruning and subtree raising."""

    def __init__(self, min_samples_leaf: int = 2, cf: float = 0.25) -> None:
        self.min_samples_leaf = min_samples_leaf
        self.cf = cf

    def _grow(self, x: Floats, y: Ints) -> Node:
        class_weights = self._one_hot(y)
        return self._prune(self._branch(x, class_weights), x, class_weights)[0]

    def _branch(self, x: Floats, class_weights: Floats) -> Node:
        counts = class_weights.sum(axis=0)
        divisible = len(x) > 1 and counts.sum() >= 2 * self.min_samples_leaf and np.count_nonzero(counts) > 1
        split = self._choose(x, class_weights) if divisible else None
        if split is None:
            return Node(counts)
        node = Node(counts, split, [self._branch(*part) for part in _divide(split, x, class_weights)])
        return node if _correct(node) > counts.max() + 1e-3 else Node(counts)

    def _choose(self, x: Floats, class_weights: Floats) -> Split | None:
        """The best gain ratio, among splits that gain at least the average."""
        cases = float(class_weights.sum())
        splits, gains, sizes = [], [], []
        numeric = [index for index, attribute in enumerate(self.attributes_) if not attribute.levels]
        # C4.5 sets a minimum branch size, and takes log2 of the number of cuts tried off a cut's gain.
        min_cases = max(self.min_samples_leaf, min(25, 0.1 * cases / class_weights.shape[1]))
        cuts, tallies, tried = best_cuts(x[:, numeric], class_weights, min_cases)
        net = bits(tallies.sum(axis=1)) - bits(tallies).sum(axis=1) - np.log2(np.maximum(tried, 1))
        for column in np.flatnonzero((tried > 0) & (net > 0)):
            splits.append(Split(numeric[column], (float(cuts[column]),)))
            gains.append(net[column])
            sizes.append(tallies[column].sum(axis=1))
        for index, attribute in enumerate(self.attributes_):
            if attribute.levels:
                split = Split.by_level(index, attribute)
                tally = split.tally(x[:, index], class_weights)
                if np.count_nonzero(tally.sum(axis=1) >= self.min_samples_leaf) >= 2:
                    splits.append(split)
                    gains.append(gain(tally))
                    sizes.append(tally.sum(axis=1))
        if max(gains, default=0) < 1e-9:
            return None
        split_information = [
            bits(np.append(size, max(cases - size.sum(), 0))) for size in sizes
        ]  # the unknown are a branch
        ratios = np.where(np.array(gains) >= np.mean(gains) - 1e-3 * cases, np.divide(gains, split_information), 0)
        return splits[int(ratios.argmax())]

    def _prune(self, node: Node, x: Floats, class_weights: Floats) -> tuple[Node, float]:
        """Returns the best of a leaf, the subtree and its largest branch, with that choice's estimated errors."""
        leaf = Node(class_weights.sum(axis=0))
        as_leaf = self._errors(leaf, x, class_weights)
        if node.split is None:
            return leaf, as_leaf
        parts = zip(node.children, _divide(node.split, x, class_weights), strict=True)
        children, errors = zip(*(self._prune(child, *part) for child, part in parts), strict=True)
        largest = max(children, key=lambda child: child.counts.sum())
        raised = self._errors(largest, x, class_weights)
        if as_leaf <= min(sum(errors), raised) + 0.1:  # C4.5 favours the simpler tree by 0.1 of an error
            return leaf, as_leaf
        if raised <= sum(errors) + 0.1:
            return self._prune(largest, x, class_weights)
        return Node(leaf.counts, node.split, list(children)), sum(errors)

    def _errors(self, node: Node, x: Floats, class_weights: Floats) -> float:
        """At each leaf, the upper confidence limit of a binomial error rate, times its cases."""
        if node.split is not None and len(x):
            parts = zip(node.children, _divide(node.split, x, class_weights), strict=True)
            return sum(self._errors(child, *part) for child, part in parts)
        counts = class_weights.sum(axis=0)
        cases, right = counts.sum(), counts.max()
        return float(cases * betaincinv(cases - right + 1, right, 1 - self.cf)) if cases else 0.0


def _correct(node: Node) -> float:
    """How many training cases the subtree classifies correctly."""
    return sum(map(_correct, node.children)) if node.children else float(node.counts.max())


def _divide(split: Split, x: Floats, class_weights: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The cases that go down each branch."""
    branches = split.branch(x[:, split.attribute])
    sizes = np.bincount(branches + 1, class_weights.sum(axis=1), split.width + 1)[1:]
    for rows, parts in route_rows(branches, sizes.astype(float)):
        yield x[rows], class_weights[rows] * parts[:, None]
