"""Binary trees on the Gini index, grown by scikit-learn to a size chosen by cross-validation."""

from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier

from simulator.league.arrays import Floats, Ints
from simulator.valuation.classifiers.estimator import Coordinates
from simulator.valuation.classifiers.tree import Node, Split, Tree


class _GiniTree(Tree):
    def __init__(self, min_samples_leaf: int = 2, folds: int = 4, random_state: int = 0) -> None:
        self.min_samples_leaf = min_samples_leaf
        self.folds = folds
        self.random_state = random_state

    def _sizes(self, rows: int) -> dict[str, list[float]]:
        """The setting that limits the tree, and its values from the smallest tree up, so that a tie goes to that."""
        raise NotImplementedError

    def _grow(self, x: Floats, y: Ints) -> Node:
        if len(x) < self.folds:
            return Node(self._one_hot(y).sum(axis=0))
        coordinates = Coordinates(x, self.attributes_)
        tree = DecisionTreeClassifier(min_samples_leaf=self.min_samples_leaf, random_state=self.random_state)
        folds = KFold(self.folds, shuffle=True, random_state=self.random_state)
        search = GridSearchCV(tree, self._sizes(len(x)), cv=folds).fit(coordinates.of(x), y)
        return self._convert(search.best_estimator_.tree_, 0, coordinates)

    def _convert(self, grown: Any, node: int, coordinates: Coordinates) -> Node:
        counts = grown.value[node, 0] * grown.weighted_n_node_samples[node]
        sides, column = [grown.children_left[node], grown.children_right[node]], grown.feature[node]
        if sides[0] < 0:
            return Node(counts)
        index, level = int(coordinates.source[column]), coordinates.level[column]
        if level < 0:
            cut = grown.threshold[node] * coordinates.spread[column] + coordinates.centre[column]
            split = Split(index, (float(cut),))
        else:
            split, sides = Split.by_subset(index, self.attributes_[index], [level]), sides[::-1]
        return Node(counts, split, [self._convert(grown, side, coordinates) for side in sides])


class Cart(_GiniTree):
    """Grown in full, then cut back by cost-complexity pruning."""

    def _sizes(self, rows: int) -> dict[str, list[float]]:
        # What a leaf must save, in cases' worth of impurity: about 2 is gained by splitting on noise.
        return {"ccp_alpha": (np.array([16, 8, 5, 3, 1.5]) / rows).tolist()}


class BestFirstTree(_GiniTree):
    """Always splits the leaf that gains most, and stops at the best number of leaves."""

    def _sizes(self, rows: int) -> dict[str, list[float]]:
        return {"max_leaf_nodes": [2, 3, 5, 8, 13, 21, 34, 55]}
