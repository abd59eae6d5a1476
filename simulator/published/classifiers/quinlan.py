"""Quinlan's three trees. C5.0 is grown by c50py; no library in good repair has the other two."""

from collections.abc import Iterator

import numpy as np
from scipy.special import betaincinv, chdtrc

from simulator.league.arrays import Floats, Ints
from simulator.published.classifiers.information import best_cuts, bits, discretise, gain
from simulator.valuation.classifiers.tree import Node, Split, Tree, route_rows


class ID3(Tree):
    """Information gain, a branch for each value, and no pruning.

    ID3 knows only nominal attributes, so numbers are first cut into intervals. Against noise it asks only about an
    attribute that a chi-square test finds relevant, at Quinlan's 99% by default.
    """

    def __init__(self, significance: float = 0.01) -> None:
        self.significance = significance

    def _grow(self, x: Floats, y: Ints) -> Node:
        votes = self._votes(y)
        return self._branch(x, votes, [split for split in discretise(x, votes, self.attributes_) if split.width > 1])

    def _branch(self, x: Floats, votes: Floats, splits: list[Split]) -> Node:
        tallies = {split: split.tally(x[:, split.attribute], votes) for split in splits}
        gains = {split: gain(tally) for split, tally in tallies.items() if _by_chance(tally) < self.significance}
        if not gains:
            return Node(votes.sum(axis=0))
        best = max(gains, key=gains.__getitem__)
        rest = [split for split in splits if split != best]
        return Node(votes.sum(axis=0), best, [self._branch(*part, rest) for part in _divide(best, x, votes)])


def _by_chance(tally: Floats) -> float:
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
        votes = self._votes(y)
        return self._prune(self._branch(x, votes), x, votes)[0]

    def _branch(self, x: Floats, votes: Floats) -> Node:
        counts = votes.sum(axis=0)
        divisible = len(x) > 1 and counts.sum() >= 2 * self.min_samples_leaf and np.count_nonzero(counts) > 1
        split = self._choose(x, votes) if divisible else None
        if split is None:
            return Node(counts)
        node = Node(counts, split, [self._branch(*part) for part in _divide(split, x, votes)])
        return node if _right(node) > counts.max() + 1e-3 else Node(counts)

    def _choose(self, x: Floats, votes: Floats) -> Split | None:
        """The best gain ratio, among splits that gain at least the average."""
        cases = float(votes.sum())
        splits, gains, sizes = [], [], []
        numeric = [place for place, attribute in enumerate(self.attributes_) if not attribute.levels]
        # C4.5 stops a large node from shedding a handful of cases, and charges a cut for having been chosen.
        fewest = max(self.min_samples_leaf, min(25, 0.1 * cases / votes.shape[1]))
        cuts, tallies, tried = best_cuts(x[:, numeric], votes, fewest)
        net = bits(tallies.sum(axis=1)) - bits(tallies).sum(axis=1) - np.log2(np.maximum(tried, 1))
        for column in np.flatnonzero((tried > 0) & (net > 0)):
            splits.append(Split(numeric[column], (float(cuts[column]),)))
            gains.append(net[column])
            sizes.append(tallies[column].sum(axis=1))
        for place, attribute in enumerate(self.attributes_):
            if attribute.levels:
                split = Split.by_level(place, attribute)
                tally = split.tally(x[:, place], votes)
                if np.count_nonzero(tally.sum(axis=1) >= self.min_samples_leaf) >= 2:
                    splits.append(split)
                    gains.append(gain(tally))
                    sizes.append(tally.sum(axis=1))
        if max(gains, default=0) < 1e-9:
            return None
        spreads = [bits(np.append(size, max(cases - size.sum(), 0))) for size in sizes]  # the unknown are a branch
        ratios = np.where(np.array(gains) >= np.mean(gains) - 1e-3 * cases, np.divide(gains, spreads), 0)
        return splits[int(ratios.argmax())]

    def _prune(self, node: Node, x: Floats, votes: Floats) -> tuple[Node, float]:
        """The best of a leaf, the subtree, and its largest branch in its place; and the errors expected of it."""
        leaf = Node(votes.sum(axis=0))
        as_leaf = self._errors(leaf, x, votes)
        if node.split is None:
            return leaf, as_leaf
        parts = zip(node.children, _divide(node.split, x, votes), strict=True)
        children, errors = zip(*(self._prune(child, *part) for child, part in parts), strict=True)
        largest = max(children, key=lambda child: child.counts.sum())
        raised = self._errors(largest, x, votes)
        if as_leaf <= min(sum(errors), raised) + 0.1:  # C4.5 gives the simpler tree a tenth of an error's start
            return leaf, as_leaf
        if raised <= sum(errors) + 0.1:
            return self._prune(largest, x, votes)
        return Node(leaf.counts, node.split, list(children)), sum(errors)

    def _errors(self, node: Node, x: Floats, votes: Floats) -> float:
        """At each leaf, the upper confidence limit of a binomial error rate, times its cases."""
        if node.split is not None and len(x):
            parts = zip(node.children, _divide(node.split, x, votes), strict=True)
            return sum(self._errors(child, *part) for child, part in parts)
        counts = votes.sum(axis=0)
        cases, right = counts.sum(), counts.max()
        return float(cases * betaincinv(cases - right + 1, right, 1 - self.cf)) if cases else 0.0


def _right(node: Node) -> float:
    """How many training cases the subtree classifies correctly."""
    return sum(map(_right, node.children)) if node.children else float(node.counts.max())


def _divide(split: Split, x: Floats, votes: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The cases that go down each branch."""
    branches = split.branch(x[:, split.attribute])
    sizes = np.bincount(branches + 1, votes.sum(axis=1), split.width + 1)[1:]
    for rows, parts in route_rows(branches, sizes.astype(float)):
        yield x[rows], votes[rows] * parts[:, None]
