"""Wrappers of scikit-learn's random forest, support vector machine, nearest neighbours and Gini trees."""

from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from simulator.league.arrays import Floats, Ints
from simulator.valuation.classifiers.estimator import Coordinates
from simulator.valuation.classifiers.standard import ScikitClassifier
from simulator.valuation.classifiers.tree import Node, Split, Tree


class RandomForest(ScikitClassifier):
    """A hundred trees. Leaves of three cases or more give steadier chances than leaves of one."""

    def _model(self, y: Ints) -> Any:
        return RandomForestClassifier(min_samples_leaf=3, random_state=self.random_state)


class SupportVectors(ScikitClassifier):
    """A support vector machine with a radial kernel, and Platt scaling for probabilities."""

    def _model(self, y: Ints) -> Any:
        rows = np.arange(len(y))
        # The sigmoid is fitted on held-out thirds, unless a class is too rare to be in each.
        folds = 3 if np.bincount(y).min() >= 3 else [(rows, rows)]
        return CalibratedClassifierCV(SVC(), cv=folds, ensemble=False)


class NearestNeighbours(ScikitClassifier):
    """The vote of the nearest k, where k is the square root of the number of cases: the usual rule of thumb."""

    def _model(self, y: Ints) -> Any:
        return KNeighborsClassifier(round(len(y) ** 0.5))


class _GiniTree(Tree):
    """A binary tree on the Gini index, grown to a size chosen by cross-validation."""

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
