"""Bayesian classifiers that count cases in bins: a network, and naive Bayes fitted afresh around each row."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.special import softmax
from sklearn.neighbors import NearestNeighbors

from simulator.league.arrays import Floats, Ints
from simulator.published.classifiers.information import bits, discretise
from simulator.valuation.classifiers.estimator import Attribute, Classifier, Coordinates


class Bins:
    """The levels and intervals of all attributes, end to end. Attribute `a` has the bins `spans[a]`."""

    def __init__(self, x: Floats, votes: Floats, attributes: list[Attribute]) -> None:
        self.splits = discretise(x, votes, attributes)
        self.widths = np.array([split.width for split in self.splits])
        self.starts = np.cumsum(self.widths) - self.widths
        self.spans = [slice(start, start + width) for start, width in zip(self.starts, self.widths, strict=True)]

    def of(self, x: Floats) -> Floats:
        """(rows, bins): 1 where the row falls. A missing value falls nowhere, and so is no evidence."""
        falls = [split.branch(x[:, split.attribute])[:, None] == np.arange(split.width) for split in self.splits]
        return np.hstack(falls).astype(float)

    def log_chances(self, counts: Floats, without: int = 0) -> Floats:
        """Each bin's share of its attribute by Laplace's rule, over the last axis, had it `without` cases fewer."""
        totals = np.repeat(np.add.reduceat(counts + 1, self.starts, axis=-1), self.widths, axis=-1)
        return np.asarray(np.log(np.maximum(counts + 1 - without, 1) / np.maximum(totals - without, 1)))


class BayesNet(Classifier):
    """Tree-augmented naive Bayes: beside the class, each attribute may depend on one other.

    The arcs are the forest with the best BIC score, so attributes that are independent stay so.
    """

    def _learn(self, x: Floats, y: Ints) -> None:
        votes = self._votes(y)
        self.bins_ = bins = Bins(x, votes, self.attributes_)
        falls = bins.of(x)
        together = np.stack([falls[y == place].T @ falls[y == place] for place in range(len(self.classes_))])
        self.log_prior_ = np.log(votes.sum(axis=0) + 1)
        self.alone_ = bins.log_chances(votes.T @ falls)  # (classes, bins)
        self.given_ = bins.log_chances(together)  # (classes, parent's bin, bins)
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

    def _chances(self, x: Floats) -> Floats:
        falls, spans = self.bins_.of(x), self.bins_.spans
        evidence = self.log_prior_ + falls @ self.alone_.T
        for child in np.flatnonzero(self.parents_ >= 0):
            own, parent = spans[child], spans[self.parents_[child]]
            change = self.given_[:, parent, own] - self.alone_[:, None, own]
            evidence += np.einsum("rp,ro,cpo->rc", falls[:, parent], falls[:, own], change)
        return np.asarray(softmax(evidence, axis=1))


class LocallyWeighted(Classifier):
    """Locally weighted naive Bayes: each row gets its own model, from neighbours weighted down with distance."""

    def __init__(self, neighbours: int = 100) -> None:
        self.neighbours = neighbours

    def _learn(self, x: Floats, y: Ints) -> None:
        self.votes_ = self._votes(y)
        self.bins_ = Bins(x, self.votes_, self.attributes_)
        self.falls_ = self.bins_.of(x)
        self.coordinates_ = Coordinates(x, self.attributes_)
        # A tree's distances are exact, so ties fall the same way whichever rows are asked about together.
        search = NearestNeighbors(n_neighbors=min(self.neighbours, len(x)), algorithm="ball_tree")
        self.search_ = search.fit(self.coordinates_.of(x))

    def _chances(self, x: Floats) -> Floats:
        distances, neighbours = self.search_.kneighbors(self.coordinates_.of(x))
        weights = 1 - distances / (distances[:, -1:] * 1.0001 + 1e-12)  # the farthest keeps a trace, in case all tie
        weights /= weights.mean(axis=1, keepdims=True)
        evidence = []
        for falls, near, weight in zip(self.bins_.of(x), neighbours, weights, strict=True):
            votes = self.votes_[near].T * weight
            # Laplace's rule would let a class with no neighbours win on its flat table; its prior must stay small.
            prior = np.log(votes.sum(axis=1) + 1 / len(votes))
            evidence.append(prior + self.bins_.log_chances(votes @ self.falls_[near]) @ falls)
        return np.asarray(softmax(evidence, axis=1))
