"""Kohavi's NBTree: a decision tree with naive Bayes at its leaves."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from simulator.league.arrays import Floats, Ints
from simulator.published.classifiers.bayes import Bins
from simulator.published.classifiers.information import best_cuts
from simulator.valuation.classifiers.tree import Node, Split, Tree

# Kohavi's limits: a split needs this many cases, and must remove this share of the errors.
_FEWEST_CASES = 30
_LEAST_IMPROVEMENT = 0.05


@dataclass(kw_only=True)
class _Leaf(Node):
    log_probabilities: Floats  # (classes, bins)


class NBTree(Tree):
    """Splits wherever naive Bayes in each branch beats naive Bayes in the whole, judged on cases left out."""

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
