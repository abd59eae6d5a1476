"""The C5.0 decision tree, grown by c50py."""

from typing import Any

import numpy as np

from simulator.league.arrays import Floats, Ints
from simulator.valuation.classifiers.tree import Node, Split, Tree


class C50(Tree):
    """C5.0: gain ratio, levels grouped into subsets, and both local and global pruning.

    By default a leaf holds at least two cases, or one case in 200 if that is more, since fitting a large noisy table
    otherwise spends most of its time on tiny branches.
    """

    def __init__(self, min_samples_leaf: int | None = None, cf: float = 0.25) -> None:
        self.min_samples_leaf = min_samples_leaf
        self.cf = cf

    def _grow(self, x: Floats, y: Ints) -> Node:
        from c50py import C5Classifier

        nominal = [index for index, attribute in enumerate(self.attributes_) if attribute.levels]
        min_cases = self.min_samples_leaf or max(2, len(x) // 200)
        grower = C5Classifier(min_samples_leaf=min_cases, cf=self.cf, categorical_features=nominal)
        return self._convert(grower.fit(x, y).tree_)

    def _convert(self, grown: Any) -> Node:
        counts = np.array([grown.class_distribution.get(index, 0.0) for index in range(len(self.classes_))])
        if grown.is_leaf:
            return Node(counts)
        index, attribute = grown.feature_index, self.attributes_[grown.feature_index]
        split = (
            Split.by_subset(index, attribute, grown.threshold) if attribute.levels else Split(index, (grown.threshold,))
        )
        return Node(counts, split, [self._convert(grown.children[side]) for side in ("left", "right")])
