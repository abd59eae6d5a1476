"""Bayesian classifiers on discretised attributes: tree-augmented and locally weighted naive Bayes, and NBTree."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.special import softmax
from sklearn.neighbors import NearestNeighbors

from simulator.league.arrays import Floats, Ints
from simulator.published.classifiers.information import best_cuts, bits, discretise
from simulator.valuation.classifiers.estimator import Attribute, Classifier, Coordinates
from simulator.valuation.classifiers.tree import Node, Split, Tree


class Bins:
    """The levels and intervals of all attributes, end to end. Attribute `a` has the bins `spans[a]`."""

    def __init__(self, x: Floats, class_weights: Floats, attributes: list[Attribute]) -> None:
        self.splits = discretise(x, class_weights, attributes)
        self.widths = np.array([split.width for split in self.splits])
        self.starts = np.cumsum(self.widths) - self.widths
        self.spans = [slice(start, start + width) for start, width in zip(self.starts, self.widths, strict=True)]

    def of(self, x: Floats) -> Floats:
        """(rows, bins): 1 where the row falls. A missing value falls nowhere, and so is no evidence."""
        in_bin = [split.branch(x[:, split.attribute])[:, None] == np.arange(split.width) for split in self.splits]
        return np.hstack(in_bin).astype(float)

    def log_probabilities(self, counts: Floats, without: int = 0) -> Floats:
        """Returns each bin's Laplace-smoothed log probability, over the last axis, with `without` cases left out."""
        totals = np.repeat(np.add.reduceat(counts + 1, self.starts, axis=-1), self.widths, axis=-1)
        return np.asarray(np.log(np.maximum(counts + 1 - without, 1) / np.maximum(totals - without, 1)))


class BayesNet(Classifier):
    """Tree-augmented naive Bayes: beside the class, each attribute may depend on one other.

    The arcs are the forest with the best BIC score, so attributes that are independent stay so.
    """

    def _fit_encoded(self, x: Floats, y: Ints) -> None:
        class_weights = self._one_hot(y)
        self.bins_ = bins = Bins(x, class_weights, self.attributes_)
        in_bin = bins.of(x)
        together = np.stack([in_bin[y == index].T @ in_bin[y == index] for index in range(len(self.classes_))])
        self.log_prior_ = np.log(class_weights.sum(axis=0) + 1)
        self.alone_ = bins.log_probabilities(class_weights.T @ in_bin)  # (classes, bins)
        self.given_ = bins.log_probabilities(together)  # (classes, parent's bin, bins)
        self.parents_ = self._arcs(together, len(x))

    def _arcs(self, together: Floats, cases: int) -> Ints:
        """(attributes,) each one's parent, or -1."""
        spans, classes = self.bins_.spans, len(together)
        worth = np.zeros((len(spans) + 1, len(spans) + 1))  # node 0 is "no parent", and is worth nothing
        for first, second in zip(*np.triu_indices(len(spans), 1), strict=True):
            pair = together[:, spans[first], spans[second]]
            shared = (bits(pair.sum(axis=1)) - bits(pair).sum(axis=1)).sum()
            parameters = classes * (pair.shape[1] - 1) * (pair.shape[2] - 1)
            worth[first + 1, second + 1] = shared - parameters * np.log2(cases) / 2 if parameters else -1
        forest = minimum_spanning_tree(np.triu(worth.max() + 1 - worth, 1))
        return np.asarray(breadth_first_order(forest, 0, directed=False)[1][1:] - 1)

    def _probabilities(self, x: Floats) -> Floats:
        in_bin, spans = self.bins_.of(x), self.bins_.spans
        log_posterior = self.log_prior_ + in_bin @ self.alone_.T
        for child in np.flatnonzero(self.parents_ >= 0):
            own, parent = spans[child], spans[self.parents_[child]]
            change = self.given_[:, parent, own] - self.alone_[:, None, own]
            log_posterior += np.einsum("rp,ro,cpo->rc", in_bin[:, parent], in_bin[:, own], change)
        return np.asarray(softmax(log_posterior, axis=1))


class LocallyWeighted(Classifier):
    """Locally weighted naive Bayes: each row gets its own model, from neighbours weighted down with distance."""

    def __init__(self, neighbours: int = 100) -> None:
        self.neighbours = neighbours

    def _fit_encoded(self, x: Floats, y: Ints) -> None:
        self.class_weights_ = self._one_hot(y)
        self.bins_ = Bins(x, self.class_weights_, self.attributes_)
        self.in_bin_ = self.bins_.of(x)
        self.coordinates_ = Coordinates(x, self.attributes_)
        # A tree's distances are exact, so ties fall the same way whichever rows are asked about together.
        search = NearestNeighbors(n_neighbors=min(self.neighbours, len(x)), algorithm="ball_tree")
        self.search_ = search.fit(self.coordinates_.of(x))

    def _probabilities(self, x: Floats) -> Floats:
        distances, neighbours = self.search_.kneighbors(self.coordinates_.of(x))
        weights = 1 - distances / (distances[:, -1:] * 1.0001 + 1e-12)  # the farthest keeps a trace, in case all tie
        weights /= weights.mean(axis=1, keepdims=True)
        log_posterior = []
        for in_bin, near, weight in zip(self.bins_.of(x), neighbours, weights, strict=True):
            class_weights = self.class_weights_[near].T * weight
            # Laplace's rule would let a class with no neighbours win on its flat table; its prior must stay small.
            prior = np.log(class_weights.sum(axis=1) + 1 / len(class_weights))
            log_posterior.append(prior + self.bins_.log_probabilities(class_weights @ self.in_bin_[near]) @ in_bin)
        return np.asarray(softmax(log_posterior, axis=1))


# Kohavi's limits: a split needs this many cases, and must remove this share of the errors.
_FEWEST_CASES = 30
_LEAST_IMPROVEMENT = 0.05


@dataclass(kw_only=True)
class _Leaf(Node):
    log_probabilities: Floats  # (classes, bins)


class NBTree(Tree):
    """Kohavi's tree with naive Bayes at its leaves. It splits wherever that lowers the leave-one-out error."""

    def _grow(self, x: Floats, y: Ints) -> Node:
        class_weights = self._one_hot(y)
        self.bins_ = Bins(x, class_weights, self.attributes_)
        return self._branch(x, self.bins_.of(x), class_weights)

    def _branch(self, x: Floats, in_bin: Floats, class_weights: Floats) -> Node:
        splits = self._candidates(x, class_weights) if len(x) >= _FEWEST_CASES else []
        errors = [sum(self._errors(in_bin[rows], class_weights[rows]) for rows in _sides(split, x)) for split in splits]
        if not errors or min(errors) >= (1 - _LEAST_IMPROVEMENT) * self._errors(in_bin, class_weights):
            return _Leaf(
                class_weights.sum(axis=0), log_probabilities=self.bins_.log_probabilities(class_weights.T @ in_bin)
            )
        best = splits[int(np.argmin(errors))]
        children = [self._branch(x[rows], in_bin[rows], class_weights[rows]) for rows in _sides(best, x)]
        return Node(class_weights.sum(axis=0), best, children)

    def _candidates(self, x: Floats, class_weights: Floats) -> list[Split]:
        cuts, _, tried = best_cuts(x, class_weights, 1)
        return [
            Split.by_level(index, attribute) if attribute.levels else Split(index, (float(cuts[index]),))
            for index, attribute in enumerate(self.attributes_)
            if tried[index]
        ]

    def _errors(self, in_bin: Floats, class_weights: Floats) -> int:
        """Mistakes of naive Bayes when each case is left out in turn, which only takes one off its own counts."""
        counts, sizes = class_weights.T @ in_bin, class_weights.sum(axis=0)
        others = in_bin @ self.bins_.log_probabilities(counts).T
        own = in_bin @ self.bins_.log_probabilities(counts, without=1).T
        log_posterior = np.where(class_weights, own, others) + np.log(sizes - class_weights + 1 / len(sizes))
        return int(np.count_nonzero(log_posterior.argmax(axis=1) != class_weights.argmax(axis=1)))

    def _at_leaf(self, leaf: Node, x: Floats, probabilities: Floats) -> Floats:
        assert isinstance(leaf, _Leaf)
        return np.asarray(softmax(np.log(probabilities) + self.bins_.of(x) @ leaf.log_probabilities.T, axis=1))

    def _leaf_text(self, leaf: Node) -> str:
        return f"naive Bayes, mostly {super()._leaf_text(leaf)}"


def _sides(split: Split, x: Floats) -> list[Ints]:
    """The rows of each branch. One whose value is missing joins the largest, so that it can be left out whole."""
    branches = split.branch(x[:, split.attribute])
    branches = np.where(branches < 0, np.bincount(branches[branches >= 0]).argmax(), branches)
    return [np.flatnonzero(branches == branch) for branch in range(split.width)]
