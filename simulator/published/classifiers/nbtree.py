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
    log_chances: Floats  # (classes, bins)


class NBTree(Tree):
    """Splits wherever naive Bayes in each branch beats naive Bayes in the whole, judged on cases left out."""

    def _grow(self, x: Floats, y: Ints) -> Node:
        votes = self._votes(y)
        self.bins_ = Bins(x, votes, self.attributes_)
        return self._branch(x, self.bins_.of(x), votes)

    def _branch(self, x: Floats, falls: Floats, votes: Floats) -> Node:
        splits = self._candidates(x, votes) if len(x) >= _FEWEST_CASES else []
        errors = [sum(self._errors(falls[rows], votes[rows]) for rows in _sides(split, x)) for split in splits]
        if not errors or min(errors) >= (1 - _LEAST_IMPROVEMENT) * self._errors(falls, votes):
            return _Leaf(votes.sum(axis=0), log_chances=self.bins_.log_chances(votes.T @ falls))
        best = splits[int(np.argmin(errors))]
        children = [self._branch(x[rows], falls[rows], votes[rows]) for rows in _sides(best, x)]
        return Node(votes.sum(axis=0), best, children)

    def _candidates(self, x: Floats, votes: Floats) -> list[Split]:
        cuts, _, tried = best_cuts(x, votes, 1)
        return [
            Split.by_level(place, attribute) if attribute.levels else Split(place, (float(cuts[place]),))
            for place, attribute in enumerate(self.attributes_)
            if tried[place]
        ]

    def _errors(self, falls: Floats, votes: Floats) -> int:
        """Mistakes of naive Bayes when each case is left out in turn, which only takes one off its own counts."""
        counts, sizes = votes.T @ falls, votes.sum(axis=0)
        others = falls @ self.bins_.log_chances(counts).T
        own = falls @ self.bins_.log_chances(counts, without=1).T
        evidence = np.where(votes, own, others) + np.log(sizes - votes + 1 / len(sizes))
        return int(np.count_nonzero(evidence.argmax(axis=1) != votes.argmax(axis=1)))

    def _at_leaf(self, leaf: Node, x: Floats, chances: Floats) -> Floats:
        assert isinstance(leaf, _Leaf)
        return np.asarray(softmax(np.log(chances) + self.bins_.of(x) @ leaf.log_chances.T, axis=1))

    def _verdict(self, leaf: Node) -> str:
        return f"naive Bayes, mostly {super()._verdict(leaf)}"


def _sides(split: Split, x: Floats) -> list[Ints]:
    """The rows of each branch. One whose value is missing joins the largest, so that it can be left out whole."""
    branches = split.branch(x[:, split.attribute])
    branches = np.where(branches < 0, np.bincount(branches[branches >= 0]).argmax(), branches)
    return [np.flatnonzero(branches == branch) for branch in range(split.width)]
